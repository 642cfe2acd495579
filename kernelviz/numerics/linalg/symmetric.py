"""Eigenpairs and norms of symmetric matrices that fit in memory."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import scipy.linalg
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from kernelviz.inputs import Array, frozen, require_room
from kernelviz.numerics.linalg.blocks import slices

EPS = float(np.finfo(float).eps)
SMALL = 40  # up to here a full decomposition is the quickest
LARGE = 320  # from here Lanczos's method is worth trying
ROWS_PER_PAIR = 30  # with fewer rows for each eigenpair, LAPACK beats iteration
QR_ROWS = 20_000  # a taller matrix is factored in parts, so that it is never copied whole
SIGN_ROWS = 256
ROUGH = 1e-4  # a relative residual; the eigenvalue's error is as a rule far smaller
APART = 1e-3  # eigenvalues that differ by a smaller share are treated as tied
EIGH_COPIES = 4  # what LAPACK holds beside a matrix, to find all its eigenvectors


class Factored(NamedTuple):
    """The matrix FFᵀ, known by a tall F."""

    F: Array


def eigh(matrix: Array) -> tuple[Array, Array]:
    """All the eigenvalues, descending, and the eigenvectors as columns."""
    require_room("The matrix of eigenvectors", len(matrix), len(matrix), copies=EIGH_COPIES)
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1], vectors[:, ::-1]


def top_eigenpairs(matrix: Array, count: int) -> tuple[Array, Array]:
    """The first `count` eigenpairs of a positive semidefinite matrix, descending."""
    return untied_eigenpairs(matrix, count) or direct_eigenpairs(matrix, count)


def direct_eigenpairs(matrix: Array, count: int) -> tuple[Array, Array]:
    """`top_eigenpairs` by LAPACK, which takes time n³ and never fails."""
    n = len(matrix)
    if n > SMALL and count < n // 6:
        require_room("The matrix to decompose", n, n, copies=1.2)
        values, vectors = scipy.linalg.eigh(
            matrix, subset_by_index=(n - count, n - 1), check_finite=False
        )
        if len(values) == count:  # bisection can return too few from a cluster of ties
            return values[::-1], vectors[:, ::-1]
    values, vectors = eigh(matrix)
    return values[:count], vectors[:, :count].copy()


def spectral_norm(matrix: Array) -> float:
    """The largest eigenvalue of a symmetric matrix, in absolute value."""
    if len(matrix) >= LARGE and (found := _lanczos(_times(matrix), len(matrix), 1)):
        return abs(float(found[0][0]))
    require_room("The matrix to decompose", *matrix.shape)
    values = np.linalg.eigvalsh(matrix)
    return float(max(abs(values[0]), abs(values[-1])))


def long_axis(matrix: Array) -> Array:
    """The longest image of a unit vector; of the two, the one whose largest entry is positive."""
    directions, lengths, _ = np.linalg.svd(matrix)
    return lengths[0] * directions[:, 0] * upward(directions)[0]


def gram_distance(K: Array | Factored, Z: Array, *, rough: bool = False) -> float:
    """‖K − ZZᵀ‖₂. `rough` asks for four digits or so, which takes far fewer products."""
    n = len(Z)
    if n > 2 * SMALL if rough else n >= LARGE and not isinstance(K, Factored):
        times, approximate = _times(K), _times(Factored(Z))
        if found := _lanczos(lambda v: times(v) - approximate(v), n, 1, ROUGH * rough):
            return abs(float(found[0][0]))
    if isinstance(K, Factored):
        F, columns = K.F, K.F.shape[1]
        if n > SMALL + columns + Z.shape[1]:
            require_room("The factors of K − ZZᵀ", n, columns + Z.shape[1])
            F, Z = np.hsplit(triangular([np.hstack([F, Z])]), [columns])
        require_room("K", len(F), len(F))
        K = F @ F.T
    require_room("K − ZZᵀ", *K.shape)
    difference = Z @ Z.T
    return spectral_norm(np.subtract(K, difference, out=difference))


def _times(K: Array | Factored) -> Callable[[Array], Array]:
    """v ↦ Kv, by SciPy's BLAS: NumPy's has its own threads, which spin against ARPACK's."""
    if isinstance(K, Factored):
        times = partial(scipy.linalg.blas.dgemv, 1.0, np.asfortranarray(K.F.T))
        return lambda v: times(times(v), trans=1)
    return partial(scipy.linalg.blas.dsymv, 1.0, np.asfortranarray(K.T))


def _lanczos(
    times: Callable[[Array], Array], n: int, count: int, tolerance: float = 0.0
) -> tuple[Array, Array] | None:
    """The `count` eigenpairs largest in size, or None once LAPACK would have been as quick."""
    width = min(n, 2 * count + (8 if tolerance else 18))
    try:
        values, vectors = eigsh(
            LinearOperator((n, n), times, dtype=float),
            count,
            v0=np.random.default_rng([count, bool(tolerance)]).standard_normal(n),
            ncv=width,
            maxiter=3 + n // (8 * width),
            tol=tolerance,
        )
    except ArpackError:
        return None
    return values[::-1], vectors[:, ::-1]


def untied_eigenpairs(matrix: Array, count: int) -> tuple[Array, Array] | None:
    """`top_eigenpairs` by Lanczos's method; None where that is slow, or cannot be trusted.

    It can miss a repeated eigenvalue, so a second run looks at what the first one left.
    """
    if len(matrix) < max(LARGE, ROWS_PER_PAIR * count):
        return None
    times, n = _times(matrix), len(matrix)
    if not (found := _lanczos(times, n, count)):
        return None
    values, V = found
    left = _lanczos(lambda v: times(v) - V @ (values * (v @ V)), n, 1, APART)
    return found if left and (1 + 2 * APART) * abs(left[0][0]) < values[-1] else None


def triangular(blocks: Iterable[Array]) -> Array:
    """R of the QR decomposition of a tall matrix that comes in blocks of rows."""
    R: Array | None = None
    for block in blocks:
        for rows in slices(0, len(block), max(QR_ROWS, 8 * block.shape[1])):
            stacked: Array = block[rows] if R is None else np.vstack([R, block[rows]])
            require_room("The matrix to factor", len(stacked), block.shape[1], copies=3)
            R = np.asarray(np.linalg.qr(stacked, mode="r"))
    assert R is not None
    return R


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
