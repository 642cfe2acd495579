"""No gap needed: the rate 1/m on a ring, and the scores that say how many landmarks it takes."""

from functools import lru_cache

import numpy as np

import kernelviz as kv
from kernelviz.explorers import Explorer, LogSlider, NewDraw, Slider, Steps, explorer
from kernelviz.figures import no_gap as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.leverage import Leverage
from kernelviz.numerics.approximation.sample import Sample

N = 160
MS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96)
RADII = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20, 22, 24)
CROWD, STRAYS = 98, 2


@lru_cache(maxsize=len(RADII))
def _ring(radius: float) -> Sample:
    return Sample(kv.datasets.ring(N, radius), kv.Gaussian(sigma=1.0))


@lru_cache(maxsize=2)
def _errors(seed: int) -> Array:
    """‖K − K̂_m‖₂/N, with a row for each m and a column for each radius."""
    found = [[_ring(radius).nystrom(m, seed=seed).error for radius in RADII] for m in MS]
    return frozen(np.array(found) / N)


@explorer
def ring() -> Explorer[figures.Ring]:
    """Evenly spaced points on a ring have no gap to speak of, yet the error keeps near 1/m."""

    def compute(m: int, radius: int, seed: int) -> figures.Ring:
        errors, spectrum = _errors(seed)[:, RADII.index(radius)], _ring(radius).eigenvalues() / N
        return figures.Ring(
            m=m,
            radius=radius,
            approx=_ring(radius).nystrom(m, seed=seed),
            spectrum=spectrum[: figures.SHOWN],
            largest_gap=float(-np.diff(spectrum).min()),
            ms=np.array(MS, float),
            errors=errors,
            others=_errors(seed),
            error=float(errors[MS.index(m)]),
        )

    controls = {
        "m": Steps("m", MS, 32),
        "radius": Steps("radius", RADII, 5),
        "seed": NewDraw("New landmarks"),
    }
    presets = {"Small ring": {"radius": 2}, "Large ring": {"radius": 24}}
    return Explorer(figures.ring, compute, controls, presets)


@lru_cache(maxsize=1)
def _leverage(distance: float) -> Leverage:
    x = np.append(np.linspace(-1, 1, CROWD), [distance] * STRAYS)
    return Leverage(Sample(x, kv.Gaussian(sigma=1.0)))


@explorer
def strays() -> Explorer[figures.Strays]:
    """Two points leave a crowd: the largest score leaps, and the mean score gains about 1."""

    def compute(distance: float, tau: float) -> figures.Strays:
        found = _leverage(distance)
        return figures.Strays(
            distance=distance,
            tau=tau,
            x=found.sample.X[:, 0],
            scores=found.scores(tau),
            largest=found.largest(tau),
            dimension=found.dimension(tau),
            limit=1 / tau,
        )

    controls = {
        "distance": Slider("strays at", 0.0, 7.0, 0.0, step=0.1),
        "tau": LogSlider("τ", 1e-3, 1.0, 0.01),
    }
    presets = {"Far away": {"distance": 7.0}, "Coarse level": {"distance": 7.0, "tau": 0.1}}
    return Explorer(figures.strays, compute, controls, presets)
