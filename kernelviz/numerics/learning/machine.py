"""A trained machine, with the certificate of how near it is to the optimum."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, InputError, as_positive
from kernelviz.numerics.learning.labels import Labels
from kernelviz.numerics.linalg.symmetric import EPS

LAM_RANGE = 1e-30, 1e30


@dataclass(frozen=True, eq=False, repr=False)
class Machine:
    """The minimiser f of ℒ = λ/2 ‖f‖² + mean ℓ(f(xᵢ), yᵢ) over a space with kernel matrix G.

    `weights` are f's coefficients, `values` holds f(xᵢ) and `norm2` is ‖f‖². `alpha` is a point of
    the dual problem and `quadratic` is αᵀGα. `noise` is what rounding in G may do to the objective.
    f(x) is `features(x) @ combination`, where `features` is no closure, so that a machine pickles.
    """

    labels: Labels
    lam: float
    weights: Array
    values: Array
    norm2: float
    alpha: Array
    quadratic: float
    noise: float
    features: Callable[[ArrayLike], Array]
    combination: Array

    def __repr__(self) -> str:
        return (
            f"Machine with {self.labels.loss.name} loss, λ = {self.lam:g}: "
            f"objective {self.primal:.6g}, ‖f‖ = {self.norm:.4g}"
        )

    def predict(self, X_new: ArrayLike) -> Array:
        """f(x) for each row x."""
        return self.features(X_new) @ self.combination

    def classify(self, X_new: ArrayLike) -> np.ndarray:
        """The label on f(x)'s side of zero, in the user's own two values."""
        if self.labels.classes is None:
            raise InputError("A regression machine has no classes; use predict.")
        return self.labels.classes[(self.predict(X_new) > 0).astype(int)]

    @property
    def norm(self) -> float:
        """‖f‖."""
        return self.norm2**0.5

    @cached_property
    def mean_loss(self) -> float:
        """mean ℓ(f(xᵢ), yᵢ)."""
        return float(self.labels.loss(self.values, self.labels.y).mean())

    @cached_property
    def mean_conjugate(self) -> float:
        """mean ℓ*(αᵢ, yᵢ)."""
        return float(self.labels.loss.conjugate(self.alpha, self.labels.y).mean())

    @property
    def primal(self) -> float:
        """ℒ(f), which is at least the optimum."""
        return self.lam / 2 * self.norm2 + self.mean_loss

    @property
    def dual(self) -> float:
        """−mean ℓ*(αᵢ) − αᵀGα/(2λN²), which is at most the optimum."""
        return self.dual_with(self.quadratic)

    def dual_with(self, quadratic: float) -> float:
        """The dual objective at α, were αᵀGα this number."""
        return -self.mean_conjugate - quadratic / (2 * self.lam * len(self.alpha) ** 2)

    @cached_property
    def rounding(self) -> float:
        """What rounding may do to `primal` and to `dual`."""
        sizes = abs(self.alpha) @ (abs(self.values) + abs(self.labels.y)) / len(self.alpha)
        return self.noise + 32 * EPS * (self.primal + float(sizes))

    @property
    def gap(self) -> float:
        """The duality gap, rounding included: ℒ(f) is within this of the optimum."""
        return abs(self.primal - self.dual) + self.rounding

    @property
    def radius(self) -> float:
        """√(2·gap/λ): by strong convexity, f is within this of the minimiser, in norm."""
        return (2 * self.gap / self.lam) ** 0.5


def as_lam(lam: float) -> float:
    """The regulariser λ."""
    low, high = LAM_RANGE
    if not low <= as_positive(lam, "lam") <= high:
        raise InputError(f"lam must be from {low:g} to {high:g}; got {lam:g}.")
    return float(lam)
