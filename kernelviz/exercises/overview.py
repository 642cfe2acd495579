"""Checks for lesson 00: a kernel matrix, a false kernel, the gap, a distance, and L_m."""

import numpy as np
from numpy.linalg import cholesky, eigvals, eigvalsh, norm, qr
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian


def _apart(x: Array) -> Array:
    return abs(x[:, None] - x)


def _some_K(rng: Generator) -> Array:
    return Gaussian(sigma=1.0)(rng.normal(size=(rng.integers(5, 9), 3)))


@exercise(
    mistakes={
        "This divides by σ². The Gaussian kernel divides by 2σ².": (
            lambda x, sigma: np.exp(-(_apart(x) ** 2) / sigma**2)
        ),
        "This divides by 2σ. The width is squared too.": (
            lambda x, sigma: np.exp(-(_apart(x) ** 2) / (2 * sigma))
        ),
        "This multiplies by σ²: Python reads / 2 * sigma**2 from left to right. Add brackets.": (
            lambda x, sigma: np.exp(-(_apart(x) ** 2) / 2 * sigma**2)
        ),
        "This uses the distance. The Gaussian kernel uses its square.": (
            lambda x, sigma: np.exp(-_apart(x) / (2 * sigma**2))
        ),
    }
)
def kernel_matrix(rng: Generator) -> Case:
    """The Gaussian kernel matrix of points on a line."""
    x, sigma = rng.normal(size=rng.integers(2, 9)), rng.uniform(0.4, 3)
    return {"x": x, "sigma": sigma}, Gaussian(sigma=sigma)(x[:, None])


@challenge(
    mistakes={
        "not below": lambda: ([0, 0.5], [1, -1]),
        "= 0,": lambda: ([0, 0.7, 1.4], [0, 0, 0]),
    },
    trials=1,
)
def not_a_kernel(rng: Generator) -> Puzzle:
    """Points and coefficients for which max(0, 1 − d²) gives a negative squared length."""

    def judge(x_given: object, a_given: object) -> str:
        x = array(x_given, "The points", (None,))
        a = array(a_given, "The coefficients", (len(x),))
        square = a @ (1 - _apart(x).clip(max=1) ** 2) @ a
        require(square < -1e-9 * (a @ a), f"Here aᵀKa = {square:.3g}, which is not below 0.")
        return f"Here aᵀKa = {square:.3g}, and no squared length is negative."

    return {}, judge


def _steps(K: Array) -> Array:
    return np.diff(eigvalsh(K))


@exercise(
    mistakes={
        "This is the step in K's eigenvalues. Divide by N, for those of L_N.": (
            lambda K, r: _steps(K)[-r]
        ),
        "This is the gap at rank r + 1. Python counts from 0, so λ_r is at index r − 1.": (
            lambda K, r: _steps(K)[-r - 1] / len(K)
        ),
        "This counts from the small end: NumPy gives the eigenvalues in ascending order.": (
            lambda K, r: -_steps(K)[r - 1] / len(K)
        ),
        "This is λ_r/N. Subtract the next eigenvalue.": lambda K, r: eigvalsh(K)[-r] / len(K),
        "This trusts the order of eig or eigvals, which promise none. Sort, or use eigvalsh.": (
            lambda K, r: -np.diff(eigvals(K).real)[r - 1] / len(K)
        ),
    }
)
def eigengap(rng: Generator) -> Case:
    """Δ, for a matrix that is built from its eigenvalues."""
    n = int(rng.integers(5, 13))
    r = int(rng.integers(1, n - 1))
    shares, V = np.sort(rng.dirichlet(np.ones(n)))[::-1], qr(rng.normal(size=(n, n)))[0]
    return {"K": n * (V * shares) @ V.T, "r": r}, shares[r - 1] - shares[r]


@exercise(
    mistakes={
        "This is the squared distance. Take its root.": lambda K, a, b: (a - b) @ K @ (a - b),
        "This is the distance between the coefficients. The bumps are not orthonormal: use K.": (
            lambda K, a, b: norm(a - b)
        ),
        "This compares the values at the data, which puts K in twice. Use it once.": (
            lambda K, a, b: norm(K @ (a - b))
        ),
        "This is the inner product of f and g. You need that of f − g with itself.": (
            lambda K, a, b: a @ K @ b
        ),
    }
)
def distance(rng: Generator) -> Case:
    """‖f − g‖, in orthonormal coordinates."""
    K = _some_K(rng)
    a, b = rng.normal(size=(2, len(K)))
    return {"K": K, "a": a, "b": b}, norm((a - b) @ cholesky(K))


@exercise(
    mistakes={
        "This is the sum over the landmarks. Divide by m.": (
            lambda K, landmarks, a: K[:, landmarks] @ K[landmarks] @ a
        ),
        "This divides by N, but the mean is over the m landmarks.": (
            lambda K, landmarks, a: K[:, landmarks] @ K[landmarks] @ a / len(K)
        ),
        "This weights each bump by a coefficient of f. It should be the value of f there.": (
            lambda K, landmarks, a: K[:, landmarks] @ a[landmarks] / len(landmarks)
        ),
        "This is L_N f, the mean over all the data. Use the landmarks alone.": (
            lambda K, landmarks, a: K @ K @ a / len(K)
        ),
    }
)
def sampled_operator(rng: Generator) -> Case:
    """L_m f at the data, with L_m as a matrix in orthonormal coordinates."""
    K = _some_K(rng)
    landmarks = rng.permutation(len(K))[: rng.integers(2, len(K))]
    a, F = rng.normal(size=len(K)), cholesky(K)
    L_m = np.mean([np.outer(F[s], F[s]) for s in landmarks], axis=0)
    return {"K": K, "landmarks": landmarks, "a": a}, F @ L_m @ (a @ F)
