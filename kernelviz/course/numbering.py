"""Lessons by their numbers, as the option `--lessons` gives them."""

import re
from pathlib import Path

from kernelviz import course
from kernelviz.inputs import InputError


def number_of(lesson: Path) -> int:
    """The number with which a lesson's file name begins."""
    return int(lesson.name[:2])


def choose(text: str) -> list[Path]:
    """The lessons that "7,8,9", "0,7-9" or "all" names, once each and in reading order."""
    lessons = course.lessons()
    if text.strip() == "all":
        return lessons
    known = {number_of(lesson) for lesson in lessons}
    numbers: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,3})\s*(?:[-–]\s*([0-9]{1,3})\s*)?", part)
        named = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        if not named:
            raise InputError(f"Name the lessons as in 7,8,9 or 7-9, or say all; got {text!r}.")
        numbers.update(named)
    if unknown := numbers - known:
        raise InputError(
            f"There is no lesson {min(unknown)}; they run from {min(known)} to {max(known)}."
        )
    return [lesson for lesson in lessons if number_of(lesson) in numbers]
