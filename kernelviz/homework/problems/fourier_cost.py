"""Homework for lesson 15: what Fourier features cost in learning."""

import numpy as np
from numpy.linalg import eigvalsh, norm, solve
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    agree,
    gaussian,
    pick,
    problem,
)
from kernelviz.inputs import Array


@problem(points=4)
def noise_and_cost(rng: Generator) -> Puzzle:
    r"""Separate the noise from the cost

    For ridge regression with the loss $(z - y)^2/2$ and a kernel matrix $G$, the least objective is
    $J(G) = \frac\lambda2\,y^\top (G + N\lambda I)^{-1} y$. Split the gap $J(ZZ^\top) - J(K)$ in
    two: the *noise* $\frac\lambda2\,v^\top (K - ZZ^\top)\,v$, where $v = (K + N\lambda I)^{-1} y$,
    and the rest, which is the *cost*.

    The data are `x` and `y`, and $\lambda$ is `lam`. Each row of `draws` is one run, whose first
    $m$ entries are its frequencies: $[ZZ^\top]_{ij} = \frac1m \sum_k \cos u_k(x_i - x_j)$. For each
    $m$ in `ms`, take the root mean square of the noise over the runs, and the mean of the cost.
    Return `noise, cost`: their least-squares slopes against $m$, on logarithmic axes.
    """
    x = rng.uniform(0, 5, 15)
    y, lam = np.sin(x) + rng.normal(0, 0.2, 15), pick(rng, 0.1, 0.3)
    draws, ms = rng.normal(size=(60, 128)), np.array([8, 32, 128])

    def judge(noise: object, cost: object) -> str:
        slopes = np.asarray(_noise_and_cost(x, y, lam, draws, ms))
        agree(noise, slopes[0], "noise")
        agree(cost, slopes[1], "cost")
        return "The part that falls like 1/√m has mean 0. What is left falls like 1/m."

    return {"x": x, "y": y, "lam": lam, "draws": draws, "ms": ms}, judge


@noise_and_cost.solution
def _noise_and_cost(x: Array, y: Array, lam: float, draws: Array, ms: Array) -> object:
    K, ridge, sizes = gaussian(x), len(x) * lam * np.eye(len(x)), []
    v = solve(K + ridge, y)
    for m in ms:
        waves = np.exp(1j * x[:, None] * draws[:, None, :m])
        G = (waves @ waves.conj().mT).real / m  # ZZᵀ, for each run
        noise = lam / 2 * (K - G) @ v @ v
        gap = lam / 2 * (solve(G + ridge, y) - v) @ y
        sizes.append([np.sqrt(np.mean(noise**2)), np.mean(gap - noise)])
    return np.polyfit(np.log(ms), np.log(sizes), 1)[0]


@problem(points=3)
def enough_ridge(rng: Generator) -> Puzzle:
    r"""How much ridge makes these features good enough?

    Ridge regression is content with the relative error
    $$ \tfrac12\,(K + N\lambda I) \;\preceq\; ZZ^\top + N\lambda I \;\preceq\;
    \tfrac32\,(K + N\lambda I) . $$
    For your `K` and Fourier features `Z`, return `lower, upper`: the least $\lambda$ at which the
    left inequality holds, and the least at which the right one does.
    """
    X, U = rng.uniform(0, 3, (40, 2)), rng.normal(size=(2, 30))
    K, Z = gaussian(X), np.c_[np.sin(X @ U), np.cos(X @ U)] / np.sqrt(30)

    def judge(lower: object, upper: object) -> str:
        least = np.asarray(_enough_ridge(K, Z))
        agree(lower, least[0], "lower")
        agree(upper, least[1], "upper")
        crude = 2 * norm(K - Z @ Z.T, 2) / 40
        return f"So λ = {least.max():.2g} is enough. From ‖K − ZZᵀ‖₂ you would ask for {crude:.2g}."

    return {"K": K, "Z": Z}, judge


@enough_ridge.solution
def _enough_ridge(K: Array, Z: Array) -> object:
    G, N = Z @ Z.T, len(K)
    return eigvalsh(K - 2 * G)[-1] / N, eigvalsh(2 * G - 3 * K)[-1] / N


proof = Written(
    r"""Relative error, relative objective

    The least objective of ridge regression with a kernel matrix $G$ is
    $J(G) = \frac\lambda2\,y^\top (G + N\lambda I)^{-1} y$. Suppose that
    $(1 - \epsilon)(K + N\lambda I) \preceq ZZ^\top + N\lambda I \preceq
    (1 + \epsilon)(K + N\lambda I)$,
    with $0 < \epsilon < 1$. Prove that $J(K)/(1 + \epsilon) \le J(ZZ^\top) \le J(K)/(1 - \epsilon)$
    for every $y$. Which of the two can Nyström's features improve to $J(K)$ itself, and why?
    """,
    points=4,
    model=r"""For positive definite $S$, $y^\top S^{-1} y = \max_v\,(2v^\top y - v^\top S v)$, so a
    larger $S$ gives a smaller value. Apply this to both inequalities. Nyström has
    $ZZ^\top \preceq K$, so its lower bound is $J(K)$: it can never beat the exact machine.""",
)
