"""The dominant eigenpairs of a symmetric matrix that is known only by its products.

SciPy's `eigsh` multiplies one vector at a time. Here a product costs a pass over all of K however
many vectors it carries, so the space grows by a block at a time; a block also finds repeated
eigenvalues.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array, require_room


class Ritz(NamedTuple):
    """Approximate eigenpairs, largest in size first, and the matrix times each vector.

    `residual` bounds the error in the eigenvalues that were asked for; the rest are a head start.
    """

    values: Array
    vectors: Array
    images: Array
    residual: float


def dominant(
    times: Callable[[Array], Array],
    n: int,
    count: int,
    *,
    spare: int,
    tolerance: float,
    steps: int,
    start: tuple[Array, Array] | None = None,
) -> Ritz:
    """The first `count` eigenpairs to a residual of `tolerance`, in at most `steps` products.

    `start` holds orthonormal vectors and their products; `spare` more vectors ride in each block.
    """
    block = count + spare
    require_room(f"The work for {count} eigenvectors", n, 12 * block, copies=2.5)
    if start is None:
        basis = random_block(n, block)
        start = basis, times(basis)
    basis, images = start
    for step in range(steps + 1):
        values, rotation = np.linalg.eigh(basis.T @ images)
        order = np.argsort(-abs(values), kind="stable")[: 5 * block]
        values, basis, images = (
            values[order],
            basis @ rotation[:, order],
            images @ rotation[:, order],
        )
        residuals = images[:, :block] - basis[:, :block] * values[:block]
        residual = float(np.linalg.norm(residuals[:, :count]))
        if (residual <= tolerance and len(values) >= count) or step == steps:
            break
        fresh = _orthonormal(residuals, basis)
        if not fresh.size:
            break
        basis, images = np.hstack([basis, fresh]), np.hstack([images, times(fresh)])
    return Ritz(values, basis, images, residual)


def random_block(n: int, columns: int) -> Array:
    """Orthonormal columns in general position, the same on every call."""
    return _orthonormal(np.random.default_rng(0).standard_normal((n, columns)))


def _orthonormal(block: Array, basis: Array | None = None) -> Array:
    """An orthonormal basis of what `block` adds to `basis`."""
    lengths = np.linalg.norm(block, axis=0)
    block = block[:, lengths > 0] / lengths[lengths > 0]
    for _ in range(2):
        if basis is not None:
            block = block - basis @ (basis.T @ block)
        values, rotation = np.linalg.eigh(block.T @ block)
        keep = values > 1e-13
        block = block @ (rotation[:, keep] / np.sqrt(values[keep]))
    return block
