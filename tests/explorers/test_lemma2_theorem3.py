"""What the explorers of Lemma 2 and Theorem 3 draw is what their lessons say that they draw."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import kernelviz as kv
from kernelviz.numerics.perturbation import error_operator

ranks, seeds = st.integers(1, 6), st.integers(0, 1000)


def position(make, **values):
    """The state of an explorer after these moves. It needs no figure."""
    explorer = make()
    for name, value in values.items():
        explorer.move(name, value)
    return explorer.state


@given(r=ranks, seed=seeds)
def test_matrix_and_operator_have_the_eigenvalues_of_the_dense_difference(r, seed):
    sample = kv.Sample(np.random.default_rng(seed).normal(size=(30, 2)), kv.Gaussian())
    approx = sample.nystrom(10, r, seed)
    dense = np.linalg.eigvalsh(sample.K_r(r) - approx.K_hat_r)
    of_T = np.linalg.eigvalsh(error_operator.in_eigenbasis(approx))
    wanted = np.array([dense[::-1][:r], dense[:r]])
    assert_allclose(error_operator.matrix_eigenvalues(approx), wanted, atol=1e-9)
    assert_allclose(30 * error_operator.outermost(of_T, r), wanted, atol=1e-9)
    assert_allclose(dense[r:-r], 0, atol=1e-9)


@given(x=st.integers(-75, 75), m=st.integers(1, 120), r=ranks, seed=seeds)
def test_a_shadow_is_as_high_at_x_as_its_squared_length(x, m, r, seed):
    state = position(kv.explorers.lemma2.shadows, x=x / 10, m=m, r=r, seed=seed)
    heights = [np.interp(state.x, state.grid, c) for c in (state.shadow, state.shadow_hat)]
    assert_allclose(heights, [state.kept, state.kept_hat], atol=1e-7)
    assert max(heights) <= 1 + 1e-6


@given(m=st.integers(1, 120), r=ranks, seed=seeds, g=st.sampled_from(["φ₁", "φ₄", "φ₆"]))
def test_both_routes_stretch_alike_and_most_at_the_worst_function(m, r, seed, g):
    worst = position(kv.explorers.theorem3.attaining, m=m, r=r, seed=seed)
    other = position(kv.explorers.theorem3.attaining, m=m, r=r, seed=seed, g=g)
    sample, approx = worst.approx.sample, worst.approx
    error = np.linalg.norm(sample.K_r(approx.r) - approx.K_hat_r, 2) / sample.n
    assert_allclose([worst.by_matrix, worst.by_operator], error, atol=1e-6)
    assert_allclose(other.by_matrix, other.by_operator, atol=1e-6)
    assert other.by_matrix <= error + 1e-6
    on_curve = np.interp(sample.X[:, 0], other.grid, other.moved)
    assert_allclose(on_curve, other.image, atol=0.01 * abs(other.moved).max() + 1e-6)
