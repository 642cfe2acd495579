"""Four ways to choose m landmarks."""

import warnings

import numpy as np

from kernelviz.inputs import Array, InputError, Rows, require_room
from kernelviz.numerics.approximation.custom import Precomputed
from kernelviz.numerics.approximation.kernels import Kernel
from kernelviz.numerics.linalg.cholesky import SPENT, Factor, pivoted_cholesky
from kernelviz.numerics.linalg.symmetric import eigh

MAX_LANDMARKS = 10_000
LANDMARK_METHODS = ("uniform", "rpcholesky", "leverage", "kmeans")


def choose_landmarks(
    method: str, kernel: Kernel, X: Array, m: int, rng: np.random.Generator
) -> tuple[Rows | None, Array]:
    """The landmarks' row numbers (None if they are not rows of X), and the landmarks."""
    require_room("The landmarks", m, X.shape[1])
    if method == "kmeans":
        return None, kmeans(kernel, X, m, rng)
    if method == "uniform":
        rows = rng.permutation(len(X))[:m].copy()
    elif method == "rpcholesky":
        rows = rpcholesky(kernel, X, m, rng)
    elif method == "leverage":
        scores = leverage_scores(kernel, X, m, rng)
        rows = rng.choice(len(X), m, replace=False, p=scores / scores.sum())
    else:
        raise InputError(f"method must be one of {', '.join(LANDMARK_METHODS)}; got {method!r}.")
    return rows, X[rows]


def rpcholesky(kernel: Kernel, X: Array, m: int, rng: np.random.Generator) -> Rows:
    """Each landmark is drawn in proportion to what the earlier ones leave of κ(x,x).

    Once nothing is left, the rest are drawn uniformly.
    """
    pivots = _random_factor(kernel, X, m, rng).pivots
    others = np.delete(np.arange(len(X)), pivots)
    return np.concatenate([pivots, rng.choice(others, m - len(pivots), replace=False)])


def leverage_scores(kernel: Kernel, X: Array, m: int, rng: np.random.Generator) -> Array:
    """The diagonal of K(K + μI)⁻¹, estimated from a factor of rank 2m.

    The ridge μ is the sum of the eigenvalues past the k-th, over k, for k = m/2.
    """
    require_room("The factor for the leverage scores", len(X), min(2 * m, len(X)), copies=2)
    F, _, residual = _random_factor(kernel, X, 2 * m, rng)
    values, rotation = eigh(F.T @ F)
    k = max(1, m // 2)
    ridge = max((values[k:].sum() + residual.sum()) / k, SPENT * values[0])
    whitened = F @ (rotation / np.sqrt(np.maximum(values, 0) + ridge))
    return np.clip(np.einsum("ij,ij->i", whitened, whitened) + residual / ridge, SPENT, 1)


def _random_factor(kernel: Kernel, X: Array, rank: int, rng: np.random.Generator) -> Factor:
    floor = 1000 * SPENT * kernel.diagonal(X).max()  # a smaller pivot would magnify rounding

    def pick(residual: Array) -> int:
        cumulative = np.cumsum(residual * (residual > floor))
        if cumulative[-1] == 0:
            return int(residual.argmin())  # a spent pivot, which ends the factorisation
        return int(np.searchsorted(cumulative, rng.random() * cumulative[-1], side="right"))

    return pivoted_cholesky(kernel, X, rank, pick=pick)


def kmeans(kernel: Kernel, X: Array, m: int, rng: np.random.Generator) -> Array:
    """The centres of m clusters."""
    if isinstance(kernel, Precomputed):
        raise InputError("k-means landmarks need the points themselves, not a kernel matrix.")
    require_room("The copy of X for k-means", len(X), X.shape[1] + 12, copies=2)
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # repeated centres are allowed
        fitted = KMeans(m, n_init=1, max_iter=30, random_state=rng.integers(2**32)).fit(X)
    return fitted.cluster_centers_
