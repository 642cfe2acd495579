"""Checks for lesson 07: the bound, a first guess, a counterexample, a smaller ball, a tilt."""

import numpy as np
from numpy.linalg import inv, norm
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, require
from kernelviz.inputs import Array
from kernelviz.numerics.perturbation.riccati import Riccati
from kernelviz.numerics.perturbation.tilt import Perturbation, tilted


def _setting(rng: Generator) -> tuple[Array, Array, int]:
    """M's eigenvalues, E in M's eigenbasis, and r, with δ > 2γ."""
    n, r = int(rng.integers(6, 9)), int(rng.integers(1, 5))
    eigs = np.sort(rng.uniform(0, 1, n))[::-1] + rng.uniform(2, 4) * (np.arange(n) < r)
    E = rng.normal(size=(n, n))
    return eigs, (E + E.T) * rng.uniform(0.3, 0.9) / norm(E + E.T), r


def _bound(gap: float, E: Array, r: int, order: int | None = None) -> float:
    delta = gap - norm(E[:r, :r], order) - norm(E[r:, r:], order)
    return float(2 * norm(E[r:, :r], order) / delta)


@exercise(
    mistakes={
        "This divides by the gap itself. Take ‖E₁₁‖ and ‖E₂₂‖ off it first.": (
            lambda gap, E, r: 2 * norm(E[r:, :r]) / gap
        ),
        "This is γ/δ. The bound has a factor 2.": lambda gap, E, r: _bound(gap, E, r) / 2,
        "This uses spectral norms. Ours is the Frobenius norm, NumPy's default.": (
            lambda gap, E, r: _bound(gap, E, r, 2)
        ),
    }
)
def tilt_bound(rng: Generator) -> Case:
    """2γ/δ."""
    eigs, E, r = _setting(rng)
    pair = Perturbation(np.diag(eigs), E, r)
    return {"gap": pair.gap, "E": E, "r": r}, 2 * pair.gamma / pair.delta


@exercise(
    mistakes={
        "This divides every entry by the one gap. Each has its own pair of eigenvalues.": (
            lambda eigs, E, r: E[r:, :r] / (eigs[r - 1] - eigs[r])
        ),
        "The sign is reversed. Divide by the top eigenvalue minus the lower one.": (
            lambda eigs, E, r: E[r:, :r] / (eigs[r:, None] - eigs[:r])
        ),
        "This is the transpose. P has n − r rows and r columns, like E₂₁.": (
            lambda eigs, E, r: E[:r, r:] / (eigs[:r, None] - eigs[r:])
        ),
    }
)
def first_order(rng: Generator) -> Case:
    """S(0), for an E with its diagonal blocks removed."""
    eigs, E, r = _setting(rng)
    top = np.arange(len(E)) < r
    coupling = Perturbation(np.diag(eigs), E * np.not_equal.outer(top, top), r)
    return {"eigs": eigs, "E": E, "r": r}, Riccati(coupling).step(0 * E[r:, :r])


@challenge(
    mistakes={
        "symmetric": lambda gap, c: [[0, 0], [gap / 4, 0]],
        "needs δ > 2γ": lambda gap, c: [[-gap, gap / c], [gap / c, 0]],
        "friend's bound holds": lambda gap, c: [[0, gap / 4], [gap / 4, 0]],
        "rounding": lambda gap, c: [[-gap / 2, 0], [0, 0]],
    }
)
def refute(rng: Generator) -> Puzzle:
    """An E that meets the lemma's hypothesis, with ‖P‖ > cγ/Δ."""
    gap, c = rng.uniform(0.5, 5), 2 * 50 ** rng.uniform()

    def judge(answer: object) -> str:
        E = array(answer, "E", (2, 2))
        require(E[0, 1] == E[1, 0], "E must be symmetric.")
        pair = Perturbation(np.diag([gap, 0]), E, 1)
        found = f"δ = {pair.delta:.3g} and 2γ = {2 * pair.gamma:.3g}"
        require(pair.delta - 2 * pair.gamma > 1e-12 * gap, f"The lemma needs δ > 2γ, but {found}.")
        require(pair.gamma > 1e-12 * gap, "With so weak a coupling, any tilt is lost in rounding.")
        assert pair.P is not None  # by the lemma
        tilt, claimed = norm(pair.P), c * pair.gamma / gap
        sides = f"‖P‖ = {tilt:.3g} and cγ/Δ = {claimed:.3g}"
        require(tilt > 1.001 * claimed, f"Your friend's bound holds here, or nearly: {sides}.")
        return f"Here {sides}, though Lemma 4 applies."

    return {"gap": gap, "c": c}, judge


@exercise(
    mistakes={
        "This is the lemma's radius. It works, but a smaller one does too.": (
            lambda gamma, delta: 2 * gamma / delta
        ),
        "This forgets the quadratic term: S can take a point of this ball outside it.": (
            lambda gamma, delta: gamma / delta
        ),
        "This is the larger root of the quadratic. Take the smaller.": (
            lambda gamma, delta: (delta + np.sqrt(delta**2 - 4 * gamma**2)) / (2 * gamma)
        ),
    }
)
def smallest_radius(rng: Generator) -> Case:
    """The least ρ with γ(1 + ρ²)/δ ≤ ρ, found by drawing ρ first."""
    radius, delta = rng.uniform(0.1, 0.9), rng.uniform(0.5, 2)
    return {"gamma": delta * radius / (1 + radius**2), "delta": delta}, radius


@exercise(
    mistakes={
        "This is the block H₂₁ alone, which is PH₁₁. Remove the factor H₁₁.": (
            lambda H, r: H[r:, :r]
        ),
        "This multiplies by H₁₁. From H₂₁ = PH₁₁, you need its inverse.": (
            lambda H, r: H[r:, :r] @ H[:r, :r]
        ),
        "This is all of (I over P). Return only the rows below the first r.": (
            lambda H, r: H[:, :r] @ inv(H[:r, :r])
        ),
    }
)
def tilt_of(rng: Generator) -> Case:
    """P, drawn first."""
    r = int(rng.integers(1, 5))
    P = rng.normal(scale=rng.uniform(0.1, 1.5), size=(rng.integers(2, 5), r))
    return {"H": tilted(P) @ tilted(P).T, "r": r}, P
