"""The spectrum and the Nyström approximation again, in mpmath.

Arrays here hold mpmath numbers. Coinciding points are merged before any eigenvalue is sought, so
the cost depends on the number of distinct points.
"""

from functools import cached_property
from typing import Any

import mpmath
import numpy as np

from kernelviz.inputs import Array, Rows
from kernelviz.numerics.linalg.symmetric import signs
from kernelviz.numerics.perturbation.tilt import SINGULAR

DIGITS = 100
NEGLIGIBLE = 1e-80  # what is left of an exact 0

mp = mpmath.mp.clone()
mp.dps = DIGITS

Exact = np.ndarray  # of mpmath numbers


def lifted(array: Any) -> Exact:
    """The same floats, as mpmath numbers."""
    return np.frompyfunc(mp.mpf, 1, 1)(np.asarray(array, float).astype(object))


def rounded(exact: Any) -> Array:
    """The nearest float64 values."""
    array = np.asarray(exact).astype(float)
    return np.where(abs(array) < NEGLIGIBLE, 0.0, array)


def eigenpairs(matrix: Exact) -> tuple[Exact, Exact]:
    """Of a symmetric matrix, descending."""
    values, vectors = mp.eigsy(mp.matrix(matrix.tolist()))
    return np.array(list(values))[::-1], np.array(vectors.tolist())[:, ::-1]


def eigenvalues(matrix: Exact) -> Exact:
    """Of a symmetric matrix, descending."""
    return np.array(list(mp.eigsy(mp.matrix(matrix.tolist()), eigvals_only=True)))[::-1]


def spectral_norm(matrix: Exact) -> Any:
    """Of a symmetric matrix."""
    return abs(eigenvalues(matrix)).max()


def frobenius(matrix: Exact) -> Any:
    return mp.sqrt((matrix * matrix).sum())


def tilt(basis: Exact) -> Exact | None:
    """A₂A₁⁻¹ for an orthonormal basis of r columns; None if A₁ is singular."""
    top, rest = np.split(basis, [basis.shape[1]])
    if eigenvalues(top.T @ top)[-1] < SINGULAR**2:
        return None
    return rest @ np.array(mp.inverse(mp.matrix(top.tolist())).tolist())


def gaussian(X: Array, Y: Array, sigma: float) -> Exact:
    """exp(−‖x − y‖²/2σ²) for each row of X and each row of Y."""
    (X, left), (Y, right) = (np.unique(Z, axis=0, return_inverse=True) for Z in (X, Y))
    steps = (lifted(X)[:, None] - lifted(Y)) / mp.mpf(sigma)
    values = np.frompyfunc(mp.exp, 1, 1)(-(steps * steps).sum(axis=2) / 2)
    return values[np.ix_(left.ravel(), right.ravel())]


class ExactSpectrum:
    """K's nonzero eigenvalues `values`, and `F` with Fᵢⱼ = φⱼ(xᵢ), so that K = FFᵀ.

    `skew` shortens each κ(x,·) by its own share, up to this much, which breaks ties.
    """

    def __init__(self, X: Array, sigma: float, skew: float = 0.0) -> None:
        self.X, self.sigma, self.skew, self.n = X, sigma, skew, len(X)
        sites, site_of, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
        root = lifted(counts)[:, None] ** 0.5
        values, vectors = eigenpairs(root * self._kernel(sites, sites) * root.T)
        self.rank = int(np.count_nonzero(values > NEGLIGIBLE))
        self.values = values[: self.rank]
        F = (vectors[:, : self.rank] * self.values**0.5 / root)[site_of.ravel()]
        self.F = F * signs(rounded(F))

    def _kernel(self, X: Array, Y: Array) -> Exact:
        mix = np.sqrt(np.arange(2, X.shape[1] + 2))
        left, right = (lifted(1 - self.skew * ((Z * mix).sum(axis=1) % 1)) for Z in (X, Y))
        return left[:, None] * gaussian(X, Y, self.sigma) * right

    @cached_property
    def K(self) -> Exact:
        return self._kernel(self.X, self.X)

    def top(self, count: int) -> tuple[Exact, Exact]:
        """The first `count` eigenvalues and columns of F, with zeros past the rank."""
        zeros = lifted(np.zeros((self.n, max(count - self.rank, 0))))
        return np.append(self.values, zeros[0])[:count], np.hstack([self.F, zeros])[:, :count]

    def gap(self, r: int) -> Any:
        values, _ = self.top(r + 1)
        return (values[-2] - values[-1]) / self.n

    def eigenfunctions(self, X_new: Array, r: int) -> Exact:
        return self._kernel(X_new, self.X) @ (self.F[:, :r] / self.values[:r])


class ExactNystrom:
    """The quantities of `Nystrom`, under the same names, for landmarks among the data."""

    def __init__(self, data: ExactSpectrum, rows: Rows, r: int) -> None:
        self.data, self.rows, self.r = data, rows, r
        self.own = ExactSpectrum(data.X[rows], data.sigma, data.skew)
        self.eigenvalues, F = self.own.top(r + 1)
        self.weights = F[:, :r] / self.eigenvalues[:r]
        values, F = data.top(max(data.rank, r + 1))
        self.values, self.coordinates = values / data.n, F[rows]
        self.K_hat, self.K_b, self.gap = self.own.K, data.K[:, rows], data.gap(r)

    @cached_property
    def Z(self) -> Exact:
        return self.K_b @ self.weights

    @cached_property
    def K_hat_r(self) -> Exact:
        return self.Z @ self.Z.T

    @cached_property
    def A(self) -> Exact:
        return self.coordinates.T @ self.weights

    @cached_property
    def E(self) -> Exact:
        return self.coordinates.T @ self.coordinates / len(self.rows) - np.diag(self.values)

    @cached_property
    def hs_distance(self) -> Any:
        return frobenius(self.E)

    @cached_property
    def P(self) -> Exact | None:
        """N − r rows, of which those past the rank of K are zero."""
        P = tilt(self.A)
        if P is None:
            return None
        return np.vstack([P, lifted(np.zeros((self.data.n, self.r)))])[: self.data.n - self.r]

    @cached_property
    def P_frobenius(self) -> Any:
        return None if self.P is None else frobenius(self.P)

    @cached_property
    def P_spectral(self) -> Any:
        return None if self.P is None else mp.sqrt(spectral_norm(self.P.T @ self.P))

    def _missed(self, count: int) -> Any:
        """The norm of L_N^½ (H − Ĥ_r) L_N^½, where H projects onto the first `count` of the φⱼ."""
        shadow = self.values[:, None] ** 0.5 * self.A
        kept = self.values * (np.arange(len(self.values)) < count)
        return spectral_norm(np.diag(kept) - shadow @ shadow.T)

    @cached_property
    def operator_error(self) -> Any:
        return self._missed(self.r)

    @cached_property
    def subspace_error(self) -> Any:
        return self.data.n * self.operator_error

    @cached_property
    def error(self) -> Any:
        return self.data.n * self._missed(len(self.values))
