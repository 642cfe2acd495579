"""The search over a proof's steps, and what it reports."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

import numpy as np

from kernelviz.counterexamples.loop.budget import Budget
from kernelviz.counterexamples.loop.case import ConjectureError
from kernelviz.counterexamples.loop.hunt import Hunt
from kernelviz.counterexamples.own.assignment import Assignment
from kernelviz.counterexamples.own.judging import StepJudge, quietly
from kernelviz.counterexamples.own.signature import Inputs, Signature
from kernelviz.counterexamples.own.spaces import MAX_SIZE
from kernelviz.counterexamples.own.steps import Step
from kernelviz.counterexamples.searched import Searched, no_truth_value, report, wrapped
from kernelviz.words import counted, listed

DROPPING_SHARE = 0.25  # of a step's budget, for the searches without one of its hypotheses


class Finding(Searched):
    """The search of one step. `inputs` is its case, by name, and `code` builds that again.

    `violated`, `ratio`, `lhs`, `rhs`, `trials` and `applicable` are as for `kv.search`. If the step
    survived, `without` holds, for each of its hypotheses, the search that dropped it.
    """

    def __init__(self, hunt: Hunt[Assignment]) -> None:
        super().__init__(hunt)
        assert isinstance(hunt.judge, StepJudge)
        self._faults, self._fault = hunt.judge.faults, hunt.judge.fault
        self._case = case = hunt.result.case if hunt.result else None
        self.inputs: Inputs | None = case.inputs([*case.signature.spaces]) if case else None
        self.without: dict[str, Finding] = {}
        if case:
            lines = "\n".join(map(wrapped, case.code()))
            imports = "import numpy as np\n" * ("np." in lines)
            self.code = imports + "import kernelviz as kv\n" * ("kv." in lines) + lines

    def __repr__(self) -> str:
        return report(self._sentences(), self.code)

    def _sentences(self) -> Iterator[str]:
        if self._refuted:
            yield f"✗ {self.claim} fails: {self._sides()}."
            return
        if not self.applicable:
            yield f"○ {self._untested()} Nothing was tested."
            return
        met = f", of which {self.applicable:,} met its hypotheses" * self._conditional
        yield f"{self.claim} survived {counted(self.trials, 'trial')}{met}."
        if self._balance:
            tight = "The sides agree to rounding." if self._balance.identity else None
            yield f"    {tight or f'The tightest case: {self._sides()}.'}"
        yield from (f"    {caveat}" for caveat in self._caveats())
        if self._fault:
            first = str(self._fault).partition("\n")[0]
            yield f"    Passed over: {counted(self._faults, 'extreme case')}. {first}"
        for name, finding in self.without.items():
            yield f"    Without {name}: {finding._dropped()}."

    def _dropped(self) -> str:
        if self._refuted:
            return f"a counterexample appears, with {self._sides()}"
        undefined = ", though some inputs gave no numbers" * bool(self._fault)
        if not self.applicable:
            return "no case applied"
        return f"no counterexample in {counted(self.trials, 'trial')}{undefined}"


class Findings:
    """The search of a proof. If `violated`, `step` names the first step that broke, and `inputs`,
    `lhs`, `rhs`, `ratio` and `code` are its counterexample's. Otherwise `step` is None, and they
    are the tightest case's, which is no proof. `steps` holds the `Finding` of each step searched.
    """

    def __init__(
        self, title: str, findings: Sequence[Finding], left_out: Sequence[str], interrupted: bool
    ) -> None:
        self.title, self.interrupted, self._left_out = title, interrupted, left_out
        self.steps = {finding.claim: finding for finding in findings}
        self.trials = sum(finding.trials for finding in findings)
        self.applicable = sum(finding.applicable for finding in findings)
        self._broken = next((finding for finding in findings if finding._refuted), None)
        self.step = None if self._broken is None else self._broken.claim
        cases = [finding for finding in findings if finding.inputs is not None]
        shown = max(
            cases, key=lambda f: (f is self._broken, f.residual is None, f.ratio), default=None
        )
        self.ratio = math.nan if shown is None else shown.ratio
        self.inputs = None if shown is None else shown.inputs
        self.lhs, self.rhs = (None, None) if shown is None else (shown.lhs, shown.rhs)
        self.code = None if shown is None else shown.code

    @property
    def violated(self) -> bool:
        """Whether a step broke. If none did, it raises for a step to which no case applied."""
        return self._broken is not None or any(f.violated for f in self.steps.values())

    def __bool__(self) -> NoReturn:
        raise no_truth_value()

    def __repr__(self) -> str:
        return report(self._sentences(), None if self._broken is None else self.code)

    def _sentences(self) -> Iterator[str]:
        if self.interrupted:
            yield "Interrupted; this is the best so far."
        if self._broken is not None:
            yield f"✗ Counterexample to {self.title}, at the step {self.step}."
        elif self.applicable:
            yield f"No counterexample to {self.title}. This is no proof."
        for finding in self.steps.values():
            yield from finding._sentences()
        if self._left_out:
            yield f"Not searched, since one bad draw refutes nothing: {listed(self._left_out)}."


class Survey:
    """Searches the steps in order, each with an equal share of what is left, until one breaks."""

    def __init__(
        self, signature: Signature, budget: Budget, rng: np.random.Generator, keep_going: bool
    ) -> None:
        self.signature, self.budget, self.rng, self.keep_going = signature, budget, rng, keep_going
        self.findings: list[Finding] = []
        self.interrupted = False

    def run(self, steps: Sequence[Step]) -> None:
        try:
            with quietly():
                for done, step in enumerate(steps):
                    finding = self._search(step, len(steps) - done)
                    if finding._refuted:
                        self._look_back(steps[:done], finding)
                    if finding._refuted or self.interrupted:
                        return
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            self.budget.close()

    def _search(self, step: Step, steps_left: int) -> Finding:
        dropping = DROPPING_SHARE * bool(step.given)
        judge = StepJudge(step, self.signature)
        finding = self._hunt(judge, self.budget.part((1 - dropping) / steps_left), self.keep_going)
        if judge.fault and not finding.applicable and not self.interrupted:
            raise judge.fault
        self.findings.append(finding)
        left = steps_left - 1 + dropping  # in shares of one step
        for hypothesis in step.given if finding.applicable and not finding._refuted else ():
            if not self.interrupted:
                others = [other for other in step.given if other is not hypothesis]
                judge = StepJudge(replace(step, given=others), self.signature, lenient=True)
                share = dropping / len(step.given)
                budget, left = self.budget.part(min(share / left, 1)), left - share
                finding.without[hypothesis.name] = self._hunt(judge, budget)
        return finding

    def _look_back(self, earlier: Sequence[Step], broken: Finding) -> None:
        """A counterexample to a later step often breaks the earlier one that is to blame."""
        assert broken._case is not None
        for place, step in enumerate(earlier):
            judge = StepJudge(step, self.signature, lenient=True)
            with suppress(ConjectureError):
                if (balance := judge.confirm(broken._case)) and balance.violated:
                    finding = self._hunt(judge, Budget(None, 2, False), leads=[broken._case])
                    if finding._refuted:
                        self.findings[place:] = [finding]
                        return

    def _hunt(
        self,
        judge: StepJudge,
        budget: Budget,
        keep_going: bool = False,
        leads: Sequence[Assignment] = (),
    ) -> Finding:
        rng = np.random.default_rng(self.rng.integers(2**63))  # apart from the other hunts' luck
        hunt = Hunt(judge, budget, rng, MAX_SIZE, keep_going)
        hunt.run(leads)
        self.interrupted |= hunt.interrupted
        return Finding(hunt)
