"""Lemma 4 (Stewart and Sun): a small perturbation tilts an invariant subspace by a small P."""

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.perturbation.riccati import Riccati
from kernelviz.numerics.perturbation.tilt import Perturbation, tilted
from kernelviz.proofs.ledger.checks import Sides, entries
from kernelviz.proofs.ledger.claims import Inapplicable, Obstacle, Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.quantities import exceeds, over


def gamma(pair: Perturbation) -> Estimate:
    return Estimate(pair.gamma, pair.noise + _turn(pair))


def delta(pair: Perturbation) -> Estimate:
    return Estimate(pair.delta, 3 * pair.noise + 2 * _turn(pair))


def _turn(pair: Perturbation) -> float:
    """What the error in M's eigenvectors does to the blocks of E."""
    return (pair.E11 + pair.E22 + 2 * pair.gamma) * pair.noise / max(pair.gap, pair.noise, 1e-300)


def tilt_bound(pair: Perturbation) -> Estimate | None:
    """2γ/δ."""
    return over(2 * gamma(pair), delta(pair))


def angle_error(pair: Perturbation) -> float:
    """The error in the angle between the top subspaces of M and of M + E."""
    values = pair.eigenpairs[0]
    return pair.noise / max(float(values[pair.r - 1] - values[pair.r]), pair.noise, 1e-300)


def tangents(pair: Perturbation) -> Array:
    if pair.P is None:
        raise Inapplicable("P does not exist: the two subspaces meet at a right angle")
    return pair.P


def separated(pair: Perturbation) -> Obstacle | None:
    return exceeds(delta(pair), 2 * gamma(pair), ("δ", "2γ"))


def _size(pair: Perturbation) -> float:
    return float(abs(pair.perturbed).max())


@claim(
    "lemma4", "The top subspace of M + E is a small tilt of M's", "‖P‖_F ≤ 2γ/δ", given=[separated]
)
def lemma(pair: Perturbation) -> Pair:
    return None if pair.P is None else _tilt(pair), tilt_bound(pair)


def _tilt(pair: Perturbation) -> Estimate:
    size = float(np.linalg.norm(tangents(pair)))
    return Estimate(size, angle_error(pair) * (1 + size * size))


def _residual(pair: Perturbation) -> float:
    """What rounding may do to either side of the Riccati equation."""
    return pair.noise * (1 + _tilt(pair).value) ** 2


@claim(
    "lemma4.riccati",
    "Invariance is a quadratic equation for P",
    "T(P) = P(M + E)₁₁ − (M + E)₂₂P equals E₂₁ − PE₁₂P",
    given=[separated],
    identity=True,
    scale=_size,
)
def riccati(pair: Perturbation) -> Sides:
    equation, P = Riccati(pair), tangents(pair)
    return entries(equation.left(P), equation.right(P), _residual(pair))


@claim(
    "lemma4.stretch",
    "The linear part T stretches by at least δ",
    "δ‖P‖_F ≤ ‖T(P)‖_F",
    given=[separated],
    scale=_size,
)
def stretch(pair: Perturbation) -> Pair:
    image = Riccati(pair).left(tangents(pair))
    return delta(pair) * _tilt(pair), Estimate(np.linalg.norm(image), _residual(pair))


@claim(
    "lemma4.ball",
    "S(Z) = T⁻¹(E₂₁ − ZE₁₂Z) keeps a small Z small; here Z = P = S(P)",
    "‖P‖_F ≤ γ(1 + ‖P‖_F²)/δ",
    given=[separated],
)
def ball(pair: Perturbation) -> Pair:
    return _tilt(pair), over(gamma(pair) * (1 + _tilt(pair) ** 2), delta(pair))


@claim(
    "lemma4.contraction",
    "S brings matrices closer together; here 0 and P",
    "‖S(0) − P‖_F ≤ (2γ/δ)² ‖P‖_F",
    given=[separated],
)
def contraction(pair: Perturbation) -> Pair:
    P, bound = tangents(pair), tilt_bound(pair)
    if bound is None:
        return None, None
    distance = np.linalg.norm(Riccati(pair).step(0 * P) - P)
    return Estimate(distance, _residual(pair) / pair.delta), bound**2 * _tilt(pair)


@claim(
    "lemma4.invariant",
    "Φ′ = (Φ + Φ̄P)(I + PᵀP)^(−1/2) spans an invariant subspace",
    "(M + E)Φ′ = Φ′ · Φ′ᵀ(M + E)Φ′",
    given=[separated],
    identity=True,
    scale=_size,
)
def invariant(pair: Perturbation) -> Sides:
    return _invariance(pair, tilted(tangents(pair)))


@claim(
    "lemma4.complement",
    "So does its complement, Φ̄′ = (Φ̄ − ΦPᵀ)(I + PPᵀ)^(−1/2)",
    "(M + E)Φ̄′ = Φ̄′ · Φ̄′ᵀ(M + E)Φ̄′",
    given=[separated],
    identity=True,
    scale=_size,
)
def complement(pair: Perturbation) -> Sides:
    """With P = U tan(θ) Vᵀ, Φ̄′ is −V sin(θ) Uᵀ over I − U(1 − cos θ)Uᵀ."""
    U, tan, Vt = np.linalg.svd(tangents(pair), full_matrices=False)
    cos = 1 / np.hypot(1, tan)
    above, below = -(Vt.T * (tan * cos)) @ U.T, np.eye(len(U)) - (U * (1 - cos)) @ U.T
    return _invariance(pair, np.vstack([above, below]))


def _invariance(pair: Perturbation, basis: Array) -> Sides:
    image = pair.perturbed @ basis
    error = pair.noise * (1 + float(np.linalg.norm(tangents(pair))))
    return entries(image, basis @ (basis.T @ image), error)


@claim(
    "lemma4.unique",
    "Any other invariant subspace has a direction of Φ̄′, too far from Φ for so small a P",
    "‖ΦᵀΦ̄′‖₂ ≤ 1/√(1 + (2γ/δ)²)",
    given=[separated],
)
def unique(pair: Perturbation) -> Pair:
    cosine = np.linalg.norm(pair.eigenpairs[1][: pair.r, pair.r :], 2)
    bound = tilt_bound(pair)
    least = None if bound is None else 1 / (1 + bound**2) ** 0.5
    return Estimate(float(cosine), angle_error(pair)), least


@claim(
    "lemma4.top",
    "The eigenvalues on Φ′ stay above those on Φ̄′",
    "δ − 2γ‖P‖_F ≤ the gap of M + E",
    given=[separated],
    scale=_size,
)
def top(pair: Perturbation) -> Pair:
    last, following = pair.eigenpairs[0][pair.r - 1 : pair.r + 1]
    return delta(pair) - 2 * gamma(pair) * _tilt(pair), Estimate(last - following, 2 * pair.noise)
