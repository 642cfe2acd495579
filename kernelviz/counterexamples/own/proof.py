"""`kv.Proof`: the ledger and the search, for anyone's argument."""

from collections.abc import Callable
from numbers import Real
from typing import TypeVar, overload

import numpy as np

from kernelviz.counterexamples.loop.budget import Budget
from kernelviz.counterexamples.own.audit import Audit, Odds
from kernelviz.counterexamples.own.findings import Findings, Survey
from kernelviz.counterexamples.own.judging import Instance, StepJudge, quietly
from kernelviz.counterexamples.own.signature import Signature
from kernelviz.counterexamples.own.spaces import MAX_INTEGER, Integer, Space, described
from kernelviz.counterexamples.own.steps import SYMBOLS, Comparer, Hypothesis, Relation, Step
from kernelviz.inputs import InputError, Seed, as_choice, as_generator
from kernelviz.proofs.ledger.checks import Check, Verdict
from kernelviz.proofs.ledger.frequency import over_draws
from kernelviz.proofs.ledger.table import Ledger
from kernelviz.words import listed

Function = TypeVar("Function", bound=Callable[..., object])

AUDIT_DRAWS, TEST_TRIALS = 1000, 10_000  # for each step
MAX_SEARCHED = 10_000  # numbers in all the inputs together


class Proof:
    """An argument in steps, about inputs that come from spaces.

    `Proof("Weyl", n=Integer(2, 6), A=Symmetric("n"), E=Symmetric("n"))` names the inputs. Then
    decorate plain NumPy functions with `given` and `step`. Each asks for the inputs it needs by
    name; its own name is its id, and its docstring says it in words.
    """

    def __init__(self, title: str, /, **spaces: Space) -> None:
        if not isinstance(title, str):
            raise InputError(f"A proof's first argument is its title; got {described(title)}.")
        self.title, self.signature = title, Signature(spaces)
        self.steps: dict[str, Step] = {}
        self._hypotheses: list[Hypothesis] = []

    def __repr__(self) -> str:
        inputs = "".join(f", {name}={space!r}" for name, space in self.signature.spaces.items())
        return f"Proof({self.title!r}{inputs}), with steps: {listed([*self.steps], 20) or 'none'}"

    def given(self, function: Function) -> Function:
        """Enter a function that returns True or False as a hypothesis of the steps below it."""
        hypothesis = Hypothesis(function, self.signature.spaces)
        self._require_new(hypothesis.name)
        self._hypotheses.append(hypothesis)
        return function

    @overload
    def step(
        self,
        function: Function,
        *,
        relation: Relation = ...,
        formula: str | None = ...,
        probability: float | None = ...,
    ) -> Function: ...

    @overload
    def step(
        self,
        *,
        relation: Relation = ...,
        formula: str | None = ...,
        probability: float | None = ...,
    ) -> Callable[[Function], Function]: ...

    def step(
        self,
        function: Function | None = None,
        *,
        relation: Relation = "<=",
        formula: str | None = None,
        probability: float | None = None,
    ) -> Function | Callable[[Function], Function]:
        """Enter a function that returns (left, right) as the next step.

        `relation` is "<=" or "==", entry by entry for arrays, or "psd" for left ⪯ right. `formula`
        is shown in the ledger. With a `probability`, the step claims to hold at least that often.
        """
        relation = as_choice(relation, "relation", SYMBOLS)
        if probability is not None and not (isinstance(probability, Real) and 0 < probability <= 1):
            raise InputError(f"probability must be above 0 and at most 1; got {probability!r}.")
        if not isinstance(formula, str | None):
            raise InputError(f"formula must be text; got {described(formula)}.")
        shown = formula or f"left {SYMBOLS[relation]} right"

        def enter(function: Function) -> Function:
            comparer = Comparer(function, self.signature.spaces)
            self._require_new(comparer.name)
            given = tuple(self._hypotheses)
            self.steps[comparer.name] = Step(comparer, relation, shown, probability, given)
            return function

        return enter if function is None else enter(function)

    def _require_new(self, name: str) -> None:
        if name in self.steps or any(name == given.name for given in self._hypotheses):
            raise InputError(
                f"{self.title} already has a step or hypothesis called {name}. Give this one "
                "another name; or, to change that one, run the code again from kv.Proof(…) on."
            )

    def _find(self, name: str | None) -> list[Step]:
        """The step of that name, or all."""
        if not self.steps:
            raise InputError(f"{self.title} has no steps; decorate a function with its `step`.")
        if name is None:
            return [*self.steps.values()]
        if not isinstance(name, str) or name not in self.steps:
            raise InputError(f"{self.title} has no step {name!r}; try {listed([*self.steps])}.")
        return [self.steps[name]]

    def verify(self, /, **inputs: object) -> Ledger:
        """Check every step on these inputs. A size follows from the shapes, and may be larger
        than its `Integer` allows the search."""
        steps, (values, sizes) = self._find(None), self.signature.accept(inputs)
        for step in steps:
            if missing := [name for name in step.asks if name not in values]:
                raise InputError(f"The step {step.name} needs {listed(missing)}: give verify each.")
        with quietly():
            checks = [StepJudge(s, self.signature).claim().check(Instance(values)) for s in steps]
        remarks = {
            f"{name} = {size} lies beyond {space!r}.": [*self.steps]
            for name, size in sizes.items()
            if isinstance(space := self.signature.spaces[name], Integer) and size > space.high
        }
        return Ledger(checks, self.title, remarks=remarks)

    def frequency(self, step: str, draws: int = 200, seed: Seed = 0, **fixed: object) -> Odds:
        """How often a step is met, with each input drawn from its space.

        An input in `fixed` keeps that value or, if it is a function, is drawn as `function(rng)`.
        """
        (found,), signature = self._find(str(step)), self.signature
        claim = StepJudge(found, signature).claim()

        def one(rng: np.random.Generator) -> Check:
            given = {name: v(rng) if callable(v) else v for name, v in fixed.items()}
            inputs, sizes = signature.accept(given)
            parts = signature.draw_sizing(rng, MAX_INTEGER, typical=True, known=sizes)
            sizes |= signature.sizes(parts)
            try:
                for name in [name for name in found.asks if name not in inputs]:
                    space, shape = signature.spaces[name], signature.shape(name, sizes)
                    part = parts.get(name) or space.typical(rng, shape, MAX_INTEGER)
                    inputs[name] = space.value(part, shape)
            except InputError as error:  # such as an r above the rank of K̂
                return Check(step, "", "", None, None, None, 0, 1, Verdict.INAPPLICABLE, str(error))
            return claim.on_one_draw(Instance(inputs))

        with quietly():
            odds = Odds(*over_draws(step, one, draws, seed))
        odds.probability = float(found.probability or 1)
        return odds

    def search(
        self,
        step: str | None = None,
        seed: Seed = 0,
        seconds: float | None = None,
        *,
        trials: int | None = None,
        keep_going: bool = False,
        progress: bool = True,
    ) -> Findings:
        """Look for inputs that meet a step's hypotheses and break it: for each step in turn, or
        for the one named. A step that survives is searched again without each hypothesis.

        The steps share the budget of `seconds` (30 if neither is given) or `trials`, which makes
        the result repeatable. With `keep_going`, a step's whole share goes on its largest ratio.
        Ctrl-C returns the best so far.
        """
        return self.survey(step, Budget(seconds, trials, progress), seed, keep_going)

    def survey(
        self, step: str | None, budget: Budget, seed: Seed, keep_going: bool = False
    ) -> Findings:
        """`search`, with a budget that may count another kind of time."""
        steps = self._find(step)
        chancy = [found.name for found in steps if found.probability is not None]
        if len(chancy) == len(steps):
            raise InputError(
                f"{listed(chancy)} cannot be searched: it holds with some probability, so one bad "
                "case refutes nothing. Use `frequency`."
            )
        if self.signature.most_numbers > MAX_SEARCHED:
            raise InputError(
                f"The inputs can hold {self.signature.most_numbers:,} numbers, and the limit for a "
                f"search is {MAX_SEARCHED:,}. Lower the sizes; `verify` takes larger inputs."
            )
        survey = Survey(self.signature, budget, as_generator(seed), keep_going)
        survey.run([found for found in steps if found.probability is None])
        return Findings(self.title, survey.findings, chancy, survey.interrupted)

    def audit(
        self,
        seed: Seed = 0,
        seconds: float | None = None,
        *,
        trials: int | None = None,
        progress: bool = True,
    ) -> Audit:
        """What `kernelviz check` does: `frequency` for each step about chance, `search` for the
        others."""
        chancy = [step.name for step in self._find(None) if step.probability is not None]
        budget = Budget(seconds, trials, progress)
        findings = self.survey(None, budget, seed) if len(chancy) < len(self.steps) else None
        if findings is not None and findings.interrupted:
            return Audit(self.title, findings, [])
        return Audit(self.title, findings, [self.frequency(s, AUDIT_DRAWS, seed) for s in chancy])

    def as_test(self, trials: int | None = None, seed: int = 0) -> Callable[[], None]:
        """A test for pytest, in one line: `test_weyl = proof.as_test()`.

        It fails, showing the step and the counterexample, unless every step survives. By default
        each step has 10,000 trials, so that every run is the same.
        """

        def test() -> None:
            __tracebackhide__ = True
            audit = self.audit(seed, trials=trials or TEST_TRIALS * len(self.steps), progress=False)
            if audit.interrupted:
                raise KeyboardInterrupt
            if audit.failed or audit.untested:
                raise AssertionError(repr(audit))

        return test
