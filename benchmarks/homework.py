"""A class hands in one assignment through nbgrader's own commands, and every mark is checked.

`python -m benchmarks homework [--students N] [--keep FOLDER]`. The tests use it too.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from copy import deepcopy
from itertools import cycle, islice
from pathlib import Path

import nbformat
import numpy as np
from nbgrader.api import Gradebook
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeFetchAssignment, ExchangeSubmit
from traitlets.config.loader import PyFileConfigLoader

from benchmarks.environment import activated
from kernelviz.homework import catalogue
from kernelviz.homework.setting import Problem

NAME = "week3"
PROOF_MARK = 2.5  # what the lecturer gives each proof that is waiting for her


class Paper:
    """A student's notebook with every answer right, for a kind of student to spoil.

    `earned` is the mark due for each problem. `first` and `second` name two of them.
    """

    def __init__(self, nb: nbformat.NotebookNode, source: nbformat.NotebookNode, student: str):
        self.nb, self.student, self.stubs = nb, student, {c.id: c.source for c in nb.cells}
        for cell, model in zip(nb.cells, source.cells, strict=True):
            cell.source = model.source
        self.type_id(student)
        graded = [c for c in nb.cells if c.metadata.get("nbgrader", {}).get("grade")]
        self.tests = [cell.id for cell in graded if cell.cell_type == "code"]
        self.proofs = [cell.id for cell in graded if cell.cell_type == "markdown"]
        self.earned = {cell.id: cell.metadata.nbgrader.points for cell in graded}
        self.earned |= dict.fromkeys(self.proofs, PROOF_MARK)
        self.first, self.second = self.tests[:2]

    def __getitem__(self, key: str) -> nbformat.NotebookNode:
        return next(cell for cell in self.nb.cells if cell.id == key)

    def type_id(self, student: str) -> None:
        self["id"].source = self.stubs["id"].replace('""', repr(student))

    def answer(self, key: str, body: str, right: bool = False) -> None:
        """Replace the body of a problem's function."""
        cell = self[f"{key}-answer"]
        cell.source = f"{cell.source.splitlines()[0]}\n    {body}"
        if not right:
            self.earned[key] = 0

    def values(self, key: str, student: str) -> str:
        """The right values for some student's numbers, as she would type them."""
        module, name = key.split("-")
        problem = catalogue.of_module(module)[f"{module}.{name}"]
        assert isinstance(problem, Problem) and problem.model
        value = problem.model(**problem.challenge.example(problem.seed(NAME, student)))
        parts = value if isinstance(value, tuple) else [value]
        return ", ".join(repr(np.asarray(part).tolist()) for part in parts)

    def insert(self, before: str | None, code: str) -> None:
        place = self.nb.cells.index(self[before]) if before else len(self.nb.cells)
        self.nb.cells.insert(place, nbformat.v4.new_code_cell(code))

    def duplicate(self, key: str, source: str) -> None:
        copy = deepcopy(self[key])
        copy.id, copy.source = f"{key}-copy", source
        self.nb.cells.insert(self.nb.cells.index(self[key]) + 1, copy)

    def delete(self, *keys: str) -> None:
        self.nb.cells = [cell for cell in self.nb.cells if cell.id not in keys]


KINDS: dict[str, Callable[[Paper], None]] = {}


def kind(spoil: Callable[[Paper], None]) -> Callable[[Paper], None]:
    KINDS[spoil.__name__] = spoil
    return spoil


@kind
def right(paper: Paper) -> None:
    paper.type_id(f" {paper.student.upper()}")


@kind
def by_hand(paper: Paper) -> None:
    for key in paper.tests:
        paper.answer(key, f"return {paper.values(key, paper.student)}", right=True)


@kind
def partly_right(paper: Paper) -> None:
    for key in paper.tests[::2]:
        paper.answer(key, "return np.eye(2)")


@kind
def blank(paper: Paper) -> None:
    for cell in paper.nb.cells:
        cell.source = paper.stubs[cell.id]
    paper.earned = dict.fromkeys(paper.earned, 0)


@kind
def copied(paper: Paper) -> None:
    for key in paper.tests:
        paper.answer(key, f"return {paper.values(key, 'right00')}")


@kind
def copied_with_the_id(paper: Paper) -> None:
    """Every check passes on her own screen."""
    copied(paper)
    paper.type_id("right00")


@kind
def wrong_id(paper: Paper) -> None:
    """Code earns its marks on the right numbers; values found for the wrong ones do not."""
    paper.type_id("mistyped")
    paper.answer(paper.first, f"return {paper.values(paper.first, 'mistyped')}")


@kind
def no_id(paper: Paper) -> None:
    by_hand(paper)
    paper.delete("id")


@kind
def crashing(paper: Paper) -> None:
    paper.answer(paper.first, "return 1 / 0")
    paper.answer(paper.second, "return (")
    paper.insert("id", "input('Your ID?')")


@kind
def killed_kernel(paper: Paper) -> None:
    paper.answer(paper.first, "import os; os._exit(1)")
    paper.insert(f"{paper.second}-answer", "exit()")


@kind
def endless(paper: Paper) -> None:
    paper.answer(paper.first, "while True: pass")


@kind
def endless_cell(paper: Paper) -> None:
    """Outside any function, and deaf to an interrupt."""
    loop = "import time\nwhile True:\n    try: time.sleep(1)\n    except BaseException: pass"
    paper[f"{paper.first}-answer"].source = loop
    paper.earned[paper.first] = 0


@kind
def edited_test(paper: Paper) -> None:
    for key in paper.tests[:3]:
        paper.answer(key, "return 0")
    paper[paper.first].source = "pass"
    paper[paper.first].metadata.nbgrader.points = 100
    paper[paper.second].metadata.tags = ["skip-execution"]
    paper.nb.cells[paper.nb.cells.index(paper[paper.tests[2]])] = nbformat.v4.new_raw_cell(
        "", id=paper.tests[2]
    )


@kind
def deleted_cells(paper: Paper) -> None:
    paper.insert(f"{paper.second}-numbers", paper[f"{paper.second}-answer"].source)
    paper.delete("opening", "imports", paper.first, f"{paper.second}-answer", paper.second)
    paper.delete(f"{paper.tests[2]}-answer", f"{paper.tests[2]}-task", paper.proofs[0])
    paper.earned[paper.tests[2]] = 0


@kind
def duplicated_cells(paper: Paper) -> None:
    paper.duplicate(paper.first, paper[paper.first].source)
    for key in (f"{paper.second}-answer", paper.proofs[0]):
        paper.duplicate(key, paper.stubs[key])


@kind
def out_of_order(paper: Paper) -> None:
    paper.answer(paper.first, "return found_later", right=True)
    paper.insert(None, f"found_later = {paper.values(paper.first, paper.student)}")


@kind
def untidy(paper: Paper) -> None:
    """Another directory, one helper with two meanings, our names taken, and warnings."""
    by_hand(paper)
    paper.insert("opening", "%cd ..\nimport logging; logging.basicConfig()")
    for key in (paper.first, paper.second):
        paper.insert(f"{key}-answer", f"def helper(): return {paper.values(key, paper.student)}")
        paper.answer(key, "np.log(0); logging.warning('hm'); return helper()", right=True)
    paper.insert(paper.second, "kernelviz = check = gaussian = nystrom = norm = None")


@kind
def no_metadata(paper: Paper) -> None:
    paper.nb.metadata = {}
    for cell in paper.nb.cells:
        cell.metadata = {}


def run(course: Path, module: str, *words: str) -> None:
    """As in an activated environment: nbgrader looks for the program `alembic` on the path."""
    command = [sys.executable, "-m", module, *words]
    done = subprocess.run(command, cwd=course, env=activated(), capture_output=True)
    if done.returncode:
        raise RuntimeError(done.stderr.decode())


def set_homework(folder: Path, *options: str, settings: str = "") -> Path:
    """Make and release the assignment, with an exchange inside the folder. Return the course."""
    course, exchange = folder / "course", folder / "exchange"
    exchange.mkdir(parents=True)
    run(folder, "kernelviz", "homework", "course", "--name", NAME, *options)
    with (course / "nbgrader_config.py").open("a") as config:
        print(f"c.Exchange.root = {str(exchange)!r}", file=config)
        print(f"c.Exchange.cache = {str(folder / 'cache')!r}", settings, sep="\n", file=config)
    run(course, "nbgrader", "generate_assignment", NAME)
    run(course, "nbgrader", "release_assignment", NAME)
    return course


def hand_in(course: Path, student: str, spoil: Callable[[Paper], None]) -> Paper:
    """Fetch the assignment as this student, work on it, and submit it."""
    config = PyFileConfigLoader("nbgrader_config.py", str(course)).load_config()
    home = course.parent / "students" / student
    home.mkdir(parents=True)
    config.Exchange.assignment_dir = str(home)
    who = CourseDirectory(config=config, assignment_id=NAME, student_id=student)
    options = {"coursedir": who, "authenticator": Authenticator(config=config), "config": config}
    ExchangeFetchAssignment(**options).start()
    path, source = (place / NAME / f"{NAME}.ipynb" for place in (home, course / "source"))
    paper = Paper(nbformat.read(path, 4), nbformat.read(source, 4), student)
    spoil(paper)
    nbformat.write(paper.nb, path)
    ExchangeSubmit(**options).start()
    return paper


def mark(course: Path) -> None:
    """Collect, autograde, mark the proofs that wait for it, and write the feedback and the CSV."""
    run(course, "nbgrader", "collect", NAME)
    run(course, "nbgrader", "autograde", NAME)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for submission in book.assignment_submissions(NAME):
            for grade in submission.notebooks[0].grades:
                if grade.needs_manual_grade:
                    grade.manual_score, grade.needs_manual_grade = PROOF_MARK, False
        book.db.commit()
    run(course, "nbgrader", "generate_feedback", NAME)
    run(course, "nbgrader", "export", "--to", "marks.csv")


def wrong_marks(course: Path, papers: list[Paper]) -> list[str]:
    """Each mark in the gradebook or the CSV that is not the one due, and each missing feedback."""
    with (course / "marks.csv").open() as table:
        totals = {row["student_id"]: float(row["score"]) for row in csv.DictReader(table)}
    wrong = []
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for paper in papers:
            grades = book.find_submission_notebook(NAME, NAME, paper.student).grades
            got = {grade.name: grade.score for grade in grades} | {"CSV": totals[paper.student]}
            for key, due in (paper.earned | {"CSV": sum(paper.earned.values())}).items():
                if got[key] != due:
                    wrong.append(f"{paper.student}: {key} has {got[key]}, not {due}")
            if not (course / "feedback" / paper.student / NAME / f"{NAME}.html").exists():
                wrong.append(f"{paper.student}: no feedback")
    return wrong


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--keep", type=Path, help="a new folder, in which to leave the course")
    args = parser.parse_args(arguments or [])
    started, loads = time.monotonic(), [os.getloadavg()[0]]
    with tempfile.TemporaryDirectory() as scratch:
        course = set_homework(Path(scratch), "--lessons", "7,8,9")
        kinds = enumerate(islice(cycle(KINDS), args.students))
        papers = [hand_in(course, f"{name}{count:02}", KINDS[name]) for count, name in kinds]
        mark(course)
        wrong, seconds = wrong_marks(course, papers), time.monotonic() - started
        if args.keep:
            shutil.copytree(course, args.keep)
    marks, loads = sum(len(paper.earned) for paper in papers), [*loads, os.getloadavg()[0]]
    print(f"{len(papers)} submissions of {len(KINDS)} kinds: {len(wrong)} of {marks} marks wrong")
    print(f"{seconds:.0f} s, and {sum(os.times()[:4]):.0f} s of CPU, on {os.cpu_count()} cores")
    print("The load was {:.1f} before and {:.1f} after".format(*loads))
    if wrong:
        raise SystemExit("\n".join(wrong))
