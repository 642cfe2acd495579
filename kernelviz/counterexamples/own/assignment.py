"""A case of a user's proof: a member of its space for each input."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from kernelviz.counterexamples.kernel_data.points import Sites
from kernelviz.counterexamples.loop.case import Box, SearchCase
from kernelviz.counterexamples.own.parts import Entries, Scalar
from kernelviz.counterexamples.own.signature import Inputs, Signature
from kernelviz.counterexamples.own.spaces import MAX_INTEGER, Arrays, Integer, Part
from kernelviz.inputs import Array

TYPICAL_SHARE = 0.3  # of the fresh cases
BREEDS = 4  # so that one pattern that draws well, and leads nowhere, cannot take every climb


@dataclass(frozen=True, eq=False)
class Assignment(SearchCase):
    """`parts` holds the inputs that give sizes and those that the step asks for; the others are
    plain. Cases of `breed` 0 are drawn from the spaces' own distributions, and one that shrinking
    made is `rounded`."""

    signature: Signature
    parts: Mapping[str, Part]
    breed: int = BREEDS
    rounded: bool = False

    @classmethod
    def draw(
        cls, signature: Signature, names: Sequence[str], rng: np.random.Generator, limit: int
    ) -> Self:
        breed = 0 if rng.random() < TYPICAL_SHARE else int(rng.integers(1, BREEDS))
        parts = signature.draw_sizing(rng, limit, typical=not breed)
        sizes = signature.sizes(parts)
        for name in [name for name in names if name not in parts]:
            space, shape = signature.spaces[name], signature.shape(name, sizes)
            most = MAX_INTEGER if isinstance(space, Integer) else limit
            if not breed or (rng.random() < 0.2 and space.sizes):
                parts[name] = space.typical(rng, shape, most)
            else:
                parts[name] = space.extreme(rng, shape, most, [*parts.values()])
        return cls(signature, parts, breed)

    @property
    def typical(self) -> bool:
        return self.breed == 0 and self.smooth

    @cached_property
    def _sizes(self) -> dict[str, int]:
        return self.signature.sizes(self.parts)

    def _part(self, name: str) -> Part:
        space = self.signature.spaces[name]
        return self.parts.get(name) or space.plain(self.signature.shape(name, self._sizes))

    def inputs(self, names: Sequence[str]) -> Inputs:
        """An `InputError` means that these numbers make no case."""
        signature, sizes = self.signature, self._sizes
        values = {
            name: signature.spaces[name].value(self._part(name), signature.shape(name, sizes))
            for name in names
        }
        return {name: _tidied(value) for name, value in values.items()} if self.rounded else values

    def code(self) -> list[str]:
        spaces = self.signature.spaces
        return [
            f"{name} = {spaces[name].expression(self._part(name), value)}"
            for name, value in self.inputs([*spaces]).items()
        ]

    @cached_property
    def _points(self) -> list[Sites]:
        return [part for part in self.parts.values() if isinstance(part, Sites)]

    @property
    def smooth(self) -> bool:
        return not self._points

    @property
    def cheap(self) -> bool:
        return all(points.cheap for points in self._points)

    @property
    def niche(self) -> tuple:
        if self._points:
            return self._points[0].niche
        return self.breed, *(size.bit_length() for size in self._sizes.values())

    @property
    def extent(self) -> int:
        lowerable = [p.value for p in self._size_parts().values() if p.value > p.low]
        return int(max([*lowerable, *(points.extent for points in self._points)], default=0))

    def _size_parts(self) -> dict[str, Scalar]:
        return {n: part for n in self._sizes if isinstance(part := self.parts[n], Scalar)}

    def _with(self, parts: Mapping[str, Part], rounded: bool = False) -> Self:
        return type(self)(self.signature, {**self.parts, **parts}, BREEDS, self.rounded or rounded)

    @cached_property
    def _boxes(self) -> list[Box]:
        return [part.box() for part in self.parts.values()]

    def box(self) -> Box:
        empty = Scalar(0, 0, 0).box()
        return Box(*map(np.concatenate, zip(empty, *self._boxes, strict=True)))

    @cached_property
    def _stretches(self) -> list[slice]:
        ends = accumulate((len(box.vector) for box in self._boxes), initial=0)
        return [slice(*pair) for pair in pairwise(ends)]

    def at(self, vector: Array) -> Self:
        pieces = zip(self.parts.items(), self._stretches, strict=True)
        return self._with({name: part.at(vector[rows]) for (name, part), rows in pieces})

    def nearby(self, rng: np.random.Generator) -> Self:
        return self._with({name: part.nearby(rng) for name, part in self.parts.items()})

    @cached_property
    def complexity(self) -> tuple[float, ...]:
        others = [p.complexity for p in self.parts.values() if not isinstance(p, Sites)]
        of_points = [number for points in self._points for number in points.complexity]
        return sum(self._sizes.values()), *of_points, *map(sum, zip(*others, strict=True))

    @property
    def key(self) -> Hashable:
        return tuple(part.key for part in self.parts.values())

    def smaller(self) -> Iterator[Self]:
        for name, part in self.parts.items():
            if isinstance(part, Sites):
                yield from (self._resized(name, other) for other in part.smaller())
        for name, size in self._size_parts().items():
            if size.value > size.low:
                yield from self._lower(name, size)

    def leaner(self) -> Iterator[Self]:
        for name, part in self.parts.items():
            if isinstance(part, Sites):
                yield from (self._resized(name, other) for other in part.leaner())

    def _lower(self, name: str, size: Scalar) -> Iterator[Self]:
        """Cut down to the least size, or to half; then without each row and column in turn."""
        count = int(size.value)
        fewer = [self._resized(name, size.to(value)) for value in (size.low, count // 2)]
        yield from (case for case in fewer if self.signature.fits(case._sizes))
        if not self.signature.fits(self._sizes | {name: count - 1}):
            return
        for index in reversed(range(count)):
            parts: dict[str, Part] = {name: size.to(count - 1)}
            for other, part in self._arrays().items():
                space = self.signature.spaces[other]
                assert isinstance(space, Arrays)
                parts[other] = space.without(part, name, index)
            yield self._with(parts)

    def _arrays(self) -> dict[str, Entries]:
        return {name: part for name, part in self.parts.items() if isinstance(part, Entries)}

    def _resized(self, name: str, part: Part) -> Self:
        """With another part for `name`, and the arrays fitted to the sizes that follow."""
        case = self._with({name: part})
        shapes = {other: self.signature.shape(other, case._sizes) for other in self._arrays()}
        return case._with({other: a.fitted(shapes[other]) for other, a in self._arrays().items()})

    def rounder(self) -> Iterator[Self]:
        """First every array at once, in small whole numbers: many claims do not care for scale."""
        arrays = self._arrays()
        if largest := max((part.largest for part in arrays.values()), default=0):
            for whole in (1, 2, 3, 5, 9, 20, 50, 99):
                yield self._with({n: a.times(whole / largest, 0) for n, a in arrays.items()}, True)
        for name, part in self.parts.items():
            if isinstance(part, Sites) or name not in self._sizes:
                yield from (self._with({name: other}, True) for other in part.rounder())


def _tidied(value: object) -> object:
    """0.3 for 0.1 + 0.2: a space builds its member from round numbers, with rounding."""
    if not isinstance(value, np.ndarray):
        return value
    tidy = value.round(10) + 0.0
    return np.where(abs(tidy - value) <= 4e-16 * abs(value).max(), tidy, value)
