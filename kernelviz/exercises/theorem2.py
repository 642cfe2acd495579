"""Checks for lesson 04: an excess risk, a lucky landmark, the factor 3, and what draws can show."""

import math

import numpy as np
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, indices, require
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.population import Draw, Population


@exercise(
    mistakes={
        "This is the risk F(z). Subtract the least risk, F(f*).": (
            lambda z, eta, lam: lam * z**2 / 2 + 1 - eta * z
        ),
        "This compares the losses alone. F includes the penalty λz²/2.": (
            lambda z, eta, lam: eta * (eta / lam - z)
        ),
        "This takes f* = η, which is right only for λ = 1. Minimise F again.": (
            lambda z, eta, lam: lam * (z**2 - eta**2) / 2 - eta * (z - eta)
        ),
        "This is the example's formula, for λ = 1. Both the bowl and its bottom depend on λ.": (
            lambda z, eta, lam: (z - eta) ** 2 / 2
        ),
    }
)
def excess(rng: Generator) -> Case:
    """F(z) − F(η/λ), from the hinge loss of each label."""
    lam = rng.uniform(0.2, 2)
    z, eta = rng.uniform(-1, 1), min(lam, 1) * rng.uniform(-1, 1)

    def risk(value: float) -> float:
        losses = (1 + eta) * max(0, 1 - value) + (1 - eta) * max(0, 1 + value)
        return (lam * value**2 + losses) / 2

    return {"z": z, "eta": eta, "lam": lam}, risk(z) - risk(eta / lam)


@challenge(
    mistakes={
        "has to be lower": lambda: ([0, 0, 9, 9], [1, 1, 1, 1], [0, 2]),
        "Λ(f*_m) = 0.125 and Λ(f*_N) = 0.125": lambda: ([0, 0, 0, 0], [1, 1, 1, -1], [0, 1]),
        "must be 1 or −1": lambda: ([0, 9], [1, 0], [0, 1]),
        "at most 100": lambda: ([0, 9], [1, 1], [0, 1] * 51),
    },
    trials=1,
)
def nystrom_wins(rng: Generator) -> Puzzle:
    """A population and a sample of it, on which one landmark beats the exact machine."""

    def judge(x_given: object, y_given: object, rows_given: object) -> str:
        x = array(x_given, "The points", (None,))
        y, rows = array(y_given, "The labels", x.shape), indices(rows_given, "The rows", len(x))
        require((abs(y) == 1).all(), "Each label must be 1 or −1.")
        require(max(len(x), len(rows)) <= 100, "Use at most 100 points and 100 rows. Four will do.")
        kernel = Gaussian(sigma=1.0)
        population = Population(Sample(x, kernel), y, "hinge", lam=1)
        draw = Draw(population, rows, Sample(x[rows], kernel).nystrom(landmarks=[0]))
        nystrom, full = abs(draw.excess_nystrom), abs(draw.excess_full)  # not −0.000
        found = f"Λ(f*_m) = {nystrom:.3f} and Λ(f*_N) = {full:.3f}."
        require(nystrom < full - 0.01, f"{found} The first has to be lower, by over 0.01.")
        return found

    return {}, judge


@exercise(
    mistakes={
        "These are the coefficients before dividing by 1 − θ, which stands beside Λ(f*_m).": (
            lambda theta: (1 + theta, 4 / theta)
        ),
        "The first number is right. The term in s² must be divided by 1 − θ too.": (
            lambda theta: ((1 + theta) / (1 - theta), 4 / theta)
        ),
        "This forgets the Λ(f*_N) that Step 1 has on the left. It adds 1 to θ.": (
            lambda theta: (theta / (1 - theta), 4 / (theta * (1 - theta)))
        ),
    }
)
def trade(rng: Generator) -> Case:
    """The coefficients of Λ(f*_N) and of s²/λ, when Young's inequality has the weight θ."""
    theta = rng.uniform(0.05, 0.9)
    return {"theta": theta}, ((1 + theta) / (1 - theta), 4 / (theta * (1 - theta)))


@exercise(
    mistakes={
        "This is negative when no draw needs a constant. Return 0 then.": (
            lambda nystrom, full, terms: np.max((nystrom - 3 * full) / terms)
        ),
        "This leaves out the factor 3 on Λ(f*_N).": (
            lambda nystrom, full, terms: max(0, np.max((nystrom - full) / terms))
        ),
        "This is the mean of what the draws need. One constant must serve them all.": (
            lambda nystrom, full, terms: np.maximum(0, (nystrom - 3 * full) / terms).mean()
        ),
        "This is the constant of each draw. Return one number that serves them all.": (
            lambda nystrom, full, terms: np.maximum(0, (nystrom - 3 * full) / terms)
        ),
    }
)
def least_constant(rng: Generator) -> Case:
    """The largest of the constants that the draws need, which are drawn first."""
    draws = rng.integers(3, 10)
    full, terms = rng.uniform(0.01, 0.03, draws), rng.uniform(1, 4, draws)
    needs = rng.uniform(-0.004, -0.001, draws) + rng.choice([0, 0.003, 0.006])
    given = {"nystrom": 3 * full + needs * terms, "full": full, "terms": terms}
    return given, max(0.0, needs.max())


def _draws(failure: float, level: float = 0.025) -> float:
    return math.log(level) / math.log1p(-failure)


@exercise(
    mistakes={
        "This is not a whole number of draws. Round it up.": lambda N: _draws(2 / N**3),
        "This rounds down, and so falls one draw short.": lambda N: math.floor(_draws(2 / N**3)),
        "This rounds to the nearest, which falls one draw short half the time. Round up.": (
            lambda N: round(_draws(2 / N**3))
        ),
        "This uses 0.05. The interval has two ends, and each gets 0.025.": (
            lambda N: math.ceil(_draws(2 / N**3, 0.05))
        ),
        "This aims at 1 − N⁻³. The theorem's probability is 1 − 2N⁻³.": (
            lambda N: math.ceil(_draws(1 / N**3))
        ),
    }
)
def draws_needed(rng: Generator) -> Case:
    """The least n with 0.025^(1/n) ≥ 1 − 2/N³."""
    N = int(rng.integers(2, 31))
    return {"N": N}, math.ceil(_draws(2 / N**3))
