"""Checks for lesson 15: a lucky draw, the stray term, the cost's bound, and relative error."""

import math

import numpy as np
from numpy.linalg import eigvalsh, norm, solve
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, challenge, exercise, number, require
from kernelviz.inputs import Array


def _kernel_and_features(rng: Generator) -> tuple[Array, Array]:
    x, u = rng.normal(scale=1.5, size=rng.integers(3, 9)), rng.normal(size=rng.integers(1, 6))
    phases = np.outer(x, u)
    Z = np.hstack([np.sin(phases), np.cos(phases)]) / len(u) ** 0.5
    return np.exp(-(np.subtract.outer(x, x) ** 2) / 2), Z


def _form(alpha: Array, K: Array, Z: Array) -> float:
    return float(alpha @ K @ alpha - norm(alpha @ Z) ** 2)


@challenge(
    mistakes={
        "does not beat": lambda distance: 0.0,
        "by a tenth": lambda distance: 2 * np.pi / distance,
    }
)
def lucky_frequency(rng: Generator) -> Puzzle:
    """One frequency on which ridge regression of two opposite labels beats the exact kernel."""
    distance, lam = rng.uniform(0.3, 4), 0.5

    def objective(between: float) -> float:
        y = np.array([1.0, -1.0])
        return lam / 2 * float(y @ solve([[1 + 2 * lam, between], [between, 1 + 2 * lam]], y))

    def judge(answer: object) -> str:
        u = number(answer, "The frequency")
        require(abs(u) < 1e6, "Keep the frequency under a million.")
        exact, found = objective(math.exp(-(distance**2) / 2)), objective(math.cos(u * distance))
        require(
            found <= 0.9 * exact,
            f"Its objective, {found:.3g}, does not beat the exact one, {exact:.3g}, by a tenth.",
        )
        return f"Your one frequency reaches {found:.3g}, and the exact machine only {exact:.3g}."

    return {"distance": distance}, judge


@exercise(
    mistakes={
        "This has the wrong sign: S is K's form less that of ZZᵀ.": (
            lambda alpha, K, Z, lam: -_form(alpha, K, Z) / (2 * lam * len(K) ** 2)
        ),
        "This is never negative. S can be, and that is the point.": (
            lambda alpha, K, Z, lam: abs(_form(alpha, K, Z)) / (2 * lam * len(K) ** 2)
        ),
        "This divides by N. The dual has N².": (
            lambda alpha, K, Z, lam: _form(alpha, K, Z) / (2 * lam * len(K))
        ),
    }
)
def stray(rng: Generator) -> Case:
    """S = αᵀ(K − ZZᵀ)α/(2λN²)."""
    (K, Z), lam = _kernel_and_features(rng), 10 ** rng.uniform(-2, 0)
    alpha = rng.uniform(-1, 1, len(K))
    return {"alpha": alpha, "K": K, "Z": Z, "lam": lam}, _form(alpha, K, Z) / (
        2 * lam * len(K) ** 2
    )


@exercise(
    mistakes={
        "This has λ where the bound has λ².": (
            lambda beta, C, lam, cost: math.ceil(beta * C**2 / (4 * lam * cost))
        ),
        "This has C where the bound has C².": (
            lambda beta, C, lam, cost: math.ceil(beta * C / (4 * lam**2 * cost))
        ),
        "This is one too few. Round up.": (
            lambda beta, C, lam, cost: math.floor(beta * C**2 / (4 * lam**2 * cost))
        ),
    }
)
def frequencies(rng: Generator) -> Case:
    """The least m at which βC²/(4λ²m) is at most the cost, found by drawing m first."""
    beta, C, lam = rng.uniform(0.2, 2), rng.uniform(0.5, 3), 10 ** rng.uniform(-2, -0.3)
    m = int(rng.integers(2, 5000))
    cost = beta * C**2 / (4 * lam**2 * (m - rng.uniform(0.05, 0.95)))
    return {"beta": beta, "C": C, "lam": lam, "cost": cost}, m


def _ratios(K: Array, Z: Array, ridge: float) -> Array:
    root = np.linalg.cholesky(K + ridge * np.eye(len(K)))
    return eigvalsh(solve(root, solve(root, Z @ Z.T - K).T))


@exercise(
    mistakes={
        "This measures only how far ZZᵀ overshoots. It can also fall short.": (
            lambda K, Z, lam: _ratios(K, Z, len(K) * lam).max()
        ),
        "This measures only how far ZZᵀ falls short. It can also overshoot.": (
            lambda K, Z, lam: -_ratios(K, Z, len(K) * lam).min()
        ),
        "This adds λ to K. Add Nλ.": lambda K, Z, lam: abs(_ratios(K, Z, lam)).max(),
        "This is the norm of a product that is not symmetric. Take its eigenvalues.": (
            lambda K, Z, lam: norm(solve(K + len(K) * lam * np.eye(len(K)), K - Z @ Z.T), 2)
        ),
        "This is a ratio of two norms. Each direction has a ratio of its own.": (
            lambda K, Z, lam: norm(K - Z @ Z.T, 2) / (norm(K, 2) + len(K) * lam)
        ),
    }
)
def relative_error(rng: Generator) -> Case:
    """ρ, by way of a Cholesky factor."""
    (K, Z), lam = _kernel_and_features(rng), 10 ** rng.uniform(-2, 0)
    return {"K": K, "Z": Z, "lam": lam}, abs(_ratios(K, Z, len(K) * lam)).max()
