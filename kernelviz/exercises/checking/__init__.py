"""What an author needs to write a lesson's checks; see docs/writing-exercises.md."""

from kernelviz.exercises.checking.answers import Mistake, array, indices, number, require
from kernelviz.exercises.checking.attempts import Exercise
from kernelviz.exercises.checking.challenges import Puzzle, challenge
from kernelviz.exercises.checking.formulas import Case, exercise

__all__ = [
    "Case",
    "Exercise",
    "Mistake",
    "Puzzle",
    "array",
    "challenge",
    "exercise",
    "indices",
    "number",
    "require",
]
