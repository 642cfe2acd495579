"""Lemma 4: eigenvectors tilt as E grows, and swap as the gap closes."""

from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.explorers.machinery.controls import Slider
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import lemma4 as figures
from kernelviz.inputs import Array
from kernelviz.numerics.perturbation.tilt import Perturbation
from kernelviz.proofs.lemma4 import separated

GAPS = np.linspace(0, 1, 201)
#: The 3 × 3 perturbation, before scaling. Its diagonal rises, so it narrows both of A's gaps.
PUSH = np.array([[-3.0, 3, -1], [3, 0, 4], [-1, 4, 3]])


def _checked(pair: Perturbation) -> dict[str, Any]:
    cosine = np.linalg.svd(pair.eigenpairs[1][: pair.r, : pair.r], compute_uv=False)[-1]
    return {
        "pair": pair,
        "angle": float(_degrees(cosine)),
        "separated": separated(pair) is None,
        "lemma": kv.check("lemma4", pair),
    }


def _degrees(cosines: Array) -> Array:
    return np.degrees(np.arccos(np.minimum(abs(cosines), 1)))


def _at_every_gap(gamma: float, squeeze: float) -> dict[str, Array]:
    """The 2 × 2 problem in closed form: tan 2θ = 2γ/δ. The eigenvalues are ± those given."""
    delta = GAPS - 2 * squeeze
    bounds = np.degrees(np.arctan2(2 * gamma, delta))
    return {
        "gaps": GAPS,
        "diagonals": delta / 2,
        "eigenvalues": np.hypot(delta / 2, gamma),
        "angles": bounds / 2,
        "bounds": np.where(delta > 2 * gamma, bounds, np.nan),
    }


@explorer
def plane() -> Explorer:
    """A = diag(Δ/2, −Δ/2) and E = [[−s, γ], [γ, s]]: the tilt, and the swap at Δ = 2s."""

    def compute(gap: float, gamma: float, squeeze: float) -> dict[str, Any]:
        A, E = np.diag([gap / 2, -gap / 2]), [[-squeeze, gamma], [gamma, squeeze]]
        return _checked(Perturbation(A, E, 1)) | _at_every_gap(gamma, squeeze)

    controls = {
        "gap": Slider("Δ", 0.01, 1, 0.8, step=0.01),
        "gamma": Slider("γ", 0, 0.4, 0.15, step=0.005),
        "squeeze": Slider("s", 0, 0.4, 0.15, step=0.005),
    }
    presets = {
        "Strong coupling": {"gamma": 0.4},
        "No coupling": {"gamma": 0.0},
        "Just before the swap": {"gap": 0.36, "gamma": 0.01},
        "Just after": {"gap": 0.24, "gamma": 0.01},
    }
    return Explorer(figures.plane, compute, controls, presets)


@explorer
def space() -> Explorer:
    """A 3 × 3 matrix. `inner` is A's other gap, between two eigenvalues on one side of the cut."""

    def compute(r: int, gap: float, inner: float, size: float) -> dict[str, Any]:
        A = np.diag([gap + inner, gap if r == 2 else inner, 0])
        pair = Perturbation(A, size * PUSH / np.linalg.norm(PUSH), r)
        vectors = pair.eigenpairs[1] * np.copysign(1, pair.eigenpairs[1].diagonal())
        return _checked(pair) | {"vectors": vectors, "turns": _degrees(vectors.diagonal())}

    controls = {
        "r": Slider("r", 1, 2, 2),
        "gap": Slider("Δ", 0.01, 1, 0.9, step=0.01),
        "inner": Slider("inner gap", 0.01, 0.6, 0.6, step=0.01),
        "size": Slider("‖E‖", 0, 0.6, 0.4, step=0.01),
    }
    presets: dict[str, dict[str, Any]] = {
        "Tiny E": {"size": 0.05},
        "Inner tie": {"size": 0.05, "inner": 0.01},
        "Closed gap": {"size": 0.05, "gap": 0.01},
        "One vector": {"r": 1},
    }
    return Explorer(figures.space, compute, controls, presets)
