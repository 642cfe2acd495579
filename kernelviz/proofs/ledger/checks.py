"""The two sides of a claim, and the verdict on them."""

import math
import re
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array, InputError
from kernelviz.words import printable

SMALL = 1e-6  # of the problem's scale: with a larger error, sides that agree prove nothing


class NoTruthValue(InputError, TypeError):
    """`assert` or `if` on a result that is neither true nor false. It says what to ask instead."""


class Verdict(StrEnum):
    """Only `holds` is true."""

    HOLDS = "holds"
    FAILS = "fails"
    INAPPLICABLE = "inapplicable"
    UNDECIDED = "undecided"

    def __bool__(self) -> bool:
        return self.value == "holds"

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def marked(self) -> str:
        """A mark and the word, so that colour is never needed."""
        marks = {"holds": "✓", "fails": "✗", "inapplicable": "○", "undecided": "?"}
        return f"{marks[self]} {self}"


class Sides(NamedTuple):
    """`slack` is rhs − lhs, or for an identity minus the largest difference; `error` is its own."""

    lhs: float | None
    rhs: float | None
    slack: float | None
    error: float


def entries(left: Array, right: Array, error: float) -> Sides:
    """Two arrays that should be equal, shown by the worst entry, or by the largest if all agree."""
    difference = np.abs(left - right)
    worst = float(difference.max(initial=0))
    if not difference.size:
        return Sides(0.0, 0.0, 0.0, error)
    if worst <= error:
        place = np.abs(left).argmax()
        return Sides(abs(float(left.flat[place])), abs(float(right.flat[place])), -worst, error)
    place = difference.argmax()
    return Sides(float(left.flat[place]), float(right.flat[place]), -worst, error)


def judge(sides: Sides, identity: bool, scale: float) -> tuple[Verdict, str]:
    """The verdict on sides whose hypotheses are met, and its reason."""
    slack, error = sides.slack, sides.error
    if slack is None or math.isnan(slack) or not math.isfinite(error):
        return Verdict.UNDECIDED, "a side cannot be computed to any accuracy"
    if slack < -error:
        how = "the sides differ" if identity else "the left side is larger"
        return Verdict.FAILS, f"{how} by {number(-slack)}, more than the numerical error"
    if slack > error:
        return Verdict.HOLDS, "the left side is smaller"
    if error <= SMALL * scale:
        return Verdict.HOLDS, "the sides agree to rounding"
    return Verdict.UNDECIDED, f"the numerical error, about {error:.0e}, is too large to tell"


class Check(NamedTuple):
    """One claim on one input: lhs ≤ rhs, or lhs = rhs. A side that does not exist is None.

    `error` estimates what rounding, truncation and solvers may have done to `slack`; `scale` is
    the size against which that error is judged. A check is true only if it holds.
    """

    id: str
    statement: str
    formula: str
    lhs: float | None
    rhs: float | None
    slack: float | None
    error: float
    scale: float
    verdict: Verdict
    reason: str

    def __bool__(self) -> bool:
        return self.verdict == Verdict.HOLDS

    def __repr__(self) -> str:
        lhs, rhs, _ = self.shown
        return printable(
            f"{self.id}: {self.formula}\n  left {lhs}, right {rhs}\n"
            f"  {self.verdict.marked}: {self.reason}"
        )

    @property
    def printed(self) -> bool:
        """Whether this is a step as the appendix prints it, which is expected to fail at times."""
        return self.id.endswith(".printed")

    @property
    def shown(self) -> list[str]:
        """Both sides and the slack as text; what is only rounding shows as 0."""
        floor = min(self.error, SMALL * self.scale)
        values = self.lhs, self.rhs, self.slack
        return [number(0.0 if v is not None and abs(v) <= floor else v) for v in values]


def as_latex(formula: str) -> str | None:
    """A formula with a backslash or a $…$ is LaTeX; it gets math mode unless it has its own."""
    source = re.sub(r"(?<!\\)([%#])", r"\\\1", " ".join(formula.split()))
    dollars = len(re.findall(r"(?<!\\)\$", source))
    if dollars:
        return None if dollars % 2 else source.replace("$$", "$")
    return f"${{{source}}}$" if "\\" in formula else None


def number(value: float | None, digits: int = 4) -> str:
    """A number as text, rounded twice so that noise cannot tip a last digit."""
    return "–" if value is None else f"{float(f'{value:.9g}'):.{digits}g}"
