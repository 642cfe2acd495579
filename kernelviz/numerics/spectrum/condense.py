"""Stand-ins for a great many points: a few rows to take pivots from, a few nodes to sum over."""

import math
from functools import cache

import numpy as np
from numpy.polynomial import chebyshev

from kernelviz.inputs import Array, Rows
from kernelviz.numerics.linalg.blocks import slices

CELL = 4.0  # the side of a cell, in σ
ACCURACY = 1e-12


def spread_rows(X: Array, sigma: float, count: int) -> tuple[Rows, Array]:
    """About `count` rows, from sparse regions as well as dense, and how many each stands for."""
    rng = np.random.default_rng(0)
    boxes = np.floor((X - X[0]) * (3 / sigma)) @ rng.random(X.shape[1])
    boxes = ((boxes - np.floor(boxes)) * 2**22).astype(np.intp)  # a hash of the box
    sizes = np.bincount(boxes)
    quotas = 2.0 ** np.arange(-12, 16, 0.125)
    occupied = sizes[sizes > 0]
    quota = next(q for q in quotas if np.minimum(occupied, q).sum() >= count)
    stands_for = np.maximum(sizes[boxes] / quota, 1)
    rows = np.flatnonzero(rng.random(len(X)) * stands_for < 1)
    return rows, stands_for[rows]


def gaussian_quadrature(X: Array, sigma: float) -> tuple[Array, Array]:
    """Nodes and signed weights whose L_N is that of the points X, on a line or in the plane.

    A product of two functions of the Gaussian RKHS is smooth, so within a cell it equals its
    interpolant at a grid of Chebyshev nodes; a node's weight is the sum of its cardinal function
    over the cell's points. L_N moves by about `ACCURACY` in the Hilbert–Schmidt norm.
    """
    cells = np.floor((X - X[0]) / (CELL * sigma)) @ [1, 1j][: X.shape[1]]
    keys = cells.real * 2**26 + cells.imag
    order = np.argsort(keys)
    edges = np.concatenate([[0], np.flatnonzero(np.diff(keys[order])) + 1, [len(X)]])
    columns, alone = np.ascontiguousarray(X.T).take(order, axis=1), np.ones(len(X), bool)
    parts = []
    for cell in np.flatnonzero(np.diff(edges) > 100):
        rows = slice(edges[cell], edges[cell + 1])
        if part := _grid(columns[:, rows], sigma):
            parts.append(part)
            alone[rows] = False
    nodes, weights = zip(*parts, (columns[:, alone].T, np.ones(alone.sum())), strict=True)
    return np.vstack(nodes), np.concatenate(weights)


def _grid(columns: Array, sigma: float) -> tuple[Array, Array] | None:
    """One cell's nodes and weights, unless its points are fewer, or too far out to place them."""
    low, high = columns.min(axis=1), columns.max(axis=1)
    centre, half = (low + high) / 2, np.maximum((high - low) / 2, 1e-6 * sigma)
    if half.max() > CELL * sigma or abs(centre).max() > 1e4 * sigma:
        return None
    orders = [_order(width / sigma) for width in half]
    if math.prod(orders) >= columns.shape[1]:
        return None
    moments = sum(
        _moments((columns[:, rows] - centre[:, None]) / half[:, None], orders)
        for rows in slices(0, columns.shape[1], 4096)
    )
    weights = _cardinal(orders[0]) @ moments @ _cardinal(orders[-1] if len(orders) > 1 else 1).T
    axes = [c + h * chebyshev.chebpts1(p) for c, h, p in zip(centre, half, orders, strict=True)]
    nodes = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    return nodes.reshape(-1, len(orders)), weights.ravel()


def _moments(unit: Array, orders: list[int]) -> Array:
    """Σᵢ Tₐ(xᵢ) T_b(yᵢ), for Chebyshev polynomials T."""
    first, *second = (chebyshev.chebvander(u, p - 1) for u, p in zip(unit, orders, strict=True))
    return first.T @ second[0] if second else first.sum(axis=0)[:, None]


@cache
def _cardinal(order: int) -> np.ndarray:
    """Row a: the Chebyshev coefficients of the polynomial that is 1 at node a, 0 at the rest."""
    return np.linalg.inv(chebyshev.chebvander(chebyshev.chebpts1(order), order - 1)).T


def _order(half: float) -> int:
    """How many nodes interpolate κ(x,·)² to `ACCURACY` over an interval of that half-width, in σ.

    The error with p nodes is at most 2 (half/√2)ᵖ √((2p − 1)!!) / p!.
    """
    order, error = 0, 2.0
    while error > ACCURACY / 8:
        order += 1
        error *= half * math.sqrt(order - 0.5) / order
    return order
