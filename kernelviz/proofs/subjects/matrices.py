"""The two independent routes behind Lemma 2 and Theorem 3: by matrices, and by operators."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from kernelviz.inputs import Array, InputError, require_room
from kernelviz.numerics.approximation.features import expansion
from kernelviz.numerics.linalg.symmetric import EPS, eigh, spectral_norm, top_eigenpairs, triangular
from kernelviz.numerics.spectrum.spectra import Complete, Partial
from kernelviz.proofs.ledger.checks import Sides, entries
from kernelviz.proofs.ledger.claims import Undecided
from kernelviz.proofs.subjects.quantities import Quantities, matrix_scale

PASS_ROWS = 20_000  # up to here one more pass over K is spent on a step
CLOSE, INDISTINCT = 0.1, 1e-6  # of λ̂_r and of λ̂₁: nearer than this, eigenvectors may mix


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
        try:
            require_room("The factors of K_r and K̂_r", case.n, case.r, copies=18)
        except InputError as error:
            raise Undecided(str(error)) from None
        self.approx, self.sample, self.r, self.dense = case.approx, case.sample, case.r, case.dense
        self.noise, self._error, self._scale = case.noise, case.matrix_noise, matrix_scale(case)

    @cached_property
    def U(self) -> Array:
        """V_r diag(√λ), so that K_r = UUᵀ."""
        return self.sample.spectrum.leading(self.r)

    @cached_property
    def K_r(self) -> Array | Gram:
        return self.sample.K_r(self.r) if self.dense else Gram(self.U)

    @cached_property
    def _pseudo_inverse(self) -> tuple[Array, float]:
        """W with K̂† = WWᵀ, from K̂ itself, and how far rounding may have turned its columns.

        Only among eigenvalues too close to tell apart does it follow the approximation's choice.
        """
        K_hat, top, last = (
            self.approx.K_hat,
            self.approx.eigenvalues[0],
            self.approx.eigenvalues[-2],
        )
        floor = last - CLOSE * last - INDISTINCT * top
        apart = self.approx.eigenvalues[-1] < floor and self.r < self.approx.m
        values, vectors = top_eigenpairs(K_hat, self.r + 1) if apart else eigh(K_hat)
        kept = vectors[:, values >= floor]
        chosen = self.approx.weights / np.linalg.norm(self.approx.weights, axis=0)
        V = kept @ np.linalg.qr(kept.T @ chosen)[0]
        inner, rotation = eigh(V.T @ K_hat @ V)
        turn = 16 * EPS * top / (last - values[values < floor].max(initial=-np.inf))
        return V @ rotation / np.sqrt(np.maximum(inner, last / 2)), float(turn)

    @cached_property
    def error(self) -> float:
        """The error in K̂_r by this route."""
        return self._error + 2 * self._pseudo_inverse[1] * self._scale

    @cached_property
    def Z(self) -> Array:
        """K_b W, so that K_b K̂† K_bᵀ = ZZᵀ."""
        against = self.sample.kernel.against(self.approx.points)
        return expansion(self.sample.X, against, self._pseudo_inverse[0])

    @cached_property
    def K_hat_r(self) -> Array | Gram:
        return self.Z @ self.Z.T if self.dense else Gram(self.Z)

    @cached_property
    def difference(self) -> Array | Gram:
        """K_r − K̂_r."""
        if self.dense:
            return self.sample.K_r(self.r) - self.Z @ self.Z.T
        return Gram(self.U) - Gram(self.Z)

    @cached_property
    def norm(self) -> float:
        """‖K_r − K̂_r‖₂."""
        difference = self.difference
        return difference.norm if isinstance(difference, Gram) else spectral_norm(difference)

    @cached_property
    def attaining(self) -> Array:
        """The unit vector u that makes uᵀ(K_r − K̂_r)u largest."""
        return (Gram(self.U) - Gram(self.Z)).extreme[1]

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
            return Gram(self.approx.Z), self.error
        return Gram(spectrum.combine(self.approx.A)), self.error


_routes: WeakKeyDictionary[Quantities, Routes] = WeakKeyDictionary()


def routes(case: Quantities) -> Routes:
    """The routes of a case, shared by its claims."""
    if case not in _routes:
        _routes[case] = Routes(case)
    return _routes[case]
