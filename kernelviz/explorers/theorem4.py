"""Theorem 4: how the gap Δ and the number of landmarks m hold the Nyström error down."""

from functools import lru_cache
from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.explorers.machinery.controls import Control, NewDraw, Slider
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import theorem4 as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample

N = 600
THINNED = np.s_[::2]  # the rows that are drawn: still more than a panel has pixels
PRESETS: dict[str, dict[str, Any]] = {
    "Few landmarks": {"m": 12},
    "Many landmarks": {"m": 300},
    "Wide gap": {"gap": 0.48},
    "Almost no gap": {"gap": 0.01},
    "Four clusters": {"m": 200, "r": 4, "gap": 0.2},
}


def dials() -> dict[str, Control]:
    """The sliders m, r and Δ, which keep r ≤ m and Δ < 1/r, and a button for new landmarks."""
    return {
        "m": Slider("m", 2, 300, 100),
        "r": Slider("r", 1, lambda v: min(figures.MAX_RANK, v.m), 2),
        "gap": Slider("Δ", 0.005, lambda v: kv.datasets.gap_range(N, v.r)[1], 0.35, step=0.005),
        "seed": NewDraw("New landmarks"),
    }


@lru_cache(maxsize=2)
def clustered(r: int, gap: float) -> Sample:
    """The data for one position of r and Δ. It keeps its spectrum while m moves."""
    X, _ = kv.datasets.clusters(N, r, gap, seed=0)
    return Sample(X, kv.Gaussian(sigma=1.0))


@lru_cache(maxsize=1)
def _exact(sample: Sample, r: int) -> tuple[Array, Array]:
    """K and K_r, thinned."""
    K = sample.kernel.matrix(sample.X[THINNED], sample.X[THINNED])
    return frozen(K), _thinned_product(sample.spectrum.leading(r))


def _thinned_product(Z: Array) -> Array:
    return frozen(Z[THINNED] @ Z[THINNED].T.copy())


def _checked(approx: Nystrom) -> dict[str, Any]:
    return {
        "sample": approx.sample,
        "approx": approx,
        "met": approx.gap > 3 * approx.hs_distance,
        "theorem": kv.check("theorem4", approx),
    }


@explorer
def matrices() -> Explorer:
    """The points and landmarks; K, K̂_r and what K̂_r misses; the error beside its bound."""

    def compute(m: int, r: int, gap: float, seed: int) -> dict[str, Any]:
        sample = clustered(r, gap)
        approx = sample.nystrom(m, r, seed)
        (K, K_r), K_hat_r = _exact(sample, r), _thinned_product(approx.Z)
        return _checked(approx) | {"drawn": (K, K_hat_r), "misses": (K - K_hat_r, K_r - K_hat_r)}

    return Explorer(figures.matrices, compute, dials(), PRESETS)


@explorer
def bound() -> Explorer:
    """The spectrum with its gap, P, and the steps from Δ > 3h through Lemma 3 to Theorem 4."""

    def compute(m: int, r: int, gap: float, seed: int) -> dict[str, Any]:
        approx = clustered(r, gap).nystrom(m, r, seed)
        return _checked(approx) | {
            "spectrum": approx.sample.eigenvalues(figures.SHOWN) / N,
            "lemma": kv.check("lemma3", approx),
        }

    return Explorer(figures.bound, compute, dials(), PRESETS)


@explorer
def weights() -> Explorer:
    """The idea of the proof: ΔH is largest off its diagonal blocks, where L_N weighs less."""

    def compute(m: int, r: int, gap: float, seed: int) -> dict[str, Any]:
        approx = clustered(r, gap).nystrom(m, r, seed)
        A = approx.A[: figures.SHOWN]
        B = np.diag(np.arange(len(A)) < r) - A @ A.T
        roots = np.sqrt(approx.sample.eigenvalues(len(A)) / N)
        weights = np.outer(roots, roots)
        return {
            "sample": approx.sample,
            "approx": approx,
            "B": B,
            "weights": weights,
            "weighted": weights * B,
            "damping": float(roots[r]),
        }

    return Explorer(figures.weights, compute, dials(), PRESETS)
