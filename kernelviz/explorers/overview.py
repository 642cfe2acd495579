"""The first lesson: two approximations of one matrix, and the operators behind one of them."""

from functools import lru_cache
from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.explorers import theorem4
from kernelviz.explorers.machinery.controls import NewDraw, Slider
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import overview as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg.symmetric import upward

GRID = frozen(np.linspace(*figures.LINE, 240)[:, None])
N = 180  # a point for each pixel of a matrix, and no more: each move forms ZZᵀ and finds its error


@lru_cache(maxsize=2)
def _clustered(r: int, gap: float) -> Sample:
    return Sample(kv.datasets.clusters(N, r, gap, seed=0)[0], kv.Gaussian(sigma=1.0))


@explorer
def side_by_side() -> Explorer:
    """The data, K and its spectrum; the two approximations, and what each misses."""

    def compute(m: int, r: int, gap: float, seed: int) -> dict[str, Any]:
        sample = _clustered(r, gap)
        approx, fourier = sample.nystrom(m, r, seed), sample.fourier(m, seed)
        return {
            "sample": sample,
            "approx": approx,
            "fourier": fourier,
            "spectrum": sample.eigenvalues(figures.SHOWN) / sample.n,
            "missed": (sample.K - approx.K_hat_r, sample.K - fourier.K_hat),
            "errors": (approx.error / sample.n, fourier.error / sample.n),
        }

    controls = theorem4.dials() | {"m": Slider("m", 2, N, 30), "seed": NewDraw("New draw")}
    presets: dict[str, dict[str, Any]] = {
        "Small m": {"m": 10},
        "Large m": {"m": N},
        "Tight clusters": {"gap": 0.245},
        "No gap": {"gap": 0.005},
    }
    for name, value in {"r": 4, "gap": 0.22}.items():
        controls[name].value = value
    return Explorer(figures.side_by_side, compute, controls, presets)


@lru_cache(maxsize=1)
def _line() -> tuple[Sample, Array]:
    """Forty points about −2 and twenty about 2, and their first two eigenfunctions."""
    x = np.repeat([-2.0, 2.0], [40, 20]) + 0.5 * np.random.default_rng(0).standard_normal(60)
    sample = Sample(x, kv.Gaussian(sigma=1.0))
    return sample, frozen(sample.eigenfunctions(GRID, 2))


@explorer
def operators() -> Explorer:
    """A bump f, what L_N and L_m make of it, and their first two eigenfunctions."""

    def compute(m: int, centre: float, seed: int) -> dict[str, Any]:
        sample, phi = _line()
        kernel, approx = sample.kernel, sample.nystrom(m, 2, seed)

        def averaged(points: Array) -> Array:
            return kernel(GRID, points) @ kernel(points, [[centre]])[:, 0] / len(points)

        return {
            "approx": approx,
            "grid": GRID[:, 0],
            "f": kernel(GRID, [[centre]])[:, 0],
            "images": (averaged(sample.X), averaged(approx.points)),
            "eigenfunctions": [f * upward(f) for f in (phi, approx.features(GRID))],
        }

    controls = {
        "m": Slider("m", 2, 60, 8),
        "centre": Slider("centre of f", -5, 6, -1.0, step=0.1),
        "seed": NewDraw("New landmarks"),
    }
    presets: dict[str, dict[str, Any]] = {
        "On the large group": {"centre": -2.0},
        "Away from the data": {"centre": 5.5},
        "Every point a landmark": {"m": 60},
    }
    return Explorer(figures.operators, compute, controls, presets)
