"""A finite population of labelled points, on which expected loss and excess risk are exact."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, InputError, Rows, Seed, as_count, as_generator, frozen
from kernelviz.numerics.approximation.features import expansion
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning import products
from kernelviz.numerics.learning.fitting import expansion_rounding, fit_kernel, fit_nystrom
from kernelviz.numerics.learning.labels import Labels, as_labels
from kernelviz.numerics.learning.losses import Loss
from kernelviz.numerics.learning.machine import Machine, as_lam
from kernelviz.numerics.learning.pairs import (
    FunctionPair,
    as_constant,
    critical_radius,
    smallest_constant,
)
from kernelviz.numerics.spectrum.spectra import Complete

MAX_POPULATION = 2000  # every eigenvalue of its K is needed
MAX_DRAW = 20_000


@dataclass(frozen=True, eq=False)
class Member:
    """A function of the RKHS: its values on the population and its squared norm.

    Rounding may move a value by `value_rounding`, and `norm2` by `norm2_rounding`.
    """

    values: Array
    norm2: float
    value_rounding: float
    norm2_rounding: float

    @property
    def norm(self) -> float:
        """‖f‖."""
        return math.sqrt(max(self.norm2, 0.0))


@dataclass(frozen=True, eq=False)
class Expansion(Member):
    """f = Σ coefficients[i] κ(xᵢ,·) over the population, so ⟨f, g⟩ = Σ coefficients[i] g(xᵢ)."""

    coefficients: Array

    def minus(self, other: Member) -> Member:
        """f − other."""
        norm2 = self.norm2 - 2 * float(self.coefficients @ other.values) + other.norm2
        return Member(
            self.values - other.values,
            max(norm2, 0.0),
            self.value_rounding + other.value_rounding,
            2 * (self.norm2_rounding + other.norm2_rounding),
        )


class Population:
    """The uniform distribution on a sample's M labelled points, with a loss and a regulariser."""

    def __init__(
        self,
        sample: Sample,
        y: ArrayLike | Labels,
        loss: Loss | str | None = None,
        lam: float = 0.1,
    ) -> None:
        if not isinstance(sample, Sample):
            raise InputError("A population starts from a Sample: Population(kv.Sample(X, κ), y).")
        self.sample, self.labels, self.lam = sample, as_labels(y, loss, sample.n), as_lam(lam)
        self._last: tuple[Rows, Sample] | None = None

    def __repr__(self) -> str:
        loss = self.labels.loss.name
        return f"Population of {self.sample.n:,} points, {loss} loss, λ = {self.lam:g}"

    @cached_property
    def machine(self) -> Machine:
        """f*, the minimiser of F, as a machine."""
        return fit_kernel(self.sample, self.labels, self.lam)

    @cached_property
    def f_star(self) -> Expansion:
        """f*, as a function on the population."""
        return self.member(self.machine.weights, self.machine.values)

    @property
    def has_mu(self) -> bool:
        """Whether every eigenvalue is within reach: K is small, or of low rank."""
        return self.sample.n <= MAX_POPULATION or isinstance(self.sample.spectrum, Complete)

    @cached_property
    def mu(self) -> Array:
        """The eigenvalues μ₁ ≥ μ₂ ≥ … of the population's integral operator."""
        if not self.has_mu:
            raise InputError(
                f"ε needs every eigenvalue of the population's K, so a population whose K is not "
                f"of low rank may have up to {MAX_POPULATION:,} points; this has {self.sample.n:,}."
            )
        return frozen(self.sample.eigenvalues() / self.sample.n)

    def epsilon(self, n: int) -> float:
        """ε for samples of N points. See `pairs.critical_radius`."""
        return critical_radius(self.mu, as_count(n, "n", 1, 10**18))

    def member(self, coefficients: Array, values: Array | None = None) -> Expansion:
        """Σ coefficients[i] κ(xᵢ,·). Giving its `values` saves the product with K."""
        values = products.times(self.sample, coefficients) if values is None else values
        mass = float(abs(coefficients).sum())
        rounding = products.times_rounding(self.sample, coefficients)
        norm2 = max(float(coefficients @ values), 0.0)
        return Expansion(values, norm2, rounding * mass, rounding * mass**2, coefficients)

    def losses(self, f: Member) -> Array:
        """ℓ(f(x), y) at each point."""
        return self.labels.loss(f.values, self.labels.y)

    def objective(self, f: Member) -> float:
        """F(f) = λ/2 ‖f‖² + E ℓ(f(x), y)."""
        return self.lam / 2 * f.norm2 + float(self.losses(f).mean())

    def excess(self, f: Member) -> float:
        """Λ(f) = F(f) − F(f*)."""
        return self.objective(f) - self.objective(self.f_star)

    def draw(
        self,
        n: int,
        m: int,
        r: int | None = None,
        seed: Seed = 0,
        *,
        C1: float | None = None,
        C2: float | None = None,
    ) -> "Draw":
        """N independent points, of which the first m are the landmarks.

        Points can repeat, so where K̂ has rank below r its whole rank is kept; `approx.r` says so.
        `C1` and `C2` are values to try for the constants that Theorem 2 leaves open.
        """
        n = as_count(n, "n", 1, MAX_DRAW)
        m = as_count(m, "m", 1, n, "n")
        rows = frozen(as_generator(seed).integers(self.sample.n, size=n))
        sample = self._sample_at(rows)
        approx = sample.nystrom(landmarks=np.arange(m))
        if r is not None and as_count(r, "r", 1, m, "m") < approx.r:
            approx = sample.nystrom(landmarks=np.arange(m), r=r)
        return Draw(self, rows, approx, as_constant(C1, "C1"), as_constant(C2, "C2"))

    def _sample_at(self, rows: Rows) -> Sample:
        """The last is kept, so a new m or r trains no new f*_N."""
        if self._last is None or not np.array_equal(self._last[0], rows):
            self._last = rows, Sample(self.sample.X[rows], self.sample.kernel)
        return self._last[1]


class Draw:
    """A training set of the population's `rows`, and both machines trained on it."""

    def __init__(
        self,
        population: Population,
        rows: Rows,
        approx: Nystrom,
        C1: float | None = None,
        C2: float | None = None,
    ) -> None:
        self.population, self.rows, self.approx, self.C1, self.C2 = population, rows, approx, C1, C2
        self.n, self.sample, self.lam = len(rows), approx.sample, population.lam
        whole = population.labels
        self.labels = Labels(frozen(whole.y[rows]), whole.loss, whole.classes)

    def __repr__(self) -> str:
        return (
            f"Draw of N = {self.n:,}, m = {self.approx.m}, r = {self.approx.r}: "
            f"Λ(f*_N) = {self.excess_full:.3g}, Λ(f*_m) = {self.excess_nystrom:.3g}"
        )

    @cached_property
    def full(self) -> Machine:
        """f*_N, as a machine."""
        return fit_kernel(self.sample, self.labels, self.lam)

    @cached_property
    def restricted(self) -> Machine:
        """f*_m, as a machine."""
        return fit_nystrom(self.approx, self.labels, self.lam)

    @cached_property
    def f_N(self) -> Expansion:
        """f*_N, as a function on the population."""
        population = self.population
        if self.sample is population.sample:
            return population.f_star
        coefficients = np.bincount(self.rows, self.full.weights, population.sample.n)
        return population.member(coefficients.astype(float))

    @cached_property
    def f_m(self) -> Member:
        """f*_m, as a function on the population."""
        approx, whole = self.approx, self.population.sample
        c = approx.weights @ self.restricted.weights
        values = expansion(whole.X, whole.kernel.against(approx.points), c[:, None])[:, 0]
        return Member(values, float(c @ approx.K_hat @ c), *expansion_rounding(approx, c))

    @cached_property
    def excess_full(self) -> float:
        """Λ(f*_N)."""
        return self.population.excess(self.f_N)

    @cached_property
    def excess_nystrom(self) -> float:
        """Λ(f*_m)."""
        return self.population.excess(self.f_m)

    @cached_property
    def epsilon(self) -> float:
        """ε at this N."""
        return self.population.epsilon(self.n)

    @property
    def terms(self) -> tuple[float, float, float]:
        """What C₂ multiplies in Theorem 2: ε²/λ, ‖K − K̂_r‖₂/(Nλ) and e^(−N)."""
        matrix = self.approx.error / (self.n * self.lam)
        return self.epsilon**2 / self.lam, matrix, math.exp(-self.n)

    @property
    def constant(self) -> float:
        """The smallest C₂ ≥ 0 for which Theorem 2's inequality is true of this draw."""
        return smallest_constant(self.excess_nystrom - 3 * self.excess_full, sum(self.terms))

    @property
    def lipschitz(self) -> float:
        """L = 2√λ + C, which bounds the gradient of ℓ̄ wherever ‖f‖ ≤ 2/√λ."""
        return 2 * math.sqrt(self.lam) + self.labels.loss.C

    def deviation(self, f: Member, other: Member) -> float:
        """(P − P_N)(ℓ̄∘f − ℓ̄∘other). The regulariser is the same under both means, and cancels."""
        difference = self.population.losses(f) - self.population.losses(other)
        return float(difference.mean() - difference[self.rows].mean())

    @cached_property
    def pair(self) -> FunctionPair:
        """(f*_m, f*_N), the pair that the proof is about."""
        f_m, f_N, f_star = self.f_m, self.f_N, self.population.f_star
        return FunctionPair(
            n=self.n,
            epsilon=self.epsilon,
            lipschitz=self.lipschitz,
            deviation=self.deviation(f_m, f_N),
            distance=f_N.minus(f_m).norm,
            detour=f_star.minus(f_m).norm + f_star.minus(f_N).norm,
            norms=(f_m.norm, f_N.norm),
            C1=self.C1,
        )
