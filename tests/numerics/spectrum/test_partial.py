"""Top eigenvalues by iteration are right, or are refused."""

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.numerics.linalg.symmetric import top_eigenpairs
from kernelviz.numerics.spectrum import choice, spectra

UNIT = kv.Gaussian(sigma=1.0)


def test_the_crowded_eigenvalues_of_a_long_grid():
    sample = kv.Sample(np.arange(3000), UNIT)
    assert sample.gap(2) == pytest.approx(2.29e-9, rel=0.01)
    assert sample.nystrom(20, 2).gap == sample.gap(2)


@pytest.fixture
def grid(monkeypatch):
    """A grid whose K is not held, and whose eigenvalues do not settle in the steps allowed."""
    monkeypatch.setattr(choice, "DENSE_ROWS", 100)
    monkeypatch.setattr(spectra, "HELD_ROWS", 100)
    monkeypatch.setattr(spectra, "KRYLOV_STEPS", 2)
    return kv.Sample(np.arange(700), UNIT)


def test_what_does_not_settle_is_found_directly(grid):
    values, approx = np.linalg.eigvalsh(grid.K)[::-1], grid.nystrom(20, 2)
    assert grid.gap(2) == pytest.approx((values[1] - values[2]) / 700, rel=1e-6)
    assert approx.error == pytest.approx(np.linalg.eigvalsh(grid.K - approx.K_hat_r)[-1], rel=1e-10)


def test_or_is_refused(grid, monkeypatch):
    monkeypatch.setattr(spectra, "LAST_RESORT_ROWS", 100)
    for ask in lambda: grid.gap(2), lambda: grid.nystrom(20, 2).error:
        with pytest.raises(kv.InputError, match="digits are not known"):
            ask()


def test_each_eigenvalue_has_one_value(monkeypatch):
    monkeypatch.setattr(choice, "DENSE_ROWS", 100)
    sample = kv.Sample(np.random.default_rng(0).standard_normal((500, 9)))
    first = sample.eigenvalues(3)
    assert np.array_equal(sample.eigenvalues(40)[:3], first)


@pytest.mark.parametrize("count", [2, 3, 5, 7])
def test_a_repeated_eigenvalue_is_found_each_time(count):
    K = np.kron(np.eye(4), UNIT(np.random.default_rng(0).standard_normal((100, 3))))
    assert top_eigenpairs(K, count)[0] == pytest.approx(np.linalg.eigvalsh(K)[::-1][:count])
