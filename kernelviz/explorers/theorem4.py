"""Theorem 4: how the gap Δ and the number of landmarks m hold the Nyström error down."""

from functools import lru_cache
from typing import TypedDict

import numpy as np

import kernelviz as kv
from kernelviz.explorers import Explorer, NewDraw, Picks, Point, Slider, Steps, explorer
from kernelviz.explorers.machinery.controls import Control
from kernelviz.figures import theorem4 as figures
from kernelviz.figures import theorem4_plane as planar
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.proofs.ledger.checks import Check
from kernelviz.proofs.subjects.quantities import gap_is_wide

N = 600
THINNED = np.s_[:: figures.EVERY]
TAILS = [float(f"{k}e{power}") for power in range(-4, 0) for k in (1, 1.5, 2, 3, 4, 5, 7)][:-1]
PRESETS: dict[str, dict[str, float]] = {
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


def first_cluster(r: int) -> slice:
    """Its rows. A single cluster has two halves, and this is the first."""
    return slice(N // max(r, 2))


@lru_cache(maxsize=2)
def shifted(r: int, gap: float, shift: tuple[float, float]) -> Sample:
    """The same, with the first cluster moved."""
    sample = clustered(r, gap)
    X = sample.X.copy()
    X[first_cluster(r)] += shift
    return Sample(X, sample.kernel) if any(shift) else sample


@lru_cache(maxsize=1)
def _exact(sample: Sample, r: int) -> tuple[Array, Array]:
    """K and K_r, thinned."""
    K = sample.kernel.matrix(sample.X[THINNED], sample.X[THINNED])
    return frozen(K), _thinned_product(sample.spectrum.leading(r))


def _thinned_product(Z: Array) -> Array:
    return frozen(Z[THINNED] @ Z[THINNED].T.copy())


class _Verdicts(TypedDict):
    sample: Sample
    approx: Nystrom
    met: bool
    lemma: Check
    theorem: Check


def _verdicts(approx: Nystrom) -> _Verdicts:
    return _Verdicts(
        sample=approx.sample,
        approx=approx,
        met=gap_is_wide(approx),
        lemma=kv.check("lemma3", approx),
        theorem=kv.check("theorem4", approx),
    )


@explorer
def matrices() -> Explorer[figures.Matrices]:
    """The points and landmarks; K, K̂_r and what K̂_r misses; the error beside its bound.

    The slider Δ places the clusters. Once one is dragged, the state's `gap` is what results.
    """

    def compute(
        m: int, r: int, gap: float, seed: int, shift: tuple[float, float], toggled: tuple[int, ...]
    ) -> figures.Matrices:
        sample, unmoved = shifted(r, gap, shift), clustered(r, gap).X
        approx = sample.nystrom(m, r, seed)
        if toggled:
            rows = np.setxor1d(np.asarray(approx.landmarks), np.array(toggled))
            approx = sample.nystrom(r=r, landmarks=rows)
        (K, K_r), K_hat_r = _exact(sample, r), _thinned_product(approx.Z)
        return figures.Matrices(
            m=approx.m,
            r=r,
            gap=approx.gap if any(shift) else gap,
            unmoved=unmoved,
            centre=unmoved[first_cluster(r)].mean(0),
            drawn=(K, K_hat_r),
            misses=(K - K_hat_r, K_r - K_hat_r),
            **_verdicts(approx),
        )

    handled = {
        "shift": Point("first cluster", (-8, 8), (-8, 8), (0, 0), step=0.2),
        "toggled": Picks("clicked points", N),
    }
    return Explorer(figures.matrices, compute, dials() | handled, PRESETS)


@explorer
def bound() -> Explorer[figures.Bound]:
    """The spectrum with its gap, P, and the steps from Δ > 3h through Lemma 3 to Theorem 4."""

    def compute(m: int, r: int, gap: float, seed: int) -> figures.Bound:
        approx = clustered(r, gap).nystrom(m, r, seed)
        spectrum = approx.sample.eigenvalues(figures.SHOWN) / N
        return figures.Bound(m=m, r=r, gap=gap, spectrum=spectrum, **_verdicts(approx))

    return Explorer(figures.bound, compute, dials(), PRESETS)


@explorer
def weights() -> Explorer[figures.Weights]:
    """The idea of the proof: ΔH is largest off its diagonal blocks, where L_N weighs less."""

    def compute(m: int, r: int, gap: float, seed: int) -> figures.Weights:
        approx = clustered(r, gap).nystrom(m, r, seed)
        A = approx.A[: figures.SHOWN]
        B = np.diag(np.arange(len(A)) < r) - A @ A.T
        roots = np.sqrt(approx.sample.eigenvalues(len(A)) / N)
        weights = np.outer(roots, roots)
        return figures.Weights(
            m=m,
            r=r,
            gap=gap,
            sample=approx.sample,
            approx=approx,
            B=B,
            weights=weights,
            weighted=weights * B,
            damping=float(roots[r]),
        )

    return Explorer(figures.weights, compute, dials(), PRESETS)


def _in_the_plane(P: Array, tail: float) -> Array:
    """‖DBD‖₂ for each tilt P, where L_N has the two eigenvalues 1 − tail and tail."""
    B = np.moveaxis([[P**2, -P], [-P, -(P**2)]] / (1 + P**2), -1, 0)
    roots = np.sqrt([1 - tail, tail])
    return abs(np.linalg.eigvalsh(np.outer(roots, roots) * B)).max(axis=1)


def _products(P: float, tail: float) -> planar.Products:
    square, damped = P**2, P * tail**0.5
    error = float(_in_the_plane(np.array([P]), tail)[0])
    return planar.Products(P, square, damped, error, 2 * max(square, damped))


@explorer
def plane() -> Explorer[planar.Plane]:
    """Two eigenfunctions: turn φ̂₁, and see how little of the turn survives the squashing."""

    def compute(angle: int, tail: float) -> planar.Plane:
        turn = np.radians(angle)
        return planar.Plane(
            angle=angle,
            tail=tail,
            phi_hat=np.array([np.cos(turn), np.sin(turn)]),
            D=np.diag(np.sqrt([1 - tail, tail])),
            products=_products(float(np.tan(turn)), tail),
        )

    controls = {
        "angle": Slider("angle in degrees", 0, 45, 27),
        "tail": Steps("tail", TAILS, 0.04),
    }
    presets: dict[str, dict[str, float]] = {
        "Small tilt": {"angle": 6},
        "Tiny tail": {"tail": 1e-4},
        "Heavy tail": {"tail": 0.5},
    }
    return Explorer(planar.plane, compute, controls, presets)


@explorer
def squaring() -> Explorer[planar.Squaring]:
    """In the plane, a tilt of 1/√m makes an error of 1/m, until 1/m is down to the tail."""
    ms = np.geomspace(1, planar.MOST, 81)

    def compute(m: int, tail: float) -> planar.Squaring:
        return planar.Squaring(
            m=m,
            tail=tail,
            ms=ms,
            tilts=ms**-0.5,
            errors=_in_the_plane(ms**-0.5, tail),
            products=_products(m**-0.5, tail),
            later=_products((4 * m) ** -0.5, tail),
        )

    stops = sorted({int(float(f"{m:.2g}")) for m in np.geomspace(1, planar.MOST, 81)})
    controls = {"m": Steps("m", stops, 40), "tail": Steps("tail", TAILS, 1e-3)}
    presets: dict[str, dict[str, float]] = {
        "Tiny tail": {"tail": 1e-4},
        "Heavy tail": {"tail": 0.5},
        "Past the bend": {"m": 4000, "tail": 1e-2},
    }
    return Explorer(planar.squaring, compute, controls, presets)
