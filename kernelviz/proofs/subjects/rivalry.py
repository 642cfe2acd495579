"""The subject of the claims that set Fourier features beside the exact machine."""

from functools import cached_property

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.fitting import fit_fourier, fit_kernel
from kernelviz.numerics.learning.fourier_cost import Transplant
from kernelviz.numerics.learning.machine import Machine
from kernelviz.numerics.learning.spans import phase_rounding
from kernelviz.numerics.linalg.symmetric import EPS
from kernelviz.numerics.perturbation.semidefinite import relative_error
from kernelviz.proofs.ledger.claims import Inapplicable, Undecided
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.learning import WaveLearning, optimum, require_passes
from kernelviz.proofs.subjects.quantities import ENTRYWISE_ROWS


def relative(sample: Sample, Z: Array, lam: float, noise: float) -> Estimate:
    """ρ for features Z, when K/N and ZZᵀ/N are known to within `noise`."""
    if 100 * noise > lam:
        raise Undecided("λ is too near the rounding error of K")
    value = relative_error(sample, Z, lam)
    return Estimate(value, 2 * (1 + value) * noise / lam)


def require_small(n: int) -> None:
    if n > ENTRYWISE_ROWS:
        raise Undecided(f"needs a solve with all of K, which is made up to N = {ENTRYWISE_ROWS:,}")


class FourierCost:
    """Ordinary Fourier features, with no weights γ, and the labels that both machines learn."""

    def __init__(self, task: WaveLearning) -> None:
        self.task, self.labels, self.lam = task, task.labels, task.lam
        self.sample, self.m, self.n = task.waves.sample, task.waves.m, task.waves.sample.n

    @cached_property
    def beta(self) -> float:
        """The bound on ℓ″."""
        loss = self.labels.loss
        if loss.beta is None:
            raise Inapplicable(f"needs a smooth loss, and the {loss.name} loss has a kink")
        return loss.beta

    @cached_property
    def full(self) -> Machine:
        """f*_N."""
        _ = self.task.fourier
        require_passes(self.n)
        return fit_kernel(self.sample, self.labels, self.lam)

    @cached_property
    def restricted(self) -> Machine:
        """The best machine on the features."""
        _ = self.full
        return fit_fourier(self.task.fourier, self.labels, self.lam, gamma=False)

    @cached_property
    def transplant(self) -> Transplant:
        return Transplant(self.full, self.task.fourier.Z)

    @cached_property
    def cost(self) -> Estimate:
        """ℒ_Z − ℒ(f*_N), where ℒ_Z is the least objective on the features."""
        return optimum(self.restricted) - optimum(self.full)

    @cached_property
    def _value_rounding(self) -> float:
        """What rounding may do to a value of the transplanted machine."""
        return self.sample.rounding * float(abs(self.full.alpha).mean()) / self.lam

    @cached_property
    def stray(self) -> Estimate:
        """S."""
        blur = self._value_rounding * float(abs(self.full.alpha).mean())
        return Estimate(self.transplant.stray, self.full.rounding + blur)

    @cached_property
    def misfit(self) -> Estimate:
        """mean eᵢ²."""
        return Estimate(self.transplant.misfit**0.5, self._value_rounding + self.full.radius) ** 2

    @cached_property
    def transplanted(self) -> Estimate:
        """The objective at w = −Zᵀα/(λN)."""
        found = self.transplant
        slope = float(abs(self.labels.loss.slope(found.values, self.labels.y)).mean())
        blur = slope * self._value_rounding + 32 * EPS * found.objective
        return Estimate(found.objective, self.stray.error + blur)

    @cached_property
    def ceiling(self) -> Estimate:
        """S + β/2 · mean eᵢ². The proof takes α = ℓ′(f) and Kα = −λNf, as a solver nearly does."""
        full, found, loss = self.full, self.transplant, self.labels.loss
        slopes, e = loss.slope(full.values, self.labels.y), found.values - full.values
        exact = found.penalty - self.lam / 2 * full.norm2 + float(np.mean(slopes * e))
        short = Estimate(0.0, abs(exact - found.stray))
        return (
            self.stray
            + short
            + self.beta / 2 * Estimate(found.misfit**0.5, self._value_rounding) ** 2
        )

    @cached_property
    def noise(self) -> float:
        """What rounding may do to K/N and to ZZᵀ/N."""
        return 4 * self.sample.rounding + phase_rounding(self.task.waves.fourier)

    @cached_property
    def rho(self) -> Estimate:
        """The relative error of ZZᵀ + NλI."""
        fourier = self.task.waves.fourier
        require_small(self.n)
        return relative(self.sample, fourier.Z, self.lam, self.noise)
