"""Theorem 3: a matrix and an operator with one norm, and the function that attains it."""

from functools import cache
from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.explorers import lemma2, theorem4
from kernelviz.explorers.machinery.controls import Choice
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import theorem3 as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.perturbation import error_operator

WORST = "the worst"
FUNCTIONS = [WORST, "φ₁", "φ₂", "φ₃", "φ₄", "φ₅", "φ₆"]
RESOLVED = 24  # this many eigenvalues of the line's K stand clear of rounding


@explorer
def routes() -> Explorer:
    """(K_r − K̂_r)/N and the operator L_N^½ ΔH L_N^½, with the eigenvalues of each."""

    def compute(m: int, r: int, gap: float, seed: int) -> dict[str, Any]:
        sample = theorem4.clustered(r, gap)
        approx = sample.nystrom(m, r, seed)
        T, U = error_operator.in_eigenbasis(approx), sample.spectrum.leading(r)
        return {
            "approx": approx,
            "difference": np.hstack([U, approx.Z]) @ np.hstack([U, -approx.Z]).T,  # K_r − K̂_r
            "T": T,
            "by_matrix": error_operator.matrix_eigenvalues(approx) / sample.n,
            "by_operator": error_operator.outermost(np.linalg.eigvalsh(T), r),
            "theorem": kv.check("theorem3", approx),
        }

    presets: dict[str, dict[str, Any]] = {
        "Rank one": {"r": 1},
        "Few landmarks": {"m": 8},
        "Almost no gap": {"gap": 0.01},
        "Five clusters": {"r": 5, "gap": 0.05},
    }
    return Explorer(figures.routes, compute, theorem4.dials(), presets)


@cache
def _bases() -> tuple[Array, Array]:
    """The first eigenvectors of the line's K, and its eigenfunctions on the grid."""
    sample = lemma2.line()
    V, phi = sample.eigenvectors(RESOLVED), sample.eigenfunctions(lemma2.GRID, RESOLVED)
    return frozen(V), frozen(phi)


@explorer
def attaining() -> Explorer:
    """A unit vector u through the matrix, and its unit function g through the operator."""

    def compute(m: int, seed: int, r: int, g: str) -> dict[str, Any]:
        sample, (V, phi) = lemma2.line(), _bases()
        approx, n = sample.nystrom(m, r, seed), sample.n
        T = error_operator.in_eigenbasis(approx)[:RESOLVED, :RESOLVED]
        worst = np.linalg.eigh(T)[1][:, -1]
        worst *= np.sign(max(phi @ worst, key=abs))
        c = worst if g == WORST else np.eye(RESOLVED)[FUNCTIONS.index(g) - 1]
        u, damped = V @ c, np.sqrt(sample.eigenvalues(RESOLVED) / n) * c
        shadow = phi[:, :r] @ damped[:r]
        shadow_hat = approx.features(lemma2.GRID) @ (damped @ approx.A[:RESOLVED])
        image = (sample.K_r(r) - approx.K_hat_r) @ u
        return {
            "approx": approx,
            "grid": lemma2.GRID,
            "u": u,
            "curve": phi @ c,
            "damped": phi @ damped,
            "shadow": shadow,
            "shadow_hat": shadow_hat,
            "moved": shadow - shadow_hat,
            "image": image / n**0.5,
            "by_matrix": float(np.linalg.norm(image)) / n,
            "by_operator": float(np.linalg.norm(T @ c)),
        }

    controls = lemma2.dials() | {"g": Choice("g", FUNCTIONS)}
    presets: dict[str, dict[str, Any]] = {
        "Top eigenfunction": {"g": "φ₁"},
        "Many landmarks": {"m": 80},
        "A group missed": {"m": 2},
    }
    return Explorer(figures.attaining, compute, controls, presets)
