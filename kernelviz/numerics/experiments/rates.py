"""How fast each method's error falls with m, measured over many draws."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg.cholesky import pivoted_cholesky
from kernelviz.numerics.linalg.symmetric import Factored, gram_distance

ACCURACY = 1e-7  # of an error divided by N
RESAMPLES = 400


class Rate(NamedTuple):
    """`errors` has a row for each draw and a column for each of the `ms`."""

    ms: Array
    errors: Array

    @property
    def median(self) -> Array:
        return np.median(self.errors, axis=0)

    @property
    def band(self) -> tuple[Array, Array]:
        """The middle 80% of the draws."""
        low, high = np.quantile(self.errors, [0.1, 0.9], axis=0)
        return low, high

    @property
    def slope(self) -> float:
        """Of the median against m, on logarithmic axes."""
        return float(self._slopes(self.median))

    @property
    def margin(self) -> float:
        """Two standard errors of the slope, from resampling the draws."""
        draws = len(self.errors)
        rows = np.random.default_rng(0).integers(draws, size=(RESAMPLES, draws))
        return 2 * float(self._slopes(np.median(self.errors[rows], axis=1)).std())

    def _slopes(self, curves: Array) -> Array:
        return np.polyfit(np.log(self.ms), np.log(curves).T, 1)[0]


class BothMethods:
    """Both methods on one sample of low numerical rank, to the accuracy that a plot needs."""

    def __init__(self, sample: Sample, r: int) -> None:
        self.sample, self.r = sample, r

    @cached_property
    def _F(self) -> Array:
        kernel, X = self.sample.kernel, self.sample.X
        return pivoted_cholesky(kernel, X, len(X), enough=lambda k, left: left < ACCURACY).F

    @cached_property
    def tail(self) -> float:
        """λ_{r+1}/N."""
        values = np.linalg.eigvalsh(self._F.T @ self._F)[::-1]
        return float(values[self.r :].max(initial=0)) / self.sample.n

    def errors(self, m: int, seed: int) -> Array:
        """‖K − ZZᵀ‖₂, ‖K − K̂_r‖₂ and ‖K_r − K̂_r‖₂, each over N, for one draw."""
        approx, Z = self.sample.nystrom(m, self.r, seed), self.sample.fourier(m, seed).Z
        fourier = gram_distance(Factored(self._F), Z, rough=True)
        return np.array([fourier, approx.error, approx.subspace_error]) / self.sample.n


class Floored(NamedTuple):
    """The top of K's spectrum, the floor λ_{r+1} and Nyström's error, each over N."""

    spectrum: Array
    floor: float
    error: float


def floored(approx: Nystrom, beyond: int) -> Floored:
    """The error beside its floor, with `beyond` eigenvalues past the rank."""
    spectrum = approx.sample.eigenvalues(approx.r + beyond) / approx.sample.n
    return Floored(spectrum, float(spectrum[approx.r]), approx.error / approx.sample.n)


def tightened(X: Array, clusters: int, factor: float) -> Array:
    """Scale each cluster about its own mean. The clusters are equal runs of X's rows."""
    runs = X.reshape(clusters, -1, X.shape[1])
    centres = runs.mean(axis=1, keepdims=True)
    return (centres + factor * (runs - centres)).reshape(X.shape)


def rates(
    trials: Sequence[BothMethods],
    ms: Array,
    draws: int,
    progress: Callable[[Sequence[int]], Iterable[int]] = iter,
) -> dict[str, Rate]:
    """Each error against m, where `trials` holds the data to use at each of the `ms`."""
    pairs = list(zip(trials, ms, strict=True))
    errors = np.array([[t.errors(m, seed) for t, m in pairs] for seed in progress(range(draws))])
    names = "fourier", "nystrom", "subspace"
    return {name: Rate(ms, errors[..., k]) for k, name in enumerate(names)}
