"""Two landmarks on a line: their bumps and the two φ̂ⱼ, as curves and as vectors."""

from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom


class TwoLandmarks(NamedTuple):
    """`bumps` and `phi_hat` have a column for each function, and a row for each x of `grid`."""

    landmarks: Array
    grid: Array
    bumps: Array
    phi_hat: Array
    corners: Array  # a row for each bump: its coordinates along φ̂₁ and φ̂₂


def two_landmarks(approx: Nystrom, grid: Array | None = None) -> TwoLandmarks:
    """Each φ̂ⱼ gets the sign that is positive at the first landmark, so none flips as they move."""
    landmarks, corners = approx.points[:, 0], approx.features(approx.points)
    if grid is None:
        grid = np.linspace(landmarks.min() - 3.5, landmarks.max() + 3.5, 300)
    signs = np.copysign(1, corners[0])
    bumps = approx.sample.kernel(grid, approx.points)
    return TwoLandmarks(landmarks, grid, bumps, approx.features(grid) * signs, corners * signs)
