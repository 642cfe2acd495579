"""The conventions that every lesson keeps, as functions of a notebook's dictionary.

A cell's role is a tag; docs/writing-lessons.md describes each. The functions take what either
`json.load` or `nbformat.read` gives.
"""

import re
from dataclasses import dataclass
from typing import Any

Notebook = dict[str, Any]
Cell = dict[str, Any]

PARTS = ("part-question", "part-statement", "part-proof", "part-break-it", "part-summary")
FOLDS = ("hint", "solution")
FOLD = re.compile(r"<details>\n<summary>(.*?)</summary>\n\n(.*?)\n\n</details>", re.DOTALL)
MAIN_EXPLORER = "main-explorer"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@dataclass
class ExerciseCells:
    """One exercise. `attempt` is the code cell that the student fills in; a proof may have none."""

    task: Cell
    attempt: Cell | None = None
    hint: Cell | None = None
    solution: Cell | None = None


def source(cell: Cell) -> str:
    """A cell's text, which a file holds as a list of lines."""
    return "".join(cell["source"])


def tags(cell: Cell) -> list[str]:
    """The roles of a cell."""
    return cell.get("metadata", {}).get("tags", [])


def tagged(nb: Notebook, tag: str) -> list[Cell]:
    """The cells with this role, in order."""
    return [cell for cell in nb["cells"] if tag in tags(cell)]


def slide_type(cell: Cell) -> str | None:
    """`slide` starts a slide, `skip` stays out of the deck, and None continues the slide."""
    return cell.get("metadata", {}).get("slideshow", {}).get("slide_type")


def exercises(nb: Notebook) -> list[ExerciseCells]:
    """Each cell tagged `exercise`, with the attempt, hint and solution that follow it."""
    found: list[ExerciseCells] = []
    for cell in nb["cells"]:
        if "exercise" in tags(cell):
            found.append(ExerciseCells(cell))
        for role in ("attempt", "hint", "solution"):
            if found and role in tags(cell):
                setattr(found[-1], role, cell)
    return found


def folds(cell: Cell) -> list[tuple[str, str]]:
    """The summary and the body of each fold in a Markdown cell, such as a prediction's choices."""
    return FOLD.findall(source(cell))


def python_blocks(cell: Cell) -> str:
    """The fenced Python in a Markdown cell, such as a solution."""
    return "\n".join(re.findall(r"^```python\n(.*?)^```", source(cell), re.DOTALL | re.MULTILINE))


def without_solutions(nb: Notebook) -> None:
    """Remove the solutions, in place. Hints, checks and the answers to predictions stay."""
    nb["cells"] = [cell for cell in nb["cells"] if "solution" not in tags(cell)]
