"""Setting a problem: its text, its points, each student's numbers, and the judge of an answer."""

import ast
import hashlib
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.exercises.checking import Puzzle, array, require
from kernelviz.exercises.checking.attempts import Function
from kernelviz.exercises.checking.challenges import Challenge
from kernelviz.inputs import InputError

MakePuzzle = Callable[[np.random.Generator], Puzzle]

TOLERANCE = 1e-4  # relative; the notebook's opening tells the student


@dataclass
class Problem:
    """A challenge that is tried on one set of numbers, the student's own."""

    name: str
    title: str
    task: str
    points: float
    challenge: Challenge
    model: Function | None = None

    def seed(self, assignment: str, student: str) -> int:
        """The same on every machine, and however the ID is capitalised."""
        text = "\n".join([assignment, self.name, student.strip().casefold()])
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:16])

    def solution(self, model: Function) -> Function:
        """Decorates the model answer, which may use only what the notebook's first cell imports."""
        self.model = model
        return model

    def model_body(self) -> str:
        """The model answer's indented lines, without its `def`."""
        if self.model is None:
            return "    raise NotImplementedError"
        source = textwrap.dedent(inspect.getsource(self.model))
        definition = ast.parse(source).body[0]
        assert isinstance(definition, ast.FunctionDef)
        return "\n".join(source.splitlines()[definition.body[0].lineno - 1 :])


@dataclass
class Written:
    """A proof that a person marks. The task's first line is its title."""

    task: str
    points: float
    model: str = ""

    def __post_init__(self) -> None:
        self.title, self.task = _split(self.task, self.points)


def problem(points: float) -> Callable[[MakePuzzle], Problem]:
    """Make a problem of a function `rng -> (the numbers by name, judge)`, as for a `challenge`.

    Its docstring is a title and then the task, in Markdown.
    """

    def make(draw: MakePuzzle) -> Problem:
        title, task = _split(draw.__doc__ or "", points)
        return Problem(draw.__name__, title, task, points, Challenge(draw, {}, trials=1))

    return make


def _split(text: str, points: float) -> tuple[str, str]:
    title, _, task = inspect.cleandoc(text).partition("\n")
    if not task.strip():
        raise InputError("A problem's text is a title, and then the task on further lines.")
    if not 0 < points < np.inf:
        raise InputError(f"A problem's points must be positive; got {points}.")
    return title, task.strip()


def pick(rng: np.random.Generator, low: float, high: float) -> float:
    """A uniform draw with six digits, so that the student is shown the whole of it."""
    return float(f"{rng.uniform(low, high):.6g}")


def agree(value: object, right: ArrayLike, name: str) -> None:
    """For a judge: refuse a value that is not the right one, and give no hint of that one."""
    entries = array(value, name, np.shape(right))
    require(np.allclose(entries, right, TOLERANCE, atol=0), f"{name}: that is not right.")


def reach(found: float, wanted: float, name: str) -> None:
    """For a judge: refuse an answer whose effect is not the one that the task states."""
    close = abs(found - wanted) <= TOLERANCE * abs(wanted)
    require(close, f"With your answer {name} is {found:.6g}, and it should be {wanted:.6g}.")
