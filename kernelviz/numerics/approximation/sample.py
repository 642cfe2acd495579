"""A data set with a kernel: K, its spectrum, and the two ways to approximate it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import (
    Array,
    InputError,
    Seed,
    as_count,
    as_generator,
    as_points,
    as_rows,
    by_name,
    column_names,
    frozen,
    require_room,
)
from kernelviz.numerics.approximation import custom
from kernelviz.numerics.approximation.features import expansion, gram
from kernelviz.numerics.approximation.fourier import Fourier, draw_frequencies
from kernelviz.numerics.approximation.kernels import Gaussian, Kernel, Stationary, median_distance
from kernelviz.numerics.approximation.landmarks import MAX_LANDMARKS, choose_landmarks
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.linalg.symmetric import EPS
from kernelviz.numerics.spectrum.choice import spectrum_of
from kernelviz.numerics.spectrum.passes import one_pass
from kernelviz.numerics.spectrum.spectra import Spectrum
from kernelviz.words import counted


class Sample:
    """N points and a kernel. Nothing is computed until it is asked for, and then only once.

    `X` is an array, list, DataFrame or sparse matrix with a row for each point; it is copied.
    `kernel` is a `Kernel`, or a function (X, Y) ↦ matrix; by default it is the Gaussian whose σ
    is the median distance.
    """

    def __init__(
        self, X: ArrayLike, kernel: Kernel | Callable[[Array, Array], ArrayLike] | None = None
    ) -> None:
        self.X = frozen(as_points(X))
        self.columns = column_names(X)
        """A DataFrame's columns, by which those of new points are matched."""
        self.n, self.d = self.X.shape
        self.kernel = as_kernel(kernel, self.X)
        trusted = isinstance(self.kernel, Stationary)
        self.peak = 1.0 if trusted else float(self.kernel.diagonal(self.X).max())
        """The largest κ(x,x)."""
        self.defect = 0.0 if trusted else custom.defect(self.kernel, self.X)
        """How far an entry of a user's own K is from that of a true kernel."""
        self.rounding = EPS * (32 + 4 * self.n**0.5) * self.peak + self.defect
        """What rounding may do to an entry of K, or to an eigenvalue of L_N."""

    @classmethod
    def from_matrix(cls, K: ArrayLike) -> "Sample":
        """A sample known only by its kernel matrix. A new point is a row of N kernel values."""
        kernel = custom.Precomputed(K)
        sample = cls(np.arange(len(kernel.K)), kernel)
        sample.columns = column_names(K)
        return sample

    def __repr__(self) -> str:
        return f"Sample of N = {self.n:,} points in {counted(self.d, 'dimension')}, {self.kernel!r}"

    def __getstate__(self) -> dict[str, object]:
        """A copy for another process leaves out what it can compute again."""
        return {name: value for name, value in vars(self).items() if name not in ("spectrum", "K")}

    @cached_property
    def spectrum(self) -> Spectrum:
        return spectrum_of(self.kernel, self.X)

    @cached_property
    def K(self) -> Array:
        """The N × N kernel matrix."""
        return frozen(self.kernel.whole("K", self.X, self.X))

    def times(self, V: Array) -> Array:
        """KV, without holding K."""
        if self.n <= 1000:
            return self.K @ V
        return one_pass(self.kernel, self.X, V.reshape(self.n, -1))[0].reshape(V.shape)

    def eigenvalues(self, count: int | None = None) -> Array:
        """λ₁ ≥ λ₂ ≥ … of K: the first `count`, or all N."""
        return self.spectrum.values(self.n if count is None else self._rank(count, "count")).copy()

    def eigenvectors(self, count: int) -> Array:
        """The first `count` columns of V."""
        require_room("V", self.n, self._rank(count, "count"), copies=5)
        V, R = np.linalg.qr(self.spectrum.leading(count))
        return V * np.copysign(1.0, R.diagonal())

    def eigenfunctions(self, X_new: ArrayLike, r: int) -> Array:
        """φⱼ(x) = λⱼ^(−1/2) Σᵢ Vᵢⱼ κ(xᵢ, x): a row for each point, a column for each j ≤ r."""
        require_room("The eigenfunctions' weights", self.n, self._rank(r), copies=2)
        values = self.spectrum.values(r + 1)[:r]
        rank = int(np.count_nonzero(values > self.n * self.rounding))
        as_count(r, "r", 1, rank, "the rank of K")
        weights = self.spectrum.leading(r) / values
        return expansion(*self.kernel.at_new_points(by_name(X_new, self.columns), self.X), weights)

    def K_r(self, r: int) -> Array:
        """The best approximation to K of rank r: its top r eigenpairs."""
        return gram("K_r", self.n, lambda: self.spectrum.leading(self._rank(r)))

    def gap(self, r: int) -> float:
        """The eigengap Δ = (λ_r − λ_{r+1})/N, where λ_{N+1} = 0."""
        values = self.spectrum.values(self._rank(r) + 1)
        return float(values[r - 1] - values[r]) / self.n

    def nystrom(
        self,
        m: int | None = None,
        r: int | None = None,
        seed: Seed = 0,
        *,
        landmarks: ArrayLike | None = None,
        method: str = "uniform",
    ) -> Nystrom:
        """The rank-r Nyström approximation from m landmarks, or from the rows in `landmarks`.

        `method` is "uniform" (without replacement; for one seed, a larger m keeps the earlier
        landmarks), "rpcholesky", "leverage" or "kmeans". Without r, the whole rank of K̂ is kept.
        """
        if landmarks is None:
            why = "N" if self.n <= MAX_LANDMARKS else "the limit on landmarks"
            m = as_count(m, "m", 1, min(self.n, MAX_LANDMARKS), why)
            rows, points = choose_landmarks(method, self.kernel, self.X, m, as_generator(seed))
            return Nystrom(self, rows, points, r, method)
        rows = as_rows(landmarks, "landmarks", self.n)
        as_count(len(rows), "The number of landmarks", 1, MAX_LANDMARKS)
        if m is not None and m != len(rows):
            raise InputError(
                f"m is {m}, but {len(rows)} landmarks are listed; give one of the two."
            )
        if method != "uniform":
            raise InputError(f"Give landmarks, or method={method!r} to choose them, but not both.")
        return Nystrom(self, rows, self.X[rows], r, "given")

    def fourier(self, m: int, seed: Seed = 0, *, orthogonal: bool = False) -> Fourier:
        """Random Fourier features from m frequencies; a larger m keeps the earlier ones."""
        frequencies = draw_frequencies(self.kernel, m, self.d, as_generator(seed), orthogonal)
        return Fourier(self, frequencies, orthogonal)

    def _rank(self, r: int, name: str = "r") -> int:
        return as_count(r, name, 1, self.n, "N")


def as_kernel(kernel: object, X: Array) -> Kernel:
    """A user's kernel; by default the Gaussian whose σ is the median distance in X."""
    if kernel is None:
        return Gaussian(sigma=median_distance(X))
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, type) or not callable(kernel):
        raise InputError(
            "kernel must be a kernel such as Gaussian(sigma=1.0), or a function of two tables of "
            f"points; got {kernel!r}."
        )
    return custom.Function(kernel)
