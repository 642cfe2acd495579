"""Exercises with many right answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelviz.exercises.checking import array, challenge, indices, number, require, watchdog
from kernelviz.exercises.checking.feedback import Outcome
from tests.exercises.test_checking import anything


@challenge(mistakes={})
def far_from_commuting(rng):
    size = rng.uniform(1, 5)

    def judge(A, B):
        A = array(A, "A", (None, None))
        require(len(A) == len(A.T), "A must be square.")
        B = array(B, "B", A.shape)
        apart = np.linalg.norm(A @ B - B @ A)
        require(not apart <= size, "They commute too nearly.")
        return f"They are {apart:.0f} apart."

    return {"size": size}, judge


def single(judge):
    return challenge({}, trials=1)(lambda rng: ({}, judge))


@given(st.floats(1.01, 100), st.sampled_from([list, tuple, np.array]))
def test_every_right_answer_passes_in_any_spelling(factor, kind):
    said = far_from_commuting.check(
        lambda size: kind([kind([[0, factor * size], [0, 0]]), np.diag([1, 0])]), 0
    )
    assert said and "apart" in said.message


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((np.eye(2), np.eye(2)), "commute too nearly.\nIt was called with size ="),
        (([[0, 2], [0, 0]], np.diag([1, 0])), "commute too nearly"),  # right for some sizes only
        ((np.eye(2), np.eye(3)), "B should be an array of shape (2, 2), but it is"),
        ((np.eye(2), np.full((2, 2), np.nan)), "B should be finite"),
        ((np.zeros((0, 0)), np.zeros((0, 0))), "A should not be empty"),
        ((np.zeros((3000, 1)), 0), "A should be no longer"),
        ((1j * np.eye(2), np.eye(2)), "real numbers"),
        (np.eye(3), "Return 2 things"),
    ],
)
def test_a_wrong_answer_is_told_why(answer, words):
    said = far_from_commuting.check(lambda size: answer, 0)
    assert said.outcome is Outcome.WRONG and words in said.message


@given(anything)
def test_no_junk_passes_or_makes_the_check_raise(value):
    assert not far_from_commuting.check(lambda size: value, 0)


def test_an_untouched_stub_is_not_judged():
    assert far_from_commuting.check(lambda size: ...).outcome is Outcome.UNTRIED


def test_row_numbers_are_whole_and_in_range():
    rows = single(lambda rows: str(sorted(indices(rows, "rows", 3).tolist())))
    for right in ([0, 2], (2.0, 0.0), {0, 2}, range(0, 3, 2)):
        assert rows.check(lambda right=right: right).message == "[0, 2]"
    for wrong in ([-1], [3], [0.5], [True, False], [[0]], []):
        assert rows.check(lambda wrong=wrong: wrong).outcome is Outcome.WRONG


def test_an_answer_that_the_judge_cannot_compute_with_is_wrong():
    inverse = single(lambda x: str(np.linalg.inv([[number(x, "x")]])))
    assert inverse.check(lambda: 2)
    assert "Singular" in inverse.check(lambda: 0).message


def test_a_judge_that_returns_false_passes_nobody():
    with pytest.raises(TypeError, match="require"):
        single(lambda x: False).check(lambda: 1)


def test_an_answer_that_keeps_the_judge_busy_is_stopped(monkeypatch):
    def judge(n):
        while n:
            pass

    monkeypatch.setattr(watchdog, "SECONDS", 0.05)
    assert single(judge).check(lambda: 1).outcome is Outcome.STOPPED
