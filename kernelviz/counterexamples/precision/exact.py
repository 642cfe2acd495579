"""The spectrum and the Nyström approximation again, in mpmath.

Arrays here hold mpmath numbers. Coinciding points are merged before any eigenvalue is sought, so
the cost depends on the number of distinct points.
"""

from functools import cached_property
from typing import TypeAlias

import mpmath
import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, Rows
from kernelviz.numerics.approximation.kernels import Gaussian, Laplacian, Matern, Stationary
from kernelviz.numerics.linalg.symmetric import signs
from kernelviz.numerics.perturbation.tilt import SINGULAR

DIGITS = 100
NEGLIGIBLE = 1e-80  # what is left of an exact 0

mp = mpmath.mp.clone()
mp.dps = DIGITS

Precise: TypeAlias = mpmath.mpf
KERNELS = Gaussian, Laplacian, Matern  # those that are written here
Exact = np.ndarray  # of mpmath numbers


def lifted(array: ArrayLike) -> Exact:
    """The same floats, as mpmath numbers."""
    return np.frompyfunc(mp.mpf, 1, 1)(np.asarray(array, float).astype(object))


def rounded(exact: Exact | Precise) -> Array:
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


def spectral_norm(matrix: Exact) -> Precise:
    """Of a symmetric matrix."""
    return abs(eigenvalues(matrix)).max()


def frobenius(matrix: Exact) -> Precise:
    return mp.sqrt((matrix * matrix).sum())


def tilt(basis: Exact) -> Exact | None:
    """A₂A₁⁻¹ for an orthonormal basis of r columns; None if A₁ is singular."""
    top, rest = np.split(basis, [basis.shape[1]])
    if eigenvalues(top.T @ top)[-1] < SINGULAR**2:
        return None
    return rest @ np.array(mp.inverse(mp.matrix(top.tolist())).tolist())


def kernel_matrix(kernel: Stationary, X: Array, Y: Array) -> Exact:
    """κ(x, y) for each row of X and each row of Y."""
    (X, left), (Y, right) = (np.unique(Z, axis=0, return_inverse=True) for Z in (X, Y))
    steps = (lifted(X)[:, None] - lifted(Y)) / mp.mpf(kernel.sigma)
    values = np.array([[_kernel_at(kernel, step) for step in row] for row in steps])
    return values[np.ix_(left.ravel(), right.ravel())]


def _kernel_at(kernel: Stationary, step: Exact) -> Precise:
    """For (x − y)/σ = `step`."""
    if isinstance(kernel, Gaussian):
        return mp.exp(-(step @ step) / 2)
    if isinstance(kernel, Laplacian):
        return mp.exp(-abs(step).sum())
    assert isinstance(kernel, Matern)
    nu = mp.mpf(kernel.nu)
    s = mp.sqrt(2 * nu * (step @ step))
    return 2 ** (1 - nu) / mp.gamma(nu) * s**nu * mp.besselk(nu, s) if s else mp.one


class ExactSpectrum:
    """K's nonzero eigenvalues `values`, and `F` with Fᵢⱼ = φⱼ(xᵢ), so that K = FFᵀ.

    `skew` shortens each κ(x,·) by its own share, up to this much, which breaks ties.
    """

    def __init__(self, X: Array, kernel: Stationary, skew: float = 0.0) -> None:
        self.X, self.kernel, self.skew, self.n = X, kernel, skew, len(X)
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
        return left[:, None] * kernel_matrix(self.kernel, X, Y) * right

    @cached_property
    def K(self) -> Exact:
        return self._kernel(self.X, self.X)

    def top(self, count: int) -> tuple[Exact, Exact]:
        """The first `count` eigenvalues and columns of F, with zeros past the rank."""
        zeros = lifted(np.zeros((self.n, max(count - self.rank, 0))))
        return np.append(self.values, zeros[0])[:count], np.hstack([self.F, zeros])[:, :count]

    def gap(self, r: int) -> Precise:
        values, _ = self.top(r + 1)
        return (values[-2] - values[-1]) / self.n

    def eigenfunctions(self, X_new: Array, r: int) -> Exact:
        return self._kernel(X_new, self.X) @ (self.F[:, :r] / self.values[:r])


class ExactNystrom:
    """The quantities of `Nystrom`, under the same names, for landmarks among the data."""

    def __init__(self, data: ExactSpectrum, rows: Rows, r: int) -> None:
        self.data, self.rows, self.r = data, rows, r
        self.own = ExactSpectrum(data.X[rows], data.kernel, data.skew)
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
    def _shadow(self) -> Exact:
        """A, with a row for each of `values`: at r = N that is one more."""
        return self.coordinates.T @ self.weights

    @cached_property
    def A(self) -> Exact:
        return self._shadow[: self.data.n]

    @cached_property
    def E(self) -> Exact:
        E = self.coordinates.T @ self.coordinates / len(self.rows) - np.diag(self.values)
        return E[: self.data.n, : self.data.n]

    @cached_property
    def hs_distance(self) -> Precise:
        return frobenius(self.E)

    @cached_property
    def P(self) -> Exact | None:
        """N − r rows, of which those past the rank of K are zero."""
        P = tilt(self._shadow)
        if P is None:
            return None
        return np.vstack([P, lifted(np.zeros((self.data.n, self.r)))])[: self.data.n - self.r]

    @cached_property
    def P_frobenius(self) -> Precise | None:
        return None if self.P is None else frobenius(self.P)

    @cached_property
    def P_spectral(self) -> Precise | None:
        return None if self.P is None else mp.sqrt(spectral_norm(self.P.T @ self.P))

    def _missed(self, count: int) -> Precise:
        """The norm of L_N^½ (H − Ĥ_r) L_N^½, where H projects onto the first `count` of the φⱼ."""
        shadow = self.values[:, None] ** 0.5 * self._shadow
        kept = self.values * (np.arange(len(self.values)) < count)
        return spectral_norm(np.diag(kept) - shadow @ shadow.T)

    @cached_property
    def operator_error(self) -> Precise:
        return self._missed(self.r)

    @cached_property
    def subspace_error(self) -> Precise:
        return self.data.n * self.operator_error

    @cached_property
    def error(self) -> Precise:
        return self.data.n * self._missed(len(self.values))
