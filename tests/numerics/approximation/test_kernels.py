import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx as near
from sklearn.gaussian_process.kernels import Matern
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

import kernelviz as kv

X = np.random.default_rng(0).standard_normal((25, 3))
KERNELS = [kv.Gaussian(sigma=2), kv.Laplacian(sigma=2), kv.Matern(sigma=2, nu=2.5)]


def test_values_match_scikit_learn():
    assert kv.Gaussian(sigma=2)(X) == near(rbf_kernel(X, gamma=1 / 8))
    assert kv.Laplacian(sigma=2)(X) == near(laplacian_kernel(X, gamma=1 / 2))
    for nu in (0.5, 1.5, 2.5, 0.8, 7):
        assert kv.Matern(sigma=2, nu=nu)(X) == near(Matern(2, nu=nu)(X))


@given(st.floats(-3, 3), st.floats(0, 9))
def test_the_fast_product_loses_no_digits(log_spread, log_offset):
    points, kernel = X * 10**log_spread + 10**log_offset, kv.Gaussian()
    assert kernel.against(points[:9])(points) == near(kernel(points, points[:9]), abs=1e-12)


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_fourier_features_tend_to_their_kernel(kernel):
    fourier = kv.Sample(X, kernel).fourier(m=40_000, seed=0)
    assert fourier.K_hat == near(kernel(X), abs=0.02)
    assert fourier.error == near(np.linalg.norm(kernel(X) - fourier.K_hat, 2))


def test_fourier_features_are_sines_then_cosines():
    fourier = kv.Sample(X, KERNELS[0]).fourier(m=7, seed=0)
    phases = X @ fourier.frequencies.T
    expected = np.hstack([np.sin(phases), np.cos(phases)]) / np.sqrt(7)
    assert fourier.features(X) == near(expected, abs=1e-14)


@pytest.mark.parametrize("d", [2, 12])
def test_the_fourier_error_of_a_large_sample(d):
    points = np.random.default_rng(0).standard_normal((2100, d))
    fourier = kv.Sample(points, kv.Gaussian(sigma=3)).fourier(m=20, seed=0)
    exact = abs(np.linalg.eigvalsh(fourier.sample.K - fourier.K_hat)).max()
    assert fourier.error == near(exact, rel=1e-7)


@pytest.mark.parametrize("kernel", KERNELS[::2], ids=repr)
def test_orthogonal_features_are_perpendicular_and_unbiased(kernel):
    fourier = kv.Sample(X, kernel).fourier(m=40_000, seed=0, orthogonal=True)
    gram = fourier.frequencies[:3] @ fourier.frequencies[:3].T
    assert gram == near(np.diag(gram.diagonal()))
    assert fourier.K_hat == near(kernel(X), abs=0.02)


def test_a_function_and_a_matrix_give_the_same_results():
    K = KERNELS[0](X)
    samples = kv.Sample(X, KERNELS[0]), kv.Sample(X, lambda A, B: rbf_kernel(A, B, gamma=1 / 8))
    built_in, function, matrix = (s.nystrom(9, 2) for s in (*samples, kv.Sample.from_matrix(K)))
    assert [function.error, matrix.error] == near([built_in.error] * 2)
    assert matrix.features(K[:4]) == near(built_in.features(X[:4]))


@pytest.mark.parametrize(
    ("K", "message"),
    [
        ([[1, 0.5], [0.1, 1]], "not symmetric"),
        ([[1, 2], [2, 1]], "not positive semidefinite"),
        ([[1, 0, 0], [0, 1, 0]], "square"),
    ],
)
def test_a_matrix_that_is_no_kernel_is_refused(K, message):
    with pytest.raises(ValueError, match=message):
        kv.Sample.from_matrix(K)


def test_a_diagonal_above_one_is_named_in_the_ledger():
    ledger = kv.verify(kv.Sample(X, lambda A, B: 3 * KERNELS[0](A, B)).nystrom(25, 1))
    assert ledger["theorem4"].verdict == "inapplicable"
    assert "κ(x,x) ≤ 1" in ledger["theorem4"].reason
    assert ledger["lemma3"].verdict == "holds"
