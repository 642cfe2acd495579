"""The two kinds of claim that `kv.search` tests: one of the course's, and a user's function."""

import inspect
import math
import textwrap
from abc import abstractmethod
from collections.abc import Callable
from numbers import Real

import numpy as np

from kernelviz.counterexamples.kernel_data.families import (
    draw_from_population,
    draw_labelled,
    draw_points,
)
from kernelviz.counterexamples.kernel_data.points import Arguments, Sites
from kernelviz.counterexamples.loop.balance import Balance
from kernelviz.counterexamples.loop.case import ConjectureError, Judge
from kernelviz.counterexamples.precision.certified import RecomputedLearning
from kernelviz.counterexamples.precision.rounding import Comparison, Experiment, Shake
from kernelviz.counterexamples.precision.wary import WaryJudge
from kernelviz.inputs import InputError
from kernelviz.proofs.ledger import claims
from kernelviz.proofs.ledger.checks import Check, Verdict
from kernelviz.proofs.ledger.verification import check
from kernelviz.proofs.subjects.learning import Learning
from kernelviz.proofs.subjects.routing import SUBJECTS

Family = Callable[[np.random.Generator, int], Sites]
#: A function that returns (lhs, rhs), or None where its claim does not apply.
Conjecture = Callable[..., tuple[float | np.floating | None, float | np.floating | None] | None]

FAMILIES: dict[str | None, Family] = {
    "points": draw_points,
    "labelled": draw_labelled,
    "population": draw_from_population,
}
UNNAMED = "your conjecture"


class PointsJudge(Judge[Sites]):
    """`family` gives the kind of case that the claim is about."""

    family: Family

    def draw(self, rng: np.random.Generator, limit: int) -> Sites:
        return self.family(rng, limit)

    def weigh(self, case: Sites) -> Balance | None:
        try:
            arguments = case.arguments()
        except InputError:
            return None
        return self._weigh(arguments, case)

    @abstractmethod
    def _weigh(self, arguments: Arguments, case: Sites) -> Balance | None: ...

    @abstractmethod
    def call(self, names: str) -> str:
        """The line of Python that evaluates the claim on these arguments."""


class LedgerJudge(PointsJudge):
    """The ledger's own verdict and error estimate decide."""

    def __init__(self, id: str) -> None:
        self.claim, self.name = claims.find(id), id
        if obstacle := unsearchable(self.claim):
            raise InputError(f"{id} cannot be searched: {obstacle}.")
        self.family = FAMILIES[SUBJECTS[self.claim.on].cases]
        self.conditional = bool(self.claim.given)

    def _weigh(self, arguments: Arguments, case: Sites) -> Balance | None:
        return self._read(check(self.name, *arguments.values()))

    def confirm(self, case: Sites) -> Balance | None:
        """The same from quantities computed in mpmath."""
        if self.claim.on is Learning:
            return self._read(self.claim.check(RecomputedLearning(**case.recomputed())))
        return self._weigh(case.recomputed(), case)

    def _read(self, found: Check) -> Balance | None:
        if found.verdict not in (Verdict.HOLDS, Verdict.FAILS):
            return None
        assert found.lhs is not None and found.rhs is not None and found.slack is not None
        return Balance(found.lhs, found.rhs, -found.slack, found.error, self.claim.identity)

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


class FunctionJudge(PointsJudge, WaryJudge[Sites]):
    """A function has hypotheses if it ever returns None."""

    def __init__(self, function: Conjecture) -> None:
        self.function, self.conditional = function, False
        name = getattr(function, "__name__", "")
        self.name = name if name.isidentifier() else UNNAMED
        self.family = _family_for(function)

    def _weigh(self, arguments: Arguments, case: Sites) -> Balance | None:
        sides = self._compare(arguments, case)
        return sides and sides.balance(self.floor(sides))

    def confirm(self, case: Sites) -> Balance | None:
        """From quantities computed in mpmath; and a violation must outlast their shaking."""

        def compare(shake: Shake | None = None) -> Comparison | None:
            return self._compare(case.recomputed(shake), case)

        if (sides := compare()) is None:
            return None
        balance = sides.balance(self.floor(sides))
        if not balance.violated:
            return balance
        balance = Experiment(sides, compare, self.floor(sides)).balance(strict=True)
        return balance if math.isfinite(balance.error) else None

    def _compare(self, arguments: Arguments, case: Sites) -> Comparison | None:
        try:
            with np.errstate(all="ignore"):
                sides = self.function(*arguments.values())
        except Exception as error:
            raise _blame(f"raised {type(error).__name__}: {error}", case) from error
        if sides is None:
            self.conditional = True
            return None
        numbers = _as_numbers(sides)
        if numbers is None:
            got = textwrap.shorten(repr(sides), 80)
            raise _blame(f"must return two numbers (lhs, rhs), or None; got {got}", case)
        lhs, rhs = numbers
        if math.isnan(lhs - rhs):
            return None
        size = max((abs(side) for side in numbers if math.isfinite(side)), default=0.0)
        return Comparison(np.array([lhs]), np.array([rhs]), np.array([size]), False)

    def call(self, names: str) -> str:
        """A function that was made inside another has no name by which it could be called."""
        if getattr(self.function, "__globals__", {}).get(self.name) is self.function:
            return f"print({self.name}({names}))"
        return f"# Now call your function on {names}."


def _blame(what: str, case: Sites) -> ConjectureError:
    code = textwrap.indent("\n".join(case.code()), "    ")
    return ConjectureError(
        f"Your function {what}\nThe case was:\n{code}\n"
        "Return None for a case to which the claim does not apply.",
        case.arguments(),
    )


def _family_for(function: Conjecture) -> Family:
    for count, family in ((1, draw_points), (4, draw_labelled)):
        try:
            inspect.signature(function).bind(*range(count))
        except TypeError:
            continue
        return family
    raise InputError("The function must take (approx), or (approx, y, loss, lam).")


def _as_numbers(sides: tuple[object, ...]) -> tuple[float, float] | None:
    """A side that does not exist becomes NaN."""
    try:
        lhs, rhs = (math.nan if side is None else np.asarray(side).item() for side in sides)
    except (TypeError, ValueError):
        return None
    return (float(lhs), float(rhs)) if isinstance(lhs, Real) and isinstance(rhs, Real) else None


def judge_of(claim: str | Conjecture) -> PointsJudge:
    if isinstance(claim, str):
        return LedgerJudge(claim)
    if callable(claim):
        return FunctionJudge(claim)
    raise InputError(
        f'claim must be an id such as "lemma3", or a function approx -> (lhs, rhs); got {claim!r}. '
        "A kv.Proof has a `search` of its own."
    )
