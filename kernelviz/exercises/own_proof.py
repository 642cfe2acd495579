"""Checks for lesson 16: the semidefinite order, a planted error, its repair, and a sharp case."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import eigvalsh, inv, norm
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, number, require
from kernelviz.inputs import Array

MARGIN = 1e-7  # above the rounding of matrices within the limits below
LARGEST = 1000  # entry; and λ lies between this and its inverse
NEARLY_HALF = 0.49


def _turned(rng: Generator, values: Array) -> Array:
    """A symmetric matrix with these eigenvalues."""
    Q = np.linalg.qr(rng.normal(size=(len(values), len(values))))[0]
    return (Q * values) @ Q.T


@exercise(
    mistakes={
        "This compares entries. The order is about vᵀMv, and so about eigenvalues.": (
            lambda left, right: (left - right).max()
        ),
        "This compares the two top eigenvalues, whose eigenvectors differ. Subtract first.": (
            lambda left, right: eigvalsh(left)[-1] - eigvalsh(right)[-1]
        ),
        "A norm also counts the directions in which the left side is smaller.": (
            lambda left, right: norm(left - right, 2)
        ),
    }
)
def excess(rng: Generator) -> Case:
    """The difference is built from its eigenvalues. In some draws all are negative."""
    values = rng.normal(size=rng.integers(2, 6)) - rng.uniform(0, 2)
    right = _turned(rng, rng.uniform(0, 3, len(values)))
    return {"left": right + _turned(rng, values), "right": right}, values.max()


def _read(K_given: object, H_given: object, y_given: object) -> tuple[Array, Array, Array]:
    """K, K̂ and y, if they meet the hypotheses."""
    y = array(y_given, "y", (None,))
    require(len(y) <= 20 and y.any(), "Give up to 20 labels, not all 0.")
    y = y / abs(y).max()  # only their direction matters, and their norm might overflow
    K, H = array(K_given, "K", (len(y), len(y))), array(H_given, "K_hat", (len(y), len(y)))
    require(
        max(abs(K).max(), abs(H).max()) <= LARGEST, f"Keep the matrices' entries under {LARGEST}."
    )
    require(max(abs(K - K.T).max(), abs(H - H.T).max()) < 1e-12, "Both matrices must be symmetric.")
    require(eigvalsh(H)[0] > -1e-12, "K_hat must be positive semidefinite.")
    require(eigvalsh(K - H)[0] > -1e-12, "The hypothesis K̂ ⪯ K is not met.")
    return K, H, y / norm(y)


def _inverses(K: Array, H: Array, lam: float) -> tuple[np.ndarray, np.ndarray, float]:
    """R, R̂ and ε."""
    ridge, error = lam * np.eye(len(K)), float(norm(K - H, 2))
    return inv(K + ridge), inv(H + ridge), error / (lam + error)


def _excesses(K: Array, H: Array, y: Array, lam: float) -> dict[float, float]:
    """By how much each step fails, as a share of a natural size."""
    (R, R_hat, eps), ridge = _inverses(K, H, lam), lam * np.eye(len(K))
    return {
        1: float(norm((K @ R - H @ R_hat - lam * (R_hat - R)) @ y) / (1 + norm(K) / lam)),
        2: eigvalsh((1 - eps) * (K + ridge) - (H + ridge))[-1] / norm(K + ridge),
        3: lam * max(eigvalsh(R - R_hat)[-1], eigvalsh(R_hat - R - eps * R_hat)[-1]),
        4: float((norm((R_hat - R) @ y) - eps * norm(R_hat @ y)) / norm(R_hat @ y)),
    }


_K, _H = [[1, 0.8], [0.8, 1]], [[1, 0.8], [0.8, 0.64]]


@challenge(
    mistakes={
        "Step 3 holds": lambda: (3, _K, _H, [0.8, 0.74], 0.1),
        "Step 4 holds": lambda: (4, _K, _H, [0, 1], 1),
        "only repeats": lambda: (5, _K, _H, [0.8, 0.74], 0.1),
        "is not met": lambda: (3, _H, _K, [0, 1], 1),
        "λ must": lambda: (4, _K, _H, [0, 1], -0.1),
    },
    trials=1,
)
def false_step(rng: Generator) -> Puzzle:
    def judge(step_given: object, K: object, H: object, y: object, lam_given: object) -> str:
        step, lam = number(step_given, "The step"), number(lam_given, "λ")
        require(step != 5, "Step 5 only repeats an earlier step in other letters. Find that one.")
        require(step in (1, 2, 3, 4), "The steps are numbered from 1 to 5.")
        require(1 / LARGEST <= lam <= LARGEST, f"λ must be from {1 / LARGEST} to {LARGEST}.")
        beyond = _excesses(*_read(K, H, y), lam)[step]
        require(beyond > MARGIN, f"Step {step:.0f} holds on these inputs.")
        return f"Step {step:.0f} fails on these inputs, although the steps before it hold."

    return {}, judge


def _sides(
    left: Callable[[Array], object], right: Callable[[Array], object]
) -> Callable[[Array, Array, float], tuple[object, object]]:
    def sides(K: Array, K_hat: Array, lam: float) -> tuple[object, object]:
        R, R_hat, eps = _inverses(K, K_hat, lam)
        return left(R_hat - R), right(eps * R_hat)

    return sides


@exercise(
    mistakes={
        "These are Frobenius norms. The largest stretch of a vector is `norm(M, 2)`.": (
            _sides(norm, norm)
        ),
        "The sides are swapped. Return first the one that is claimed to be the smaller.": (
            lambda K, K_hat, lam: _sides(_top, _top)(K, K_hat, lam)[::-1]
        ),
    }
)
def repaired(rng: Generator) -> Case:
    """The right side from K̂'s least eigenvalue, and the left from R̂(K − K̂)R."""
    n, lam = int(rng.integers(2, 6)), 10 ** rng.uniform(-1, 1)
    kept, missed = rng.uniform(0, 3, (2, n))
    K_hat, rest, ridge = _turned(rng, kept), _turned(rng, missed), lam * np.eye(n)
    left = _top(inv(K_hat + ridge) @ rest @ inv(K_hat + rest + ridge))
    right = missed.max() / (lam + missed.max()) / (kept.min() + lam)
    return {"K": K_hat + rest, "K_hat": K_hat, "lam": lam}, (left, right)


def _top(M: Array) -> float:
    return float(eigvalsh(M)[-1])


@challenge(
    mistakes={
        "reaches only": lambda e: (np.diag([1, e]), np.diag([1, 0]), [0, 1]),
        "must be": lambda e: (np.eye(2), np.zeros((2, 2)), [0, 1]),
        "is not met": lambda e: (np.zeros((2, 2)), e * np.eye(2), [0, 1]),
    }
)
def sharpest(rng: Generator) -> Puzzle:
    e = rng.uniform(2, 6)

    def judge(K_given: object, H_given: object, y_given: object) -> str:
        K, H, y = _read(K_given, H_given, y_given)
        error, (R, R_hat, _) = norm(K - H, 2), _inverses(K, H, 1)
        require(abs(error / e - 1) < 1e-6, f"‖K − K̂‖₂ must be {e:.4g}, and it is {error:.4g}.")
        constant = norm((R_hat - R) @ y) / (e**0.5 * norm(R_hat @ y))
        require(constant > NEARLY_HALF, f"This case reaches only {constant:.3f}.")
        return f"This case needs a constant of {constant:.3f}."

    return {"e": e}, judge
