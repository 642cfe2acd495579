"""Fourier features reply: their cost in training falls like 1/m, and when they keep up."""

from functools import lru_cache

import numpy as np

import kernelviz as kv
from kernelviz.explorers import Explorer, LogSlider, NewDraw, Steps, explorer
from kernelviz.figures import fourier_cost as figures
from kernelviz.numerics.approximation.leverage import Leverage
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments.imitation import Imitation
from kernelviz.numerics.learning.fourier_cost import Costs, draw_costs
from kernelviz.numerics.learning.labels import as_labels

MS, DRAWS, LAM = (2, 4, 8, 16, 32, 64, 128), 40, 0.1
X = np.linspace(-3.9, 3.9, 40)
Y = np.sign(np.sin(1.2 * X))
COLUMNS, SPREADS = (2, 4, 8, 16, 32, 64, 128), (0.5, 1.0, 2.0, 4.0, 8.0)
TRAINED, HELD_OUT = 300, 150


@lru_cache(maxsize=2)
def _costs(seed: int) -> Costs:
    sample, labels = Sample(X, kv.Gaussian(sigma=1.0)), as_labels(Y, "logistic", len(Y))
    return draw_costs(sample, labels, LAM, MS, DRAWS, seed, figures.GRID)


@explorer
def draws() -> Explorer[figures.Costed]:
    """One draw's cost strays by 1/√m to either side, and the mean cost falls like 1/m."""

    def compute(m: int, seed: int) -> figures.Costed:
        return figures.Costed(m=m, x=X, y=Y, found=_costs(seed))

    controls = {"m": Steps("m", MS, 4), "seed": NewDraw("New frequencies")}
    presets = {"Many frequencies": {"m": 64}}
    return Explorer(figures.draws, compute, controls, presets)


@lru_cache(maxsize=len(SPREADS))
def _contest(spread: float) -> tuple[Leverage, Imitation]:
    """A wave with noise, on a round cloud of points in the plane, `spread` kernel widths wide."""
    rng = np.random.default_rng(0)
    cloud = rng.standard_normal((TRAINED + HELD_OUT, 2))
    y = np.sin(1.5 * cloud[:TRAINED, 0]) + 0.3 * rng.standard_normal(TRAINED)
    sample = Sample(spread * cloud[:TRAINED], kv.Gaussian(sigma=1.0))
    return Leverage(sample), Imitation(sample, y, spread * cloud[TRAINED:], COLUMNS, 4, rng)


@explorer
def verdict() -> Explorer[figures.Compared]:
    """Nyström pulls away once its columns outnumber the effective dimension, and not before."""

    def compute(spread: float, lam: float) -> figures.Compared:
        leverage, imitation = _contest(spread)
        nystrom, fourier = imitation.distances(lam)
        return figures.Compared(
            lam=lam,
            spread=spread,
            spectrum=leverage.sample.eigenvalues(figures.SHOWN) / TRAINED,
            dimension=leverage.dimension(lam),
            columns=np.array(COLUMNS, float),
            nystrom=nystrom,
            fourier=fourier,
        )

    controls = {"spread": Steps("spread", SPREADS, 1.0), "lam": LogSlider("λ", 1e-4, 0.1, 0.01)}
    presets = {"Steep spectrum": {"spread": 0.5}, "Flat spectrum": {"spread": 8.0, "lam": 1e-3}}
    return Explorer(figures.verdict, compute, controls, presets)
