"""Homework for lesson 1: the kernel as an average of waves, and the price of a wave."""

import numpy as np
from numpy.linalg import norm, solve
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    array,
    pick,
    problem,
    require,
)
from kernelviz.inputs import Array


@problem(points=3)
def eight_waves(rng: Generator) -> Puzzle:
    r"""Eight waves, well chosen

    The kernel of width `sigma` is the average of $\cos(ud)$ over $u \sim N(0, \sigma^{-2})$, where
    $d$ is the distance between two points on a line. Random frequencies would need billions of
    draws to get five decimals of it. Do it with eight, by choosing them and weighting them.

    Return `u, w`: at most 8 frequencies and their weights $w_k \ge 0$, with
    $\big|\sum_k w_k \cos(u_k d) - e^{-d^2/2\sigma^2}\big| \le 10^{-5}$ for every $d$ from 0 to
    `farthest`. An average is an integral, and there are better rules for integrals than sampling.
    """
    sigma = pick(rng, 0.3, 3)
    farthest = pick(rng, 2.5 * sigma, 3 * sigma)

    def judge(frequencies: object, weights: object) -> str:
        u = array(frequencies, "u", (None,))
        w = array(weights, "w", u.shape)
        require(len(u) <= 8 and w.min() >= 0, "Use at most 8 waves, and no negative weight.")
        d = np.linspace(0, farthest, 1000)
        miss = abs(np.cos(np.outer(d, u)) @ w - np.exp(-((d / sigma) ** 2) / 2)).max()
        require(miss <= 1e-5, f"Your waves miss the kernel by up to {miss:.2g}.")
        return f"They miss by {miss:.1g} at most. In many dimensions no such grid is affordable."

    return {"sigma": sigma, "farthest": farthest}, judge


@eight_waves.solution
def _eight_waves(sigma: float, farthest: float) -> object:
    t = 0.75 * (np.arange(8) + 0.5)  # the midpoint rule; the cosine is even
    density = np.exp(-(t**2) / 2)
    return t / sigma, density / density.sum()


@problem(points=3)
def cheapest_fit(rng: Generator) -> Puzzle:
    r"""The cheapest fit

    With the six frequencies `u` there are many functions
    $f(x) = \sum_k a_k \sin u_k x + b_k \cos u_k x$ that pass through the four points `x`, `y`.
    Proposition 1 charges $\sum_k \gamma_k\,(a_k^2 + b_k^2)$ for one, where
    $\gamma_k = e^{u_k^2/2}$. Return `a, b` for the one with the smallest bill.
    """
    x = (np.arange(4) + rng.uniform(0, 0.5, 4)).round(3)
    y, u = rng.normal(size=4).round(3), ((np.arange(6) + rng.uniform(0.2, 1, 6)) / 2).round(3)
    Z = np.c_[np.sin(np.outer(x, u)), np.cos(np.outer(x, u))]
    prices = np.tile(np.exp(u**2 / 2), 2)
    least = y @ solve(Z / prices @ Z.T, y)

    def judge(a: object, b: object) -> str:
        w = np.r_[array(a, "a", (6,)), array(b, "b", (6,))]
        require(
            norm(Z @ w - y) <= 1e-4 * norm(y), "Your function does not pass through the points."
        )
        bill = prices @ w**2
        require(
            bill <= 1.001 * least, f"It fits, with a bill of {bill:.4g}. There is a cheaper one."
        )
        return f"It fits, and no fit has a bill below {bill:.3g}."

    return {"x": x, "y": y, "u": u}, judge


@cheapest_fit.solution
def _cheapest_fit(x: Array, y: Array, u: Array) -> object:
    discount = np.tile(np.exp(-(u**2) / 4), 2)  # in these units the bill is a plain norm
    Z = np.c_[np.sin(np.outer(x, u)), np.cos(np.outer(x, u))]
    w = discount * (np.linalg.pinv(Z * discount) @ y)
    return w[:6], w[6:]


proof = Written(
    r"""Every average of waves is a kernel

    Let $k(x, x') = \mathbb{E}\cos u^\top(x - x')$, for any distribution of $u$. Prove that every
    matrix $[k(x_i, x_j)]$ is positive semidefinite. Deduce that no distribution gives the box:
    $k = 1$ where $|x - x'| \le 1$, and 0 elsewhere.
    """,
    points=4,
    model=r"""By the formula for the cosine of a difference, $\sum_{ij} c_i c_j k(x_i, x_j) =
    \mathbb{E}[(\sum_i c_i \cos u^\top x_i)^2 + (\sum_i c_i \sin u^\top x_i)^2] \ge 0$. For the box,
    the points $0, 1, 2$ with $c = (1, -1, 1)$ give $3 - 4 < 0$.""",
)
