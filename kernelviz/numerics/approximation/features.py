"""The two feature maps, applied to many points."""

from collections.abc import Callable

import numpy as np

from kernelviz.inputs import Array, require_room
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


def sinusoids(
    X: Array, frequencies: Array, origin: Array | None, phase: float | None = None
) -> Array:
    """(sin uₖᵀx, then cos uₖᵀx)/√m for each row x.

    With `phase`, the last frequency gives only a last column, cos(uᵀx + phase), and counts as half
    in m. Both come from one tangent, t = tan(θ/2): sin θ = 2t/(1 + t²), cos θ = 2/(1 + t²) − 1.
    """
    sines = len(frequencies) - (phase is not None)
    columns = sines + len(frequencies)
    halves, scale = np.divide(frequencies.T, 2, order="C"), (columns / 2) ** -0.5

    def fill(rows: slice, out: Array) -> None:
        t = (X[rows] if origin is None else X[rows] - origin) @ halves
        if phase is not None:
            t[:, -1] += phase / 2
        np.tan(t, out=t)
        weight = t * t
        weight += 1
        np.divide(2 * scale, weight, out=weight)
        np.multiply(t[:, :sines], weight[:, :sines], out=out[:, :sines])
        np.subtract(weight, scale, out=out[:, sines:])

    return fill_rows(fill, len(X), columns, columns)


def gram(name: str, n: int, features: Callable[[], Array]) -> Array:
    """ZZᵀ for the n rows of `features()`; refused before they are computed, if it cannot fit."""
    require_room(name, n, n)
    Z = features()
    require_room(name, n, n)  # Z has taken its share
    return Z @ Z.T
