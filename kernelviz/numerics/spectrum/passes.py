"""A pass over a kernel matrix that is too large to hold."""

import numpy as np

from kernelviz.inputs import Array, InputError
from kernelviz.numerics.approximation.kernels import Kernel
from kernelviz.numerics.linalg.blocks import map_blocks, slices

TILE = 320
MAX_ROWS = 250_000


def require_passable(n: int, purpose: str) -> None:
    if n > MAX_ROWS:
        raise InputError(
            f"{purpose} needs passes over all {n:,} × {n:,} entries of K; "
            f"the limit for that is {MAX_ROWS:,} points."
        )


def one_pass(kernel: Kernel, X: Array, V: Array) -> tuple[Array, float]:
    """KV and ‖K‖_F², from the tiles on and below the diagonal."""
    n = len(X)
    require_passable(n, "Multiplying by K")
    V = np.ascontiguousarray(V)

    def strip(columns: slice) -> tuple[Array, float]:
        tile_at = kernel.against(X[columns])
        first, width = columns.start, columns.stop - columns.start
        product = np.empty((n - first, V.shape[1]))
        tile = tile_at(X[columns])
        product[:width], squares = tile @ V[columns], float(np.vdot(tile, tile))
        for rows in slices(columns.stop, n, TILE):
            tile = tile_at(X[rows])
            np.matmul(tile, V[columns], out=product[rows.start - first : rows.stop - first])
            product[:width] += tile.T @ V[rows]
            squares += 2 * float(np.vdot(tile, tile))
        return product, squares

    total, frobenius2 = np.zeros_like(V), 0.0
    for product, squares in map_blocks(strip, n, TILE, "Pass over K"):
        total[n - len(product) :] += product
        frobenius2 += squares
    return total, frobenius2
