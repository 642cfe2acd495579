"""Proposition 1: random waves make the kernel, and γ prices them in a fit."""

from functools import cache

import numpy as np

import kernelviz as kv
from kernelviz.explorers import Explorer, LogSlider, NewDraw, Slider, Steps, explorer
from kernelviz.figures import proposition1 as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.fitting import log_gamma
from kernelviz.numerics.learning.spans import fit_waves

GRID = frozen(np.linspace(-figures.REACH, figures.REACH, 241))
COUNTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, figures.MOST_WAVES)
DRAWN = 15  # of the single waves


def _bump(sigma: float) -> Array:
    return kv.Gaussian(sigma=sigma)(GRID, [0.0])[:, 0]


def _density(sigma: float) -> Array:
    return _bump(1 / sigma) * sigma / np.sqrt(2 * np.pi)


@cache
def _problem() -> tuple[Sample, Array]:
    """Sixty evenly spaced points, and their centred heights."""
    x = np.linspace(-figures.REACH, figures.REACH, 60)
    y = kv.datasets.ripples(x)
    return Sample(x, kv.Gaussian(sigma=1.0)), frozen(y - y.mean())


@explorer
def tuning() -> Explorer[figures.Tuning]:
    """Choose four frequencies by hand: their average is nearly a bump, and their mixture a fit."""

    def compute(u1: float, u2: float, u3: float, u4: float) -> figures.Tuning:
        (sample, y), u = _problem(), np.array([u1, u2, u3, u4])
        fourier, cosines = Fourier(sample, u[:, None]), np.cos(np.outer(GRID, u))
        return figures.Tuning(
            grid=GRID,
            u=u,
            density=_density(1.0),
            first_waves=cosines,
            kernel=_bump(1.0),
            average=cosines.mean(axis=1),
            prices=np.exp(log_gamma(fourier)[: len(u)]),
            x=sample.X[:, 0],
            y=y,
            fit=kv.fit(fourier, y, "squared", 0.01, gamma=True).predict(GRID),
        )

    opening = dict(zip(figures.TUNED, (0.2, 0.5, 0.9, 1.5), strict=True))
    controls = {
        name: Slider(label, 0, 3, u, step=0.1)
        for label, (name, u) in zip(("u₁", "u₂", "u₃", "u₄"), opening.items(), strict=True)
    }
    presets = {
        "Twice as fast": {name: 2 * u for name, u in opening.items()},
        "All alike": dict.fromkeys(opening, 1.0),
        "Tuned to the data": opening | {"u2": 0.6, "u4": 2.2},
    }
    return Explorer(figures.tuning, compute, controls, presets)


@explorer
def waves() -> Explorer[figures.WaveAverage]:
    """m random cosines, and their average closing in on the kernel."""

    def compute(m: int, sigma: float, seed: int) -> figures.WaveAverage:
        u = Sample([0.0], kv.Gaussian(sigma=sigma)).fourier(m, seed).frequencies[:, 0]
        cosines, counts = np.cos(np.outer(GRID, u)), np.array([k for k in COUNTS if k <= m])
        averages, kernel = cosines.cumsum(axis=1)[:, counts - 1] / counts, _bump(sigma)
        return figures.WaveAverage(
            m=m,
            sigma=sigma,
            u=u,
            grid=GRID,
            density=_density(sigma),
            first_waves=cosines[:, :DRAWN],
            kernel=kernel,
            average=averages[:, -1],
            counts=counts,
            errors=abs(averages - kernel[:, None]).max(axis=0),
        )

    controls = {
        "m": Steps("m", COUNTS, 10),
        "sigma": Slider("σ", 0.5, 2, 1.0, step=0.05),
        "seed": NewDraw("New frequencies"),
    }
    presets: dict[str, dict[str, float]] = {
        "One wave": {"m": 1},
        "A thousand waves": {"m": 1000},
        "Narrow kernel": {"m": 100, "sigma": 0.5},
    }
    return Explorer(figures.waves, compute, controls, presets)


@explorer
def fits() -> Explorer[figures.FourierFits]:
    """One fit by both routes, beside the fit with no γ; their weights and their kernels."""

    def compute(m: int, lam: float, seed: int) -> figures.FourierFits:
        sample, y = _problem()
        fourier = sample.fourier(m, seed)
        linear, plain = (kv.fit(fourier, y, "huber", lam, gamma=on) for on in (True, False))
        machines = fit_waves(fourier, linear.labels, lam), linear
        Z = fourier.features(GRID)
        terms = Z * fourier.features([0.0])
        sizes = np.array([np.hypot(*each.weights.reshape(2, m)) for each in (linear, plain)])
        return figures.FourierFits(
            m=m,
            lam=lam,
            sample=sample,
            y=y,
            machines=machines,
            grid=GRID,
            fits=(machines[0].predict(GRID), Z @ linear.weights),
            plain_fit=Z @ plain.weights,
            speeds=abs(fourier.frequencies[:, 0]),
            sizes=sizes / sizes.max(),
            kernels=(
                _bump(1.0),
                terms.sum(axis=1),
                terms @ np.exp(-log_gamma(fourier)),
                _bump(2**0.5) / 2**0.5,
            ),
        )

    controls = {
        "m": Steps("m", [k for k in COUNTS if k <= 200], 50),
        "lam": LogSlider("λ", 1e-5, 1, 0.01),
        "seed": NewDraw("New frequencies"),
    }
    presets: dict[str, dict[str, float]] = {
        "Three frequencies": {"m": 3},
        "Many frequencies": {"m": 200},
        "Almost no penalty": {"lam": 1e-5},
    }
    return Explorer(figures.fits, compute, controls, presets)
