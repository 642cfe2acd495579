"""Lemma 4: eigenvectors tilt as E grows, and swap as the gap closes."""

from typing import TypedDict

import numpy as np

import kernelviz as kv
from kernelviz.explorers import Explorer, Slider, explorer
from kernelviz.figures import lemma4 as figures
from kernelviz.inputs import Array
from kernelviz.numerics.perturbation.tilt import Perturbation
from kernelviz.proofs.ledger.checks import Check
from kernelviz.proofs.lemma4 import separated, tangents

#: The 3 × 3 perturbation, before scaling. Its diagonal rises, so it narrows both of M's gaps.
PUSH = np.array([[-3.0, 3, -1], [3, 0, 4], [-1, 4, 3]])
ROUNDS = 60  # of the iteration


class _Checked(TypedDict):
    pair: Perturbation
    angle: float
    separated: bool
    lemma: Check


def _checked(pair: Perturbation) -> _Checked:
    cosine = np.linalg.svd(pair.eigenpairs[1][: pair.r, : pair.r], compute_uv=False)[-1]
    return _Checked(
        pair=pair,
        angle=float(degrees(cosine)),
        separated=separated(pair) is None,
        lemma=kv.check("lemma4", pair),
    )


def degrees(cosines: Array) -> Array:
    """The angles between lines that have these cosines, from 0 to 90."""
    return np.degrees(np.arccos(np.minimum(abs(cosines), 1)))


@explorer
def plane() -> Explorer[figures.Pushed]:
    """M = diag(Δ/2, −Δ/2) and E = [[−s, γ], [γ, s]]: the tilt, and the swap at s = Δ/2."""

    def compute(gap: float, gamma: float, squeeze: float) -> figures.Pushed:
        M, E = np.diag([gap / 2, -gap / 2]), [[-squeeze, gamma], [gamma, squeeze]]
        diagonals = gap / 2 - figures.SQUEEZES
        return figures.Pushed(
            gap=gap,
            gamma=gamma,
            squeeze=squeeze,
            diagonals=diagonals,
            eigenvalues=np.hypot(diagonals, gamma),
            **_checked(Perturbation(M, E, 1)),
        )

    controls = {
        "gap": Slider("gap Δ", 0.01, 1, 0.8, step=0.01),
        "gamma": Slider("coupling γ", 0, 0.5, 0.2, step=0.005),
        "squeeze": Slider("squeeze s", figures.SQUEEZES[0], figures.SQUEEZES[-1], 0.1, step=0.005),
    }
    presets = {
        "No coupling": {"gamma": 0.0},
        "All a tenth": {"gap": 0.08, "gamma": 0.02, "squeeze": 0.01},
        "Strong coupling": {"gamma": 0.45},
        "Just before the swap": {"squeeze": 0.37, "gamma": 0.01},
        "Just after": {"squeeze": 0.43, "gamma": 0.01},
    }
    return Explorer(figures.plane, compute, controls, presets)


@explorer
def space() -> Explorer[figures.Spatial]:
    """A 3 × 3 matrix. `inner` is M's other gap, between two eigenvalues on one side of the cut."""

    def compute(r: int, gap: float, inner: float, size: float) -> figures.Spatial:
        M = np.diag([gap + inner, gap if r == 2 else inner, 0])
        pair = Perturbation(M, size * PUSH / np.linalg.norm(PUSH), r)
        vectors = pair.eigenpairs[1] * np.copysign(1, pair.eigenpairs[1].diagonal())
        turns = degrees(vectors.diagonal())
        return figures.Spatial(
            r=r, gap=gap, inner=inner, vectors=vectors, turns=turns, **_checked(pair)
        )

    controls = {
        "r": Slider("r", 1, 2, 2),
        "gap": Slider("Δ", 0.01, 1, 0.9, step=0.01),
        "inner": Slider("inner gap", 0.01, 0.6, 0.6, step=0.01),
        "size": Slider("‖E‖", 0, 0.6, 0.4, step=0.01),
    }
    presets: dict[str, dict[str, float]] = {
        "Tiny E": {"size": 0.05},
        "Inner tie": {"size": 0.05, "inner": 0.01},
        "Closed gap": {"size": 0.05, "gap": 0.01},
        "One vector": {"r": 1},
    }
    return Explorer(figures.space, compute, controls, presets)


@explorer
def iteration() -> Explorer[figures.Iterated]:
    """The proof's iteration in the plane, S(Z) = (γ/δ)(1 − Z²), also past the hypothesis."""

    def compute(ratio: float) -> figures.Iterated:
        pair, path = Perturbation(np.diag([1, 0]), [[0, ratio], [ratio, 0]], 1), [0.0]
        for _ in range(ROUNDS):
            path.append(ratio * (1 - path[-1] ** 2))
        return figures.Iterated(
            ratio=ratio,
            S=ratio * (1 - figures.GUESSES**2),
            path=path,
            ball=None if separated(pair) else 2 * ratio,
            slope=-2 * ratio * tangents(pair).item(),
        )

    controls = {"ratio": Slider("γ/δ", 0.05, 1, 0.38, step=0.01)}
    presets = {"Weak coupling": {"ratio": 0.15}, "γ = δ": {"ratio": 1.0}}
    return Explorer(figures.iteration, compute, controls, presets)
