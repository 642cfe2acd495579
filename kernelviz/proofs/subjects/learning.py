"""The subjects of the claims about learning: each trains its machines only when a claim asks.

A machine's objective is known to within its duality gap, and that is its error here.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning import products
from kernelviz.numerics.learning.fitting import (
    expansion_rounding,
    fit_fourier,
    fit_kernel,
    fit_nystrom,
)
from kernelviz.numerics.learning.labels import Labels
from kernelviz.numerics.learning.losses import Loss
from kernelviz.numerics.learning.machine import Machine
from kernelviz.numerics.learning.pairs import FunctionPair
from kernelviz.numerics.learning.population import Draw, Population
from kernelviz.numerics.learning.spans import fit_eigenfunctions, fit_waves
from kernelviz.numerics.linalg.blocks import block_size, map_blocks
from kernelviz.numerics.spectrum.passes import MAX_ROWS
from kernelviz.proofs.ledger.claims import Inapplicable, Undecided
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.quantities import Quantities

MAX_ENTRIES, MAX_COLUMNS = 30_000_000, 2000  # of a table of features that is trained on
PROBED_ROWS = 500


def optimum(machine: Machine) -> Estimate:
    """The least value of the machine's objective."""
    return Estimate(machine.primal, machine.gap)


def objective_scale(subject: Any) -> float:
    """The optimum of the subject's linear machine, if that can be trained."""
    try:
        return subject.restricted.primal
    except (Inapplicable, Undecided):
        return 0.0


def probes(sample: Sample) -> Array:
    """Rows at which an identity between functions is tried: all, or 500 evenly spaced."""
    return sample.X[:: -(-sample.n // PROBED_ROWS)]


def disagreement(one: Machine, other: Machine, peak: float) -> Estimate:
    """λ/2 · mean (f(xᵢ) − g(xᵢ))². If both have the same minimiser, their gaps bound it."""
    difference = one.values - other.values
    return Estimate(one.lam / 2 * np.mean(difference**2), 2 * peak * (one.gap + other.gap))


def slope_bound(loss: Loss) -> float:
    """C. A claim that asks for it does not apply to a loss that has none."""
    if math.isinf(loss.C):
        raise Inapplicable(f"needs a bounded slope, |ℓ′| ≤ C, and the {loss.name} loss has none")
    return loss.C


def steepest(labels: Labels, values: Array) -> float:
    """C, or where there is none the largest slope at these values: it scales their rounding."""
    loss = labels.loss
    return loss.C if math.isfinite(loss.C) else float(abs(loss.slope(values, labels.y)).max())


def require_passes(n: int) -> None:
    if n > MAX_ROWS:
        raise Undecided(f"needs a pass over K, and the limit for that is {MAX_ROWS:,} points")


def _require_trainable(n: int, columns: int) -> None:
    if n * columns > MAX_ENTRIES or min(n, columns) > MAX_COLUMNS:
        raise Undecided(
            f"needs a machine trained on {n:,} × {columns:,} features; the limits are "
            f"{MAX_ENTRIES:,} entries and a rank of {MAX_COLUMNS:,}"
        )


class Waves:
    """Fourier features of a sample: the user's own, or else m frequencies from seed 0."""

    def __init__(self, sample: Sample, m: int, given: Fourier | None) -> None:
        self.sample, self.m, self._given = sample, m, given

    @cached_property
    def fourier(self) -> Fourier:
        if not isinstance(self.sample.kernel, Gaussian):
            raise Inapplicable("needs the Gaussian kernel")
        return self._given or self.sample.fourier(self.m, seed=0)


class WaveLearning:
    """The subject of Proposition 1."""

    def __init__(self, waves: Waves, labels: Labels, lam: float) -> None:
        self.waves, self.labels, self.lam = waves, labels, lam

    @property
    def fourier(self) -> Fourier:
        fourier = self.waves.fourier
        _require_trainable(fourier.sample.n, 2 * fourier.m)
        return fourier

    @cached_property
    def restricted(self) -> Machine:
        """The linear machine with the penalty wᵀ(w∘γ)."""
        return fit_fourier(self.fourier, self.labels, self.lam, gamma=True)

    @cached_property
    def among_functions(self) -> Machine:
        return fit_waves(self.fourier, self.labels, self.lam)


class Learning:
    """The subject of Proposition 2 and Lemma 1."""

    def __init__(self, case: Quantities, labels: Labels, lam: float) -> None:
        self.case, self.approx, self.labels, self.lam = case, case.approx, labels, lam
        self.n = case.n

    @cached_property
    def C(self) -> float:
        return slope_bound(self.labels.loss)

    @cached_property
    def full(self) -> Machine:
        """f*_N."""
        require_passes(self.n)
        return fit_kernel(self.case.sample, self.labels, self.lam)

    @cached_property
    def restricted(self) -> Machine:
        """f*_m, as the linear machine on z_n."""
        _require_trainable(self.n, self.case.r)
        return fit_nystrom(self.approx, self.labels, self.lam)

    @cached_property
    def among_functions(self) -> Machine:
        _require_trainable(self.n, self.case.r)
        return fit_eigenfunctions(self.approx, self.labels, self.lam)

    @cached_property
    def objective_gap(self) -> Estimate:
        """ℒ(f*_m) − ℒ(f*_N)."""
        return optimum(self.restricted) - optimum(self.full)

    def bound(self, matrix_error: Estimate) -> Estimate:
        """Lemma 1's bound, were ‖K − K̂_r‖₂ this large."""
        return self.C**2 / (2 * self.n * self.lam) * matrix_error

    @cached_property
    def _dual_coefficients(self) -> Array:
        """g = Σ aᵢ κ(xᵢ,·) with a = α/(λN), for the α of f*_m, has λ/2 ‖g‖² = αᵀKα/(2λN²)."""
        return self.restricted.alpha / (self.lam * self.n)

    @cached_property
    def _at_landmarks(self) -> Array:
        """K_bᵀa, the values of g at the landmarks."""
        sample, a = self.case.sample, self._dual_coefficients
        against = sample.kernel.against(self.approx.points)

        def part(rows: slice) -> Array:
            return a[rows] @ against(sample.X[rows])

        return np.sum(list(map_blocks(part, self.n, 4 * block_size(self.case.m), "Landmarks")), 0)

    @cached_property
    def whole_form(self) -> Estimate:
        """αᵀKα/(2λN²)."""
        require_passes(self.n)
        sample, a = self.case.sample, self._dual_coefficients
        rounding = products.times_rounding(sample, a) * abs(a).sum() ** 2
        return self.lam / 2 * Estimate(a @ products.times(sample, a), rounding)

    @cached_property
    def kept_form(self) -> Estimate:
        """αᵀK_bK̂†K_bᵀα/(2λN²)."""
        w = self._at_landmarks @ self.approx.weights
        return self.lam / 2 * Estimate(w @ w, self._shadow_rounding(self.approx.weights @ w))

    @cached_property
    def missed_form(self) -> Estimate:
        """αᵀ(K − K̂_r)α/(2λN²), as λ/2 times the squared distance from g to Ĥ_r g."""
        c = self.approx.weights @ (self._at_landmarks @ self.approx.weights)
        rest = c @ self.approx.K_hat @ c - 2 * c @ self._at_landmarks
        return self.whole_form + self.lam / 2 * Estimate(rest, self._shadow_rounding(c))

    def _shadow_rounding(self, c: Array) -> float:
        in_values, in_norm2 = expansion_rounding(self.approx, c)
        return in_norm2 + 2 * in_values * float(abs(self._dual_coefficients).sum())


class Deviation:
    """The subject of Theorem 2's step about a pair of functions."""

    def __init__(self, pair: FunctionPair) -> None:
        self._pair = pair

    @property
    def pair(self) -> FunctionPair:
        return self._pair


class Risk(Deviation):
    """The subject of Theorem 2: a draw, or else a sample taken as its own population."""

    def __init__(self, learning: Learning, given: Draw | None = None) -> None:
        self.learning, self.lam, self.own = learning, learning.lam, given is None
        if given is None:
            population = Population(learning.case.sample, learning.labels, lam=learning.lam)
            given = Draw(population, np.arange(learning.n), learning.approx)
        self._draw, self.population = given, given.population

    @property
    def draw(self) -> Draw:
        require_passes(self.learning.n)
        _require_trainable(self._draw.n, self._draw.approx.r)
        return self._draw

    @property
    def restricted(self) -> Machine:
        return self.draw.restricted

    @property
    def lipschitz(self) -> float:
        """L = 2√λ + C."""
        _ = self.learning.C
        return self.draw.lipschitz

    @property
    def epsilon(self) -> float:
        if not self.population.has_mu:
            raise Undecided("ε needs every eigenvalue of K, which is large and not of low rank")
        return self._draw.epsilon

    @property
    def pair(self) -> FunctionPair:
        _ = self.learning.C, self.epsilon
        return self.draw.pair
