"""What training on Fourier features costs the objective, split into noise and a remainder."""

from functools import cached_property

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.learning.machine import Machine


class Transplant:
    """The exact machine's dual solution α, put to work on features Z as w = −Zᵀα/(λN)."""

    def __init__(self, full: Machine, Z: Array) -> None:
        self.full, self.lam, self.n = full, full.lam, len(Z)
        self.weights = -(full.alpha @ Z) / (full.lam * self.n)
        self.values = Z @ self.weights

    @cached_property
    def penalty(self) -> float:
        """λ/2 ‖w‖², which is αᵀZZᵀα/(2λN²)."""
        return self.lam / 2 * float(self.weights @ self.weights)

    @cached_property
    def stray(self) -> float:
        """S = αᵀ(K − ZZᵀ)α/(2λN²)."""
        return self.full.quadratic / (2 * self.lam * self.n**2) - self.penalty

    @cached_property
    def misfit(self) -> float:
        """mean eᵢ², where eᵢ is how far w's prediction at xᵢ is from the exact machine's."""
        return float(np.mean((self.values - self.full.values) ** 2))

    @cached_property
    def objective(self) -> float:
        """The objective at w."""
        labels = self.full.labels
        return self.penalty + float(labels.loss(self.values, labels.y).mean())
