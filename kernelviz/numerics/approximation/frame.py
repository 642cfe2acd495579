"""Coordinates in which the operators of the proof are small matrices."""

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kernelviz.inputs import Array, Rows, require_room
from kernelviz.numerics.linalg.blocks import block_size, map_blocks
from kernelviz.numerics.linalg.symmetric import eigh
from kernelviz.numerics.spectrum.spectra import Complete, Partial, padded

if TYPE_CHECKING:
    from kernelviz.numerics.approximation.sample import Sample


class Frame(NamedTuple):
    """An orthonormal family of k > r functions that spans φ₁, …, φ_{r+1} and every landmark.

    In it L_N is diag(`values`), and row s of `landmarks` holds κ(x̂ₛ,·). If the frame is
    `complete`, it is φ₁, …, φ_k and L_N has nothing outside it; otherwise `outside` is the
    squared Hilbert–Schmidt norm of the rest of L_N. Everything computed in the frame is exact for
    a kernel whose L_N and L_m are within `noise` of the true ones.
    """

    values: Array
    landmarks: Array
    complete: bool
    outside: float
    noise: float


def eigenframe(sample: "Sample", spectrum: Complete, rows: Rows, r: int) -> Frame:
    """The frame of all the eigenfunctions, for landmarks that are rows of the data."""
    k = max(spectrum.rank, r + 1)
    landmarks = padded(spectrum.coordinates(rows, k), k)
    missed = sample.kernel.diagonal(sample.X[rows]).sum() - np.vdot(landmarks, landmarks)
    noise = sample.rounding + spectrum.remainder / sample.n + abs(float(missed)) / len(rows)
    return Frame(spectrum.values(k) / sample.n, landmarks, True, 0.0, noise)


def landmark_frame(sample: "Sample", points: Array, K_hat: Array, r: int) -> Frame:
    """The top eigenfunctions, then whatever the landmarks add to them."""
    n, m, spectrum = sample.n, len(points), sample.spectrum
    require_room("The landmarks' frame", m, m, copies=9)
    require_room("The top eigenfunctions", n, r + 1, copies=4)
    noise = sample.rounding + spectrum.residual(r + 1) / n
    values = spectrum.values(r + 1)
    weights, at_data = _top_functions(sample, r, values > n * noise)
    against, size = sample.kernel.against(points), 8 * block_size(m)

    def total(work: Callable[[slice], Array]) -> Array:
        return reduce(np.add, map_blocks(work, n, size, "Landmarks"))

    known = total(lambda rows: against(sample.X[rows]).T @ weights[rows])
    lengths2, directions = eigh(K_hat - known @ known.T)
    floor = m * (sample.rounding if isinstance(spectrum, Partial) else noise)
    lengths, directions = np.sqrt(lengths2[lengths2 > floor]), directions[:, lengths2 > floor]

    def gram(rows: slice) -> Array:
        added = (against(sample.X[rows]) - at_data[rows] @ known.T) @ (directions / lengths)
        return added.T @ added

    added_values, rotation = eigh(total(gram))
    landmarks = np.hstack([known, (directions * lengths) @ rotation])
    values = np.concatenate([values, np.maximum(added_values, 0)]) / n
    outside = max(spectrum.frobenius2() / n**2 - float(values @ values), 0.0)
    return Frame(values, landmarks, False, outside, noise + floor / m)


def _top_functions(sample: "Sample", r: int, nonzero: np.ndarray) -> tuple[Array, Array]:
    """φ₁, …, φ_{r+1} as weights on the κ(xᵢ,·), and their values at the data."""
    spectrum = sample.spectrum
    inverse = np.divide(1, spectrum.values(r + 1), out=np.zeros(r + 1), where=nonzero)
    if isinstance(spectrum, Partial):
        top = spectrum.top(r + 1)
        root = np.sqrt(inverse)
        return padded(top.vectors, r + 1) * root, padded(top.images, r + 1) * root
    leading = spectrum.leading(r + 1) * nonzero
    return leading * inverse, leading
