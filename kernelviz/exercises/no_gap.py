"""Checks for lesson 14: the worst data, the covering order, leverage scores, and the logarithm."""

import numpy as np
from numpy.linalg import eigh, eigvalsh, inv
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, require
from kernelviz.inputs import Array


def _gaussian(x: Array) -> Array:
    return np.exp(-(np.subtract.outer(x, x) ** 2) / 2)


@challenge(
    mistakes={
        "could leave an error of only": lambda N, m: 100.0 * np.arange(N),
        "could leave an error of only 0": lambda N, m: 100.0 * (np.arange(N) % m),
    }
)
def worst_points(rng: Generator) -> Puzzle:
    """Points whose eigenvalue m + 1, which no m landmarks can beat, is N/(m + 1)."""
    m = int(rng.integers(2, 8))
    N = (m + 1) * int(rng.integers(3, 9))

    def judge(answer: object) -> str:
        K = _gaussian(array(answer, "The points", (N,)).clip(-1e100, 1e100))
        least = round(abs(eigvalsh(K)[-m - 1]), 6)
        require(
            least >= 0.99 * N / (m + 1),
            f"A matrix of rank {m} could leave an error of only {least:.3g}, and N/(m + 1) is "
            f"{N // (m + 1)}. Make the first m + 1 eigenvalues of K share all of its trace.",
        )
        return f"No {m} landmarks bring the error on your {N} points below {least:.3g}."

    return {"N": N, "m": m}, judge


@exercise(
    mistakes={
        "This compares L_N with L_m. The order has 2·L_m on its right.": (
            lambda L_N, L_m: max(eigvalsh(L_N - L_m)[-1], 0)
        ),
        "This is the other order, L_m ⪯ 2·L_N + τ.": (
            lambda L_N, L_m: max(eigvalsh(L_m - 2 * L_N)[-1], 0)
        ),
        "This is a norm, which also counts the directions in which 2·L_m is the larger.": (
            lambda L_N, L_m: abs(eigvalsh(L_N - 2 * L_m)).max()
        ),
        "This can be negative. Where L_N ⪯ 2·L_m already, the least τ ≥ 0 is 0.": (
            lambda L_N, L_m: eigvalsh(L_N - 2 * L_m)[-1]
        ),
    }
)
def least_tau(rng: Generator) -> Case:
    """The least τ ≥ 0 with L_N ⪯ 2L_m + τ, from a difference whose eigenvalues are drawn first."""
    k = int(rng.integers(2, 6))
    V, F = np.linalg.qr(rng.normal(size=(k, k)))[0], rng.normal(size=(k, k))
    values = rng.uniform(-0.2, 0.1, k)
    L_m = F @ F.T / (4 * k) + 0.1 * np.eye(k)
    return {"L_N": 2 * L_m + (V * values) @ V.T, "L_m": L_m}, max(values.max(), 0.0)


def _hat(K: Array, ridge: float) -> Array:
    return np.diag(K @ inv(K + ridge * np.eye(len(K))))


@exercise(
    mistakes={
        "These are N times too small: they add up to the effective dimension.": (
            lambda K, tau: _hat(K, len(K) * tau)
        ),
        "This adds τ to K. The eigenvalues of K are N times those of L_N, so add Nτ.": (
            lambda K, tau: len(K) * _hat(K, tau)
        ),
        "This divides entry by entry. The formula has a matrix inverse.": (
            lambda K, tau: len(K) * np.diag(K) / (np.diag(K) + len(K) * tau)
        ),
    }
)
def scores(rng: Generator) -> Case:
    """Each point's leverage score, from the eigenfunctions."""
    N, tau = int(rng.integers(3, 12)), 10 ** rng.uniform(-2.5, -0.5)
    K = _gaussian(rng.normal(scale=2, size=N))
    values, V = eigh(K)
    return {"K": K, "tau": tau}, V**2 @ (values / (values / N + tau))


@exercise(
    mistakes={
        "This is the chance that one given spot is missed. There are k spots.": (
            lambda k, m: (1 - 1 / k) ** m
        ),
        "This counts the spots that are hit.": lambda k, m: k * (1 - (1 - 1 / k) ** m),
        "This is the approximation for large k. Give the exact mean.": (
            lambda k, m: k * np.exp(-m / k)
        ),
    }
)
def missed_spots(rng: Generator) -> Case:
    """The mean number of k equal spots that m independent landmarks miss."""
    k = int(rng.integers(2, 30))
    m = int(rng.integers(1, 4 * k))
    return {"k": k, "m": m}, (k - 1) ** m / k ** (m - 1)
