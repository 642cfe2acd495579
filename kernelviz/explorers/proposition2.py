"""Proposition 2: features made from the data, and why their penalty needs no weights."""

from functools import cache

import numpy as np

import kernelviz as kv
from kernelviz.data.line import CENTRES, SIZES
from kernelviz.explorers import Explorer, LogSlider, NewDraw, Slider, Toggle, explorer
from kernelviz.explorers.lemma2 import dials, line
from kernelviz.figures import proposition2 as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments.two_landmarks import two_landmarks
from kernelviz.numerics.learning.spans import fit_eigenfunctions

GRID = frozen(np.linspace(-figures.REACH, figures.REACH, 321))


@explorer
def features() -> Explorer[figures.Features]:
    """The φ̂ⱼ follow the landmarks and the data, while Fourier features stay as they are."""

    def compute(m: int, r: int, centre: float, seed: int) -> figures.Features:
        X = line().X.copy()
        X[-SIZES[-1] :] += centre - CENTRES[-1]
        sample = Sample(X, line().kernel)
        approx, fourier = sample.nystrom(m, seed=seed), sample.fourier(m, seed=1)
        return figures.Features(
            m=m,
            centre=centre,
            sample=sample,
            approx=approx,
            grid=GRID,
            phi_hat=approx.features(GRID)[:, :r],
            cosines=fourier.features(GRID)[:, m : m + r] * m**0.5,
        )

    controls = {
        "m": Slider("m", 1, 60, 20),
        "r": Slider("r", 1, lambda v: min(figures.ROWS, v.m), figures.ROWS),
        "centre": Slider("small group", 0, 6, CENTRES[-1], step=0.1),
        "seed": NewDraw("New landmarks"),
    }
    presets: dict[str, dict[str, float]] = {
        "One landmark": {"m": 1, "r": 1},
        "Far group": {"centre": 6.0},
        "Groups merged": {"centre": 0.0},
    }
    return Explorer(figures.features, compute, controls, presets)


@explorer
def diagonals() -> Explorer[figures.Diagonals]:
    """Two bumps make a rhombus, and the two φ̂ⱼ lie along its diagonals."""

    def compute(apart: float) -> figures.Diagonals:
        approx = Sample([0, apart], kv.Gaussian(sigma=1.0)).nystrom(landmarks=[0, 1], r=2)
        return figures.Diagonals(
            pair=two_landmarks(approx, GRID),
            overlap=approx.K_hat[0, 1],
            eigenvalues=approx.eigenvalues[:2],
        )

    controls = {"apart": Slider("second landmark", 0.05, 4, 1.0, step=0.05)}
    presets = {"Almost together": {"apart": 0.05}, "Far apart": {"apart": 4.0}}
    return Explorer(figures.diagonals, compute, controls, presets)


@cache
def _heights() -> Array:
    y = kv.datasets.ripples(line().X)
    return frozen(y - y.mean())


@explorer
def fits() -> Explorer[figures.NystromFits]:
    """One fit by both routes, for as long as the features are orthonormal."""

    def compute(m: int, seed: int, r: int, lam: float, unscaled: bool) -> figures.NystromFits:
        approx, y = line().nystrom(m, r, seed), _heights()
        lengths = np.sqrt(approx.eigenvalues[:r]) if unscaled else 1.0
        linear = kv.fit(approx.Z * lengths, y, "huber", lam)
        best, W = fit_eigenfunctions(approx, linear.labels, lam), approx.weights * lengths
        order = np.argsort(approx.points[:, 0])
        return figures.NystromFits(
            m=m,
            r=r,
            sample=line(),
            y=y,
            landmarks=approx.points[order, 0],
            machines=(best, linear),
            grid=GRID,
            fits=(best.predict(GRID), linear.predict(approx.features(GRID) * lengths)),
            overlaps=approx.K_hat[np.ix_(order, order)],
            gram=W.T @ approx.K_hat @ W,
        )

    controls = dials(m=20, r=8) | {
        "lam": LogSlider("λ", 1e-4, 1, 0.001),
        "unscaled": Toggle("Skip the scaling"),
    }
    presets: dict[str, dict[str, float]] = {
        "Three features": {"r": 3},
        "Few landmarks": {"m": 4, "r": 4},
        "Not unit length": {"unscaled": True},
    }
    return Explorer(figures.fits, compute, controls, presets)
