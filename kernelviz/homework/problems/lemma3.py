"""Homework for lesson 8: sampling as a perturbation."""

from math import comb

import numpy as np
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    agree,
    gaussian,
    indices,
    problem,
    require,
)
from kernelviz.inputs import Array


@problem(points=3)
def a_fair_poll(rng: Generator) -> Puzzle:
    r"""Better than luck

    Lemma 3 asks only that $h$ be small, not that the landmarks be random. `K` is the kernel matrix
    of 80 points. Return `m` row numbers, which may repeat, with $h = \|L_N - L_m\|_{\mathrm{HS}}$
    at most `target`. Random landmarks will hardly ever do it; try choosing them one at a time.
    """
    spots = rng.permutation(np.repeat(np.arange(5), [32, 16, 16, 8, 8]))
    K = gaussian(4 * spots[:, None] + rng.normal(0, 0.25, (80, 2)))

    def h(rows: object) -> float:
        w = np.bincount(np.asarray(rows), minlength=80) / 10 - 1 / 80
        return float(np.sqrt(w @ K**2 @ w))

    target = float(f"{1.02 * h(_a_fair_poll(K, 10, 0)):.4g}")

    def judge(answer: object) -> str:
        rows = indices(answer, "The landmarks", 80)
        require(len(rows) == 10, "Return exactly m row numbers.")
        require(h(rows) <= target, f"Your landmarks have h = {h(rows):.4g}.")
        usual = np.sqrt((1 - np.mean(K**2)) / 10)
        return f"Your landmarks have h = {h(rows):.3g}. Random ones have about {usual:.2g}."

    return {"K": K, "m": 10, "target": target}, judge


@a_fair_poll.solution
def _a_fair_poll(K: Array, m: int, target: float) -> object:
    G = K**2
    rows: list[int] = []
    for turn in range(4 * m):  # fill the list greedily, then revise each choice in turn
        rows = rows[1:] if turn >= m else rows
        crowding = (G[rows].sum(axis=0) + G.diagonal() / 2) / (len(rows) + 1)
        rows.append(int(np.argmin(crowding - G.mean(axis=0))))
    return rows


@problem(points=3)
def how_often(rng: Generator) -> Puzzle:
    r"""How often the lemma is silent

    The data are `n1` copies of one point and `n2` copies of another, so far away that their bumps
    are orthogonal. Take $r = 1$, and draw `m` landmarks uniformly without replacement.

    Return `silent, wrong`: the exact probability that the hypothesis $\Delta > 3h$ fails, and the
    exact probability that $\hat\varphi_1$ really is the wrong bump.
    """
    n1, n2 = int(rng.integers(550, 750)), int(rng.integers(300, 420))
    m, N = 2 * int(rng.integers(7, 21)) + 1, n1 + n2
    chance = {k: comb(n1, k) * comb(n2, m - k) / comb(N, m) for k in range(m + 1)}
    fails = sum(p for k, p in chance.items() if 18 * (k * N - n1 * m) ** 2 >= (m * (n1 - n2)) ** 2)
    swaps = sum(p for k, p in chance.items() if 2 * k < m)

    def judge(silent: object, wrong: object) -> str:
        agree(silent, fails, "silent")
        agree(wrong, swaps, "wrong")
        return (
            f"In {1 - swaps / fails:.0%} of the draws on which the lemma is silent, P = 0 anyway."
        )

    return {"n1": n1, "n2": n2, "m": m}, judge


@how_often.solution
def _how_often(n1: int, n2: int, m: int) -> object:
    from math import comb

    N, k = n1 + n2, np.arange(m + 1)  # k landmarks fall on the first point
    chance = np.array([comb(n1, i) * comb(n2, m - i) / comb(N, m) for i in k])
    h = np.sqrt(2) * abs(k / m - n1 / N)
    return chance[(n1 - n2) / N <= 3 * h].sum(), chance[k < m - k].sum()


proof = Written(
    r"""Landmarks drawn with replacement

    Let $\kappa(x,x) = 1$, and draw the $m$ landmarks independently and uniformly, so that rows may
    repeat. Prove that $\mathbb{E}\,h^2 = (1 - \|K\|_F^2/N^2)/m$. Deduce that $m \ge 90/\Delta^2$
    landmarks meet Lemma 3's hypothesis with probability at least 0.9, however large $N$ is.
    """,
    points=4,
    model=r"""$L_m$ is the mean of $m$ independent operators $\kappa(x,\cdot) \otimes
    \kappa(x,\cdot)$, each of norm 1 and with mean $L_N$. The cross terms vanish, so
    $\mathbb{E}\,h^2 = (1 - \|L_N\|_{\mathrm{HS}}^2)/m$, and $\|L_N\|_{\mathrm{HS}}^2 =
    \|K\|_F^2/N^2$. By Markov's inequality $\Pr(9h^2 \ge \Delta^2) \le 9/(m\Delta^2) \le 0.1$.""",
)
