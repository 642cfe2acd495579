"""Which method, and how large an m, for this error? Measured, over several draws."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from typing import Protocol, TypeVar

import numpy as np

from kernelviz.data.scaling import standardize
from kernelviz.inputs import Array, InputError, Seed, as_count, as_generator, as_positive
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.kernels import Stationary
from kernelviz.numerics.approximation.methods import LANDMARK_METHODS, build, methods_for
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments.sizes import CONFIDENCE, RELIABILITY, Sizes
from kernelviz.numerics.linalg import blocks
from kernelviz.numerics.linalg.symmetric import gram_distance, spectral_norm

T = TypeVar("T")

LADDER = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000)
MOST_LANDMARKS = 500
MEASURED_ROWS = 2000


class Progress(Protocol):
    """Yields the steps of some work, and shows how far it has got."""

    def __call__(self, steps: Sequence[T], /) -> Iterable[T]: ...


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


def measure(
    sample: Sample,
    error: float = 0.01,
    draws: int = 5,
    seed: Seed = 0,
    progress: Progress | None = None,
) -> Sizes:
    """The method and the m that give ‖K − ZZᵀ‖₂ ≤ `error` · ‖K‖₂ in at least 95% of draws.

    Each method's m is raised until `draws` draws meet the target. The size with the fewest
    columns must then meet it in over a hundred fresh draws running, or the search goes on.
    Past 2,000 rows each of those is measured on a new random 2,000, and one more, drawn with
    `seed`, on all the rows.
    """
    if not isinstance(sample, Sample):
        raise InputError("measure starts from a Sample: kv.measure(kv.Sample(X)).")
    error, rng, progress = as_target(error), as_generator(seed), progress or _bar
    seeds = rng.integers(2**32, size=as_count(draws, "draws", 1, 100))
    gauge, methods = _Gauge(sample, rng), methods_for(sample)
    whole = gauge.part is sample
    sizes = Sizes(
        errors={method: {} for method in methods},
        target=error,
        draws=draws,
        rows=gauge.part.n,
        n=sample.n,
        kernel=sample.kernel if isinstance(sample.kernel, Stationary) else None,
        standardized=np.allclose(standardize(sample.X), sample.X, atol=1e-6),
    )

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
