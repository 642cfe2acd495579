"""What a homework notebook calls: whose numbers these are, the numbers, and the check."""

import os
import sys
from contextlib import redirect_stderr
from pathlib import Path

import numpy as np

from kernelviz.exercises.checking.feedback import Outcome, describe
from kernelviz.homework import catalogue
from kernelviz.homework.setting import Problem

# Autograding names the student and the notebook's folder in these variables.
STUDENT, FOLDER = "KERNELVIZ_STUDENT", "KERNELVIZ_FOLDER"

SHOWN = 16  # an array with more entries is shown by its shape

NO_ID = (
    "You have not given your ID, so these are practice numbers, and not those that you will be "
    "marked on. Type it into the cell at the top, and run the notebook again from there."
)

# Read on import, before the student's code can change the directory.
_folder = Path(os.environ.get(FOLDER) or Path.cwd())
_grading = os.environ.get("NBGRADER_EXECUTION") == "autograde"
_collected = os.environ.get(STUDENT, _folder.parent.name) if _grading else None
_typed = ""


class NoMarks(Exception):
    """nbgrader gives a test cell its points unless it raises."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback through our code."""
        return str(self).splitlines()


def sign_in(student: str | int) -> None:
    """Say whose numbers the notebook shows. In marking, the ID it was collected under decides."""
    global _typed
    _typed = str(student).strip()
    login = os.environ.get("JUPYTERHUB_USER", _typed)
    if _collected and _typed.casefold() != _collected.casefold():
        typed = repr(_typed) if _typed else "no ID"
        print(f"You typed {typed}. This is marked on the numbers of {_collected!r}, who sent it.")
    elif not _collected and _typed and _typed.casefold() != login.casefold():
        print(f"You typed {_typed!r}, but are logged in as {login!r}. Check it.", file=sys.stderr)
    elif student := _whose():
        print(f"The numbers below are those of {student!r}.")


def numbers(assignment: str, key: str) -> list[object]:
    """Show the student's numbers for a problem, and return them in the order of its arguments."""
    problem = _find(key)
    given = problem.challenge.example(problem.seed(assignment, _whose()))
    for name, value in given.items():
        lead = f"{name} = "
        if isinstance(value, np.ndarray) and value.size <= SHOWN:
            print(lead + np.array2string(value, separator=", ", prefix=lead))
        else:
            print(lead + describe(value))
    return list(given.values())


def check(assignment: str, key: str, answer: object) -> None:
    """Call the student's function on her numbers, and raise unless it earns the points."""
    problem = _find(key)
    seed = problem.seed(assignment, _whose())
    with redirect_stderr(sys.stdout):  # nbgrader would take a mere warning for a failure
        feedback = problem.challenge.check(answer, seed)  # type: ignore[arg-type]
    if feedback.message.startswith("NotImplementedError"):
        raise NoMarks(Outcome.UNTRIED.value)
    if not feedback:
        raise NoMarks(repr(feedback))
    print(feedback)


def _whose() -> str:
    if not (_collected or _typed):
        print(NO_ID, file=sys.stderr)
    return _collected or _typed


def _find(key: str) -> Problem:
    module = key.partition(".")[0]
    own = module == catalogue.OWN
    found = (catalogue.of_file(_folder / f"{module}.py") if own else catalogue.of_module(module))[
        key
    ]
    assert isinstance(found, Problem)
    return found
