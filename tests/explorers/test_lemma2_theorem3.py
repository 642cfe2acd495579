"""What the explorers of Lemma 2 and Theorem 3 draw is what their lessons say that they draw."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import kernelviz as kv
from kernelviz.explorers.machinery.scene import touchables
from kernelviz.figures.pieces import Handle, Heatmap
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


@given(j=st.integers(1, 32), m=st.integers(1, 32), r=ranks, seed=seeds)
def test_each_column_lies_on_its_shadow(j, m, r, seed):
    state = position(kv.explorers.lemma2.columns, j=j, m=m, r=r, seed=seed)
    x = state.approx.sample.X[:, 0]
    for matrix, shadow in zip(state.matrices, (state.shadow, state.shadow_hat), strict=True):
        assert_allclose(np.interp(x, state.grid, shadow), matrix[:, j - 1], atol=1e-3)


@pytest.mark.parametrize(
    "make", [kv.explorers.lemma2.columns, kv.explorers.lemma2.entry, kv.explorers.theorem3.cloud]
)
def test_pointing_at_an_entry_marks_its_two_points(make):
    explorer = make()
    state = explorer.state
    points = state.X if hasattr(state, "X") else state.approx.sample.X
    matrices = [t for t in touchables(explorer.canvas) if isinstance(t, Heatmap) and t.answers]
    panel = next(t.ax for t in touchables(explorer.canvas) if isinstance(t, Handle))
    assert matrices
    for matrix in matrices:
        marked = panel.transData.inverted().transform(matrix.entry(3, 17).marks)
        assert_allclose(marked[:, : points.shape[1]], points[[3, 17]])


@given(angle=st.integers(0, 90), width=st.integers(0, 48), n=st.sampled_from([10, 40, 160]))
def test_the_cloud_has_the_error_of_the_closed_form(angle, width, n):
    state = position(kv.explorers.theorem3.cloud, angle=angle, width=width / 50, n=n)
    sine, tail = np.sin(np.radians(angle)), state.width**2
    half_trace = sine**2 * (1 - tail) / 2
    error = half_trace + np.sqrt(half_trace**2 + tail * sine**2)
    assert_allclose([state.weighted, state.norm / n], error, atol=1e-9)
    assert_allclose(state.unweighted, sine, atol=1e-9)
    assert state.theorem.verdict == "holds"


@given(angle=st.integers(-180, 180), kappa=st.integers(1, 19))
def test_the_dictionary_carries_one_image_to_the_other(angle, kappa):
    state = position(kv.explorers.theorem3.dictionary, angle=angle, kappa=kappa / 20)
    assert_allclose(state.images[0] @ state.V, state.images[1], atol=1e-9)


def test_the_dictionary_opens_on_the_example_by_hand():
    matrix, operator = kv.explorers.theorem3.dictionary().state.maps
    assert_allclose(matrix / 2, [[-0.1, 0.1], [0.1, 0.22]])
    assert_allclose(operator / 2, [[0.16, -0.16], [-0.16, -0.04]])


def after(make, preset):
    explorer = make()
    explorer.preset(preset)
    return explorer.state


def test_the_predictions_of_lesson_5_come_true():
    lesson = kv.explorers.lemma2
    every = after(lesson.columns, "Every point")
    assert_allclose(every.shadow_hat, every.shadow, atol=1e-9)
    assert abs(every.shadow - every.bump).max() > 0.2

    def peaks(**values):
        shadows = [position(lesson.shadows, x=x, **values).shadow for x in (-6.0, -4.5, -3.0)]
        return every.grid[np.argmax(shadows, axis=1)], np.max(shadows, axis=1)

    places, heights = peaks()
    assert np.ptp(places) < 0.11 and heights[1] > 2 * max(heights[0], heights[2])
    assert_allclose(peaks(m=40, r=8)[0], [-6, -4.5, -3], atol=0.5)  # within half a σ

    opening, left = position(lesson.shadows), position(lesson.shadows, x=-5.2)
    assert opening.kept > opening.kept_hat and left.kept < left.kept_hat
    assert after(lesson.shadows, "Rank two").kept_hat > 0.9
    assert position(lesson.shadows, x=4.0, r=2, m=61).kept_hat < 0.1

    assert after(lesson.entry, "A negative entry").inner_product < -0.1
    assert_allclose(
        position(lesson.entry, r=8).products[:5], position(lesson.entry).products, atol=1e-9
    )


def test_the_predictions_of_lesson_6_come_true():
    lesson = kv.explorers.theorem3
    opening, flat = position(lesson.cloud), after(lesson.cloud, "Flat cloud")
    assert_allclose([opening.weighted, flat.weighted], [0.39, 0.25], atol=0.005)
    assert_allclose(after(lesson.cloud, "More points").norm, 4 * opening.norm)

    missed = after(lesson.attaining, "A group missed")
    assert missed.approx.points.min() > -2 and -5 < missed.grid[missed.curve.argmax()] < -4
    assert_allclose(missed.by_matrix, missed.approx.sample.eigenvalues(1)[0] / 120, rtol=1e-3)

    wide, closed = position(lesson.routes), after(lesson.routes, "Almost no gap")
    assert 8 < closed.by_matrix.max() / wide.by_matrix.max() < 13
    assert_allclose(closed.by_matrix, closed.by_operator, atol=1e-10)
