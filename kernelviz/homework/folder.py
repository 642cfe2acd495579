"""Add an assignment to the folder of an nbgrader course, and overwrite nothing."""

import contextlib
import re
from pathlib import Path

import nbformat
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import PyFileConfigLoader

from kernelviz.homework import catalogue, notebook
from kernelviz.homework.setting import Problem
from kernelviz.inputs import InputError
from kernelviz.saving import save

CONFIG = "nbgrader_config.py"
NEW_COURSE = """\
c = get_config()
c.CourseDirectory.course_id = "{}"
# c.Exchange.root = "/a/folder/that/every/student/can/write/to"
"""
SETTINGS = """
# For kernelviz's notebooks only: a lost cell or a dead kernel costs no other answer its marks.
import kernelviz.homework.preprocessors

kernelviz.homework.preprocessors.configure(get_config())
"""


def add_assignment(
    folder: Path, name: str, lessons: list[int], own: Path | None = None
) -> tuple[Path, catalogue.Problems]:
    """Set these lessons' problems and those in the file `own`. Return the notebook and them."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise InputError(f"--name takes up to 64 letters, digits, - and _; got {name!r}.")
    problems: catalogue.Problems = {}
    for lesson in filter(catalogue.MODULES.__contains__, lessons):
        problems |= catalogue.of_module(catalogue.MODULES[lesson])
    files = {}
    if own:
        files[f"{catalogue.OWN}.py"] = own.read_bytes()
        problems |= _own_problems(own, problems)
    if not problems:
        raise InputError("That sets no problems: give --lessons from 1 to 15, or --add.")
    files[f"{name}.ipynb"] = (nbformat.writes(notebook.write(name, problems)) + "\n").encode()

    source = _source_folder(folder, name)
    there = {path.name: path for path in source.glob("[!.]*") if path.is_file()}
    if there and any(n not in there or there[n].read_bytes() != new for n, new in files.items()):
        raise InputError(
            f"{source} holds another assignment, or one that you have edited. "
            "Give another --name, or move that folder away."
        )
    source.mkdir(parents=True, exist_ok=True)
    _configure(folder)
    for file in files.keys() - there.keys():
        save(source / file, files[file])
    return source / f"{name}.ipynb", problems


def _own_problems(path: Path, ours: catalogue.Problems) -> catalogue.Problems:
    """Each is drawn twice here, so that its author meets a fault before her students do."""
    try:
        found = catalogue.of_file(path)
        drawn = [p for p in found.values() if isinstance(p, Problem)]
        unsteady = [p.name for p in drawn if len({repr(p.challenge.example()) for _ in "12"}) > 1]
    except Exception as error:
        raise InputError(f"{path} stopped with {type(error).__name__}: {error}") from error
    if not found:
        raise InputError(f"{path} defines no problem.")
    if any(problem.model for problem in found.values()):
        raise InputError(f"Students get a copy of {path}, so put model answers in the notebook.")
    if unsteady:
        raise InputError(f"{unsteady[0]} must take all its random numbers from its `rng`.")
    taken = {key.partition(".")[2] for key in ours}
    for key in found:
        name = key.partition(".")[2]
        if not name.isascii() or (name in taken and isinstance(found[key], Problem)):
            raise InputError(f"Rename {name}: a problem needs a name of its own, in ASCII.")
    return found


def _source_folder(folder: Path, name: str) -> Path:
    """Where nbgrader will look, which an existing course's settings may have changed."""
    if not (folder / CONFIG).exists():
        return folder / "source" / name
    with contextlib.chdir(folder):
        try:
            course = CourseDirectory(config=PyFileConfigLoader(CONFIG, ".").load_config())
        except Exception as error:
            raise InputError(f"{folder / CONFIG} cannot be read: {error}") from error
        return Path(course.format_path(course.source_directory, ".", name))


def _configure(folder: Path) -> None:
    path = folder / CONFIG
    course_id = re.sub(r"[^\w-]", "_", folder.resolve().name)
    text = path.read_bytes() if path.exists() else NEW_COURSE.format(course_id).encode()
    if b"kernelviz.homework.preprocessors" not in text:
        save(path, text + SETTINGS.encode())
