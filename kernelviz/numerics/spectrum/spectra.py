"""The spectrum of K, computed once for a sample, by whichever route suits its data.

A *complete* spectrum has every eigenvalue that matters: K = FFᵀ + R with a negligible R, where
row i of F holds the coordinates φ₁(xᵢ), φ₂(xᵢ), … of κ(xᵢ,·). A *partial* one has only the top
eigenpairs, found on demand.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array, InputError, Rows, require_room
from kernelviz.numerics.approximation.custom import require_semidefinite
from kernelviz.numerics.approximation.features import expansion
from kernelviz.numerics.approximation.kernels import Kernel
from kernelviz.numerics.linalg import krylov
from kernelviz.numerics.linalg.blocks import block_size, fill_rows, map_blocks
from kernelviz.numerics.linalg.krylov import Ritz
from kernelviz.numerics.linalg.symmetric import (
    ROWS_PER_PAIR,
    Factored,
    direct_eigenpairs,
    gram_distance,
    signs,
    top_eigenpairs,
    triangular,
    untied_eigenpairs,
)
from kernelviz.numerics.spectrum.passes import one_pass

KRYLOV_TOLERANCE = 1e-11  # of ‖K‖_F
KRYLOV_SPARE = 24
KRYLOV_STEPS = 40
SETTLED = 1e-4  # a residual below this share of a gap or a norm leaves its digits standing
GUESS_ROWS = 600
HELD_ROWS = 4000  # up to here K is kept in memory
LAST_RESORT_ROWS = 8000  # up to here LAPACK takes what iteration cannot
STACKED_ROWS = 4000  # the rows of F and Z that are factored at once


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

    def times(self, v: Array) -> Array:
        """FFᵀv, which is within `remainder`·‖v‖ of Kv."""
        return self.combine(self._project(v)[:, None])[:, 0]

    def _project(self, v: Array) -> Array:
        return v @ self.coordinates(slice(None), self.rank)

    def residual(self, count: int) -> float:
        return self.remainder

    def frobenius2(self) -> float:
        return float(self._values @ self._values)

    def distance(self, features: Callable[[slice], Array]) -> Norm:
        def both(rows: slice) -> Array:
            Z = features(rows)
            require_room("The factors of K − ZZᵀ", len(Z), self.rank + Z.shape[1], copies=2)
            return np.hstack([self.coordinates(rows, self.rank), Z])

        if self.n <= STACKED_ROWS:
            R = both(slice(None))
        else:
            R = triangular(
                map_blocks(lambda s: triangular([both(s)]), self.n, STACKED_ROWS, "Error")
            )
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

    def _project(self, v: Array) -> Array:
        size = block_size(self.rank)
        parts = map_blocks(lambda rows: v[rows] @ self._columns(rows), self.n, size, "Spectrum")
        return reduce(np.add, parts) @ self._rotation


class Partial(Spectrum):
    """While K is held, SciPy's Lanczos method is tried first.

    Our block Krylov method serves where K is not held, or eigenvalues tie. If they crowd so that
    neither settles, LAPACK decides, or the question is refused.
    """

    def __init__(self, kernel: Kernel, X: Array) -> None:
        self.n, self.kernel, self.X = len(X), kernel, X
        self._held = self.n <= HELD_ROWS
        self._space: Ritz | None = None
        self._found: list[Ritz] = []

    def top(self, count: int) -> Ritz:
        """The top eigenpairs, kept so that a tie is broken one way and each λ has one value."""
        count = min(count, self.n)
        if not self._found or len(self._found[-1].values) < count:
            values, vectors, images, residual = self._solve(count)
            values, flip = np.maximum(values, 0), signs(vectors)
            if self._found:
                before = self._found[-1].values
                residual += float(abs(values[: len(before)] - before).max())
                values[: len(before)] = before
            values = np.minimum.accumulate(values)
            self._found.append(Ritz(values, vectors * flip, images * flip, residual))
        return _first(next(top for top in self._found if len(top.values) >= count), count)

    def values(self, count: int) -> Array:
        return padded(self.top(count).values, count)

    def leading(self, r: int) -> Array:
        top = self.top(r + 1)
        return padded(top.vectors * np.sqrt(top.values), r)

    def residual(self, count: int) -> float:
        return 2 * self.top(count).residual

    def frobenius2(self) -> float:
        return float(np.vdot(self._K, self._K)) if self._held else self._first_pass[2]

    def distance(self, features: Callable[[slice], Array]) -> Norm:
        Z = features(slice(None))
        if not self._held:
            vectors, images = self._start()
            start = vectors, images - Z @ (Z.T @ vectors)
            ritz = self._dominant(lambda V: self._times(V) - Z @ (Z.T @ V), 1, start)
            if self._settled(ritz, norm := abs(float(ritz.values[0]))):
                return Norm(norm, ritz.residual)
        return Norm(gram_distance(self._K, Z), self._tolerance)

    def _solve(self, count: int) -> Ritz:
        if self._held and (found := untied_eigenpairs(self._K, count)):
            return self._measured(*found)
        if self.n > min(ROWS_PER_PAIR * count, LAST_RESORT_ROWS):
            start = self._start() if count <= KRYLOV_SPARE else None  # else too narrow to show ties
            self._space = space = self._dominant(self._times, count, start)
            require_semidefinite(space.values.min(), self.n, self.kernel.diagonal(self.X).max())
            values = space.values[:count]
            gap = values[-2] - values[-1] if count > 1 else values[0]
            if self._settled(space, gap):
                return _first(space, count)
        count = min(max(count, KRYLOV_SPARE), self.n)  # the next few come at no cost
        return self._measured(*direct_eigenpairs(self._K, count))

    def _measured(self, values: Array, vectors: Array) -> Ritz:
        images = self._K @ vectors
        return Ritz(values, vectors, images, float(np.linalg.norm(images - vectors * values)))

    def _settled(self, ritz: Ritz, scale: float) -> bool:
        return ritz.residual <= max(10 * self._tolerance, SETTLED * scale)

    @cached_property
    def _tolerance(self) -> float:
        return KRYLOV_TOLERANCE * self.frobenius2() ** 0.5

    @cached_property
    def _K(self) -> Array:
        if self.n > LAST_RESORT_ROWS:
            raise InputError(
                "The eigenvalues asked for lie too close together to be found by iteration, so "
                "their digits are not known; the limit for finding them directly is "
                f"{LAST_RESORT_ROWS:,} points. Try a larger σ, or fewer points."
            )
        require_room("K", self.n, self.n)
        n, against = self.n, self.kernel.against(self.X)
        return fill_rows(lambda rows, out: np.copyto(out, against(self.X[rows])), n, n, n)

    @cached_property
    def _first_pass(self) -> tuple[Array, Array, float]:
        """An orthonormal block, its product with K, and ‖K‖_F².

        The block is Nyström's guess at the top eigenvectors, with enough noise that none is missed.
        """
        rng, width = np.random.default_rng(0), KRYLOV_SPARE + 4
        require_room("The work for the eigenvectors", self.n, width, copies=8)
        points = self.X[rng.permutation(self.n)[:GUESS_ROWS]]
        _, vectors = top_eigenpairs(self.kernel.matrix(points, points), width)
        guess = expansion(self.X, self.kernel.against(points), vectors)
        guess /= np.linalg.norm(guess, axis=0).clip(min=1e-300)
        block = np.linalg.qr(guess + 1e-5 * krylov.random_block(self.n, width))[0]
        return block, *one_pass(self.kernel, self.X, block)

    def _times(self, V: Array) -> Array:
        return self._K @ V if self._held else one_pass(self.kernel, self.X, V)[0]

    def _start(self) -> tuple[Array, Array]:
        """The space built so far, and its product with K."""
        return self._space[1:3] if self._space else self._first_pass[:2]

    def _dominant(
        self, times: Callable[[Array], Array], count: int, start: tuple[Array, Array] | None
    ) -> Ritz:
        return krylov.dominant(
            times,
            self.n,
            count,
            spare=KRYLOV_SPARE,
            tolerance=self._tolerance,
            steps=KRYLOV_STEPS,
            start=start,
        )


def _first(ritz: Ritz, count: int) -> Ritz:
    return Ritz(ritz.values[:count], ritz.vectors[:, :count], ritz.images[:, :count], ritz.residual)
