"""The checker itself. Each lesson's solutions and mistakes are tried in test_solutions.py."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.exercises.checking import Mistake, exercise, watchdog
from kernelviz.exercises.checking.feedback import Outcome
from tests import ROOT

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
    assert len(set(seen)) == len(seen) >= 6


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
    assert factor.check(lambda K: K[:2]).message.startswith("Give a row for each point.")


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


def test_a_slip_that_is_not_listed_and_seldom_shows_is_caught():
    assert not any(capped.check(lambda x: min(max(x, 0.1), 0.8), seed) for seed in range(300))


def test_whole_numbers_must_agree_exactly():
    large = exercise({})(lambda rng: ({"n": (n := int(rng.integers(10**8, 10**9)))}, n))
    assert large.check(float)
    got, wanted = re.findall(r"\d{9}", large.check(lambda n: n + 1).message)[:2]
    assert int(got) == int(wanted) + 1


def test_digits_in_a_string_are_not_a_number():
    assert not capped.check(lambda x: str(min(x, 0.8)))


def test_only_rounding_may_be_imaginary():
    assert gram.check(lambda X: X @ X.T + 1e-17j)
    assert not gram.check(lambda X: X @ X.T + 1e-3j)


def test_a_list_is_an_array_to_a_view_and_an_array_is_a_pair():
    assert factor.check(lambda K: np.linalg.cholesky(K).tolist())
    assert kv.exercises.theorem2.trade.check(lambda t: np.array([1 + t, 4 / t]) / (1 - t))


def test_a_list_that_an_attempt_empties_is_its_own():
    total = exercise({})(lambda rng: ({"xs": (xs := [1, 2])}, xs))
    assert total.check(lambda xs: [xs.pop(0), xs.pop(0)])


def test_features_in_the_wrong_shape_are_refused_though_their_products_are_right():
    def features(K_b, K_hat, r):
        values, V = np.linalg.eigh(K_hat)
        return K_b @ V[:, -r:] / values[-r:] ** 0.5

    check = kv.exercises.proposition2.features.check
    assert check(features)
    padded = check(lambda *given: np.pad(features(*given), [(0, 0), (0, 1)]))
    assert re.search(r"should be an array of shape \(\d+, \d+\), but it is an", padded.message)
    assert "transposed" in check(lambda *given: features(*given).T).message


def test_a_square_result_that_is_transposed_is_called_so():
    square = exercise({})(lambda rng: ({"X": (X := rng.normal(size=(3, 3)))}, X))
    assert "transposed" in square.check(np.transpose).message


def test_one_entry_that_differs_is_named():
    def spoiled(X):
        G = X @ X.T
        G[2, 1] = 77
        return G

    assert re.match(
        r"Your result is 77 at \[2, 1\]; the answer is -?\d", gram.check(spoiled).message
    )


def test_the_line_at_fault_may_be_in_a_helper_but_not_in_a_library():
    def helper(X):
        return np.linalg.inv(X)

    assert "in helper, was: return np.linalg.inv(X)" in gram.check(lambda X: 2 * helper(X)).message


@pytest.mark.parametrize(
    ("stop", "outcome"), [(SystemExit, Outcome.RAISED), (KeyboardInterrupt, Outcome.STOPPED)]
)
def test_an_exit_or_an_interrupt_gets_a_verdict(stop, outcome):
    def attempt(x):
        raise stop

    said = capped.check(attempt)
    assert said.outcome is outcome and "raise stop" in said.message


def endless(x):
    while True:
        try:
            x += 1
        except Exception:
            continue


def test_an_endless_loop_is_stopped_in_any_thread(monkeypatch):
    monkeypatch.setattr(watchdog, "SECONDS", 0.05)
    with ThreadPoolExecutor() as pool:
        for said in capped.check(endless), pool.submit(capped.check, endless).result():
            assert said.outcome is Outcome.STOPPED and "in endless" in said.message


def test_time_without_the_processor_does_not_count_as_computing(monkeypatch):
    monkeypatch.setattr(watchdog, "SECONDS", 0.1)
    monkeypatch.setattr(watchdog, "WAITING", 10**6)
    pauses = [0.4]
    assert capped.check(lambda x: time.sleep(pauses.pop() if pauses else 0) or min(x, 0.8))


def test_a_loop_that_only_waits_is_stopped_too(monkeypatch):
    def waiting(x):
        while True:
            time.sleep(0.01)

    monkeypatch.setattr(watchdog, "WAITING", 0.02)
    assert capped.check(waiting).outcome is Outcome.STOPPED


def test_a_function_too_slow_for_all_the_draws_is_not_passed_on_a_few(monkeypatch):
    monkeypatch.setattr(watchdog, "IN_ALL", 0.01)
    said = capped.check(lambda x: sum(range(10**6)) and min(x, 0.8))
    assert said.outcome is Outcome.STOPPED and "too slow" in said.message


def test_a_print_in_an_attempt_does_not_flood_the_cell(capsys):
    assert capped.check(lambda x: print(x) or min(x, 0.8))
    assert len(capsys.readouterr().out.split()) == 3


def test_the_tally_follows_the_latest_attempts_in_the_modules_order():
    lesson = kv.exercises.proposition2
    names = list(kv.exercises.tally("proposition2").outcomes)
    assert names == re.findall(r"^\)\ndef (\w+)", Path(lesson.__file__).read_text("utf-8"), re.M)
    for name in names:
        getattr(lesson, name).check(lambda *_: ...)
    lesson.distance.check(lambda w, v: np.linalg.norm(w - v))
    lesson.weights.check(lambda K_hat, W, c: W.T @ K_hat @ c)
    assert set(kv.exercises.tally("proposition2").passed) == {"distance", "weights"}
    lesson.weights.check(lambda K_hat, W, c: 1 / 0)
    tally = kv.exercises.tally("proposition2")
    assert tally.passed == ["distance"] and not tally
    for said in (f"1 of {len(names)}", "✓ distance", "✗ weights", "○ features"):
        assert said in repr(tally) and said in tally._repr_html_()


@pytest.mark.parametrize("name", ["theorem9", "checking", 9])
def test_a_tally_of_no_lesson_names_the_lessons(name):
    with pytest.raises(kv.InputError, match="theorem4"):
        kv.exercises.tally(name)


def test_the_authors_guide_runs_as_written():
    guide = (ROOT / "docs" / "writing-exercises.md").read_text("utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", guide, re.DOTALL | re.MULTILINE)
    defined = {}
    exec("\n".join(blocks), defined)
    for name in ("gap", "counterexample", "false_step", "good_landmarks"):
        for words, mistake in defined[name].mistakes.items():
            said = defined[name].check(mistake, 0)
            assert not said and words in said.message
