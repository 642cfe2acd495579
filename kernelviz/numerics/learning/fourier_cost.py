"""What training on Fourier features costs the objective, split into noise and a remainder."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array, Seed, as_generator
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.fitting import fit_fourier, fit_kernel
from kernelviz.numerics.learning.labels import Labels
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


class Costs(NamedTuple):
    """For each m (rows) and each draw (columns): the cost, and its stray term S."""

    ms: Sequence[int]
    costs: Array
    strays: Array
    curves: Array  # a further axis holds each machine's values at the given points
    exact: Array  # the exact machine's values there

    @property
    def spreads(self) -> Array:
        """The standard deviation of one draw's cost."""
        return self.costs.std(axis=1, ddof=1)

    @property
    def means(self) -> Array:
        """The expected cost. S has the mean 0, so taking it away removes only noise."""
        return (self.costs - self.strays).mean(axis=1)

    @property
    def standard_errors(self) -> Array:
        return (self.costs - self.strays).std(axis=1, ddof=1) / self.costs.shape[1] ** 0.5


def draw_costs(
    sample: Sample, labels: Labels, lam: float, ms: Sequence[int], draws: int, seed: Seed, at: Array
) -> Costs:
    """Train on fresh frequencies, `draws` times for each m."""
    rng, full = as_generator(seed), fit_kernel(sample, labels, lam)
    costs, strays = np.empty((2, len(ms), draws))
    curves = np.empty((len(ms), draws, len(at)))
    for place in np.ndindex(costs.shape):
        fourier = sample.fourier(ms[place[0]], rng)
        machine = fit_fourier(fourier, labels, lam, gamma=False)
        costs[place], strays[place] = (
            machine.primal - full.primal,
            Transplant(full, fourier.Z).stray,
        )
        curves[place] = machine.predict(at)
    return Costs(ms, costs, strays, curves, full.predict(at))
