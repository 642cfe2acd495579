import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx as near
from sklearn.kernel_approximation import Nystroem

import kernelviz as kv
from kernelviz.numerics.approximation.landmarks import LANDMARK_METHODS, leverage_scores
from kernelviz.numerics.spectrum import choice, spectra
from tests import REFERENCE, dense
from tests.random_cases import random_case

UNIT = kv.Gaussian(sigma=1.0)


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["name"])
def test_reference_cases(case):
    sample = kv.Sample(case["X"], kv.Gaussian(sigma=case["sigma"]))
    approx, expected = sample.nystrom(landmarks=case["landmarks"], r=case["r"]), case["expected"]
    for name in ("gap", "hs_distance", "error", "subspace_error", "P_frobenius", "P_spectral"):
        assert getattr(approx, name) == near(expected[name], rel=1e-8, abs=0), name
    assert approx.K_hat_r[0] == near(expected["K_hat_r_first_row"], rel=1e-8)
    assert approx.P.shape == (sample.n - case["r"], case["r"])


@pytest.mark.parametrize("rotated", [False, True])
def test_features_match_scikit_learn(rotated):
    rng = np.random.default_rng(0)
    X, X_new = rng.standard_normal((300, 5)), rng.standard_normal((40, 5))
    theirs = Nystroem(gamma=1 / 8, n_components=30, random_state=0).fit(X)
    ours = kv.Sample(X, kv.Gaussian(sigma=2)).nystrom(landmarks=theirs.component_indices_, r=30)
    expected = theirs.transform(X_new) @ theirs.transform(X).T
    new, old = (ours.features(points, rotated=rotated) for points in (X_new, X))
    assert new @ old.T == near(expected, abs=1e-10)


@given(st.integers(1, 200), st.integers(1, 200), st.integers(1, 8))
def test_rotated_features_have_the_same_inner_products(m, r, d):
    sample = kv.Sample(np.random.default_rng(m).standard_normal((200, d)), UNIT)
    approx = sample.nystrom(m, min(r, sample.nystrom(m).r))
    Z = approx.features(sample.X, rotated=True)
    condition = approx.eigenvalues[0] / approx.eigenvalues[approx.r - 1]
    assert Z.shape == approx.Z.shape
    assert abs(Z @ Z.T - approx.K_hat_r).max() <= 1e-14 * condition**0.5


@pytest.fixture(params=["dense", "factored", "streamed", "held", "passes"])
def routed(request, monkeypatch):
    """A sample of 500 points, with the thresholds lowered so that it takes the named route."""
    rng = np.random.default_rng(1)
    limits = {"streamed": {"FACTORED_ROWS": 200, "PILOT_ROWS": 200}}
    limits["held"] = limits["passes"] = {"DENSE_ROWS": 200}
    for name, value in limits.get(request.param, {}).items():
        monkeypatch.setattr(choice, name, value)
    if request.param in ("passes", "streamed"):
        monkeypatch.setattr(spectra, "HELD_ROWS", 200)
        monkeypatch.setattr(spectra, "STACKED_ROWS", 200)
    if request.param in ("factored", "streamed"):
        X = rng.standard_normal((500, 1)) + 4 * rng.integers(2, size=(500, 1))
    else:
        X = 0.3 * rng.standard_normal((500, 9)) + rng.integers(2, size=(500, 1))
    sample = kv.Sample(X, UNIT)
    assert isinstance(sample.spectrum, spectra.Partial) == (request.param in ("held", "passes"))
    return sample


def test_a_complete_spectrum_multiplies_by_K(routed):
    v, spectrum = np.cos(np.arange(500)), routed.spectrum
    times = spectrum.times if isinstance(spectrum, spectra.Complete) else routed.times
    assert np.linalg.norm(times(v) - routed.K @ v) <= 1e-10 * 500 * np.linalg.norm(v)


@pytest.mark.parametrize("r", [1, 2, 5])
def test_every_route_matches_the_dense_formulas(routed, r):
    approx = routed.nystrom(m=120, r=r, seed=r)
    for name, value in dense.quantities(routed.K, approx.landmarks, r).items():
        assert getattr(approx, name) == near(value, rel=1e-7), name


@pytest.mark.parametrize("method", LANDMARK_METHODS)
def test_every_route_and_method_gives_a_sound_ledger(routed, method):
    approx = routed.nystrom(m=40, r=2, seed=0, method=method)
    ledger = kv.verify(approx)
    assert not ledger.failed
    assert ledger["theorem3"].verdict == ledger["lemma2"].verdict == "holds"
    assert approx.error == near(np.linalg.norm(routed.K - approx.K_hat_r, 2), rel=1e-7)
    squares = [(K**2).mean() for K in (routed.K, approx.K_b, approx.K_hat)]
    assert approx.hs_distance**2 == near(np.dot(squares, [1, -2, 1]), rel=1e-6)


def test_eigenfunctions_extend_the_eigenvectors(routed):
    expected = routed.eigenvectors(3) * np.sqrt(routed.eigenvalues(3))
    assert routed.eigenfunctions(routed.X, 3) == near(expected, abs=1e-7)


@given(st.integers(0, 10**6))
def test_the_approximation_lies_below_K(seed):
    approx = random_case(seed)
    if approx.eigenvalues[-2] > 1e-6:
        assert np.linalg.eigvalsh(approx.sample.K - approx.K_hat_r)[0] > -1e-8


@given(st.integers(1, 59), st.integers(0, 1000))
def test_more_landmarks_keep_the_earlier_ones(m, seed):
    sample = kv.Sample(np.arange(60), UNIT)
    few, more = sample.nystrom(m, 1, seed), sample.nystrom(m + 1, 1, np.random.default_rng(seed))
    assert list(more.landmarks[:m]) == list(few.landmarks)
    assert len(set(more.landmarks)) == m + 1


def test_adaptive_landmarks_find_a_rare_cluster():
    sample = kv.Sample([0.0] * 397 + [50.0] * 3, UNIT)
    for method in ("rpcholesky", "leverage", "kmeans"):
        assert 50 in sample.nystrom(m=12, seed=0, method=method).points, method


def test_leverage_scores_are_exact_once_the_factor_is():
    X = np.random.default_rng(0).standard_normal((40, 3))
    K, values = UNIT(X), np.linalg.eigvalsh(UNIT(X))[::-1]
    ridge = values[10:].sum() / 10
    expected = np.diag(K @ np.linalg.inv(K + ridge * np.eye(40)))
    assert leverage_scores(UNIT, X, 20, np.random.default_rng(0)) == near(expected)


def test_arrays_lists_and_frames_agree():
    X = np.random.default_rng(0).standard_normal((30, 2))
    errors = {kv.Sample(x, UNIT).nystrom(9, 2).error for x in (X, X.tolist(), pd.DataFrame(X))}
    assert len(errors) == 1


def test_changing_an_array_afterwards_changes_nothing():
    X, rows = np.random.default_rng(0).standard_normal((30, 2)), np.arange(9)
    expected = kv.Sample(X.copy(), UNIT).nystrom(landmarks=rows.copy(), r=2).error
    approx = kv.Sample(X, UNIT).nystrom(landmarks=rows, r=2)
    X[:], rows[:] = 0, 0
    assert approx.error == expected
    with pytest.raises(ValueError, match="read-only"):
        approx.K_hat_r[0, 0] = 5


def test_an_approximation_can_be_sent_to_another_process(routed):
    approx = routed.nystrom(m=30, r=2)
    gap = approx.gap
    copy = pickle.loads(pickle.dumps(approx))
    assert (copy.sample.gap(2), copy.error) == near((gap, approx.error))


@given(st.integers(1, 6), st.data(), st.sampled_from(["uniform", "kmeans"]), st.booleans())
def test_the_shapes_of_A_E_and_P(n, data, method, own_kernel):
    m = data.draw(st.integers(1, n))
    r = data.draw(st.integers(1, m))
    sample = kv.Sample(np.arange(n) ** 1.5, UNIT.matrix if own_kernel else UNIT)
    approx = sample.nystrom(m, r, method=method)
    k = len(approx.A)
    assert (approx.A.shape, approx.E.shape) == ((k, r), (k, k))
    assert np.allclose(approx.A.T @ approx.A, np.eye(r))
    assert r <= k <= n + m
    if method == "uniform":
        assert k == n
        assert approx.P is None or approx.P.shape == (n - r, r)
        L_m = np.diag(sample.eigenvalues() / n) + approx.E
        assert np.allclose(L_m @ approx.A, approx.A * approx.eigenvalues[:r] / m)


def test_showing_a_high_rank_approximation_starts_no_spectrum():
    sample = kv.Sample(np.random.default_rng(0).standard_normal((1200, 20)), UNIT)
    assert repr(sample.nystrom(100)) == "Nyström approximation: N = 1,200, m = 100, r = 100"
    assert "spectrum" not in vars(sample)
