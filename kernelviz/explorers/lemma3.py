"""Lemma 3: sampling perturbs L_N by h, and the gap turns that into a small tilt."""

from functools import lru_cache
from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.explorers.machinery.controls import Slider
from kernelviz.explorers.machinery.core import Explorer, explorer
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


@lru_cache(maxsize=1)
def _against_m(sample: Sample, seed: int) -> dict[str, Array]:
    rows, _ = choose_landmarks("uniform", sample.kernel, sample.X, figures.MOST, as_generator(seed))
    assert rows is not None
    return {
        "distances": frozen(running_distances(sample.K, rows)),
        "typical": frozen(typical_distances(sample.K, np.arange(1.0, figures.MOST + 1))),
    }


@explorer
def blocks() -> Explorer:
    """The blocks of E, h against m beside its root mean square, and ‖P‖_F under its bound."""

    def compute(m: int, r: int, gap: float, seed: int) -> dict[str, Any]:
        sample = clustered(r, gap)
        approx = sample.nystrom(m, r, seed)
        pair, corner = Quantities(approx).perturbation, approx.E[: figures.SHOWN, : figures.SHOWN]
        return _against_m(sample, seed) | {
            "sample": sample,
            "approx": approx,
            "pair": pair,
            "corner": np.pad(corner, (0, figures.SHOWN - len(corner))),
            "met": gap_is_wide(approx),
            "separated": separated(pair) is None,
            "lemma": kv.check("lemma3", approx),
        }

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
def eigenfunctions() -> Explorer:
    """φⱼ beside φ̂ⱼ: they differ by a mixing O within the subspace, as well as by the tilt."""

    def compute(m: int, r: int, gap: float, j: int, seed: int) -> dict[str, Any]:
        sample = clustered(r, gap)
        approx, (route, phi) = sample.nystrom(m, r, seed), _along_route(sample, r)
        Z = upward(phi)[:, None] * approx.A[:r]
        phi_hat = approx.features(route) * upward(Z)
        left, _, right = np.linalg.svd(Z * upward(Z))
        return {
            "route": route,
            "phi": phi * upward(phi),
            "sample": sample,
            "approx": approx,
            "phi_hat": phi_hat,
            "O": left @ right,
            "turned": phi_hat @ (left @ right).T,
            "apart": float(np.sqrt(max(2 * r - 2 * abs(Z.diagonal()).sum(), 0))),
        }

    *sliders, button = dials().items()
    controls = dict([*sliders, ("j", Slider("j", 1, lambda v: v.r, 2)), button])
    controls["m"] = Slider("m", 2, figures.MOST, 40)
    return Explorer(figures.eigenfunctions, compute, controls, PRESETS)
