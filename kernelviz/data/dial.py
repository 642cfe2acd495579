"""The Δ dial: clusters in the plane with a chosen eigengap."""

from functools import cache

import numpy as np

from kernelviz.inputs import Array, InputError, Seed, as_count, as_generator, as_positive
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.linalg.cholesky import pivoted_cholesky

MAX_POINTS = 10_000_000
MAX_CLUSTERS = 20
SPACING = 4.0  # between neighbouring clusters
SPREAD = 0.3  # of a cluster, once it has opened
WIDEST = 5.0  # half the distance between the halves of the last cluster, at most
LOWEST_GAP = 1e-4
BINNED_FROM = 20_000


def gap_range(n: int = 600, r: int = 2) -> tuple[float, float]:
    """The lowest and highest Δ that `clusters` reaches; the highest is just under 1/r."""
    r = as_count(r, "r", 1, MAX_CLUSTERS)
    n = as_count(n, "n", 2 * r, MAX_POINTS, "each cluster needs two points")
    return LOWEST_GAP, 0.999 * (n // r) / n


def clusters(n: int = 600, r: int = 2, gap: float = 0.3, seed: Seed = 0) -> tuple[Array, Array]:
    """n points whose eigengap at rank r, for the Gaussian kernel with σ = 1, is `gap` within 1%.

    At the highest gap there are r tight clusters. As the gap closes they loosen, and the last
    splits into two equal halves, until r + 1 clusters leave no reason to stop at r. The rows come
    cluster by cluster. The labels y are ±1 in turn; for r = 1 they tell the two halves apart.
    """
    from scipy.optimize import brentq

    lowest, highest = gap_range(n, r)
    if (
        isinstance(gap, int | float)
        and gap <= 0
        or not lowest <= as_positive(gap, "gap") <= highest
    ):
        raise InputError(
            f"gap must be from {lowest:g} to {np.floor(highest * 1e4) / 1e4:g} for n = {n} and "
            f"r = {r} (an eigengap cannot pass 1/r); got {gap}."
        )
    groups, offsets = _layout(n, r, as_generator(seed))
    summary = _binned(groups, offsets) if n > BINNED_FROM else (groups, offsets, np.ones(n))

    @cache  # brentq asks again for the end that has been tried
    def miss(opening2: float) -> float:
        measured = _gap(_place(*summary[:2], r, opening2**0.5), summary[2], r, 2e-4 * gap)
        logarithm = float(np.log(max(measured, 1e-3 * gap) / gap))
        return logarithm if abs(logarithm) > 5e-4 else 0.0

    guess = min(WIDEST**2, 0.05 - np.log(gap * r))  # the gap falls at least like exp(−2t²)/r
    opening2 = brentq(miss, 0, guess if miss(guess) <= 0 else WIDEST**2)
    y = np.where(groups == 0 if r == 1 else np.minimum(groups, r - 1) % 2 == 0, 1.0, -1.0)
    return _place(groups, offsets, r, opening2**0.5), y


def _layout(n: int, r: int, rng: np.random.Generator) -> tuple[np.ndarray, Array]:
    """Each point's group and offset. The last cluster is groups r − 1 and r, one the reflection
    of the other, so that their eigenvalues can tie; an odd point sits between them, as r + 1."""
    sizes = [n // r + (cluster < n % r) for cluster in range(r)]
    half, odd = divmod(sizes[-1], 2)
    groups = np.repeat(np.arange(r + 2), [*sizes[:-1], half, half, odd])
    offsets = rng.standard_normal((n, 2))
    for group in range(r):  # left to right, so that a picture of K is smooth
        offsets[groups == group, 0] = np.sort(offsets[groups == group, 0])
    offsets[groups == r] = -offsets[groups == r - 1][::-1]
    offsets[groups == r + 1] = 0
    return groups, offsets


def _place(groups: np.ndarray, offsets: Array, r: int, opening: float) -> Array:
    """The clusters lie on a circle, and the last one's second half moves out to the right."""
    angles = 2 * np.pi * np.minimum(np.arange(1, r + 3), r) / r
    radius = SPACING / (2 * np.sin(np.pi / r)) if r > 1 else 0.0
    centres = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    centres[r:, 0] += [2 * opening, opening]
    return centres[groups] + SPREAD * np.tanh(opening / 0.35) * offsets


def _gap(X: Array, counts: np.ndarray, r: int, accuracy: float) -> float:
    F = pivoted_cholesky(Gaussian(), X, 1000, enough=lambda k, residual: residual < accuracy).F
    values = np.append(np.linalg.eigvalsh((F.T * counts) @ F)[::-1], np.zeros(r)) / counts.sum()
    return float(values[r - 1] - values[r])


def _binned(groups: np.ndarray, offsets: Array) -> tuple[np.ndarray, Array, np.ndarray]:
    """Stand-ins for many points: the mean and the count of those in each small cell."""
    cells = np.round(offsets * 10).astype(int) + 128
    keys = (groups * 256 + cells[:, 0]) * 256 + cells[:, 1]
    counts = np.bincount(keys)
    used = np.flatnonzero(counts)
    sums = np.column_stack([np.bincount(keys, column)[used] for column in offsets.T])
    return used // 256**2, sums / counts[used, None], counts[used]
