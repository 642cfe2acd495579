"""Graded homework on nbgrader: what its notebooks call, and what a problem's author needs.

See docs/grading.md. Only `folder` and `preprocessors` import nbgrader; a student does not need it.
"""

from kernelviz.exercises.checking import Puzzle, array, indices, number, require
from kernelviz.homework.dense import gaussian, nystrom
from kernelviz.homework.setting import Written, agree, pick, problem, reach
from kernelviz.homework.student import check, numbers, sign_in

__all__ = [
    "Puzzle",
    "Written",
    "agree",
    "array",
    "check",
    "gaussian",
    "indices",
    "number",
    "numbers",
    "nystrom",
    "pick",
    "problem",
    "reach",
    "require",
    "sign_in",
]
