"""The whole chain: what each link loses, and the rates that the two methods reach."""

from functools import lru_cache

import numpy as np

import kernelviz as kv
from kernelviz.explorers import Explorer, LogSlider, Point, Slider, Task, explorer, theorem4
from kernelviz.figures import chain as figures
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments import rates as measuring
from kernelviz.numerics.linalg.blocks import Progress
from kernelviz.proofs.ledger.checks import Check
from kernelviz.proofs.ledger.verification import several

LINKS = "chain.sampling", "lemma3", "theorem4.tilt", "chain.triangle", "lemma1", "chain.objective"
RATE_POINTS = 1200  # a multiple of every r, so that the clusters are equal
MS = np.array([10, 20, 40, 80, 160, 320])
DRAWS = 100


@lru_cache(maxsize=2)
def _labelled(r: int, gap: float) -> tuple[Array, Array]:
    return kv.datasets.clusters(theorem4.N, r, gap, seed=0)


@explorer
def links() -> Explorer[figures.Links]:
    """Each link's measured side, its bound, and the factor between them.

    The slider Δ places the clusters. Once one is dragged, the state's `gap` is what results.
    """

    def compute(
        m: int, r: int, gap: float, lam: float, seed: int, shift: tuple[float, float]
    ) -> figures.Links:
        (X, y), sample = _labelled(r, gap), theorem4.shifted(r, gap, shift)
        approx = sample.nystrom(m, r, seed)
        checks = several(LINKS, approx, y, "logistic", lam)
        per = [sample.n if check.id == "chain.triangle" else 1 for check in checks]
        sides = [
            (c.lhs and c.lhs / n, c.rhs and c.rhs / n) for c, n in zip(checks, per, strict=True)
        ]
        return figures.Links(
            m=m,
            r=r,
            gap=approx.gap if any(shift) else gap,
            lam=lam,
            approx=approx,
            y=y,
            unmoved=X,
            centre=X[theorem4.first_cluster(r)].mean(0),
            checks=checks,
            sides=sides,
            factors=[_factor(check) for check in checks],
        )

    dials = theorem4.dials()
    seed = dials.pop("seed")
    shift = Point("first cluster", (-8, 8), (-8, 8), (0, 0), step=0.2)
    controls = dials | {"lam": LogSlider("λ", 0.001, 1, 0.1), "seed": seed, "shift": shift}
    return Explorer(figures.links, compute, controls, theorem4.PRESETS)


def _factor(check: Check) -> float | None:
    """The bound over the measured side, where both exist and the latter is more than noise."""
    if check.lhs is None or check.rhs is None or check.lhs <= check.error:
        return None
    return check.rhs / check.lhs


@explorer
def rates() -> Explorer[figures.Rates]:
    """Errors against m, on fixed data and on clusters that tighten as m grows."""

    def compute(r: int, gap: float) -> figures.Rates:
        X, _ = kv.datasets.clusters(RATE_POINTS, r, gap, seed=0)
        shrunk = (measuring.tightened(X, r, (MS[0] / m) ** 0.5) for m in MS)
        tight = [
            measuring.BothMethods(Sample(points, kv.Gaussian(sigma=1.0)), r) for points in shrunk
        ]
        trials = {"fixed": tight[:1] * len(MS), "tightened": tight}
        tails = {name: [trial.tail for trial in row] for name, row in trials.items()}
        return figures.Rates(r=r, gap=gap, ms=MS, trials=trials, tails=tails)

    def measure(state: figures.Rates, progress: Progress) -> dict[str, dict[str, measuring.Rate]]:
        rows = state.trials.items()
        return {name: measuring.rates(row, MS, DRAWS, progress) for name, row in rows}

    controls = {
        "r": Slider("r", 1, 4, 2),
        "gap": Slider("Δ", 0.01, lambda v: 0.95 / v.r, 0.42, step=0.01),
    }
    presets: dict[str, dict[str, float]] = {
        "Almost no gap": {"gap": 0.01},
        "One cluster": {"r": 1, "gap": 0.8},
        "Four clusters": {"r": 4, "gap": 0.2},
    }
    tasks = {"measured": Task(f"Measure {DRAWS} draws", measure)}
    return Explorer(figures.rates, compute, controls, presets, tasks)
