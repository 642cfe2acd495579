"""The sampling error h, draw by draw and in the mean square."""

from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.numerics.perturbation.hs_distance import running_distances, typical_distances

seeds = st.integers(0, 2**32 - 1)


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
