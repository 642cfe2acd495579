"""Copy the lessons into a reader's folder, and later their corrections, losing no work.

The folder keeps a record of the digests of all that was delivered to it. A file whose digest is
on record is ours to replace; any other file is the reader's. A student edition has a mark
too, which lists its lessons' numbers, or is empty if it is to have them all.
"""

import hashlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

import nbformat

from kernelviz import course
from kernelviz.course import edition
from kernelviz.course.cells import Notebook, tagged
from kernelviz.course.numbering import number_of
from kernelviz.inputs import InputError
from kernelviz.saving import save

RECORD = ".kernelviz-delivered"
STUDENT_MARK = ".kernelviz-student-edition"


def deliver(folder: Path, *, student: bool = False, only: list[Path] | None = None) -> list[str]:
    """Bring the lessons in `folder` up to date, and say what was done, a line for each change.

    With `student`, the lessons go without their solutions, now and in all later deliveries; with
    `only` too, the folder holds just those lessons, until another choice is made.
    """
    if folder.resolve() == course.LESSONS:
        if student:
            raise InputError(f"{folder} holds the lessons' source; choose any other folder.")
        return []
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a folder, new or existing.")
    folder.mkdir(parents=True, exist_ok=True)
    if student or _is_student_edition(folder):
        changes = list(_deliver_student_edition(folder, only or _choice(folder)))
    else:
        changes = [_deliver_one(path.read_bytes(), folder / path.name) for path in course.lessons()]
    changes.append(_deliver_one(course.DECK_STYLE.read_bytes(), folder / course.DECK_STYLE.name))
    return [change for change in changes if change]


def lessons_in(folder: Path) -> list[Path]:
    """The lessons of which the folder has a copy, changed or not."""
    return [lesson for lesson in course.lessons() if (folder / lesson.name).exists()]


def giveaways(folder: Path) -> Iterator[str]:
    """A line for each notebook here, or Jupyter's checkpoint of one, not fit to hand out."""
    for path in sorted([*folder.glob("*.ipynb"), *folder.glob(".ipynb_checkpoints/*.ipynb")]):
        notebook = _read(path)
        if tagged(notebook, "solution"):
            yield f"{path.relative_to(folder)} still holds solutions"
        elif edition.holds_answers(notebook):
            yield f"{path.relative_to(folder)} holds answers to its exercises"


def _read(path: Path) -> Notebook:
    """A reader's notebook. One that is damaged tells us nothing, and is hers to keep."""
    empty: Notebook = {"cells": [], "metadata": {}}
    try:
        return empty | json.loads(path.read_bytes())
    except (OSError, ValueError, TypeError):
        return empty


def _is_student_edition(folder: Path) -> bool:
    """By its mark, or else by its lessons, since `cp handout/* mine` copies no hidden file."""
    if (folder / STUDENT_MARK).exists():
        return True
    has_exercises = False
    for lesson in lessons_in(folder):
        notebook = _read(folder / lesson.name)
        if tagged(notebook, "solution"):
            return False
        has_exercises |= bool(tagged(notebook, "exercise"))
    return has_exercises


def _choice(folder: Path) -> list[Path]:
    """The lessons chosen for this folder, with any that were copied into it from a handout."""
    mark, present = folder / STUDENT_MARK, lessons_in(folder)
    if not mark.exists():
        marked = (edition.MARK in _read(folder / lesson.name)["metadata"] for lesson in present)
        return present if present and all(marked) else course.lessons()
    numbers = mark.read_bytes().split()
    listed = (path for path in course.lessons() if b"%d" % number_of(path) in numbers)
    return sorted({*listed, *present}) if numbers else course.lessons()


def _deliver_student_edition(folder: Path, chosen: list[Path]) -> Iterator[str | None]:
    others = [lesson for lesson in course.lessons() if lesson not in chosen]
    numbers = " ".join(str(number_of(lesson)) for lesson in chosen) if others else ""
    save(folder / STUDENT_MARK, numbers.encode())
    for lesson in chosen:
        notebook = nbformat.read(lesson, as_version=4)
        notes = edition.make_student_edition(notebook)
        if change := _deliver_one(
            (nbformat.writes(notebook) + "\n").encode(), folder / lesson.name
        ):
            yield "\n  ".join([change, *notes])
    yield from (_withdraw(folder / lesson.name) for lesson in others)


def _withdraw(target: Path) -> str | None:
    if not target.exists():
        return None
    if not _was_delivered(target.read_bytes(), target.parent):
        return f"Kept your {target.name}, though it is not among the chosen lessons"
    target.unlink()
    return f"Removed {target.name}, which you had not changed"


def _deliver_one(content: bytes, target: Path) -> str | None:
    if not target.exists():
        _write(content, target)
        return f"Copied {target.name}"
    present = target.read_bytes()
    if present == content:
        _record(content, target.parent)  # it may have been copied here by hand
        return None
    if _was_delivered(present, target.parent):
        _write(content, target)
        return f"Updated {target.name}, which you had not changed"
    if _was_delivered(content, target.parent):
        return None
    beside = _free_name(target)
    _write(content, beside)
    return f"Kept your {target.name}; the new version is {beside.name}"


def _free_name(target: Path) -> Path:
    names = (target.with_stem(f"{target.stem}-v{version}") for version in itertools.count(2))
    return next(name for name in names if not name.exists())


def _was_delivered(content: bytes, folder: Path) -> bool:
    record = folder / RECORD
    return record.exists() and _digest(content) in record.read_bytes().split()


def _write(content: bytes, target: Path) -> None:
    if target.is_symlink():  # what it points to, such as the lesson's source, is not ours
        target.unlink()
    save(target, content)
    _record(content, target.parent)


def _record(content: bytes, folder: Path) -> None:
    if not _was_delivered(content, folder):
        with (folder / RECORD).open("ab") as record:
            record.write(_digest(content) + b"\n")


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
