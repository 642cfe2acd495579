"""The chain from the number of landmarks to the error ‖K − K̂_r‖₂."""

import math

from kernelviz.proofs.ledger.claims import Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.quantities import (
    Quantities,
    bounded,
    matrix_scale,
    on_rows,
    uniform,
    wide_gap,
)

ASSUMED = on_rows, bounded, wide_gap


def sampling_bound(n: int, m: int) -> float:
    """t/m + √(t/m) with t = 2 ln(2N³), which h exceeds with probability at most N⁻³."""
    t = 2 * math.log(2 * n**3)
    return t / m + math.sqrt(t / m)


def error_bound(case: Quantities) -> Estimate | None:
    """λ_{r+1} plus N times Theorem 4's bound."""
    return None if case.bound is None else case.n * (case.mu(case.r + 1) + case.bound)


@claim(
    "chain",
    "The whole error, bounded from Δ, h and λ_{r+1} alone",
    "‖K − K̂_r‖₂ ≤ λ_{r+1} + 2Np · max(p, √(λ_{r+1}/N))",
    given=ASSUMED,
    scale=matrix_scale,
)
def chain(case: Quantities) -> Pair:
    return case.error, error_bound(case)


@claim(
    "chain.sampling",
    "With probability 1 − N⁻³, uniform landmarks bring L_m near L_N (Smale and Zhou)",
    "h ≤ t/m + √(t/m), t = 2 ln(2N³)",
    given=[uniform, bounded],
    chance=True,
)
def sampling(case: Quantities) -> Pair:
    return case.h, sampling_bound(case.n, case.m)


@claim(
    "chain.triangle",
    "The error is at most the best of rank r plus the subspace error",
    "‖K − K̂_r‖₂ ≤ λ_{r+1} + ‖K_r − K̂_r‖₂",
    scale=matrix_scale,
)
def triangle(case: Quantities) -> Pair:
    return case.error, case.n * case.mu(case.r + 1) + case.subspace_error


@claim(
    "chain.floor",
    "No matrix of rank r does better than K_r (Eckart and Young)",
    "λ_{r+1} ≤ ‖K − K̂_r‖₂",
    scale=matrix_scale,
)
def floor(case: Quantities) -> Pair:
    return case.n * case.mu(case.r + 1), case.error
