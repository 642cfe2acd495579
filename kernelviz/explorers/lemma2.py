"""Lemma 2: the shadows of a kernel function, and the matrix entries that they hold."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.explorers.machinery.controls import Control, NewDraw, Slider
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import lemma2 as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.sample import Sample

GRID = frozen(np.linspace(-figures.REACH, figures.REACH, 301))
SMALLEST = 1e-8  # of an eigenvalue of K̂ that the slider r may reach


@cache
def line() -> Sample:
    """Three groups of points on a line."""
    return Sample(kv.datasets.three_groups(), kv.Gaussian(sigma=1.0))


@cache
def exact_curves() -> Array:
    """The first φₖ on the grid, one in each column."""
    return frozen(line().eigenfunctions(GRID, figures.MAX_RANK))


@lru_cache(maxsize=4)
def _highest_rank(m: int, seed: int) -> int:
    values = np.linalg.eigvalsh(line().nystrom(m, 1, seed).K_hat)
    return min(figures.MAX_RANK, int(np.count_nonzero(values > SMALLEST)))


def dials(m: int = 10, r: int = 3) -> dict[str, Control]:
    """The sliders m and r, which keep λ̂_r > 0, and a button for new landmarks."""
    return {
        "m": Slider("m", 1, line().n, m),
        "seed": NewDraw("New landmarks"),
        "r": Slider("r", 1, lambda v: _highest_rank(v.m, v.seed), r),
    }


@explorer
def shadows() -> Explorer:
    """κ(x,·) and its projections under H_r and Ĥ_r, as curves, for any x."""

    def compute(x: float, m: int, seed: int, r: int) -> dict[str, Any]:
        sample = line()
        approx = sample.nystrom(m, r, seed)
        at_x, hat_at_x = sample.eigenfunctions([x], r)[0], approx.features([x])[0]
        phi_hat = approx.features(GRID)
        return {
            "approx": approx,
            "grid": GRID,
            "bump": sample.kernel.matrix(GRID[:, None], np.array([[x]]))[:, 0],
            "phi_hat": phi_hat,
            "coordinates": hat_at_x,
            "shadow": exact_curves()[:, :r] @ at_x,
            "shadow_hat": phi_hat @ hat_at_x,
            "kept": float(at_x @ at_x),
            "kept_hat": float(hat_at_x @ hat_at_x),
        }

    presets: dict[str, dict[str, Any]] = {
        "Between the groups": {"x": 2.0},
        "The two disagree": {"x": 4.0, "r": 2},
        "One landmark": {"m": 1},
        "High rank": {"m": 40, "r": 8},
        "Every point": {"m": line().n},
    }
    x = Slider("x", -figures.REACH, figures.REACH, -3.7, step=0.1)
    return Explorer(figures.shadows, compute, {"x": x} | dials(), presets)


@explorer
def entry() -> Explorer:
    """One entry of K̂_r: in the matrix, as the height of a shadow, and as a sum of r products."""

    def compute(i: int, j: int, m: int, seed: int, r: int) -> dict[str, Any]:
        approx = line().nystrom(m, r, seed)
        at_i, at_j = approx.features(line().X[[i - 1, j - 1]])
        return {
            "approx": approx,
            "grid": GRID,
            "shadow_hat": approx.features(GRID) @ at_j,
            "products": at_i * at_j,
            "inner_product": float(at_i @ at_j),
            "lemma": kv.check("lemma2", approx),
        }

    n = line().n
    rows = {"i": Slider("i", 1, n, 15), "j": Slider("j", 1, n, 45)}
    presets: dict[str, dict[str, Any]] = {
        "On the diagonal": {"i": 45},
        "Different groups": {"i": 75},
        "A negative entry": {"i": 1, "j": 54, "m": 60, "r": 4},
    }
    return Explorer(figures.entry, compute, rows | dials(m=20, r=5), presets)
