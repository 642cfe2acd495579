import gc
import pickle
import weakref

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import LinearSVC

import kernelviz as kv
from kernelviz.numerics.approximation.kernels import Gaussian, Laplacian
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning import fitting, products, spans
from kernelviz.numerics.learning.fitting import fit, log_gamma
from kernelviz.numerics.learning.losses import ALL_LOSSES
from tests import REFERENCE, warnings_are_errors

LABELLED = [case for case in REFERENCE if "y" in case]


def problem(n=60, d=2, sigma=1.0, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    X[: n // 8] = X[-1]
    y = np.sign(X[:, 0] * X[:, 1] + 0.3 * rng.normal(size=n))
    return Sample(X, Gaussian(sigma=sigma)), y


@pytest.mark.parametrize("case", LABELLED, ids=lambda case: case["name"])
def test_logistic_objective_gaps_match_the_reference(case):
    sample = Sample(case["X"], Gaussian(sigma=case["sigma"]))
    approx = sample.nystrom(landmarks=case["landmarks"], r=case["r"])
    restricted, full = (fit(space, case["y"], lam=case["lam"]) for space in (approx, sample))
    expected = case["expected"]["logistic_objective_gap"]
    assert restricted.primal - full.primal == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("n", [60, 300])
def test_weights_match_scikit_learn(n):
    sample, y = problem(n)
    Z, lam = sample.nystrom(m=20, r=6).Z, 0.01
    settings = {"C": 1 / (lam * n), "fit_intercept": False, "tol": 1e-10, "max_iter": 10**6}
    models = {
        "logistic": LogisticRegression(**settings),
        "hinge": LinearSVC(loss="hinge", random_state=0, **settings),
    }
    for loss, model in models.items():
        assert fit(Z, y, loss, lam).weights == pytest.approx(model.fit(Z, y).coef_[0], abs=1e-5)


def test_huber_with_small_residuals_is_kernel_ridge_regression():
    sample, _ = problem()
    y = 0.2 * np.sin(sample.X[:, 0])
    ridge = np.linalg.solve(sample.K + 0.05 * sample.n * np.eye(sample.n), y)
    assert fit(sample, y, lam=0.05).values == pytest.approx(sample.K @ ridge, abs=1e-10)


@pytest.mark.parametrize("n", [10, 300])
def test_the_squared_loss_is_ridge_regression(n):
    sample, _ = problem(n)
    y, Z = 100 * np.sin(sample.X[:, 0]), sample.fourier(m=12).Z
    coefficients = np.linalg.solve(sample.K + 1e-4 * n * np.eye(n), y)
    assert fit(sample, y, "squared", 1e-4).values == pytest.approx(sample.K @ coefficients)
    theirs = Ridge(1e-4 * n, fit_intercept=False).fit(Z, y).coef_
    assert fit(Z, y, "squared", 1e-4).weights == pytest.approx(theirs)


@given(
    n=st.sampled_from([8, 40, 130]),
    kind=st.sampled_from([*ALL_LOSSES.values()]),
    scale=st.sampled_from([0.3, 1, 4]),
    lam=st.sampled_from([1e-6, 1e-3, 0.1, 1e6]),
    sigma=st.sampled_from([1e-3, 0.5, 2, 1e3]),
    seed=st.integers(0, 99),
)
def test_primal_meets_dual_and_predictions_are_the_values(n, kind, scale, lam, sigma, seed):
    sample, y = problem(n, sigma=sigma, seed=seed)
    for space in (sample, sample.nystrom(m=5), sample.fourier(m=12)):
        machine = fit(space, y, kind(scale), lam)
        assert machine.dual <= machine.primal + machine.rounding
        assert machine.gap < 1e-11 * (1 + scale**2 / lam)
        assert machine.predict(sample.X) == pytest.approx(machine.values, abs=1e-6)


def test_gamma_weights_the_penalty():
    sample, y = problem()
    fourier = sample.fourier(m=10)
    machine, gamma = fit(fourier, y, lam=0.01, gamma=True), np.exp(log_gamma(fourier))
    gradient = 0.01 * gamma * machine.weights + machine.alpha @ fourier.Z / sample.n
    assert gradient == pytest.approx(0, abs=1e-12)
    assert machine.norm2 == pytest.approx(machine.weights**2 @ gamma)
    assert machine.predict(sample.X) == pytest.approx(fourier.Z @ machine.weights)


@warnings_are_errors
@pytest.mark.parametrize("d", [700, 1500, 4000])
@pytest.mark.parametrize("loss", ALL_LOSSES)
def test_an_overflowing_gamma_leaves_the_zero_function(d, loss):
    sample, y = problem(10, d=d)
    machine = fit(sample.fourier(m=3), y, loss, gamma=True)
    assert machine.values == pytest.approx(0, abs=1e-100)
    assert machine.gap < 1e-12


@pytest.mark.parametrize("loss", ALL_LOSSES)
def test_a_short_factor_gives_an_honest_gap(monkeypatch, loss):
    optimum = fit(*problem(300, d=6), loss).primal
    monkeypatch.setattr(fitting, "DENSE_ROWS", 100)
    monkeypatch.setattr(fitting, "FACTOR_RANK", 30)
    sample, y = problem(300, d=6)
    machine = fit(sample, y, loss)
    assert machine.dual <= optimum + 1e-12 <= machine.primal + 2e-12
    assert machine.predict(sample.X) == pytest.approx(machine.values, abs=1e-9)


def test_the_full_machine_is_remembered_until_its_sample_goes():
    sample, y = problem()
    assert fit(sample, y) is fit(sample, y.copy())
    assert fit(sample, y) is not fit(sample, -y)
    watched = weakref.ref(sample)
    del sample
    gc.collect()
    assert watched() is None


def every_machine(X, y):
    sample = Sample(X, Gaussian())
    approx, fourier = sample.nystrom(m=12), sample.fourier(m=12)
    found = [fit(space, y) for space in (sample, approx, fourier, X)]
    labels = found[0].labels
    among_functions = (
        spans.fit_eigenfunctions(approx, labels, 1),
        spans.fit_waves(fourier, labels, 1),
    )
    return [*found, fit(fourier, y, gamma=True), *among_functions]


def test_machines_match_columns_by_name_before_and_after_pickling():
    sample, y = problem(d=3)
    table = pd.DataFrame(sample.X, columns=[*"abc"])
    for trained in every_machine(table, np.where(y > 0, "yes", "no")):
        for machine in (trained, pickle.loads(pickle.dumps(trained))):
            for new in (table[[*"cab"]], table.assign(extra="text"), sample.X):
                assert machine.predict(new) == pytest.approx(trained.values, abs=1e-9)
            assert machine.classify(table).tolist() == trained.classify(sample.X).tolist()
            with pytest.raises(kv.InputError, match="lacks 'b'"):
                machine.predict(table.rename(columns={"b": "B"}))


def test_what_holds_machines_can_be_pickled():
    draw = kv.Population(*problem()).draw(30, m=6, r=2)
    for result in (draw.pair, draw, draw.population, kv.Contest.bundled("iris"), kv.free_pair(9)):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize("loss", ALL_LOSSES)
def test_a_large_k_of_low_rank_takes_no_pass_and_keeps_an_honest_gap(monkeypatch, loss):
    exact = fit(*problem(500, sigma=3), loss)
    for module, name in (fitting, "DENSE_ROWS"), (products, "FACTORED_ROWS"):
        monkeypatch.setattr(module, name, 100)
    monkeypatch.setattr(fitting, "FACTOR_RANK", 30)
    monkeypatch.delattr(Sample, "times")
    machine = fit(*problem(500, sigma=3), loss)
    assert abs(machine.primal - exact.primal) <= machine.gap + exact.gap < 1e-7


def test_classify_answers_in_the_users_labels():
    machine = fit(Sample([0, 0.1, 5, 5.1], Gaussian()), ["no", "no", "yes", "yes"], "hinge")
    assert machine.classify([4.9, 0.2]).tolist() == ["yes", "no"]


def test_a_precomputed_kernel_predicts_from_kernel_values():
    sample, y = problem()
    machine = fit(Sample.from_matrix(sample.K), y)
    assert machine.predict(sample.K[:5]) == pytest.approx(fit(sample, y).values[:5])


def test_bad_settings_are_refused():
    sample, y = problem()
    with pytest.raises(ValueError, match="lam must be"):
        fit(sample, y, lam=0)
    with pytest.raises(ValueError, match="needs Fourier"):
        fit(sample, y, gamma=True)
    with pytest.raises(ValueError, match="Gaussian"):
        fit(Sample(sample.X, Laplacian()).fourier(m=3), y, gamma=True)
