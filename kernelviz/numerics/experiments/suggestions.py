"""What a sample's own spectrum suggests for r and m."""

import math
from typing import Any, NamedTuple

import numpy as np

from kernelviz.inputs import InputError, as_count
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample

FIRST_RANKS = 3  # enough for most data, and each eigenvalue of a large K costs passes over it
MAX_RANK = 20


class Gap(NamedTuple):
    """The eigengap Δ at rank r."""

    r: int
    gap: float


def largest_gaps(sample: Sample, ranks: int = MAX_RANK, count: int = 3) -> list[Gap]:
    """The `count` largest gaps at r ≤ `ranks`, largest first. Of equal gaps the lower r leads."""
    ranks = min(as_count(ranks, "ranks", 1, 10**6), max(sample.n - 1, 1))
    gaps = -np.diff(sample.spectrum.values(ranks + 1)) / sample.n
    order = np.argsort(-np.round(gaps / (1000 * sample.rounding or 1.0)), kind="stable")
    return [Gap(int(k) + 1, float(gaps[k])) for k in order[:count]]


def suggest_rank(sample: Sample, most: int = MAX_RANK) -> int:
    """The r ≤ `most` with the largest gap.

    No gap past rank k exceeds λ_{k+1}/N, so the first few eigenvalues usually settle it.
    """
    first = min(FIRST_RANKS, most)
    best = largest_gaps(sample, first)[0]
    if first < sample.n and best.gap < sample.spectrum.values(first + 1)[-1] / sample.n:
        best = largest_gaps(sample, most)[0]
    return best.r


def landmarks_for(sample: Sample, h: float) -> int:
    """The smallest m at which uniform landmarks have a root mean square ‖L_N − L_m‖_HS ≤ h.

    E h² = (N − m)/(m(N − 1)) · (mean κ(x,x)² − ‖K‖_F²/N²).
    """
    n = sample.n
    spread = np.mean(sample.kernel.diagonal(sample.X) ** 2) - sample.spectrum.frobenius2() / n**2
    return min(n, math.ceil(n * spread / (spread + (n - 1) * h * h))) if spread > 0 else 1


def nystrom_up_to(sample: Sample, m: int | None, r: int, **how: Any) -> Nystrom:
    """`sample.nystrom` at rank r, or at the rank of K̂ if that is lower."""
    try:
        return sample.nystrom(m, r, **how)
    except InputError:
        return sample.nystrom(m, None, **how)
