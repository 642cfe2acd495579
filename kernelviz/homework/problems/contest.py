"""Homework for lesson 11: a fair comparison."""

from itertools import permutations

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    agree,
    gaussian,
    nystrom,
    pick,
    problem,
)
from kernelviz.inputs import Array


@problem(points=3)
def flattering_rows(rng: Generator) -> Puzzle:
    r"""A lead that flatters

    A report compares Nyström, on the rows `landmarks` of `K` and at the whole rank, with the
    Fourier features `Z`, which have as many columns. Its *lead* is Fourier's error divided by
    Nyström's, both in the Frobenius norm. But Nyström is exact on a landmark's row and column.

    Return `reported, fair`: the lead on the whole of `K`, and the lead on the entries whose row and
    column both belong to points that are not landmarks.
    """
    X, U = rng.normal(0, pick(rng, 0.6, 0.9), (40, 4)), rng.normal(size=(4, 8))
    K, Z = gaussian(X), np.c_[np.sin(X @ U), np.cos(X @ U)] / np.sqrt(8)
    landmarks = np.sort(rng.choice(40, 16, replace=False))

    def judge(reported: object, fair: object) -> str:
        leads = np.asarray(_flattering_rows(K, landmarks, Z))
        agree(reported, leads[0], "reported")
        agree(fair, leads[1], "fair")
        return f"The report overstates the lead on new points by {leads[0] / leads[1] - 1:.0%}."

    return {"K": K, "landmarks": landmarks, "Z": Z}, judge


@flattering_rows.solution
def _flattering_rows(K: Array, landmarks: Array, Z: Array) -> object:
    fourier, ours = K - Z @ Z.T, K - nystrom(K, landmarks)
    others = np.setdiff1d(range(len(K)), landmarks)
    new = np.ix_(others, others)
    return norm(fourier) / norm(ours), norm(fourier[new]) / norm(ours[new])


@problem(points=3)
def rare_group(rng: Generator) -> Puzzle:
    r"""Who finds the rare group?

    The data are five spots of identical points, so far apart that their bumps are orthogonal.
    `sizes` counts the points in each, and the last spot is a rare class. You can afford four
    landmarks. Return `uniform, pivoted`: the exact probability that the rare spot gets a landmark
    when they are drawn uniformly without replacement, and when they are drawn by randomly pivoted
    Cholesky, which picks each in proportion to the diagonal of $K - ZZ^\top$ so far.
    """
    sizes = np.r_[rng.integers([400, 150, 60, 25], [900, 300, 120, 50]), rng.integers(8, 20)]
    orders = np.array(list(permutations(sizes[:4])))
    missed = (orders / (sizes.sum() - orders.cumsum(axis=1) + orders)).prod(axis=1).sum()
    plain = 1 - np.prod(1 - sizes[-1] / (sizes.sum() - np.arange(4)))

    def judge(uniform: object, pivoted: object) -> str:
        agree(uniform, plain, "uniform")
        agree(pivoted, 1 - missed, "pivoted")
        return f"Pivoting finds it {(1 - missed) / plain:.1f} times as often: it repeats no spot."

    return {"sizes": sizes}, judge


@rare_group.solution
def _rare_group(sizes: Array) -> object:
    from itertools import permutations
    from math import comb

    N, missed = int(sizes.sum()), 0.0
    for order in permutations(sizes[:4]):  # a spot that has a landmark has no residual left
        missed += np.prod([order[i] / (N - sum(order[:i])) for i in range(4)])
    return 1 - comb(N - int(sizes[4]), 4) / comb(N, 4), 1 - missed
