"""Beyond the appendix: Nyström's error falls like 1/m on all data, with no eigengap.

τ₁ and τ₂ are the least τ ≥ 0 with L_N ⪯ 2L_m + τ and with L_m ⪯ 2L_N + τ, so the steps that use
them hold for any landmarks. Chance enters only where they are bounded, with δ = 0.05 throughout.
"""

import numpy as np

from kernelviz.numerics.approximation.leverage import BY_SCORES, DELTA, chernoff_factor
from kernelviz.numerics.linalg.symmetric import EPS, gram_distance
from kernelviz.numerics.spectrum.spectra import padded
from kernelviz.proofs.ledger.checks import Sides, entries
from kernelviz.proofs.ledger.claims import Inapplicable, Obstacle, Pair, Undecided, claim
from kernelviz.proofs.ledger.estimate import Estimate, maximum
from kernelviz.proofs.subjects.gapless import Gapless
from kernelviz.proofs.subjects.quantities import (
    bounded,
    matrix_scale,
    of_case,
    on_rows,
    operator_scale,
    uniform,
)

SCORED_ROWS = 50
ON_ROWS, BOUNDED, UNIFORM = of_case(on_rows), of_case(bounded), of_case(uniform)
OPERATOR, MATRIX = of_case(operator_scale), of_case(matrix_scale)
ONCE, TWICE = (f"With probability {1 - misses * DELTA:g}" for misses in (1, 2))


def whole_rank(task: Gapless) -> Obstacle | None:
    case = task.case
    if case.mu_hat[-1] <= max(case.m, 8) * EPS * case.mu_hat[0]:
        return None
    return Inapplicable(f"needs the whole rank of K̂, and r = {case.r} is less")


def by_scores(task: Gapless) -> Obstacle | None:
    if task.case.approx.method == BY_SCORES:
        return None
    return Inapplicable("needs landmarks drawn by exact scores, as kv.Leverage draws them")


def _floor(task: Gapless) -> Estimate:
    """λ_{r+1}."""
    return task.n * task.case.mu(task.case.r + 1)


def _probe(task: Gapless) -> tuple[float, float]:
    """The level τ = 1/m at which the steps about scores are taken, and a score's error there."""
    tau, case = 1 / task.m, task.case
    return tau, task.n * case.noise / tau + case.noise * case.sample.peak / tau**2


@claim(
    "no_gap",
    "For any landmarks, with τ the least for which L_N ⪯ 2L_m + τ and L_m ⪯ 2L_N + τ",
    "‖K − K̂_r‖₂ ≤ 4λ_{r+1} + 3Nτ",
    given=[ON_ROWS],
    scale=MATRIX,
)
def theorem(task: Gapless) -> Pair:
    return task.case.error, 4 * _floor(task) + 3 * task.n * maximum(task.missed, task.overdrawn)


@claim(
    "no_gap.projection",
    "The error is the part of L_N that the landmarks' projection leaves out",
    "‖K − K̂_r‖₂ = N ‖(I − Ĥ_r) L_N (I − Ĥ_r)‖₂",
    given=[ON_ROWS],
    identity=True,
    scale=MATRIX,
)
def projection(task: Gapless) -> Pair:
    case, operator = task.case, task.left_out
    if not case.dense:
        return case.error, task.n * operator
    by_matrices = gram_distance(case.sample.K, case.approx.Z)
    return Estimate(by_matrices, case.matrix_noise), task.n * operator


@claim(
    "no_gap.cover",
    "Where L_m is small L_N is small too; τ₁ is the least τ with L_N ⪯ 2L_m + τ",
    "‖K − K̂_r‖₂/N ≤ 2λ̂_{r+1}/m + τ₁",
    given=[ON_ROWS],
    scale=OPERATOR,
)
def cover(task: Gapless) -> Pair:
    return task.case.error / task.n, 2 * task.next_hat + task.missed


@claim(
    "no_gap.eigenvalue",
    "Eigenvalues keep the order (Weyl); τ₂ is the least τ with L_m ⪯ 2L_N + τ",
    "λ̂_{r+1}/m ≤ 2λ_{r+1}/N + τ₂",
    given=[ON_ROWS],
    scale=OPERATOR,
)
def eigenvalue(task: Gapless) -> Pair:
    return task.next_hat, 2 * _floor(task) / task.n + task.overdrawn


@claim(
    "no_gap.score",
    f"A point's leverage score, by matrices and by operators (τ = 1/m, up to {SCORED_ROWS} rows)",
    "N [K(K + NτI)⁻¹]ᵢᵢ = ⟨κ(xᵢ,·), (L_N + τ)⁻¹ κ(xᵢ,·)⟩",
    identity=True,
    scale=lambda task: task.m * task.case.sample.peak,
)
def score(task: Gapless) -> Sides:
    if not task.case.dense:
        raise Undecided("needs K and a solve with it, which are made only for small samples")
    (tau, error), n, K = _probe(task), task.n, task.case.sample.K
    rows = slice(None, None, -(-n // SCORED_ROWS))
    by_matrices = n * np.linalg.solve(K + n * tau * np.eye(n), K[:, rows])[rows].diagonal()
    return entries(by_matrices, task.leverage.scores(tau)[rows], error)


@claim("no_gap.largest", "No score passes 1/τ (at τ = 1/m)", "d ≤ 1/τ", given=[BOUNDED])
def largest(task: Gapless) -> Pair:
    tau, error = _probe(task)
    return Estimate(task.leverage.largest(tau), error), 1 / tau


@claim(
    "no_gap.dimension",
    "The effective dimension is the mean score, and d is the largest (at τ = 1/m)",
    "tr K(K + NτI)⁻¹ ≤ d",
    scale=lambda task: task.m * task.case.sample.peak,
)
def dimension(task: Gapless) -> Pair:
    tau, error = _probe(task)
    return task.leverage.dimension(tau), Estimate(task.leverage.largest(tau), error)


@claim(
    "no_gap.chernoff",
    f"{TWICE}, both orders hold at the least τ with m ≥ 8(d + 1) ln(N/δ) (matrix Chernoff)",
    "max(τ₁, τ₂) ≤ τ",
    given=[UNIFORM],
    chance=True,
    scale=OPERATOR,
)
def chernoff(task: Gapless) -> Pair:
    tau = task.level()
    return maximum(task.missed, task.overdrawn), tau


@claim(
    "no_gap.whole",
    f"{ONCE}, at the whole rank and that τ",
    "‖K − K̂_m‖₂ ≤ Nτ",
    given=[UNIFORM, whole_rank],
    chance=True,
    scale=MATRIX,
)
def whole(task: Gapless) -> Pair:
    return task.case.error, task.n * task.level()


@claim(
    "no_gap.rate",
    f"{TWICE}, on all data and at any rank",
    "‖K − K̂_r‖₂ ≤ 4λ_{r+1} + 48 N ln(N/δ)/m",
    given=[UNIFORM, BOUNDED],
    chance=True,
    scale=MATRIX,
)
def rate(task: Gapless) -> Pair:
    return task.case.error, 4 * _floor(task) + 6 * task.n * chernoff_factor(task.n) / task.m


@claim(
    "no_gap.lower",
    "m landmarks give a rank of m at most; for m + 1 equal, distant spots the left is N/(m + 1)",
    "λ_{m+1} ≤ ‖K − K̂_r‖₂",
    scale=MATRIX,
)
def lower(task: Gapless) -> Pair:
    case = task.case
    beyond = padded(case.whole_spectrum, task.m + 1)[-1]
    return task.n * Estimate(beyond, case.noise), case.error


@claim(
    "no_gap.leverage",
    f"{ONCE}, drawing by scores lets the effective dimension stand for d in τ",
    "‖K − K̂_m‖₂ ≤ Nτ",
    given=[by_scores, whole_rank],
    chance=True,
    scale=MATRIX,
)
def leverage(task: Gapless) -> Pair:
    return task.case.error, task.n * task.level(by_scores=True)
