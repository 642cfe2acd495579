"""Many lines as one, broken by NaNs: matplotlib draws one long line far faster than many short."""

import numpy as np
from numpy.typing import ArrayLike

Line = tuple[np.ndarray, np.ndarray]


def traces(x: np.ndarray, columns: np.ndarray) -> Line:
    """A curve over x for each column."""
    ends = np.full((1, columns.shape[1]), np.nan)
    return np.tile(np.append(x, np.nan), columns.shape[1]), np.vstack([columns, ends]).T.ravel()


def stems(x: ArrayLike, heights: ArrayLike) -> Line:
    """An upright from 0 at each x."""
    return np.repeat(x, 3), np.outer(np.asarray(heights), [0, 1, np.nan]).ravel()


def cross(x: float, y: float) -> Line:
    """An upright and a level line through (x, y), across the unit square."""
    return np.array([x, x, np.nan, 0, 1]), np.array([0, 1, np.nan, y, y])
