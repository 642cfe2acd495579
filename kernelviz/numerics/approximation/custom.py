"""Kernels that a user brings, as a function or as a matrix, and the checks that they need."""

from collections.abc import Callable

import numpy as np
import scipy.linalg
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, InputError, as_points, frozen, require_room
from kernelviz.numerics.approximation.kernels import Kernel
from kernelviz.numerics.linalg.blocks import slices
from kernelviz.numerics.linalg.symmetric import EPS

MEASURED_ROWS = 2000
CONFIRMED_ROWS = 5000
FORGIVEN = 1e-6  # of the largest entry: what single precision or six printed digits lose
NOT_SEMIDEFINITE = (
    "The kernel is not positive semidefinite: its matrix has {}, and every eigenvalue must be 0 or "
    "more."
)


class Function(Kernel):
    """A user's function (X, Y) ↦ the len(X) × len(Y) matrix of κ(xᵢ, yⱼ)."""

    def __init__(self, function: Callable[[Array, Array], ArrayLike]) -> None:
        self.function = function

    def __repr__(self) -> str:
        return f"Function({getattr(self.function, '__name__', type(self.function).__name__)})"

    def matrix(self, X: Array, Y: Array) -> Array:
        values = self.function(X.copy(), Y.copy())
        if np.shape(values) != (len(X), len(Y)):
            raise InputError(
                f"A kernel function takes two tables of points and returns their matrix: for "
                f"{len(X)} and {len(Y)} points that is {len(X)} × {len(Y)}, not {np.shape(values)}."
            )
        return as_points(values, "The kernel function's matrix")

    def diagonal(self, X: Array) -> Array:
        blocks = slices(0, len(X), 128)
        return np.concatenate([self.matrix(X[rows], X[rows]).diagonal() for rows in blocks])


class Precomputed(Kernel):
    """A kernel matrix. Its points are the row numbers 0, 1, …, in one column."""

    def __init__(self, K: ArrayLike) -> None:
        kinds = np.ravel(getattr(K, "dtypes", getattr(K, "dtype", [])))
        narrow = [kind for kind in (np.float16, np.float32) if kind in list(kinds)]
        self.precision = float(np.finfo(narrow[0]).eps) if narrow else 0.0
        K = as_points(K, "K", copy=False)
        if K.shape[0] != K.shape[1]:
            raise InputError(f"A kernel matrix must be square; its shape is {K.shape}.")
        require_room("K, and the copy that tests it,", len(K), len(K), copies=2)
        _require_symmetric(K, np.arange(len(K)))
        self.K = K + K.T
        self.K /= 2
        frozen(self.K)

    def __repr__(self) -> str:
        return "Precomputed()"

    def matrix(self, X: Array, Y: Array) -> Array:
        return self.K[np.ix_(_numbers(X), _numbers(Y))]

    def at_new_points(self, X_new: ArrayLike, Y: Array) -> tuple[Array, Callable[[Array], Array]]:
        """A new point is given by its kernel values against all N points."""
        name = "X_new, the kernel values of new points against the sample,"
        rows = as_points(X_new, name, columns=len(self.K), copy=False)
        return rows, lambda block: block[:, _numbers(Y)]

    def diagonal(self, X: Array) -> Array:
        return self.K.diagonal()[_numbers(X)]


def _numbers(X: Array) -> np.ndarray:
    return X[:, 0].astype(np.intp)


def defect(kernel: Kernel, X: Array) -> float:
    """How far, for each entry, K is from symmetric and semidefinite; refused past rounding.

    It is measured on up to 2,000 evenly spaced rows, and then confirmed on all of K: always for a
    matrix, and up to 5,000 points for a function.
    """
    n = len(X)
    rows = np.unique(np.linspace(0, n - 1, MEASURED_ROWS).round().astype(np.intp))
    K = kernel.matrix(X[rows], X[rows])
    asymmetry = _require_symmetric(K, rows)
    lowest = float(np.linalg.eigvalsh(K)[0])
    require_semidefinite(lowest, len(K), abs(K).max())
    found = asymmetry + max(0.0, -lowest) / len(K) ** 0.5
    if len(rows) == n or (n > CONFIRMED_ROWS and not isinstance(kernel, Precomputed)):
        return found
    peak = max(float(kernel.diagonal(X).max()), 1e-300)
    if _definite(kernel, X, 4 * n**0.5 * found + 32 * n * EPS * peak):
        return found
    if _definite(kernel, X, _forgiven(n, peak)):
        return asymmetry + _forgiven(n, peak) / n**0.5
    raise InputError(NOT_SEMIDEFINITE.format(f"an eigenvalue below {-_forgiven(n, peak):.3g}"))


def require_semidefinite(lowest: float, n: int, peak: float) -> None:
    """Refuse an n × n matrix with entries up to `peak`, if its eigenvalue `lowest` is too low."""
    if -lowest > _forgiven(n, peak):
        raise InputError(NOT_SEMIDEFINITE.format(f"the eigenvalue {lowest:.3g}"))


def _forgiven(n: int, peak: float) -> float:
    return 4 * FORGIVEN * n**0.5 * peak


def _definite(kernel: Kernel, X: Array, shift: float) -> bool:
    """Whether K + shift·I has a Cholesky factor: far quicker to find than an eigenvalue."""
    K = kernel.whole("K", X, X)
    if isinstance(kernel, Function):
        _require_symmetric(K, np.arange(len(K)))
    K.flat[:: len(K) + 1] += shift
    return not scipy.linalg.lapack.dpotrf(K.T, overwrite_a=True, clean=False)[1]


def _require_symmetric(K: Array, rows: np.ndarray) -> float:
    difference = K - K.T  # antisymmetric, so its largest entry is the largest in size
    i, j = sorted(np.unravel_index(difference.argmax(), K.shape))
    if abs(difference[i, j]) > FORGIVEN * max(K.max(), -K.min()):
        raise InputError(
            f"The kernel is not symmetric: it is {K[i, j]:.6g} at rows ({rows[i]}, {rows[j]}) "
            f"but {K[j, i]:.6g} at ({rows[j]}, {rows[i]})."
        )
    return float(abs(difference[i, j]))
