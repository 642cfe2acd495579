"""What the loop needs of a case, and of the judge that weighs a claim on it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from kernelviz.counterexamples.loop.balance import Balance
from kernelviz.inputs import Array, InputError


class Box(NamedTuple):
    """A case as one vector with its limits. `whole` marks the whole numbers, and `scales` those
    that do nothing but magnify an input."""

    vector: Array
    low: Array
    high: Array
    whole: np.ndarray
    scales: np.ndarray


class SearchCase(ABC):
    """One input to a claim. It never changes: each method gives new cases."""

    #: An `extent` that is not worth another search.
    small_enough: ClassVar[int] = 2

    @property
    def smooth(self) -> bool:
        """Whether a claim is likely to have a gradient in the case's real numbers."""
        return False

    @property
    @abstractmethod
    def cheap(self) -> bool:
        """Whether confirming it takes only milliseconds."""

    @abstractmethod
    def code(self) -> list[str]:
        """Lines of Python that define the claim's arguments, under their names."""

    @abstractmethod
    def box(self) -> Box:
        """The numbers that the optimisers may move."""

    @abstractmethod
    def at(self, vector: Array) -> Self:
        """The case of this shape whose `box` holds `vector`."""

    @abstractmethod
    def nearby(self, rng: np.random.Generator) -> Self:
        """A random case of the same shape, near this one."""

    @property
    @abstractmethod
    def niche(self) -> tuple:
        """Cases of different niches seldom lead to the same maximum."""

    @property
    @abstractmethod
    def extent(self) -> int:
        """The size that a judge's `draw` can limit."""

    @property
    @abstractmethod
    def complexity(self) -> tuple[float, ...]:
        """What shrinking lowers, the most important first."""

    @abstractmethod
    def smaller(self) -> Iterator[Self]:
        """Cases like this one that may be simpler, the boldest first."""

    @abstractmethod
    def rounder(self) -> Iterator[Self]:
        """This case with plainer numbers: many at once, then each alone."""

    def leaner(self) -> Iterator[Self]:
        """Cases like this one with fewer numbers, if it has too many for the optimisers."""
        return iter(())

    @property
    def key(self) -> Hashable:
        """Equal for equal cases."""
        return tuple(self.code())


C = TypeVar("C", bound=SearchCase)


class ConjectureError(InputError):
    """The code under test raised, or gave no two sides. `inputs` holds its arguments by name, and
    `approx` the one of that name."""

    def __init__(self, message: str, inputs: dict[str, object] | None = None) -> None:
        super().__init__(message)
        self.inputs = inputs or {}
        self.approx = self.inputs.get("approx")


class Judge(ABC, Generic[C]):
    """A claim as the loop sees it. `conditional` says whether it has hypotheses."""

    name: str
    conditional: bool

    @abstractmethod
    def draw(self, rng: np.random.Generator, limit: int) -> C:
        """A fresh case, whose `extent` is at most `limit`."""

    @abstractmethod
    def weigh(self, case: C) -> Balance | None:
        """Quickly, in float64. None where a hypothesis is not met, or there is no such case."""

    @abstractmethod
    def confirm(self, case: C) -> Balance | None:
        """The same with every care, so that a violation is no artefact of rounding."""

    def misled(self, by: float) -> None:  # noqa: B027
        """Learn that rounding has moved the sides this much."""

    def flatters(self, case: C, balance: Balance) -> bool:
        """Whether a score is owed to rounding that its error estimate missed."""
        return False


class Trial(NamedTuple, Generic[C]):
    case: C
    balance: Balance
