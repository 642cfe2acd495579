"""A claim is written once, here entered in the catalogue, and used by everything else."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import IntEnum
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar, get_type_hints

from kernelviz.inputs import InputError
from kernelviz.proofs.ledger.checks import Check, Sides, Verdict, judge
from kernelviz.proofs.ledger.estimate import Number, estimate


class Uses(IntEnum):
    """The last of these that a result is built on. A note on one bears on all that follow."""

    KERNEL = 0
    LANDMARKS = 1
    K_R = 2
    P = 3


class Result(NamedTuple):
    title: str
    uses: Uses


#: Each result by its id, which is also its module; in the order of the course.
RESULTS = {
    "proposition1": Result("Proposition 1", Uses.KERNEL),
    "proposition2": Result("Proposition 2", Uses.LANDMARKS),
    "lemma1": Result("Lemma 1", Uses.LANDMARKS),
    "theorem2": Result("Theorem 2", Uses.LANDMARKS),
    "lemma2": Result("Lemma 2", Uses.K_R),
    "theorem3": Result("Theorem 3", Uses.K_R),
    "lemma4": Result("Lemma 4", Uses.P),
    "lemma3": Result("Lemma 3", Uses.P),
    "theorem4": Result("Theorem 4", Uses.P),
    "chain": Result("The chain", Uses.K_R),
    "davis_kahan": Result("Davis–Kahan", Uses.P),
    "no_gap": Result("No gap needed", Uses.LANDMARKS),
    "fourier_cost": Result("The cost of Fourier features", Uses.KERNEL),
}


class Obstacle(Exception):
    """Why a claim gets no verdict of its own. Hypotheses return one; sides may raise one."""

    verdict: Verdict


class Inapplicable(Obstacle):
    verdict = Verdict.INAPPLICABLE


class Undecided(Obstacle):
    verdict = Verdict.UNDECIDED


Pair = tuple[Number | None, Number | None]
Hypothesis = Callable[[Any], Obstacle | None]
SidesOf = TypeVar("SidesOf", bound=Callable[[Any], Pair | Sides])

_CLAIMS: dict[str, "Claim"] = {}
_NO_SIDES = Sides(None, None, None, 0.0)


@dataclass(frozen=True)
class Claim:
    """A statement about subjects of the type `on`. See `claim`."""

    id: str
    statement: str
    formula: str
    on: type
    compute: Callable[[Any], Pair | Sides]
    given: Sequence[Hypothesis] = ()
    identity: bool = False
    chance: bool = False
    scale: Callable[[Any], float] | None = None
    average: bool = False

    @property
    def result(self) -> str:
        """The id of the result that this claim is, or is a step of."""
        return self.id.partition(".")[0]

    def obstacle(self, subject: Any) -> Obstacle | None:
        """The first hypothesis that is not met, or else the first that cannot be decided."""
        doubt = None
        for hypothesis in self.given:
            try:
                found = hypothesis(subject)
            except Obstacle as raised:
                found = raised
            if isinstance(found, Inapplicable):
                return found
            doubt = doubt or found
        return doubt

    def on_one_draw(self, subject: Any) -> Check:
        """The verdict on this subject alone, even if the claim is about chance."""
        obstacle = self.obstacle(subject)
        try:
            sides = self._sides(subject)
        except Obstacle as raised:
            sides = _NO_SIDES
            obstacle = obstacle if isinstance(obstacle, Inapplicable) else raised
        scale = self._scale(subject, sides)
        verdict, reason = (
            (obstacle.verdict, str(obstacle)) if obstacle else judge(sides, self.identity, scale)
        )
        return Check(self.id, self.statement, self.formula, *sides, scale, verdict, reason)

    def check(self, subject: Any) -> Check:
        """The verdict. One draw neither confirms nor refutes a claim about chance."""
        check = self.on_one_draw(subject)
        if not self.chance or check.verdict not in (Verdict.HOLDS, Verdict.FAILS):
            return check
        met = "meets" if check.verdict == Verdict.HOLDS else "misses"
        reason = f"a matter of probability; this draw {met} it"
        if self.average:
            reason = "about the mean of many draws, which kv.expectation takes; these are one draw"
        return check._replace(verdict=Verdict.UNDECIDED, reason=reason)

    def _sides(self, subject: Any) -> Sides:
        found = self.compute(subject)
        if isinstance(found, Sides):
            return found
        sides = [None if side is None else estimate(side) for side in found]
        known = [side for side in sides if side is not None]
        lhs, rhs = (None if s is None or math.isnan(s.value) else s.value for s in sides)
        slack = None if lhs is None or rhs is None else rhs - lhs
        if slack is not None and self.identity:
            slack = -abs(slack)
        return Sides(lhs, rhs, slack, sum(side.error for side in known))

    def _scale(self, subject: Any, sides: Sides) -> float:
        """A printed inequality can be false however small its sides, so it gets no floor."""
        size = max(abs(sides.lhs or 0.0), abs(sides.rhs or 0.0))
        if self.id.endswith(".printed") and not self.identity:
            return size
        if sides is _NO_SIDES:
            return 0.0
        return max(size, self.scale(subject) if self.scale else 1.0)


def claim(
    id: str,
    statement: str,
    formula: str,
    *,
    given: Sequence[Hypothesis] = (),
    identity: bool = False,
    chance: bool = False,
    average: bool = False,
    scale: Callable[[Any], float] | None = None,
) -> Callable[[SidesOf], SidesOf]:
    """Enter a function `subject -> (lhs, rhs)` as the claim lhs ≤ rhs, or lhs = rhs if `identity`.

    The subject's type is read from the function's annotation. Each side is an `Estimate`, or None
    where it does not exist; arrays are compared by `checks.entries`. `given` lists the hypotheses,
    `chance` marks a claim that holds only with some probability, and `average` one about the
    means of its sides. `scale` gives the size of the problem in their units, if that is not 1.
    """

    def enter(compute: SidesOf) -> SidesOf:
        if compute.__module__.removeprefix("kernelviz.proofs.") not in RESULTS:
            raise InputError(
                f"{id} is written in {compute.__module__}, and the course's claims are those of "
                "the modules named in RESULTS. For a proof of your own, use kv.Proof."
            )
        if id.partition(".")[0] not in RESULTS:
            raise InputError(f"The id {id} must begin with one of {', '.join(RESULTS)}.")
        if id in _CLAIMS:
            raise InputError(f"There is already a claim {id}, in {_CLAIMS[id].compute.__module__}.")
        on = next(iter(get_type_hints(compute).values()))
        _CLAIMS[id] = Claim(
            id, statement, formula, on, compute, given, identity, chance or average, scale, average
        )
        return compute

    return enter


@cache
def catalogue() -> dict[str, Claim]:
    """Every claim by its id: each result, then its steps in the order of its proof."""
    for result in RESULTS:
        import_module(f"kernelviz.proofs.{result}")
    order = list(RESULTS)

    def place(claim: Claim) -> tuple[int, bool, bool]:
        away = not claim.compute.__module__.endswith(claim.result)
        return order.index(claim.result), claim.id != claim.result, away

    return {claim.id: claim for claim in sorted(_CLAIMS.values(), key=place)}


def find(id: str) -> Claim:
    """The claim with this id."""
    if not isinstance(id, str) or id not in catalogue():
        near = get_close_matches(str(id).lower(), catalogue(), n=3) or RESULTS
        raise InputError(
            f"There is no claim {id!r}; try {', '.join(near)}. `kernelviz claims` lists them all."
        )
    return catalogue()[id]
