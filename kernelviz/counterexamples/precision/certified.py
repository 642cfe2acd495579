"""Lemma 1's two machines, with their certificates computed again in mpmath.

The solver's answer need not be exact: by weak duality the optimum lies between the primal and the
dual objective of any answer. So only those two have to be free of rounding.
"""

from dataclasses import replace
from functools import cached_property

from numpy.typing import ArrayLike

from kernelviz.counterexamples.precision.exact import Exact, Precise, lifted, rounded
from kernelviz.counterexamples.precision.recomputed import RecomputedNystrom
from kernelviz.numerics.learning.labels import as_labels
from kernelviz.numerics.learning.losses import Loss
from kernelviz.numerics.learning.machine import Machine
from kernelviz.proofs.subjects.learning import Learning
from kernelviz.proofs.subjects.quantities import Quantities


class RecomputedLearning(Learning):
    def __init__(self, approx: RecomputedNystrom, y: ArrayLike, loss: Loss, lam: float) -> None:
        super().__init__(Quantities(approx), as_labels(y, loss, approx.sample.n), lam)
        self._exact = approx.exact

    @cached_property
    def full(self) -> Machine:
        machine, K = super().full, self._exact.data.K
        weights = lifted(machine.weights)
        return _certified(machine, K, K @ weights, weights @ K @ weights)

    @cached_property
    def restricted(self) -> Machine:
        machine = super().restricted
        weights = lifted(machine.weights)
        return _certified(machine, self._exact.K_hat_r, self._exact.Z @ weights, weights @ weights)


def _certified(machine: Machine, gram: Exact, values: Exact, norm2: Precise) -> Machine:
    alpha = lifted(machine.alpha)
    quadratic = float(alpha @ gram @ alpha)
    return replace(machine, values=rounded(values), norm2=float(norm2), quadratic=quadratic)
