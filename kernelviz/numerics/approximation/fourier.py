"""Random Fourier features."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, InputError, as_count, as_points, by_name, frozen, require_room
from kernelviz.numerics.approximation.features import gram, sinusoids
from kernelviz.numerics.approximation.kernels import Kernel, Laplacian
from kernelviz.numerics.linalg.symmetric import gram_distance
from kernelviz.numerics.spectrum.choice import DENSE_ROWS

if TYPE_CHECKING:
    from kernelviz.numerics.approximation.sample import Sample

MAX_FREQUENCIES = 10_000_000
FAR_PHASE = 1e4  # radians; beyond, a phase would lose digits


class Fourier:
    """m frequencies uₖ (the rows of `frequencies`) and their 2m features. See `Sample.fourier`."""

    def __init__(self, sample: "Sample", frequencies: Array, orthogonal: bool = False) -> None:
        self.sample, self.frequencies, self.orthogonal = sample, frozen(frequencies), orthogonal
        self.m = len(frequencies)
        self.origin = far_origin(frequencies, sample.X[0])

    def __repr__(self) -> str:
        kind = "Orthogonal random" if self.orthogonal else "Random"
        return (
            f"{kind} Fourier features of N = {self.sample.n:,} points: "
            f"m = {self.m:,} frequencies, {2 * self.m:,} columns"
        )

    def features(self, X_new: ArrayLike) -> Array:
        """A row for each point: the m values sin(uₖᵀx)/√m, then the m values cos(uₖᵀx)/√m.

        For data far from the origin, x is measured from the sample's first point instead.
        """
        X_new = by_name(X_new, self.sample.columns)
        return self._at(as_points(X_new, "X_new", columns=self.sample.d, copy=False))

    def _at(self, X: Array) -> Array:
        return sinusoids(X, self.frequencies, self.origin)

    @cached_property
    def Z(self) -> Array:
        """The N × 2m features of the sample."""
        return frozen(self._at(self.sample.X))

    @cached_property
    def K_hat(self) -> Array:
        """The N × N approximation ZZᵀ to K."""
        return frozen(gram("K̂", self.sample.n, lambda: self.Z))

    @cached_property
    def error(self) -> float:
        """‖K − ZZᵀ‖₂."""
        if self.sample.n <= DENSE_ROWS:
            return gram_distance(self.sample.K, self.Z)
        return self.sample.spectrum.distance(lambda rows: self._at(self.sample.X[rows])).value


def far_origin(frequencies: Array, point: Array) -> Array | None:
    """`point`, if data near it is so far out that phases must be measured from there."""
    return point if np.median(abs(frequencies[:99] @ point)) > FAR_PHASE else None


def draw_frequencies(
    kernel: Kernel, m: int, d: int, rng: np.random.Generator, orthogonal: bool
) -> Array:
    """m frequencies of the kernel; `orthogonal` makes each run of d of them perpendicular."""
    m = as_count(m, "m", 1, MAX_FREQUENCIES)
    require_room("The frequencies", m, d, copies=8 if orthogonal else 2)
    if not orthogonal:
        return kernel.frequencies(m, d, rng)
    if isinstance(kernel, Laplacian):
        raise InputError(
            "Orthogonal features need a kernel that is the same in every direction: "
            "Gaussian or Matern, not Laplacian."
        )
    width = min(m, d)
    runs = kernel.frequencies(-(-m // width) * width, d, rng).reshape(-1, width, d)
    Q, R = np.linalg.qr(runs.transpose(0, 2, 1))  # Gram–Schmidt leaves each direction uniform
    lengths = np.copysign(np.linalg.norm(runs, axis=2), R.diagonal(axis1=1, axis2=2))
    return (Q.transpose(0, 2, 1) * lengths[:, :, None]).reshape(-1, d)[:m]
