"""A case's numbers as the optimisers see them, and the same with fewer digits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from kernelviz.counterexamples.loop.case import Box, SearchCase
from kernelviz.inputs import Array


class Range(NamedTuple):
    """The limits of one field of a case, and how the optimisers see it."""

    low: float
    high: float
    whole: bool = False
    logarithmic: bool = False

    def outward(self, value: Array | float) -> Array | float:
        return np.log(value) if self.logarithmic else value

    def inward(self, numbers: Array) -> np.ndarray:
        if self.whole:
            return numbers.round().astype(int)
        return np.exp(numbers) if self.logarithmic else numbers

    def plainer(self, value: Array) -> list[Array]:
        """1 or 0; the next whole number towards 0; then `value` with more and more digits."""
        if self.logarithmic:
            return [np.ones(()), *(np.array(float(f"{value:.{d}g}")) for d in range(1, 7))]
        return [0 * value, np.trunc(0.999 * value), *(value.round(d) for d in range(7))]


@dataclass(frozen=True, eq=False)
class Tunable(SearchCase):
    """`RANGES` names the fields that the optimisers move. The others fix the case's shape."""

    RANGES: ClassVar[dict[str, Range]]

    def box(self) -> Box:
        rows = [
            (number, span.outward(span.low), span.outward(span.high), span.whole)
            for name, span in self.RANGES.items()
            for number in np.ravel(span.outward(getattr(self, name)))
        ]
        vector, low, high, whole = np.array(rows).T
        return Box(np.clip(vector, low, high), low, high, whole > 0, np.zeros(len(low), bool))

    def at(self, vector: Array) -> Self:
        fields: dict[str, np.ndarray | float] = {}
        start = 0
        for name, span in self.RANGES.items():
            old = getattr(self, name)
            if isinstance(old, float):
                fields[name], start = float(span.inward(vector[start])), start + 1
            else:
                fields[name] = span.inward(vector[start : start + old.size]).reshape(old.shape)
                start += old.size
        return replace(self, **fields)

    def rounder(self) -> Iterator[Self]:
        for name, span in self.RANGES.items():
            old = np.asarray(getattr(self, name))
            for part in [] if span.whole else [..., *np.ndindex(old.shape)]:
                for plainer in span.plainer(old[part]):
                    new = old.copy()
                    new[part] = plainer + 0.0  # never −0
                    yield replace(self, **{name: new if new.ndim else float(new)})

    @property
    def digits(self) -> int:
        """How long its numbers are to write; a 0 counts for least."""
        numbers = np.concatenate([np.ravel(getattr(self, name)) for name in self.RANGES])
        return sum(len(repr(number)) + (number != 0) for number in numbers.tolist())
