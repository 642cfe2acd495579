"""The two independent routes behind Lemma 2 and Theorem 3: by matrices, and by operators."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.features import expansion
from kernelviz.numerics.linalg.symmetric import eigh, spectral_norm, triangular
from kernelviz.numerics.spectrum.spectra import Complete, Partial, padded
from kernelviz.proofs.ledger.checks import Sides, entries
from kernelviz.proofs.ledger.claims import Undecided
from kernelviz.proofs.subjects.quantities import Quantities

PASS_ROWS = 20_000  # up to here one more pass over K is spent on a step


class Gram:
    """The N × N matrix Σ ± FFᵀ, kept as its tall factors F."""

    def __init__(self, *factors: Array, signs: Array | None = None) -> None:
        self.factor = np.hstack(factors)
        self.signs = np.ones(self.factor.shape[1]) if signs is None else signs

    def __sub__(self, other: "Gram") -> "Gram":
        return Gram(self.factor, other.factor, signs=np.concatenate([self.signs, -other.signs]))

    @property
    def matrix(self) -> Array:
        return (self.factor * self.signs) @ self.factor.T

    @property
    def norm(self) -> float:
        R = triangular([self.factor])
        return spectral_norm((R * self.signs) @ R.T)

    @property
    def extreme(self) -> tuple[float, Array]:
        """The largest eigenvalue and a unit eigenvector."""
        Q, R = np.linalg.qr(self.factor)
        values, vectors = eigh((R * self.signs) @ R.T)
        return float(values[0]), Q @ vectors[:, 0]


def same(left: Array | Gram, right: Gram, error: float) -> Sides:
    """Entry by entry for a held matrix; else in the spectral norm, which bounds each entry."""
    if isinstance(left, Gram):
        return Sides(left.norm, right.norm, -(left - right).norm, error)
    return entries(left, right.matrix, error)


class Routes:
    """K_r and K̂_r from K, K_b and K̂; and the same from inner products in the RKHS."""

    def __init__(self, case: Quantities) -> None:
        self.approx, self.sample, self.r, self.dense = case.approx, case.sample, case.r, case.dense
        self.noise, self.mu_hat, self._error = case.noise, case.mu_hat, case.matrix_noise

    @cached_property
    def U(self) -> Array:
        """V_r diag(√λ), so that K_r = UUᵀ."""
        return self.sample.spectrum.leading(self.r)

    @cached_property
    def K_r(self) -> Array | Gram:
        return self.sample.K_r(self.r) if self.dense else Gram(self.U)

    @property
    def K_hat_r(self) -> Array | Gram:
        return self.approx.K_hat_r if self.dense else Gram(self.approx.Z)

    @cached_property
    def difference(self) -> Array | Gram:
        """K_r − K̂_r."""
        if self.dense:
            return self.sample.K_r(self.r) - self.approx.K_hat_r
        return Gram(self.U) - Gram(self.approx.Z)

    @cached_property
    def norm(self) -> float:
        """‖K_r − K̂_r‖₂."""
        difference = self.difference
        return difference.norm if isinstance(difference, Gram) else spectral_norm(difference)

    @cached_property
    def attaining(self) -> Array:
        """The unit vector u that makes uᵀ(K_r − K̂_r)u largest."""
        return (Gram(self.U) - Gram(self.approx.Z)).extreme[1]

    @cached_property
    def projected(self) -> tuple[Gram, float]:
        """⟨κ(xᵢ,·), H_r κ(xⱼ,·)⟩ and its error, with each φₖ(xᵢ) summed from its definition."""
        n, spectrum = self.sample.n, self.sample.spectrum
        values = spectrum.values(self.r + 1)[: self.r]
        if values[-1] <= n * self.noise:
            raise Undecided("λ_r cannot be told from 0")
        if isinstance(spectrum, Partial):
            images = spectrum.top(self.r + 1).images[:, : self.r] / np.sqrt(values)
        elif n <= PASS_ROWS:
            images = self.sample.times(self.U / values)
        else:
            raise Undecided(f"needs a pass over all of K, which is made up to N = {PASS_ROWS:,}")
        return Gram(images), n * self.noise * (1 + float(values[0] / values[-1]) ** 0.5)

    @cached_property
    def projected_hat(self) -> tuple[Gram, float]:
        """⟨κ(xᵢ,·), Ĥ_r κ(xⱼ,·)⟩ and its error, from coordinates in the eigenfunctions."""
        spectrum, frame = self.sample.spectrum, self.approx.frame
        if not (frame.complete and isinstance(spectrum, Complete)):
            return self._from_operator()
        return Gram(spectrum.combine(self.approx.A)), self._error

    def _from_operator(self) -> tuple[Gram, float]:
        """With no coordinates for the data, take the φ̂ⱼ afresh, as eigenfunctions of L_m."""
        separation = float(self.mu_hat[-2] - self.mu_hat[-1])
        if separation <= self.noise:
            raise Undecided("λ̂_r = λ̂_{r+1}, so a second route need not find the same K̂_r")
        left, singular, _ = np.linalg.svd(self.approx.frame.landmarks, full_matrices=False)
        weights = padded(left / np.maximum(singular, self.noise), self.r)
        against = self.sample.kernel.against(self.approx.points)
        error = self._error * (1 + float(self.mu_hat[-2]) / separation)
        return Gram(expansion(self.sample.X, against, weights)), error


_routes: WeakKeyDictionary[Quantities, Routes] = WeakKeyDictionary()


def routes(case: Quantities) -> Routes:
    """The routes of a case, shared by its claims."""
    if case not in _routes:
        _routes[case] = Routes(case)
    return _routes[case]
