"""A `Sample` and its approximations whose every quantity comes from mpmath, rounded to float64.

A claim reads them as it reads the engine's own. With `shake`, each number is then moved by a few
units in its last place, which shows how much of a result is the claim's own rounding.
"""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.counterexamples.precision import exact
from kernelviz.counterexamples.precision.exact import ExactNystrom, ExactSpectrum
from kernelviz.counterexamples.precision.rounding import Shake
from kernelviz.inputs import Array, Seed, as_points, frozen
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.frame import Frame
from kernelviz.numerics.approximation.kernels import Stationary
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.spectrum.spectra import Complete, Norm

SHAKE = 2e-15
SKEW = 1e-10  # just enough that float64 can tell tied eigenvalues apart

_exact_nystrom = lru_cache(maxsize=4)(
    lambda data, rows, r: ExactNystrom(data, np.array(rows, np.intp), r)
)


@lru_cache(maxsize=4)
def _exact_spectrum(rows: bytes, d: int, kernel: Stationary, skew: float) -> ExactSpectrum:
    return ExactSpectrum(np.frombuffer(rows).reshape(-1, d), kernel, skew)


def recomputed_sample(X: Array, kernel: Stationary, shake: Shake | None = None) -> Sample:
    """A coarse shake makes the kernel a little uneven, which breaks ties between eigenvalues."""
    data = _exact_spectrum(X.tobytes(), X.shape[1], kernel, SKEW if shake and shake.coarse else 0.0)
    return RecomputedSample(data, shake.rng if shake else None)


class RecomputedSample(Sample):
    def __init__(self, data: ExactSpectrum, shake: np.random.Generator | None = None) -> None:
        super().__init__(data.X, data.kernel)
        self.exact, self.shake = data, shake

    def round(self, value: exact.Exact | exact.Precise | None) -> Any:
        """An mpmath number or array as float64. A symmetric matrix stays symmetric."""
        if value is None:
            return None
        array = exact.rounded(value)
        if self.shake is not None:
            noise = self.shake.uniform(-SHAKE, SHAKE, array.shape)
            array = array * (1 + (noise + noise.T if noise.shape == noise.T.shape else noise))
        return frozen(array) if array.ndim else float(array)

    @cached_property
    def spectrum(self) -> Complete:
        F, values = self.round(self.exact.F), np.sort(self.round(self.exact.values))[::-1]
        return Complete(self.n, values, lambda rows, k: F[rows, :k], 0.0)

    @cached_property
    def K(self) -> Array:
        return self.round(self.exact.K)

    def K_r(self, r: int) -> Array:
        _, F = self.exact.top(self._rank(r))
        return self.round(F @ F.T).copy()

    def gap(self, r: int) -> float:
        return self.round(self.exact.gap(self._rank(r)))

    def eigenfunctions(self, X_new: ArrayLike, r: int) -> Array:
        super().eigenfunctions(X_new, r)  # refuses bad input
        return self.round(self.exact.eigenfunctions(as_points(X_new), r)).copy()

    def nystrom(
        self, m: int | None = None, r: int | None = None, *args: Any, **how: Any
    ) -> Nystrom:
        plain = super().nystrom(m, r, *args, **how)
        if plain.landmarks is None:
            return plain
        if r is None:  # the whole rank, of which float64 can miss some
            plain.r = _exact_nystrom(self.exact, tuple(plain.landmarks), plain.r).own.rank
        return RecomputedNystrom(self, plain)

    def fourier(self, m: int, seed: Seed = 0, *, orthogonal: bool = False) -> Fourier:
        frequencies = super().fourier(m, seed, orthogonal=orthogonal).frequencies
        return RecomputedFourier(self, frequencies, orthogonal)


def _recomputed(name: str) -> Any:
    return cached_property(lambda self: self.sample.round(getattr(self.exact, name)))


class RecomputedNystrom(Nystrom):
    sample: RecomputedSample

    def __init__(self, sample: RecomputedSample, plain: Nystrom) -> None:
        assert plain.landmarks is not None
        vars(self).update({k: v for k, v in vars(plain).items() if k not in vars(type(self))})
        self.exact = _exact_nystrom(sample.exact, tuple(plain.landmarks), plain.r)

    K_hat = _recomputed("K_hat")
    eigenvalues = _recomputed("eigenvalues")
    weights = _recomputed("weights")
    K_b = _recomputed("K_b")
    Z = _recomputed("Z")
    K_hat_r = _recomputed("K_hat_r")
    A = _recomputed("A")
    E = _recomputed("E")
    P = _recomputed("P")
    gap = _recomputed("gap")
    hs_distance = _recomputed("hs_distance")
    P_frobenius = _recomputed("P_frobenius")
    P_spectral = _recomputed("P_spectral")
    operator_error = _recomputed("operator_error")
    subspace_error = _recomputed("subspace_error")

    @cached_property
    def error_norm(self) -> Norm:
        return Norm(self.sample.round(self.exact.error), 0.0)

    @cached_property
    def frame(self) -> Frame:
        values, landmarks = map(self.sample.round, (self.exact.values, self.exact.coordinates))
        return Frame(values, landmarks, True, 0.0, self.sample.rounding)

    def features(self, X_new: ArrayLike, *, rotated: bool = False) -> Array:
        X_new = as_points(X_new, "X_new", columns=self.sample.d)
        values = self.sample.round(self.exact.own.eigenfunctions(X_new, self.r))
        return values @ np.linalg.qr(self.weights.T)[0] if rotated else values.copy()


class RecomputedFourier(Fourier):
    sample: RecomputedSample

    def _exact_at(self, X: Array) -> exact.Exact:
        phases = exact.lifted(X) @ exact.lifted(self.frequencies.T)
        waves = [np.frompyfunc(wave, 1, 1)(phases) for wave in (exact.mp.sin, exact.mp.cos)]
        return np.hstack(waves) / exact.mp.sqrt(self.m)

    def _at(self, X: Array) -> Array:
        return self.sample.round(self._exact_at(X)).copy()

    @cached_property
    def error(self) -> float:
        Z = self._exact_at(self.sample.X)
        return self.sample.round(exact.spectral_norm(self.sample.exact.K - Z @ Z.T))
