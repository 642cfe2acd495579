"""Homework for lesson 7: how far eigenvectors tilt."""

import numpy as np
from numpy.linalg import eigh, eigvalsh, norm
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    array,
    pick,
    problem,
    reach,
    require,
)
from kernelviz.inputs import Array


def _symmetric(value: object, n: int) -> Array:
    E = array(value, "E", (n, n))
    require(norm(E - E.T) <= 1e-9 * norm(E), "E must be symmetric.")
    return E


def _tilt(M: Array, E: Array) -> float:
    """The tangent of the angle between the top eigenvectors of M and M + E."""
    coordinates = eigh(M)[1].T @ eigh(M + E)[1][:, -1]
    return float(norm(coordinates[:-1]) / abs(coordinates[-1]))


@problem(points=3)
def forgotten_blocks(rng: Generator) -> Puzzle:
    r"""A lemma that forgets the diagonal

    Only the block $E_{21}$ pulls an eigenvector aside, so a friend simplifies Lemma 4: "if
    $\delta > 2\gamma$, then $\|P\| \le 2\gamma/\Delta$", with the whole gap $\Delta$ in place of
    $\delta$. Refute it for $M = \operatorname{diag}(\Delta, 0)$ and $r = 1$, where $\Delta$ is
    `gap`. Return a symmetric $2 \times 2$ matrix `E`, with `gamma` off its diagonal, that meets the
    hypothesis and makes $\|P\|$ exactly `factor` times her bound.
    """
    gap, factor = pick(rng, 1, 3), pick(rng, 1.5, 3.5)
    gamma = pick(rng, 0.02 * gap, 0.05 * gap)

    def judge(answer: object) -> str:
        E = _symmetric(answer, 2)
        reach(E[1, 0], gamma, "the entry off the diagonal")
        delta = gap - abs(E[0, 0]) - abs(E[1, 1])
        require(delta > 2 * gamma, f"The hypothesis fails: δ = {delta:.4g}.")
        reach(_tilt(np.diag([gap, 0]), E) * gap / (2 * gamma), factor, "the factor")
        return f"The diagonal pulls nothing aside, but it leaves only {delta / gap:.0%} of the gap."

    return {"gap": gap, "gamma": gamma, "factor": factor}, judge


@forgotten_blocks.solution
def _forgotten_blocks(gap: float, gamma: float, factor: float) -> object:
    P = factor * 2 * gamma / gap
    delta = gamma * (1 - P**2) / P  # the Riccati equation, solved for δ
    return [[0, gamma], [gamma, gap - delta]]


@problem(points=4)
def largest_tilt(rng: Generator) -> Puzzle:
    r"""The most damage for the money

    You are the adversary. Given the symmetric $4 \times 4$ matrix `M`, return a symmetric `E` with
    $\|E\|_F \le$ `budget` that tilts the top eigenvector ($r = 1$) by $\|P\| \ge$ `target`. The
    target is close to the most that can be done: you must decide towards which eigenvector to pull,
    and how much of the budget to spend on narrowing the gap.
    """
    turn = np.linalg.qr(rng.normal(size=(4, 4)))[0]
    M = turn * (np.array([4, 2.5, 1, 0]) + rng.uniform(0, 0.5, 4)) @ turn.T
    M = ((M + M.T) / 2).round(3)
    gap = np.diff(eigvalsh(M))[-1]
    budget = pick(rng, 0.4 * gap, 0.6 * gap)
    target = round(0.995 * float(np.tan(np.arcsin(np.sqrt(2) * budget / gap) / 2)), 4)

    def judge(answer: object) -> str:
        E = _symmetric(answer, 4)
        require(norm(E) <= budget * 1.0001, f"That is over the budget: ‖E‖_F = {norm(E):.6g}.")
        tilt = _tilt(M, E)
        require(tilt >= target, f"Your E gives only ‖P‖ = {tilt:.4g}.")
        return f"Your E gives ‖P‖ = {tilt:.4g}."

    return {"M": M, "budget": budget, "target": target}, judge


@largest_tilt.solution
def _largest_tilt(M: Array, budget: float, target: float) -> object:
    eigs, V = eigh(M)
    plane = V[:, [-1, -2]]  # the nearest eigenvalue resists least
    narrow = np.sqrt(2) * budget / (eigs[-1] - eigs[-2])  # this split maximises tan 2θ
    pull = np.sqrt(1 - narrow**2)
    return budget / np.sqrt(2) * plane @ [[-narrow, pull], [pull, narrow]] @ plane.T


@problem(points=2)
def another_root(rng: Generator) -> Puzzle:
    r"""Exactly one?

    `M` is diagonal and $r = 2$, so $\Phi + \bar\Phi P = \binom{I}{P}$. Lemma 4 applies to `M` and
    `E`, and says that exactly one *small* $P$ makes this span an invariant subspace of $M + E$.
    Show that the word is needed: return a $2 \times 2$ matrix `P` with $\|P\|_F > 1$ that does too.
    """
    M = np.diag([5.0, 4, 1, 0])
    E = np.triu(rng.uniform(0.1, 0.25, (4, 4)) * rng.choice([-1, 1], (4, 4))).round(3)
    E += np.triu(E, 1).T

    def judge(answer: object) -> str:
        P = array(answer, "P", (2, 2))
        require(norm(P) > 1, f"That P is small: ‖P‖_F = {norm(P):.3g}.")
        basis = np.linalg.qr(np.vstack([np.eye(2), P]))[0]
        image = (M + E) @ basis
        leak = norm(image - basis @ basis.T @ image)
        require(leak <= 2e-3, f"The subspace is not invariant: {leak:.2g} of its image leaves it.")
        return f"It is invariant, with ‖P‖_F = {norm(P):.3g}, but it is not the top subspace."

    return {"M": M, "E": E}, judge


@another_root.solution
def _another_root(M: Array, E: Array) -> object:
    V = eigh(M + E)[1][:, [3, 1]]  # any two eigenvectors span an invariant subspace
    return V[2:] @ np.linalg.inv(V[:2])


proof = Written(
    r"""No pull, no tilt

    Let $E_{21} = 0$ and $\delta > 0$. Prove that $P = 0$ is then the only matrix, small or large,
    for which $\Phi + \bar\Phi P$ spans an invariant subspace of $M + E$. Give a $2 \times 2$
    example with $E_{21} = 0$ and $\delta = 0$ in which every $P$ does.
    """,
    points=4,
    model=r"""With $E_{21} = 0$ the Riccati equation loses its constant and its quadratic term, and
    says that its linear part sends $P$ to 0. That part stretches by at least $\delta$, so
    $\delta\|P\| \le 0$. For $M = \operatorname{diag}(1, 0)$ and $E = \operatorname{diag}(0, 1)$,
    $M + E = I$ leaves every subspace invariant.""",
)
