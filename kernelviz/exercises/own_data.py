"""Checks for lesson 12: the computations behind the advice on a table."""

from collections.abc import Callable
from itertools import count, product

import numpy as np
from numpy.linalg import eigvalsh, norm
from numpy.random import Generator
from scipy.spatial.distance import cdist, pdist

from kernelviz.exercises.checking import Case, Puzzle, challenge, exercise, number, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import median_distance
from kernelviz.numerics.approximation.sample import Sample


def _shares(sizes: Array) -> Array:
    return sizes / sizes.sum()


@exercise(
    mistakes={
        "These are shares of the standard deviations. Squared distances add up variances.": (
            lambda X: _shares(X.std(axis=0))
        ),
        "This measures from the origin. Distances ignore a shift, so subtract each mean first.": (
            lambda X: _shares((X**2).mean(axis=0))
        ),
        "These are the variances. Divide by their sum to make them shares.": (
            lambda X: X.var(axis=0)
        ),
        "This has a share for each row. Take the variances down the columns, with axis=0.": (
            lambda X: _shares(X.var(axis=1))
        ),
    }
)
def shares(rng: Generator) -> Case:
    """Each column's share of the squared distances, summed over all pairs of rows."""
    d = rng.integers(3, 6)
    X = rng.normal(rng.uniform(1, 5, d), rng.uniform(0.5, 3, d), (rng.integers(6, 15), d))
    return {"X": X}, _shares(((X[:, None] - X) ** 2).sum(axis=(0, 1)))


@exercise(
    mistakes={
        "This still counts the zero distances between repeated rows.": (
            lambda X: np.median(pdist(X))
        ),
        "This counts every zero, even from a row to itself. Keep only the positive distances.": (
            lambda X: np.median(cdist(X, X))
        ),
        "This removes the repeated rows first. Keep them, and drop only the zero distances.": (
            lambda X: np.median(pdist(np.unique(X, axis=0)))
        ),
        "This is the median of the squared distances. σ is a distance: take roots first.": (
            lambda X: np.median(pdist(X)[pdist(X) > 0] ** 2)
        ),
    }
)
def width(rng: Generator) -> Case:
    """The median nonzero distance, in a table with repeated rows."""
    rows = rng.normal(scale=10 ** rng.uniform(-2, 1), size=rng.integers([4, 2], [9, 5]))
    rows[1, 0] = rows[0, 0]  # two rows may share an entry and still be apart
    repeats = [rng.integers(2, 12), *rng.integers(1, 4, len(rows) - 1)]
    X = rng.permutation(np.repeat(rows, repeats, axis=0))
    return {"X": X}, median_distance(X)


@exercise(
    mistakes={
        "This is an index from 0. The gap between eigs[0] and eigs[1] is at r = 1.": (
            lambda eigs: np.argmax(-np.diff(eigs))
        ),
        "This finds the smallest gap: np.diff of a falling list is negative.": (
            lambda eigs: np.argmax(np.diff(eigs)) + 1
        ),
        "This finds the largest ratio. Theorem 4 asks for the largest difference.": (
            lambda eigs: np.argmax(eigs[:-1] / eigs[1:]) + 1
        ),
    }
)
def best_rank(rng: Generator) -> Case:
    """The r of the largest gap, from a spectrum that is built out of its gaps."""
    gaps = rng.exponential(size=rng.integers(4, 11))
    return {"eigs": gaps[::-1].cumsum()[::-1] - 0.9 * gaps[-1]}, int(gaps[:-1].argmax()) + 1


@exercise(
    mistakes={
        "These are Frobenius norms, NumPy's default. Ask for norm(…, 2).": (
            lambda K, Z: norm(K - Z @ Z.T) / norm(K)
        ),
        "This is the absolute error. Divide by ‖K‖₂.": lambda K, Z: norm(K - Z @ Z.T, 2),
        "This divides by N. Divide by ‖K‖₂, which is λ₁.": (
            lambda K, Z: norm(K - Z @ Z.T, 2) / len(K)
        ),
        "This takes the top eigenvalue, but Fourier features can overshoot K: use sizes.": (
            lambda K, Z: eigvalsh(K - Z @ Z.T)[-1] / norm(K, 2)
        ),
    }
)
def relative_error(rng: Generator) -> Case:
    """‖K − ZZᵀ‖₂/‖K‖₂ for Fourier features."""
    sample = Sample(rng.normal(size=(rng.integers(10, 25), 3)))
    fourier = sample.fourier(int(rng.integers(2, 9)), rng)
    return {"K": sample.K, "Z": fourier.Z}, fourier.error / sample.eigenvalues(1)[0]


MOST_LANDMARKS = 60


def _first_to_pass(draws: int) -> Callable[[Callable[[int, int], float], float], int]:
    return lambda error, target: next(
        m for m in count(1) if all(error(m, seed) <= target for seed in range(draws))
    )


@challenge(
    mistakes={
        "meets the target in only": _first_to_pass(5),
        "over three times": lambda error, target: MOST_LANDMARKS,
        "whole number": lambda error, target: 0,
    },
    trials=12,
)
def enough(rng: Generator) -> Puzzle:
    """An m that meets the target on nine draws in ten, where the judge knows the exact chance.

    The points lie on a few distant spots. The error is the heaviest spot that no landmark meets,
    over the heaviest of all.
    """
    while True:
        weights = np.sort(rng.dirichlet(np.full(rng.integers(3, 6), 8.0)))
        chances = [_all_met(weights, m) for m in range(MOST_LANDMARKS + 1)]
        least = int(np.searchsorted(chances, 0.9))
        if 3 * least < MOST_LANDMARKS:
            break
    salt, target = int(rng.integers(2**32)), float(0.9 * weights[0] / weights[-1])

    def error(m: int, seed: int) -> float:
        met = np.random.default_rng([salt, m, seed]).multinomial(m, weights)
        return float(weights[met == 0].max(initial=0) / weights[-1])

    def judge(answer: object) -> str:
        m = number(answer, "m")
        whole = m % 1 == 0 and 1 <= m <= MOST_LANDMARKS
        require(whole, f"m must be a whole number from 1 to {MOST_LANDMARKS}.")
        chance = chances[int(m)]
        require(chance >= 0.9, f"m = {m:g} meets the target in only {chance:.1%} of draws.")
        require(m <= 3 * least, f"m = {m:g} is over three times the least that will do, {least}.")
        return f"m = {m:g} meets the target in {chance:.1%} of draws; {least} would just do."

    return {"error": error, "target": target}, judge


def _all_met(weights: Array, m: int) -> float:
    """The chance that m independent landmarks meet every spot, by inclusion and exclusion."""
    missed = np.array(list(product((0, 1), repeat=len(weights))))
    return float((-1) ** missed.sum(axis=1) @ (1 - missed @ weights).clip(min=0) ** m)
