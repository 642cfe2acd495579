"""Homework for lesson 12: what units and stray values do to a kernel."""

import numpy as np
from numpy.linalg import eigvalsh
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    array,
    gaussian,
    number,
    pick,
    problem,
    reach,
    require,
)
from kernelviz.inputs import Array


@problem(points=3)
def hidden_groups(rng: Generator) -> Puzzle:
    r"""The units hide the groups

    The six columns of the table `X` are in wildly different units. One of them splits the rows into
    two groups, and the rest are noise. Return six multipliers `scales` for which the kernel matrix
    of `X * scales` has a gap $\Delta \ge$ `target` at $r = 2$. You may not drop a column: each must
    keep a standard deviation of at least 0.1. See first how far standardising gets you.
    """
    X = rng.normal(size=(60, 6))
    X[:, rng.integers(6)] = rng.permutation(60) % 2 + rng.normal(0, 0.02, 60)
    X *= 10 ** rng.uniform(-3, 3, 6)

    def judge(answer: object) -> str:
        scaled = X * array(answer, "scales", (6,))
        require(scaled.std(axis=0).min() >= 0.099, "A column's standard deviation is below 0.1.")
        eigs = eigvalsh(gaussian(scaled))
        gap = (eigs[-2] - eigs[-3]) / 60
        require(gap >= 0.42, f"The gap is {gap:.3g}.")
        return f"The gap is {gap:.3g}. It belongs to the table and its units together."

    return {"X": X, "target": 0.42}, judge


@hidden_groups.solution
def _hidden_groups(X: Array, target: float) -> object:
    for column in np.eye(6):  # let each column in turn set the distances
        scales = (0.1 + 1.9 * column) / X.std(axis=0)
        eigs = eigvalsh(gaussian(X * scales))
        if (eigs[-2] - eigs[-3]) / len(X) >= target:
            break
    return scales


@problem(points=2)
def one_typo(rng: Generator) -> Puzzle:
    r"""One slip of the finger

    `heights` holds 50 heights in centimetres, in increasing order. You standardise them (the
    variance divides by $N$) and apply the kernel, which then finds the shortest and the tallest
    person quite unlike. Now someone mistypes `heights[25]`. Return a value for it after which the
    same recipe gives those two people the kernel value `alike`.
    """
    heights, alike = np.sort(rng.normal(170, 9, 50)).round(1), pick(rng, 0.6, 0.95)

    def judge(answer: object) -> str:
        typed = heights.copy()
        typed[25] = number(answer, "The value")
        spread = (heights[-1] - heights[0]) / typed.std()
        reach(np.exp(-(spread**2) / 2), alike, "their kernel value")
        return (
            "One cell has squeezed all the others together. Look at a column before you scale it."
        )

    return {"heights": heights, "alike": alike}, judge


@one_typo.solution
def _one_typo(heights: Array, alike: float) -> object:
    variance = (heights[-1] - heights[0]) ** 2 / (-2 * np.log(alike))
    N, rest = len(heights), np.delete(heights, 25)
    return rest.mean() + np.sqrt((N * variance - (N - 1) * rest.var()) * N / (N - 1))
