"""The student edition, through the command.

`folders-0.1.0.json` holds what that release's `lab` and `edition` wrote for an excerpt of two
lessons. A student has since answered an exercise in lesson 09, and has not touched lesson 00.
"""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from kernelviz import cli, course
from kernelviz.course import cells
from kernelviz.course.edition import make_student_edition
from kernelviz.course.numbering import choose, number_of
from kernelviz.inputs import InputError

OLD = json.loads((Path(__file__).parent / "folders-0.1.0.json").read_bytes())
SECRET = "424242"
VERDICT = [new_output("display_data", {"text/plain": f"✓ Correct. {SECRET}"})]


def run(*words):
    assert cli.main([str(word) for word in words]) == 0


def reopen(folder):
    run("lab", "--copy-only", folder)


def numbers(folder):
    return [number_of(path) for path in sorted(folder.glob("*.ipynb"))]


def with_solutions(folder):
    return [
        p.name for p in sorted(folder.glob("*.ipynb")) if b"<summary>Solution" in p.read_bytes()
    ]


def copy_visible(handout, mine):
    return Path(
        shutil.copytree(handout, mine, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    )


@pytest.fixture
def small(tmp_path, monkeypatch):
    """A course of five short lessons."""
    monkeypatch.setattr(course, "LESSONS", tmp_path / "source")
    course.LESSONS.mkdir()
    notebook = nbformat.reads(OLD["full"]["00-start-here.ipynb"], 4)
    notebook.cells.insert(0, new_code_cell("def shown(x):\n    return x\n\n\nshown(1)"))
    notebook.cells.append(new_code_cell('kv.exercises.tally("overview")'))
    for number in range(5):
        nbformat.write(notebook, course.LESSONS / f"0{number}-lesson.ipynb")
    return course.lessons()


@pytest.fixture
def handout(tmp_path):
    return tmp_path / "handout"


@pytest.mark.parametrize("lesson", course.lessons(), ids=lambda path: path.stem)
def test_a_lesson_loses_its_solutions_and_nothing_else(lesson):
    notebook = nbformat.read(lesson, 4)
    wanted = [cell.source for cell in notebook.cells if "solution" not in cells.tags(cell)]
    assert len(wanted) < len(notebook.cells)
    assert make_student_edition(notebook) == [], "see docs/writing-exercises.md"
    assert [cell.source for cell in notebook.cells] == wanted
    nbformat.validate(notebook)


CHECK = "kv.exercises.overview.kernel_matrix.check"
ANSWER = f"def kernel_matrix(x, sigma):\n    return {SECRET}"
TAGGED = {"metadata": {"tags": ["attempt"]}}


@pytest.mark.parametrize(
    ("attempt", "place", "added"),
    [
        (f"{ANSWER}\n{CHECK}(kernel_matrix)  # {SECRET}", 0, None),
        (
            f"def mine(x, s={SECRET}):\n    return shown(x) +\n\nprint({CHECK}(mine, seed=1))",
            0,
            None,
        ),
        (f"{CHECK}(lambda x, sigma: {SECRET})", 0, None),
        (None, 2, new_markdown_cell(f"It is {SECRET}, because…")),
        (None, 3, new_code_cell(f"scratch = {SECRET}", outputs=VERDICT)),
        (None, 6, new_code_cell(ANSWER)),
        (None, 6, new_code_cell(f"kernel_matrix = lambda x, sigma: {SECRET}")),
        (None, 6, new_markdown_cell(f"```python\n{ANSWER}\n```")),
        (None, 6, new_code_cell(f"{CHECK}(lambda x, sigma: {SECRET})", outputs=VERDICT)),
        (None, 5, new_code_cell(f"{ANSWER}\n{CHECK}(kernel_matrix)", **TAGGED)),
        (ANSWER, 3, new_code_cell(f"{CHECK}(kernel_matrix)", outputs=VERDICT, **TAGGED)),
        (f"{CHECK}(mine)", 1, new_code_cell(f"def mine(x, sigma):\n    return {SECRET}")),
        (f"{CHECK}(lambda x, s: aid(x))", 1, new_code_cell(f"def aid(x):\n    return {SECRET}")),
    ],
)
def test_a_lecturers_answers_stay_with_her(small, tmp_path, capsys, attempt, place, added):
    run("edition", tmp_path / "before")
    notebook = nbformat.read(small[0], 4)
    notebook.cells[2].update(source=attempt or notebook.cells[2].source, outputs=VERDICT)
    notebook.cells[-1].outputs = VERDICT
    if added:
        notebook.cells.insert(place, added)
    nbformat.write(notebook, small[0])
    saved = small[0].read_bytes()
    run("edition", tmp_path / "after")
    before, after = ((tmp_path / name / small[0].name).read_bytes() for name in ("before", "after"))
    assert after == before and SECRET.encode() not in after
    assert small[0].read_bytes() == saved
    assert ("left out the added cell" in capsys.readouterr().out) == bool(added)


def test_an_attempt_that_has_lost_its_check_is_blanked_and_named(small, handout, capsys):
    notebook = nbformat.read(small[0], 4)
    notebook.cells[2].source = ANSWER
    nbformat.write(notebook, small[0])
    run("edition", handout)
    assert SECRET.encode() not in (handout / small[0].name).read_bytes()
    assert "has lost the line that calls its check" in capsys.readouterr().out


def answer_in(path):
    path.write_bytes(path.read_bytes().replace(b"return ...", b"return 1"))
    return path.read_bytes()


def test_kept_files_that_give_something_away_are_named(small, handout, capsys):
    reopen(handout)
    answer_in(handout / "00-lesson.ipynb")
    (handout / ".ipynb_checkpoints").mkdir()
    shutil.copy(small[1], handout / ".ipynb_checkpoints" / "01-lesson-checkpoint.ipynb")
    (handout / "damaged.ipynb").write_text("[1, 2]")
    run("edition", handout)
    answer_in(handout / "02-lesson.ipynb")
    capsys.readouterr()
    run("edition", handout)
    said = capsys.readouterr().out
    assert said.count("Before you hand it out") == 3
    assert "00-lesson.ipynb still holds solutions" in said
    assert "checkpoint.ipynb still holds solutions" in said
    assert "02-lesson.ipynb holds answers" in said


@pytest.mark.parametrize(("choice", "wanted"), [("all", [0, 1, 2, 3, 4]), ("3,1", [1, 3])])
@pytest.mark.parametrize("is_copied", [False, True])
def test_an_edition_stays_what_it_is(small, handout, tmp_path, choice, wanted, is_copied):
    run("edition", handout, "--lessons", choice)
    mine = copy_visible(handout, tmp_path / "mine") if is_copied else handout
    work = answer_in(mine / "01-lesson.ipynb")
    reopen(mine)
    (mine / "03-lesson.ipynb").unlink()
    reopen(mine)
    run("edition", mine)
    assert not with_solutions(mine) and (mine / "01-lesson.ipynb").read_bytes() == work
    assert sorted(set(numbers(mine))) == wanted


def test_only_a_whole_edition_gains_a_new_lesson(small, tmp_path):
    run("edition", tmp_path / "whole")
    run("edition", tmp_path / "part", "--lessons", "1")
    shutil.copy(small[0], course.LESSONS / "05-new.ipynb")
    for name, wanted in ("whole", list(range(6))), ("part", [1]):
        reopen(tmp_path / name)
        assert numbers(tmp_path / name) == wanted


def test_next_weeks_handout_can_be_copied_in_too(small, tmp_path):
    for week in "12":
        run("edition", tmp_path / week, "--lessons", week)
        reopen(copy_visible(tmp_path / week, tmp_path / "mine"))
    assert numbers(tmp_path / "mine") == [1, 2]


def test_a_new_choice_removes_only_what_nobody_changed(small, handout):
    run("edition", handout)
    work = answer_in(handout / "00-lesson.ipynb")
    run("edition", handout, "--lessons", "2-3")
    assert numbers(handout) == [0, 2, 3] and (handout / "00-lesson.ipynb").read_bytes() == work
    run("edition", handout, "--lessons", "all")
    assert numbers(handout) == [0, 1, 2, 3, 4]


def test_the_lab_opens_the_first_chosen_lesson(small, handout, monkeypatch):
    started = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", started.extend)
    run("edition", handout, "--lessons", "3,4")
    run("lab", handout)
    assert "--LabApp.default_url=/lab/tree/03-lesson.ipynb" in started


@pytest.mark.parametrize("text", ["1,2,4", "04, 01-02", "1–2,2,4"])
def test_a_choice_is_read_however_it_is_written(small, text):
    assert [number_of(path) for path in choose(text)] == [1, 2, 4]


@pytest.mark.parametrize("text", ["", "5", "3-1", "1,,2", "one", "1-999", "1.5", "²"])
def test_a_bad_choice_is_refused_before_anything_is_written(small, handout, text):
    with pytest.raises(InputError, match="lesson"):
        choose(text)
    assert cli.main(["edition", str(handout), f"--lessons={text}"]) == 2
    assert not handout.exists()


@pytest.mark.parametrize("kind", ["full", "student"])
@pytest.mark.parametrize("copy", [shutil.copytree, copy_visible])
def test_a_folder_from_the_first_release_opens_whole(tmp_path, kind, copy):
    (tmp_path / "old").mkdir()
    for name, text in OLD[kind].items():
        (tmp_path / "old" / name).write_bytes(text.encode())
    mine = Path(copy(tmp_path / "old", tmp_path / "mine"))
    untouched, edited = sorted(mine.glob("*.ipynb"))
    work = edited.read_bytes()
    assert b"my answer" in work
    reopen(mine)
    assert edited.read_bytes() == work
    beside = {edited.name} | ({untouched.name} if copy is copy_visible else set())
    for lesson in course.lessons():
        path = mine / lesson.name
        new = path.with_stem(f"{path.stem}-v2") if path.name in beside else path
        got, source = (json.loads(file.read_bytes()) for file in (new, lesson))
        dropped = cells.tagged(source, "solution") if kind == "student" else []
        wanted = [cells.source(cell) for cell in source["cells"] if cell not in dropped]
        assert [cells.source(cell) for cell in got["cells"]] == wanted
    assert len(numbers(mine)) == len(course.lessons()) + len(beside)
    settled = {path.name: path.read_bytes() for path in mine.iterdir()}
    reopen(mine)
    assert {path.name: path.read_bytes() for path in mine.iterdir()} == settled
