"""What lessons 01 and 02 say about their explorers."""

import numpy as np
import pytest

import kernelviz as kv

SEEDS = range(3)


def ripple(state, fit):
    return 2 * np.mean(fit * np.cos(2.2 * state.grid))


def test_the_average_of_waves_is_the_features_product_and_nears_the_kernel():
    explorer = kv.explorers.proposition1.waves()
    explorer.set(m=1000, sigma=0.7)
    state = explorer.state
    fourier = kv.Sample([0.0], kv.Gaussian(sigma=0.7)).fourier(1000, seed=0)
    assert np.allclose(state.average, fourier.features(state.grid) @ fourier.Z[0])
    assert state.errors[-1] < 3 / 1000**0.5
    assert state.density.sum() * np.diff(state.grid)[0] == pytest.approx(1, abs=1e-3)


def test_gamma_holds_the_ripple_back_until_the_penalty_falls():
    explorer = kv.explorers.proposition1.fits()
    for seed in SEEDS:
        explorer.set(m=200, lam=0.01, seed=seed)
        state = explorer.state
        assert np.allclose(*state.fits, atol=1e-5)
        assert ripple(state, state.fits[0]) < ripple(state, state.plain_fit) / 2
        kernel, _, priced, limit = state.kernels
        assert abs(priced - limit).max() < abs(priced - kernel).max() / 2
        explorer.set(lam=1e-5)
        assert ripple(explorer.state, explorer.state.fits[0]) == pytest.approx(0.4, abs=0.03)


def test_nystrom_features_follow_a_group_and_waves_do_not():
    explorer = kv.explorers.proposition2.features()
    before = explorer.state
    explorer.preset("Far group")
    after = explorer.state
    peaks = [state.grid[state.phi_hat[:, 0].argmax()] for state in (before, after)]
    assert peaks[1] - peaks[0] == pytest.approx(after.centre - before.centre, abs=0.1)
    assert np.array_equal(before.cosines, after.cosines)


def test_the_two_routes_agree_only_with_the_scaling():
    explorer = kv.explorers.proposition2.fits()
    for seed in SEEDS:
        explorer.set(seed=seed, unscaled=False)
        assert np.allclose(*explorer.state.fits, atol=1e-5)
        assert np.allclose(explorer.state.gram, np.eye(explorer.state.r))
        explorer.set(unscaled=True)
        assert not np.allclose(*explorer.state.fits, atol=0.05)
