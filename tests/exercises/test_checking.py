"""The checker itself. Each lesson's solutions and mistakes are tried in test_lessons.py."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.exercises.checking import Mistake, exercise
from kernelviz.exercises.checking.feedback import Outcome

seeds = st.integers(0, 2**32 - 1)


@exercise(mistakes={"This is XᵀX.": lambda X: X.T @ X})
def gram(rng):
    X = rng.normal(size=(4, 3))
    return {"X": X}, X @ X.T


@exercise(mistakes={"The cap is missing.": lambda x: x})
def capped(rng):
    x = rng.uniform()
    return {"x": x}, min(x, 0.8)


def product(Z, K):
    if len(Z) != len(K):
        raise Mistake("Give a row for each point.")
    return Z @ Z.T


@exercise(mistakes={"This is K itself.": lambda K: K}, view=product)
def factor(rng):
    X = rng.normal(size=(3, 5))
    return {"K": X @ X.T}, X @ X.T


@exercise(mistakes={"These are swapped.": lambda x: ("positive", x)})
def pair(rng):
    x = rng.uniform(1, 2)
    return {"x": x}, (x, "positive")


@given(seeds, st.floats(-1e-7, 1e-7))
def test_a_right_answer_passes_despite_rounding(seed, noise):
    assert gram.check(lambda X: (X @ X.T * (1 + noise)).tolist(), seed)


@given(seeds, st.floats(1e-5, 1e3), st.sampled_from([-1, 1]))
def test_a_slightly_wrong_answer_fails(seed, size, sign):
    assert gram.check(lambda X: X @ X.T * (1 + sign * size), seed).outcome is Outcome.WRONG


@given(seeds)
def test_a_mistake_that_seldom_shows_is_always_caught(seed):
    assert capped.check(lambda x: x, seed).message == "The cap is missing."
    assert capped.check(lambda x: min(x, 0.8), seed)


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.just({"a": 1}),
    max_leaves=6,
)


@given(anything, st.sampled_from([gram, capped, factor, pair]))
def test_no_constant_passes_and_none_makes_the_check_raise(value, task):
    feedback = task.check(lambda _: value, seed=0)
    assert not feedback and repr(feedback)


@pytest.mark.parametrize(
    "value",
    [10**400, np.nan, np.array(1.0), np.empty(0), np.array(["a"]), len, range(3)],
    ids=lambda v: type(v).__name__,
)
@pytest.mark.parametrize("task", [gram, capped, factor, pair])
def test_odd_values_are_wrong(task, value):
    assert task.check(lambda _: value, seed=0).outcome is Outcome.WRONG


@pytest.mark.parametrize("blank", [..., None, (..., ...)])
def test_an_untouched_stub_is_not_called_wrong(blank):
    assert gram.check(lambda X: blank).outcome is Outcome.UNTRIED


def test_inputs_are_fresh_each_time():
    seen = []
    capped.check(seen.append)
    capped.check(seen.append)
    assert len(set(seen)) == len(seen) >= 10


def test_an_attempt_may_overwrite_its_input():
    def overwriting(K):
        K[:] = np.linalg.cholesky(K)
        return K

    assert factor.check(overwriting)


def test_a_wrong_shape_is_named_and_never_broadcast():
    said = gram.check(lambda X: (X @ X.T)[None]).message
    assert "(1, 4, 4)" in said and "(4, 4)" in said


def test_an_error_is_reported_with_its_line_and_input():
    def broken(X):
        return X @ X

    feedback = gram.check(broken)
    assert feedback.outcome is Outcome.RAISED
    assert all(part in feedback.message for part in ("ValueError", "return X @ X", "X = an array"))


def test_calling_the_function_too_early_is_explained():
    assert "no brackets" in capped.check(0.5).message


def test_a_view_accepts_every_right_answer_and_can_object():
    assert factor.check(np.linalg.cholesky)
    assert factor.check(lambda K: -np.linalg.cholesky(K)[:, ::-1])
    assert factor.check(lambda K: K).message == "This is K itself."
    assert factor.check(lambda K: K[:2]).message == "Give a row for each point."


def test_tuples_are_compared_part_by_part():
    assert pair.check(lambda x: [x, "positive"])
    assert not pair.check(lambda x: (x, "negative"))
    assert not pair.check(lambda x: (x,))
    assert pair.check(lambda x: ("positive", x)).message == "These are swapped."


def test_a_students_text_stays_text():
    page = capped.check(lambda x: "<i>")._repr_html_()
    assert "&lt;i&gt;" in page and "<i>" not in page


def test_an_unknown_lesson_names_the_known_ones():
    with pytest.raises(AttributeError, match="theorem4"):
        _ = kv.exercises.theorem9
