"""Homework for lesson 4: the excess risk."""

from math import comb

import numpy as np
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    agree,
    number,
    pick,
    problem,
)
from kernelviz.inputs import Array


def _expected(eta: float, lam: float, N: int) -> tuple[float, float]:
    """E F(f*_N) and E ℒ(f*_N), where all the points are at one place."""
    k, p = np.arange(N + 1), (1 + eta) / 2
    chance = np.array([float(comb(N, i)) for i in k]) * p**k * (1 - p) ** (N - k)
    mean = 2 * k / N - 1
    z = np.clip(mean / lam, -1, 1)
    return chance @ (lam * z**2 / 2 + 1 - eta * z), chance @ (lam * z**2 / 2 + 1 - mean * z)


@problem(points=3)
def learning_curve(rng: Generator) -> Puzzle:
    r"""An exact learning curve

    All the points are at one place, so a function is one number $z$, with $\|f\| = |z|$. The labels
    are independent, $\pm 1$, with mean `eta`. The loss is the hinge, and the regulariser is `lam`.

    Return the expected excess risk $\mathbb{E}\,\Lambda(f_N^*)$ for each $N$ in `sizes`. Do not
    simulate: a sample matters only through its number of positive labels. Mind the hinge's corner.
    """
    eta, lam = pick(rng, 0.1, 0.3), pick(rng, 0.35, 0.6)
    sizes = int(rng.integers(4, 9)) * np.array([1, 4, 16])
    excess = [_expected(eta, lam, N)[0] - (1 - eta**2 / (2 * lam)) for N in sizes]

    def judge(answer: object) -> str:
        agree(answer, excess, "The excess risks")
        slope = np.log(excess[2] / excess[1]) / np.log(4)
        return f"The last slope is {slope:.2f}. It tends to −1, not −½: the luck enters squared."

    return {"eta": eta, "lam": lam, "sizes": sizes}, judge


@learning_curve.solution
def _learning_curve(eta: float, lam: float, sizes: Array) -> object:
    excess = []
    for N in sizes:
        chance = np.polynomial.polynomial.polypow([(1 - eta) / 2, (1 + eta) / 2], N)
        z = np.clip(np.linspace(-1, 1, N + 1) / lam, -1, 1)
        excess.append(chance @ (lam / 2 * (z - eta / lam) ** 2))
    return excess


@problem(points=4)
def free_lunch(rng: Generator) -> Puzzle:
    r"""A proof that learning is free

    Here is a proof that the trained machine is as good as the best one. Expectations are over the
    sample.

    1. $\mathbb{E}\,F(f_N^*) \le \mathbb{E}\,\mathcal{L}(f_N^*)$, since a mean loss is unbiased.
    2. $\mathbb{E}\,\mathcal{L}(f_N^*) \le \mathbb{E}\,\mathcal{L}(f^*)$, since $f_N^*$ is
       a minimiser.
    3. $\mathbb{E}\,\mathcal{L}(f^*) \le F(f^*)$, since a mean loss is unbiased.

    Test it on `N` points at one place, where a function is one number $z$ with $\|f\| = |z|$. The
    labels are independent, $\pm 1$, with mean `eta`; the loss is the hinge, and the regulariser is
    `lam`. Return `step, left, right`: the false step's number, and the exact values of its sides.
    """
    eta, lam, N = pick(rng, 0.05, 0.3), pick(rng, 0.35, 0.9), int(rng.integers(3, 12))

    def judge(step: object, left: object, right: object) -> str:
        sides = [number(step, "The step"), number(left, "left"), number(right, "right")]
        agree(sides, [1, *_expected(eta, lam, N)], "The step and its two sides")
        return "A mean is unbiased only for a function that was fixed before the sample was drawn."

    return {"eta": eta, "lam": lam, "N": N}, judge


@free_lunch.solution
def _free_lunch(eta: float, lam: float, N: int) -> object:
    chance = np.polynomial.polynomial.polypow([(1 - eta) / 2, (1 + eta) / 2], N)
    mean = np.linspace(-1, 1, N + 1)
    z = np.clip(mean / lam, -1, 1)
    return 1, chance @ (lam * z**2 / 2 + 1 - eta * z), chance @ (lam * z**2 / 2 + 1 - mean * z)


proof = Written(
    r"""Another ball

    The proof keeps every minimiser in a ball whose radius is of order $1/\sqrt\lambda$, because
    $\ell(0, y) \le 1$. Drop that hypothesis. From $|\ell'| \le C$ and $\kappa(x,x) \le 1$ alone,
    prove that $\|f_N^*\| \le 2C/\lambda$. Which of the two radii would you use as $\lambda \to 0$?
    """,
    points=4,
    model=r"""Let $f = f_N^*$. From $\mathcal{L}(f) \le \mathcal{L}(0)$, $\frac\lambda2\|f\|^2 \le
    \frac1N\sum_i [\ell(0, y_i) - \ell(f(x_i), y_i)] \le C\max_i|f(x_i)| \le C\|f\|$. As
    $\lambda \to 0$ the radius of order $1/\sqrt\lambda$ is the smaller.""",
)
