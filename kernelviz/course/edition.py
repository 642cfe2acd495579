"""The student edition of a lesson: no solutions, and none of a lecturer's own answers.

`make lab` opens the lessons' source, so a lecturer who solves an exercise saves her answer there.
"""

import re
from collections.abc import Iterator

from kernelviz.course.cells import (
    Cell,
    Notebook,
    python_blocks,
    source,
    tagged,
    tags,
    without_solutions,
)

MARK = "kernelviz_edition"  # in the notebook's metadata, so that a copy of the file has it too

_ROLES = {"exercise", "attempt", "hint", "solution"}
_CHECK = re.compile(r"\bexercises\.(\w+\.(\w+))\.check\(\s*(\w*)")
_DEFINITION = re.compile(r"^[ \t]*(?:def (\w+)\(|(\w+) *= *lambda\b)", re.MULTILINE)


def make_student_edition(nb: Notebook) -> list[str]:
    """Change the notebook in place, and return a note on each surprise.

    Hints, checks and the replies to predictions stay.
    """
    groups = _exercises(nb)
    inside = {id(cell) for group in groups for cell in group}
    lesson = [cell for cell in nb["cells"] if id(cell) not in inside]
    added = [cell for group in groups for cell in _added_to(group)]
    attempts = [cell for group in groups for cell in _attempt_of(group)]
    work = "\n".join(map(source, attempts + added))
    notes = [note for group in groups for note in _blank(group)]
    asked = _defined("\n".join(map(source, attempts))) | {c[3] for c in _CHECK.finditer(work)}
    added += [cell for cell in lesson if _answers(cell, asked)]
    added += _helpers(work, _without(nb["cells"], added))

    nb["cells"] = _without(nb["cells"], added)
    without_solutions(nb)
    for cell in attempts + [cell for cell in lesson if "exercises.tally(" in source(cell)]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    nb["metadata"][MARK] = "student"
    return notes + [f"left out the added cell {_title(c)}" for c in added if source(c).strip()]


def holds_answers(nb: Notebook) -> bool:
    """Whether somebody has written in an attempt."""
    attempts = map(source, tagged(nb, "attempt"))
    return any(written.split() != _stub(written, "").split() for written in attempts)


def _exercises(nb: Notebook) -> list[list[Cell]]:
    """The cells of each exercise, from its task to its solution, with any added among them."""
    groups: list[list[Cell]] = []
    is_open = False
    for cell in nb["cells"]:
        if "exercise" in tags(cell):
            groups.append([])
            is_open = True
        if is_open:
            groups[-1].append(cell)
            is_open = "solution" not in tags(cell)
    for group in groups:  # one with no solution has run on into the lesson
        while not _ROLES & set(tags(group[-1])):
            group.pop()
    return groups


def _without(cells: list[Cell], unwanted: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if not any(cell is other for other in unwanted)]


def _attempt_of(group: list[Cell]) -> list[Cell]:
    """The first attempt, if there is any: a cell that was split or copied hands its tag on."""
    return [cell for cell in group if "attempt" in tags(cell)][:1]


def _added_to(group: list[Cell]) -> list[Cell]:
    unfixed = [cell for cell in group if not (_ROLES - {"attempt"}) & set(tags(cell))]
    return _without(unfixed, _attempt_of(group))


def _blank(group: list[Cell]) -> Iterator[str]:
    """Write the exercise's stub afresh, with a note if it cannot be whole."""
    for attempt in _attempt_of(group):
        written = "\n".join(map(source, [attempt, *_added_to(group)]))
        attempt["source"] = _stub(written, python_blocks(group[-1]))
        if not _CHECK.search(written):
            yield f"{_title(group[0])} has lost the line that calls its check"


def _stub(written: str, solution: str) -> str:
    """An untouched attempt. Its first line is the solution's, which nobody has reason to edit."""
    check = _CHECK.search(written)
    headers = dict(re.findall(r"^def (\w+)(\(.*?\)):", solution or written, re.MULTILINE))
    likely = [name for name in (check.groups()[1:] if check else ()) if name in headers]
    name = [*likely, *reversed(headers), "answer"][0]
    stub = f"def {name}{headers.get(name, '(*arguments)')}:\n    return ..."
    return f"{stub}\n\n\nkv.exercises.{check[1]}.check({name})" if check else stub


def _defined(text: str) -> set[str]:
    return {function or variable for function, variable in _DEFINITION.findall(text)}


def _answers(cell: Cell, names: set[str]) -> bool:
    """Whether a cell outside the exercises calls a check, or defines what one asks for."""
    checks = cell["cell_type"] == "code" and _CHECK.search(source(cell))
    return bool(checks or "attempt" in tags(cell) or _defined(source(cell)) & names)


def _helpers(work: str, cells: list[Cell]) -> list[Cell]:
    """The code cells that define functions which the work calls, and nothing else mentions."""
    found = []
    for cell in cells:
        defined = _defined(source(cell)) if cell["cell_type"] == "code" else set()
        if defined & _called(work) and not _ROLES & set(tags(cell)):
            rest = " ".join(map(source, _without(cells, [cell])))
            used = _called(rest) | set(re.findall(r"`(\w+)`", rest)) | _shown_by(cell)
            if not defined & used:
                found.append(cell)
    return found


def _shown_by(cell: Cell) -> set[str]:
    """The functions that a cell calls outside any definition."""
    return _called("\n".join(re.findall(r"^\S.*", source(cell), re.MULTILINE)))


def _called(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])(?<!def )(\w+)\(", text))


def _title(cell: Cell) -> str:
    return repr(source(cell).strip().partition("\n")[0].lstrip("# ")[:50])
