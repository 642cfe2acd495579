"""Theorem 4: with a wide gap, the operator error is of second order in the tilt.

Only the theorem itself and its last step need Δ > 3h; the others need only that P exists. They are
taken at the unit vector u = (u_a, u_b) that makes uᵀDBDu largest.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.linalg.symmetric import EPS
from kernelviz.proofs.ledger.checks import Sides
from kernelviz.proofs.ledger.claims import Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate, maximum
from kernelviz.proofs.subjects.matrices import Gram, routes, same
from kernelviz.proofs.subjects.quantities import (
    Quantities,
    bounded,
    has_P,
    on_rows,
    operator_scale,
    wide_gap,
)

ASSUMED = on_rows, bounded, wide_gap


class Blocks(NamedTuple):
    """B from P alone, and what the proof measures on it. All have the relative error `error`."""

    B: Gram
    largest: float  # of uᵀDBDu
    u_a: float  # ‖u_a‖
    u_b: float
    three_terms: float
    diagonal: float  # ‖PQPᵀ‖₂
    cross: float  # ‖QPᵀ‖₂
    error: float


_blocks: WeakKeyDictionary[Quantities, Blocks] = WeakKeyDictionary()


def blocks_of(case: Quantities) -> Blocks:
    if case not in _blocks:
        _blocks[case] = _measure(case)
    return _blocks[case]


def _measure(case: Quantities) -> Blocks:
    """With P = U tan(θ) Vᵀ: PᵀPQ = V sin²θ Vᵀ, QPᵀ = V sinθ cosθ Uᵀ, PQPᵀ = U sin²θ Uᵀ."""
    r, D = case.r, np.sqrt(case.approx.frame.values)[:, None]
    U, tan, Vt = np.linalg.svd(case.P, full_matrices=False)
    cos = 1 / np.hypot(1, tan)
    sin = tan * cos
    above, below = np.vstack([Vt.T, 0 * U]), np.vstack([0 * Vt.T, U])
    B = Gram(above) - Gram(above * cos + below * sin)
    largest, u = Gram(D * B.factor, signs=B.signs).extreme
    a, b = float(np.linalg.norm(u[:r])), float(np.linalg.norm(u[r:]))
    DV, DU = D[:r] * Vt.T, D[r:] * U
    terms = a**2 * _norm(DV * sin) ** 2 + b**2 * _norm(DU * sin) ** 2
    terms += 2 * a * b * _norm((DV * (sin * cos)) @ DU.T)
    error = 64 * EPS * (r + float(tan[0]))
    return Blocks(B, largest, a, b, terms, _norm(U * sin) ** 2, _norm(U * (sin * cos)), error)


def _norm(matrix: Array) -> float:
    return float(np.linalg.norm(matrix, 2))


def _operator(case: Quantities, value: float) -> Estimate:
    """A number measured on DBD."""
    return Estimate(value, case.noise + blocks_of(case).error * operator_scale(case))


def _tilt(case: Quantities) -> Estimate:
    """‖P‖₂, for the steps that have no sides without it."""
    assert case.P is not None and case.P_spectral is not None
    return case.P_spectral


def _two_terms(case: Quantities) -> tuple[Estimate, Estimate]:
    tilt, top, rest = _tilt(case), case.mu(1), case.mu(case.r + 1)
    return top * tilt**2, (top * rest) ** 0.5 * tilt


def _split(case: Quantities) -> Estimate:
    return Estimate((blocks_of(case).u_a + blocks_of(case).u_b) ** 2, 64 * EPS)


@claim(
    "theorem4",
    "With a wide gap the operator error is small; p is Lemma 3's bound",
    "‖L_N^½ ΔH L_N^½‖₂ ≤ 2p · max(p, √(λ_{r+1}/N))",
    given=ASSUMED,
    scale=operator_scale,
)
def theorem(case: Quantities) -> Pair:
    return case.operator_error, case.bound


@claim(
    "theorem4.maximum",
    "The norm is attained on the positive side",
    "‖L_N^½ ΔH L_N^½‖₂ = max ⟨f, L_N^½ ΔH L_N^½ f⟩",
    identity=True,
    scale=operator_scale,
)
def positive_side(case: Quantities) -> Pair:
    D, A = np.sqrt(case.approx.frame.values)[:, None], case.A
    largest, _ = (Gram(D * np.eye(len(D), case.r)) - Gram(D * A)).extreme
    return case.operator_error, Estimate(largest, case.operator_noise)


@claim(
    "theorem4.blocks",
    "In coordinates ΔH is a matrix B made of P alone; Q = (I + PᵀP)⁻¹",
    "diag(I, 0) − AAᵀ = [[PᵀPQ, −QPᵀ], [−PQ, −PQPᵀ]]",
    given=[on_rows],
    identity=True,
)
def blocks(case: Quantities) -> Sides:
    A, found = case.A, blocks_of(case)
    return same(Gram(np.eye(len(A), case.r)) - Gram(A), found.B, case.skew + found.error)


@claim(
    "theorem4.quadratic",
    "So the matrix error is a quadratic form, with D = diag √(λᵢ/N)",
    "‖K_r − K̂_r‖₂/N = max uᵀDBDu",
    given=[on_rows],
    identity=True,
    scale=operator_scale,
)
def quadratic(case: Quantities) -> Pair:
    largest = _operator(case, blocks_of(case).largest)
    return Estimate(routes(case).norm, 2 * routes(case).error) / case.n, largest


@claim(
    "theorem4.split",
    "Each block of the form is bounded by its norm",
    "uᵀDBDu ≤ ‖u_a‖²‖D_aPᵀPQD_a‖ + ‖u_b‖²‖D_bPQPᵀD_b‖ + 2‖u_a‖‖u_b‖‖D_aQPᵀD_b‖",
    given=[on_rows],
    scale=operator_scale,
)
def split(case: Quantities) -> Pair:
    found = blocks_of(case)
    return _operator(case, found.largest), _operator(case, found.three_terms)


@claim(
    "theorem4.diagonal",
    "The diagonal blocks are of second order",
    "‖PQPᵀ‖₂ ≤ ‖P‖₂²",
    given=[on_rows],
)
def diagonal(case: Quantities) -> Pair:
    return Estimate(blocks_of(case).diagonal, blocks_of(case).error), _tilt(case) ** 2


@claim("theorem4.cross", "The cross block is of first order", "‖QPᵀ‖₂ ≤ ‖P‖₂", given=[on_rows])
def cross(case: Quantities) -> Pair:
    return Estimate(blocks_of(case).cross, blocks_of(case).error), _tilt(case)


@claim(
    "theorem4.largest",
    "The three terms are bounded by the largest coefficient",
    "three terms ≤ (‖u_a‖ + ‖u_b‖)² max(λ₁‖P‖₂², √(λ₁λ_{r+1}) ‖P‖₂)/N",
    given=[on_rows],
    scale=operator_scale,
)
def largest(case: Quantities) -> Pair:
    return _operator(case, blocks_of(case).three_terms), _split(case) * maximum(*_two_terms(case))


@claim("theorem4.two", "u is a unit vector", "(‖u_a‖ + ‖u_b‖)² ≤ 2", given=[on_rows])
def two(case: Quantities) -> Pair:
    return _split(case), 2.0


@claim("theorem4.trace", "No eigenvalue passes the trace", "λ₁ ≤ N", given=[bounded])
def trace(case: Quantities) -> Pair:
    return case.n * case.mu(1), case.n


@claim(
    "theorem4.tilt",
    "The operator error is bounded by the measured tilt",
    "‖L_N^½ ΔH L_N^½‖₂ ≤ 2 max(‖P‖₂², √(λ_{r+1}/N) ‖P‖₂)",
    given=[on_rows, bounded, has_P],
    scale=operator_scale,
)
def tilt(case: Quantities) -> Pair:
    return case.operator_error, None if case.P_spectral is None else case.tilt_bound(
        case.P_spectral
    )


@claim(
    "theorem4.substitute",
    "Lemma 3 replaces the measured tilt by p",
    "2 max(‖P‖₂², √(λ_{r+1}/N) ‖P‖₂) ≤ 2p · max(p, √(λ_{r+1}/N))",
    given=ASSUMED,
    scale=operator_scale,
)
def substitute(case: Quantities) -> Pair:
    return None if case.P_spectral is None else case.tilt_bound(case.P_spectral), case.bound


@claim(
    "theorem4.gapless",
    "Beyond the appendix: a sharper bound, whenever P exists",
    "‖L_N^½ ΔH L_N^½‖₂ ≤ (λ₁‖P‖₂² + √(λ₁λ_{r+1}) ‖P‖₂)/N",
    given=[on_rows, has_P],
    scale=operator_scale,
)
def gapless(case: Quantities) -> Pair:
    if case.P_spectral is None:
        return case.operator_error, None
    second, first = _two_terms(case)
    return case.operator_error, second + first
