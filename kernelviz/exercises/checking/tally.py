"""Which of a lesson's exercises the reader has passed."""

from collections.abc import Mapping
from dataclasses import dataclass

from kernelviz import exercises
from kernelviz.exercises.checking.attempts import Exercise
from kernelviz.exercises.checking.feedback import Outcome, panel
from kernelviz.inputs import InputError

_STANDING = {Outcome.CORRECT: "✓ {}: passed", Outcome.UNTRIED: "○ {}: not tried"}


@dataclass(frozen=True, repr=False)
class Tally:
    """The latest outcome of each exercise, by name. It is true only when all are passed."""

    outcomes: Mapping[str, Outcome]

    @property
    def passed(self) -> list[str]:
        """The names of the exercises that are passed."""
        return [name for name, outcome in self.outcomes.items() if outcome is Outcome.CORRECT]

    def __bool__(self) -> bool:
        return len(self.passed) == len(self.outcomes)

    def __repr__(self) -> str:
        return "".join(self._text())

    def _repr_html_(self) -> str:
        return panel(Outcome.CORRECT if self else Outcome.UNTRIED, *self._text())

    def _text(self) -> tuple[str, str]:
        lines = [_STANDING.get(o, "✗ {}: not yet").format(n) for n, o in self.outcomes.items()]
        again = [] if self else ["Run this cell again after you try one."]
        headline = f"You have passed {len(self.passed)} of {len(self.outcomes)} checked exercises."
        return headline, "\n".join(["", *lines, *again])


def exercises_of(module: str) -> dict[str, Exercise]:
    """The exercises that a module of `kv.exercises` defines, by name and in order."""
    known = [name for name in dir(exercises) if name != "tally"]
    if module not in known:
        raise InputError(f"No lesson's exercises are called {module!r}. Try {', '.join(known)}.")
    loaded = getattr(exercises, module)
    return {
        name: value
        for name, value in vars(loaded).items()
        if isinstance(value, Exercise) and value.draw.__module__ == loaded.__name__
    }


def tally(module: str) -> Tally:
    """How the latest attempt at each exercise of a lesson went, since the kernel started."""
    return Tally({name: found.latest for name, found in exercises_of(module).items()})
