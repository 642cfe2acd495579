"""Theorem 2: excess risks on a finite population, and the constant that the draws need."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.explorers.machinery.controls import (
    Control,
    LogSlider,
    NewDraw,
    Progress,
    Slider,
    Steps,
    Task,
)
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import theorem2 as figures
from kernelviz.figures.pieces.boundaries import GRID
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.population import Draw, Population
from kernelviz.proofs.ledger.frequency import Frequency

M = 600
LAM = 0.1
LAMS = (0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3)
DRAWS = 100
MAX_RANK = 24
PRESETS: dict[str, dict[str, Any]] = {
    "Rank 2": {"r": 2},
    "High rank": {"m": 60, "r": MAX_RANK},
    "Small sample": {"N": 30},
    "Large sample": {"N": 400},
}


@dataclass(frozen=True)
class Draws:
    """Λ(f*_N), Λ(f*_m) and the least C₂, for each of many independent samples."""

    full: Array
    nystrom: Array
    constants: Array

    def frequency(self, C2: float) -> Frequency:
        """How often Theorem 2's inequality is met with this constant."""
        return Frequency("theorem2", int(np.sum(self.constants <= C2)), len(self.constants), 0)

    def shares(self, proposals: Array) -> Array:
        """Three rows: the share of draws that meet each proposal, and the ends of its interval."""
        found = map(self.frequency, proposals)
        return np.transpose([(each.met / each.draws, *each.interval) for each in found])


@cache
def _moons() -> tuple[Sample, Array]:
    X, y = kv.datasets.moons(M, noise=0.5, seed=0)
    return Sample(X, kv.Gaussian(sigma=1.0)), y


@cache
def _population(lam: float) -> Population:
    return Population(*_moons(), "logistic", lam)


@lru_cache(maxsize=1)
def _drawn(N: int, m: int, r: int, seed: int) -> Draw:
    """The sample and its approximation, which keep their spectra while λ moves."""
    return _population(LAM).draw(N, m, r, seed)


@cache
def _best_on_grid() -> dict[float, Array]:
    """f* across the plane. It is the slowest machine, so it is trained for every λ at the start."""
    world, _ = _moons()
    to_grid = world.kernel(GRID, world.X)
    return {lam: to_grid @ _population(lam).f_star.coefficients for lam in LAMS}


@lru_cache(maxsize=1)
def _bumps_on_grid(sample: Sample) -> Array:
    return sample.kernel(GRID, sample.X)


def _draw_many(state: Any, progress: Progress) -> Draws:
    population, rng = _population(state.lam), np.random.default_rng(1)
    draws = (population.draw(state.N, state.m, state.r, rng) for _ in progress(range(DRAWS)))
    return Draws(*np.transpose([(d.excess_full, d.excess_nystrom, d.constant) for d in draws]))


def _dials() -> dict[str, Control]:
    return {
        "N": Steps("N", [20, 30, 40, 60, 80, 100, 150, 200, 300, 400], 100),
        "m": Slider("m", 2, lambda v: min(100, v.N), 20),
        "r": Slider("r", 1, lambda v: min(MAX_RANK, v.m), 6),
    }


def _task(ignored: str) -> dict[str, Task]:
    return {"many": Task(f"Draw {DRAWS} samples", _draw_many, ignores=(ignored,))}


@explorer
def risks() -> Explorer:
    """A sample and its two machines; their excess risks among many draws; the bound's terms."""

    def compute(N: int, m: int, r: int, lam: float, seed: int) -> dict[str, Any]:
        drawn, population = _drawn(N, m, r, seed), _population(lam)
        draw = Draw(population, drawn.rows, drawn.approx)
        bumps, on_landmarks = (
            _bumps_on_grid(draw.sample),
            draw.approx.weights @ draw.restricted.weights,
        )
        values = _best_on_grid()[lam], bumps @ draw.full.weights, bumps[:, :m] @ on_landmarks
        return {"population": population, "draw": draw, "on_grid": values}

    controls = _dials() | {
        "lam": Steps("λ", LAMS, LAM),
        "seed": NewDraw("New sample"),
    }
    return Explorer(figures.risks, compute, controls, PRESETS, _task("seed"))


@explorer
def constant() -> Explorer:
    """Propose a constant C₂, and see how often Theorem 2's inequality is met with it."""
    low, high = figures.CONSTANTS[[0, -1]].tolist()
    controls = {"C2": LogSlider("C₂", low, high, 0.001)} | _dials()
    return Explorer(figures.constant, lambda **_: {"lam": LAM}, controls, PRESETS, _task("C2"))
