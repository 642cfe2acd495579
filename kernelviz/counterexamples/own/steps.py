"""A user's steps and hypotheses: calling them, and reading what they return."""

import inspect
import textwrap
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kernelviz.counterexamples.own.signature import Inputs
from kernelviz.counterexamples.own.spaces import described
from kernelviz.counterexamples.precision.rounding import Comparison
from kernelviz.inputs import Array, InputError
from kernelviz.proofs.ledger.claims import Inapplicable
from kernelviz.words import listed

Relation = Literal["<=", "==", "psd"]
SYMBOLS: dict[Relation, str] = {"<=": "≤", "==": "=", "psd": "⪯"}
STRAY = 1e-6  # an imaginary or skew part this small, as a share of the sides, is rounding


class Fault(Exception):
    """A user's function gave no answer. If `numerical`, the inputs may be the cause."""

    def __init__(self, culprit: "Routine", what: str, numerical: bool = False) -> None:
        super().__init__(f"The {culprit.role} {culprit.name} {what}")
        self.culprit, self.numerical = culprit, numerical


class Routine:
    """A function that asks for inputs by name. `statement` is its docstring's first paragraph."""

    role = "function"

    def __init__(self, function: Callable[..., object], known: Collection[str]) -> None:
        if not callable(function):
            raise InputError(f"A {self.role} must be a function; got {described(function)}.")
        self.function, self.name = function, getattr(function, "__name__", self.role)
        self.statement = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
        parameters = inspect.signature(function).parameters.values()
        self.asks = [p.name for p in parameters if p.name in known]
        for p in parameters:
            by_name = p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
            if not by_name or (p.name not in known and p.default is p.empty):
                raise InputError(
                    f"The {self.role} {self.name} asks for {p.name}, which is not an input given "
                    f"by name. The inputs are {listed([*known], 20) or 'none'}."
                )

    def call(self, inputs: Inputs) -> object:
        """It gets copies, so that what it writes into an array reaches nothing else."""
        own = {n: v.copy() if isinstance(v := inputs[n], np.ndarray) else v for n in self.asks}
        try:
            return self.function(**own)
        except Exception as error:
            what = textwrap.shorten(f"raised {type(error).__name__}: {error}", 200)
            raise Fault(self, what, isinstance(error, ArithmeticError | ValueError)) from error


class Hypothesis(Routine):
    role = "hypothesis"

    def met(self, inputs: Inputs) -> bool:
        answer = self.call(inputs)
        if not isinstance(answer, bool | np.bool_):
            raise Fault(self, f"must return True or False; it returned {described(answer)}")
        return bool(answer)

    @property
    def unmet(self) -> Inapplicable:
        said = f" ({self.statement})" if self.statement else ""
        return Inapplicable(f"the hypothesis {self.name}{said} is not met")


class Comparer(Routine):
    role = "step"

    def compare(self, inputs: Inputs, relation: Relation) -> Comparison:
        lhs, rhs = self._arrays(self.call(inputs))
        if relation == "psd":
            return self._in_order(lhs, rhs)
        if lhs.shape != rhs.shape:
            if lhs.ndim and rhs.ndim:
                raise Fault(
                    self, f"returned sides of different shapes, {lhs.shape} and {rhs.shape}"
                )
            lhs, rhs = np.broadcast_arrays(lhs, rhs)
        lhs, rhs = lhs.ravel(), rhs.ravel()
        size = np.maximum(abs(lhs), abs(rhs))
        if not size.size:
            raise Inapplicable("the sides have no entries")
        if not size.max() < np.inf:
            if relation == "==" or not (lhs - rhs < np.inf).all():
                raise self._not_finite(size)
            size = np.where(size < np.inf, size, 0.0)  # an infinite bound is true, if idle
        return Comparison(lhs, rhs, size, relation == "==")

    def _not_finite(self, size: Array) -> Fault:
        return Fault(self, f"returned {'NaN' if np.isnan(size).any() else 'infinity'}", True)

    def _arrays(self, sides: object) -> list[Array]:
        if not isinstance(sides, tuple | list) or len(sides) != 2:
            raise Fault(
                self, f"must return two sides, (left, right); it returned {described(sides)}"
            )
        return [self._array(side) for side in sides]

    def _array(self, side: object) -> Array:
        if side is None:
            raise Inapplicable("a side does not exist")
        try:
            array = np.asarray(side)
        except ValueError:
            raise Fault(self, "returned a side whose rows differ in length") from None
        if array.dtype.kind == "c":
            if (abs(array.imag) > STRAY * abs(array).max(initial=0)).any():
                raise Fault(self, "returned complex numbers", numerical=True)
            return array.real
        if array.dtype.kind not in "fiub":
            raise Fault(self, f"must return numbers or arrays; a side was {described(side)}")
        return array.astype(float, copy=False)

    def _in_order(self, lhs: Array, rhs: Array) -> Comparison:
        """L ⪯ R as vᵀLv ≤ vᵀRv for each eigenvector v of L − R, and a skew part as an excess."""
        shapes = {side.shape for side in (lhs, rhs) if side.ndim or side != 0}
        if len(shapes) != 1 or len(shape := shapes.pop()) != 2 or not 0 < shape[0] == shape[1]:
            got = f"got shapes {lhs.shape} and {rhs.shape}"
            raise Fault(self, f"must return two square matrices of one size, or one and 0; {got}")
        size = np.maximum(abs(lhs).max(), abs(rhs).max())
        if not size < np.inf:
            raise self._not_finite(size)
        difference = lhs - rhs
        excess, vectors = np.linalg.eigh((difference + difference.T) / 2)
        if (skew := abs(difference - difference.T).max()) > STRAY * size:
            excess[-1] = max(excess[-1], skew)
        if not lhs.ndim:
            return Comparison(0 * excess, -excess, 0 * excess + size, False)
        right = (vectors * (rhs @ vectors)).sum(axis=0) if rhs.ndim else 0 * excess
        return Comparison(right + excess, right, 0 * excess + size, False)


@dataclass(frozen=True)
class Step:
    """If the hypotheses `given` are met, the sides stand in the `relation`: always, or with at
    least that `probability`."""

    comparer: Comparer
    relation: Relation
    formula: str
    probability: float | None
    given: Sequence[Hypothesis]

    @property
    def name(self) -> str:
        return self.comparer.name

    @property
    def asks(self) -> list[str]:
        """The inputs that it or a hypothesis asks for."""
        return list(dict.fromkeys(name for f in (*self.given, self.comparer) for name in f.asks))

    def compare(self, inputs: Inputs) -> Comparison:
        return self.comparer.compare(inputs, self.relation)

    def unmet(self, inputs: Inputs) -> Hypothesis | None:
        """The first hypothesis that is not met. Each may rely on those before it."""
        return next((given for given in self.given if not given.met(inputs)), None)
