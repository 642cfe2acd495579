import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.numerics.spectrum import choice
from kernelviz.numerics.spectrum.condense import gaussian_quadrature, spread_rows


@settings(max_examples=15)
@given(st.integers(1, 2), st.floats(-8, 0.3), st.floats(-3, 3), st.integers(0, 99))
def test_the_nodes_sum_products_of_kernels_as_the_points_do(d, log_spread, log_sigma, seed):
    rng, kernel = np.random.default_rng(seed), kv.Gaussian(sigma=10**log_sigma)
    X = kernel.sigma * (10**log_spread * rng.standard_normal((30_000, d)) + 7)
    nodes, weights = gaussian_quadrature(X, kernel.sigma)
    probes = X[:9] + kernel.sigma * rng.standard_normal((9, d))
    at_points, at_nodes = kernel(X, probes), kernel(nodes, probes)
    assert len(nodes) < len(X)
    assert abs((at_nodes.T * weights) @ at_nodes - at_points.T @ at_points).max() < 1e-12 * len(X)


def test_the_pilot_keeps_an_outlier():
    X = np.vstack([0.1 * np.random.default_rng(0).standard_normal((50_000, 3)), [[9, 9, 9]]])
    rows, stands_for = spread_rows(X, 1.0, 500)
    assert rows[-1] == 50_000 and stands_for[-1] == 1
    assert stands_for.sum() == pytest.approx(len(X), rel=0.2)


@pytest.mark.parametrize("offset", [0, 1e8])
def test_the_streamed_spectrum_matches_the_held_one(offset):
    X = kv.datasets.clusters(21_000, 3, 0.2)[0] + offset
    streamed, held = (route(kv.Gaussian(), X) for route in (choice.streamed, choice.factored))
    assert streamed.values(30) == pytest.approx(held.values(30), abs=streamed.remainder)
    assert streamed.remainder < 1e-10 * len(X)
