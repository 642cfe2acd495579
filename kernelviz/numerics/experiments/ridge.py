"""The ridge classifier, with λ chosen by leaving out one training row at a time."""

from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.linalg.symmetric import eigh

LAMBDAS = np.array([1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1])


class Ridge(NamedTuple):
    """The minimiser of mean (f(x) − y)²/2 + λ‖f‖²/2, and its leave-one-out mean squared error."""

    weights: Array
    lam: float
    left_out: float


def one_against_rest(classes: np.ndarray, count: int) -> Array:
    """A column of ±1 for each of `count` classes; two classes need only one."""
    return np.where(classes[:, None] == np.arange(count == 2, count), 1.0, -1.0)


def error_rate(scores: Array, Y: Array) -> float:
    """The share of rows whose highest score, or whose only score's sign, is the wrong one."""
    if Y.shape[1] == 1:
        return float(np.mean(scores * Y <= 0))
    return float(np.mean(scores.argmax(axis=1) != Y.argmax(axis=1)))


def on_features(Z: Array, Y: Array) -> Ridge:
    """The scores of new points are their features times `weights`."""
    if Z.shape[1] > len(Z):
        dual = on_kernel(Z @ Z.T, Y)
        return dual._replace(weights=Z.T @ dual.weights)
    values, rotation = eigh(Z.T @ Z)
    U = Z @ rotation
    inverses = 1 / (values[:, None] + len(Y) * LAMBDAS)
    along = U.T @ Y
    k, left_out = _best(U, inverses, along, Y)
    return Ridge(rotation @ (inverses[:, [k]] * along), float(LAMBDAS[k]), left_out)


def on_kernel(K: Array, Y: Array) -> Ridge:
    """The scores of new points are their kernel values with the training rows, times `weights`."""
    values, V = eigh(K)
    inverses = 1 / (values[:, None] + len(Y) * LAMBDAS)
    along = V.T @ Y
    k, left_out = _best(V, values[:, None] * inverses, along, Y)
    return Ridge(V @ (inverses[:, [k]] * along), float(LAMBDAS[k]), left_out)


def _best(U: Array, factors: Array, along: Array, Y: Array) -> tuple[int, float]:
    """The column of `factors` with the least leave-one-out error, and that error.

    The fit is SY, with S = U diag(column) Uᵀ. Without row i, its residual grows by 1/(1 − Sᵢᵢ).
    """
    fits = U @ (factors[:, :, None] * along[:, None]).reshape(len(along), -1)
    residuals = Y[:, None] - fits.reshape(len(Y), len(LAMBDAS), -1)
    scores = np.mean((residuals / (1 - U**2 @ factors)[:, :, None]) ** 2, axis=(0, 2))
    return int(scores.argmin()), float(scores.min())
