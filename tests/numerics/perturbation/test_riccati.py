"""The iteration behind Lemma 4."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.numerics.perturbation.riccati import Riccati

seeds = st.integers(0, 2**32 - 1)


def separated_pair(rng):
    """‖E‖_F is under half the gap, so δ > 2γ."""
    n = rng.integers(2, 8)
    r = rng.integers(1, n)
    basis = np.linalg.qr(rng.normal(size=(n, n)))[0]
    A = basis * (rng.uniform(0, 1, n) + 2 * (np.arange(n) < r)) @ basis.T
    E = rng.normal(size=(n, n))
    E += E.T
    return A, E * rng.uniform(0, 0.49) / np.linalg.norm(E), r


@given(seeds)
def test_the_iteration_finds_the_top_subspace(seed):
    pair = kv.Perturbation(*separated_pair(np.random.default_rng(seed)))
    equation, Z = Riccati(pair), np.zeros_like(pair.P)
    for _ in range(80):
        Z = equation.step(Z)
    np.testing.assert_allclose(Z, pair.P, atol=1e-10)


@given(seeds, st.sampled_from([1e-8, 1, 1e8]), st.sampled_from([0, 1e-9, 1]))
def test_every_step_of_lemma_4_holds_at_any_scale(seed, scale, share):
    A, E, r = separated_pair(np.random.default_rng(seed))
    ledger = kv.verify(kv.Perturbation(scale * A, scale * share * E, r))
    assert {check.verdict for check in ledger} == {"holds"}
