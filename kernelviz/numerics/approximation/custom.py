"""Kernels that a user brings, as a function or as a matrix, and the checks that they need."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kernelviz.inputs import Array, InputError, as_points, frozen
from kernelviz.numerics.approximation.kernels import Kernel
from kernelviz.numerics.linalg.blocks import slices

CHECKED_ROWS = 2000
FORGIVEN = 1e-6  # of the largest entry: what single precision or six printed digits lose


class Function(Kernel):
    """A user's function (X, Y) ↦ the len(X) × len(Y) matrix of κ(xᵢ, yⱼ)."""

    def __init__(self, function: Callable[[Array, Array], Any]) -> None:
        self.function = function

    def __repr__(self) -> str:
        return f"Function({getattr(self.function, '__name__', type(self.function).__name__)})"

    def matrix(self, X: Array, Y: Array) -> Array:
        values = self.function(X.copy(), Y.copy())
        if np.shape(values) != (len(X), len(Y)):
            raise InputError(
                f"A kernel function takes two tables of points and returns their matrix: for "
                f"{len(X)} and {len(Y)} points that is {len(X)} × {len(Y)}, not {np.shape(values)}."
            )
        return as_points(values, "The kernel function's matrix")

    def diagonal(self, X: Array) -> Array:
        blocks = slices(0, len(X), 128)
        return np.concatenate([self.matrix(X[rows], X[rows]).diagonal() for rows in blocks])


class Precomputed(Kernel):
    """A kernel matrix. Its points are the row numbers 0, 1, …, in one column."""

    def __init__(self, K: Any) -> None:
        K = as_points(K, "K", copy=False)
        if K.shape[0] != K.shape[1]:
            raise InputError(f"A kernel matrix must be square; its shape is {K.shape}.")
        _require_symmetric(K, np.arange(len(K)))
        self.K = frozen((K + K.T) / 2)

    def __repr__(self) -> str:
        return "Precomputed()"

    def matrix(self, X: Array, Y: Array) -> Array:
        return self.K[np.ix_(_numbers(X), _numbers(Y))]

    def at_new_points(self, X_new: Any, Y: Array) -> tuple[Array, Callable[[Array], Array]]:
        """A new point is given by its kernel values against all N points."""
        name = "X_new, the kernel values of new points against the sample,"
        rows = as_points(X_new, name, columns=len(self.K), copy=False)
        return rows, lambda block: block[:, _numbers(Y)]

    def diagonal(self, X: Array) -> Array:
        return self.K.diagonal()[_numbers(X)]


def _numbers(X: Array) -> np.ndarray:
    return X[:, 0].astype(np.intp)


def defect(kernel: Kernel, X: Array) -> float:
    """How far, for each entry, K is from symmetric and semidefinite; refused past rounding.

    All of K is examined up to 2,000 points, and 2,000 evenly spaced rows beyond that.
    """
    rows = np.unique(np.linspace(0, len(X) - 1, CHECKED_ROWS).round().astype(np.intp))
    K = kernel.matrix(X[rows], X[rows])
    asymmetry = _require_symmetric(K, rows)
    lowest = float(np.linalg.eigvalsh(K)[0])
    if -lowest > FORGIVEN * np.sqrt(len(K)) * 4 * abs(K).max():
        raise InputError(
            f"The kernel is not positive semidefinite: its matrix has the eigenvalue {lowest:.3g}, "
            "and every eigenvalue must be 0 or more."
        )
    return asymmetry + max(0.0, -lowest) / np.sqrt(len(K))


def _require_symmetric(K: Array, rows: np.ndarray) -> float:
    difference = abs(K - K.T)
    i, j = np.unravel_index(difference.argmax(), K.shape)
    if difference[i, j] > FORGIVEN * abs(K).max():
        raise InputError(
            f"The kernel is not symmetric: it is {K[i, j]:.6g} at rows ({rows[i]}, {rows[j]}) "
            f"but {K[j, i]:.6g} at ({rows[j]}, {rows[i]})."
        )
    return float(difference[i, j])
