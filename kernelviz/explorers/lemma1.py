"""Lemma 1: a loss as its tangents, primal against dual, and what the Nyström span costs."""

from functools import cache, lru_cache

import numpy as np

import kernelviz as kv
from kernelviz.explorers.machinery.controls import Choice, Control, LogSlider, NewDraw, Slider
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import lemma1 as figures
from kernelviz.figures.pieces.boundaries import GRID
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.labels import as_labels
from kernelviz.numerics.learning.losses import LOSSES, Huber, Loss, RegressionLoss, Squared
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


def _trained(k: float, loss: RegressionLoss, y: Array) -> tuple[Array, Array]:
    """The prediction and the objective of one point with K = k and λ = 1, for each label."""
    z = k * np.clip(y / (loss.width + k), -loss.C, loss.C)
    return z, z**2 / (2 * k) + loss(z, y)


@explorer
def ceiling() -> Explorer[figures.Ceiling]:
    """One point, whose K = 1 is replaced by 1 − error: no label lifts the gap over the bound."""

    def compute(y: float, error: float, C: float, loss: str) -> figures.Ceiling:
        ell = Huber(C) if loss == "huber" else Squared(C)
        labels = np.append(figures.LABELS, y)
        (exact, least), (small, paid) = (_trained(k, ell, labels) for k in (1, 1 - error))
        z, gaps = np.array([exact[-1], small[-1]]), paid - least
        heights, alpha = ell(z, labels[-1]), float(ell.slope(z[1], labels[-1]))
        return figures.Ceiling(
            y=y,
            losses=ell(figures.Z_WIDE, labels[-1]),
            predictions=np.column_stack([z, heights]),
            alpha=alpha,
            tangent=heights[1] + alpha * (figures.Z_WIDE[[0, -1]] - z[1]),
            gaps=gaps[:-1],
            gap=float(gaps[-1]),
            bound=ell.C**2 * error / 2 if np.isfinite(ell.C) else np.inf,
            per_error=ell.C**2 / 2,
        )

    controls = {
        "y": Slider("label", 0, 4, 1.2, step=0.05),
        "error": Slider("matrix error", 0, 0.6, 0.5, step=0.02),
        "C": Slider("steepness", 0.5, STEEPEST, 1.0, step=0.05),
        "loss": Choice("loss", ["huber", "squared"]),
    }
    presets: dict[str, dict[str, float]] = {
        "Far label": {"y": 3.5},
        "Twice as steep": {"y": 3.5, "C": 2.0},
    }
    return Explorer(figures.ceiling, compute, controls, presets)


def _lines(loss: Loss, slopes: Array) -> tuple[Array, Array]:
    """Where each line touches the loss (or crosses it, if too steep), and its height at 0."""
    z = np.linspace(-1.5 / max(loss.C, 0.6), 2.9, 221)
    heights = loss(z, LABEL) - np.outer(slopes, z)
    conjugates = loss.conjugate(slopes, LABEL)
    return z[heights.argmin(1)], np.where(conjugates < np.inf, -conjugates, heights.min(1))


@lru_cache(maxsize=2)
def _grips(loss: Loss) -> Array:
    """Each line is held a little way from where it touches, so that it can turn about a corner."""
    touches, heights = _lines(loss, figures.SLOPES)
    z = touches + 0.9 / np.hypot(1, figures.SLOPES)
    return np.array([z, heights + figures.SLOPES * z])


@explorer
def conjugate() -> Explorer[figures.Conjugate]:
    """A loss, the highest line of slope α under it, and the conjugate ℓ*(α)."""

    def compute(alpha: float, C: float, loss: str) -> figures.Conjugate:
        ell = LOSSES[loss](C)
        slopes = np.linspace(*ell.domain(LABEL), 201)
        conjugates, ends = ell.conjugate(slopes, LABEL), figures.Z[[0, -1]]
        return figures.Conjugate(
            alpha=alpha,
            C=C,
            loss=loss,
            losses=ell(figures.Z, LABEL),
            slopes=slopes,
            conjugates=conjugates,
            value=float(ell.conjugate(np.array(alpha), LABEL)) + 0.0,  # not −0
            line=alpha * ends + _lines(ell, np.array([alpha]))[1],
            fan=(np.outer(slopes, ends) - conjugates[:, None])[::20],
            grips=_grips(ell),
        )

    controls = {"alpha": Slider("α", -STEEPEST, STEEPEST, -0.3, step=0.05)}
    presets: dict[str, dict[str, float | str]] = {
        "Too steep": {"alpha": -1.2},
        "Hinge": {"loss": "hinge"},
        "Huber": {"loss": "huber"},
    }
    return Explorer(figures.conjugate, compute, controls | _loss_controls(), presets)


@lru_cache(maxsize=4)
def _one_point(k: float, loss: Loss, lam: float) -> OnePoint:
    """It keeps its machine while α moves."""
    return OnePoint(k, loss, lam)


@explorer
def duality() -> Explorer[figures.Duality]:
    """Lemma 1 for one point, whose kernel matrix 1 is replaced by k."""

    def compute(k: float, lam: float, loss: str, alpha: float) -> figures.Duality:
        ell, slope, z = LOSSES[loss](), np.array(alpha), figures.Z
        exact, small = problems = _one_point(1, ell, lam), _one_point(k, ell, lam)
        slopes, best = np.linspace(-ell.C, 0, 201), small.machine.alpha
        return figures.Duality(
            alpha=alpha,
            machines=[problem.machine for problem in problems],
            valleys=[problem.primal(z) for problem in problems],
            slopes=slopes,
            hills=[problem.dual(slopes) for problem in problems],
            parabola=lam * z**2 / (2 * k) + alpha * z - ell.conjugate(slope, LABEL),
            bottom=(-k * alpha / lam, float(small.dual(slope))),
            gap=small.machine.primal - exact.machine.primal,
            lift=(small.dual(best) - exact.dual(best)).item(),
            bound=ell.C**2 * (1 - k) / (2 * lam),
        )

    controls = {
        "k": Slider("k", 0.05, 1, 0.4, step=0.05),
        "lam": LogSlider("λ", 0.1, 10, 10**-0.6),
        "loss": Choice("loss", list(LOSSES)),
        "alpha": Slider("α", -1, 0, -0.1, step=0.02),
    }
    presets: dict[str, dict[str, float | str]] = {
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
def machines() -> Explorer[figures.Machines]:
    """The exact and the Nyström machine on two moons, and the gap between them under its bound."""

    def compute(m: int, r: int, lam: float, C: float, loss: str, seed: int) -> figures.Machines:
        (sample, y), ell = _moons(), LOSSES[loss](C)
        approx = sample.nystrom(m, r, seed)
        task = Learning(Quantities(approx), as_labels(y, ell, N), lam)  # trained once
        return figures.Machines(
            m=m,
            r=r,
            lam=lam,
            loss=loss,
            sample=sample,
            y=y,
            approx=approx,
            full=task.full,
            restricted=task.restricted,
            on_grid=(_on_grid(task.full), task.restricted.predict(GRID)),
            lemma=find("lemma1").check(task),
            spectral=find("lemma1.spectral").check(task),
        )

    controls = {
        "m": Slider("m", 2, N, 30),
        "r": Slider("r", 1, lambda v: min(MAX_RANK, v.m), 6),
        "lam": LogSlider("λ", 0.001, 1, 0.1),
        **_loss_controls(),
        "seed": NewDraw("New landmarks"),
    }
    presets: dict[str, dict[str, float | str]] = {
        "Rank 2": {"r": 2},
        "High rank": {"m": 60, "r": MAX_RANK},
        "Every point": {"m": N},
        "Small λ": {"lam": 0.001},
        "Hinge, large λ": {"lam": 1.0, "loss": "hinge"},
    }
    return Explorer(figures.machines, compute, controls, presets)
