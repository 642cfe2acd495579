"""Eigenpairs and norms of symmetric matrices that fit in memory."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import scipy.linalg

from kernelviz.inputs import Array, frozen
from kernelviz.numerics.linalg.krylov import dominant

EPS = float(np.finfo(float).eps)
SMALL = 40  # up to here a full decomposition is the quickest
LARGE = 320  # from here a Krylov space is worth trying
SIGN_ROWS = 256
ROUGH = 1e-3  # the relative accuracy of `rough_distance`


def eigh(matrix: Array) -> tuple[Array, Array]:
    """All the eigenvalues, descending, and the eigenvectors as columns."""
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors[:, ::-1]


def top_eigenpairs(matrix: Array, count: int) -> tuple[Array, Array]:
    """The first `count` eigenpairs of a positive semidefinite matrix, descending."""
    n = len(matrix)
    if n >= max(LARGE, 20 * count) and (found := _by_krylov(matrix, count)):
        return found
    if n > SMALL and count < n // 6:
        values, vectors = scipy.linalg.eigh(
            matrix, subset_by_index=(n - count, n - 1), check_finite=False
        )
        if len(values) == count:  # bisection can return too few from a cluster of ties
            return values[::-1], vectors[:, ::-1]
    values, vectors = eigh(matrix)
    return values[:count], vectors[:, :count]


def spectral_norm(matrix: Array) -> float:
    """The largest eigenvalue of a symmetric matrix, in absolute value."""
    if len(matrix) >= LARGE and (found := _by_krylov(matrix, 1)):
        return abs(float(found[0][0]))
    values = np.linalg.eigvalsh(matrix)
    return float(max(abs(values[0]), abs(values[-1])))


def _by_krylov(matrix: Array, count: int) -> tuple[Array, Array] | None:
    tolerance = 64 * EPS * float(np.linalg.norm(matrix))
    ritz = dominant(matrix.dot, len(matrix), count, spare=7, tolerance=tolerance, steps=30)
    return (ritz.values[:count], ritz.vectors[:, :count]) if ritz.residual <= tolerance else None


def triangular(blocks: Iterable[Array]) -> Array:
    """R of the QR decomposition of a tall matrix that comes in blocks of rows."""
    R: Any = None
    for block in blocks:
        R = np.linalg.qr(block if R is None else np.vstack([R, block]), mode="r")
    assert R is not None
    return R


def difference_norm(U: Array, Z: Array) -> float:
    """‖UUᵀ − ZZᵀ‖₂ for tall U and Z, without forming either product."""
    columns = U.shape[1]
    if len(U) > SMALL + columns + Z.shape[1]:
        U, Z = np.hsplit(triangular([np.hstack([U, Z])]), [columns])
    return spectral_norm(U @ U.T - Z @ Z.T)


def rough_distance(K: Array, Z: Array) -> float:
    """‖K − ZZᵀ‖₂ to a few digits, which takes a few products where all digits take dozens."""
    if len(K) <= 100:
        return spectral_norm(K - Z @ Z.T)

    def times(V: Array) -> Array:
        return K @ V - Z @ (Z.T @ V)

    rough = dominant(times, len(K), 1, spare=5, tolerance=0.0, steps=1)
    tolerance = 10 * ROUGH * abs(rough.values[0])  # an eigenvalue's error is about its square
    start = rough.vectors, rough.images
    found = dominant(times, len(K), 1, spare=5, tolerance=tolerance, steps=20, start=start)
    return abs(float(found.values[0]))


def signs(columns: Array) -> Array:
    """±1 for each column, so that an eigenvector's sign stays put as the data moves a little."""
    head = columns[:SIGN_ROWS]
    return np.copysign(1.0, _sign_weights()[: len(head)] @ head)


def upward(columns: Array) -> Array:
    """±1 for each column, so that its largest swing is upwards, as a picture should show it."""
    return np.copysign(1.0, columns.max(axis=0) + columns.min(axis=0))


@cache
def _sign_weights() -> Array:
    return frozen(1 / np.arange(1.0, SIGN_ROWS + 1))
