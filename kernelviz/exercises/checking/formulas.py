"""Exercises with one right answer: compare with it, and recognise the usual mistakes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from kernelviz.exercises.checking.answers import (
    Mistake,
    Shape,
    as_numbers,
    parts,
    shaped,
    size_of,
)
from kernelviz.exercises.checking.attempts import Call, Exercise, Function, copies
from kernelviz.exercises.checking.feedback import (
    Feedback,
    Given,
    Outcome,
    describe,
    describe_inputs,
)
from kernelviz.exercises.checking.watchdog import Watchdog

Case = tuple[Given, object]  # the arguments by name, in order, and the right answer

TRIALS = 200  # a slip that shows on one draw in ten escapes once in 10⁹ checks
TO_RECOGNISE = 30  # a listed mistake is named if it gives the student's values this many times
WRONG_FORM = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


@dataclass(repr=False, eq=False)
class Formula(Exercise[object]):
    """`exercise` explains the fields."""

    view: Function | None
    shape: Callable[..., Shape] | None
    rtol: float

    def _mark(self, calls: Iterator[Call[object]], watchdog: Watchdog) -> Feedback:
        for call in calls:
            try:
                watchdog.run(self._examine, call)
            except Mistake as fault:
                known = self._recognise(chain([call], calls))
                return Feedback(Outcome.WRONG, known or f"{fault}\n{describe_inputs(call.given)}")
        return Feedback(Outcome.CORRECT, "Your function was right on every fresh input.")

    def _examine(self, call: Call[object]) -> None:
        given, answer, value = call
        if self.shape:
            shaped(value, "Your result", self.shape(*given.values()))
        name = "What the check computes from your result" if self.view else "Your result"
        _compare(self._seen(value, given), answer, name, self.rtol)

    def _seen(self, value: object, given: Given) -> object:
        """The part of a value that is compared."""
        if not self.view:
            return value
        try:
            return self.view(_as_arrays(value), *given.values())
        except WRONG_FORM:
            raise Mistake(f"Your result, {describe(value)}, has the wrong form.") from None

    def _recognise(self, calls: Iterator[Call[object]]) -> str | None:
        """The message of the first mistake that gives the student's values."""
        suspects = list(self.mistakes)
        for call in islice(calls, TO_RECOGNISE):
            suspects = [said for said in suspects if self._explains(self.mistakes[said], call)]
            if not suspects:
                return None
        return suspects[0]

    def _explains(self, mistake: Function, call: Call[object]) -> bool:
        given, _, value = call
        try:
            with np.errstate(all="ignore"):
                mistaken = mistake(*copies(given))
                if self.shape:
                    shaped(value, "", np.asarray(mistaken).shape)
                _compare(self._seen(value, given), self._seen(mistaken, given), "", self.rtol)
        except (Mistake, *WRONG_FORM):
            return False
        return True


def exercise(
    mistakes: Mapping[str, Function],
    *,
    view: Function | None = None,
    shape: Callable[..., Shape] | None = None,
    rtol: float = 1e-6,
    trials: int = TRIALS,
) -> Callable[[Callable[[np.random.Generator], Case]], Formula]:
    """Make an exercise of a function `rng -> (arguments by name, right answer)`.

    `mistakes` maps a message to a plausible wrong function. Where several values are right,
    `view(value, *arguments)` gives what they share (Z Zᵀ for features Z), and that is compared with
    the answer; `shape(*arguments)` then gives the shape of the value itself. Arrays agree within
    `rtol` times the answer's largest entry; whole numbers, exactly; tuples, part by part.
    """
    return lambda draw: Formula(draw, mistakes, trials, view, shape, rtol)


def _as_arrays(value: object) -> object:
    """Lists and tuples of numbers as arrays, so that a view need know only those."""
    if as_numbers(value) is not None and not np.isscalar(value):
        return np.asarray(value)
    return tuple(map(_as_arrays, value)) if isinstance(value, tuple | list) else value


def _compare(value: object, answer: object, name: str, rtol: float) -> None:
    """Raise a Mistake that names one difference, if there is any."""
    if isinstance(answer, tuple):
        for count, pair in enumerate(zip(parts(value, len(answer)), answer, strict=True), 1):
            _compare(*pair, f"Part {count} of {name[:1].lower()}{name[1:]}", rtol)
        return
    wanted = as_numbers(answer)
    if wanted is None:
        if not np.array_equal(np.asarray(value, object), np.asarray(answer, object)):
            raise Mistake(f"{name} is {describe(value)}; the answer is {describe(answer)}.")
        return
    got, kind = shaped(value, name, wanted.shape), np.asarray(answer).dtype.kind
    room = 1e-9 if kind in "biu" else rtol * size_of(wanted) + 1e-12
    differs = ~np.isclose(got, wanted, rtol=0, atol=room, equal_nan=True)
    if differs.any():
        if got.shape == got.T.shape and np.allclose(got.T, wanted, rtol=0, atol=room):
            raise Mistake(f"{name} has the right shape, {got.shape}, but it is transposed.")
        at = tuple(np.argwhere(differs)[0].tolist())
        mine, right = _apart(got[at] + 0.0, wanted[at], kind)
        place = f" at {list(at)}" if at else ""
        raise Mistake(f"{name} is {mine}{place}; the answer is {right}.")


def _apart(got: float, wanted: float, kind: str) -> tuple[str, str]:
    """Both numbers, with enough digits to show that they differ."""
    if kind == "b" and got in (0, 1):
        return str(bool(got)), str(bool(wanted))
    digits = next((d for d in range(6, 17) if f"{got:.{d}g}" != f"{wanted:.{d}g}"), 17)
    return f"{got:.{digits}g}", f"{wanted:.{digits}g}"
