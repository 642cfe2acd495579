"""Choose, from the data alone, how a sample's spectrum is computed."""

from collections.abc import Callable
from functools import reduce

import numpy as np
import scipy.linalg

from kernelviz.inputs import Array, require_room
from kernelviz.numerics.approximation.kernels import Gaussian, Kernel, Stationary
from kernelviz.numerics.linalg.blocks import block_size, map_blocks, slices
from kernelviz.numerics.linalg.cholesky import Factor, pivoted_cholesky
from kernelviz.numerics.linalg.symmetric import EPS, SIGN_ROWS, eigh, signs
from kernelviz.numerics.spectrum.condense import ACCURACY, gaussian_quadrature, spread_rows
from kernelviz.numerics.spectrum.passes import require_passable
from kernelviz.numerics.spectrum.spectra import Complete, Partial, Rotated, Spectrum

TINY_ROWS = 160  # dense is the quickest route
DENSE_ROWS = 2000  # up to here K is decomposed whole
FACTORED_ROWS = 20_000  # F is held; beyond, it is streamed
PILOT_ROWS = 4000  # the rows that a streamed F takes its pivots from
MAX_RANK = 1500
HELD_RESIDUAL = 2e-14  # the mean diagonal of R that counts as negligible
STREAMED_RESIDUAL = 1e-10


def spectrum_of(kernel: Kernel, X: Array) -> Spectrum:
    """Low rank where the data allows it; otherwise dense if small, and Krylov if large."""
    n = len(X)
    if n > TINY_ROWS and isinstance(kernel, Stationary):
        low_rank = factored(kernel, X) if n <= FACTORED_ROWS else streamed(kernel, X)
        if low_rank:
            return low_rank
    if n <= DENSE_ROWS:
        return dense(kernel.matrix(X, X))
    require_passable(n, "This data has no low-rank form, so its spectrum")
    return Partial(kernel, X)


def dense(K: Array) -> Complete:
    values, vectors = eigh(K)
    rank = int(np.count_nonzero(values > 2 * EPS * values[0]))
    F = vectors[:, :rank] * (np.sqrt(values[:rank]) * signs(vectors[:, :rank]))
    remainder = float(abs(values[rank:]).max()) if rank < len(K) else 0.0
    return Complete(len(K), values[:rank], lambda rows, k: F[rows, :k], remainder)


def factored(kernel: Kernel, X: Array) -> Complete | None:
    factor = _low_rank(kernel, X, HELD_RESIDUAL)
    if factor is None:
        return None
    F = factor.F
    values, rotation = _diagonalise(F.T @ F, F[:SIGN_ROWS])
    remainder = float(factor.residual.sum())
    return Rotated(len(X), values, F.__getitem__, rotation, remainder)


def streamed(kernel: Stationary, X: Array) -> Complete | None:
    """Pivots from a few rows; then FᵀF and R's diagonal from all, again if rows were missed."""
    n, target = len(X), STREAMED_RESIDUAL / 20
    require_room("The work for the spectrum", n, X.shape[1] + 3, copies=3)
    rows, shares = spread_rows(X, kernel.sigma, PILOT_ROWS)
    pilot = X[rows]
    planar = isinstance(kernel, Gaussian) and X.shape[1] <= 2
    nodes, counts = gaussian_quadrature(X, kernel.sigma) if planar else (X, np.ones(n))
    for _ in range(4):
        factor = _low_rank(kernel, pilot, target, shares / n)
        if factor is None:
            return None
        against = kernel.against(pilot[factor.pivots])
        inverse = scipy.linalg.lapack.dtrtri(np.tril(factor.F[factor.pivots]), lower=1)[0].T
        gram, missed = _stream(against, inverse, nodes, counts)
        remainder = abs(float(missed.sum())) + planar * n * ACCURACY
        if remainder <= n * STREAMED_RESIDUAL:
            break
        worst = np.argsort(missed)[-PILOT_ROWS // 2 :]
        pilot, shares = np.vstack([pilot, nodes[worst]]), np.append(shares, abs(counts[worst]))
    else:
        return None
    values, rotation = _diagonalise(gram, against(X[:SIGN_ROWS]) @ inverse)
    return Rotated(n, values, lambda rows: against(X[rows]), inverse @ rotation, remainder)


def _stream(
    against: Callable[[Array], Array], inverse: Array, nodes: Array, counts: Array
) -> tuple[Array, Array]:
    """Fᵀ diag(counts) F, and each row's share of R's trace, where κ(x,x) = 1."""
    missed, size = counts.copy(), block_size(len(inverse))

    def gram(stretch: slice) -> Array:
        total = np.zeros(inverse.shape)
        for rows in slices(stretch.start, stretch.stop, size):
            F, count = against(nodes[rows]) @ inverse, counts[rows]
            missed[rows] *= 1 - np.einsum("ij,ij->i", F, F)
            F *= np.sqrt(abs(count))[:, None]
            for part, add in ((F[count > 0], np.add), (F[count < 0], np.subtract)):
                if len(part):
                    add(total, part.T @ part, out=total)
        return total

    return reduce(np.add, map_blocks(gram, len(counts), 8 * size, "Spectrum")), missed


def _diagonalise(gram: Array, head: Array) -> tuple[Array, Array]:
    """K's eigenvalues from FᵀF, and the rotation that takes F's columns to the φⱼ."""
    values, rotation = eigh(gram)
    return np.maximum(values, 0), rotation * signs(head @ rotation)


def _low_rank(
    kernel: Kernel, X: Array, target: float, shares: Array | None = None
) -> Factor | None:
    """A factor whose R has a mean diagonal below `target`, unless that takes too many pivots."""
    rank = min(MAX_RANK, 3 * len(X) // 4)

    def enough(k: int, residual: float) -> bool:
        hopeless = k > rank // 4 and residual > 10 * target ** (k / rank)
        return residual <= target or hopeless

    factor = pivoted_cholesky(kernel, X, rank, enough=enough, shares=shares)
    return factor if np.average(factor.residual, weights=shares) <= 2 * target else None
