"""Exact ridge leverage scores, the effective dimension, and the landmarks that they call for."""

import math

from kernelviz.inputs import Array, InputError, Seed, as_count, as_generator, as_positive
from kernelviz.numerics.approximation.landmarks import MAX_LANDMARKS
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.spectrum.spectra import Complete

DELTA = 0.05  # the chance of failure that the course's statements allow
LEAST_LEVEL = 1e-6  # of the largest κ(x,x); far above what rounding leaves of a spectrum
MAX_ENTRIES = 5_000_000  # of the N × rank coordinates, which are held
BY_SCORES = "exact leverage scores"


def chernoff_factor(n: int) -> float:
    """8 ln(N/δ): the landmarks that the matrix Chernoff bound asks for each unit of d + 1."""
    return 8 * math.log(n / DELTA)


def has_scores(sample: Sample) -> bool:
    """Whether every eigenvector of K that matters is known, and they are few enough to hold."""
    spectrum = sample.spectrum
    return isinstance(spectrum, Complete) and sample.n * spectrum.rank <= MAX_ENTRIES


class Leverage:
    """How much each point of a sample stands alone, when detail below a level τ is ignored."""

    def __init__(self, sample: Sample) -> None:
        if not isinstance(sample, Sample):
            raise InputError(f"Leverage takes a kv.Sample; got {type(sample).__name__}.")
        if not has_scores(sample):
            raise InputError(
                f"Exact leverage scores need all the eigenvectors of K, and at most "
                f'{MAX_ENTRIES:,} entries in them; method="leverage" estimates the scores.'
            )
        spectrum = sample.spectrum
        assert isinstance(spectrum, Complete)
        self.sample, self._mu = sample, spectrum.values(spectrum.rank) / sample.n
        self._squares = spectrum.coordinates(slice(None), spectrum.rank) ** 2

    def __repr__(self) -> str:
        return f"Ridge leverage scores of N = {self.sample.n:,} points"

    def scores(self, tau: float) -> Array:
        """⟨κ(xᵢ,·), (L_N + τ)⁻¹ κ(xᵢ,·)⟩ for each point, which is N [K(K + NτI)⁻¹]ᵢᵢ."""
        return self._squares @ (1 / (self._mu + as_positive(tau, "tau")))

    def largest(self, tau: float) -> float:
        """d, the largest score."""
        return float(self.scores(tau).max())

    def dimension(self, tau: float) -> float:
        """The effective dimension tr K(K + NτI)⁻¹, which is the mean score."""
        return float((self._mu / (self._mu + as_positive(tau, "tau"))).sum())

    def level(self, m: int, *, by_scores: bool = False) -> float | None:
        """The least τ with m ≥ 8(d + 1) ln(N/δ), or None if m is too small for any.

        With `by_scores`, the effective dimension stands in place of d.
        """
        from scipy.optimize import brentq

        size = self.dimension if by_scores else self.largest
        allowed, peak = m / chernoff_factor(self.sample.n) - 1, self.sample.peak
        if allowed <= 0:
            return None
        if size(LEAST_LEVEL * peak) <= allowed:
            return LEAST_LEVEL * peak
        ends = math.log(LEAST_LEVEL * peak), math.log(2 * peak / allowed)
        return math.exp(brentq(lambda log: size(math.exp(log)) - allowed, *ends))

    def nystrom(self, m: int, r: int | None = None, seed: Seed = 0) -> Nystrom:
        """m landmarks drawn independently, in proportion to the scores at their own `level`."""
        least = math.floor(chernoff_factor(self.sample.n)) + 1
        m = as_count(m, "m", least, MAX_LANDMARKS, "the bound needs m > 8 ln(N/δ)")
        tau = self.level(m, by_scores=True)
        assert tau is not None
        scores = self.scores(tau)
        rows = as_generator(seed).choice(len(scores), m, p=scores / scores.sum())
        return Nystrom(self.sample, rows, self.sample.X[rows], r, BY_SCORES)
