"""Which method, and how large an m, for this error? Measured, over several draws."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np

from kernelviz.inputs import Array, InputError, Seed, as_count, as_generator, as_positive
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.methods import LANDMARK_METHODS, build, methods_for
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg import blocks
from kernelviz.numerics.linalg.blocks import Progress
from kernelviz.numerics.linalg.symmetric import gram_distance, spectral_norm

T = TypeVar("T")

LADDER = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000)
MOST_LANDMARKS = 500
MEASURED_ROWS = 2000
RELIABILITY = 0.95  # the share of fresh draws on which an answer holds, at least
CONFIDENCE = 0.99  # that it does


class Size(NamedTuple):
    """A method at one m: the width of its features, and its worst relative error over the draws."""

    method: str
    m: int
    columns: int
    error: float


@dataclass(frozen=True)
class Measurements:
    """`errors[method][m]` holds ‖K − ZZᵀ‖₂/‖K‖₂ for each draw, on `rows` of the `n` rows.

    Each size has `draws` draws, and a candidate for the answer has more. `confirmed[method, m]`
    counts the fresh draws running in which it met the target. If `rows` are not all,
    `on_all_rows[method, m]` is the error of one more draw on the whole sample.
    """

    errors: dict[str, dict[int, Array]]
    target: float
    draws: int
    rows: int
    n: int
    confirmed: dict[tuple[str, int], int] = field(default_factory=dict)
    on_all_rows: dict[tuple[str, int], float] = field(default_factory=dict)

    def smallest(self, method: str, error: float | None = None) -> Size:
        """The m from which on every draw is within `error`; failing that, the last m tried."""
        tried = self.errors[method]
        missed = max((m for m in tried if tried[m].max() > (error or self.target)), default=0)
        m = next((m for m in tried if m > missed), missed)
        return Size(method, m, m if method in LANDMARK_METHODS else 2 * m, float(tried[m].max()))

    def best(self, error: float | None = None) -> Size | None:
        """The fewest columns that reach `error`; of equals, a confirmed one, then the plainer."""
        found = [self.smallest(method, error) for method in self.errors]
        reached = [size for size in found if size.error <= (error or self.target)]
        return min(reached, key=lambda size: (size.columns, not self.sure(size)), default=None)

    def sure(self, size: Size) -> bool:
        """Whether fresh draws have confirmed this size."""
        return (size.method, size.m) in self.confirmed

    @property
    def error_on_all_rows(self) -> float | None:
        """The answer's error in that one more draw, if there was one."""
        best = self.best()
        return None if best is None else self.on_all_rows.get((best.method, best.m))


class _Gauge:
    """Relative errors on all of a sample's rows, or else on a random 2,000.

    Then the landmarks come from another random 2,000, so that few of them are among the rows.
    """

    def __init__(self, sample: Sample, rng: np.random.Generator) -> None:
        self.source, self.part = _some_rows(sample, rng), _some_rows(sample, rng)
        self.K = self.part.kernel.against(self.part.X)(self.part.X)
        self.norm = spectral_norm(self.K)

    def error(self, method: str, m: int, seed: Seed) -> float:
        return (
            gram_distance(self.K, _at(self.part, build(self.source, method, m, seed)), rough=True)
            / self.norm
        )


def find_sizes(
    sample: Sample, error: float, draws: int, seed: Seed, progress: Progress | None
) -> Measurements:
    """Raise each method's m until it meets the target, and confirm the best on fresh draws."""
    error, rng, progress = as_target(error), as_generator(seed), progress or _bar
    seeds = rng.integers(2**32, size=as_count(draws, "draws", 1, 100))
    gauge, methods = _Gauge(sample, rng), methods_for(sample)
    whole = gauge.part is sample
    sizes = Measurements({method: {} for method in methods}, error, draws, gauge.part.n, sample.n)

    def climb(method: str) -> None:
        tried = sizes.errors[method]
        for m in _ladder(method, sizes.rows)[len(tried) :]:
            if tried and all(each.max() <= error for each in list(tried.values())[-2:]):
                break  # twice running, so not by luck
            tried[m] = np.array([gauge.error(method, m, seed) for seed in seeds])

    def meets(method: str, m: int, found: float) -> bool:
        sizes.errors[method][m] = np.append(sizes.errors[method][m], found)
        return found <= error

    def confirm(method: str, m: int, needed: int) -> None:
        for _ in progress(range(needed)):
            fresh = gauge if whole else _Gauge(sample, rng)
            if not meets(method, m, fresh.error(method, m, rng)):
                return
        if not whole:
            with suppress(InputError):  # the whole sample is past a limit, and the answer says so
                found = build(sample, method, m, seed).error / float(sample.eigenvalues(1)[0])
                sizes.on_all_rows[method, m] = found
                if not meets(method, m, found):
                    return
        sizes.confirmed[method, m] = needed

    for method in progress(methods):
        climb(method)
    candidates = count(1)
    while (best := sizes.best()) and not sizes.sure(best):
        confirm(best.method, best.m, confirming_draws(next(candidates)))
        climb(best.method)
    return sizes


def confirming_draws(candidate: int) -> int:
    """How many fresh draws running the j-th candidate for the answer must pass.

    A size that holds in under 95% of draws passes n with probability under 0.95ⁿ. That is held
    to 1%/(j(j + 1)), which adds up to 1% however many candidates there are.
    """
    return math.ceil(math.log((1 - CONFIDENCE) / (candidate * (candidate + 1)), RELIABILITY))


def as_target(error: float) -> float:
    if not 1e-6 <= as_positive(error, "error") < 1:
        raise InputError(f"error is a share of ‖K‖₂, from 1e-06 to below 1; got {error}.")
    return float(error)


def _some_rows(sample: Sample, rng: np.random.Generator) -> Sample:
    if sample.n <= MEASURED_ROWS:
        return sample
    return Sample(sample.X[rng.choice(sample.n, MEASURED_ROWS, replace=False)], sample.kernel)


def _at(part: Sample, approx: Nystrom | Fourier) -> Array:
    if isinstance(approx, Fourier):
        return approx.features(part.X)
    return part.kernel.against(approx.points)(part.X) @ approx.weights


def _bar(steps: Sequence[T]) -> Iterable[T]:
    return blocks.progress(steps, len(steps), "Measuring")


def _ladder(method: str, n: int) -> Sequence[int]:
    most = min(n, MOST_LANDMARKS)
    return [*(m for m in LADDER if m < most), most] if method in LANDMARK_METHODS else LADDER
