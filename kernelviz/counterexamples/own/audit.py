"""A whole proof put to the test, for `kernelviz check` and for pytest."""

from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import bdtr

from kernelviz.counterexamples.own.findings import Findings
from kernelviz.proofs.ledger.checks import Verdict
from kernelviz.proofs.ledger.frequency import Frequency
from kernelviz.words import printable

IMPLAUSIBLE = 1e-4  # the chance that a true claim is ever said to fail


class Odds(Frequency):
    """A step was `met` in that many of `draws`, and claims that `probability`, by default 1."""

    probability = 1.0

    @property
    def verdict(self) -> Verdict:
        """`fails` if a true claim would be met so seldom less than once in 10,000 runs; `holds` if
        all of the `interval` reaches the probability."""
        if not self.draws:
            return Verdict.INAPPLICABLE
        if bdtr(self.met, self.draws, self.probability) < IMPLAUSIBLE:
            return Verdict.FAILS
        return Verdict.HOLDS if self.interval[0] >= self.probability else Verdict.UNDECIDED

    def __repr__(self) -> str:
        claimed = f"\n  {self.verdict.marked}: the claim is at least {self.probability:g}"
        return printable(super().__repr__() + claimed * (self.probability < 1))


class Audit(NamedTuple):
    """The search of the steps that must always hold, if any, and the odds of the others."""

    title: str
    findings: Findings | None
    odds: Sequence[Odds]

    @property
    def interrupted(self) -> bool:
        return self.findings is not None and self.findings.interrupted

    @property
    def failed(self) -> list[str]:
        """The first step that the search broke, and those that are met too seldom."""
        broken = [self.findings.step] if self.findings is not None and self.findings.step else []
        return broken + [odds.id for odds in self.odds if odds.verdict == Verdict.FAILS]

    @property
    def untested(self) -> list[str]:
        """The steps to which no case applied."""
        searched = {} if self.findings is None else self.findings.steps
        idle = [name for name, finding in searched.items() if not finding.applicable]
        return idle + [odds.id for odds in self.odds if not odds.draws]

    def __repr__(self) -> str:
        head = printable(f"{self.title}:") if self.findings is None else repr(self.findings)
        return "\n".join([head, *map(repr, self.odds)])
