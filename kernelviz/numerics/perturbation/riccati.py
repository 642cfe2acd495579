"""The equation for Lemma 4's tilt, T(P) = E₂₁ − PE₁₂P, and the iteration that solves it."""

from functools import cached_property

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.linalg.symmetric import eigh
from kernelviz.numerics.perturbation.tilt import Perturbation


class Riccati:
    """M₁₁ and M₂₂ are the diagonal blocks of A + E. Every Z is (n − r) × r, like P."""

    def __init__(self, pair: Perturbation) -> None:
        M, r = pair.perturbed, pair.r
        self.M11, self.M22, self.E21 = M[:r, :r], M[r:, r:], M[r:, :r]

    def left(self, Z: Array) -> Array:
        """T(Z) = ZM₁₁ − M₂₂Z."""
        return Z @ self.M11 - self.M22 @ Z

    def right(self, Z: Array) -> Array:
        """E₂₁ − ZE₁₂Z."""
        return self.E21 - Z @ (self.E21.T @ Z)

    def step(self, Z: Array) -> Array:
        """S(Z) = T⁻¹(E₂₁ − ZE₁₂Z), whose fixed points solve the equation. It needs δ > 0."""
        U, V, factors = self._diagonalised
        return U @ ((U.T @ self.right(Z) @ V) / factors) @ V.T

    @cached_property
    def _diagonalised(self) -> tuple[Array, Array, Array]:
        """In the eigenvectors of M₂₂ and of M₁₁, T only multiplies each entry by a factor."""
        (lower, U), (upper, V) = eigh(self.M22), eigh(self.M11)
        return U, V, -np.subtract.outer(lower, upper)
