"""One step of a user's proof, as a claim for the ledger and as a judge for the search."""

import math
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from kernelviz.counterexamples.loop.balance import Balance
from kernelviz.counterexamples.loop.case import ConjectureError
from kernelviz.counterexamples.own.assignment import Assignment
from kernelviz.counterexamples.own.nystrom import recomputed
from kernelviz.counterexamples.own.signature import Inputs, Signature
from kernelviz.counterexamples.own.spaces import described
from kernelviz.counterexamples.own.steps import Fault, Step
from kernelviz.counterexamples.precision.rounding import (
    COARSE,
    FINE,
    SHAKES,
    Comparison,
    Experiment,
    Shake,
)
from kernelviz.counterexamples.precision.wary import WaryJudge
from kernelviz.inputs import InputError
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.proofs.ledger.checks import Sides
from kernelviz.proofs.ledger.claims import Claim, Inapplicable, Obstacle, Undecided
from kernelviz.words import listed

SHOWN_ENTRIES = 36  # a message shows no larger array


@contextmanager
def quietly() -> Iterator[None]:
    """Edge cases make NumPy and SciPy warn, and the verdicts say all that there is to say."""
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        yield


@dataclass
class Instance:
    """Inputs by name. Computing a step's sides on them sets the `scale` of those sides."""

    inputs: Inputs
    scale: float = 0.0


class StepJudge(WaryJudge[Assignment]):
    """A numerical fault on an extreme case is passed over, and counted in `faults`; the first is
    kept as `fault`. A `lenient` judge passes over every fault."""

    def __init__(self, step: Step, signature: Signature, lenient: bool = False) -> None:
        self.step, self.signature, self.lenient = step, signature, lenient
        self.name, self.conditional, self._asks = step.name, bool(step.given), step.asks
        self.faults = 0
        self.fault: ConjectureError | None = None

    def claim(self) -> Claim:
        """The step as the ledger knows it. Its subject is an `Instance`."""
        step = self.step

        def sides(instance: Instance) -> Sides:
            found, instance.scale = self._sides(instance.inputs)
            return found

        return Claim(
            *(step.name, step.comparer.statement, step.formula, Instance, sides),
            identity=step.relation == "==",
            chance=step.probability is not None,
            scale=lambda instance: instance.scale,
        )

    def _sides(self, inputs: Inputs) -> tuple[Sides, float]:
        """With the size against which their error is judged."""
        try:
            if unmet := self.step.unmet(inputs):
                raise unmet.unmet
            comparison = self.step.compare(inputs)
        except Fault as fault:
            if not self._by_rounding(fault, inputs):
                raise _blame(fault, inputs) from fault.__cause__
            on = listed([f"{name} = {_shown(inputs[name])}" for name in fault.culprit.asks])
            raise Undecided(f"{fault} on {on}, but not on inputs very near") from None
        if self.step.probability and self._draws_for_itself(comparison, inputs):
            balance = comparison.balance(self.floor(comparison))
        else:
            balance = self._balance(comparison, inputs)
        scale = float(comparison.size.max())
        if not (comparison.lhs.any() and comparison.rhs.any()):  # a side of 0 gives no size
            scale = max(scale, self.signature.magnitude(self._own(inputs)))
        return Sides(balance.lhs, balance.rhs, -balance.excess, balance.error), scale

    def _draws_for_itself(self, comparison: Comparison, inputs: Inputs) -> bool:
        """Then shaking would take its randomness for rounding."""
        with suppress(Fault):
            return not np.array_equal(comparison.difference, self.step.compare(inputs).difference)
        return True

    def _balance(self, comparison: Comparison, inputs: Inputs) -> Balance:
        experiment = self._experiment(comparison, inputs)
        balance = experiment.balance()
        if _has_approx(inputs):
            exact = self._exactly(inputs, strict=False) if balance.violated else balance
            return exact or balance._replace(error=math.inf)
        if not balance.violated and balance.excess > 0 and self._fails_magnified(inputs):
            return comparison.balance(experiment.error())
        return balance

    def _fails_magnified(self, inputs: Inputs) -> bool:
        """Whether a violation on small inputs, which is in doubt, is beyond doubt on large ones."""
        large = inputs | self.signature.magnified({name: inputs[name] for name in self._asks})
        with suppress(Fault, Obstacle):
            if not self.step.unmet(large):
                return self._experiment(self.step.compare(large), large).balance().violated
        return False

    def _own(self, inputs: Inputs) -> Inputs:
        return {name: inputs[name] for name in self.step.comparer.asks}

    def _experiment(self, centre: Comparison, inputs: Inputs) -> Experiment:
        """The engine leaves more than rounding in an approximation's quantities."""
        own = self._own(inputs)

        def shaken(shake: Shake) -> Comparison | None:
            with suppress(Fault, Obstacle, InputError):
                return self.step.compare(self.signature.shaken(own, shake))
            return None

        return Experiment(centre, shaken, self.floor(centre) if _has_approx(own) else 0.0)

    def _by_rounding(self, fault: Fault, inputs: Inputs) -> bool:
        """Whether a fault goes away on inputs very near these."""
        asked = {name: inputs[name] for name in self._asks}
        for seed in range(SHAKES if fault.numerical else 0):
            with suppress(Fault, InputError):
                with suppress(Inapplicable):
                    shaken = self.signature.shaken(
                        asked, Shake(COARSE if seed % 2 else FINE, True, seed)
                    )
                    _ = self.step.unmet(shaken) or self.step.compare(shaken)
                return True
        return False

    def _exactly(self, inputs: Inputs, strict: bool) -> Balance | None:
        """With each approximation from mpmath, and every kind of shake."""
        with suppress(Fault, Obstacle):
            inputs = {n: recomputed(v) if isinstance(v, Nystrom) else v for n, v in inputs.items()}
            if not self.step.unmet(inputs):
                return self._experiment(self.step.compare(inputs), inputs).balance(strict)
        return None

    def draw(self, rng: np.random.Generator, limit: int) -> Assignment:
        return Assignment.draw(self.signature, self._asks, rng, limit)

    def weigh(self, case: Assignment) -> Balance | None:
        """Of many entries it takes the tightest that is not an equality, which has a slope."""
        try:
            inputs = case.inputs(self._asks)
        except InputError:
            return None
        try:
            if self.step.unmet(inputs):
                return None
            sides = self.step.compare(inputs)
        except Inapplicable:
            return None
        except Fault as fault:
            self._pass_over(fault, inputs, case)
            return None
        error, excess = self.floor(sides), sides.excess
        if (excess > error).any() and case.smooth:
            error = np.maximum(error, self._experiment(sides, inputs).error(True, shakes=2))
        if len(error) == 1 or sides.identity:
            return sides.balance(error, 0 if len(error) == 1 else None)
        shares = np.where(abs(excess) > error, excess / (sides.size + error), -3)
        return sides.balance(error, int(shares.argmax()))

    def _pass_over(self, fault: Fault, inputs: Inputs, case: Assignment) -> None:
        """Raises instead, unless it is the extremity of the case that made the fault."""
        real = not fault.numerical or (case.typical and not self._by_rounding(fault, inputs))
        if real and not self.lenient:
            raise _blame(fault, inputs, case) from fault.__cause__
        self.faults, self.fault = self.faults + 1, self.fault or _blame(fault, inputs, case)

    def confirm(self, case: Assignment) -> Balance | None:
        inputs = case.inputs(self._asks)
        balance = self._exactly(inputs, strict=True)
        if balance is None or math.isinf(balance.error):
            return None
        return (
            None if balance.violated and case.smooth and self._met_by_rounding(inputs) else balance
        )

    def _met_by_rounding(self, inputs: Inputs) -> bool:
        """Whether the hypotheses are met nowhere nearby, as a determinant of 0 may pass for
        positive. Exact ones, such as x = y, are not either, but they outlast a change of scale."""

        def met(other: Inputs) -> bool:
            with suppress(Fault):
                return self.step.unmet(other) is None
            return False

        nearby = (self.signature.shaken(inputs, Shake(COARSE, True, k)) for k in range(4 * SHAKES))
        scaled = (self.signature.scaled(inputs, 1 - k * FINE) for k in range(SHAKES))
        return not (any(map(met, nearby)) or all(map(met, scaled)))


def _has_approx(inputs: Inputs) -> bool:
    return any(isinstance(value, Nystrom) for value in inputs.values())


def _blame(fault: Fault, inputs: Inputs, case: Assignment | None = None) -> ConjectureError:
    asks = fault.culprit.asks
    code = dict(zip(case.signature.spaces, case.code(), strict=True)) if case else {}
    lines = [
        code[name] if 0 < len(code.get(name, "")) < 400 else f"{name} = {_shown(inputs[name])}"
        for name in asks
    ]
    given = textwrap.indent("\n".join(lines), "    ")
    return ConjectureError(f"{fault}." + f"\nIts inputs were:\n{given}" * bool(asks), inputs)


def _shown(value: object) -> str:
    if isinstance(value, Nystrom):
        return f"an approximation with N = {value.sample.n}, m = {value.m}, r = {value.r}"
    if isinstance(value, np.ndarray) and value.size <= SHOWN_ENTRIES:
        return " ".join(np.array2string(value, precision=4, separator=", ").split())
    return described(value)
