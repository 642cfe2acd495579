"""Theorem 3: the matrix error ‖K_r − K̂_r‖₂ is N times an operator norm.

Left sides come from K, K_b and K̂, right sides from operators in the eigenfunctions' coordinates.
Steps about a maximum are taken at the unit vector u that attains it, with f = Σ uᵢ κ(xᵢ,·).
"""

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.linalg.symmetric import spectral_norm, triangular
from kernelviz.numerics.spectrum.spectra import Complete
from kernelviz.proofs.ledger.checks import Sides, entries
from kernelviz.proofs.ledger.claims import Pair, Undecided, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.matrices import routes, same
from kernelviz.proofs.subjects.quantities import Quantities, matrix_scale, operator_scale

WHOLE_ROWS = 2000  # up to here K is formed, for the steps that use all of its eigenvectors


def _both_families(case: Quantities) -> Array:
    """The coordinates of φ₁, …, φ_r, then of φ̂₁, …, φ̂_r. They span the range of ΔH."""
    return np.hstack([np.eye(len(case.A), case.r), case.A])


def _coordinates(case: Quantities) -> Array:
    """√λⱼ Vᵢⱼ for every λⱼ > 0."""
    spectrum = case.sample.spectrum
    if case.n > WHOLE_ROWS or not isinstance(spectrum, Complete):
        raise Undecided(f"needs K and all its eigenvectors, formed up to N = {WHOLE_ROWS:,}")
    return spectrum.coordinates(slice(None), spectrum.rank)


@claim(
    "theorem3",
    "The matrix error is N times the operator error",
    "‖K_r − K̂_r‖₂ = N ‖L_N^½ ΔH L_N^½‖₂",
    identity=True,
    scale=matrix_scale,
)
def theorem(case: Quantities) -> Pair:
    return Estimate(routes(case).norm, routes(case).error), case.n * case.operator_error


@claim(
    "theorem3.entries",
    "The difference of the matrices is the difference of the projections",
    "[K_r − K̂_r]ᵢⱼ = ⟨κ(xᵢ,·), ΔH κ(xⱼ,·)⟩",
    identity=True,
    scale=matrix_scale,
)
def difference(case: Quantities) -> Sides:
    (exact, error), (hat, hat_error) = routes(case).projected, routes(case).projected_hat
    return same(routes(case).difference, exact - hat, error + hat_error)


@claim(
    "theorem3.reproducing",
    "A sum over the data is L_N, for f and g among the φⱼ and φ̂ⱼ",
    "Σᵢ f(xᵢ) g(xᵢ) = N ⟨L_N f, g⟩",
    identity=True,
    scale=matrix_scale,
)
def reproducing(case: Quantities) -> Sides:
    on_data, G = np.hstack([routes(case).U, case.approx.Z]), _both_families(case)
    stretch = 1 + (operator_scale(case) / case.mu_hat[-2]) ** 0.5
    by_operator = case.n * (G.T * case.approx.frame.values) @ G
    return entries(on_data.T @ on_data, by_operator, case.matrix_noise * stretch)


@claim(
    "theorem3.square",
    "The squared norm is a quadratic form in the f that attains it",
    "‖K_r − K̂_r‖₂² = N ⟨f, ΔH L_N ΔH f⟩",
    identity=True,
    scale=lambda case: matrix_scale(case) ** 2,
)
def square(case: Quantities) -> Pair:
    u = routes(case).attaining
    moved = _both_families(case) @ np.concatenate([u @ routes(case).U, -u @ case.approx.Z])
    length = float(case.n * case.approx.frame.values @ moved**2) ** 0.5
    return Estimate(routes(case).norm, routes(case).error) ** 2, Estimate(
        length, case.matrix_noise
    ) ** 2


@claim(
    "theorem3.expansion",
    "Each kernel function expands in the eigenfunctions (checked at every data point)",
    "κ(xᵢ,·) = Σⱼ √λⱼ Vᵢⱼ φⱼ",
    identity=True,
    scale=matrix_scale,
)
def expansion(case: Quantities) -> Sides:
    F = _coordinates(case)
    return entries(case.sample.K, F @ F.T, case.n * case.noise)


@claim(
    "theorem3.root",
    "f is √N L_N^½ g, for the g with coordinates Vᵀu",
    "‖f‖² = N ‖L_N^½ g‖²",
    identity=True,
    scale=matrix_scale,
)
def root(case: Quantities) -> Pair:
    u, F, error = routes(case).attaining, _coordinates(case), case.n * case.noise
    return Estimate(u @ case.sample.K @ u, error), Estimate(((u @ F) ** 2).sum(), error)


@claim("theorem3.unit", "That g lies in the unit ball", "‖g‖² ≤ 1")
def unit(case: Quantities) -> Pair:
    V = case.sample.eigenvectors(_coordinates(case).shape[1])
    return Estimate(((routes(case).attaining @ V) ** 2).sum(), case.noise / case.sample.peak), 1.0


@claim(
    "theorem3.operator",
    "The norm of a symmetric operator's square is the square of its norm",
    "‖L_N^½ ΔH L_N ΔH L_N^½‖₂ = ‖L_N^½ ΔH L_N^½‖₂²",
    identity=True,
    scale=lambda case: operator_scale(case) ** 2,
)
def operator(case: Quantities) -> Pair:
    mu, G = case.approx.frame.values, _both_families(case)
    outer = triangular([np.sqrt(mu)[:, None] * G]) * np.repeat([1, -1], case.r)
    squared = spectral_norm(outer @ ((G.T * mu) @ G) @ outer.T)
    return Estimate(squared, case.noise * operator_scale(case)), case.operator_error**2
