"""Homework for lesson 10: the whole chain."""

import numpy as np
from numpy.linalg import eigh, eigvalsh, norm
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


def _two_clusters(rng: Generator, N: int) -> Array:
    centres = 4.0 * (rng.permutation(N) < rng.integers(2 * N // 5, N // 2))
    return gaussian(centres[:, None] + rng.normal(0, pick(rng, 0.08, 0.15), (N, 2)))


@problem(points=4)
def loosest_link(rng: Generator) -> Puzzle:
    r"""Which link is loosest?

    `K` and `landmarks` meet $\Delta > 3h$ at $r = 2$. Compute both sides of three links of the
    chain:

    1. $\|P\|_F \le 2h/(\Delta - h)$;
    2. $\|K_r - \hat K_r\|_2/N \le 2\max\big(\|P\|_2^2,\ \sqrt{\lambda_{r+1}/N}\,\|P\|_2\big)$;
    3. $\|K - \hat K_r\|_2 \le \lambda_{r+1} + \|K_r - \hat K_r\|_2$.

    Return the three ratios of the right side to the left.
    """
    K = _two_clusters(rng, 60)
    gap = -np.diff(eigvalsh(K)[::-1])[1] / 60
    while True:
        landmarks = np.sort(rng.choice(60, 15, replace=False))
        w = np.bincount(landmarks, minlength=60) / 15 - 1 / 60
        if gap > 3 * np.sqrt(w @ K**2 @ w):
            break

    def judge(answer: object) -> str:
        ratios = np.asarray(_loosest_link(K, landmarks))
        agree(answer, ratios, "The ratios")
        return f"Link {ratios.argmax() + 1} gives away the most: a factor of {ratios.max():.2g}."

    return {"K": K, "landmarks": landmarks}, judge


@loosest_link.solution
def _loosest_link(K: Array, landmarks: list[int]) -> object:
    N, (eigs, V) = len(K), eigh(K)
    eigs, V = eigs[::-1].clip(0), V[:, ::-1]
    small, V_hat = eigh(K[np.ix_(landmarks, landmarks)])
    A = np.sqrt(eigs)[:, None] * V[landmarks].T @ V_hat[:, -2:] / np.sqrt(small[-2:])
    P = A[2:] @ np.linalg.inv(A[:2])
    w = np.bincount(landmarks, minlength=N) / len(landmarks) - 1 / N
    h, gap, tilt = np.sqrt(w @ K**2 @ w), (eigs[1] - eigs[2]) / N, float(norm(P, 2))
    K_hat = nystrom(K, landmarks, 2)
    subspace = norm(V[:, :2] * eigs[:2] @ V[:, :2].T - K_hat, 2)
    return [
        2 * h / (gap - h) / norm(P),
        2 * tilt * max(tilt, np.sqrt(eigs[2] / N)) / (subspace / N),
        (eigs[2] + subspace) / norm(K - K_hat, 2),
    ]


@problem(points=3)
def where_the_rate_went(rng: Generator) -> Puzzle:
    r"""Where did the rate go?

    `K` has a wide gap at $r = 2$, so you might expect an error that falls like $1/m$. Measure it.
    Each row of `draws` is one run of the experiment, and its first $m$ entries are that run's
    landmarks. For each $m$ in `ms`, average $\|K_r - \hat K_r\|_2$ over the runs, and likewise
    $\|K - \hat K_r\|_2$.

    Return `subspace, whole`: the least-squares slopes of the two averages against $m$, on
    logarithmic axes. Which hypothesis of the rate $1/m$ is not met?
    """
    K, ms = _two_clusters(rng, 60), np.array([16, 32, 64, 128])
    draws = rng.integers(60, size=(6, 128))

    def judge(subspace: object, whole: object) -> str:
        slopes = np.asarray(_where_the_rate_went(K, draws, ms))
        agree(subspace, slopes[0], "subspace")
        agree(whole, slopes[1], "whole")
        return "The tail does not shrink with m here, and the whole error cannot fall below λ₃."

    return {"K": K, "draws": draws, "ms": ms}, judge


@where_the_rate_went.solution
def _where_the_rate_went(K: Array, draws: Array, ms: Array) -> object:
    K_r, means = nystrom(K, range(len(K)), 2), []
    for m in ms:
        found = [nystrom(K, draw[:m], 2) for draw in draws]
        means.append([np.mean([norm(goal - K_hat, 2) for K_hat in found]) for goal in (K_r, K)])
    return np.polyfit(np.log(ms), np.log(means), 1)[0]
