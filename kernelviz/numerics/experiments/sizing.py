"""Which method, and how large an m, for this error? Measured, over several draws."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array, InputError, Seed, as_count, as_generator, as_positive
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.methods import LANDMARK_METHODS, NAMES, build, methods_for
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg import blocks
from kernelviz.numerics.linalg.symmetric import rough_distance
from kernelviz.words import percent

LADDER = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000)
MOST_LANDMARKS = 500
MEASURED_ROWS = 2000


class Size(NamedTuple):
    """A method at one m: the width of its features, and its worst relative error over the draws."""

    method: str
    m: int
    columns: int
    error: float


@dataclass(frozen=True, repr=False)
class Sizes:
    """`errors[method][m]` holds ‖K − ZZᵀ‖₂/‖K‖₂ for each draw, on `rows` of the `n` rows.

    If those are not all, `on_all_rows[method, m]` holds the error of one more draw on the whole
    sample, for each size that was a candidate for the answer. It counts among the `errors` too.
    """

    errors: dict[str, dict[int, Array]]
    target: float
    draws: int
    rows: int
    n: int
    on_all_rows: dict[tuple[str, int], float] = field(default_factory=dict)

    def __repr__(self) -> str:
        return "\n".join([self.answer(), "", *self.table(), "", self.basis])

    def smallest(self, method: str, error: float | None = None) -> Size:
        """The m from which on every draw is within `error`; failing that, the last m tried."""
        tried = self.errors[method]
        missed = max((m for m in tried if tried[m].max() > (error or self.target)), default=0)
        m = next((m for m in tried if m > missed), missed)
        return Size(method, m, m if method in LANDMARK_METHODS else 2 * m, float(tried[m].max()))

    def best(self, error: float | None = None) -> Size | None:
        """The fewest columns that reach `error`; of equals, the plainer method."""
        found = [self.smallest(method, error) for method in self.errors]
        reached = [size for size in found if size.error <= (error or self.target)]
        return min(reached, key=lambda size: size.columns, default=None)

    def answer(self, error: float | None = None) -> str:
        """The plain answer, in a sentence."""
        best, goal = self.best(error), f"an error of {percent(error or self.target)}"
        if best is None:
            return f"No method reached {goal} with the m tried; allow more error, or widen σ."
        caveat = "" if self.settled(best) else " This was not tried on all the rows."
        return f"For {goal}, use {NAMES[best.method]}, with m = {best.m:,}.{caveat}"

    def settled(self, size: Size) -> bool:
        """Whether this size has been tried on all the rows."""
        return self.rows == self.n or (size.method, size.m) in self.on_all_rows

    @property
    def error_on_all_rows(self) -> float | None:
        """The answer's error in that one more draw, if there was one."""
        best = self.best()
        return None if best is None else self.on_all_rows.get((best.method, best.m))

    def needs(self, method: str, error: float | None = None) -> str:
        """The m that a method needs, as text."""
        size = self.smallest(method, error)
        return f"{size.m:,}" if size.error <= (error or self.target) else f"over {size.m:,}"

    def table(self) -> list[str]:
        lines = [f"{'method':<36}{'m':>11}{'worst error':>14}"]
        for method in self.errors:
            error = percent(self.smallest(method).error, 2)
            lines.append(f"{NAMES[method]:<36}{self.needs(method):>11}{error:>14}")
        return lines

    @property
    def setting(self) -> str:
        """The draws and the rows that were measured."""
        rows = "all" if self.rows == self.n else f"a random {self.rows:,} of the"
        return f"{self.draws} draws, on {rows} {self.n:,} rows"

    @property
    def basis(self) -> str:
        """How the answer was measured."""
        lines = [f"The error is ‖K − ZZᵀ‖₂/‖K‖₂, at its worst in {self.setting}."]
        if (error := self.error_on_all_rows) is not None:
            lines.append(
                f"The answer was then tried on all the rows, and gave {percent(error, 2)}."
            )
        lines.append("Nyström keeps the whole rank of K̂; m frequencies make 2m columns.")
        return "\n".join(lines)


def measure(
    sample: Sample,
    error: float = 0.01,
    draws: int = 5,
    seed: Seed = 0,
    progress: Callable[[Sequence[str]], Iterable[str]] | None = None,
) -> Sizes:
    """Raise each method's m until every draw has ‖K − ZZᵀ‖₂ ≤ `error` · ‖K‖₂.

    Past 2,000 rows the search runs on a random 2,000, with landmarks from another random 2,000.
    Its answer is then drawn with `seed` on all the rows; if it misses there, the search goes on.
    """
    error, rng = as_target(error), as_generator(seed)
    seeds = rng.integers(2**32, size=as_count(draws, "draws", 1, 100))
    source, part = _some_rows(sample, rng), _some_rows(sample, rng)
    methods, norm = methods_for(sample), rough_distance(part.K, np.zeros((part.n, 1)))
    sizes = Sizes({method: {} for method in methods}, error, draws, part.n, sample.n)

    def climb(method: str) -> None:
        tried = sizes.errors[method]
        for m in _ladder(method, part.n)[len(tried) :]:
            if tried and all(each.max() <= error for each in list(tried.values())[-2:]):
                break  # twice running, so not by luck
            found = [
                rough_distance(part.K, _at(part, build(source, method, m, seed))) for seed in seeds
            ]
            tried[m] = np.array(found) / norm

    for method in (progress or _bar)(methods):
        climb(method)
    with suppress(InputError):  # the whole sample is past a limit, and the answer says so
        while (best := sizes.best()) and not sizes.settled(best):
            method, m = best.method, best.m
            whole = float(build(sample, method, m, seed).error / sample.eigenvalues(1)[0])
            sizes.on_all_rows[method, m] = whole
            sizes.errors[method][m] = np.append(sizes.errors[method][m], whole)
            climb(method)
    return sizes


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


def _bar(methods: Sequence[str]) -> Iterable[str]:
    return blocks.progress(methods, len(methods), "Measuring")


def _ladder(method: str, n: int) -> Sequence[int]:
    most = min(n, MOST_LANDMARKS)
    return [*(m for m in LADDER if m < most), most] if method in LANDMARK_METHODS else LADDER
