"""The two kinds of claim under test: one of the ledger's, and a user's function."""

import inspect
import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from kernelviz.counterexamples.kernel_data.families import (
    draw_from_population,
    draw_labelled,
    draw_points,
)
from kernelviz.counterexamples.kernel_data.points import Points
from kernelviz.counterexamples.loop.measure import Measure
from kernelviz.counterexamples.precision.certified import RecomputedLearning
from kernelviz.inputs import InputError
from kernelviz.proofs.ledger import claims
from kernelviz.proofs.ledger.checks import Check, Verdict
from kernelviz.proofs.ledger.verification import check
from kernelviz.proofs.subjects.learning import Learning
from kernelviz.proofs.subjects.routing import SUBJECTS

Family = Callable[[np.random.Generator, int], Points]

FAMILIES: dict[str | None, Family] = {
    "points": draw_points,
    "labelled": draw_labelled,
    "population": draw_from_population,
}
RELATIVE_NOISE, LEAST_NOISE, MOST_NOISE = 1e-10, 1e-11, 1e-6
SHAKES = 24
UNNAMED = "your conjecture"


class ConjectureError(InputError):
    """The function under test raised, or gave no pair of numbers. `approx` is the case."""

    approx: Any


class Judge(ABC):
    """`draw` gives the kind of case that the claim is about."""

    name: str
    draw: Family

    def measure(self, case: Points) -> Measure | None:
        """In float64. None where a hypothesis is not met, or there is no such case."""
        try:
            arguments = case.arguments()
        except InputError:
            return None
        return self._measure(arguments, case)

    def confirm(self, case: Points) -> Measure | None:
        """The same from quantities computed in mpmath."""
        return self._measure(case.recomputed(), case)

    def misled(self, by: float) -> None:  # noqa: B027
        """Learn that rounding has moved the sides this much."""

    def flatters(self, case: Points, measure: Measure) -> bool:
        """Whether a score is owed to rounding that its error estimate missed."""
        return False

    @abstractmethod
    def _measure(self, arguments: dict[str, Any], case: Points) -> Measure | None: ...

    @abstractmethod
    def call(self, names: str) -> str:
        """The line of Python that evaluates the claim on these arguments."""


class LedgerJudge(Judge):
    """The ledger's own verdict and error estimate decide."""

    def __init__(self, id: str) -> None:
        self.claim, self.name = claims.find(id), id
        if obstacle := unsearchable(self.claim):
            raise InputError(f"{id} cannot be searched: {obstacle}.")
        self.draw = FAMILIES[SUBJECTS[self.claim.on].cases]

    def _measure(self, arguments: dict[str, Any], case: Points) -> Measure | None:
        return self._read(check(self.name, *arguments.values()))

    def confirm(self, case: Points) -> Measure | None:
        if self.claim.on is Learning:
            return self._read(self.claim.check(RecomputedLearning(**case.recomputed())))
        return super().confirm(case)

    def _read(self, found: Check) -> Measure | None:
        if found.verdict not in (Verdict.HOLDS, Verdict.FAILS):
            return None
        assert found.lhs is not None and found.rhs is not None and found.slack is not None
        return Measure(found.lhs, found.rhs, -found.slack, found.error, self.claim.identity)

    def call(self, names: str) -> str:
        return f'print(kv.check("{self.name}", {names}))'


def unsearchable(claim: claims.Claim) -> str | None:
    """Why the search cannot test this claim, if it cannot."""
    if claim.chance:
        return "it holds with some probability, so one bad case refutes nothing; use kv.frequency"
    if SUBJECTS[claim.on].cases is None:
        kind = claim.on.__name__
        return f"it is about a {kind}, with no data to vary; use kv.check on a kv.{kind}"
    return None


class FunctionJudge(Judge):
    """A function has no error estimate, so its rounding is found by experiment."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.noise = function, LEAST_NOISE
        name = getattr(function, "__name__", "")
        self.name = name if name.isidentifier() else UNNAMED
        self.draw = _draw_for(function)

    def _measure(self, arguments: dict[str, Any], case: Points) -> Measure | None:
        try:
            with np.errstate(all="ignore"):
                sides = self.function(*arguments.values())
        except Exception as error:
            raise self._blame(f"raised {type(error).__name__}: {error}", case) from error
        if sides is None:
            return None
        numbers = _as_numbers(sides)
        if numbers is None:
            got = textwrap.shorten(repr(sides), 80)
            raise self._blame(f"must return two numbers (lhs, rhs), or None; got {got}", case)
        lhs, rhs = numbers
        if math.isnan(lhs - rhs):
            return None
        size = max((abs(side) for side in numbers if math.isfinite(side)), default=0)
        return Measure(lhs, rhs, lhs - rhs, self.noise + RELATIVE_NOISE * size)

    def confirm(self, case: Points) -> Measure | None:
        """A violation must also dwarf what shaking the last digits of its inputs does to it, and
        must not vanish once ties between eigenvalues are broken."""
        found = super().confirm(case)
        if found is None or not found.violated:
            return found
        rng = np.random.default_rng(0)
        for _ in range(SHAKES):
            shaken = self._measure(case.recomputed(rng), case)
            if shaken is None:
                return None
            if shaken.excess != found.excess:
                moved = abs(shaken.excess - found.excess)
                found = found._replace(error=max(found.error, 4 * moved))
            if not found.violated:
                return found
        untied = self._measure(case.untied(), case)
        return found if untied and untied.excess > min(found.excess, 1) / 100 else None

    def misled(self, by: float) -> None:
        self.noise = max(self.noise, min(4 * by, MOST_NOISE))

    def flatters(self, case: Points, measure: Measure) -> bool:
        if not case.cheap:
            return False
        try:
            true = self.confirm(case)
        except InputError:
            return True
        if true and true._replace(error=measure.error).score >= measure.score - 1e-3 * abs(
            measure.score
        ):
            return False
        self.misled(abs(true.lhs - measure.lhs) + abs(true.rhs - measure.rhs) if true else 0)
        return True

    def call(self, names: str) -> str:
        if self.name == UNNAMED:
            return f"# now call your function on {names}"
        return f"print({self.name}({names}))"

    def _blame(self, what: str, case: Points) -> ConjectureError:
        code = textwrap.indent("\n".join(case.code()), "    ")
        error = ConjectureError(
            f"Your function {what}\nThe case was:\n{code}\n"
            "Return None for a case to which the claim does not apply."
        )
        error.approx = case.arguments()["approx"]
        return error


def _draw_for(function: Callable[..., Any]) -> Family:
    for count, draw in ((1, draw_points), (4, draw_labelled)):
        try:
            inspect.signature(function).bind(*range(count))
        except TypeError:
            continue
        return draw
    raise InputError("The function must take (approx), or (approx, y, loss, lam).")


def _as_numbers(sides: Any) -> tuple[float, float] | None:
    """A side that does not exist becomes NaN."""
    try:
        lhs, rhs = (math.nan if side is None else np.asarray(side).item() for side in sides)
    except (TypeError, ValueError):
        return None
    return (float(lhs), float(rhs)) if isinstance(lhs, Real) and isinstance(rhs, Real) else None


def judge_of(claim: Any) -> Judge:
    if isinstance(claim, str):
        return LedgerJudge(claim)
    if callable(claim):
        return FunctionJudge(claim)
    raise InputError(
        f'claim must be an id such as "lemma3", or a function approx -> (lhs, rhs); got {claim!r}.'
    )
