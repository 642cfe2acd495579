"""The spectrum of K, computed once for a sample, by whichever route suits its data.

A *complete* spectrum has every eigenvalue that matters: K = FFᵀ + R with a negligible R, where
row i of F holds the coordinates φ₁(xᵢ), φ₂(xᵢ), … of κ(xᵢ,·). A *partial* one has only the top
eigenpairs, found on demand by passes over K.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array, Rows
from kernelviz.numerics.approximation.features import expansion
from kernelviz.numerics.approximation.kernels import Kernel
from kernelviz.numerics.linalg import krylov
from kernelviz.numerics.linalg.blocks import fill_rows, map_blocks
from kernelviz.numerics.linalg.symmetric import (
    Factored,
    gram_distance,
    signs,
    top_eigenpairs,
    triangular,
)
from kernelviz.numerics.spectrum.passes import one_pass

KRYLOV_TOLERANCE = 1e-11  # of ‖K‖_F
KRYLOV_SPARE = 24
KRYLOV_STEPS = 40
GUESS_ROWS = 600
HELD_ROWS = 4000  # up to here K is kept between passes


class Norm(NamedTuple):
    """A spectral norm, and what its route may have added to the rounding error."""

    value: float
    residual: float


class Spectrum(ABC):
    n: int

    @abstractmethod
    def values(self, count: int) -> Array:
        """λ₁, …, λ_count."""

    @abstractmethod
    def leading(self, r: int) -> Array:
        """The N × r matrix of φⱼ(xᵢ) = √λⱼ Vᵢⱼ."""

    @abstractmethod
    def residual(self, count: int) -> float:
        """A bound on ‖K − K′‖₂, for a K′ whose top `count` eigenpairs are exactly these."""

    @abstractmethod
    def frobenius2(self) -> float:
        """‖K‖_F²."""

    @abstractmethod
    def distance(self, features: Callable[[slice], Array]) -> Norm:
        """‖K − ZZᵀ‖₂, where `features(rows)` gives those rows of Z."""


def padded(array: Array, size: int) -> Array:
    """`array` with its last axis cut to `size`, or filled up to it with zeros."""
    if array.shape[-1] >= size:
        return array[..., :size]
    return np.concatenate([array, np.zeros((*array.shape[:-1], size - array.shape[-1]))], axis=-1)


class Complete(Spectrum):
    """`coordinates(rows, k)` gives F's first k columns in those rows; ‖R‖₂ ≤ `remainder`."""

    def __init__(
        self,
        n: int,
        values: Array,
        coordinates: Callable[[Rows | slice, int], Array],
        remainder: float,
    ) -> None:
        self.n, self.rank, self.remainder = n, len(values), remainder
        self._values, self.coordinates = values, coordinates

    def values(self, count: int) -> Array:
        return padded(self._values, count)

    def leading(self, r: int) -> Array:
        def fill(rows: slice, out: Array) -> None:
            out[:] = padded(self.coordinates(rows, r), r)

        return fill_rows(fill, self.n, r, max(self.rank, 1))

    def combine(self, A: Array) -> Array:
        """The values on the data of the functions whose coordinates are A's columns."""

        return self.coordinates(slice(None), self.rank) @ A[: self.rank]

    def residual(self, count: int) -> float:
        return self.remainder

    def frobenius2(self) -> float:
        return float(self._values @ self._values)

    def distance(self, features: Callable[[slice], Array]) -> Norm:
        def both(rows: slice) -> Array:
            return np.hstack([self.coordinates(rows, self.rank), features(rows)])

        if self.n <= HELD_ROWS:
            R = both(slice(None))
        else:
            R = triangular(map_blocks(lambda s: triangular([both(s)]), self.n, HELD_ROWS, "Error"))
        return Norm(gram_distance(Factored(R[:, : self.rank]), R[:, self.rank :]), self.remainder)


class Rotated(Complete):
    """F is `columns(rows) @ rotation`, and is never held whole."""

    def __init__(
        self,
        n: int,
        values: Array,
        columns: Callable[[Rows | slice], Array],
        rotation: Array,
        remainder: float,
    ) -> None:
        super().__init__(n, values, lambda rows, k: columns(rows) @ rotation[:, :k], remainder)
        self._columns, self._rotation = columns, rotation

    def combine(self, A: Array) -> Array:
        weights = self._rotation @ A[: self.rank]

        def fill(rows: slice, out: Array) -> None:
            np.matmul(self._columns(rows), weights, out=out)

        return fill_rows(fill, self.n, A.shape[1], self.rank)


class Partial(Spectrum):
    def __init__(self, kernel: Kernel, X: Array) -> None:
        self.n, self.kernel, self.X = len(X), kernel, X
        self._space: krylov.Ritz | None = None
        self._tops: dict[int, krylov.Ritz] = {}

    @cached_property
    def _K(self) -> Array:
        return self.kernel.against(self.X)(self.X)

    @cached_property
    def _first_pass(self) -> tuple[Array, Array, float]:
        """An orthonormal block, its product with K, and ‖K‖_F².

        The block is Nyström's guess at the top eigenvectors, with enough noise that none is missed.
        """
        rng, width = np.random.default_rng(0), KRYLOV_SPARE + 4
        points = self.X[rng.permutation(self.n)[:GUESS_ROWS]]
        _, vectors = top_eigenpairs(self.kernel.matrix(points, points), width)
        guess = expansion(self.X, self.kernel.against(points), vectors)
        guess /= np.linalg.norm(guess, axis=0).clip(min=1e-300)
        block = np.linalg.qr(guess + 1e-5 * krylov.random_block(self.n, width))[0]
        return block, *one_pass(self.kernel, self.X, block)

    def _times(self, V: Array) -> Array:
        return self._K @ V if self.n <= HELD_ROWS else one_pass(self.kernel, self.X, V)[0]

    def _start(self, count: int) -> tuple[Array, Array] | None:
        """The space built so far, unless it grew from too narrow a block to show `count` ties."""
        if count > KRYLOV_SPARE:
            return None
        return self._space[1:3] if self._space else self._first_pass[:2]

    def _dominant(
        self, times: Callable[[Array], Array], count: int, start: tuple[Array, Array] | None
    ) -> krylov.Ritz:
        tolerance = KRYLOV_TOLERANCE * np.sqrt(self.frobenius2())
        return krylov.dominant(
            times,
            self.n,
            count,
            spare=KRYLOV_SPARE,
            tolerance=tolerance,
            steps=KRYLOV_STEPS,
            start=start,
        )

    def top(self, count: int) -> krylov.Ritz:
        """The top eigenpairs. They are kept, so that a tie is always broken the same way."""
        if count not in self._tops:
            self._space = space = self._dominant(self._times, count, self._start(count))
            flip = signs(space.vectors[:, :count])
            self._tops[count] = krylov.Ritz(
                np.maximum(space.values[:count], 0),
                space.vectors[:, :count] * flip,
                space.images[:, :count] * flip,
                space.residual,
            )
        return self._tops[count]

    def values(self, count: int) -> Array:
        return padded(self.top(count).values, count)

    def leading(self, r: int) -> Array:
        top = self.top(r + 1)
        return padded(top.vectors * np.sqrt(top.values), r)

    def residual(self, count: int) -> float:
        return 2 * self.top(count).residual

    def frobenius2(self) -> float:
        return self._first_pass[2]

    def distance(self, features: Callable[[slice], Array]) -> Norm:
        Z = features(slice(None))
        vectors, images = self._start(1) or self._first_pass[:2]
        start = vectors, images - Z @ (Z.T @ vectors)
        ritz = self._dominant(lambda V: self._times(V) - Z @ (Z.T @ V), 1, start)
        return Norm(abs(float(ritz.values[0])), ritz.residual)
