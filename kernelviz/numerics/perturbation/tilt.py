"""A symmetric matrix A, a perturbation E, and the tilt of A's top r eigenvectors."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, InputError, as_count, as_points, frozen, require_room
from kernelviz.numerics.linalg.symmetric import EPS, eigh, signs

MAX_SIZE = 5000
SINGULAR = 1e-10  # a smaller cosine between two subspaces counts as a right angle


class Perturbation:
    """Lemma 4's setting, for symmetric n × n matrices A and E and a rank r below n.

    `values` and the columns of `basis` = (X, Y) are A's eigenpairs, descending. `blocks` is
    (X, Y)ᵀ E (X, Y), and `noise` is what rounding may have done to either matrix.
    """

    def __init__(self, A: ArrayLike, E: ArrayLike, r: int) -> None:
        A, E = _as_symmetric(A, "A"), _as_symmetric(E, "E")
        if A.shape != E.shape:
            raise InputError(f"A and E must have one size; got {A.shape} and {E.shape}.")
        self.r = as_count(r, "r", 1, len(A) - 1, "one less than the size of A")
        values, basis = eigh(A)
        self.values, self.basis = frozen(values), frozen(basis * signs(basis))
        self.blocks = frozen(self.basis.T @ E @ self.basis)
        self.noise = EPS * (32 + 4 * len(A)) * float(abs(values).max() + np.linalg.norm(E))
        self._outside = 0.0

    @classmethod
    def diagonal(
        cls, values: Array, E: Array, r: int, noise: float, outside: float
    ) -> "Perturbation":
        """A = diag(values). `outside` is the part of ‖E₂₂‖² that lies beyond these coordinates."""
        self = cls.__new__(cls)
        self.values, self.basis, self.blocks = values, np.eye(len(values)), E
        self.r, self.noise, self._outside = r, noise, outside
        return self

    def __repr__(self) -> str:
        return (
            f"Perturbation of size {len(self.values)}, r = {self.r}: gap = {self.gap:.4g}, "
            f"γ = {self.gamma:.4g}, δ = {self.delta:.4g}"
        )

    @property
    def gap(self) -> float:
        """The gap between A's eigenvalues r and r + 1."""
        return float(self.values[self.r - 1] - self.values[self.r])

    @cached_property
    def E11(self) -> float:
        """‖E₁₁‖_F."""
        return float(np.linalg.norm(self.blocks[: self.r, : self.r]))

    @cached_property
    def E22(self) -> float:
        """‖E₂₂‖_F."""
        return float(np.linalg.norm(self.blocks[self.r :, self.r :]) ** 2 + self._outside) ** 0.5

    @cached_property
    def gamma(self) -> float:
        """γ = ‖E₂₁‖_F."""
        return float(np.linalg.norm(self.blocks[self.r :, : self.r]))

    @property
    def delta(self) -> float:
        """δ = gap − ‖E₁₁‖_F − ‖E₂₂‖_F."""
        return self.gap - self.E11 - self.E22

    @cached_property
    def perturbed(self) -> Array:
        """A + E in the basis (X, Y)."""
        return frozen(np.diag(self.values) + self.blocks)

    @cached_property
    def eigenpairs(self) -> tuple[Array, Array]:
        """The eigenvalues of A + E, descending, and its eigenvectors in the basis (X, Y)."""
        values, vectors = eigh(self.perturbed)
        return frozen(values), frozen(vectors)

    @cached_property
    def P(self) -> Array | None:
        """The (n − r) × r matrix with X + YP spanning the top r eigenvectors of A + E, or None."""
        return tangents(self.eigenpairs[1][:, : self.r])


def tangents(columns: Array) -> Array | None:
    """A₂A₁⁻¹ for r orthonormal columns with top r × r block A₁; None if A₁ is singular."""
    r = columns.shape[1]
    left, cosines, right = np.linalg.svd(columns[:r])
    if cosines[-1] < SINGULAR:
        return None
    return frozen(columns[r:] @ (right.T / cosines) @ left.T)


def tilted(P: Array) -> Array:
    """The orthonormal columns (I over P)(I + PᵀP)^(−1/2): the polar factor of I over P."""
    left, _, right = np.linalg.svd(np.vstack([np.eye(P.shape[1]), P]), full_matrices=False)
    return left @ right


def _as_symmetric(matrix: ArrayLike, name: str) -> Array:
    matrix = as_points(matrix, name, copy=False)
    rows, columns = matrix.shape
    if rows != columns or not 2 <= rows <= MAX_SIZE:
        raise InputError(
            f"{name} must be square, of size 2 to {MAX_SIZE:,}; its shape is {matrix.shape}."
        )
    require_room(name, rows, columns, copies=7)
    difference = abs(matrix - matrix.T)
    if difference.max() > 1e-12 * abs(matrix).max():
        i, j = np.unravel_index(difference.argmax(), matrix.shape)
        raise InputError(
            f"{name} must be symmetric, but [{i}, {j}] is {matrix[i, j]} and [{j}, {i}] is "
            f"{matrix[j, i]}."
        )
    return (matrix + matrix.T) / 2
