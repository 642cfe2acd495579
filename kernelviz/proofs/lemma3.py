"""Lemma 3: if Δ > 3h, the landmarks' top eigenfunctions are a small tilt P of the data's."""

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.perturbation.tilt import tilted
from kernelviz.proofs import lemma4
from kernelviz.proofs.ledger.checks import Sides, entries
from kernelviz.proofs.ledger.claims import Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.quantities import Quantities, on_rows, operator_scale, over, wide_gap

ASSUMED = on_rows, wide_gap
ROOT2 = 2**0.5


def _delta(case: Quantities) -> Estimate:
    pair = case.perturbation
    return case.gap - case.length(pair.E11) - case.length(pair.E22)


def _gamma(case: Quantities) -> Estimate:
    return Estimate(case.perturbation.gamma, case.noise)


def _repaired(case: Quantities) -> Estimate | None:
    return over(ROOT2 * case.h, case.gap - ROOT2 * case.h)


def _squared_scale(case: Quantities) -> float:
    return case.sample.peak**2


@claim("lemma3", "The tilt is small when the gap is wide", "‖P‖_F ≤ 2h/(Δ − h)", given=ASSUMED)
def lemma(case: Quantities) -> Pair:
    return case.P_frobenius, case.p


@claim(
    "lemma3.expansion",
    "Each φ̂ⱼ lies in the span of the φᵢ, so its coordinates aⱼ (column j of A) keep its length",
    "aᵢᵀaⱼ = ⟨φ̂ᵢ, φ̂ⱼ⟩",
    given=[on_rows],
    identity=True,
)
def expansion(case: Quantities) -> Sides:
    return entries(case.A.T @ case.A, np.eye(case.r), case.skew)


@claim(
    "lemma3.eigenvectors",
    "Those coordinates are eigenvectors of L_m's matrix M + E",
    "(M + E) aⱼ = (λ̂ⱼ/m) aⱼ",
    given=[on_rows],
    identity=True,
    scale=operator_scale,
)
def eigenvectors(case: Quantities) -> Sides:
    A, error = case.A, case.noise * (1 + (case.mu_hat[0] / case.mu_hat[-2]) ** 0.5)
    return entries(case.perturbation.perturbed @ A, A * case.mu_hat[:-1], error)


@claim(
    "lemma3.distance",
    "E is the matrix of L_m − L_N, so its Frobenius norm is h",
    "‖E‖_F² = mean K² − 2 mean K_b² + mean K̂²",
    given=[on_rows],
    identity=True,
    scale=_squared_scale,
)
def distance(case: Quantities) -> Pair:
    return case.h**2, case.h2_by_kernel


@claim(
    "lemma3.blocks",
    "The blocks of E share h between them",
    "‖E₁₁‖² + ‖E₂₂‖² + 2γ² = h²",
    identity=True,
    scale=_squared_scale,
)
def blocks(case: Quantities) -> Pair:
    pair = case.perturbation
    diagonal = case.length(pair.E11) ** 2 + case.length(pair.E22) ** 2
    return diagonal + 2 * _gamma(case) ** 2, case.h2_by_kernel


@claim("lemma3.gamma", "The off-diagonal block is no larger than E", "γ ≤ h", scale=operator_scale)
def gamma(case: Quantities) -> Pair:
    return _gamma(case), case.h


@claim(
    "lemma3.delta.printed",
    "As printed: the diagonal blocks take at most h from the gap",
    "Δ − h ≤ δ",
    given=ASSUMED,
)
def delta_printed(case: Quantities) -> Pair:
    return case.gap - case.h, _delta(case)


@claim(
    "lemma3.delta",
    "The diagonal blocks take at most √2·h from the gap",
    "Δ − √2·h ≤ δ",
    scale=operator_scale,
)
def delta(case: Quantities) -> Pair:
    return case.gap - ROOT2 * case.h, _delta(case)


@claim(
    "lemma3.room",
    "Lemma 4's hypothesis δ > 2γ has room to spare",
    "Δ − 2h ≤ δ − 2γ",
    scale=operator_scale,
)
def room(case: Quantities) -> Pair:
    return case.gap - 2 * case.h, _delta(case) - 2 * _gamma(case)


@claim("lemma3.ratio", "Lemma 4's bound, in terms of h", "2γ/δ ≤ √2·h/(Δ − √2·h)", given=ASSUMED)
def ratio(case: Quantities) -> Pair:
    return over(2 * _gamma(case), _delta(case)), _repaired(case)


@claim(
    "lemma3.constant",
    "The repaired bound is within the printed one",
    "√2·h/(Δ − √2·h) ≤ 2h/(Δ − h)",
    given=ASSUMED,
)
def constant(case: Quantities) -> Pair:
    return _repaired(case), case.p


@claim(
    "lemma3.weyl",
    "No eigenvalue up to the (r + 1)-th moves by more than h (Weyl)",
    "max |λ̂ᵢ/m − λᵢ/N| ≤ h",
    scale=operator_scale,
)
def weyl(case: Quantities) -> Pair:
    moved = abs(case.mu_hat - case.approx.frame.values[: case.r + 1]).max()
    return Estimate(moved, case.noise), case.h


@claim(
    "lemma3.top",
    "Lemma 4's subspace is the one that φ̂₁, …, φ̂_r span",
    "P of Lemma 4 = A₂A₁⁻¹",
    given=ASSUMED,
    identity=True,
)
def top(case: Quantities) -> Sides:
    error = _angle_error(case) * (1 + float(np.vdot(case.P, case.P)))
    return entries(lemma4.tangents(case.perturbation), case.P, error)


def _angle_error(case: Quantities) -> float:
    return case.skew + lemma4.angle_error(case.perturbation)


def _formula(case: Quantities) -> Array:
    """The coordinates of (Φ + Φ̄P)(I + PᵀP)^(−1/2)."""
    return tilted(lemma4.tangents(case.perturbation))


@claim(
    "lemma3.basis.printed",
    "As printed: the formula gives the φ̂ⱼ themselves (signs aligned)",
    "‖Θ − (Φ + Φ̄P)(I + PᵀP)^(−1/2)‖_F = 0",
    given=ASSUMED,
    identity=True,
)
def basis_printed(case: Quantities) -> Pair:
    A, formula = case.A, _formula(case)
    aligned = A * np.copysign(1.0, np.einsum("ij,ij->j", A, formula))
    spacings = -np.diff([case.mu_hat, case.approx.frame.values[: case.r + 1]])
    swivel = 2 * case.r * case.noise / max(spacings.min(), case.noise)  # of single eigenvectors
    return Estimate(np.linalg.norm(aligned - formula), _angle_error(case) + swivel), 0.0


@claim(
    "lemma3.basis",
    "The formula gives the φ̂ⱼ up to an r × r orthogonal matrix O",
    "‖Θ − (Φ + Φ̄P)(I + PᵀP)^(−1/2) O‖_F = 0",
    given=ASSUMED,
    identity=True,
)
def basis(case: Quantities) -> Pair:
    A, formula = case.A, _formula(case)
    left, _, right = np.linalg.svd(formula.T @ A)
    return Estimate(np.linalg.norm(A - formula @ left @ right), case.r * _angle_error(case)), 0.0
