"""What lessons 01 and 02 say about their explorers."""

import numpy as np
import pytest

import kernelviz as kv

SEEDS = range(3)


def ripple(state, fit):
    return 2 * np.mean(fit * np.cos(2.2 * state.grid))


def test_four_waves_make_a_bump_and_twice_as_fast_make_it_half_as_wide():
    explorer = kv.explorers.proposition1.tuning()
    slow = explorer.state
    assert abs(slow.average - slow.kernel)[abs(slow.grid) <= 4].max() < 0.15
    explorer.preset("Twice as fast")
    assert np.allclose(explorer.state.average[abs(slow.grid) < 3.01], slow.average[::2])


def test_the_fourth_frequency_catches_the_ripple_at_a_price():
    explorer = kv.explorers.proposition1.tuning()
    missed = ripple(explorer.state, explorer.state.fit)
    explorer.set(u4=2.2)
    assert abs(missed) < 0.1 and 0.15 < ripple(explorer.state, explorer.state.fit) < 0.3
    assert explorer.state.prices[-1] == pytest.approx(np.exp(2.2**2 / 2))


def test_in_forty_dimensions_a_few_cheap_waves_outweigh_the_rest():
    u = kv.Sample(np.zeros((1, 40)), kv.Gaussian(sigma=1.0)).fourier(200, seed=1).frequencies
    shares = np.sort(np.exp(-(u**2).sum(axis=1) / 2))
    assert shares[-5:].sum() > shares[:-5].sum()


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


def broad_bumps(state):
    """Where the features that keep one sign have their peaks."""
    return state.grid[state.phi_hat[:, state.phi_hat.min(axis=0) > -0.05].argmax(axis=0)]


def test_each_group_keeps_one_bump_in_any_order_until_two_merge():
    explorer, orders = kv.explorers.proposition2.features(), set()
    for seed in range(6):
        explorer.set(seed=seed)
        peaks = broad_bumps(explorer.state)
        assert np.sort(peaks) == pytest.approx([-4.5, 0, 4], abs=0.7)
        orders.add(tuple(peaks.argsort()))
    assert len(orders) > 1
    explorer.reset()
    explorer.preset("Groups merged")
    assert np.sort(broad_bumps(explorer.state)) == pytest.approx([-4.5, 0], abs=0.7)


def test_the_scaled_difference_never_flips_and_becomes_the_bumps_slope():
    explorer = kv.explorers.proposition2.diagonals()
    for apart in explorer.positions("apart", 80):
        state = explorer.compute(apart=apart)
        difference = state.pair.bumps @ [1, -1] / np.sqrt(2 - 2 * state.overlap)
        assert np.allclose(state.pair.phi_hat[:, 1], difference)
    explorer.preset("Almost together")
    x, pair = explorer.state.pair.grid, explorer.state.pair
    assert np.allclose(pair.phi_hat[:, 1], -x * np.exp(-(x**2) / 2), atol=0.03)


def test_one_more_feature_never_raises_the_objective():
    explorer = kv.explorers.proposition2.fits()
    states = [explorer.compute(**explorer.values | {"r": r}) for r in explorer.positions("r", 20)]
    assert (np.diff([state.machines[1].primal for state in states]) <= 1e-10).all()


def test_the_two_routes_agree_only_with_the_scaling():
    explorer = kv.explorers.proposition2.fits()
    for seed in SEEDS:
        explorer.set(seed=seed, unscaled=False)
        assert np.allclose(*explorer.state.fits, atol=1e-5)
        assert np.allclose(explorer.state.gram, np.eye(explorer.state.r))
        explorer.set(unscaled=True)
        assert not np.allclose(*explorer.state.fits, atol=0.05)
