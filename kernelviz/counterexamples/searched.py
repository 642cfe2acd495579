"""What every search of one claim reports, whatever its cases are."""

import math
import textwrap
from collections.abc import Iterable
from typing import NoReturn

from kernelviz.counterexamples.loop.hunt import Hunt
from kernelviz.inputs import InputError
from kernelviz.proofs.ledger.checks import NoTruthValue, number
from kernelviz.words import counted, printable

WIDTH = 96


class NothingTested(InputError):
    """No case applied, so the claim is neither refuted nor a survivor."""


class Searched:
    """A confirmed counterexample if `violated`; otherwise the tightest case, which is no proof.

    `ratio` is lhs/rhs; for an identity it is `residual` over its error estimate. The claim applied
    in `applicable` of the `trials`; if in none, `ratio` is NaN and there is no case. `false_alarms`
    counts the violations that were only rounding, and `code` builds the case again.
    """

    code: str | None = None

    def __init__(self, hunt: Hunt) -> None:
        self.claim, self.interrupted = hunt.judge.name, hunt.interrupted
        self.trials, self.applicable = hunt.trials, hunt.applicable
        self.false_alarms, self._conditional = len(hunt.false_alarms), hunt.judge.conditional
        self._balance = balance = hunt.result.balance if hunt.result else None
        self._refuted = bool(balance and balance.violated)
        self._unconfirmed = not self._refuted and any(t.balance.violated for t in hunt.records)
        self.ratio = balance.ratio if balance else math.nan
        self.lhs = balance.lhs if balance else None
        self.rhs = balance.rhs if balance else None
        self.residual = balance.excess if balance and balance.identity else None

    @property
    def violated(self) -> bool:
        """Whether a counterexample was found. It raises if no case applied."""
        if not self.applicable:
            raise NothingTested(f"{self._untested()} Nothing was tested, since no case applied.")
        return self._refuted

    def __bool__(self) -> NoReturn:
        raise no_truth_value()

    def _untested(self) -> str:
        trials = counted(self.trials, "trial")
        if self._conditional:
            return f"The hypotheses of {self.claim} were never met in {trials}."
        return f"The sides of {self.claim} were never two numbers in {trials}."

    def _caveats(self) -> Iterable[str]:
        if self.false_alarms:
            yield f"Rounding caused {counted(self.false_alarms, 'false alarm')}."
        if self._unconfirmed:
            yield "A possible violation was left unconfirmed: run the search again."

    def _sides(self) -> str:
        assert self._balance is not None
        if self.residual is not None:
            within = "" if self._refuted else f", {self.ratio:.2g} of what rounding may cause"
            return f"the sides differ by {number(self.residual)}{within}"
        if self._balance.attained:
            return f"both sides are {number(round(self._balance.rhs, 9) + 0.0)}, to rounding"
        digits = next((d for d in range(4, 10) if number(self.ratio, d) != "1"), 4)
        lhs, rhs, ratio = (number(value, digits) for value in (self.lhs, self.rhs, self.ratio))
        return f"left {lhs}, right {rhs}" + f", ratio {ratio}" * math.isfinite(self.ratio)


def no_truth_value() -> NoTruthValue:
    return NoTruthValue(
        "The result of a search is neither true nor false. Ask `found.violated` for whether it "
        "holds a counterexample, or `not found.violated` for whether the claim survived."
    )


def report(sentences: Iterable[str], code: str | None) -> str:
    """The sentences, each on lines of its own, and then the code."""
    lines = [textwrap.fill(text, WIDTH, subsequent_indent=_indent(text)) for text in sentences]
    return printable("\n".join(lines + (["", code] if code else [])))


def _indent(sentence: str) -> str:
    return " " * (len(sentence) - len(sentence.lstrip()))


def wrapped(assignment: str) -> str:
    """A line of Python, broken at its spaces if it is too long."""
    if max(map(len, assignment.splitlines())) <= WIDTH or "\n" in assignment:
        return assignment
    name, _, value = assignment.partition(" = ")
    lines = textwrap.wrap(value, WIDTH - 4, break_long_words=False, break_on_hyphens=False)
    return "\n    ".join([f"{name} = (", *lines]) + "\n)"
