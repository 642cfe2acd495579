"""Homework for lesson 9: what an eigengap buys."""

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    agree,
    number,
    pick,
    problem,
    reach,
    require,
)
from kernelviz.inputs import Array


@problem(points=4)
def too_good(rng: Generator) -> Puzzle:
    r"""A theorem too good to be true

    Take two dimensions and $r = 1$, so that the tilt $P > 0$ is a number. Let $L_N$ have the
    eigenvalues $a =$ `top` and $b =$ `tail`, and let $T$ be the $2 \times 2$ matrix of
    $L_N^{1/2}\,\Delta H\,L_N^{1/2}$. Here is a proof that $\|T\|_2 \le 2aP^2$, whatever the tail.

    1. $\|T\|_2 \le \max(|T_{11}|, |T_{22}|) + |T_{12}|$.
    2. $\max(|T_{11}|, |T_{22}|) \le aP^2$.
    3. $|T_{12}| \le \sqrt{ab}\,P^2$.
    4. $\sqrt{ab}\,P^2 \le aP^2$.

    Return `step, P`: the false step's number, and a tilt at which the conclusion fails too, with
    $\|T\|_2$ exactly `factor` times $2aP^2$.
    """
    top, tail, factor = pick(rng, 0.5, 0.8), pick(rng, 0.02, 0.2), pick(rng, 2, 8)

    def judge(step: object, tilt: object) -> str:
        P, root = number(tilt, "P"), np.sqrt([top, tail])
        require(P >= 1e-6, "P must be positive, and large enough to compute with.")
        T = np.outer(root, root) * np.array([[P**2, -P], [-P, -(P**2)]]) / (1 + P**2)
        reach(float(norm(T, 2)) / (2 * top * P**2), factor, "the factor")
        require(
            number(step, "The step") == 3, "That tilt refutes the conclusion, but not that step."
        )
        return "The cross term is of first order in P. Only a small tail can tame it."

    return {"top": top, "tail": tail, "factor": factor}, judge


@too_good.solution
def _too_good(top: float, tail: float, factor: float) -> object:
    P = np.geomspace(1, 1e-3, 20_000)
    spread = np.hypot((top + tail) * P**2 / 2, np.sqrt(top * tail) * P)
    size = ((top - tail) * P**2 / 2 + spread) / (1 + P**2)  # the larger eigenvalue of T
    return 3, np.interp(factor, size / (2 * top * P**2), P)


@problem(points=3)
def two_regimes(rng: Generator) -> Puzzle:
    r"""Measure the two regimes

    $L_N$ is the diagonal matrix of the five numbers `eigs`, and $r = 2$. Let $e(s)$ be
    $\|L_N^{1/2}\,\Delta H\,L_N^{1/2}\|_2$ when the landmarks' subspace has the tilt $sP$, for the
    $3 \times 2$ matrix `P`. For each $s$ in `scales`, return the measured order
    $\log_2\big(e(2s)/e(s)\big)$. Before you look, predict from Theorem 4 which will be near 1 and
    which near 2.
    """
    eigs = np.array([0.5, 0.3, 1e-5, 4e-6, 1e-6]) * rng.uniform(0.8, 1.2, 5).round(3)
    P, scales = rng.normal(size=(3, 2)).round(3), np.array([1e-5, 3e-3, 0.05, 1])

    def judge(answer: object) -> str:
        agree(answer, np.asarray(_two_regimes(eigs, P, scales)), "The orders")
        return "First order below the root of the tail, second above it, until the turn saturates."

    return {"eigs": eigs, "P": P, "scales": scales}, judge


@two_regimes.solution
def _two_regimes(eigs: Array, P: Array, scales: Array) -> object:
    errors = []
    for s in [*scales, *(2 * scales)]:
        basis = np.linalg.qr(np.vstack([np.eye(2), s * P]))[0]
        B = np.diag([1, 1, 0, 0, 0]) - basis @ basis.T
        errors.append(norm(np.sqrt(np.outer(eigs, eigs)) * B, 2))
    before, after = np.reshape(errors, (2, -1))
    return np.log2(after / before)


proof = Written(
    r"""The square cannot be improved

    Theorem 4 is an upper bound. Prove a lower one: whenever $P$ exists,
    $$ \big\|L_N^{1/2}\,\Delta H\,L_N^{1/2}\big\|_2 \ge
    \frac{\lambda_r}{N}\,\frac{\|P\|_2^2}{1 + \|P\|_2^2} . $$
    So even with no tail at all, the error is never of third order in the tilt.
    """,
    points=4,
    model=r"""A matrix has at least the norm of its top-left block, here $D_1 P^\top P Q D_1$, where
    $D_1$ is the top $r \times r$ block of $D$ and $Q = (I + P^\top P)^{-1}$. The middle factor has
    the norm $\|P\|_2^2/(1 + \|P\|_2^2)$, since $t/(1 + t)$ increases. It equals $D_1^{-1}$ times
    the block times $D_1^{-1}$, and $\|D_1^{-1}\|_2^2 = N/\lambda_r$.""",
)
