"""The first lesson: two approximations of one matrix, and the operators behind one of them."""

from functools import lru_cache

import numpy as np

import kernelviz as kv
from kernelviz.explorers import Explorer, NewDraw, Picks, Slider, Steps, Toggle, explorer, theorem4
from kernelviz.figures import overview as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.bumps import sum_of_bumps
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg.symmetric import upward

GRID = frozen(np.linspace(*figures.LINE, 240)[:, None])
N = 180  # a point for each pixel of a matrix, and no more: each move forms ZZᵀ and finds its error
SIZES = 36, 30, 22, 12  # of the clusters to click
WAVES = [1, 2, 3, 4, 6, 8, 12, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000]


@lru_cache(maxsize=1)
def _four_clusters() -> Sample:
    centres = np.repeat([(-1.5, 1.5), (1.5, 1.5), (1.5, -1.4), (-1.4, -1.4)], SIZES, axis=0)
    offsets = 0.25 * np.random.default_rng(0).standard_normal(centres.shape)
    return Sample(centres + offsets, kv.Gaussian(sigma=1.0))


@explorer
def fill_in() -> Explorer[figures.Rivals]:
    """Click landmarks, and see K filled in from their columns; then try to match that by waves."""
    sample = _four_clusters()

    def compute(landmarks: tuple[int, ...], waves: int, seed: int) -> figures.Rivals:
        approx, fourier = sample.nystrom(landmarks=landmarks), sample.fourier(waves, seed)
        errors = approx.error / sample.n, fourier.error / sample.n
        return figures.Rivals(sample=sample, approx=approx, fourier=fourier, errors=errors)

    firsts = np.cumsum([0, *SIZES[:-1]]).tolist()
    controls = {
        "landmarks": Picks("landmarks", sample.n, (firsts[0], *firsts[2:]), least=1),
        "waves": Steps("waves", WAVES, 3),
        "seed": NewDraw("New waves"),
    }
    presets = {
        name: {"landmarks": tuple(first + k for first in firsts for k in range(n)), "waves": 4 * n}
        for name, n in (("One in each cluster", 1), ("Three in each", 3))
    }
    return Explorer(figures.fill_in, compute, controls, presets)


@lru_cache(maxsize=2)
def _clustered(r: int, gap: float) -> Sample:
    return Sample(kv.datasets.clusters(N, r, gap, seed=0)[0], kv.Gaussian(sigma=1.0))


@explorer
def side_by_side() -> Explorer[figures.SideBySide]:
    """The data, K and its spectrum; the two approximations, and what each misses."""

    def compute(m: int, r: int, gap: float, seed: int, full: bool) -> figures.SideBySide:
        sample = _clustered(r, gap)
        approx, fourier = sample.nystrom(m, None if full else r, seed), sample.fourier(m, seed)
        return figures.SideBySide(
            m=m,
            r=r,
            gap=gap,
            sample=sample,
            approx=approx,
            fourier=fourier,
            spectrum=sample.eigenvalues(figures.SHOWN) / sample.n,
            missed=(sample.K - approx.K_hat_r, sample.K - fourier.K_hat),
            errors=(approx.error / sample.n, fourier.error / sample.n),
        )

    controls = theorem4.dials() | {
        "m": Slider("m", 2, N, 30),
        "seed": NewDraw("New draw"),
        "full": Toggle("Full rank"),
    }
    presets: dict[str, dict[str, float]] = {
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
def operators() -> Explorer[figures.Operators]:
    """A bump f, what L_N and L_m make of it, and their first two eigenfunctions."""

    def compute(m: int, centre: float, seed: int) -> figures.Operators:
        sample, phi = _line()
        kernel, approx = sample.kernel, sample.nystrom(m, 2, seed)

        def averaged(points: Array) -> Array:
            heights = kernel(points, [[centre]])[:, 0] / len(points)
            return sum_of_bumps(kernel, points, heights, GRID).total

        return figures.Operators(
            m=m,
            centre=centre,
            approx=approx,
            grid=GRID[:, 0],
            f=kernel(GRID, [[centre]])[:, 0],
            images=(averaged(sample.X), averaged(approx.points)),
            eigenfunctions=[f * upward(f) for f in (phi, approx.features(GRID))],
        )

    controls = {
        "m": Slider("m", 2, 60, 8),
        "centre": Slider("centre of f", -5, 6, -1.0, step=0.1),
        "seed": NewDraw("New landmarks"),
    }
    presets: dict[str, dict[str, float]] = {
        "On the large group": {"centre": -2.0},
        "Away from the data": {"centre": 5.5},
        "Every point a landmark": {"m": 60},
    }
    return Explorer(figures.operators, compute, controls, presets)
