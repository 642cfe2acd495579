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
def same_spectrum(rng: Generator) -> Puzzle:
    r"""A tilt that the eigenvalues do not show

    A friend watches only the eigenvalues: "if they have not moved, neither have the eigenvectors".
    Refute her. $M$ is the diagonal matrix of the three numbers `eigs`, and $r = 1$. Return a
    symmetric `E` that leaves the eigenvalues as they were and tilts the top eigenvector by
    $\|P\| =$ `tilt`. Make $\|E\|_F$ as small as it can be.
    """
    eigs, tilt = (np.array([4, 2, 0.5]) + rng.uniform(0, 1, 3)).round(3), pick(rng, 0.2, 0.9)
    M, least = np.diag(eigs), np.sqrt(2) * (eigs[0] - eigs[1]) * np.sin(np.arctan(tilt))

    def judge(answer: object) -> str:
        E = _symmetric(answer, 3)
        moved = abs(eigvalsh(M + E)[::-1] - eigs).max()
        require(moved <= 1e-4, f"An eigenvalue moves by {moved:.2g}.")
        reach(_tilt(M, E), tilt, "‖P‖")
        require(norm(E) <= 1.001 * least, f"It works, with ‖E‖_F = {norm(E):.4g}. Less will do.")
        return "The least ‖E‖_F is √2 Δ sin θ: the price of a tilt is set by the gap."

    return {"eigs": eigs, "tilt": tilt}, judge


@same_spectrum.solution
def _same_spectrum(eigs: Array, tilt: float) -> object:
    cos, sin = np.array([1, tilt]) / np.hypot(1, tilt)
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])  # towards the nearest eigenvalue
    return turn @ np.diag(eigs) @ turn.T - np.diag(eigs)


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
    $\delta\|P\| \le 0$. For $M = \mathrm{diag}(1, 0)$ and $E = \mathrm{diag}(0, 1)$,
    $M + E = I$ leaves every subspace invariant.""",
)
