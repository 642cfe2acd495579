"""The iteration behind Lemma 4, and the sampling error that Lemma 3 feeds into it."""

from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.numerics.perturbation.hs_distance import running_distances, typical_distances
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


@given(seeds)
def test_running_distances_match_the_operators(seed):
    rng = np.random.default_rng(seed)
    sample, rows = kv.Sample(rng.normal(size=(12, 2))), rng.integers(12, size=6)
    by_operators = [sample.nystrom(landmarks=rows[:m], r=1).hs_distance for m in range(1, 7)]
    np.testing.assert_allclose(running_distances(sample.K, rows), by_operators, atol=1e-7)


def test_the_typical_distance_is_the_mean_square_over_every_draw():
    F = np.random.default_rng(0).normal(size=(6, 3))
    K = F @ F.T
    for m in range(1, 7):
        draws = [running_distances(K, list(rows))[-1] ** 2 for rows in combinations(range(6), m)]
        np.testing.assert_allclose(typical_distances(K, m) ** 2, np.mean(draws), atol=1e-12)
