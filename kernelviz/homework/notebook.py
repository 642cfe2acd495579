"""An assignment's notebook, with the model answers that nbgrader removes on release."""

from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode

from kernelviz.homework.catalogue import MODULES, Problems
from kernelviz.homework.setting import TOLERANCE, Problem, Written

MARK = "kernelviz_homework"  # in the notebook's metadata

OPENING = """\
# Homework: {name}

Your numbers are made from your ID, so they are not your neighbour's. **Type your ID below before
you start.** You are marked on the numbers of the ID that you hand in under, whatever you type.

- Answer by completing a function. It may compute the answer from its arguments, or return values
  that you found on paper or in cells of your own. It may compute for 3 seconds.
- The check below each answer is the one that marks it, and you may run it as often as you like.
  A number must be right to {tolerance:.2%}, so give six digits.
- Write each proof in the cell provided. A person marks it.
- Before you hand in, choose *Restart Kernel and Run All Cells*, and read the checks. No cell may
  take 30 seconds. Keep the file's name.

The kernel is the Gaussian with $\\sigma = 1$ unless we say otherwise, and rows count from 0.
`gaussian(x)` gives $K$, `gaussian(x, y)` a cross matrix, and `nystrom(K, landmarks, r)` gives
$\\hat K_r$; leave out `r` to keep the whole rank."""

IMPORTS = """\
import numpy as np
from numpy.linalg import eigh, eigvalsh, norm, solve

from kernelviz.homework import gaussian, nystrom"""

# Each locked cell imports afresh, so that no name of the student's can hide the check.
CALL = "import kernelviz.homework\n\n{}kernelviz.homework.{}"


def write(name: str, problems: Problems) -> NotebookNode:
    """The notebook of the assignment with this name."""
    opening = OPENING.format(name=name, tolerance=TOLERANCE)
    cells = [
        _cell("markdown", "opening", opening),
        _cell("code", "imports", IMPORTS),
        nbformat.v4.new_code_cell(CALL.format("", 'sign_in("")  # your ID, in quotes'), id="id"),
    ]
    lessons = {module: f"lesson {number}, " for number, module in MODULES.items()}
    for count, (key, problem) in enumerate(problems.items(), start=1):
        about = f"{lessons.get(key.partition('.')[0], '')}{problem.points:g} points"
        task = f"## Problem {count}. {problem.title}\n\n*{about.capitalize()}.* {problem.task}"
        cells.append(_cell("markdown", f"{key}-task", task))
        cells += _proof(key, problem) if isinstance(problem, Written) else _code(name, key, problem)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel, MARK: True})


def _code(assignment: str, key: str, problem: Problem) -> Iterator[NotebookNode]:
    names, which = ", ".join(problem.challenge.example()), f'"{assignment}", "{key}"'
    body = f"    ### BEGIN SOLUTION\n{problem.model_body()}\n    ### END SOLUTION"
    check = CALL.format("", f"check({which}, {problem.name})")
    targets = f"{names} = " if "," in names else f"[{names}] = "
    yield _cell("code", f"{key}-numbers", CALL.format(targets, f"numbers({which})"))
    yield _cell("code", f"{key}-answer", f"def {problem.name}({names}):\n{body}", answer=True)
    test = _cell("code", key, check, points=problem.points)
    test.metadata.tags = ["raises-exception"]  # so that Run All goes on past an unsolved problem
    yield test


def _proof(key: str, problem: Written) -> Iterator[NotebookNode]:
    model = " ".join(problem.model.split()) or "A model answer may go here."
    yield _cell("markdown", key, model, answer=True, points=problem.points)


def _cell(
    kind: str, key: str, source: str, *, answer: bool = False, points: float = 0
) -> NotebookNode:
    key = key.replace(".", "-")
    role = {"grade": points > 0, "solution": answer, "locked": not answer, "task": False}
    marks = {"points": points} if points else {}
    metadata = {"nbgrader": {"schema_version": 3, "grade_id": key, **role, **marks}}
    new = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
    return new(source, id=key[-64:], metadata=metadata)
