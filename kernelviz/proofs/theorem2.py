"""Theorem 2: f*_m has at most three times the excess risk of f*_N, plus three small terms.

On a finite population every step but one is an inequality between known numbers. That one, and the
theorem, hold with some probability and for constants that the appendix leaves open: they get no
verdict from one draw, and no right side until the user proposes a constant.
"""

import math
from typing import cast

import numpy as np

from kernelviz.numerics.learning.machine import Machine
from kernelviz.numerics.learning.population import Member
from kernelviz.proofs.ledger.checks import number
from kernelviz.proofs.ledger.claims import Inapplicable, Obstacle, Pair, Undecided, claim
from kernelviz.proofs.ledger.estimate import Estimate, maximum
from kernelviz.proofs.subjects import quantities, risks
from kernelviz.proofs.subjects.learning import Deviation, Risk, objective_scale


def bounded(risk: Risk) -> Obstacle | None:
    return quantities.bounded(cast(quantities.Quantities, risk.population))


def small_at_zero(risk: Risk) -> Obstacle | None:
    labels = risk.population.labels
    worst = float(labels.loss(np.zeros_like(labels.y), labels.y).max())
    return None if worst <= 1 else Inapplicable(f"needs ℓ(0, y) ≤ 1, but it reaches {worst:.4g}")


def small_epsilon(risk: Risk) -> Obstacle | None:
    if risk.population.has_mu and risk.epsilon > 1:
        return Inapplicable(f"needs ε ≤ 1, but ε = {risk.epsilon:.4g}")
    return None


def moderate_lam(risk: Risk) -> Obstacle | None:
    if risk.lam > 1:
        return Inapplicable(f"needs λ ≤ 1, but λ = {risk.lam:g}")
    if risk.population.has_mu and risk.lam < 16 * risk.epsilon**2 * math.exp(-2 * risk.learning.n):
        return Inapplicable(f"needs 16ε²e^(−2N) ≤ λ, but λ = {risk.lam:g}")
    return None


def bounded_slope(risk: Risk) -> None:
    _ = risk.learning.C


ASSUMED = bounded_slope, bounded, small_at_zero, small_epsilon, moderate_lam


def _open(name: str, subject: Deviation, needed: float) -> Undecided:
    own = isinstance(subject, Risk) and subject.own
    where = "with the data as their own population" if own else "on this draw"
    enough = f"any {name} ≥ {number(0.0 if needed < 1e-9 else needed, 3)} would do"
    return Undecided(f"a matter of probability, and the proof gives no {name}; {where}, {enough}")


def _proposed_C2(risk: Risk) -> Obstacle | None:
    _ = risk.epsilon
    return _open("C₂", risk, risk.draw.constant) if risk.draw.C2 is None else None


def _proposed_C1(subject: Deviation) -> Obstacle | None:
    pair = subject.pair
    return _open("C₁", subject, pair.anchored_constant) if pair.C1 is None else None


def _proposed_printed_C1(subject: Deviation) -> Obstacle | None:
    pair = subject.pair
    return _open("C₁", subject, pair.printed_constant) if pair.C1 is None else None


def _of_draws(subject: Deviation) -> Obstacle | None:
    """The theorem's hypotheses, where the pair comes from a draw."""
    found = (hypothesis(subject) for hypothesis in ASSUMED) if isinstance(subject, Risk) else ()
    return next(filter(None, found), None)


@claim(
    "theorem2",
    "With probability 1 − 2N⁻³, the Nyström machine generalises nearly as well",
    "Λ(f*_m) ≤ 3Λ(f*_N) + C₂(ε²/λ + ‖K − K̂_r‖₂/(Nλ) + e^(−N))",
    given=[*ASSUMED, _proposed_C2],
    chance=True,
    scale=objective_scale,
)
def theorem(risk: Risk) -> Pair:
    draw = risk.draw
    excess = risks.excess_of_minimiser(risk, draw.f_m, draw.restricted)
    if draw.C2 is None:
        return excess, None
    terms = Estimate(sum(draw.terms), risk.learning.case.error.error / (draw.n * risk.lam))
    return excess, 3 * risks.excess_of_minimiser(risk, draw.f_N, draw.full) + draw.C2 * terms


@claim(
    "theorem2.split",
    "The gap in risk is the gap on the sample plus a deviation",
    "Λ(f*_m) − Λ(f*_N) = ℒ(f*_m) − ℒ(f*_N) + (P − P_N)(ℓ̄∘f*_m − ℓ̄∘f*_N)",
    identity=True,
    scale=objective_scale,
)
def split(risk: Risk) -> Pair:
    draw = risk.draw
    restricted, full = (Estimate(m.primal, m.rounding) for m in (draw.restricted, draw.full))
    in_risk = risks.objective(risk, draw.f_m) - risks.objective(risk, draw.f_N)
    return in_risk, restricted - full + risks.deviation(risk)


@claim(
    "theorem2.l2",
    "The RKHS norm bounds the mean square, so r = R will do",
    "E (f*_m − f*_N)² ≤ ‖f*_m − f*_N‖²",
    given=[bounded],
    scale=risks.norm2_scale,
)
def l2(risk: Risk) -> Pair:
    apart = risks.apart(risk)
    return Estimate(np.mean(apart.values**2) ** 0.5, apart.value_rounding) ** 2, risks.norm2(apart)


@claim(
    "theorem2.norm",
    "Both machines do no worse than f = 0, so both are short",
    "max(‖f*_m‖, ‖f*_N‖) ≤ 2/√λ",
    given=[small_at_zero],
    scale=risks.norm_scale,
)
def norm(risk: Risk) -> Pair:
    draw = risk.draw
    return maximum(
        risks.norm(draw.f_m, draw.restricted), risks.norm(draw.f_N, draw.full)
    ), 2 / risk.lam**0.5


@claim(
    "theorem2.radius",
    "So they are near each other",
    "r = ‖f*_m − f*_N‖ ≤ 4/√λ",
    given=[small_at_zero],
    scale=risks.norm_scale,
)
def radius(risk: Risk) -> Pair:
    return risks.true_radius(risk), 4 / risk.lam**0.5


@claim(
    "theorem2.range",
    "The radius is within the range that the deviation bound covers",
    "max(εr, ε²R) e^(−N) ≤ 1",
    given=ASSUMED,
)
def in_range(risk: Risk) -> Pair:
    return max(risk.epsilon, risk.epsilon**2) * math.exp(-risk.draw.n) * risks.true_radius(
        risk
    ), 1.0


@claim(
    "theorem2.lipschitz",
    "The gradient of ℓ̄ at either machine, with 2√λ where the appendix has √λ",
    "max ‖λf + ℓ′(f(x), y) κ(x,·)‖ ≤ L = 2√λ + C",
    given=[bounded_slope, bounded, small_at_zero],
)
def lipschitz(risk: Risk) -> Pair:
    draw, lam, whole = risk.draw, risk.lam, risk.population.sample
    labels, diagonal = risk.population.labels, whole.kernel.diagonal(whole.X)

    def steepest(f: Member, machine: Machine) -> Estimate:
        slope = labels.loss.slope(f.values, labels.y)
        rest = (slope * (2 * lam * f.values + slope * diagonal)).max()
        squared = lam**2 * risks.norm2(f) + Estimate(rest, 2 * lam * risks.loss_rounding(risk, f))
        return squared**0.5 + Estimate(0.0, lam * machine.radius)

    both = steepest(draw.f_m, draw.restricted), steepest(draw.f_N, draw.full)
    return maximum(*both), risk.lipschitz


@claim(
    "theorem2.pairs.printed",
    "As printed: the deviation of any pair is limited by its distance alone",
    "(P − P_N)(ℓ̄∘f − ℓ̄∘f′) ≤ C₁L(ε‖f − f′‖ + e^(−N))",
    given=[_of_draws, _proposed_printed_C1],
    chance=True,
)
def pairs_printed(subject: Deviation) -> Pair:
    return _pair_sides(subject, subject.pair.printed_unit)


@claim(
    "theorem2.pairs",
    "With probability 1 − 2N⁻³, it is limited by each function's distance from the fixed f*",
    "(P − P_N)(ℓ̄∘f − ℓ̄∘f′) ≤ C₁L(ε‖f − f*‖ + ε‖f′ − f*‖ + 2e^(−N))",
    given=[_of_draws, _proposed_C1],
    chance=True,
)
def pairs(subject: Deviation) -> Pair:
    return _pair_sides(subject, subject.pair.anchored_unit)


def _pair_sides(subject: Deviation, unit: float) -> Pair:
    pair, drawn = subject.pair, isinstance(subject, Risk)
    deviation = risks.deviation(subject) if isinstance(subject, Risk) else pair.deviation
    blur = pair.lipschitz * pair.epsilon * risks.detour(cast(Risk, subject)).error if drawn else 0.0
    return deviation, None if pair.C1 is None else pair.C1 * Estimate(unit, blur)


@claim(
    "theorem2.absorb",
    "The term in ε² is absorbed by the term in ε",
    "rε + Rε² ≤ 2rε",
    given=[small_epsilon],
    scale=risks.norm_scale,
)
def absorb(risk: Risk) -> Pair:
    epsilon, r = (
        risk.epsilon,
        risks.apart(risk).norm,
    )  # true of any r, so r's own error does not count
    return Estimate(r * epsilon) + r * epsilon**2, 2 * r * epsilon


@claim(
    "theorem2.lemma1",
    "Lemma 1 bounds the gap on the sample",
    "Λ(f*_m) − Λ(f*_N) ≤ C²‖K − K̂_r‖₂/(2Nλ) + (P − P_N)(ℓ̄∘f*_m − ℓ̄∘f*_N)",
    scale=objective_scale,
)
def by_lemma1(risk: Risk) -> Pair:
    in_risk = risks.objective(risk, risk.draw.f_m) - risks.objective(risk, risk.draw.f_N)
    return in_risk, risks.lemma1_bound(risk) + risks.deviation(risk)


@claim(
    "theorem2.young",
    "A product is at most a weighted sum of squares (for any s; here s = Lε/2)",
    "2rs ≤ λr²/8 + 8s²/λ",
    scale=objective_scale,
)
def young(risk: Risk) -> Pair:
    s, r = risk.epsilon * risk.lipschitz / 2, risks.radius(risk)
    return 2 * s * r, risk.lam / 8 * r**2 + 8 * s**2 / risk.lam


@claim(
    "theorem2.triangle",
    "Go from one machine to the other by way of f*",
    "‖f*_m − f*_N‖² ≤ 2‖f*_m − f*‖² + 2‖f* − f*_N‖²",
    scale=risks.norm2_scale,
)
def triangle(risk: Risk) -> Pair:
    draw, f_star = risk.draw, risk.population.f_star
    legs = risks.norm2(f_star.minus(draw.f_m)) + risks.norm2(f_star.minus(draw.f_N))
    return risks.norm2(risks.apart(risk)), 2 * legs


def _convexity(risk: Risk, f: Member) -> Pair:
    return risk.lam / 2 * risks.to_f_star(risk, f) ** 2, risks.excess(risk, f)


@claim(
    "theorem2.convexity",
    "F is strongly convex, so distance from f* costs risk",
    "λ/2 ‖f*_m − f*‖² ≤ Λ(f*_m)",
    scale=objective_scale,
)
def convexity(risk: Risk) -> Pair:
    return _convexity(risk, risk.draw.f_m)


@claim(
    "theorem2.convexity_full",
    "The same for the machine of the whole RKHS",
    "λ/2 ‖f*_N − f*‖² ≤ Λ(f*_N)",
    scale=objective_scale,
)
def convexity_full(risk: Risk) -> Pair:
    return _convexity(risk, risk.draw.f_N)


@claim(
    "theorem2.assembly",
    "The steps together, with the least C₁ that this draw needs in theorem2.pairs",
    "½Λ(f*_m) ≤ (3/2)Λ(f*_N) + 2C₁Le^(−N) + C²‖K − K̂_r‖₂/(2Nλ) + 2C₁²L²ε²/λ",
    scale=objective_scale,
)
def assembly(risk: Risk) -> Pair:
    pair, draw = risk.pair, risk.draw
    weight = pair.anchored_constant * pair.lipschitz
    terms = 2 * weight * math.exp(-draw.n) + 2 * (weight * pair.epsilon) ** 2 / risk.lam
    blur = risks.deviation(risk).error + weight * pair.epsilon * risks.detour(risk).error
    bound = 1.5 * risks.excess(risk, draw.f_N) + risks.lemma1_bound(risk) + Estimate(terms, blur)
    return risks.excess(risk, draw.f_m) / 2, bound
