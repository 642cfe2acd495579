"""Homework for lesson 13: refuting a conjecture."""

import numpy as np
from numpy.linalg import eigvalsh, norm
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    array,
    gaussian,
    nystrom,
    pick,
    problem,
    reach,
    require,
)


@problem(points=4)
def one_landmark_too_many(rng: Generator) -> Puzzle:
    r"""One landmark too many

    The lesson found that at a fixed rank one more landmark can raise $\|K - \hat K_r\|_2$, by a
    third. Conjecture: it can do no worse than double it. Refute that at $r = 1$.

    Return `N` points on a line, which may coincide, for which the error with the landmarks `[0, 1]`
    is exactly `factor` times the error with the landmark `[0]` alone. Start from structure: try
    stacks. Keep clear of rounding: that error, and the gap of $\hat K$, must exceed $10^{-6}$.
    """
    N = int(rng.integers(8, 30))
    factor = pick(rng, 0.28 * N, 0.45 * N)

    def judge(answer: object) -> str:
        K = gaussian(array(answer, "The points", (N,)))
        before, after = (float(norm(K - nystrom(K, rows, 1), 2)) for rows in ([0], [0, 1]))
        require(min(before, 2 * K[0, 1]) > 1e-6, "Rounding could decide this case.")
        reach(after / before, factor, "the factor")
        return f"The error rises from {before:.3g} to {after:.3g}: the new landmark turned φ̂₁."

    return {"N": N, "factor": factor}, judge


@one_landmark_too_many.solution
def _one_landmark_too_many(N: int, factor: float) -> object:
    k = N / (2 * factor) - 1  # with one stray point, the errors are 1 − k² and N(1 − k)/2
    return np.sqrt(-2 * np.log(k)) * np.eye(N)[1]


@problem(points=3)
def not_a_kernel(rng: Generator) -> Puzzle:
    r"""A bump that is no kernel

    The function $\exp(-|x - x'|^p)$ is a kernel for $p = 1$ and for $p = 2$. Conjecture: it is one
    for $p =$ `power` too. Refute this with a counterexample that cannot be shrunk. Return as few
    points on a line as will do, whose matrix has the least eigenvalue `least`.
    """
    power = pick(rng, 2.5, 4)
    least = -pick(rng, 0.005, 0.03)

    def judge(answer: object) -> str:
        x = array(answer, "The points", (None,))
        lowest = eigvalsh(np.exp(-(abs(x[:, None] - x) ** power)))[0]
        reach(lowest, least, "the least eigenvalue")
        require(len(x) == 3, "That refutes it, but fewer points will do.")
        return "Its top is too flat: two points can both be like a third, yet unlike each other."

    return {"power": power, "least": least}, judge


@not_a_kernel.solution
def _not_a_kernel(power: float, least: float) -> object:
    near, far = 0.0, 0.45  # bisect on the spacing of three points
    for _ in range(50):
        x = (near + far) / 2 * np.arange(3)
        lowest = eigvalsh(np.exp(-(abs(x[:, None] - x) ** power)))[0]
        near, far = (x[1], far) if lowest > least else (near, x[1])
    return x
