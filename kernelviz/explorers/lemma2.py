"""Lemma 2: the shadows of a kernel function, and the matrix entries that they hold."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

import kernelviz as kv
from kernelviz.explorers import Explorer, NewDraw, Slider, explorer
from kernelviz.explorers.machinery.controls import Control
from kernelviz.figures import lemma2 as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.proofs.ledger.checks import Check

GRID = frozen(np.linspace(-figures.REACH, figures.REACH, 301))
SMALLEST = 1e-8  # of an eigenvalue of K̂ that the slider r may reach


@cache
def line() -> Sample:
    """Three groups of points on a line."""
    return Sample(kv.datasets.three_groups(), kv.Gaussian(sigma=1.0))


@cache
def row() -> Sample:
    """Few enough points to tell apart, thinning out to the right with no break."""
    steps = np.linspace(0, 1, 32)
    return Sample(-5.5 + 6 * steps + 5 * steps**2, kv.Gaussian(sigma=1.0))


@cache
def _exact_curves(sample: Sample) -> Array:
    """The first φₖ on the grid, one in each column."""
    return frozen(sample.eigenfunctions(GRID, figures.MAX_RANK))


@lru_cache(maxsize=4)
def _landmarks(sample: Sample, m: int, r: int, seed: int) -> tuple[Nystrom, Array]:
    """The approximation and its φ̂ₖ on the grid, which stay while a bump is dragged."""
    approx = sample.nystrom(m, r, seed)
    return approx, frozen(approx.features(GRID))


@lru_cache(maxsize=4)
def _lemma(claim: str, approx: Nystrom) -> Check:
    return kv.check(claim, approx)


def _bump(sample: Sample, x: float) -> Array:
    return sample.kernel.matrix(GRID[:, None], np.array([[x]]))[:, 0]


@lru_cache(maxsize=4)
def _highest_rank(sample: Sample, m: int, seed: int) -> int:
    values = np.linalg.eigvalsh(sample.nystrom(m, 1, seed).K_hat)
    return min(figures.MAX_RANK, int(np.count_nonzero(values > SMALLEST)))


def dials(m: int = 10, r: int = 3, data: Callable[[], Sample] = line) -> dict[str, Control]:
    """The sliders m and r, which keep λ̂_r > 0, and a button for new landmarks."""
    return {
        "m": Slider("m", 1, data().n, m),
        "seed": NewDraw("New landmarks"),
        "r": Slider("r", 1, lambda v: _highest_rank(data(), v.m, v.seed), r),
    }


@explorer
def columns() -> Explorer[figures.Columns]:
    """Column j of K_r and of K̂_r, on the two shadows of the bump at xⱼ."""
    sample = row()

    def compute(j: int, m: int, seed: int, r: int) -> figures.Columns:
        (approx, phi_hat), x = _landmarks(sample, m, r, seed), sample.X[j - 1, 0]
        return figures.Columns(
            approx=approx,
            grid=GRID,
            j=j,
            bump=_bump(sample, x),
            shadow=_exact_curves(sample)[:, :r] @ sample.eigenfunctions([x], r)[0],
            shadow_hat=phi_hat @ approx.features([x])[0],
            matrices=(sample.K_r(r), approx.K_hat_r),
            lemmas=(_lemma("lemma2.exact", approx), _lemma("lemma2", approx)),
        )

    controls = {"j": Slider("j", 1, sample.n, 19)} | dials(m=8, r=4, data=row)
    presets = {"One landmark": {"m": 1}, "Every point": {"m": sample.n}, "High rank": {"r": 8}}
    return Explorer(figures.columns, compute, controls, presets)


@explorer
def shadows() -> Explorer[figures.Shadows]:
    """κ(x,·) and its projections under H_r and Ĥ_r, as curves, for any x."""
    sample = line()

    def compute(x: float, m: int, seed: int, r: int) -> figures.Shadows:
        approx, phi_hat = _landmarks(sample, m, r, seed)
        at_x, hat_at_x = sample.eigenfunctions([x], r)[0], approx.features([x])[0]
        return figures.Shadows(
            approx=approx,
            grid=GRID,
            x=x,
            bump=_bump(sample, x),
            phi_hat=phi_hat,
            coordinates=hat_at_x,
            shadow=_exact_curves(sample)[:, :r] @ at_x,
            shadow_hat=phi_hat @ hat_at_x,
            kept=float(at_x @ at_x),
            kept_hat=float(hat_at_x @ hat_at_x),
        )

    presets: dict[str, dict[str, float]] = {
        "Between the groups": {"x": 2.0},
        "Rank two": {"x": 4.0, "r": 2},
        "One landmark": {"m": 1},
        "High rank": {"m": 40, "r": 8},
        "Every point": {"m": sample.n},
    }
    x = Slider("x", -figures.REACH, figures.REACH, -3.7, step=0.1)
    return Explorer(figures.shadows, compute, {"x": x} | dials(), presets)


@explorer
def entry() -> Explorer[figures.ChosenEntry]:
    """One entry of K̂_r: in the matrix, as the height of a shadow, and as a sum of r products."""
    sample = line()

    def compute(i: int, j: int, m: int, seed: int, r: int) -> figures.ChosenEntry:
        approx, phi_hat = _landmarks(sample, m, r, seed)
        at_i, at_j = approx.features(sample.X[[i - 1, j - 1]])
        return figures.ChosenEntry(
            approx=approx,
            grid=GRID,
            i=i,
            j=j,
            shadow_hat=phi_hat @ at_j,
            products=at_i * at_j,
            inner_product=float(at_i @ at_j),
            lemma=_lemma("lemma2", approx),
        )

    rows = {"i": Slider("i", 1, sample.n, 15), "j": Slider("j", 1, sample.n, 45)}
    presets = {
        "On the diagonal": {"i": 45},
        "Different groups": {"i": 75},
        "A negative entry": {"i": 1, "j": 54, "m": 60, "r": 4},
    }
    return Explorer(figures.entry, compute, rows | dials(m=20, r=5), presets)
