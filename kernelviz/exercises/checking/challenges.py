"""Exercises with many right answers: a judge computes whether the student's is one."""

import inspect
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from kernelviz.exercises.checking.answers import Mistake, parts
from kernelviz.exercises.checking.attempts import Call, Exercise, Function
from kernelviz.exercises.checking.feedback import Feedback, Given, Outcome, describe_inputs
from kernelviz.exercises.checking.watchdog import Watchdog

Criterion = Callable[..., str]
Puzzle = tuple[Given, Criterion]  # the arguments by name, in order, and what judges an answer

TRIALS = 10


class Challenge(Exercise[Criterion]):
    """See `challenge`."""

    def _mark(self, calls: Iterator[Call[Criterion]], watchdog: Watchdog) -> Feedback:
        for given, judge, value in calls:
            try:
                finding = watchdog.run(_hear, judge, value)
            except Mistake as fault:
                return Feedback(Outcome.WRONG, f"{fault}\n{describe_inputs(given)}".strip())
        held = f"It worked on {self.trials} fresh inputs. On the last: " if self.trials > 1 else ""
        return Feedback(Outcome.CORRECT, f"{held}{finding}")


def challenge(
    mistakes: Mapping[str, Function], *, trials: int = TRIALS
) -> Callable[[Callable[[np.random.Generator], Puzzle]], Challenge]:
    """Make an exercise of a function `rng -> (arguments by name, judge)`.

    The judge has a parameter for each thing that the student returns. It reads them with `array`,
    `number` or `indices`, objects with `require`, and returns a sentence on what it found.
    `mistakes` maps some words of an objection to a wrong function that earns it, for the tests.
    """
    return lambda draw: Challenge(draw, mistakes, trials)


def _hear(judge: Criterion, value: object) -> str:
    count = len(inspect.signature(judge).parameters)
    try:
        with np.errstate(all="ignore"):
            finding = judge(*parts(value, count)) if count > 1 else judge(value)
    except (ValueError, ArithmeticError) as error:  # such as a singular matrix, or kv.InputError
        raise Mistake(f"The check cannot compute with your answer: {error}") from None
    if not isinstance(finding, str):
        raise TypeError("A judge returns a sentence, and refuses an answer with `require`.")
    return finding
