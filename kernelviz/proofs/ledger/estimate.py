"""A number with its error, and arithmetic that carries the error along."""

import math
import sys
from typing import SupportsFloat

_ROUNDING = 2 * sys.float_info.epsilon


class Estimate:
    """The true number lies within `error` of `value`. A plain number counts as exact."""

    __slots__ = ("error", "value")

    def __init__(self, value: SupportsFloat, error: SupportsFloat = 0.0) -> None:
        self.value = float(value)
        self.error = float(error) + _ROUNDING * abs(self.value)

    def __repr__(self) -> str:
        return f"{self.value:.6g} ± {self.error:.1g}"

    def __neg__(self) -> "Estimate":
        return Estimate(-self.value, self.error)

    def __abs__(self) -> "Estimate":
        return Estimate(abs(self.value), self.error)

    def __add__(self, other: "Number") -> "Estimate":
        other = estimate(other)
        return Estimate(self.value + other.value, self.error + other.error)

    def __sub__(self, other: "Number") -> "Estimate":
        other = estimate(other)
        return Estimate(self.value - other.value, self.error + other.error)

    def __rsub__(self, other: float) -> "Estimate":
        return estimate(other) - self

    def __mul__(self, other: "Number") -> "Estimate":
        other = estimate(other)
        error = self.error * (abs(other.value) + other.error) + other.error * abs(self.value)
        return Estimate(self.value * other.value, error)

    def __truediv__(self, other: "Number") -> "Estimate":
        other = estimate(other)
        least = abs(other.value) - other.error
        if least <= 0:
            return Estimate(self.value / other.value if other.value else math.nan, math.inf)
        value = self.value / other.value
        return Estimate(value, (self.error + abs(value) * other.error) / least)

    def __rtruediv__(self, other: float) -> "Estimate":
        return estimate(other) / self

    def __pow__(self, power: float) -> "Estimate":
        """|x| to a positive power."""
        size = abs(self.value)
        value, low, high = size**power, max(size - self.error, 0.0), size + self.error
        return Estimate(value, max(high**power - value, value - low**power))

    __radd__ = __add__
    __rmul__ = __mul__
    __array_ufunc__ = None  # so that a NumPy scalar on the left defers to this class


Number = Estimate | float


def estimate(number: Number) -> Estimate:
    return number if isinstance(number, Estimate) else Estimate(number)


def maximum(*numbers: Number) -> Estimate:
    """The largest. A number that is surely smaller adds no error."""
    estimates = [estimate(number) for number in numbers]
    top = max(estimates, key=lambda e: e.value)
    return Estimate(top.value, max(e.value - top.value + e.error for e in estimates))
