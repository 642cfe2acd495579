"""A Nyström approximation as the proofs see it: each quantity with its error, and the hypotheses.

Everything computed is exact for a kernel whose operators L_N and L_m are within η of the true ones
(`Frame.noise`). The errors below follow η through each formula. Where eigenvalues tie, both sides
of a claim use the same choice of eigenvectors, so the tie adds no error.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.linalg.blocks import block_size, map_blocks
from kernelviz.numerics.perturbation.tilt import Perturbation
from kernelviz.numerics.spectrum.spectra import padded
from kernelviz.proofs.ledger.checks import number
from kernelviz.proofs.ledger.claims import Inapplicable, Obstacle, Undecided
from kernelviz.proofs.ledger.estimate import Estimate, maximum

ENTRYWISE_ROWS = 1000  # up to here matrices are compared entrywise, and draws are repeated
DRAWS = 50
NO_P = "P does not exist: A₁ is singular"

Computed = TypeVar("Computed")


class Quantities:
    """The subject of Lemmas 2 and 3, Theorems 3 and 4, and the chain."""

    def __init__(self, approx: Nystrom) -> None:
        self.approx, self.sample = approx, approx.sample
        self.n, self.m, self.r = approx.sample.n, approx.m, approx.r
        self.dense = self.n <= ENTRYWISE_ROWS
        self.draws = DRAWS if self.dense else 0

    def redraw(self, rng: np.random.Generator) -> "Quantities":
        """The same sample with m new uniform landmarks."""
        return Quantities(self.sample.nystrom(self.m, 1, rng))

    @cached_property
    def noise(self) -> float:
        """η, with a margin for the few operations that follow."""
        return 4 * self.approx.frame.noise

    @property
    def A(self) -> Array:
        """A, with a row for each function of the frame: at r = N, λ_{r+1} = 0 needs one more."""
        return padded(self.approx.A.T, len(self.approx.frame.values)).T

    @property
    def E(self) -> Array:
        """E, likewise."""
        k = len(self.approx.frame.values)
        return padded(padded(self.approx.E, k).T, k).T

    @cached_property
    def mu_hat(self) -> Array:
        """L_m's eigenvalues λ̂ⱼ/m, up to r + 1."""
        return self.approx.eigenvalues / self.m

    @cached_property
    def skew(self) -> float:
        """How far the computed φ̂ⱼ may be from orthonormal."""
        return self.noise / float(self.mu_hat[self.r - 1])

    @cached_property
    def operator_noise(self) -> float:
        """The error in K̂_r/N. It grows if a φ̂ⱼ is far larger on the data than on landmarks."""
        on_data = self.approx.frame.values @ self.A**2
        return self.noise * (1 + float((on_data / self.mu_hat[:-1]).sum()) ** 0.5) ** 2

    @property
    def matrix_noise(self) -> float:
        """The error in K̂_r, in the spectral norm."""
        return self.n * self.operator_noise

    @property
    def whole_spectrum(self) -> Array:
        """Every λᵢ/N that is not negligible, for the claims that need all of L_N."""
        if not self.approx.frame.complete:
            raise Undecided("needs every eigenvalue of K, which is large and not of low rank")
        return self.approx.frame.values

    def mu(self, i: int) -> Estimate:
        """L_N's eigenvalue λᵢ/N, for i from 1 to r + 1."""
        return Estimate(self.approx.frame.values[i - 1], self.noise)

    @cached_property
    def gap(self) -> Estimate:
        return Estimate(self.approx.gap, self.noise)

    @cached_property
    def h(self) -> Estimate:
        return self.length(self.approx.hs_distance)

    @cached_property
    def h2_by_kernel(self) -> Estimate:
        """h² from kernel values alone: mean K² − 2 mean K_b² + mean K̂²."""
        sample, points = self.sample, self.approx.points
        whole = np.vdot(sample.K, sample.K) if self.dense else sample.spectrum.frobenius2()

        def squares(rows: slice) -> float:
            K_b = sample.kernel.matrix(sample.X[rows], points)  # the sums cancel: keep every digit
            return float(np.vdot(K_b, K_b))

        cross = sum(map_blocks(squares, self.n, 4 * block_size(self.m), "Landmarks"))
        value = whole / self.n**2 - 2 * cross / (self.n * self.m) + (self.approx.K_hat**2).mean()
        return Estimate(value, 2 * self.noise * sample.peak)

    def length(self, value: float) -> Estimate:
        """h, or a block of E's share of it. Its square is what has an error of about η."""
        if value < 1e-4 * self.sample.peak and self._balanced:
            return Estimate(value, value + self.noise)
        spread = 2 * self.noise * self.sample.peak
        return Estimate(value, self.noise + spread / max(value, spread**0.5))

    @cached_property
    def _balanced(self) -> bool:
        """Whether each distinct point has the same share of the landmarks as of the data."""
        if self.approx.landmarks is None or self.n > 100 * ENTRYWISE_ROWS:
            return False
        groups = np.unique(self.sample.X, axis=0, return_inverse=True)[1].ravel()
        counts = np.bincount(groups)
        drawn = np.bincount(groups[self.approx.landmarks], minlength=len(counts))
        return bool((counts * self.m == drawn * self.n).all())

    @cached_property
    def P(self) -> Array:
        """The rows of P that can be nonzero."""
        if self.approx.P is None:
            raise Inapplicable(NO_P)
        return padded(self.approx.P.T, len(self.A) - self.r).T

    @cached_property
    def P_frobenius(self) -> Estimate | None:
        return self._tangent(self.approx.P_frobenius)

    @cached_property
    def P_spectral(self) -> Estimate | None:
        return self._tangent(self.approx.P_spectral)

    def _tangent(self, value: float | None) -> Estimate | None:
        return None if value is None else Estimate(value, self.skew * (1 + value * value))

    @cached_property
    def p(self) -> Estimate | None:
        """Lemma 3's bound 2h/(Δ − h), where that is positive."""
        return over(2 * self.h, self.gap - self.h)

    @cached_property
    def bound(self) -> Estimate | None:
        """Theorem 4's bound 2p · max(p, √(λ_{r+1}/N))."""
        return None if self.p is None else self.tilt_bound(self.p)

    def tilt_bound(self, tilt: Estimate) -> Estimate:
        return 2 * tilt * maximum(tilt, self.mu(self.r + 1) ** 0.5)

    @cached_property
    def operator_error(self) -> Estimate:
        return Estimate(self.approx.operator_error, self.operator_noise)

    @cached_property
    def subspace_error(self) -> Estimate:
        return Estimate(self.approx.subspace_error, self.matrix_noise)

    @cached_property
    def error(self) -> Estimate:
        """‖K − K̂_r‖₂."""
        value, residual = self.approx.error_norm
        return Estimate(value, self.matrix_noise + residual)

    @cached_property
    def perturbation(self) -> Perturbation:
        """L_N and L_m − L_N as the A and E of Lemma 4."""
        frame = self.approx.frame
        return Perturbation.diagonal(frame.values, self.E, self.r, self.noise, frame.outside)


class HasCase(Protocol):
    case: Quantities


def of_case(function: Callable[[Quantities], Computed]) -> Callable[[HasCase], Computed]:
    """A hypothesis or a scale of an approximation, for a subject that holds one."""
    return lambda subject: function(subject.case)


def over(top: Estimate, bottom: Estimate) -> Estimate | None:
    """A bound top/bottom, which exists only while the bottom is surely positive."""
    return top / bottom if bottom.value > bottom.error else None


def operator_scale(case: Quantities) -> float:
    return float(case.approx.frame.values[0])


def matrix_scale(case: Quantities) -> float:
    return case.n * operator_scale(case)


def exceeds(large: Estimate, small: Estimate, names: tuple[str, str]) -> Obstacle | None:
    """The hypothesis large > small."""
    margin = large - small
    if margin.value > margin.error:
        return None
    values = [0.0 if abs(side.value) <= side.error else side.value for side in (large, small)]
    found = " and ".join(f"{n} = {number(v, 3)}" for n, v in zip(names, values, strict=True))
    needs = f"needs {' > '.join(names)}"
    if margin.value < -margin.error or large.value <= large.error:
        return Inapplicable(f"{needs}, but {found}")
    return Undecided(f"{needs}, but {found} are too close to tell")


def wide_gap(case: Quantities) -> Obstacle | None:
    return exceeds(case.gap, 3 * case.h, ("Δ", "3h"))


def gap_is_wide(approx: Nystrom) -> bool:
    """Whether Δ > 3h by more than the numerical error, as the ledger requires."""
    return wide_gap(Quantities(approx)) is None


def has_P(case: Quantities) -> Obstacle | None:
    return Inapplicable(NO_P) if case.approx.P is None else None


def bounded(case: Quantities) -> Obstacle | None:
    if case.sample.peak <= 1 + case.sample.rounding:
        return None
    return Inapplicable(f"needs κ(x,x) ≤ 1, but it reaches {number(case.sample.peak, 7)}")


def on_rows(case: Quantities) -> Obstacle | None:
    if case.approx.landmarks is not None:
        return None
    return Inapplicable("needs landmarks that are rows of the data, and k-means centres are not")


def uniform(case: Quantities) -> Obstacle | None:
    if case.approx.method == "uniform":
        return None
    how = "listed" if case.approx.method == "given" else f"chosen by {case.approx.method}"
    return Inapplicable(f"needs landmarks sampled uniformly, and these were {how}")
