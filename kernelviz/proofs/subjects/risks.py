"""The norms, risks and deviations in Theorem 2's proof, each with its numerical error."""

import numpy as np

from kernelviz.numerics.learning.machine import Machine
from kernelviz.numerics.learning.population import Member
from kernelviz.numerics.linalg.symmetric import EPS
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.learning import Risk, objective_scale, steepest


def norm2(f: Member) -> Estimate:
    return Estimate(f.norm2, f.norm2_rounding)


def norm(f: Member, machine: Machine) -> Estimate:
    """The norm of the minimiser that f stands for."""
    return norm2(f) ** 0.5 + Estimate(0.0, machine.radius)


def apart(risk: Risk) -> Member:
    return risk.draw.f_N.minus(risk.draw.f_m)


def radius(risk: Risk) -> Estimate:
    """r = R = ‖f*_m − f*_N‖."""
    return norm2(apart(risk)) ** 0.5


def true_radius(risk: Risk) -> Estimate:
    """The same distance, between the minimisers that the two machines stand for."""
    return radius(risk) + Estimate(0.0, risk.draw.restricted.radius + risk.draw.full.radius)


def loss_rounding(risk: Risk, f: Member) -> float:
    labels = risk.population.labels
    sizes = float((abs(f.values) + abs(labels.y)).max())
    return steepest(labels, f.values) * (f.value_rounding + 8 * EPS * sizes)


def objective(risk: Risk, f: Member) -> Estimate:
    rounding = risk.lam / 2 * f.norm2_rounding + loss_rounding(risk, f)
    value = risk.population.objective(f)
    return Estimate(value, rounding + 16 * EPS * value)


def excess(risk: Risk, f: Member) -> Estimate:
    """Λ(f). The minimum of F is known to within the duality gap of f*."""
    population = risk.population
    least = objective(risk, population.f_star) + Estimate(0.0, population.machine.gap)
    return objective(risk, f) - least


def excess_of_minimiser(risk: Risk, f: Member, machine: Machine) -> Estimate:
    """Λ of the minimiser that f stands for, which is within the machine's radius of it."""
    slope = risk.lam * (f.norm + machine.radius) + steepest(risk.population.labels, f.values)
    return excess(risk, f) + Estimate(0.0, slope * machine.radius)


def deviation(risk: Risk) -> Estimate:
    f_m, f_N = risk.draw.f_m, risk.draw.f_N
    rounding = 2 * (objective(risk, f_m).error + objective(risk, f_N).error)
    return Estimate(risk.draw.deviation(f_m, f_N), rounding)


def to_f_star(risk: Risk, f: Member) -> Estimate:
    """‖f − f*‖, for the function that the dual solution gives.

    F(f) ≥ dual + λ/2 ‖f − that function‖², so the gap alone covers its distance from f*.
    """
    machine = risk.population.machine
    from_dual = -machine.alpha / (risk.lam * len(machine.alpha))
    drift = 0.0 if np.allclose(machine.weights, from_dual, 4 * EPS, 0) else 2 * machine.radius
    return norm2(risk.population.f_star.minus(f)) ** 0.5 + Estimate(0.0, drift)


def detour(risk: Risk) -> Estimate:
    """‖f*_m − f*‖ + ‖f*_N − f*‖."""
    return to_f_star(risk, risk.draw.f_m) + to_f_star(risk, risk.draw.f_N)


def lemma1_bound(risk: Risk) -> Estimate:
    """It limits the computed machines' objectives too, up to their duality gaps."""
    gaps = Estimate(0.0, risk.draw.restricted.gap + risk.draw.full.gap)
    return risk.learning.bound(risk.learning.case.error) + gaps


def norm2_scale(risk: Risk) -> float:
    """‖f‖² ≤ 2ℒ(f)/λ."""
    return 2 * objective_scale(risk) / risk.lam


def norm_scale(risk: Risk) -> float:
    return norm2_scale(risk) ** 0.5
