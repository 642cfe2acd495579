"""Checks for lesson 01: the prices γ, the features, their noise, and a wave's infinite norm."""

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian

NORMAL_QUADRATURE = hermegauss(60)  # nodes and weights


def _squares(U: Array) -> Array:
    return (U**2).sum(axis=1)


@exercise(
    mistakes={
        "This is 1/γ, the shape of the density. A rare frequency is dear, so drop the minus.": (
            lambda U, sigma: np.exp(-(sigma**2) * _squares(U) / 2)
        ),
        "This divides by σ², as the kernel does. Among frequencies, σ² multiplies.": (
            lambda U, sigma: np.exp(_squares(U) / (2 * sigma**2))
        ),
        "This is γ². The exponent is halved.": lambda U, sigma: np.exp(sigma**2 * _squares(U)),
        "This prices each coordinate. Add up the squares along each row first.": (
            lambda U, sigma: np.exp(sigma**2 * U**2 / 2)
        ),
    }
)
def prices(rng: Generator) -> Case:
    """γ, as one over a Gaussian of width 1/σ."""
    sigma = rng.uniform(0.5, 2)
    U = rng.normal(scale=0.7 / sigma, size=(rng.integers(2, 8), rng.integers(2, 5)))
    return {"U": U, "sigma": sigma}, 1 / Gaussian(sigma=1 / sigma)(U, 0 * U[:1])[:, 0]


def _products(Z: Array, *_: Array) -> Array:
    return Z @ Z.T


def _waves(X: Array, U: Array) -> Array:
    return np.hstack([np.sin(X @ U.T), np.cos(X @ U.T)])


@exercise(
    mistakes={
        "These products are the sum of the waves. For their average, divide the features by √m.": (
            _waves
        ),
        "This divides by m. Features come in pairs in a product, so each needs only √m.": (
            lambda X, U: _waves(X, U) / len(U)
        ),
        "This divides by √(2m). A sine and its cosine make one wave between them: use √m.": (
            lambda X, U: _waves(X, U) / (2 * len(U)) ** 0.5
        ),
        "These are the cosines alone. cos(a − b) needs the sines too.": (
            lambda X, U: np.cos(X @ U.T) / len(U) ** 0.5
        ),
    },
    view=_products,
    shape=lambda X, U: (len(X), 2 * len(U)),
)
def features(rng: Generator) -> Case:
    """Any Z whose products are the mean of cos uₖᵀ(x − x′)."""
    N, m, d = rng.integers([5, 2, 1], [12, 7, 5])
    X, U = rng.normal(size=(N, d)), rng.normal(size=(m, d))
    return {"X": X, "U": U}, np.cos((X[:, None] - X) @ U.T).mean(axis=2)


@exercise(
    mistakes={
        "This is the variance. Take its square root.": lambda k, m: (1 - k**2) ** 2 / (2 * m),
        "This divides by m. It is the variance that falls like 1/m.": (
            lambda k, m: (1 - k**2) / (2**0.5 * m)
        ),
        "This starts from the mean of cos². For the variance, subtract the squared mean, k².": (
            lambda k, m: ((1 + k**4) / (2 * m)) ** 0.5
        ),
        "This is right only for k = 0. Near points have less noise, and equal points none.": (
            lambda k, m: (2 * m) ** -0.5
        ),
        "This takes the mean of cos² to be 1. Write it as (1 + cos 2a)/2, and average that.": (
            lambda k, m: ((1 - k**2) / m) ** 0.5
        ),
    }
)
def noise(rng: Generator) -> Case:
    """The standard deviation of a mean of m cosines, by Gauss–Hermite quadrature."""
    distance, m = rng.uniform(0.2, 3), int(rng.integers(1, 200))
    u, weights = NORMAL_QUADRATURE
    cosines = np.cos(u * distance)
    k = np.average(cosines, weights=weights)
    return {"k": k, "m": m}, (np.average((cosines - k) ** 2, weights=weights) / m) ** 0.5


@challenge(
    mistakes={
        "costs only": lambda u, n: np.arange(n) / 2,
        "short of": lambda u, n: np.full(n, 0.0),
        "shape": lambda u, n: 4 * np.pi / u * np.arange(2 * n),
        "within a million": lambda u, n: 1e200 * np.arange(n),
    }
)
def dear_copy(rng: Generator) -> Puzzle:
    """n points at which every copy of cos ux has a squared norm of at least 0.9 n."""
    u, n = rng.uniform(0.5, 1.5), int(rng.integers(20, 80))

    def judge(answer: object) -> str:
        x = array(answer, "The points", (n,))
        require(abs(x).max() <= 1e6, "Keep the points within a million of 0.")
        v, K = np.cos(u * x), Gaussian(sigma=1.0)(x, x)
        cost = v @ np.linalg.solve(K + 1e-9 * np.eye(n), v)  # from below, and points may repeat
        require(
            cost >= 0.9 * n,
            f"The cheapest copy costs only {cost:.3g}, short of {0.9 * n:.3g}. A point adds little "
            "if its neighbours' bumps reach it, or if the wave is low there.",
        )
        return f"At these {n} points, every copy of the wave costs at least {cost:.3g}."

    return {"u": u, "n": n}, judge


@exercise(
    mistakes={
        "This divides by γ, which makes the penalty Σ γ²w². The weights get squared: use √γ.": (
            lambda Z, gamma: Z / gamma
        ),
        "This makes dear waves cheap. A larger feature needs a smaller weight: divide.": (
            lambda Z, gamma: Z * gamma**0.5
        ),
        "These are the features as they were, and the prices are lost.": lambda Z, gamma: Z,
    },
    view=_products,
    shape=lambda Z, gamma: (len(Z), None),
)
def discounted(rng: Generator) -> Case:
    """Any features whose kernel is Z diag(γ)⁻¹ Zᵀ."""
    N, m = rng.integers([5, 2], [12, 6])
    Z, gamma = rng.normal(size=(N, 2 * m)), np.tile(rng.uniform(1, 9, m), 2)
    return {"Z": Z, "gamma": gamma}, Z @ np.linalg.solve(np.diag(gamma), Z.T)
