"""Proposition 1: learning among sinusoids is a linear problem whose penalty is weighted by γ."""

import numpy as np

from kernelviz.numerics.learning.machine import Machine
from kernelviz.numerics.learning.sinusoid import Sinusoid
from kernelviz.numerics.learning.spans import phase_rounding
from kernelviz.proofs.ledger.checks import Sides, entries
from kernelviz.proofs.ledger.claims import Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.learning import (
    PROBED_ROWS,
    WaveLearning,
    Waves,
    disagreement,
    objective_scale,
    optimum,
    probes,
)


def _phase_error(task: WaveLearning, machine: Machine) -> Estimate:
    """What rounding in the phases may do to an objective."""
    slope = float(abs(machine.alpha).mean())
    return Estimate(0.0, phase_rounding(task.fourier) * slope * machine.norm)


@claim(
    "proposition1",
    "With wᵀ(w∘γ) taken as the norm, learning among m sinusoids is the linear problem",
    "min_f ℒ(f) = min_w λ/2 wᵀ(w∘γ) + mean ℓ(wᵀz_f(xᵢ), yᵢ)",
    identity=True,
    scale=objective_scale,
)
def proposition(task: WaveLearning) -> Pair:
    left, right = task.among_functions, task.restricted
    return optimum(left) + _phase_error(task, left), optimum(right) + _phase_error(task, right)


@claim(
    "proposition1.values",
    f"A sum of sinusoids is linear in the features (one fixed w, up to {PROBED_ROWS} rows)",
    "Σ (wₖˢ sin uₖᵀx + wₖᶜ cos uₖᵀx)/√m = wᵀz_f(x)",
    identity=True,
)
def values(waves: Waves) -> Sides:
    fourier, X, m = waves.fourier, probes(waves.sample), waves.m
    w = np.linspace(1, 2, 2 * m) / m**0.5
    phases = (X if fourier.origin is None else X - fourier.origin) @ fourier.frequencies.T
    summed = (np.sin(phases) @ w[:m] + np.cos(phases) @ w[m:]) / m**0.5
    return entries(summed, fourier.features(X) @ w, 4 * phase_rounding(fourier))


@claim(
    "proposition1.norm.printed",
    "As printed: a sinusoid's norm is one multiple of γ, however much of the line is measured",
    "‖cos u·‖² on [0, 2W) ≤ ‖cos u·‖² on [0, W)",
)
def norm_printed(wave: Sinusoid) -> Pair:
    return Estimate(*wave.interpolant(2 * wave.window)), Estimate(*wave.interpolant(wave.window))


@claim(
    "proposition1.norm.line",
    "On the line the norm is infinite: this lower bound, on a grid of step σ/2, grows with W",
    "Σ cos² uxᵢ / Σₖ κ(0, kσ/2) ≤ ‖cos u·‖² on [0, W)",
)
def norm_line(wave: Sinusoid) -> Pair:
    return wave.window_floor, Estimate(*wave.interpolant(wave.window))


@claim(
    "proposition1.norm",
    "On a circle of length T the norm is a multiple of γ, and the multiple grows with T",
    "‖cos u·‖² = γT/(2σ√(2π))",
    identity=True,
)
def norm(wave: Sinusoid) -> Pair:
    return Estimate(wave.periodic_norm2, wave.periodic_rounding), wave.periodic_formula


@claim(
    "proposition1.fit",
    "The two problems give one fit",
    "λ/2 · mean (f(xᵢ) − wᵀz_f(xᵢ))² = 0",
    identity=True,
    scale=objective_scale,
)
def fit(task: WaveLearning) -> Pair:
    left, right = task.among_functions, task.restricted
    return disagreement(left, right, 1.0) + 4 * _phase_error(task, right), 0.0
