"""Lemma 3: sampling perturbs L_N by h, and the gap turns that into a small tilt."""

from functools import lru_cache

import numpy as np

import kernelviz as kv
from kernelviz.explorers import Explorer, Picks, Slider, explorer
from kernelviz.explorers.lemma4 import degrees
from kernelviz.explorers.theorem4 import PRESETS, clustered, dials
from kernelviz.figures import lemma3 as figures
from kernelviz.inputs import Array, as_generator, frozen
from kernelviz.numerics.approximation.landmarks import choose_landmarks
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg.symmetric import upward
from kernelviz.numerics.perturbation.hs_distance import running_distances, typical_distances
from kernelviz.proofs.lemma4 import separated
from kernelviz.proofs.subjects.quantities import Quantities, gap_is_wide

LEAD = 2.5  # how far the route runs before the first cluster and after the last
LEFT, RIGHT = 21, 19  # the sizes of two clusters, small enough to click on
PICKED = (0, 1, 5, 6, 8, 12, 15, 22, 23, 24, 27, 28, 32, 33, 34)  # one more on the right
OTHERS = 24  # random draws, shown beside the reader's


def _sunflower(count: int) -> Array:
    """Evenly spaced points around the origin, which leave room for a handle there."""
    k = np.arange(count)
    turns = k * np.pi * (3 - 5**0.5)
    return (0.125 * np.sqrt(k + 4) * np.array([np.cos(turns), np.sin(turns)])).T


@lru_cache(maxsize=2)
def _two_clusters(distance: float) -> Sample:
    X = np.vstack([_sunflower(LEFT), _sunflower(RIGHT) + (distance, 0)])
    return Sample(X, kv.Gaussian(sigma=1.0))


def _other_angles(sample: Sample, m: int) -> Array:
    """The angle between φ₁ and φ̂₁ for several draws of m uniform landmarks, all at once."""
    rows = as_generator(0).random((OTHERS, sample.n)).argsort()[:, :m]
    values, vectors = np.linalg.eigh(sample.K[rows[:, :, None], rows[:, None]])
    phi = sample.spectrum.leading(1)[rows, 0]
    return degrees((phi * vectors[:, :, -1]).sum(1) / np.sqrt(values[:, -1]))


@explorer
def landmarks() -> Explorer[figures.Polled]:
    """Click landmarks and drag a cluster: h pushes φ̂₁ away from φ₁, and Δ resists."""
    line = np.outer(figures.ALONG, [1, 0])

    def compute(distance: float, picked: tuple[int, ...]) -> figures.Polled:
        sample = _two_clusters(distance)
        approx = sample.nystrom(landmarks=picked, r=1)
        met, lemma = gap_is_wide(approx), kv.check("lemma3", approx)
        return figures.Polled(
            approx=approx,
            met=met,
            lemma=lemma,
            phi=abs(sample.eigenfunctions(line, 1)[:, 0]),  # a top eigenfunction has one sign
            phi_hat=abs(approx.features(line)[:, 0]),
            angle=float(degrees(approx.A[0, 0])),
            allowed=float(np.degrees(np.arctan(lemma.rhs or 0))) if met else None,
            others=_other_angles(sample, approx.m),
        )

    controls = {
        "distance": Slider("distance", 0, 3.2, 1.4, step=0.05),
        "picked": Picks("landmarks", LEFT + RIGHT, PICKED, least=1),
    }
    presets: dict[str, dict[str, object]] = {
        "All of the left": {"picked": sorted({*PICKED, *range(LEFT)})},
        "Far apart": {"distance": 2.8},
        "One landmark": {"picked": PICKED[:1]},
        "All but one": {"picked": range(1, LEFT + RIGHT)},
    }
    return Explorer(figures.landmarks, compute, controls, presets)


@lru_cache(maxsize=1)
def _against_m(sample: Sample, seed: int) -> tuple[Array, Array]:
    """h as the landmarks of one draw are added, and its root mean square."""
    rows, _ = choose_landmarks("uniform", sample.kernel, sample.X, figures.MOST, as_generator(seed))
    assert rows is not None
    typical = typical_distances(sample.K, np.arange(1.0, figures.MOST + 1))
    return frozen(running_distances(sample.K, rows)), frozen(typical)


@explorer
def blocks() -> Explorer[figures.Perturbed]:
    """The blocks of E, h against m beside its root mean square, and ‖P‖_F under its bound."""

    def compute(m: int, r: int, gap: float, seed: int) -> figures.Perturbed:
        sample = clustered(r, gap)
        approx, (distances, typical) = sample.nystrom(m, r, seed), _against_m(sample, seed)
        pair, corner = Quantities(approx).perturbation, approx.E[: figures.SHOWN, : figures.SHOWN]
        return figures.Perturbed(
            m=m,
            r=r,
            gap=gap,
            sample=sample,
            approx=approx,
            met=gap_is_wide(approx),
            separated=separated(pair) is None,
            lemma=kv.check("lemma3", approx),
            pair=pair,
            corner=np.pad(corner, (0, figures.SHOWN - len(corner))),
            distances=distances,
            typical=typical,
        )

    return Explorer(figures.blocks, compute, dials(), PRESETS)


@lru_cache(maxsize=1)
def _along_route(sample: Sample, r: int) -> tuple[Array, Array]:
    """A route through each cluster and each half of the last, and φ₁, …, φ_r along it."""
    *whole, last = np.split(sample.X, r)
    stops = np.array([group.mean(0) for group in (*whole, *np.split(last, 2))])
    stops = np.vstack([stops[0] - (LEAD, 0), stops, stops[-1] + (LEAD, 0)])
    lengths = np.append(0, np.cumsum(np.linalg.norm(np.diff(stops, axis=0), axis=1)))
    along = np.linspace(0, lengths[-1], 200)
    route = np.column_stack([np.interp(along, lengths, column) for column in stops.T])
    return frozen(route), frozen(sample.eigenfunctions(route, r))


@explorer
def eigenfunctions() -> Explorer[figures.Mixed]:
    """φⱼ beside φ̂ⱼ: they differ by a mixing O within the subspace, as well as by the tilt."""

    def compute(m: int, r: int, gap: float, j: int, seed: int) -> figures.Mixed:
        sample = clustered(r, gap)
        approx, (route, phi) = sample.nystrom(m, r, seed), _along_route(sample, r)
        top = upward(phi)[:, None] * approx.A[:r]
        phi_hat = approx.features(route) * upward(top)
        left, _, right = np.linalg.svd(top * upward(top))
        return figures.Mixed(
            m=m,
            r=r,
            gap=gap,
            j=j,
            sample=sample,
            approx=approx,
            route=route,
            phi=phi * upward(phi),
            phi_hat=phi_hat,
            turned=phi_hat @ (left @ right).T,
            mixing=left @ right,
            apart=float(np.sqrt(max(2 * r - 2 * abs(top.diagonal()).sum(), 0))),
        )

    *sliders, button = dials().items()
    controls = dict([*sliders, ("j", Slider("j", 1, lambda v: v.r, 2)), button])
    controls["m"] = Slider("m", 2, figures.MOST, 40)
    return Explorer(figures.eigenfunctions, compute, controls, PRESETS)
