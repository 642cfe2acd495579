"""Checks for lesson 03: a rank, a conjugate, a duality gap, the bound, and labels that near it."""

import numpy as np
from numpy.linalg import eigh
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.fitting import fit


@exercise(
    mistakes={
        "This is one too many. The error at rank r is λ_{r+1}, which Python calls eigs[r].": (
            lambda eigs, lam, target: np.sum(eigs > 2 * len(eigs) * lam * target) + 1
        ),
        "This is one too few. Every eigenvalue above the limit has to be kept.": (
            lambda eigs, lam, target: np.sum(eigs > 2 * len(eigs) * lam * target) - 1
        ),
        "This forgets N. The eigenvalues are those of K, so the limit on them is 2Nλ·target.": (
            lambda eigs, lam, target: np.sum(eigs > 2 * lam * target)
        ),
    }
)
def rank_needed(rng: Generator) -> Case:
    """The least r with λ_{r+1}/(2Nλ) ≤ target, found by drawing r first."""
    N = rng.integers(10, 40)
    eigs, r = np.cumprod(rng.uniform(0.6, 0.95, N)), int(rng.integers(1, N))
    eigs *= N / eigs.sum()
    lam = rng.uniform(0.05, 0.5)
    target = (eigs[r] + rng.uniform(0.02, 0.98) * (eigs[r - 1] - eigs[r])) / (2 * N * lam)
    return {"eigs": eigs, "lam": lam, "target": target}, r


def _on_omega(alpha: Array, values: Array) -> Array:
    return np.where(abs(alpha) <= 1, values, np.inf)


@exercise(
    mistakes={
        "This is right for |α| ≤ 1. A steeper line cannot stay under the loss: return np.inf.": (
            lambda alpha, y, t: alpha * y + t * abs(alpha)
        ),
        "This leaves out α = ±1. Those lines run along the loss's arms, and so stay under it.": (
            lambda alpha, y, t: np.where(abs(alpha) < 1, alpha * y + t * abs(alpha), np.inf)
        ),
        "This is the conjugate of |z − y|. The line touches at a corner, y − t or y + t.": (
            lambda alpha, y, t: _on_omega(alpha, alpha * y)
        ),
        "This always uses the corner y + t. A falling line touches at y − t.": (
            lambda alpha, y, t: _on_omega(alpha, alpha * (y + t))
        ),
        "This takes the wrong corner. A rising line touches at y + t, a falling one at y − t.": (
            lambda alpha, y, t: _on_omega(alpha, alpha * y - t * abs(alpha))
        ),
        "This is the line's height at z = 0. The conjugate is minus that height.": (
            lambda alpha, y, t: _on_omega(alpha, -alpha * y - t * abs(alpha))
        ),
    }
)
def conjugate(rng: Generator) -> Case:
    """sup αz − max(0, |z − y| − t), which is reached at a corner if it is finite."""
    alpha = rng.uniform([-2, -1, -0.5, 0.1, 0.5, 1.1], [-1.1, -0.5, -0.1, 0.5, 1, 2])
    alpha = rng.permutation([*alpha, -1, 0, 1])[: rng.integers(5, 10)]
    y, t = rng.uniform([-3, 0.1], [3, 1.5])
    at_corners = np.outer(alpha, [y - t, y + t]).max(axis=1)
    return {"alpha": alpha, "y": y, "t": t}, _on_omega(alpha, at_corners)


def _primal(K: Array, y: Array, c: Array, lam: float) -> float:
    return lam / 2 * (c @ K @ c) + np.maximum(0, 1 - y * (K @ c)).mean()


def _dual(K: Array, y: Array, alpha: Array, lam: float) -> float:
    return float(-np.mean(alpha * y) - alpha @ K @ alpha / (2 * lam * len(y) ** 2))


def _coefficients(alpha: Array, lam: float) -> Array:
    return -alpha / (lam * len(alpha))


@exercise(
    mistakes={
        "This drops the minus sign from f_α. A slope points uphill, and f goes the other way.": (
            lambda K, y, alpha, lam: (
                _primal(K, y, -_coefficients(alpha, lam), lam) - _dual(K, y, alpha, lam)
            )
        ),
        "This is ℒ(f_α) alone. Subtract the dual objective at α.": (
            lambda K, y, alpha, lam: _primal(K, y, _coefficients(alpha, lam), lam)
        ),
        "This leaves the penalty λ/2 ‖f_α‖² out of ℒ.": (
            lambda K, y, alpha, lam: (
                _primal(K, y, _coefficients(alpha, lam), 0) - _dual(K, y, alpha, lam)
            )
        ),
        "This is the dual minus the primal. The primal is the larger.": (
            lambda K, y, alpha, lam: (
                _dual(K, y, alpha, lam) - _primal(K, y, _coefficients(alpha, lam), lam)
            )
        ),
    }
)
def certificate(rng: Generator) -> Case:
    """The duality gap, as the mean height of the loss above the lines of slope αᵢ."""
    N = rng.integers(4, 10)
    Z, y, lam = rng.normal(size=(N, 3)), rng.choice([-1.0, 1.0], N), rng.uniform(0.05, 1)
    K, alpha = Z @ Z.T, -y * rng.uniform(0.1, 1, N)
    z = K @ _coefficients(alpha, lam)
    heights = np.maximum(0, 1 - y * z) - alpha * (z - y)
    return {"K": K, "y": y, "alpha": alpha, "lam": lam}, heights.mean()


@exercise(
    mistakes={
        "This is the printed bound, with C. The slopes enter through ‖α‖², so it is C².": (
            lambda C, lam, N, error: C * error / (2 * N * lam)
        ),
        "This keeps the dual's N². One N cancels, because ‖α‖² adds up N squares.": (
            lambda C, lam, N, error: C**2 * error / (2 * N**2 * lam)
        ),
        "This is twice the bound: the penalty is λ/2, so a 2 is left below the line.": (
            lambda C, lam, N, error: C**2 * error / (N * lam)
        ),
        "This multiplies by N and λ. Put brackets round the whole denominator.": (
            lambda C, lam, N, error: C**2 * error / 2 * N * lam
        ),
    }
)
def bound(rng: Generator) -> Case:
    """C²·error/(2Nλ)."""
    C, lam, error = rng.uniform([0.3, 0.01, 0.1], [4, 2, 20])
    N = int(rng.integers(50, 500))
    return {"C": C, "lam": lam, "N": N, "error": error}, C**2 * error / (2 * N * lam)


def _signs(M: Array, which: int = -1) -> Array:
    return np.where(eigh(M).eigenvectors[:, which] < 0, -1.0, 1.0)


@challenge(
    mistakes={
        "only": lambda K, K_hat_r: _signs(K),
        "of the bound. Aim": lambda K, K_hat_r: _signs(K - K_hat_r, 0),
        "must be 1 or −1": lambda K, K_hat_r: eigh(K - K_hat_r).eigenvectors[:, -1],
    },
    trials=5,
)
def unkind_labels(rng: Generator) -> Puzzle:
    """Labels whose objective gap is over half of the bound, on data where some reach 60%."""
    N, reached = int(rng.integers(30, 50)), 0.0
    while reached < 0.6:
        sample = Sample(rng.uniform(0, 3, (N, 2)), Gaussian(sigma=1.0))
        approx = sample.nystrom(m=12, r=int(rng.integers(2, 5)), seed=rng)
        missed = sample.K - approx.K_hat_r
        reached = float(_signs(missed) @ missed @ _signs(missed)) / (N * approx.error)

    def judge(answer: object) -> str:
        y = array(answer, "The labels", (N,))
        require((abs(y) == 1).all(), "Each label must be 1 or −1.")
        gap = fit(approx, y, "hinge", 1).primal - fit(sample, y, "hinge", 1).primal
        share = gap / (approx.error / (2 * N))
        require(
            share > 0.5, f"The objective gap is only {share:.0%} of the bound. Aim for over 50%."
        )
        return f"The objective gap is {share:.0%} of the bound."

    return {"K": sample.K, "K_hat_r": approx.K_hat_r}, judge
