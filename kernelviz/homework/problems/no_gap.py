"""Homework for lesson 14: the error without a gap."""

from itertools import product

import numpy as np
from numpy.linalg import solve
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    agree,
    array,
    gaussian,
    pick,
    problem,
    reach,
)
from kernelviz.inputs import Array


@problem(points=4)
def rate_from_spots(rng: Generator) -> Puzzle:
    r"""The rate, from spots alone

    The data are eight spots of identical points, so far apart that their bumps are orthogonal.
    `sizes` counts the points in each, largest first; each is about half of the one before. Draw $m$
    landmarks independently and uniformly, so that rows may repeat, and keep the whole rank.

    Work out what $\|K - \hat K_m\|_2$ is for one draw. Then return its exact expectation for each
    $m$ in `ms`. Simulation will not give enough digits, but it is a good test of your formula.
    """
    sizes = (2560 / 2 ** np.arange(8) * rng.uniform(0.85, 1.15, 8)).astype(int)
    ms, shares = np.array([4, 8, 16, 32]), sizes / sizes.sum()
    missed = np.array(list(product([0, 1], repeat=8))[1:])  # inclusion and exclusion, for a maximum
    signed = (-1) ** (missed.sum(axis=1) + 1) * np.where(missed, sizes, np.inf).min(axis=1)
    errors = signed @ ((1 - missed) @ shares)[:, None] ** ms

    def judge(answer: object) -> str:
        agree(answer, errors, "The expected errors")
        scaled = ", ".join(f"{value:.2f}" for value in ms * errors / sizes.sum())
        return f"So m · error/N is {scaled}. No gap was used: a spot that is met is removed whole."

    return {"sizes": sizes, "ms": ms}, judge


@rate_from_spots.solution
def _rate_from_spots(sizes: Array, ms: Array) -> object:
    met = np.arange(2 ** len(sizes))  # the set of spots met so far, as bits
    error = np.max([size * (met >> i & 1 == 0) for i, size in enumerate(sizes)], axis=0)
    expected = {}
    for m in range(1, max(ms) + 1):  # average over one more landmark
        error = sizes / sizes.sum() @ [error[met | 1 << i] for i in range(len(sizes))]
        expected[m] = error[0]
    return [expected[m] for m in ms]


@problem(points=3)
def uneven_leverage(rng: Generator) -> Puzzle:
    r"""Data on which uniform landmarks are wasteful

    The leverage scores are the diagonal of $K(K + N\tau I)^{-1}$. The number of uniform landmarks
    that the bound asks for grows with the *largest* score; sampling by leverage needs only their
    *mean*. Return `N` points on a line, which may coincide, whose largest score at `tau` is exactly
    `ratio` times the mean.
    """
    N, tau, ratio = int(rng.integers(40, 61)), pick(rng, 0.01, 0.02), pick(rng, 3, 10)

    def judge(answer: object) -> str:
        K = gaussian(array(answer, "The points", (N,)))
        scores = solve(K + N * tau * np.eye(N), K).diagonal()
        reach(scores.max() / scores.mean(), ratio, "the ratio")
        return (
            f"So d = {N * scores.max():.3g}, though the effective dimension is {scores.sum():.3g}."
        )

    return {"N": N, "tau": tau, "ratio": ratio}, judge


@uneven_leverage.solution
def _uneven_leverage(N: int, tau: float, ratio: float) -> object:
    near, far = 0.0, 5.0  # bisect on how far one point strays from a stack of the others
    for _ in range(40):
        x = (near + far) / 2 * np.eye(N)[0]
        scores = solve(gaussian(x) + N * tau * np.eye(N), gaussian(x)).diagonal()
        near, far = (x[0], far) if scores.max() < ratio * scores.mean() else (near, x[0])
    return x


proof = Written(
    r"""A falling spectrum is enough

    Prove that the effective dimension $\mathrm{tr}\,K(K + N\tau I)^{-1}$ is at most
    $r + \sum_{i > r} \lambda_i/(N\tau)$, for every $r$. Deduce that if $\lambda_i/N \le 2^{-i}$ for
    every $i$, it is at most $\log_2(1/\tau) + 2$, for $0 < \tau \le 1$.
    """,
    points=4,
    model=r"""The trace is $\sum_i \lambda_i/(\lambda_i + N\tau)$. Bound the first $r$ terms by 1
    and the others by $\lambda_i/(N\tau)$. With $r = \lceil\log_2(1/\tau)\rceil$ the others add up
    to at most $2^{-r}/\tau \le 1$.""",
)
