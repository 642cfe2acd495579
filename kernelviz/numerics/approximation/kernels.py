"""Shift-invariant kernels with κ(x,x) = 1, each with its frequency distribution."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist

from kernelviz.inputs import (
    Array,
    InputError,
    as_points,
    as_positive,
    by_name,
    column_names,
    require_room,
)
from kernelviz.numerics.linalg.blocks import block_size, slices

MEDIAN_ROWS = 2000
EXPANSION_RADIUS2 = 200.0  # within it, ‖x‖² − 2xᵀy + ‖y‖² loses under 1e-13 of κ


class Kernel(ABC):
    """A kernel κ. Calling it checks its input; the other methods trust theirs."""

    precision = 0.0
    """The relative rounding of its values, if that is known to be coarser than float64's."""

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """The matrix of κ(xᵢ, yⱼ); without Y, of κ(xᵢ, xⱼ)."""
        X, Y = as_points(X, copy=False), by_name(Y, column_names(X), "Y")
        Y = X if Y is None else as_points(Y, "Y", columns=X.shape[1], copy=False)
        return self.whole("The kernel matrix", X, Y)

    def whole(self, name: str, X: Array, Y: Array) -> Array:
        """`matrix`, at any size: refused if there is no room, and in blocks if it is large."""
        require_room(name, len(X), len(Y))
        size = 8 * block_size(len(Y))
        if len(X) <= size:
            return self.matrix(X, Y)
        K = np.empty((len(X), len(Y)))
        for rows in slices(0, len(X), size // 8):
            K[rows] = self.matrix(X[rows], Y)
        return K

    @abstractmethod
    def matrix(self, X: Array, Y: Array) -> Array:
        """A new len(X) × len(Y) matrix of κ(xᵢ, yⱼ)."""

    def against(self, Y: Array) -> Callable[[Array], Array]:
        """X ↦ matrix(X, Y), prepared for many blocks X."""
        return lambda X: self.matrix(X, Y)

    def at_new_points(self, X_new: ArrayLike, Y: Array) -> tuple[Array, Callable[[Array], Array]]:
        """A user's new points, checked, and the function that sets blocks of them against Y."""
        return as_points(X_new, "X_new", columns=Y.shape[1], copy=False), self.against(Y)

    def diagonal(self, X: Array) -> Array:
        """κ(xᵢ, xᵢ) for each row."""
        return np.ones(len(X))

    def frequencies(self, m: int, d: int, rng: np.random.Generator) -> Array:
        """m rows u with E cos uᵀ(x − x′) = κ(x, x′). A larger m keeps the earlier rows."""
        raise InputError(
            "Fourier features need the kernel's frequency distribution, which only Gaussian, "
            "Laplacian and Matern have."
        )


@dataclass(frozen=True, kw_only=True)
class Stationary(Kernel):
    """A kernel of (x − x′)/σ alone, positive semidefinite by construction."""

    sigma: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", as_positive(self.sigma, "sigma"))

    def _decay(self, distances: Array, rate: float) -> Array:
        """exp(−rate · distances), in place. An overflow on the way is an exact 0."""
        with np.errstate(over="ignore", under="ignore"):
            distances *= -rate
            return np.exp(distances, out=distances)


@dataclass(frozen=True, kw_only=True)
class Gaussian(Stationary):
    """κ(x, x′) = exp(−‖x − x′‖² / 2σ²), with frequencies u ~ N(0, σ⁻²I)."""

    def matrix(self, X: Array, Y: Array) -> Array:
        return self._decay(cdist(X, Y, "sqeuclidean"), 0.5 / self.sigma**2)

    def against(self, Y: Array) -> Callable[[Array], Array]:
        """Where Y is compact, one matrix product gives the exponents; otherwise differences do."""
        centre = Y.mean(axis=0)
        with np.errstate(over="ignore"):
            right = self._lift(Y, centre)
        if right[:, -2].min() < -EXPANSION_RADIUS2 / 2:
            return super().against(Y)
        right[:, :-2] /= self.sigma**2
        right[:, [-2, -1]] = right[:, [-1, -2]]
        right = np.ascontiguousarray(right.T)

        def block(X: Array) -> Array:
            with np.errstate(over="ignore", under="ignore"):
                exponents = self._lift(X, centre) @ right
                return np.exp(exponents, out=exponents)

        return block

    def _lift(self, X: Array, centre: Array) -> Array:
        """Rows (z, −‖z‖²/2σ², 1) for z = x − centre."""
        require_room("A copy of the points", len(X), X.shape[1] + 2, copies=2)
        lifted = np.empty((len(X), X.shape[1] + 2))
        z = np.subtract(X, centre, out=lifted[:, :-2])
        lifted[:, -2] = np.einsum("ij,ij->i", z, z) * (-0.5 / self.sigma**2)
        lifted[:, -1] = 1.0
        return lifted

    def frequencies(self, m: int, d: int, rng: np.random.Generator) -> Array:
        return rng.standard_normal((m, d)) / self.sigma


@dataclass(frozen=True, kw_only=True)
class Laplacian(Stationary):
    """κ(x, x′) = exp(−‖x − x′‖₁ / σ), with independent Cauchy frequencies of scale 1/σ."""

    def matrix(self, X: Array, Y: Array) -> Array:
        return self._decay(cdist(X, Y, "cityblock"), 1 / self.sigma)

    def frequencies(self, m: int, d: int, rng: np.random.Generator) -> Array:
        return rng.standard_cauchy((m, d)) / self.sigma


@dataclass(frozen=True, kw_only=True)
class Matern(Stationary):
    """κ = 2^(1−ν)/Γ(ν) · s^ν K_ν(s) at s = √(2ν) ‖x − x′‖ / σ, for ν from 0.1 to 20.

    Its frequencies follow Student's t with 2ν degrees of freedom and scale 1/σ.
    """

    nu: float = 1.5

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0.1 <= as_positive(self.nu, "nu") <= 20:
            raise InputError(f"nu must be from 0.1 to 20 (beyond, use Gaussian); got {self.nu}.")

    def matrix(self, X: Array, Y: Array) -> Array:
        s = np.minimum(cdist(X, Y), 1e4 * self.sigma) * (math.sqrt(2 * self.nu) / self.sigma)
        polynomial = {0.5: [1.0], 1.5: [1.0, 1.0], 2.5: [1 / 3, 1.0, 1.0]}.get(self.nu)
        if polynomial:
            return np.polyval(polynomial, s) * self._decay(s, 1.0)
        from scipy.special import kv

        with np.errstate(all="ignore"):
            values = 2 ** (1 - self.nu) / math.gamma(self.nu) * s**self.nu * kv(self.nu, s)
        return np.where(np.isfinite(values), values, 1.0)  # 0 · ∞ at s = 0

    def frequencies(self, m: int, d: int, rng: np.random.Generator) -> Array:
        radial = np.random.default_rng(rng.integers(2**63))
        scale = np.sqrt(2 * self.nu / radial.chisquare(2 * self.nu, (m, 1))) / self.sigma
        return rng.standard_normal((m, d)) * scale


def median_distance(X: ArrayLike, metric: str = "euclidean") -> float:
    """The median of the nonzero distances between points: the usual choice of σ.

    Past 2,000 points it is taken over a fixed random 2,000 rows.
    """
    X = as_points(X, copy=False)
    distances = pdist(_some_rows(X), metric)
    if not distances.any():
        distances = pdist(_some_rows(np.unique(X, axis=0)), metric)
    if not distances.any():
        raise InputError("All the points coincide, so no σ can be chosen from their distances.")
    return float(np.median(distances[distances > 0]))


def _some_rows(X: Array) -> Array:
    if len(X) <= MEDIAN_ROWS:
        return X
    require_room("The points that set σ", MEDIAN_ROWS, X.shape[1])
    return X[np.random.default_rng(0).choice(len(X), MEDIAN_ROWS, replace=False)]
