"""`kernelviz homework`, and what nbgrader then does with a small class."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbgrader.converters import Autograde
from nbgrader.preprocessors import ClearOutput, LimitOutput
from traitlets.config.loader import PyFileConfigLoader

from benchmarks import homework as real
from kernelviz.cli import main
from kernelviz.homework import catalogue, notebook, preprocessors, student

MANUAL = (Path(__file__).parents[2] / "docs/grading.md").read_text("utf-8")
MINE = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
ALL = {k: p for m in catalogue.MODULES.values() for k, p in catalogue.of_module(m).items()}


def homework(folder, *options):
    return main(["homework", str(folder), "--name", "week3", *map(str, options)])


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def together(*kinds):
    return lambda paper: [real.KINDS[kind](paper) for kind in kinds]


def test_a_small_class_gets_the_right_marks(tmp_path):
    course = real.set_homework(tmp_path, "--lessons", "7", settings="c.Execute.timeout = 15")
    kinds = {
        "right00": together("right", "duplicated_cells", "out_of_order"),
        "blank": together("blank"),
        "copied": together("copied_with_the_id", "edited_test"),
        "untidy": together("untidy", "wrong_id", "no_metadata"),
        "killed": together("killed_kernel"),
        "endless": together("crashing", "endless_cell"),
        "lost": together("deleted_cells", "endless"),
    }
    papers = [real.hand_in(course, name, spoil) for name, spoil in kinds.items()]
    real.mark(course)
    assert real.wrong_marks(course, papers) == []
    page = (course / "feedback/untidy/week3/week3.html").read_text("utf-8")
    assert "This is marked on the numbers of" in page and "An eigenvalue moves by" in page
    papers[0].earned[papers[0].first] = 0
    assert len(real.wrong_marks(course, papers)) == 2


def test_the_manuals_own_problem_is_released_and_marked(tmp_path):
    (tmp_path / "mine.py").write_text(MINE, "utf-8")
    course = real.set_homework(tmp_path, "--lessons", "5", "--add", "mine.py")

    def solve(paper):
        paper.answer("own_problems-distance", "return np.sqrt(-2 * np.log(gap))", right=True)
        paper.insert("opening", "%cd ..")

    papers = [
        real.hand_in(course, "ada", solve),
        real.hand_in(course, "bob", lambda p: p.answer("own_problems-distance", "return 1")),
    ]
    real.mark(course)
    assert real.wrong_marks(course, papers) == []
    assert sum(papers[0].earned.values()) == 2 + 3 + 2 + 2 * real.PROOF_MARK


def test_the_release_holds_no_answer_and_no_id(tmp_path):
    assert homework(tmp_path, "--lessons", "all") == 0
    source = tmp_path / "source/week3/week3.ipynb"
    source.write_text(source.read_text("utf-8").replace(r"(\"\")", r"(\"prof\")"), "utf-8")
    real.run(tmp_path, "nbgrader", "generate_assignment", "week3")
    before, after = (
        nbformat.read(tmp_path / f / "week3/week3.ipynb", 4) for f in ("source", "release")
    )
    assert '"prof"' in before.cells[2].source and 'sign_in("")' in after.cells[2].source
    answers = [c.source for c in after.cells if c.metadata.get("nbgrader", {}).get("solution")]
    stub = r"YOUR ANSWER HERE|def .*:\n    # YOUR CODE HERE\n    raise NotImplementedError\(\)"
    assert len(answers) > 24 and all(re.fullmatch(stub, answer) for answer in answers)


def test_every_model_answer_passes_in_one_notebook_and_a_missing_id_is_warned_of(
    capsys, monkeypatch
):
    monkeypatch.setattr(student, "_typed", "")
    names = {}
    for cell in notebook.write("week3", ALL).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    said = capsys.readouterr()
    assert said.out.count("✓ Correct.") == 31 and said.err.count(student.NO_ID) == 1 + 2 * 31


@pytest.mark.parametrize(("typed", "warned"), [("Ada ", False), ("adda", True)])
def test_an_id_that_is_not_the_hubs_login_is_warned_of(typed, warned, capsys, monkeypatch):
    monkeypatch.setattr(student, "_typed", "")
    monkeypatch.setenv("JUPYTERHUB_USER", "ada")
    student.sign_in(typed)
    assert ("logged in as 'ada'" in capsys.readouterr().err) == warned


def test_a_second_run_changes_nothing_and_an_edit_is_kept(tmp_path, capsys):
    assert homework(tmp_path, "--lessons", "7") == 0
    first = files(tmp_path)
    assert homework(tmp_path, "--lessons", "7") == 0
    assert homework(tmp_path, "--lessons", "8") == 2
    assert files(tmp_path) == first
    source = tmp_path / "source/week3/week3.ipynb"
    source.write_bytes(first[source].replace(b"A friend", b"My friend"))
    assert homework(tmp_path, "--lessons", "7") == 2
    assert "you have edited" in capsys.readouterr().err and b"My friend" in source.read_bytes()
    assert homework(tmp_path, "--lessons", "8", "--name", "week4") == 0
    assert (
        files(tmp_path)[tmp_path / "nbgrader_config.py"] == first[tmp_path / "nbgrader_config.py"]
    )


def test_an_existing_course_keeps_its_settings(tmp_path):
    hers = (
        "from nbgrader.preprocessors import *\nc.CourseDirectory.source_directory = 'masters'\n"
        "c.Autograde.autograde_preprocessors = [Execute, LimitOutput]\n"
        "c.Autograde.sanitize_preprocessors.append(ClearOutput)"
    )
    (tmp_path / "nbgrader_config.py").write_text(hers)
    assert homework(tmp_path, "--lessons", "7") == 0
    assert (tmp_path / "masters/week3/week3.ipynb").exists()
    assert (tmp_path / "nbgrader_config.py").read_text().startswith(hers + "\n")
    settings = PyFileConfigLoader("nbgrader_config.py", str(tmp_path)).load_config().Autograde
    assert settings.autograde_preprocessors == [preprocessors.ExecuteAll, LimitOutput]
    usual = Autograde.sanitize_preprocessors.default()
    assert settings.sanitize_preprocessors == [preprocessors.RestoreCells, *usual, ClearOutput]


@pytest.mark.parametrize(
    ("options", "mine", "said"),
    [
        (["--lessons", "0"], None, "no problems"),
        ([], None, "no problems"),
        (["--lessons", "99"], None, "no lesson 99"),
        (["--lessons", "7", "--name", "../up"], None, "--name takes"),
        (["--add", "absent.py"], None, "absent.py"),
        ([], "x = (", "SyntaxError"),
        ([], "x = 1", "defines no problem"),
        ([], MINE.replace("points=2", "points=0"), "must be positive"),
        ([], MINE.replace("pick(rng,", "pick(__import__('random'),"), "from its `rng`"),
        ([], MINE.replace(", 3)", ", 3, model='So.')"), "Students get a copy"),
        (["--lessons", "2"], MINE.replace("def distance", "def twin"), "Rename twin"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(options, mine, said, tmp_path, capsys):
    if mine:
        (tmp_path / "mine.py").write_text(mine, "utf-8")
        options = [*options, "--add", tmp_path / "mine.py"]
    assert homework(tmp_path / "course", *options) == 2
    assert said in capsys.readouterr().err and not (tmp_path / "course").exists()


def test_without_nbgrader_the_command_says_so_and_a_student_can_still_work(tmp_path):
    code = (
        "import sys; sys.modules['nbgrader'] = None\n"
        "import kernelviz.homework, kernelviz.cli\n"
        "kernelviz.homework.numbers('week3', 'lemma2.overshoot')\n"
        "sys.exit(kernelviz.cli.main(['homework', 'course', '--lessons', '7', '--name', 'a']))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.returncode == 2 and b"[homework]" in done.stderr and b"factor = " in done.stdout


def test_the_manual_lists_every_problem_with_its_points():
    listed = MANUAL.split("## The problems")[1].replace("*", "")
    assert all(f"{p.title} ({p.points})" in listed for p in ALL.values())
    assert listed.count("(") == len(ALL)


def test_a_renamed_or_broken_file_stops_nobody_and_the_folder_can_give_the_id(tmp_path):
    course = real.set_homework(tmp_path, "--lessons", "5")
    paper = real.hand_in(course, "zoe", together("by_hand", "no_id"))
    real.run(course, "nbgrader", "collect", "week3")
    for name, text in [("ann/week3/week3 (1).ipynb", "{}"), ("bob/week3/week3.ipynb", "<html>")]:
        (course / "submitted" / name).parent.mkdir(parents=True)
        (course / "submitted" / name).write_text(text)
    (course / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'course'")
    with pytest.raises(RuntimeError, match=r"(?s)student 'ann'.*student 'bob'"):
        real.run(course, "nbgrader", "autograde", "week3")
    with real.Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert book.find_submission("week3", "zoe").score == sum(map(paper.earned.get, paper.tests))


def test_another_assignments_notebook_runs_as_nbgrader_would_run_it(tmp_path):
    code = "import sys; print('hm', file=sys.stderr)"
    nb = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    ran, _ = preprocessors.ExecuteAll().preprocess(nb, {"metadata": {"path": str(tmp_path)}})
    assert ran.cells[0].outputs[0].name == "stderr"
