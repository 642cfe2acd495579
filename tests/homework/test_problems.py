"""For many IDs, each problem can be solved, but not by a guess or a classmate's values."""

import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import eigh, eigvalsh, norm

import kernelviz as kv
from kernelviz.exercises.checking.answers import Mistake
from kernelviz.exercises.checking.challenges import _hear
from kernelviz.homework import catalogue, gaussian, notebook, nystrom
from kernelviz.homework.setting import Problem

IDS = [f"s{i:04}" for i in range(int(os.environ.get("HOMEWORK_IDS", 20)))]
BY_LESSON = {lesson: catalogue.of_module(module) for lesson, module in catalogue.MODULES.items()}
PROBLEMS = {p.name: p for ps in BY_LESSON.values() for p in ps.values() if isinstance(p, Problem)}


def waves(x, u):
    return np.c_[np.sin(np.outer(x, u)), np.cos(np.outer(x, u))]


def pure_pull(M, budget, target):
    first, second = eigh(M)[1].T[[-1, -2]]
    return budget / np.sqrt(2) * (np.outer(first, second) + np.outer(second, first))


def small_root(M, E):
    V = eigh(M + E)[1][:, 2:]
    return V[2:] @ np.linalg.inv(V[:2])


GUESSES = {
    "eight_waves": lambda sigma, far: (np.linspace(0, 3, 8) / sigma, np.ones(8) / 8),
    "cheapest_fit": lambda x, y, u: (np.linalg.pinv(waves(x, u)) @ y).reshape(2, 6),
    "landmarks_on_a_budget": lambda x, budget, target: np.argsort(x)[5::10],
    "twin": lambda landmarks, point: 2 * landmarks.mean() - point,
    "worst_slope": lambda N, m, lam: (np.sqrt(N * lam), (1 - m / N) * np.sqrt(N * lam)),
    "worst_corner": lambda R, C: C * np.sqrt(12) * eigh(R)[1][:, -1],
    "learning_curve": lambda eta, lam, sizes: (1 - eta**2) / (2 * lam * sizes),
    "free_lunch": lambda eta, lam, N: (3, 1 - eta**2 / (2 * lam), 1 - eta**2 / (2 * lam)),
    "overshoot": lambda a, b, factor: (a + b) / 2,
    "blind_spot": lambda K, landmarks, row: np.eye(8)[row],
    "hardly_seen": lambda K, seen: eigh(K)[1][:, 0] / np.sqrt(eigvalsh(K)[0]),
    "harmless_turn": lambda eigs, d, target: [
        [1, 0],
        [0, (1 - d * d) ** 0.5],
        [0, d],
        [0, 0],
        [0, 0],
    ],
    "same_spectrum": lambda eigs, tilt: tilt * (eigs[0] - eigs[1]) * np.pad(1 - np.eye(2), (0, 1)),
    "largest_tilt": pure_pull,
    "another_root": small_root,
    "a_fair_poll": lambda K, m, target: np.argsort(-K.sum(axis=0))[:m],
    "how_often": lambda n1, n2, m: (n2 / (n1 + n2), n2 / (n1 + n2)),
    "too_good": lambda top, tail, factor: (3, 1 / factor),
    "two_regimes": lambda eigs, P, scales: [1, 1.5, 2, 2],
    "loosest_link": lambda K, landmarks: [1, 1, 1],
    "where_the_rate_went": lambda K, draws, ms: (-0.5, -1),
    "flattering_rows": lambda K, rows, Z: [norm(K - Z @ Z.T) / norm(K - nystrom(K, rows))] * 2,
    "rare_group": lambda sizes: (4 * sizes[-1] / sizes.sum(), 0.8),
    "hidden_groups": lambda X, target: 1 / X.std(axis=0),
    "one_typo": lambda heights, alike: 10 * heights[25],
    "one_landmark_too_many": lambda N, factor: np.arange(N),
    "not_a_kernel": lambda power, least: [0, 1, 2],
    "rate_from_spots": lambda sizes, ms: sizes @ (1 - sizes / sizes.sum())[:, None] ** ms,
    "uneven_leverage": lambda N, tau, ratio: 100 * np.eye(N)[0],
    "noise_and_cost": lambda x, y, lam, draws, ms: (-0.5, -1),
    "enough_ridge": lambda K, Z: [2 * norm(K - Z @ Z.T, 2) / len(K)] * 2,
}


def puzzle(problem, student, assignment="week3"):
    return problem.challenge.draw(np.random.default_rng(problem.seed(assignment, student)))


def objection(judge, value):
    try:
        _hear(judge, value)
    except Mistake as mistake:
        return str(mistake)
    return None


def as_in_the_notebook(problem):
    """The model answer with only the names that the notebook has."""
    names = {}
    exec(notebook.IMPORTS, names)
    exec(f"def model({', '.join(problem.challenge.example())}):\n{problem.model_body()}", names)
    return names["model"]


def six_digits(value):
    if isinstance(value, tuple):
        return tuple(map(six_digits, value))
    return np.vectorize(lambda entry: float(f"{entry:.6g}"))(value).tolist()


def test_every_lesson_has_problems_and_every_problem_a_guess():
    counts = [sum(isinstance(p, Problem) for p in ps.values()) for ps in BY_LESSON.values()]
    assert list(BY_LESSON) == list(range(1, 16)) and min(counts) >= 2
    assert sum(counts) == len(PROBLEMS) >= 24 and GUESSES.keys() == PROBLEMS.keys()


@pytest.mark.parametrize("name", PROBLEMS)
def test_only_a_students_own_answer_earns_the_points(name):
    problem, model = PROBLEMS[name], as_in_the_notebook(PROBLEMS[name])
    puzzles = [puzzle(problem, student) for student in IDS]
    answers = [model(**numbers) for numbers, _ in puzzles]
    for count, (numbers, judge) in enumerate(puzzles):
        assert objection(judge, answers[count]) is None, IDS[count]
        assert objection(judge, six_digits(answers[count])) is None, IDS[count]
        assert objection(judge, GUESSES[name](*numbers.values())), IDS[count]
        assert objection(judge, answers[count - 1]), IDS[count]
    assert objection(puzzle(problem, IDS[0], "week4")[1], answers[0])


@pytest.mark.parametrize("name", PROBLEMS)
def test_nonsense_is_refused_and_a_near_miss_is_not_told_the_answer(name):
    problem = PROBLEMS[name]
    numbers, judge = puzzle(problem, "ada")
    right = problem.model(**numbers)
    parts = right if isinstance(right, tuple) else (right,)
    entries = np.concatenate([np.ravel(part) for part in parts])
    secrets = {f"{entry:.5g}"[:-1] for entry in entries if len(f"{entry:.5g}") >= 6}
    secrets -= {f"{entry:.5g}"[:-1] for entry in numbers.values() if np.isscalar(entry)}
    for factor in (0, 1.1, 1e200, np.nan):
        wrong = tuple(np.multiply(part, factor) for part in parts)
        said = objection(judge, wrong if isinstance(right, tuple) else wrong[0])
        scale_free = factor in (1.1, 1e200) and name in ("harmless_turn", "hidden_groups")
        assert scale_free or (said and not [digits for digits in secrets if digits in said]), said
    assert all(objection(judge, value) for value in ("yes", [], {}, [[1, 2], [3]], True, len))


@given(st.text(st.characters(codec="ascii"), min_size=1))
def test_an_id_is_the_same_in_capitals_and_with_spaces_round_it(student):
    seed = PROBLEMS["twin"].seed
    assert seed("week3", f" {student.upper()} ") == seed("week3", student)
    assert seed("week3", student) not in (seed("week4", student), seed("week3", student + "x"))


def test_the_numbers_do_not_change_during_a_term():
    numbers, _ = puzzle(PROBLEMS["overshoot"], "ada")
    assert numbers == {"a": -3.53105, "b": -0.427, "factor": 1.55858}


def test_the_matrices_and_the_chain_agree_with_the_engine():
    X = np.random.default_rng(0).normal(0, 0.2, (30, 2)) + 4 * (np.arange(30) % 2)[:, None]
    K, rows = gaussian(X), list(range(10))
    approx = kv.Sample(X, kv.Gaussian(sigma=1)).nystrom(landmarks=rows, r=2)
    assert norm(K - nystrom(K, rows, 2), 2) == pytest.approx(approx.error)
    first = 2 * approx.hs_distance / (approx.gap - approx.hs_distance) / norm(approx.P)
    assert PROBLEMS["loosest_link"].model(K, rows)[0] == pytest.approx(first)
