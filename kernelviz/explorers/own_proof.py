"""Check your own proof: turn two labels, and look for those that break a plausible bound."""

import numpy as np
from numpy.linalg import norm, solve

import kernelviz as kv
from kernelviz.explorers import Explorer, Slider, Steps, explorer
from kernelviz.figures import own_proof as figures
from kernelviz.inputs import Array
from kernelviz.proofs.ledger.checks import SMALL

ANGLES = np.arange(0, 180.25, 0.5)
RIDGES = [0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0]


def _labels(angle: float | Array) -> Array:
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])


def _fits(y: Array, similarity: float, lam: float) -> tuple[Array, Array, Array]:
    """For each column of y, on two points of which the first is the landmark: the exact fit,
    Nyström's, and the distance that the claim allows between them."""
    K = np.array([[1, similarity], [similarity, 1]])
    exact, nystrom = (M @ solve(M + lam * np.eye(2), y) for M in (K, np.outer(K[0], K[0])))
    error = 1 - similarity**2
    return exact, nystrom, error / (lam + error) * norm(y - nystrom, axis=0)


@explorer
def promise() -> Explorer[figures.Promise]:
    """Ridge regression on two points, and the claim that ‖f − f̂‖ ≤ ε‖y − f̂‖."""
    real = kv.spaces.Real(0, 2)
    proof = kv.Proof("The promise", y=kv.spaces.Vector(2), similarity=real, lam=real)

    @proof.step
    def claim(y: Array, similarity: float, lam: float) -> tuple[np.floating, Array]:
        exact, nystrom, radius = _fits(y, similarity, lam)
        return norm(exact - nystrom), radius

    def compute(angle: int, lam: float, similarity: float) -> figures.Promise:
        y = _labels(angle)
        exact, nystrom, radius = _fits(y, similarity, lam)
        every_exact, every_nystrom, radii = _fits(_labels(ANGLES), similarity, lam)
        ratios = norm(every_exact - every_nystrom, axis=0) / radii
        return figures.Promise(
            angle=angle,
            y=y,
            exact=exact,
            nystrom=nystrom,
            radius=float(radius),
            offset=(exact - nystrom) / radius,
            ratio=float(norm(exact - nystrom) / radius),
            angles=ANGLES,
            ratios=ratios,
            failing=ratios > 1 + SMALL,
            verdict=proof.verify(y=y, similarity=similarity, lam=lam)["claim"].verdict,
        )

    controls = {
        "angle": Slider("angle of y", 0, 180, 120),
        "lam": Steps("λ", RIDGES, 0.5),
        "similarity": Slider("similarity", 0, 0.95, 0.8, step=0.05),
    }
    presets: dict[str, dict[str, float]] = {
        "Small λ": {"lam": 0.05},
        "Far apart": {"similarity": 0.0},
    }
    return Explorer(figures.promise, compute, controls, presets)
