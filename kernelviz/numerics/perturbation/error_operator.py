"""The two sides of Theorem 3, each with its eigenvalues: K_r − K̂_r and L_N^½ ΔH L_N^½."""

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.linalg.symmetric import triangular


def in_eigenbasis(approx: Nystrom) -> Array:
    """The matrix of L_N^½ ΔH L_N^½ in the basis φ₁, φ₂, …"""
    root = np.sqrt(approx.frame.values[: len(approx.A)])[:, None]
    exact, hat = root * np.eye(len(root), approx.r), root * approx.A
    return exact @ exact.T - hat @ hat.T


def matrix_eigenvalues(approx: Nystrom) -> Array:
    """The `outermost` eigenvalues of K_r − K̂_r, from the N × r factors of the two matrices."""
    R = triangular([np.hstack([approx.sample.spectrum.leading(approx.r), approx.Z])])
    U, Z = np.hsplit(R, 2)
    return outermost(np.linalg.eigvalsh(U @ U.T - Z @ Z.T), approx.r)


def outermost(ascending: np.ndarray, r: int) -> Array:
    """Two rows: the r largest eigenvalues and the r smallest, each from the outside in.

    A difference of two positive semidefinite matrices of rank r has no others but zeros.
    """
    return np.array([ascending[::-1][:r], ascending[:r]])
