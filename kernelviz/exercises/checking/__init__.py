"""Try a student's function on fresh inputs, and recognise the usual mistakes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from kernelviz.exercises.checking.feedback import (
    Feedback,
    Outcome,
    describe,
    describe_error,
    describe_inputs,
)
from kernelviz.inputs import Seed, as_generator

Given = dict[str, Any]
Case = tuple[Given, Any]  # the arguments by name, in order, and the right answer
CaseMaker = Callable[[np.random.Generator], Case]
Function = Callable[..., Any]

TRIALS = 5
SPARE_DRAWS = 100


class Mistake(Exception):
    """Raised by a `view` that can see what is wrong; the student reads its message."""


@dataclass(frozen=True, repr=False)
class Exercise:
    """A computing exercise; `exercise` explains the fields."""

    draw: CaseMaker
    mistakes: Mapping[str, Function]
    view: Function | None
    rtol: float

    def check(self, attempt: Function, seed: Seed = None) -> Feedback:
        """Call `attempt` on new random inputs and say how it did. A wrong attempt never raises."""
        if not callable(attempt):
            return Feedback(Outcome.WRONG, "Pass the function itself, with no brackets after it.")
        cases = self._cases(as_generator(seed))
        values = []
        for given, _ in cases:
            try:
                values.append(attempt(*_copies(given)))
            except Exception as error:
                report = f"{describe_error(error)}\n{describe_inputs(given)}"
                return Feedback(Outcome.RAISED, report)
        if all(map(_is_blank, values)):
            return Feedback(Outcome.UNTRIED, "Return your answer, and run the cell again.")
        return self._judge(values, cases)

    def _cases(self, rng: np.random.Generator) -> list[Case]:
        """A few draws, and one more for each known mistake that those would let through."""
        cases = [self.draw(rng) for _ in range(TRIALS)]
        for mistake in self.mistakes.values():
            if not any(self._exposes(case, mistake) for case in cases):
                spare = (self.draw(rng) for _ in range(SPARE_DRAWS))
                cases += islice((case for case in spare if self._exposes(case, mistake)), 1)
        return cases

    def _exposes(self, case: Case, mistake: Function) -> bool:
        given, answer = case
        try:
            return not _agree(self._seen(mistake(*_copies(given)), given), answer, self.rtol)
        except Mistake:
            return True

    def _judge(self, values: list[Any], cases: list[Case]) -> Feedback:
        for value, (given, answer) in zip(values, cases, strict=True):
            try:
                seen = self._seen(value, given)
            except Mistake as mistake:
                return Feedback(Outcome.WRONG, str(mistake))
            if not _agree(seen, answer, self.rtol):
                unknown = f"{self._difference(value, answer)} {describe_inputs(given)}"
                return Feedback(Outcome.WRONG, self._known_mistake(values, cases) or unknown)
        return Feedback(Outcome.CORRECT, "Your function was right on every fresh input.")

    def _seen(self, value: Any, given: Given) -> Any:
        """The part of a value that is compared; None if it has the wrong form to be viewed."""
        try:
            return self.view(value, *given.values()) if self.view else value
        except (TypeError, ValueError, IndexError, AttributeError):
            return None

    def _known_mistake(self, values: list[Any], cases: list[Case]) -> str | None:
        """The message of the first mistake that gives the student's values in every trial."""
        trials = [(value, given) for value, (given, _) in zip(values, cases, strict=True)]
        for message, mistake in self.mistakes.items():
            if all(self._explains(mistake, *trial) for trial in trials):
                return message
        return None

    def _explains(self, mistake: Function, value: Any, given: Given) -> bool:
        try:
            mistaken = self._seen(mistake(*_copies(given)), given)
            return _agree(self._seen(value, given), mistaken, self.rtol)
        except Mistake:
            return False

    def _difference(self, value: Any, answer: Any) -> str:
        got = f"Your function returned {describe(value)}"
        if self.view:
            return f"{got}, which does not do what the exercise asks."
        if describe(value) == describe(answer):
            return f"{got}: the right form, but not the right values."
        return f"{got}; the answer is {describe(answer)}."


def exercise(
    mistakes: Mapping[str, Function], *, view: Function | None = None, rtol: float = 1e-6
) -> Callable[[CaseMaker], Exercise]:
    """Make an exercise of a function `rng -> (arguments by name, right answer)`.

    `mistakes` maps a message to a plausible wrong function. Where several values are right,
    `view(value, *arguments)` gives what they share (Z Zᵀ for features Z), and that is compared with
    the answer. Arrays agree within `rtol` times the answer's largest entry; tuples, part by part.
    """
    return lambda draw: Exercise(draw, mistakes, view, rtol)


def _copies(given: Given) -> list[Any]:
    return [value.copy() if isinstance(value, np.ndarray) else value for value in given.values()]


def _is_blank(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_blank, value))
    return value is None or value is Ellipsis


def _agree(value: Any, answer: Any, rtol: float) -> bool:
    if isinstance(answer, tuple):
        same_form = isinstance(value, tuple | list) and len(value) == len(answer)
        return same_form and all(_agree(v, a, rtol) for v, a in zip(value, answer, strict=True))
    if isinstance(answer, str):
        return isinstance(value, str) and value == answer
    try:
        got, wanted = np.asarray(value, dtype=complex), np.asarray(answer, dtype=complex)
    except (TypeError, ValueError, OverflowError):
        return False
    scale = abs(wanted[np.isfinite(wanted)]).max(initial=0)
    return got.shape == wanted.shape and np.allclose(got, wanted, rtol=0, atol=rtol * scale + 1e-12)
