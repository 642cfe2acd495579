"""The ridge classifier against scikit-learn, and a contest that never sees its test rows."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge, RidgeClassifier

import kernelviz as kv
from kernelviz.numerics.approximation.methods import METHODS, build
from kernelviz.numerics.experiments import ridge
from kernelviz.numerics.experiments.contest import COSTS


def refitted(Z, Y, lam):
    """The leave-one-out error, with a new fit for each row."""
    misses = []
    for row in range(len(Z)):
        A, B = np.delete(Z, row, 0), np.delete(Y, row, 0)
        weights = np.linalg.solve(A.T @ A + len(Z) * lam * np.eye(Z.shape[1]), A.T @ B)
        misses.append(Y[row] - Z[row] @ weights)
    return np.mean(np.square(misses))


@given(st.integers(0, 2**32 - 1), st.sampled_from([1, 4, 30]), st.integers(2, 4))
def test_lambda_is_the_one_that_refitting_chooses(seed, columns, classes):
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(12, columns)) / columns**0.5
    Y = ridge.one_against_rest(rng.integers(classes, size=12), classes)
    fit = ridge.on_features(Z, Y)
    assert fit.left_out == pytest.approx(refitted(Z, Y, fit.lam), rel=1e-5)
    assert fit.left_out == pytest.approx(min(refitted(Z, Y, k) for k in ridge.LAMBDAS), rel=1e-5)
    theirs = Ridge(12 * fit.lam, fit_intercept=False).fit(Z, Y).predict(Z)
    assert np.allclose(Z @ fit.weights, theirs.reshape(Y.shape), atol=1e-6)


@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
@pytest.mark.parametrize("method", METHODS)
def test_errors_agree_with_dense_numpy_and_scikit_learn(name, method):
    contest, y = kv.Contest.bundled(name), kv.datasets.load(name).y
    approx, n = build(contest.sample, method, 12, 3), contest.sample.n
    lam = ridge.on_features(approx.Z, contest.Y).lam
    theirs = RidgeClassifier(n * lam, fit_intercept=False).fit(approx.Z, y[contest.train])
    matrix, test = contest.errors(method, 12, 3)
    assert test == pytest.approx(1 - theirs.score(approx.features(contest.X_test), y[contest.test]))
    K, Z = contest.sample.kernel(contest.X_test), approx.features(contest.X_test)
    dense = np.linalg.norm(K - Z @ Z.T, 2) / len(K)
    assert matrix == pytest.approx(dense, rel=2e-3)


def test_the_exact_machine_is_kernel_ridge():
    contest = kv.Contest.bundled("wine")
    sample, y = contest.sample, kv.datasets.load("wine").y
    theirs = KernelRidge(sample.n * contest.exact.lam, kernel="rbf")
    theirs.set_params(gamma=0.5 / sample.kernel.sigma**2).fit(sample.X, contest.Y)
    wrong = theirs.predict(contest.X_test).argmax(axis=1) != y[contest.test]
    assert contest.exact_error == wrong.mean() > 0


def test_the_test_rows_choose_nothing():
    data = kv.datasets.load("wine")
    before = kv.Contest(data)  # not the stored one, which an explorer may have made on one thread
    X, y = data.X.copy(), data.y.copy()
    X[before.test], y[before.test] = 50 * X[before.test], (y[before.test] + 1) % 3
    after = kv.Contest(replace(data, X=X, y=y))
    assert sorted([*after.train, *after.test]) == list(range(len(X)))
    assert np.array_equal(after.sample.X, before.sample.X)
    assert after.sample.kernel == before.sample.kernel
    assert np.array_equal(after.exact.weights, before.exact.weights)
    assert after.exact_error > 0.5


def test_curves_have_a_row_for_each_draw_and_a_column_for_each_m():
    contest = kv.Contest.bundled("iris")
    matrix, test = contest.curves("uniform")
    assert matrix.ms.max() < contest.sample.n
    assert (matrix.errors[7, 2], test.errors[7, 2]) == contest.errors("uniform", matrix.ms[2], 7)


@given(st.integers(2, 500), st.sampled_from(list(COSTS)))
def test_no_other_number_of_frequencies_is_nearer_in_cost(m, equal):
    contest = kv.Contest.bundled("iris")
    budget, found = contest.cost("kmeans", m, equal), contest.frequencies_for(m, equal)
    less, same, more = (abs(contest.cost("fourier", found + k, equal) - budget) for k in (-1, 0, 1))
    assert same <= min(less, more)


def test_advantage_agrees_with_the_sample():
    contest = kv.Contest.bundled("wine")
    sample, found = contest.sample, contest.advantage(contest.width, 10, draws=1)
    assert (found.r, found.gap) == pytest.approx(kv.largest_gaps(sample)[0])
    assert found.floor == pytest.approx(sample.eigenvalues(11)[10] / sample.n)
    fourier, nystrom = (contest.errors(method, 10).matrix for method in ("fourier", "uniform"))
    assert found.factor == pytest.approx(fourier / nystrom)


def test_nystrom_gets_no_credit_for_its_own_landmarks():
    contest = kv.Contest.bundled("wine")
    assert contest.sample.nystrom(contest.sample.n).error < 1e-9
    assert contest.errors("uniform", contest.sample.n).matrix > 0.005


def test_bad_input_is_refused():
    iris = kv.Contest.bundled("iris")
    with pytest.raises(kv.InputError, match="from 2 to 20 classes"):
        kv.Contest.bundled("diabetes")
    with pytest.raises(kv.InputError, match="with labels"):
        kv.Contest(replace(kv.datasets.load("iris"), y=None))
    with pytest.raises(kv.InputError, match="equal must be one of"):
        iris.frequencies_for(5, "seconds")
    with pytest.raises(kv.InputError, match="method must be one of"):
        iris.errors("nystrom", 5)
