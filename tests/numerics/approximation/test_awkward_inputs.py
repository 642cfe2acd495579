"""Kinds of input that have broken other kernel libraries, each with its right result."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from pytest import approx as near

import kernelviz as kv

UNIT = kv.Gaussian(sigma=1.0)


def test_a_singular_landmark_matrix():
    sample = kv.Sample([0, 0, 1], UNIT)
    approx = sample.nystrom(m=3, r=2)
    assert approx.K_hat_r == near(sample.K)
    assert np.isfinite(approx.features([0.5, 7])).all()
    with pytest.raises(ValueError, match="rank 2"):
        sample.nystrom(m=3, r=3)


def test_points_far_from_the_origin():
    sample = kv.Sample([1e8, 1e8 + 1], UNIT)
    assert sample.K[0, 1] == near(np.exp(-0.5), rel=1e-14)
    assert sample.nystrom(m=2, r=2).K_hat_r == near(sample.K)
    assert sample.fourier(m=100_000).K_hat == near(sample.K, abs=0.01)


def test_narrow_number_types():
    narrow = np.linspace(500, 501, 513, dtype=np.float32)
    K = kv.Sample(narrow, UNIT).K
    assert np.array_equal(K, kv.Sample(narrow.astype(float), UNIT).K)
    assert np.linalg.eigvalsh(K)[0] > -1e-11
    assert kv.Sample(np.uint8([0, 16]), UNIT).K[0, 1] == near(np.exp(-128), abs=0)


def test_the_variance_of_the_frequencies():
    assert kv.Sample([0, 1], UNIT).fourier(m=200_000).K_hat[0, 1] == near(0.6065, abs=0.005)


def test_sigma_is_not_gamma():
    assert kv.Gaussian(sigma=2)([0], [1]).item() == near(0.8825, abs=1e-4)
    with pytest.raises(TypeError):
        kv.Gaussian(2)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"m": 100, "r": 1}, "m must be .* from 1 to 5"),
        ({"m": 0, "r": 1}, "m must be .* from 1 to 5"),
        ({"m": 2.5, "r": 1}, "m must be a whole number"),
        ({"m": 2, "r": 3}, "r must be .* from 1 to 2"),
        ({"landmarks": [0, 5], "r": 1}, "from 0 to 4; got 5"),
        ({"landmarks": [-1], "r": 1}, "from 0 to 4; got -1"),
        ({"m": 2, "r": 1, "seed": -1}, "seed must be"),
        ({"m": 2, "r": 1, "method": "best"}, "method must be one of"),
    ],
)
def test_impossible_sizes(keywords, message):
    with pytest.raises(ValueError, match=message):
        kv.Sample(range(5), UNIT).nystrom(**keywords)


def test_more_frequencies_than_points():
    assert kv.Sample(range(5), UNIT).fourier(m=100).Z.shape == (5, 200)


@pytest.mark.parametrize("sigma", [0, -1, np.nan, np.inf, "1", None])
def test_an_impossible_sigma(sigma):
    with pytest.raises(ValueError, match="sigma must be a number greater than 0"):
        kv.Gaussian(sigma=sigma)


def test_a_median_distance_of_zero():
    assert kv.Sample([0, 0, 0, 0, 1]).kernel.sigma == 1
    with pytest.raises(ValueError, match="coincide"):
        kv.Sample([3, 3, 3])


def test_sparse_input():
    assert np.array_equal(kv.Sample(scipy.sparse.eye(3), UNIT).K, UNIT(np.eye(3)))


def test_a_matrix_too_large_to_hold():
    sample = kv.Sample(kv.datasets.clusters(200_000, 2, 0.45)[0], UNIT)
    with pytest.raises(ValueError, match="320.0 GB"):
        sample.K  # noqa: B018
    approx = sample.nystrom(m=200, r=2)
    assert approx.gap == near(0.45, rel=0.01)
    assert 0 < approx.subspace_error < approx.error
    assert kv.check("theorem3", approx).verdict == kv.check("theorem4", approx).verdict == "holds"
    assert kv.check("lemma2.exact", approx).verdict == "undecided"


def test_a_sigma_far_too_small():
    ledger = kv.verify(kv.Sample([0, 100, 200], UNIT).nystrom(m=3, r=1))
    assert ledger["theorem4"].verdict == "inapplicable"
    assert "Δ = 0" in ledger["theorem4"].reason
    assert any("σ is far too small" in note for note in ledger.notes)


def test_no_intercept():
    machine = kv.fit(kv.Sample(range(5), UNIT), [100] * 5, "huber")
    assert machine.predict([50]) == near(0)


@pytest.mark.parametrize("value", [np.nan, np.inf, None])
def test_missing_values(value):
    with pytest.raises(ValueError, match="row 1, column 0"):
        kv.Sample(pd.DataFrame({"a": [0, value], "b": [1, 2]}), UNIT)


@pytest.mark.parametrize("X", [[], [[1, 2], [3]], np.zeros((2, 2, 2)), [["a"]], [1j]])
def test_a_wrong_shape_or_type(X):
    with pytest.raises(ValueError, match="X must"):
        kv.Sample(X, UNIT)


def test_P_may_not_exist():
    approx = kv.Sample([0, 0.1, 0.2, 100, 100.1], UNIT).nystrom(landmarks=[0, 1, 2], r=2)
    ledger = kv.verify(approx)
    assert approx.P is None and "P does not exist" in repr(approx)
    assert approx.error == near(1 + np.exp(-0.005))
    assert ledger["theorem4.tilt"].verdict == "inapplicable" and not ledger.failed


def test_tied_eigenvalues():
    ledger = kv.verify(kv.Sample(kv.datasets.ring(24), UNIT).nystrom(m=12, r=2))
    assert any("K_r is not unique" in note for note in ledger.notes)
    assert ledger["theorem3"].verdict == "holds" and not ledger.failed


def test_the_engine_loads_no_heavy_library():
    script = (
        "import sys, kernelviz as kv; kv.verify(kv.Sample([0, 1, 3]).nystrom(2, 1));"
        "print({'matplotlib', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
