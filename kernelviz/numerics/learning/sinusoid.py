"""The RKHS norm of a sinusoid under the Gaussian kernel: finite on a circle, not on the line."""

import math
from dataclasses import dataclass

import numpy as np

from kernelviz.inputs import Array, InputError, as_positive, require_room
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.linalg.symmetric import EPS

MAX_WINDOW, MAX_PERIOD, MAX_FREQUENCY = 1000, 10**6, 30  # in units of σ and 1/σ


@dataclass(frozen=True)
class Sinusoid:
    """x ↦ cos ux, on the window [0, `window`) of the line and on a circle of `waves` waves."""

    u: float
    sigma: float = 1.0
    window: float = 20.0
    waves: int = 1

    def __post_init__(self) -> None:
        sigma = as_positive(self.sigma, "sigma")
        if as_positive(self.u, "u") * sigma > MAX_FREQUENCY:
            raise InputError(f"u must be at most {MAX_FREQUENCY}/σ; got {self.u:g}.")
        if as_positive(self.window, "window") > MAX_WINDOW * sigma:
            raise InputError(f"window must be at most {MAX_WINDOW:,} σ; got {self.window:g}.")
        if as_positive(self.waves, "waves") % 1 or self.period > MAX_PERIOD * sigma:
            raise InputError(
                f"waves must be a whole number that keeps the period, 2π·waves/u, within "
                f"{MAX_PERIOD:,} σ; got {self.waves:g} at u = {self.u:g}."
            )

    @property
    def gamma(self) -> float:
        """γ = exp(σ²u²/2)."""
        return math.exp((self.sigma * self.u) ** 2 / 2)

    @property
    def period(self) -> float:
        """T, the circle's length, of which u is a multiple of 2π/T."""
        return 2 * math.pi * self.waves / self.u

    @property
    def periodic_formula(self) -> float:
        """γT / (2σ√(2π))."""
        return self.gamma * self.period / (2 * self.sigma * math.sqrt(2 * math.pi))

    @property
    def periodic_norm2(self) -> float:
        """‖cos u·‖² for the kernel Σₖ κ(x + kT, x′), from its matrix K on a fine grid.

        K is circulant, so the cosine's values v are an eigenvector and vᵀK⁻¹v is ‖v‖² over the
        eigenvalue. The grid is fine enough for aliasing to stay below rounding.
        """
        count = math.ceil(self.period * (2 * self.u + 9 / self.sigma) / (2 * math.pi))
        step = self.period / count
        reach = math.ceil(10 * self.sigma / step)
        x = step * np.arange(-reach, reach + 1)
        eigenvalue = float(np.exp(-((x / self.sigma) ** 2) / 2) @ np.cos(self.u * x))
        return count / 2 / eigenvalue

    @property
    def periodic_rounding(self) -> float:
        """The eigenvalue is 1/γ of the size of the terms that cancel to make it."""
        return 64 * EPS * self.gamma * self.periodic_formula

    @property
    def window_norm2(self) -> float:
        """The least ‖f‖² of any f that equals cos ux on the window's grid, of step σ/2."""
        return self.interpolant(self.window)[0]

    @property
    def window_floor(self) -> float:
        """A lower bound on it: vᵀK⁻¹v ≥ ‖v‖²/‖K‖₂, and ‖K‖₂ is at most an endless row's sum."""
        values = np.cos(self.u * self._grid(self.window))
        return float(values @ values / np.exp(-(np.arange(-20, 21) ** 2) / 8).sum())

    def interpolant(self, window: float) -> tuple[float, float]:
        """`window_norm2` for this window, and what rounding may do to it."""
        x = self._grid(window)
        values = np.cos(self.u * x)
        coefficients = np.linalg.solve(Gaussian(sigma=self.sigma)(x), values)
        return float(values @ coefficients), 64 * EPS * float(coefficients @ coefficients)

    def _grid(self, window: float) -> Array:
        as_positive(window, "window")
        require_room("The window's K", *[math.ceil(2 * window / self.sigma)] * 2)
        return np.arange(0.0, window, self.sigma / 2)
