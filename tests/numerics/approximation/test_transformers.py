"""The feature maps as scikit-learn transformers."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import check_estimator

import kernelviz as kv

X, Y = kv.datasets.moons(300, seed=0)
UNIT = kv.Gaussian(sigma=1.0)
both = pytest.mark.parametrize("Features", [kv.NystromFeatures, kv.FourierFeatures])


@pytest.mark.filterwarnings("ignore:n_components is")
@pytest.mark.parametrize(
    "estimator",
    [
        kv.NystromFeatures(),
        kv.NystromFeatures(kv.Matern(sigma=2.0), 5, "kmeans"),
        kv.FourierFeatures(),
        kv.FourierFeatures(UNIT, 7, orthogonal=True),
    ],
    ids=repr,
)
def test_scikit_learns_own_checks(estimator):
    check_estimator(estimator, on_skip=None)


@pytest.mark.parametrize("method", ["uniform", "rpcholesky", "leverage", "kmeans"])
def test_nystrom_features_are_the_samples(method):
    Z = kv.NystromFeatures(None, 12, method, random_state=3).fit_transform(X)
    assert pytest.approx(kv.Sample(X).nystrom(12, None, 3, method=method).K_hat_r) == Z @ Z.T


@given(st.integers(1, 40), st.booleans(), st.integers(0, 99))
def test_fourier_features_are_the_samples(m, orthogonal, seed):
    Z = kv.FourierFeatures(UNIT, 2 * m, orthogonal, seed).fit_transform(X)
    assert np.array_equal(Z, kv.Sample(X, UNIT).fourier(m, seed, orthogonal=orthogonal).Z)


@pytest.mark.parametrize("columns", [1, 3])
def test_an_odd_number_of_columns_has_no_bias(columns):
    points = np.array([[0.0], [0.3], [1.0]])
    draws = [kv.FourierFeatures(UNIT, columns, False, k).fit_transform(points) for k in range(1500)]
    assert draws[0].shape == (3, columns)
    assert np.mean([Z @ Z.T for Z in draws], axis=0) == pytest.approx(UNIT(points), abs=0.08)


def test_more_landmarks_than_rows_and_repeated_rows():
    points = [[0.0], [0.0], [1.0]]
    with pytest.warns(UserWarning, match="every row is a landmark"):
        Z = kv.NystromFeatures(UNIT, 10**6).fit_transform(points)
    assert Z.shape == (3, 3)
    assert pytest.approx(UNIT(points)) == Z @ Z.T


@both
@pytest.mark.parametrize("kernel", [None, kv.Laplacian(sigma=1.0)])
def test_a_grid_search_over_sigma(Features, kernel):
    steps = [("map", Features(kernel, 60, random_state=0)), ("ridge", RidgeClassifier(1e-3))]
    grid = {"map__kernel__sigma": [1e-4, 0.7, 1e4]}
    search = GridSearchCV(Pipeline(steps), grid, cv=3, error_score="raise").fit(X, Y)
    assert search.best_estimator_["map"].kernel_ == type(kernel or UNIT)(sigma=0.7)
    assert search.best_score_ > 0.9
    assert steps[0][1].kernel is kernel


@both
def test_a_pickle_is_whole_and_holds_no_rows_but_the_landmarks(Features):
    far = np.random.default_rng(0).normal(1e8, 1, (2000, 3))
    fitted = Features(UNIT, 10, random_state=0).fit(far)
    stored = pickle.dumps(fitted)
    assert np.array_equal(pickle.loads(stored).transform(far), fitted.transform(far))
    kept = {i for i, row in enumerate(far) if row.tobytes() in stored}
    assert kept == set(getattr(fitted, "component_indices_", ()))


@both
def test_named_columns_and_bad_input(Features):
    table = pd.DataFrame(X, columns=["a", "b"])
    fitted = Features(n_components=5).set_output(transform="pandas").fit(table)
    assert fitted.transform(table).columns[-1] == f"{Features.__name__.lower()}4"
    with pytest.raises(kv.InputError, match="same order"):
        fitted.transform(table[["b", "a"]])
    for bad in {"n_components": 0}, {"kernel": "rbf"}, {"random_state": -1}:
        with pytest.raises(kv.InputError):
            Features(**bad).fit(X)


@pytest.mark.parametrize("sigma", [0.01, 1.0, 30.0, 1e9])
def test_landmarks_are_reproduced_however_singular_their_matrix(sigma):
    kernel = kv.Gaussian(sigma=sigma)
    fitted = kv.NystromFeatures(kernel, 200, random_state=0).fit(X)
    Z, rows = fitted.transform(X), fitted.component_indices_
    assert np.array_equal(fitted.components_, X[rows])
    assert abs(Z[rows] @ Z[rows].T - kernel(X[rows])).max() < 1e-8
    assert (Z * Z).sum(axis=1).max() < 1 + 1e-6
