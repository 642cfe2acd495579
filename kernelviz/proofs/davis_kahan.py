"""The classical bounds on the same angles as Lemma 3's; they are not in the appendix.

C. Davis and W. M. Kahan, "The rotation of eigenvectors by a perturbation. III", SIAM Journal on
Numerical Analysis 7 (1970): the sin θ and sin 2θ theorems, with residuals bounded by h.
"""

import numpy as np

from kernelviz.proofs.ledger.claims import Obstacle, Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.quantities import Quantities, exceeds, on_rows, operator_scale, over

ROOT2 = 2**0.5


def _sines(case: Quantities) -> Estimate:
    return Estimate(np.linalg.norm(case.A[case.r :]), case.skew)


def _next_hat(case: Quantities) -> Estimate:
    return Estimate(case.mu_hat[-1], case.noise)


def separated(case: Quantities) -> Obstacle | None:
    return exceeds(case.mu(case.r), _next_hat(case), ("λ_r/N", "λ̂_{r+1}/m"))


def some_gap(case: Quantities) -> Obstacle | None:
    return exceeds(case.gap, case.h, ("Δ", "h"))


@claim(
    "davis_kahan",
    "The sines of the angles between the two subspaces (Davis and Kahan, 1970)",
    "‖sin θ‖_F ≤ h/(λ_r/N − λ̂_{r+1}/m)",
    given=[separated],
)
def theorem(case: Quantities) -> Pair:
    return _sines(case), over(case.h, case.mu(case.r) - _next_hat(case))


@claim(
    "davis_kahan.gap",
    "With Weyl's inequality: half of Lemma 3's bound, on sines in place of tangents",
    "‖sin θ‖_F ≤ h/(Δ − h)",
    given=[some_gap],
)
def with_gap(case: Quantities) -> Pair:
    return _sines(case), over(case.h, case.gap - case.h)


def narrow_gap(case: Quantities) -> Obstacle | None:
    return exceeds(case.gap, ROOT2 * case.h, ("Δ", "√2·h"))


def _double_sines(case: Quantities) -> Estimate:
    """‖sin 2θ‖_F = 2‖A₂A₁ᵀ‖_F."""
    A, r = case.A, case.r
    return Estimate(2 * np.linalg.norm(A[r:] @ A[:r].T), 4 * case.skew)


def _sharp_bound(case: Quantities) -> Estimate | None:
    room = case.gap**2 - 2 * case.h**2
    return over(ROOT2 * case.h, case.gap + room**0.5) if room.value > 0 else None


@claim(
    "davis_kahan.reflection",
    "Reflecting in the landmarks' subspace, by R = 2Ĥ_r − I, moves L_N by at most 2h",
    "‖R L_N R − L_N‖_HS ≤ 2h",
    given=[on_rows],
    scale=operator_scale,
)
def reflection(case: Quantities) -> Pair:
    """The difference is twice the two blocks of L_N that lead into and out of that subspace."""
    A = case.A
    moved = case.whole_spectrum[:, None] * A
    error = case.operator_noise + 2 * case.skew * operator_scale(case)
    block = Estimate(np.linalg.norm(moved - A @ (A.T @ moved)), error)
    return 2 * ROOT2 * block, 2 * case.h


@claim(
    "davis_kahan.double",
    "The reflection doubles each angle, so the gap limits sin 2θ (Davis and Kahan, 1970)",
    "Δ‖sin 2θ‖_F ≤ √2·h",
    given=[on_rows],
    scale=operator_scale,
)
def double(case: Quantities) -> Pair:
    return case.gap * _double_sines(case), ROOT2 * case.h


@claim(
    "davis_kahan.acute",
    "As E grows from 0, sin 2θ never reaches 1, so every angle stays under 45°",
    "‖P‖₂ ≤ 1",
    given=[on_rows, narrow_gap],
)
def acute(case: Quantities) -> Pair:
    return case.P_spectral, 1.0


@claim(
    "davis_kahan.sharp",
    "Beyond the appendix: the sharp bound on the tilt",
    "‖P‖_F ≤ √2·h/(Δ + √(Δ² − 2h²))",
    given=[on_rows, narrow_gap],
)
def sharp(case: Quantities) -> Pair:
    return case.P_frobenius, _sharp_bound(case)


@claim(
    "davis_kahan.constant",
    "So Lemma 3's constant 2 can be lowered to 1/√2",
    "√2·h/(Δ + √(Δ² − 2h²)) ≤ h/(√2(Δ − h))",
    given=[narrow_gap],
)
def constant(case: Quantities) -> Pair:
    return _sharp_bound(case), over(case.h, ROOT2 * (case.gap - case.h))
