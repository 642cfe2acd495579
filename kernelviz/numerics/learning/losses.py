"""Convex losses ℓ(z, y), each with its Fenchel conjugate in z.

The conjugate is ℓ*(α, y) = sup_z (αz − ℓ(z, y)). Its argument α is a slope of ℓ in z, so it
carries the label's sign: it is what the appendix writes as α∘y.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kernelviz.inputs import Array, InputError, as_positive


@dataclass(frozen=True)
class Loss(ABC):
    """A loss, made steeper by `scale`. Every method works entry by entry."""

    scale: float = 1.0
    name: ClassVar[str]
    classifies: ClassVar[bool] = True

    def __post_init__(self) -> None:
        scale = as_positive(self.scale, "scale")
        if not 1e-12 <= scale <= 1e12:
            raise InputError(f"scale must be from 1e-12 to 1e+12; got {scale:g}.")
        object.__setattr__(self, "scale", scale)

    @property
    def C(self) -> float:
        """The bound on |∂ℓ/∂z|; infinite if the slope has none."""
        return self.scale

    @property
    @abstractmethod
    def beta(self) -> float | None:
        """The smoothness β, the least bound on ∂²ℓ/∂z²; None for a loss with a corner."""

    def domain(self, y: Array) -> tuple[Array, Array]:
        """The ends of Ω, the range of slopes, outside which the conjugate is infinite."""
        steepest = -self.scale * np.asarray(y)
        return np.minimum(steepest, 0.0), np.maximum(steepest, 0.0)

    def conjugate(self, alpha: Array, y: Array) -> Array:
        """ℓ*(α, y), which is +∞ outside Ω."""
        low, high = self.domain(y)
        inside = np.clip(alpha, low, high)
        return np.where(inside == alpha, self._conjugate(inside, y), np.inf)

    @abstractmethod
    def __call__(self, z: Array, y: Array) -> Array:
        """ℓ(z, y)."""

    @abstractmethod
    def slope(self, z: Array, y: Array) -> Array:
        """∂ℓ/∂z; at a kink, one of the slopes."""

    @abstractmethod
    def curvature(self, z: Array, y: Array) -> Array:
        """∂²ℓ/∂z², where it exists."""

    @abstractmethod
    def _conjugate(self, alpha: Array, y: Array) -> Array:
        """ℓ*(α, y) for α in Ω."""


class Logistic(Loss):
    """ℓ = ln(1 + exp(−s·y·z)) for y = ±1, with s the scale."""

    name = "logistic"

    @property
    def beta(self) -> float:
        return self.scale**2 / 4

    def __call__(self, z: Array, y: Array) -> Array:
        return np.logaddexp(0.0, -self.scale * np.multiply(y, z))

    def slope(self, z: Array, y: Array) -> Array:
        return -self.scale * np.multiply(y, np.exp(-self(z, np.negative(y))))

    def curvature(self, z: Array, y: Array) -> Array:
        tail = np.exp(-self.scale * np.abs(z))
        return self.scale**2 * tail / (1 + tail) ** 2

    def _conjugate(self, alpha: Array, y: Array) -> Array:
        from scipy.special import xlog1py, xlogy

        share = np.abs(alpha) / self.scale
        return xlogy(share, share) + xlog1py(1 - share, -share)


class BoxLoss(Loss):
    """A loss with ℓ*(α) = α·corner + width·α²/2 on Ω, so that its dual is a quadratic program."""

    @property
    @abstractmethod
    def width(self) -> float:
        """The slope changes by 1 as z moves this far; 0 for a sharp corner."""

    @abstractmethod
    def corner(self, y: Array) -> Array:
        """The z at which the loss reaches 0."""

    @property
    def beta(self) -> float | None:
        return 1 / self.width if self.width else None

    def slope(self, z: Array, y: Array) -> Array:
        past = z - self.corner(y)
        steep = past / self.width if self.width else self.scale * np.sign(past)
        return np.clip(steep, *self.domain(y))

    def curvature(self, z: Array, y: Array) -> Array:
        (low, high), alpha = self.domain(y), self.slope(z, y)
        return ((low < alpha) & (alpha < high)) / (self.width or np.inf)

    def _conjugate(self, alpha: Array, y: Array) -> Array:
        return alpha * (self.corner(y) + self.width * alpha / 2)


class Hinge(BoxLoss):
    """ℓ = max(0, 1 − s·y·z) for y = ±1, with s the scale."""

    name = "hinge"

    def __call__(self, z: Array, y: Array) -> Array:
        return np.maximum(0.0, 1 - self.scale * np.multiply(y, z))

    @property
    def width(self) -> float:
        return 0.0

    def corner(self, y: Array) -> Array:
        return np.divide(y, self.scale)


class RegressionLoss(BoxLoss):
    """A loss for a real target y, which is u²/2 for small u = s(z − y)."""

    classifies = False

    @property
    def width(self) -> float:
        return self.scale**-2

    def corner(self, y: Array) -> Array:
        return np.asarray(y)

    def domain(self, y: Array) -> tuple[Array, Array]:
        steepest = np.full(np.shape(y), self.C)
        return -steepest, steepest


class Huber(RegressionLoss):
    """For a real target y and u = s(z − y): ℓ = u²/2 where |u| ≤ 1, and |u| − 1/2 beyond."""

    name = "huber"

    def __call__(self, z: Array, y: Array) -> Array:
        size = self.scale * np.abs(np.subtract(z, y))
        near = np.minimum(size, 1.0)
        return near * (size - near / 2)


class Squared(RegressionLoss):
    """For a real target y and u = s(z − y): ℓ = u²/2 everywhere, so the slope has no bound."""

    name = "squared"

    def __call__(self, z: Array, y: Array) -> Array:
        return (self.scale * np.subtract(z, y)) ** 2 / 2

    @property
    def C(self) -> float:
        return math.inf


#: The losses of bounded slope, which the appendix's results are about.
LOSSES: dict[str, type[Loss]] = {"logistic": Logistic, "hinge": Hinge, "huber": Huber}
ALL_LOSSES = LOSSES | {"squared": Squared}


def as_loss(loss: object) -> Loss:
    """A loss from its name, or the loss itself."""
    if isinstance(loss, Loss):
        return loss
    if isinstance(loss, str) and loss.lower() in ALL_LOSSES:
        return ALL_LOSSES[loss.lower()]()
    raise InputError(
        f"loss must be one of {', '.join(map(repr, ALL_LOSSES))}, or an object such as "
        f"kv.Hinge(scale=2); got {loss!r}."
    )
