"""One input of a proof as the search holds it: the free numbers of an array, or one number."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from kernelviz.counterexamples.loop.case import Box
from kernelviz.inputs import Array

Shape = tuple[int, ...]

SCALES = math.log(1e-4), math.log(1e3)  # how small and how large the numbers of an array may be
REACH = 30.0  # how far the optimisers may move one of them, in units of that scale
_POWERS = 10.0 ** np.arange(9)[:, None]


@dataclass(frozen=True, eq=False)
class Entries:
    """Any real numbers, which a space builds into a member. If `triangular`, only those on and
    below the diagonal count. The optimisers see them at unit size, and their scale apart."""

    numbers: Array
    triangular: bool = False

    def _free(self) -> np.ndarray:
        return _free_places(self.numbers.shape, self.triangular)

    def box(self) -> Box:
        free = self.numbers[self._free()]
        scale = math.sqrt(free @ free / len(free)) or 1.0
        low, high = (np.append(np.full(len(free), s * REACH), SCALES[s > 0]) for s in (-1, 1))
        vector, last = np.append(free / scale, math.log(scale)), np.arange(len(low)) == len(free)
        return Box(vector.clip(low, high), low, high, np.zeros(len(low), bool), last)

    def at(self, vector: Array) -> Self:
        free, numbers = vector[:-1], np.zeros(self.numbers.shape)
        size = math.sqrt(free @ free / len(free)) or 1.0
        numbers[self._free()] = free * (math.exp(vector[-1]) / size)
        return type(self)(numbers, self.triangular)

    def nearby(self, rng: np.random.Generator) -> Self:
        vector = self.box().vector
        return self.at(vector + 10 ** rng.uniform(-2, -0.3) * rng.normal(size=len(vector)))

    def fitted(self, shape: Shape) -> Self:
        """Cut or padded with zeros to that shape."""
        if shape == self.numbers.shape:
            return self
        numbers = self.numbers[tuple(map(slice, shape))]
        padding = [(0, new - old) for new, old in zip(shape, numbers.shape, strict=True)]
        return replace(self, numbers=np.pad(numbers, padding))

    @cached_property
    def complexity(self) -> tuple[float, ...]:
        return _complexity(self.numbers[self._free()])

    @property
    def key(self) -> bytes:
        return self.numbers.tobytes()

    def times(self, factor: float, decimals: int) -> Self:
        return replace(self, numbers=(self.numbers * factor).round(decimals) + 0.0)

    @property
    def largest(self) -> float:
        return float(abs(self.numbers[self._free()]).max())

    def rounder(self) -> Iterator[Self]:
        numbers, largest = self.numbers, self.largest
        if not largest:
            return
        first = -math.floor(math.log10(largest))  # the decimal place of the leading digit
        yield self.times(0, 0)
        if numbers.ndim == 2:
            yield replace(self, numbers=np.eye(*numbers.shape))
            yield replace(self, numbers=numbers * np.eye(*numbers.shape) + 0.0)
        yield from (self.times(whole / largest, 0) for whole in (1, 2, 3, 5, 9))
        yield from (self.times(1, decimals) for decimals in range(first, first + 6))
        yield from (self.times(factor, 12) for factor in (10.0**first, -1))
        for place in map(tuple, np.argwhere(self._free() & (numbers != 0))):
            for plainer in _plainer(float(numbers[place])):
                changed = numbers.copy()
                changed[place] = plainer
                yield type(self)(changed, self.triangular)


@dataclass(frozen=True, eq=False)
class Scalar:
    """A number between two limits. The optimisers leave a `whole` one alone."""

    value: float
    low: float
    high: float
    whole: bool = False

    @property
    def logarithmic(self) -> bool:
        return 0 < 100 * self.low < self.high

    def box(self) -> Box:
        """From 0 to 4, for it to move at about the pace of an array's entries."""
        ends = np.array([self.value, self.low, self.high], float)
        value, low, high = np.log(ends) if self.logarithmic else ends
        vector = np.array([] if self.whole or low == high else [4 * (value - low) / (high - low)])
        unmarked = np.zeros(len(vector), bool)
        return Box(vector, 0 * vector, 0 * vector + 4, unmarked, unmarked)

    def at(self, vector: Array) -> Self:
        if not len(vector):
            return self
        share, low, high = float(vector[0]) / 4, self.low, self.high
        return self.to(
            low * (high / low) ** share if self.logarithmic else low + (high - low) * share
        )

    def to(self, value: float) -> Self:
        return type(self)(min(max(value, self.low), self.high), self.low, self.high, self.whole)

    def nearby(self, rng: np.random.Generator) -> Self:
        return self.at(self.box().vector + 10 ** rng.uniform(-2, 0) * rng.normal())

    @cached_property
    def complexity(self) -> tuple[float, ...]:
        return _complexity(np.array([self.value], float))

    @property
    def key(self) -> float:
        return self.value

    def rounder(self) -> Iterator[Self]:
        if self.whole:
            value = int(self.value)
            steps = (int(value / 2**k) for k in range(abs(value).bit_length()))
            return (self.to(value - step) for step in steps)
        return map(self.to, _plainer(self.value))


@cache
def _free_places(shape: Shape, triangular: bool) -> np.ndarray:
    return np.tri(shape[0], dtype=bool) if triangular else np.ones(shape, bool)


def _plainer(number: float) -> Iterator[float]:
    """0, ±1, the next whole number towards 0, and `number` with more and more digits."""
    yield from (0.0, math.copysign(1, number), float(math.trunc(0.999 * number)))
    for digits in range(1, 7):
        if (rounded := float(f"{number:.{digits}g}")) == number:
            return
        yield rounded


def _complexity(numbers: Array) -> tuple[float, ...]:
    """About how long they are to write; then how large they are, and how many are negative."""
    decimals = np.count_nonzero(np.rint(numbers * _POWERS) / _POWERS != numbers)
    sizes = abs(numbers)
    digits = np.count_nonzero(sizes >= _POWERS) + np.count_nonzero(numbers)
    return int(2 * decimals + digits), float(sizes.sum()), int(np.count_nonzero(numbers < 0))
