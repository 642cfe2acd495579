"""The sampling error h = ‖L_N − L_m‖_HS for many m at once, from the squared kernel matrix."""

import numpy as np

from kernelviz.inputs import Array, Rows


def running_distances(K: Array, rows: Rows) -> Array:
    """h for the first 1, 2, … of the landmarks `rows`: h² = mean K² − 2 mean K_b² + mean K̂²."""
    n, m = len(K), np.arange(1, len(rows) + 1)
    squares = K[rows] ** 2
    among = np.tril(squares[:, rows])
    own = np.cumsum(2 * among.sum(1) - among.diagonal()) / m**2
    cross = np.cumsum(squares.sum(1)) / (n * m)
    return np.sqrt(np.maximum(np.vdot(K, K) / n**2 - 2 * cross + own, 0))


def typical_distances(K: Array, m: Array) -> Array:
    """√(E h²) for m uniform landmarks, drawn without replacement."""
    n = len(K)
    variance = np.mean(K.diagonal() ** 2) - np.vdot(K, K) / n**2
    return np.sqrt((n - m) / (m * (n - 1)) * max(variance, 0))
