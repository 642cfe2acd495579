"""What a spectrum suggests for r and m."""

from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.numerics.experiments import suggestions


@given(st.integers(1, 8), st.integers(0, 1000))
def test_the_suggested_rank_has_the_largest_gap(clusters, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(scale=0.3, size=(40, 2)) + 10 * rng.integers(clusters, size=(40, 1))
    sample = kv.Sample(X, kv.Gaussian(sigma=1))
    gaps = -np.diff(np.linalg.eigvalsh(sample.K)[::-1][:21]) / 40
    assert suggestions.suggest_rank(sample) == kv.largest_gaps(sample)[0].r == gaps.argmax() + 1


def test_landmarks_for_agrees_with_every_possible_draw():
    sample = kv.Sample(np.random.default_rng(0).normal(size=(7, 2)))
    for m in (1, 3, 5):
        draws = [sample.nystrom(landmarks=rows, r=1) for rows in combinations(range(7), m)]
        h = np.mean([approx.hs_distance**2 for approx in draws]) ** 0.5
        assert [suggestions.landmarks_for(sample, h * k) for k in (1.001, 0.999)] == [m, m + 1]
