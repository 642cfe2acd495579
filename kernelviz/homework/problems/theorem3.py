"""Homework for lesson 6: from matrices to operators."""

import numpy as np
from numpy.linalg import eigh, eigvalsh, norm
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    array,
    gaussian,
    pick,
    problem,
    reach,
    require,
)
from kernelviz.inputs import Array


@problem(points=3)
def hardly_seen(rng: Generator) -> Puzzle:
    r"""A function that the data hardly see

    Theorem 3 weights each function by how much of it the data see. `K` is the kernel matrix of
    eight points. Return the weights `c` of a function $f = \sum_i c_i\,\kappa(x_i,\cdot)$ that has
    $\|f\| = 1$ but only $\langle f, L_N f\rangle =$ `seen`.
    """
    K = gaussian(rng.permutation(8) * 0.9 + rng.uniform(0, 0.3, 8))
    seen = pick(rng, 0.015, 0.06)

    def judge(answer: object) -> str:
        c = array(answer, "c", (8,))
        reach(float(np.sqrt(c @ K @ c)), 1, "‖f‖")
        reach(float(np.mean((K @ c) ** 2)), seen, "⟨f, L_N f⟩")
        return f"The data see {seen:.3g} of it, and {eigvalsh(K)[-1] / 8:.3g} of φ₁."

    return {"K": K, "seen": seen}, judge


@hardly_seen.solution
def _hardly_seen(K: Array, seen: float) -> object:
    eigs, V = eigh(K)
    share = (len(K) * seen - eigs[0]) / (eigs[-1] - eigs[0])  # of the first eigenfunction
    return np.sqrt(share / eigs[-1]) * V[:, -1] + np.sqrt((1 - share) / eigs[0]) * V[:, 0]


@problem(points=3)
def harmless_turn(rng: Generator) -> Puzzle:
    r"""A large turn that does little harm

    In the basis of its eigenfunctions, $L_N$ is the diagonal matrix of the five numbers `eigs`, and
    $H_r$ keeps the first $r = 2$ coordinates. Return a $5 \times 2$ matrix whose columns span a
    subspace for $\hat H_r$ that is far off, with $\|\Delta H\|_2 =$ `distance`, and yet has
    $\|L_N^{1/2}\,\Delta H\,L_N^{1/2}\|_2 \le$ `target`.
    """
    eigs = (np.array([0.5, 0.15, 0.08, 0.03, 0.005]) * rng.uniform(0.8, 1.2, 5)).round(5)
    distance = pick(rng, 0.2, 0.8)

    def norms(basis: Array) -> tuple[float, float]:
        change = np.diag([1, 1, 0, 0, 0]) - basis @ np.linalg.pinv(basis)
        return float(norm(change, 2)), float(norm(np.sqrt(np.outer(eigs, eigs)) * change, 2))

    target = float(f"{1.01 * norms(np.asarray(_harmless_turn(eigs, distance, 0)))[1]:.4g}")

    def judge(answer: object) -> str:
        plain, weighted = norms(array(answer, "The matrix", (5, 2)))
        reach(plain, distance, "‖ΔH‖₂")
        require(weighted <= target, f"The weighted norm is {weighted:.4g}.")
        return (
            f"The weighted norm is {weighted:.3g}: the data hardly see the directions that moved."
        )

    return {"eigs": eigs, "distance": distance, "target": target}, judge


@harmless_turn.solution
def _harmless_turn(eigs: Array, distance: float, target: float) -> object:
    e = np.eye(5)  # turn the weaker of the two towards the weakest of all
    return np.c_[e[0], np.sqrt(1 - distance**2) * e[1] + distance * e[4]]


proof = Written(
    r"""The price of ignoring the weights

    Prove that $\|K_r - \hat K_r\|_2 \le \lambda_1\,\|\Delta H\|_2 \le \lambda_1$. Then let $r = 1$,
    and describe data and a landmark for which both are equalities.
    """,
    points=4,
    model=r"""By Theorem 3 the left side is at most $N\|L_N^{1/2}\|_2^2\,\|\Delta H\|_2$, and
    $\|L_N\|_2 = \lambda_1/N$. For a unit $f$, $\langle f, \Delta H f\rangle$ is a difference of two
    numbers in $[0, 1]$, so $\|\Delta H\|_2 \le 1$. Take two spots with orthogonal bumps, of
    $n_1 > n_2$ points, and the landmark in the smaller: $K_1 - \hat K_1$ has the eigenvalues
    $n_1 = \lambda_1$, $-n_2$ and 0.""",
)
