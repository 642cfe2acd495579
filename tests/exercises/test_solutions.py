"""Each exercise of each lesson, in both directions. `-k 07` selects a lesson.

The solutions are read from the notebooks. Every mutant of a solution is taken to be wrong, unless
`harmless/MODULE.toml` gives the reason why it is the same function. So neither the check nor its
draws have a say in what they must catch.
"""

import json
import pkgutil
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.course import cells
from kernelviz.exercises.checking import watchdog
from kernelviz.exercises.checking.challenges import Challenge
from kernelviz.exercises.checking.feedback import Outcome
from kernelviz.exercises.checking.tally import exercises_of
from tests import ROOT
from tests.exercises.mutants import mutants

SEEDS = range(5)
HARMLESS = Path(__file__).parent / "harmless"
LESSONS = {
    path.stem: json.loads(path.read_text("utf-8"))
    for path in sorted((ROOT / "notebooks").glob("*.ipynb"))
}


def code_of(nb):
    return "\n".join(cells.source(cell) for cell in nb["cells"] if cell["cell_type"] == "code")


@dataclass
class Task:
    lesson: str
    module: str
    name: str
    function: str
    solution: str

    @property
    def exercise(self):
        return exercises_of(self.module)[self.name]

    def define(self, code):
        statement = r"^(?:import .*|from \S+ import (?:\([^)]*\)|.*))"
        imports = re.findall(statement, code_of(LESSONS[self.lesson]), re.MULTILINE)
        defined = {"np": np}
        exec("\n".join([*imports, code]), defined)
        return defined[self.function]


def tasks_of(lesson):
    for found in cells.exercises(LESSONS[lesson]):
        if found.attempt:
            last = cells.source(found.attempt).splitlines()[-1]
            names = re.fullmatch(r"kv\.exercises\.(\w+)\.(\w+)\.check\((\w+)\)", last).groups()
            yield Task(lesson, *names, cells.python_blocks(found.solution))


TASKS = [task for lesson in LESSONS for task in tasks_of(lesson)]


def each(tasks):
    return pytest.mark.parametrize("task", tasks, ids=lambda task: f"{task.lesson}-{task.name}")


def respelled(value, kind):
    """Every array, list and tuple in the value as a `kind`, and NumPy's numbers as Python's."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return kind(respelled(v, kind) for v in value) if isinstance(value, list | tuple) else value


def as_one_array(value):
    if isinstance(value, list | tuple) and not any(isinstance(v, str) for v in value):
        with suppress(ValueError):  # its parts have different shapes
            return np.array(value)
    return value


SPELLINGS = {
    "as written": lambda value: value,
    "lists": lambda value: respelled(value, list),
    "tuples": lambda value: respelled(value, tuple),
    "one array": as_one_array,
}


@each(TASKS)
def test_the_solution_passes_however_its_result_is_spelled(task):
    solution = task.define(task.solution)
    for seed, (spelling, spell) in zip(SEEDS, cycle(SPELLINGS.items())):
        said = task.exercise.check(lambda *given, spell=spell: spell(solution(*given)), seed)
        assert said, (spelling, said)


@each(TASKS)
def test_the_solution_names_its_arguments_as_the_check_does(task):
    code = task.define(task.solution).__code__
    assert list(code.co_varnames[: code.co_argcount]) == list(task.exercise.example())


@each(TASKS)
def test_each_mistake_fails_and_is_recognised(task):
    assert task.exercise.mistakes
    for message, mistake in task.exercise.mistakes.items():
        for seed in range(3):
            said = task.exercise.check(mistake, seed)
            assert said.outcome is Outcome.WRONG and message in said.message, (message, said)


@each(TASKS)
def test_nonsense_is_refused_and_never_breaks_the_check(task):
    solution = task.define(task.solution)

    def all_nan(value):
        return [all_nan(v) for v in value] if isinstance(value, list) else np.nan

    for value in (np.nan, np.inf, "no idea", [], {}, [[1, 2], [3]], len, np.ones((2, 2, 2, 2))):
        said = task.exercise.check(lambda *_, value=value: value, 0)
        assert said.outcome is Outcome.WRONG, (value, said)
    assert not task.exercise.check(lambda *given: all_nan(respelled(solution(*given), list)), 0)


@pytest.mark.filterwarnings("ignore")
@each([task for task in TASKS if not isinstance(task.exercise, Challenge)])
def test_a_mutant_passes_only_if_it_is_known_to_be_harmless(task, monkeypatch):
    listing = HARMLESS / f"{task.module}.toml"
    harmless = tomllib.loads(listing.read_text("utf-8")) if listing.exists() else {}
    monkeypatch.setattr(watchdog, "SECONDS", 0.5)  # a mutant's loop may not end
    passing = set()
    for line, code in mutants(task.solution).items():
        mutant = task.define(code)
        if any(task.exercise.check(mutant, seed) for seed in SEEDS):
            passing.add(line)
    advice = f"draw harder cases, or say in {listing.name} why each is the same function"
    assert passing == set(harmless.get(task.name, ())), advice


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_sets_all_of_its_modules_exercises(lesson):
    tasks = list(tasks_of(lesson))
    (module,) = {task.module for task in tasks}
    assert sorted(task.name for task in tasks) == sorted(exercises_of(module))
    for tallied in re.findall(r'exercises\.tally\("(\w+)"\)', code_of(LESSONS[lesson])):
        assert list(exercises_of(tallied)) == [task.name for task in tasks], "the tally's order"


def test_the_stub_names_every_module():
    modules = {found.name for found in pkgutil.iter_modules(kv.exercises.__path__)}
    assert modules - set(dir(kv.exercises)) == {"checking"}


def test_the_mutants_include_the_usual_slips():
    assert set(mutants("max(np.sort(x)[1:]) - y.T")) == {
        "max(np.sort(x)[1:]) + y.T",
        "max(np.sort(x)[1:]) - y",
        "min(np.sort(x)[1:]) - y.T",
        "max(x[1:]) - y.T",
        "max(np.sort(x)[:1]) - y.T",
        "max(np.sort(x)[0:]) - y.T",
        "max(np.sort(x)[2:]) - y.T",
    }
