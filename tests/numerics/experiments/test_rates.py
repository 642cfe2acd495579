"""The measurements behind lesson 10's slopes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.numerics.experiments.rates import BothMethods, Rate, rates, tightened

MS = np.array([10, 20, 40, 80])


def trial(X, r):
    return BothMethods(kv.Sample(X, kv.Gaussian(sigma=1.0)), r)


@given(st.integers(1, 4), st.floats(0.05, 0.9), st.integers(4, 60), st.integers(0, 99))
def test_a_trial_agrees_with_the_dense_matrices(r, share, m, seed):
    found = trial(kv.datasets.clusters(120, r, share / r)[0], r)
    sample = found.sample
    K, K_hat_r = sample.K, sample.nystrom(m, r, seed).K_hat_r
    missed = K - sample.fourier(m, seed).K_hat, K - K_hat_r, sample.K_r(r) - K_hat_r
    dense = [np.linalg.norm(matrix, 2) / 120 for matrix in missed]
    assert found.errors(m, seed) == pytest.approx(dense, rel=1e-3, abs=1e-6)
    assert found.tail == pytest.approx(np.linalg.eigvalsh(K)[-r - 1] / 120, abs=1e-6)


@given(st.floats(-2, 0))
def test_the_slope_of_a_power_is_its_exponent(power):
    rate = Rate(MS, np.outer([1, 2, 3], MS**power))
    assert rate.slope == pytest.approx(power, abs=1e-9)
    assert rate.margin == pytest.approx(0, abs=1e-9)


def test_the_margin_covers_the_true_slope_most_of_the_time():
    noise = np.random.default_rng(0).lognormal(size=(100, 60, len(MS)))
    found = [Rate(MS, draws / np.sqrt(MS)) for draws in noise]
    assert 88 <= sum(abs(rate.slope + 0.5) <= rate.margin for rate in found) < 100


def test_tightening_separates_the_two_rates():
    X, _ = kv.datasets.clusters(600, 3, 0.3)
    ms = 2 * MS
    trials = [trial(tightened(X, 3, (ms[0] / m) ** 0.5), 3) for m in ms]
    found = rates(trials, ms, draws=60)
    assert found["nystrom"].slope == pytest.approx(-1, abs=0.15)
    assert found["fourier"].slope == pytest.approx(-0.5, abs=0.15)
