"""The two feature maps, applied to many points."""

from collections.abc import Callable

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.linalg.blocks import fill_rows, slices

PANEL = 64  # columns in one product: narrower skips more zeros, wider multiplies faster


def expansion(X: Array, against: Callable[[Array], Array], weights: Array) -> Array:
    """Σₛ κ(x, yₛ) weights[s], for each row x; `against` sets a block of rows against the yₛ."""

    def fill(rows: slice, out: Array) -> None:
        np.matmul(against(X[rows]), weights, out=out)

    return fill_rows(fill, len(X), weights.shape[1], len(weights))


def triangular_expansion(X: Array, against: Callable[[Array], Array], weights: Array) -> Array:
    """`expansion`, for weights that are zero above their diagonal, in about half the time."""
    m, r = weights.shape

    def fill(rows: slice, out: Array) -> None:
        block = against(X[rows])
        for panel in slices(0, r, PANEL):
            below = slice(panel.start, m)
            np.matmul(block[:, below], weights[below, panel], out=out[:, panel])

    return fill_rows(fill, len(X), r, m)


def sinusoids(X: Array, frequencies: Array, origin: Array | None) -> Array:
    """(sin uₖᵀx, then cos uₖᵀx)/√m for each row x.

    Both come from one tangent, t = tan(θ/2): sin θ = 2t/(1 + t²) and cos θ = 2/(1 + t²) − 1.
    """
    m = len(frequencies)
    halves, scale = np.ascontiguousarray(frequencies.T / 2), m**-0.5

    def fill(rows: slice, out: Array) -> None:
        t = (X[rows] if origin is None else X[rows] - origin) @ halves
        np.tan(t, out=t)
        weight = t * t
        weight += 1
        np.divide(2 * scale, weight, out=weight)
        np.multiply(t, weight, out=out[:, :m])
        np.subtract(weight, scale, out=out[:, m:])

    return fill_rows(fill, len(X), 2 * m, 2 * m)
