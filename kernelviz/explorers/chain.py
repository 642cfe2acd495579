"""The whole chain: what each link loses, and the rates that the two methods reach."""

from functools import lru_cache
from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.explorers import theorem4
from kernelviz.explorers.machinery.controls import LogSlider, Progress, Slider, Task
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import chain as figures
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments import rates as measuring
from kernelviz.proofs.ledger.verification import several

LINKS = "chain.sampling", "lemma3", "theorem4.tilt", "chain.triangle", "lemma1", "chain.objective"
RATE_POINTS = 1200  # a multiple of every r, so that the clusters are equal
MS = np.array([10, 20, 40, 80, 160, 320])
DRAWS = 100


@lru_cache(maxsize=2)
def _labelled(r: int, gap: float) -> tuple[Sample, Array]:
    X, y = kv.datasets.clusters(theorem4.N, r, gap, seed=0)
    return Sample(X, kv.Gaussian(sigma=1.0)), y


@explorer
def links() -> Explorer:
    """Each link's measured side, its bound, and the factor between them."""

    def compute(m: int, r: int, gap: float, lam: float, seed: int) -> dict[str, Any]:
        sample, y = _labelled(r, gap)
        approx = sample.nystrom(m, r, seed)
        checks = several(LINKS, approx, y, "logistic", lam)
        per = [sample.n if check.id == "chain.triangle" else 1 for check in checks]
        sides = [
            (c.lhs and c.lhs / n, c.rhs and c.rhs / n) for c, n in zip(checks, per, strict=True)
        ]
        return {
            "approx": approx,
            "y": y,
            "checks": checks,
            "sides": sides,
            "factors": [_factor(check) for check in checks],
        }

    dials = theorem4.dials()
    seed = dials.pop("seed")
    controls = dials | {"lam": LogSlider("λ", 0.001, 1, 0.1), "seed": seed}
    return Explorer(figures.links, compute, controls, theorem4.PRESETS)


def _factor(check: Any) -> float | None:
    """The bound over the measured side, where both exist and the latter is more than noise."""
    if check.lhs is None or check.rhs is None or check.lhs <= check.error:
        return None
    return check.rhs / check.lhs


@explorer
def rates() -> Explorer:
    """Errors against m, on fixed data and on clusters that tighten as m grows."""

    def compute(r: int, gap: float) -> dict[str, Any]:
        X, _ = kv.datasets.clusters(RATE_POINTS, r, gap, seed=0)
        shrunk = (measuring.tightened(X, r, (MS[0] / m) ** 0.5) for m in MS)
        tight = [
            measuring.BothMethods(Sample(points, kv.Gaussian(sigma=1.0)), r) for points in shrunk
        ]
        trials = {"fixed": tight[:1] * len(MS), "tightened": tight}
        tails = {name: [trial.tail for trial in row] for name, row in trials.items()}
        return {"ms": MS, "trials": trials, "tails": tails}

    def measure(state: Any, progress: Progress) -> dict[str, dict[str, measuring.Rate]]:
        rows = state.trials.items()
        return {name: measuring.rates(row, MS, DRAWS, progress) for name, row in rows}

    controls = {
        "r": Slider("r", 1, 4, 2),
        "gap": Slider("Δ", 0.01, lambda v: 0.95 / v.r, 0.42, step=0.01),
    }
    presets: dict[str, dict[str, Any]] = {
        "Almost no gap": {"gap": 0.01},
        "One cluster": {"r": 1, "gap": 0.8},
        "Four clusters": {"r": 4, "gap": 0.2},
    }
    tasks = {"measured": Task(f"Measure {DRAWS} draws", measure)}
    return Explorer(figures.rates, compute, controls, presets, tasks)
