"""Theorem 2: a tipped bowl, excess risks on a finite population, and the constant they need."""

from functools import cache, lru_cache

import numpy as np

import kernelviz as kv
from kernelviz.explorers.machinery.controls import (
    Control,
    LogSlider,
    NewDraw,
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
from kernelviz.numerics.linalg.blocks import Progress
from kernelviz.proofs.ledger.frequency import Frequency

M = 600
LAM = 0.1
LAMS = (0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3)
DRAWS = 100
MAX_RANK = 24
PRESETS: dict[str, dict[str, int]] = {
    "Rank 2": {"r": 2},
    "High rank": {"m": 60, "r": MAX_RANK},
    "Small sample": {"N": 30},
    "Large sample": {"N": 400},
}


@explorer
def tipping() -> Explorer[figures.Tipping]:
    """The risk t²/2, tipped by a sample, with the Nyström machine on the side that costs more."""

    def compute(tip: float, gap: float) -> figures.Tipping:
        def climb(height: float) -> Array:
            t = tip + (2 * height) ** 0.5
            return np.array([t, t**2 / 2 - tip * t, t**2 / 2])

        risk, exact = figures.LINE**2 / 2, climb(0)
        return figures.Tipping(
            tip=tip,
            gap=gap,
            risk=risk,
            objective=risk - tip * figures.LINE,
            exact=exact,
            nystrom=climb(gap),
            climb=climb,
            bound=3 * exact[2] + 2 * gap,
        )

    controls = {
        "tip": Slider("tip", 0, 0.6, 0.4, step=0.01),
        "gap": Slider("objective gap", 0, 0.1, 0.05, step=0.002),
    }
    presets: dict[str, dict[str, float]] = {
        "Half the tip": {"tip": 0.2},
        "No tip": {"tip": 0.0},
        "Perfect matrix": {"gap": 0.0},
    }
    return Explorer(figures.tipping, compute, controls, presets)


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


def _draw_many(state: figures.Setting, progress: Progress) -> figures.Draws:
    population, rng = _population(state.lam), np.random.default_rng(1)
    draws = (population.draw(state.N, state.m, state.r, rng) for _ in progress(range(DRAWS)))
    full, nystrom, needed = np.array(
        [(d.excess_full, d.excess_nystrom, d.constant) for d in draws]
    ).T

    def frequency(C2: float) -> Frequency:
        return Frequency("theorem2", int(np.sum(needed <= C2)), DRAWS, 0)

    shares = [(each.met / DRAWS, *each.interval) for each in map(frequency, figures.CONSTANTS)]
    return figures.Draws(full, nystrom, np.transpose(shares), frequency)


def _dials() -> dict[str, Control]:
    return {
        "N": Steps("N", [20, 30, 40, 60, 80, 100, 150, 200, 300, 400], 100),
        "m": Slider("m", 2, lambda v: min(100, v.N), 20),
        "r": Slider("r", 1, lambda v: min(MAX_RANK, v.m), 6),
    }


def _task(ignored: str) -> dict[str, Task]:
    return {"many": Task(f"Draw {DRAWS} samples", _draw_many, ignores=(ignored,))}


@explorer
def risks() -> Explorer[figures.Risks]:
    """A sample and its two machines; their excess risks among many draws; the bound's terms."""

    def compute(N: int, m: int, r: int, lam: float, seed: int) -> figures.Risks:
        drawn, population = _drawn(N, m, r, seed), _population(lam)
        draw = Draw(population, drawn.rows, drawn.approx)
        bumps, on_landmarks = (
            _bumps_on_grid(draw.sample),
            draw.approx.weights @ draw.restricted.weights,
        )
        values = _best_on_grid()[lam], bumps @ draw.full.weights, bumps[:, :m] @ on_landmarks
        return figures.Risks(
            N=N, m=m, r=r, lam=lam, population=population, draw=draw, on_grid=values
        )

    controls = _dials() | {
        "lam": Steps("λ", LAMS, LAM),
        "seed": NewDraw("New sample"),
    }
    return Explorer(figures.risks, compute, controls, PRESETS, _task("seed"))


@explorer
def constant() -> Explorer[figures.Proposal]:
    """Propose a constant C₂, and see how often Theorem 2's inequality is met with it."""

    def compute(C2: float, N: int, m: int, r: int) -> figures.Proposal:
        return figures.Proposal(N=N, m=m, r=r, lam=LAM, C2=C2)

    low, high = figures.CONSTANTS[[0, -1]].tolist()
    controls = {"C2": LogSlider("C₂", low, high, 0.001)} | _dials()
    return Explorer(figures.constant, compute, controls, PRESETS, _task("C2"))
