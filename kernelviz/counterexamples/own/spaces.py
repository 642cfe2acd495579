"""The sets from which a proof's inputs come. `kernelviz.spaces` shows them to users."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from numbers import Integral
from numbers import Real as RealNumber
from typing import Generic, TypeVar

import numpy as np
from numpy.random import Generator

from kernelviz.counterexamples.kernel_data.points import Sites
from kernelviz.counterexamples.own.parts import Entries, Scalar, Shape
from kernelviz.counterexamples.own.patterns import patterned
from kernelviz.counterexamples.precision.rounding import Shake
from kernelviz.inputs import MAX_MAGNITUDE, Array, InputError, as_count, as_points

Dimension = int | str
Part = Entries | Scalar | Sites
P = TypeVar("P", bound=Part)
V = TypeVar("V")

MAX_SIZE = 10_000  # of one side of an array
MAX_INTEGER = 2**53


class Space(ABC, Generic[P, V]):
    """The search holds a member as a part `P`, and a step is given it as a value `V`."""

    #: Each is a number, or the name of the input that gives it.
    sizes: tuple[Dimension, ...] = ()

    @abstractmethod
    def typical(self, rng: Generator, shape: Shape, limit: int) -> P:
        """From the space's own distribution."""

    @abstractmethod
    def extreme(self, rng: Generator, shape: Shape, limit: int, earlier: Sequence[Part]) -> P:
        """One with a pattern, at an edge, or akin to one of the `earlier` inputs."""

    @abstractmethod
    def plain(self, shape: Shape) -> P:
        """For an input that does not matter."""

    @abstractmethod
    def value(self, part: P, shape: Shape) -> V: ...

    @abstractmethod
    def accept(self, name: str, given: object) -> V:
        """A user's own value, checked."""

    def fits(self, shape: Shape) -> bool:
        """Whether there is any member of this shape."""
        return True

    def magnitude(self, value: V) -> float:
        """How large its numbers are; 0 if it has none that could be magnified."""
        return 0.0

    def magnified(self, value: V, factor: float) -> V:
        return value

    def shaken(self, value: V, shake: Shake, rng: Generator, size: float) -> V:
        """A member that is about `shake.step * size` away."""
        return value

    def expression(self, part: P, value: V) -> str:
        """Python for the value."""
        return repr(value)


class Real(Space[Scalar, float]):
    """A number from `low` to `high`, ends included. `frequency` draws it uniformly."""

    def __init__(self, low: float, high: float) -> None:
        numbers = all(isinstance(end, RealNumber) for end in (low, high))
        if not numbers or not -MAX_MAGNITUDE <= low <= high <= MAX_MAGNITUDE:
            raise InputError(f"Real takes two finite numbers, low ≤ high; got {low!r}, {high!r}.")
        self.low, self.high = float(low), float(high)

    def __repr__(self) -> str:
        return f"Real({self.low:g}, {self.high:g})"

    def plain(self, shape: Shape) -> Scalar:
        return Scalar(self.low, self.low, self.high).to(1.0)

    def typical(self, rng: Generator, shape: Shape, limit: int) -> Scalar:
        return self.plain(shape).to(rng.uniform(self.low, self.high))

    def extreme(self, rng: Generator, shape: Shape, limit: int, earlier: Sequence[Part]) -> Scalar:
        part, way = self.plain(shape), rng.random()
        if way < 0.5:
            return part.at(np.array([rng.uniform(-0.2, 4.2)]))
        marks = [self.low, self.high, 0.0, *(p.value for p in earlier if isinstance(p, Scalar))]
        step = (self.high - self.low) * 10 ** rng.uniform(-6, 0) * rng.normal()
        return part.to(marks[rng.integers(len(marks))] + step)

    def value(self, part: Scalar, shape: Shape) -> float:
        return float(part.value)

    def accept(self, name: str, given: object) -> float:
        if not isinstance(given, RealNumber) or not self.low <= float(given) <= self.high:
            wanted = f"a number from {self.low:g} to {self.high:g}"
            raise InputError(f"{name} must be {wanted}; got {described(given)}.")
        return float(given)

    def magnitude(self, value: float) -> float:
        return abs(value)

    def magnified(self, value: float, factor: float) -> float:
        return min(max(value * factor, self.low), self.high)

    def shaken(self, value: float, shake: Shake, rng: Generator, size: float) -> float:
        """It turns back at the ends, where it would else stay put."""
        step = shake.step * size * rng.normal()
        return self.magnified(value + (step if self.low <= value + step <= self.high else -step), 1)


class Integer(Space[Scalar, int]):
    """A whole number from `low` to `high`, ends included. Its name can serve as a size."""

    def __init__(self, low: int, high: int) -> None:
        self.low = as_count(low, "low", -MAX_INTEGER, MAX_INTEGER)
        self.high = as_count(high, "high", self.low, MAX_INTEGER)

    def __repr__(self) -> str:
        return f"Integer({self.low}, {self.high})"

    def plain(self, shape: Shape) -> Scalar:
        return Scalar(self.low, self.low, self.high, whole=True)

    def typical(self, rng: Generator, shape: Shape, limit: int) -> Scalar:
        highest = max(min(self.high, limit), self.low)
        return self.plain(shape).to(int(rng.integers(self.low, highest, endpoint=True)))

    def extreme(self, rng: Generator, shape: Shape, limit: int, earlier: Sequence[Part]) -> Scalar:
        """Small ones more often: they are quicker to try, and to understand."""
        count = max(min(self.high, limit) - self.low, 0) + 1
        step = count if rng.random() < 0.2 else int((count + 1) ** rng.random())
        return self.plain(shape).to(self.low + step - 1)

    def value(self, part: Scalar, shape: Shape) -> int:
        return int(part.value)

    def accept(self, name: str, given: object) -> int:
        return as_count(given, name, self.low, self.high)


class Arrays(Space[Entries, Array]):
    """Real arrays of some shape. A space of your own overrides `member`."""

    #: Whether `build` reads only the numbers on and below the diagonal.
    triangular = False

    def __init__(self, *sizes: Dimension) -> None:
        why = "or the name of an Integer"
        self.sizes = tuple(
            size if isinstance(size, str) else as_count(size, "A size", 1, MAX_SIZE, why)
            for size in sizes
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.sizes))})"

    def member(self, array: Array) -> Array:
        """A member of the space for any real array of its shape. It must return a member as it
        is, and move an array that is nearly one only a little."""
        return array

    def build(self, numbers: Array) -> Array:
        """The same for the search, which may take any smooth map onto the space."""
        return self.member(numbers)

    def plain(self, shape: Shape) -> Entries:
        return Entries(np.eye(*shape) if len(shape) == 2 else np.ones(shape), self.triangular)

    def typical(self, rng: Generator, shape: Shape, limit: int) -> Entries:
        return Entries(rng.normal(size=shape), self.triangular)

    def extreme(self, rng: Generator, shape: Shape, limit: int, earlier: Sequence[Part]) -> Entries:
        akin = [p.numbers for p in earlier if isinstance(p, Entries) and p.numbers.shape == shape]
        return Entries(patterned(rng, shape, akin), self.triangular)

    def value(self, part: Entries, shape: Shape) -> Array:
        return self.build(part.fitted(shape).numbers.copy())

    def without(self, part: Entries, size: str, index: int) -> Entries:
        """With that row or column gone from each axis of that size."""
        numbers = part.numbers
        for axis in [axis for axis, name in enumerate(self.sizes) if name == size]:
            numbers = np.delete(numbers, index, axis)
        return Entries(numbers, self.triangular)

    def accept(self, name: str, given: object) -> Array:
        array = as_points(given, name) if np.iterable(given) else np.zeros(())
        if array.ndim and np.asarray(given).ndim == 1:
            array = array[:, 0]
        if array.ndim != len(self.sizes) or not self.fits(array.shape):
            raise InputError(f"{name} must be a {self!r}; got {described(given)}.")
        member, size = self.member(array.copy()), self.magnitude(array)
        distance = abs(member - array).max()
        if not distance <= size * (1e-5 if getattr(given, "dtype", 0) == np.float32 else 1e-9):
            raise InputError(f"{name} is not a {self!r}: an entry is off by {distance:.3g}.")
        return array if distance <= 1e-14 * size else member

    def magnitude(self, value: Array) -> float:
        return float(abs(value).max())

    def magnified(self, value: Array, factor: float) -> Array:
        return self.member(value * factor)

    def shaken(self, value: Array, shake: Shake, rng: Generator, size: float) -> Array:
        return self.member(value + shake.step * size * rng.normal(size=value.shape))

    def expression(self, part: Entries, value: Array) -> str:
        line = f"np.array({value.tolist()})"
        if len(line) < 70 or value.ndim == 1:
            return line
        return "np.array([\n" + "".join(f"    {row},\n" for row in value.tolist()) + "])"


class Vector(Arrays):
    """n real numbers. `frequency` draws them as independent standard normals."""

    def __init__(self, n: Dimension) -> None:
        super().__init__(n)


class Matrix(Arrays):
    """A real n × k matrix. `frequency` draws independent standard normal entries."""

    def __init__(self, n: Dimension, k: Dimension) -> None:
        super().__init__(n, k)


class _Square(Arrays):
    def __init__(self, n: Dimension) -> None:
        super().__init__(n, n)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.sizes[0]!r})"

    def fits(self, shape: Shape) -> bool:
        return shape[0] == shape[1]


class Symmetric(_Square):
    """A symmetric n × n matrix. `frequency` draws standard normals on and below the diagonal."""

    triangular = True

    def member(self, array: Array) -> Array:
        return np.where(np.tri(len(array), dtype=bool), array, array.T)


class PSD(_Square):
    """A positive semidefinite n × n matrix, which may be singular. `frequency` draws FFᵀ, for an
    n × n matrix F of independent standard normals."""

    def member(self, array: Array) -> Array:
        """Negative eigenvalues change sign."""
        values, vectors = np.linalg.eigh((array + array.T) / 2)
        array = array - 2 * (vectors * np.minimum(values, 0)) @ vectors.T
        return (array + array.T) / 2

    def build(self, numbers: Array) -> Array:
        return numbers @ numbers.T

    def without(self, part: Entries, size: str, index: int) -> Entries:
        """The factor loses a row, and is turned so that it can spare a column."""
        if size not in self.sizes:
            return part
        _, turned = np.linalg.qr(np.delete(part.numbers, index, 0).T)
        return Entries(turned.T)


class Orthonormal(Matrix):
    """An n × k matrix with orthonormal columns, so k ≤ n. `frequency` draws it uniformly."""

    def fits(self, shape: Shape) -> bool:
        return shape[1] <= shape[0]

    def member(self, array: Array) -> Array:
        left, _, right = np.linalg.svd(array, full_matrices=False)
        return left @ right


def described(value: object) -> str:
    """A value in a few words, for a message."""
    if isinstance(value, Integral | str) or value is None:
        return repr(value)[:40]
    if isinstance(value, RealNumber):
        return f"{float(value):.6g}"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    count = f" of {len(value)}" if isinstance(value, tuple | list) else ""
    return f"a {type(value).__name__}{count}"
