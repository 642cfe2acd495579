"""Checks for lesson 10: a guarantee's price, Fourier's variance, a heavy tail, and a slope."""

import math
from bisect import bisect

import numpy as np
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, require
from kernelviz.exercises.proposition1 import NORMAL_QUADRATURE
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.sample import Sample


def _t(N: int) -> float:
    return 2 * math.log(2 * N**3)


def _first_m(t: float, allowed: float) -> int:
    """The least m with t/m + √(t/m) < allowed, by bisection."""
    return bisect(range(10**9), False, lo=1, key=lambda m: t / m + math.sqrt(t / m) < allowed)


@exercise(
    mistakes={
        "This brings the bound on h below Δ. Lemma 3 needs it below Δ/3.": (
            lambda N, gap: _first_m(_t(N), gap)
        ),
        "This drops the term t/m. Keep both: it is a quadratic in √(t/m).": (
            lambda N, gap: math.floor(9 * _t(N) / gap**2) + 1
        ),
        "This is Step 5's simpler condition, which is enough but asks for too many.": (
            lambda N, gap: math.floor(36 * _t(N) / gap**2) + 1
        ),
        "This is one too few: round up.": lambda N, gap: _first_m(_t(N), gap / 3) - 1,
    }
)
def landmarks_needed(rng: Generator) -> Case:
    """The least m at which the sampling bound guarantees Δ > 3h."""
    N, gap = int(rng.integers(50_000, 1_000_000)), rng.uniform(0.2, 0.5)
    return {"N": N, "gap": gap}, _first_m(_t(N), gap / 3)


@exercise(
    mistakes={
        "This is the variance for sine and cosine pairs. The phase adds a term of its own.": (
            lambda k, columns: (1 - k**2) ** 2 / columns
        ),
        "This is the variance of one term. The estimate is a mean of many.": (
            lambda k, columns: (1 - k**2) ** 2 / 2 + 0.5
        ),
        "This is the mean square, over the columns. Subtract the square of the mean first.": (
            lambda k, columns: (1 + k**4 / 2) / columns
        ),
        "This gives the extra cosine a variance of 1. The mean of a squared cosine is 1/2.": (
            lambda k, columns: ((1 - k**2) ** 2 / 2 + 1) / columns
        ),
        "This is the variance of cos uᵀ(xᵢ − xⱼ) alone. The product has a second cosine, with b.": (
            lambda k, columns: (1 - k**2) ** 2 / (2 * columns)
        ),
    }
)
def phase_variance(rng: Generator) -> Case:
    """The variance of the estimate with random phases, by quadrature over u and b."""
    x, columns = rng.uniform(0.3, 2), int(rng.integers(1, 200))
    (u, weights), b = NORMAL_QUADRATURE, np.linspace(0, 2 * np.pi, 8, endpoint=False)[:, None]
    terms, weights = 2 * np.cos(u * x + b) * np.cos(b), weights / weights.sum()
    variance = (terms**2).mean(axis=0) @ weights - (terms.mean(axis=0) @ weights) ** 2
    k = float(Gaussian(sigma=1.0)([[x]], [[0.0]])[0, 0])
    return {"k": k, "columns": columns}, variance / columns


def _two_spots(share: float) -> list[float]:
    return [100.0 * (k < 200 * share) for k in range(200)]


@challenge(
    mistakes={
        "The gap is only": lambda m, gap: _two_spots(0.5),
        "The floor is only": lambda m, gap: _two_spots(0.01),
        "at least two": lambda m, gap: [0],
    },
    trials=3,
)
def wide_gap_loses(rng: Generator) -> Puzzle:
    """Points with a wide gap at rank 1, whose floor is above the bound for Fourier features."""
    m = int(rng.integers(30, 300))
    fourier = 1 / math.sqrt(2 * m)
    gap = round(1 - 4 * fourier, 2)

    def judge(answer: object) -> str:
        x = array(answer, "The points", (None,))
        require(len(x) >= 2, "Give at least two points.")
        first, floor = Sample(x, Gaussian(sigma=1.0)).eigenvalues(2) / len(x)
        require(first - floor >= gap - 1e-9, f"The gap is only {first - floor:.3g}, not {gap}.")
        require(floor > fourier + 1e-9, f"The floor is only {floor:.3g} N, not {fourier:.3g} N.")
        return (
            f"With Δ = {first - floor:.2f}, Nyström's error is at least {floor:.3g} N, and that "
            f"of Fourier features at most {fourier:.3g} N in root mean square."
        )

    return {"m": m, "gap": gap}, judge


def _fitted(x: Array, y: Array) -> float:
    return float(np.cov(x, y)[0, 1] / np.var(x, ddof=1))


@exercise(
    mistakes={
        "This fits a line to the errors themselves. Take logarithms of both first.": _fitted,
        "This takes the logarithm of the errors only. Take that of m too.": (
            lambda ms, errors: _fitted(ms, np.log(errors))
        ),
        "This uses the two ends alone. Fit all the points, by least squares.": (
            lambda ms, errors: np.log(errors[-1] / errors[0]) / np.log(ms[-1] / ms[0])
        ),
        "This has the wrong sign: an error that falls has a negative slope.": (
            lambda ms, errors: -_fitted(np.log(ms), np.log(errors))
        ),
    }
)
def slope(rng: Generator) -> Case:
    """The least-squares slope on logarithmic axes."""
    ms = 10 * np.cumprod(rng.integers(2, 5, size=rng.integers(4, 8)))
    errors = ms ** -rng.uniform(-0.2, 1.5) * rng.lognormal(sigma=0.2, size=len(ms))
    return {"ms": ms, "errors": errors}, _fitted(np.log(ms), np.log(errors))
