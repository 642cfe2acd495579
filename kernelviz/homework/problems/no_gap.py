"""Homework for lesson 14: the error without a gap."""

import numpy as np
from numpy.linalg import eigh, eigvalsh, norm, solve
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    agree,
    array,
    gaussian,
    nystrom,
    pick,
    problem,
    reach,
)
from kernelviz.inputs import Array


@problem(points=3)
def least_slack(rng: Generator) -> Puzzle:
    r"""The least slack

    If $L_N \preceq 2L_m + \tau$, then at the whole rank $\|K - \hat K_m\|_2/N \le \tau$. Your `K`
    comes from points scattered along a line, with no gap to speak of. Return `tau, error`: the
    least $\tau$ for which `landmarks` meet that hypothesis, and the true $\|K - \hat K_m\|_2/N$.
    If $K = FF^\top$, the rows of $F$ serve as coordinates of the points' bumps.
    """
    K = gaussian(0.4 * np.arange(60) + rng.normal(0, 0.3, 60))
    landmarks = 5 * np.arange(12) + rng.integers(5, size=12)
    w = 1 / 60 - 2 * np.bincount(landmarks, minlength=60) / 12
    slack = np.linalg.eigvals(w[:, None] * K).real.max()
    true = eigvalsh(K - nystrom(K, landmarks))[-1] / 60

    def judge(tau: object, error: object) -> str:
        agree(tau, slack, "tau")
        agree(error, true, "error")
        return f"The error is {true / slack:.0%} of the bound, and no eigengap was used."

    return {"K": K, "landmarks": landmarks}, judge


@least_slack.solution
def _least_slack(K: Array, landmarks: list[int]) -> object:
    N, (eigs, V) = len(K), eigh(K)
    F = V * np.sqrt(eigs.clip(0))
    L_N, L_m = F.T @ F / N, F[landmarks].T @ F[landmarks] / len(landmarks)
    return eigvalsh(L_N - 2 * L_m)[-1], norm(K - nystrom(K, landmarks), 2) / N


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

    Prove that the effective dimension $\operatorname{tr} K(K + N\tau I)^{-1}$ is at most
    $r + \sum_{i > r} \lambda_i/(N\tau)$, for every $r$. Deduce that if $\lambda_i/N \le 2^{-i}$ for
    every $i$, it is at most $\log_2(1/\tau) + 2$, for $0 < \tau \le 1$.
    """,
    points=4,
    model=r"""The trace is $\sum_i \lambda_i/(\lambda_i + N\tau)$. Bound the first $r$ terms by 1
    and the others by $\lambda_i/(N\tau)$. With $r = \lceil\log_2(1/\tau)\rceil$ the others add up
    to at most $2^{-r}/\tau \le 1$.""",
)
