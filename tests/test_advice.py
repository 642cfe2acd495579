"""`kv.measure`: the method and the m that an error takes."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.advice import Sizes
from kernelviz.numerics.approximation import methods
from kernelviz.numerics.experiments import sizing
from kernelviz.numerics.linalg import symmetric
from kernelviz.numerics.spectrum import choice, passes


@pytest.fixture(scope="module")
def wine():
    return kv.Sample(kv.datasets.load("wine").standardized().X)


def test_measured_errors_are_the_dense_ones_and_the_answer_is_the_least(wine):
    sizes = kv.measure(wine, error=0.1, draws=2, seed=3)
    seeds, norm = np.random.default_rng(3).integers(2**32, size=2), np.linalg.norm(wine.K, 2)
    assert list(sizes.errors) == list(methods.METHODS)
    for method, tried in sizes.errors.items():
        for m, errors in tried.items():
            features = [methods.build(wine, method, m, seed).Z for seed in seeds]
            dense = [abs(np.linalg.eigvalsh(wine.K - Z @ Z.T)).max() / norm for Z in features]
            assert errors[:2] == pytest.approx(dense, rel=symmetric.ROUGH)
        found = sizes.smallest(method)
        assert found.error <= 0.1 and found.columns >= sizes.best().columns
        assert found.m == 1 or tried[max(m for m in tried if m < found.m)].max() > 0.1


@pytest.mark.parametrize("name", ["diabetes", "iris"])
def test_the_advice_holds_on_95_of_100_fresh_draws(name):
    sample = kv.Sample(kv.datasets.load(name).X)
    sizes = kv.measure(sample)
    method, m, *_ = sizes.best()
    errors = np.array([methods.build(sample, method, m, seed).error for seed in range(100)])
    assert np.sum(errors <= 0.01 * np.linalg.norm(sample.K, 2)) >= 95
    assert "with 99% confidence it does in at least 95% of draws" in repr(sizes)
    assert repr(pickle.loads(pickle.dumps(sizes))) == repr(sizes)


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize("method", ["kmeans", "orthogonal"])
def test_the_printed_code_takes_the_raw_table_to_the_measured_features(scaled, method):
    data = kv.datasets.load("iris")
    sample = kv.Sample(data.standardized().X if scaled else data.X)
    sizes = kv.measure(sample, error=0.3, draws=1)
    sizes, names = replace(sizes, errors={method: sizes.errors[method]}), {}
    exec(sizes.code(), names)
    names["features"][-1].set_params(random_state=4)
    Z, ours = names["features"].fit_transform(data.X), methods.build(sample, *sizes.best()[:2], 4).Z
    assert np.allclose(Z @ Z.T, ours @ ours.T, atol=1e-4)
    assert sizes.code() in repr(sizes) and ("standardised" in sizes.basis) == scaled


def test_the_chances_of_confirming_an_unreliable_size_add_up_to_one_in_a_hundred():
    assert 0.009 < sum(0.95 ** sizing.confirming_draws(j) for j in range(1, 2000)) <= 0.01


def test_one_lucky_m_is_not_the_answer():
    errors = {1: 0.5, 2: 0.01, 3: 0.2, 5: 0.02}
    sizes = Sizes({"fourier": {m: np.array([e]) for m, e in errors.items()}}, 0.1, 1, 9, 9)
    assert (sizes.best().m, sizes.best().columns) == (5, 10)
    assert sizes.needs("fourier", 0.015) == "over 5" and "measure again" in sizes.answer(0.015)
    assert sizes.needs("fourier") == "about 5" and "not confirmed" in sizes.answer()


def test_measuring_on_part_of_the_rows_is_stated(wine, monkeypatch):
    monkeypatch.setattr(sizing, "MEASURED_ROWS", 50)
    sizes = kv.measure(kv.Sample.from_matrix(wine.K), error=0.2, draws=1)
    assert "a random 50 of the rows" in repr(sizes) and "these 178 rows" in repr(sizes)
    assert list(sizes.errors) == ["uniform", "rpcholesky", "leverage"]


def test_an_answer_that_misses_on_all_the_rows_is_raised(monkeypatch):
    """The rows that the search sees are all alike; three far groups lie outside them."""
    sample = kv.Sample(np.repeat([0, 100, 200, 300], [270, 10, 10, 10]), kv.Gaussian(sigma=1.0))
    monkeypatch.setattr(sizing, "_some_rows", lambda s, rng: kv.Sample(s.X[:20], s.kernel))
    sizes = kv.measure(sample, error=0.01, draws=1, seed=1)
    best = sizes.best()
    Z = methods.build(sample, best.method, best.m, 1).Z
    assert sizes.on_all_rows["uniform", 1] > 0.01 and best.m >= 4
    assert np.linalg.norm(sample.K - Z @ Z.T, 2) <= 0.01 * 270
    assert "tried on all the rows, and gave" in sizes.basis


def test_an_answer_that_cannot_be_tried_on_all_the_rows_says_so(wine, monkeypatch):
    monkeypatch.setattr(sizing, "MEASURED_ROWS", 50)
    monkeypatch.setattr(choice, "DENSE_ROWS", 50)
    monkeypatch.setattr(passes, "MAX_ROWS", 100)
    sizes = kv.measure(kv.Sample(wine.X, wine.kernel), error=0.2, draws=1)
    assert sizes.error_on_all_rows is None and "not tried on all the rows" in sizes.answer()
