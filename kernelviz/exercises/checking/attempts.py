"""What every kind of exercise does: call a student's function on fresh inputs, and survive it."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from kernelviz.exercises.checking.answers import is_blank
from kernelviz.exercises.checking.feedback import (
    Feedback,
    Given,
    Outcome,
    describe_error,
    describe_inputs,
    line_at_fault,
)
from kernelviz.exercises.checking.watchdog import TooLong, TooSlow, Watchdog
from kernelviz.inputs import Seed, as_generator

Function = Callable[..., object]
Key = TypeVar("Key")  # what an answer is marked by: the right value, or a judge

FIRST = 3  # these calls may print, and tell an untouched stub from an attempt


class Call(NamedTuple, Generic[Key]):
    """One call: its arguments, what to mark it by, and what the student's function returned."""

    given: Given
    key: Key
    value: object


class _Ended(Exception):
    """Carries the feedback on a call that did not return."""


@dataclass(repr=False, eq=False)
class Exercise(ABC, Generic[Key]):
    """An exercise with a check. `latest` is the outcome of the last attempt, for the tally."""

    draw: Callable[[np.random.Generator], tuple[Given, Key]]
    mistakes: Mapping[str, Function]
    trials: int
    latest: Outcome = field(default=Outcome.UNTRIED, init=False)

    def check(self, attempt: Function, seed: Seed = None) -> Feedback:
        """Call `attempt` on new random inputs and say how it did. A wrong attempt never raises."""
        feedback = self._try(attempt, as_generator(seed))
        self.latest = feedback.outcome
        return feedback

    def example(self, seed: Seed = 0) -> dict[str, object]:
        """Arguments such as the check hands over, to experiment with: `attempt(**example)`."""
        return dict(self.draw(as_generator(seed))[0])

    @abstractmethod
    def _mark(self, calls: Iterator[Call[Key]], watchdog: Watchdog) -> Feedback:
        """The verdict. Each call is made only when it is asked for."""

    def _try(self, attempt: Function, rng: np.random.Generator) -> Feedback:
        if not callable(attempt):
            return Feedback(Outcome.WRONG, "Pass the function itself, with no brackets after it.")
        try:
            with Watchdog() as watchdog:
                calls = self._run(attempt, rng, watchdog)
                first = list(islice(calls, FIRST))
                if all(is_blank(call.value) for call in first):
                    return Feedback(Outcome.UNTRIED, "Return your answer, and run the cell again.")
                return self._mark(chain(first, calls), watchdog)
        except _Ended as ended:
            return ended.args[0]
        except (TooLong, TooSlow):
            slow = f"It is too slow to be checked on {self.trials} inputs. Find a quicker way."
            return Feedback(Outcome.STOPPED, slow)
        except KeyboardInterrupt as stop:
            return Feedback(Outcome.STOPPED, f"You interrupted it.{line_at_fault(stop, attempt)}")

    def _run(
        self, attempt: Function, rng: np.random.Generator, watchdog: Watchdog
    ) -> Iterator[Call[Key]]:
        for count in range(self.trials):
            given, key = self.draw(rng)
            try:
                with nullcontext() if count < FIRST else redirect_stdout(io.StringIO()):
                    value = watchdog.run(attempt, *copies(given))
            except (Exception, SystemExit, TooLong) as error:
                raise _Ended(_on_failure(error, attempt, given)) from None
            yield Call(given, key, value)


def _on_failure(error: BaseException, attempt: Function, given: Given) -> Feedback:
    where = f"{line_at_fault(error, attempt)}\n{describe_inputs(given)}"
    if isinstance(error, TooLong):
        return Feedback(Outcome.STOPPED, f"It ran for too long. Does every loop end?{where}")
    return Feedback(Outcome.RAISED, f"{describe_error(error)}{where}")


def copies(given: Given) -> list[object]:
    """The arguments, in a form that a function may overwrite."""
    changeable = np.ndarray | list | tuple | dict | set
    return [deepcopy(v) if isinstance(v, changeable) else v for v in given.values()]
