"""Lemma 1: keeping to the Nyström span costs the objective at most C²‖K − K̂_r‖₂/(2Nλ).

The proof bounds a maximum over α by two. Its steps are checked at the α that attains the first
maximum, the dual solution of f*_m, since that is the only point at which it uses them. Here α is
a slope of the loss, which the appendix writes as α∘y.
"""

from kernelviz.numerics.learning.machine import Machine
from kernelviz.numerics.linalg.symmetric import EPS
from kernelviz.proofs import chain
from kernelviz.proofs.ledger.checks import Sides, entries
from kernelviz.proofs.ledger.claims import Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.learning import Learning, objective_scale, optimum, steepest
from kernelviz.proofs.subjects.quantities import of_case


def _against_dual(machine: Machine, dual: Estimate) -> Pair:
    """A solver that stops short leaves the dual below the primal: that is error, not failure."""
    short = Estimate(0.0, max(machine.primal - machine.dual, 0.0))
    return Estimate(machine.primal, machine.rounding), dual + short


def _dual(task: Learning, form: Estimate) -> Estimate:
    """The dual objective at the α of f*_m, given its quadratic term."""
    return -Estimate(task.restricted.mean_conjugate, task.restricted.rounding) - form


def _alpha_norm2(task: Learning) -> Estimate:
    norm2 = task.restricted.alpha @ task.restricted.alpha
    return Estimate(norm2, task.n * EPS * norm2)


@claim(
    "lemma1",
    "The Nyström span costs the objective little when K̂_r is near K",
    "ℒ(f*_m) − ℒ(f*_N) ≤ C²‖K − K̂_r‖₂/(2Nλ)",
    scale=objective_scale,
)
def lemma(task: Learning) -> Pair:
    return task.objective_gap, task.bound(task.case.error)


@claim(
    "lemma1.printed",
    "As printed, with C in place of C²",
    "ℒ(f*_m) − ℒ(f*_N) ≤ C‖K − K̂_r‖₂/(2Nλ)",
)
def printed(task: Learning) -> Pair:
    return task.objective_gap, task.bound(task.case.error) / task.C


@claim(
    "lemma1.lower",
    "A smaller space cannot do better",
    "0 ≤ ℒ(f*_m) − ℒ(f*_N)",
    scale=objective_scale,
)
def lower(task: Learning) -> Pair:
    return 0.0, task.objective_gap


@claim(
    "lemma1.conjugate",
    "The loss is its highest tangent line, at each z = f*_m(xᵢ)",
    "ℓ(z, y) = αz − ℓ*(α) at α = ℓ′(z, y)",
    identity=True,
)
def conjugate(task: Learning) -> Sides:
    loss, y, z = task.labels.loss, task.labels.y, task.restricted.values
    alpha = loss.slope(z, y)
    error = 32 * EPS * (1 + steepest(task.labels, z) * float((abs(z) + abs(y)).max()))
    return entries(loss(z, y), alpha * z - loss.conjugate(alpha, y), error)


@claim(
    "lemma1.dual",
    "The whole problem meets its dual",
    "ℒ(f*_N) = max_α −mean ℓ*(αᵢ) − αᵀKα/(2λN²)",
    identity=True,
    scale=objective_scale,
)
def dual(task: Learning) -> Pair:
    return _against_dual(task.full, Estimate(task.full.dual, task.full.rounding))


@claim(
    "lemma1.dual_nystrom",
    "The restricted problem meets the same dual with K̂_r for K",
    "ℒ(f*_m) = max_α −mean ℓ*(αᵢ) − αᵀK_bK̂†K_bᵀα/(2λN²)",
    identity=True,
    scale=objective_scale,
)
def dual_nystrom(task: Learning) -> Pair:
    return _against_dual(task.restricted, _dual(task, task.kept_form))


@claim(
    "lemma1.split",
    "At that dual's best α, add and subtract K",
    "ℒ(f*_m) = −mean ℓ*(αᵢ) − αᵀKα/(2λN²) + αᵀ(K − K̂_r)α/(2λN²)",
    identity=True,
    scale=objective_scale,
)
def split(task: Learning) -> Pair:
    return optimum(task.restricted), _dual(task, task.whole_form) + task.missed_form


@claim(
    "lemma1.feasible",
    "That α does no better in the whole dual than the whole dual's own best",
    "−mean ℓ*(αᵢ) − αᵀKα/(2λN²) ≤ ℒ(f*_N)",
    scale=objective_scale,
)
def feasible(task: Learning) -> Pair:
    return _dual(task, task.whole_form), optimum(task.full)


@claim(
    "lemma1.remainder",
    "So the objective gap is at most the term left over",
    "ℒ(f*_m) − ℒ(f*_N) ≤ αᵀ(K − K̂_r)α/(2λN²)",
    scale=objective_scale,
)
def remainder(task: Learning) -> Pair:
    return task.objective_gap, task.missed_form


@claim(
    "lemma1.spectral",
    "A quadratic form is at most the spectral norm times ‖α‖²",
    "αᵀ(K − K̂_r)α/(2λN²) ≤ ‖α‖²‖K − K̂_r‖₂/(2λN²)",
    scale=objective_scale,
)
def spectral(task: Learning) -> Pair:
    return task.missed_form, _alpha_norm2(task) * task.case.error / (2 * task.lam * task.n**2)


@claim("lemma1.slope", "Each αᵢ is a slope of the loss", "max |αᵢ| ≤ C", scale=lambda task: task.C)
def slope(task: Learning) -> Pair:
    return abs(task.restricted.alpha).max(), task.C


@claim(
    "lemma1.alpha",
    "Squaring those N slopes gives C², not C",
    "‖α‖² ≤ NC²",
    scale=lambda task: task.n * task.C**2,
)
def alpha(task: Learning) -> Pair:
    return _alpha_norm2(task), task.n * task.C**2


@claim(
    "chain.objective",
    "The objective gap, bounded from Δ, h and λ_{r+1} alone",
    "ℒ(f*_m) − ℒ(f*_N) ≤ C²/(2λ) · (λ_{r+1}/N + 2p · max(p, √(λ_{r+1}/N)))",
    given=[of_case(hypothesis) for hypothesis in chain.ASSUMED],
    scale=objective_scale,
)
def objective(task: Learning) -> Pair:
    _, bound = task.C, chain.error_bound(task.case)
    return task.objective_gap, None if bound is None else task.bound(bound)
