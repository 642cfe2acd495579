"""Pivoted Cholesky: K = FFᵀ + R with R positive semidefinite, from a few columns of K."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.linalg

from kernelviz.inputs import Array, Rows, require_room
from kernelviz.numerics.approximation.kernels import Kernel
from kernelviz.numerics.linalg.blocks import progress, threads_for

SPENT = 1e-14  # a diagonal entry of R below this share of κ(x,x) is rounding


class Factor(NamedTuple):
    """F (N × k), the k pivot rows in order, and the diagonal of R."""

    F: Array
    pivots: Rows
    residual: Array


def pivoted_cholesky(
    kernel: Kernel,
    X: Array,
    rank: int,
    *,
    enough: Callable[[int, float], bool] = lambda k, mean_residual: False,
    pick: Callable[[Array], np.intp | int] = np.argmax,
    shares: Array | None = None,
) -> Factor:
    """Take up to `rank` pivots, each chosen by `pick` from R's diagonal, until `enough`.

    With `shares`, each row counts for that share of the data in both.
    """
    n, rank = len(X), min(rank, len(X))
    require_room("The Cholesky factor", n, rank)
    residual = kernel.diagonal(X)
    spent = SPENT * residual.max()
    columns = np.empty((rank, n))  # memory is taken only as it is written
    pivots: list[int] = []
    for k in progress(range(rank), rank, "Pivots"):
        weighted = residual if shares is None else residual * shares
        pivot = int(pick(weighted))
        if residual[pivot] <= spent or enough(k, weighted.sum() / (n if shares is None else 1)):
            break
        column = kernel.matrix(X[pivot : pivot + 1], X)[0]
        column -= columns[:k, pivot] @ columns[:k]
        column *= residual[pivot] ** -0.5
        columns[k] = column
        column *= column
        residual -= column
        residual[pivot] = 0.0
        pivots.append(pivot)
    return Factor(columns[: len(pivots)].T, np.array(pivots, np.intp), np.maximum(residual, 0))


def triangular_weights(K: Array, floor: float) -> tuple[Rows, Array]:
    """An order of K's rows, and W with WᵀKW = I in that order, zero above its diagonal.

    W is square. Pivots below `floor` are not taken, and their rows and columns in W are zero.
    """
    with threads_for(len(K)):
        U, pivots, rank, _ = scipy.linalg.lapack.dpstrf(K, tol=floor)
        W = np.zeros(K.shape)
        if rank:
            W[:rank, :rank] = np.triu(scipy.linalg.lapack.dtrtri(U[:rank, :rank])[0])[::-1, ::-1]
    return np.append(pivots[:rank][::-1], pivots[rank:]) - 1, W
