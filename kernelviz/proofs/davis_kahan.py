"""The classical bound on the same angles as Lemma 3's; it is not in the appendix.

C. Davis and W. M. Kahan, "The rotation of eigenvectors by a perturbation. III", SIAM Journal on
Numerical Analysis 7 (1970): the sin θ theorem, with its residual bounded by h.
"""

import numpy as np

from kernelviz.proofs.ledger.claims import Obstacle, Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.quantities import Quantities, exceeds, over


def _sines(case: Quantities) -> Estimate:
    return Estimate(np.linalg.norm(case.approx.A[case.r :]), case.skew)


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
