"""Learning from one point with the label 1, where the primal and the dual are both curves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.learning.fitting import fit
from kernelviz.numerics.learning.losses import Loss
from kernelviz.numerics.learning.machine import Machine


@dataclass(frozen=True)
class OnePoint:
    """The problem whose kernel matrix is the single number k > 0."""

    k: float
    loss: Loss
    lam: float

    def primal(self, z: Array) -> Array:
        """The objective of the shortest function with the value z, whose squared norm is z²/k."""
        return self.lam * z**2 / (2 * self.k) + self.loss(z, np.ones_like(z))

    def dual(self, alpha: Array) -> Array:
        """−ℓ*(α) − kα²/(2λ), which is −∞ outside Ω."""
        return -self.loss.conjugate(alpha, np.ones_like(alpha)) - self.k * alpha**2 / (2 * self.lam)

    @cached_property
    def machine(self) -> Machine:
        """The solution of both."""
        return fit([[self.k**0.5]], [1], self.loss, self.lam)
