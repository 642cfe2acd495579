"""A proof's inputs: their names and spaces, and the sizes that tie them together."""

import math
from collections.abc import Mapping

import numpy as np

from kernelviz.counterexamples.kernel_data.points import Sites
from kernelviz.counterexamples.own.nystrom import Nystrom
from kernelviz.counterexamples.own.parts import Scalar, Shape
from kernelviz.counterexamples.own.spaces import MAX_SIZE, Integer, Part, Space, described
from kernelviz.counterexamples.precision.rounding import Shake
from kernelviz.inputs import InputError, as_count
from kernelviz.words import listed

Inputs = dict[str, object]

MAX_NUMBERS = 10**6  # in all the inputs together
ATTEMPTS = 1000  # at drawing sizes that every space can have
SMALL_INPUT = 1e-3  # of the largest


class Signature:
    """`spaces` holds each input's space, and `sizing` names those that give a size."""

    def __init__(self, spaces: Mapping[str, Space]) -> None:
        self.spaces = dict(spaces)
        for name, space in spaces.items():
            if not isinstance(space, Space):
                wanted = "a space, such as kv.spaces.Symmetric(3)"
                raise InputError(f"{name} must be {wanted}; got {described(space)}.")
        used = {size for space in spaces.values() for size in space.sizes if isinstance(size, str)}
        largest = {name: self._largest(name) for name in sorted(used)}
        self.sizing = [name for name in spaces if name in used]
        self.most_numbers = sum(math.prod(self.shape(name, largest)) for name in spaces)
        if self.most_numbers > MAX_NUMBERS:
            raise InputError(
                f"The inputs can hold {self.most_numbers:,} numbers; the limit is {MAX_NUMBERS:,}."
            )
        self.draw_sizing(np.random.default_rng(0), MAX_SIZE, typical=True)

    def _largest(self, name: str) -> int:
        space = self.spaces.get(name)
        if isinstance(space, Nystrom):
            return space.max_points
        if not isinstance(space, Integer):
            raise InputError(f"The size {name!r} must name an input that is an Integer or Nystrom.")
        as_count(space.low, f"The least value of the size {name}", 1, MAX_SIZE)
        return as_count(space.high, f"The largest value of the size {name}", 1, MAX_SIZE)

    def shape(self, name: str, sizes: Mapping[str, int]) -> Shape:
        return tuple(sizes[s] if isinstance(s, str) else s for s in self.spaces[name].sizes)

    def sizes(self, parts: Mapping[str, Part]) -> dict[str, int]:
        return {name: _size(parts[name]) for name in self.sizing if name in parts}

    def fits(self, sizes: Mapping[str, int]) -> bool:
        return all(space.fits(self.shape(name, sizes)) for name, space in self.spaces.items())

    def draw_sizing(
        self, rng: np.random.Generator, limit: int, typical: bool, known: Mapping[str, int] = {}
    ) -> dict[str, Part]:
        """The inputs that give a size, other than those that are `known`."""
        unknown = {name: self.spaces[name] for name in self.sizing if name not in known}
        for attempt in range(ATTEMPTS):
            limit += attempt > ATTEMPTS // 2  # for it may be that nothing fits under it
            parts = {
                name: space.typical(rng, (), limit)
                if typical
                else space.extreme(rng, (), limit, ())
                for name, space in unknown.items()
            }
            if self.fits({**known, **{name: _size(part) for name, part in parts.items()}}):
                return parts
        shaped = [f"{name}={space!r}" for name, space in self.spaces.items() if space.sizes]
        raise InputError(f"No sizes were found at which all of {listed(shaped)} have a member.")

    def accept(self, given: Mapping[str, object]) -> tuple[Inputs, dict[str, int]]:
        """A user's values, checked, with the Integers that follow from shapes; and the sizes."""
        if unknown := [name for name in given if name not in self.spaces]:
            raise InputError(f"There is no input {unknown[0]}; try {listed([*self.spaces])}.")
        inputs: Inputs = {}
        sizes, sources = {}, {}
        for name in self.sizing:
            if name in given:
                inputs[name], sizes[name] = self._accept_size(name, given[name])
                sources[name] = name
        for name in [name for name in given if name not in inputs]:
            space = self.spaces[name]
            inputs[name] = value = space.accept(name, given[name])
            for size, length in zip(space.sizes, getattr(value, "shape", ()), strict=True):
                if isinstance(size, str) and size not in sizes:
                    sizes[size], sources[size] = length, name
                    if isinstance(self.spaces[size], Integer):
                        inputs[size], _ = self._accept_size(size, length)
            if (wanted := self.shape(name, sizes)) != getattr(value, "shape", ()):
                named = [size for size in dict.fromkeys(space.sizes) if isinstance(size, str)]
                why = "".join(f"; {sources[size]} makes {size} = {sizes[size]}" for size in named)
                raise InputError(
                    f"{name} must have the shape {wanted}{why}. It is {described(value)}."
                )
        return inputs, sizes

    def _accept_size(self, name: str, given: object) -> tuple[object, int]:
        """A size may pass its upper limit, which is there for the search."""
        space = self.spaces[name]
        if isinstance(space, Integer):
            size = as_count(given, f"The size {name}", space.low, 10**9)
            return size, size
        approx = space.accept(name, given)
        return approx, approx.sample.n

    def _magnitudes(self, inputs: Inputs) -> dict[str, float]:
        return {name: self.spaces[name].magnitude(value) for name, value in inputs.items()}

    def magnitude(self, inputs: Inputs) -> float:
        """That of the largest input, or 1."""
        return max([1.0, *self._magnitudes(inputs).values()])

    def shaken(self, inputs: Inputs, shake: Shake) -> Inputs:
        sizes, rng = self._magnitudes(inputs), shake.rng
        if shake.common:
            sizes = dict.fromkeys(sizes, max([1.0, *sizes.values()]))
        return {n: self.spaces[n].shaken(v, shake, rng, sizes[n]) for n, v in inputs.items()}

    def scaled(self, inputs: Inputs, factor: float) -> Inputs:
        return {name: self.spaces[name].magnified(value, factor) for name, value in inputs.items()}

    def magnified(self, inputs: Inputs) -> Inputs:
        """With the largest input raised to size 1, and none far smaller."""
        sizes = self._magnitudes(inputs)
        largest = max(sizes.values(), default=0) or 1
        least = SMALL_INPUT * max(largest, 1)
        factors = {n: max(1, 1 / largest, least / (size or least)) for n, size in sizes.items()}
        return {n: self.spaces[n].magnified(value, factors[n]) for n, value in inputs.items()}


def _size(part: Part) -> int:
    assert isinstance(part, Scalar | Sites)
    return part.extent if isinstance(part, Sites) else int(part.value)
