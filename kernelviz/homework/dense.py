"""The two small dense matrices that the problems are about. Students are handed both."""

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array


def gaussian(x: ArrayLike, y: ArrayLike | None = None) -> Array:
    """The Gaussian kernel matrix with σ = 1, of numbers on a line or of the rows of a table."""
    X, Y = (np.array(points, float, ndmin=1) for points in (x, x if y is None else y))
    differences = X.reshape(len(X), 1, -1) - Y.reshape(1, len(Y), -1)
    return np.exp(-(differences**2).sum(axis=2) / 2)


def nystrom(K: Array, landmarks: ArrayLike, r: int | None = None) -> Array:
    """K̂_r, from the landmarks' row numbers. With no r it keeps the whole rank of K̂."""
    rows = np.asarray(landmarks)
    eigs, V = np.linalg.eigh(K[np.ix_(rows, rows)])
    kept = np.flatnonzero(eigs > 1e-12 * eigs[-1])[::-1][:r]
    Z = K[:, rows] @ V[:, kept] / np.sqrt(eigs[kept])
    return Z @ Z.T
