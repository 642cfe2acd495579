"""Lemma 1: a loss as its tangents, primal against dual, and what the Nyström span costs."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.explorers.machinery.controls import Choice, Control, LogSlider, NewDraw, Slider
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import lemma1 as figures
from kernelviz.figures.pieces.boundaries import GRID
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.labels import as_labels
from kernelviz.numerics.learning.losses import LOSSES
from kernelviz.numerics.learning.machine import Machine
from kernelviz.numerics.learning.one_point import OnePoint
from kernelviz.proofs.ledger.claims import find
from kernelviz.proofs.subjects.learning import Learning
from kernelviz.proofs.subjects.quantities import Quantities

N = 120
MAX_RANK = 24
STEEPEST = 2.0
LABEL = np.array(1.0)


def _loss_controls() -> dict[str, Control]:
    return {"C": Slider("C", 0.5, STEEPEST, 1.0, step=0.05), "loss": Choice("loss", list(LOSSES))}


@explorer
def conjugate() -> Explorer:
    """A loss, the highest line of slope α under it, and the conjugate ℓ*(α)."""

    def compute(alpha: float, C: float, loss: str) -> dict[str, Any]:
        ell = LOSSES[loss](C)
        slopes = np.linspace(*ell.domain(LABEL), 201)
        conjugates, ends = ell.conjugate(slopes, LABEL), figures.Z[[0, -1]]
        value = float(ell.conjugate(np.array(alpha), LABEL)) + 0.0  # not −0
        meeting = np.array(np.copysign(1.5 / C, alpha))  # of the loss and a line that is too steep
        through = ell(meeting, LABEL) + alpha * (ends - meeting)
        return {
            "losses": ell(figures.Z, LABEL),
            "slopes": slopes,
            "conjugates": conjugates,
            "value": value,
            "line": alpha * ends - value,
            "too_steep": np.where(value == np.inf, through, np.nan),
            "fan": (np.outer(slopes, ends) - conjugates[:, None])[::20],
        }

    controls = {"alpha": Slider("α", -STEEPEST, STEEPEST, -0.3, step=0.05)}
    presets: dict[str, dict[str, Any]] = {
        "Too steep": {"alpha": -1.2},
        "Hinge": {"loss": "hinge"},
        "Huber": {"loss": "huber"},
    }
    return Explorer(figures.conjugate, compute, controls | _loss_controls(), presets)


@explorer
def duality() -> Explorer:
    """Lemma 1 for one point, whose kernel matrix 1 is replaced by k."""

    def compute(k: float, lam: float, loss: str) -> dict[str, Any]:
        ell = LOSSES[loss]()
        exact, small = problems = OnePoint(1, ell, lam), OnePoint(k, ell, lam)
        slopes, best = np.linspace(-ell.C, 0, 201), small.machine.alpha
        return {
            "machines": [problem.machine for problem in problems],
            "valleys": [problem.primal(figures.Z) for problem in problems],
            "slopes": slopes,
            "hills": [problem.dual(slopes) for problem in problems],
            "gap": small.machine.primal - exact.machine.primal,
            "lift": (small.dual(best) - exact.dual(best)).item(),
            "bound": ell.C**2 * (1 - k) / (2 * lam),
        }

    controls = {
        "k": Slider("k", 0.05, 1, 0.4, step=0.05),
        "lam": LogSlider("λ", 0.1, 10, 10**-0.6),
        "loss": Choice("loss", list(LOSSES)),
    }
    presets: dict[str, dict[str, Any]] = {
        "Nothing lost": {"k": 1.0},
        "By hand": {"k": 0.5, "lam": 1.0, "loss": "hinge"},
    }
    return Explorer(figures.duality, compute, controls, presets)


@cache
def _moons() -> tuple[Sample, Array]:
    X, y = kv.datasets.moons(N, seed=0)
    return Sample(X, kv.Gaussian(sigma=1.0)), y


@lru_cache(maxsize=2)
def _on_grid(machine: Machine) -> Array:
    """A machine's values across the plane, kept while only m and r move."""
    return machine.predict(GRID)


@explorer
def machines() -> Explorer:
    """The exact and the Nyström machine on two moons, and the gap between them under its bound."""

    def compute(m: int, r: int, lam: float, C: float, loss: str, seed: int) -> dict[str, Any]:
        (sample, y), ell = _moons(), LOSSES[loss](C)
        approx = sample.nystrom(m, r, seed)
        task = Learning(
            Quantities(approx), as_labels(y, ell, N), lam
        )  # one training for both checks
        return {
            "sample": sample,
            "y": y,
            "approx": approx,
            "full": task.full,
            "restricted": task.restricted,
            "on_grid": (_on_grid(task.full), task.restricted.predict(GRID)),
            "lemma": find("lemma1").check(task),
            "spectral": find("lemma1.spectral").check(task),
        }

    controls = {
        "m": Slider("m", 2, N, 30),
        "r": Slider("r", 1, lambda v: min(MAX_RANK, v.m), 6),
        "lam": LogSlider("λ", 0.001, 1, 0.1),
        **_loss_controls(),
        "seed": NewDraw("New landmarks"),
    }
    presets: dict[str, dict[str, Any]] = {
        "Rank 2": {"r": 2},
        "High rank": {"m": 60, "r": MAX_RANK},
        "Every point": {"m": N},
        "Small λ": {"lam": 0.001},
        "Hinge, large λ": {"lam": 1.0, "loss": "hinge"},
    }
    return Explorer(figures.machines, compute, controls, presets)
