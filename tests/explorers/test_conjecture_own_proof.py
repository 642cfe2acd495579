"""What lessons 13 and 16 tell the reader to expect of their explorers."""

import numpy as np
import pytest

import kernelviz as kv


def test_the_predictions_of_lesson_13():
    ex = kv.explorers.conjecture.mend()

    def verdict(**values):
        ex.reset()
        ex.set(**values)
        return ex.state.verdict

    assert "fails" in verdict() and "fails" in verdict(shift=3.0) and "holds" in verdict(shift=-1.0)
    assert "holds" in verdict(sigma=2.0) and "fails" in verdict(sigma=0.3)
    assert "does not apply" in verdict(moving="one non-landmark at 0", shift=-3.0)


def drawn(ex, label):
    ex.scene()
    lines = (line for ax in ex.canvas.figure.axes for line in ax.lines)
    return [line.get_xydata() for line in lines if line.get_label() == label]


def test_a_repeated_landmark_is_drawn_each_time():
    def repeats(approx):
        return approx.m - len(set(approx.landmarks)), 1.5

    ex = kv.explorers.conjecture.mend(found := kv.search(repeats, trials=300, max_points=6))
    (diamonds,) = drawn(ex, "landmark")
    assert len(np.unique(diamonds, axis=0)) == len(found.landmarks) == 3


@pytest.mark.parametrize("d", [2, 3])
def test_no_axis_is_dropped(d):
    def flat(approx):
        X = approx.sample.X
        return np.linalg.matrix_rank(X - X[0], tol=0.1), d - 0.5

    ex = kv.explorers.conjecture.mend(found := kv.search(flat, trials=300, max_points=6))
    planes = drawn(ex, "point")
    assert found.X.shape[1] == d == len(planes) + 1
    for axis, plane in enumerate(planes, start=1):
        assert {*map(tuple, plane)} == {*map(tuple, found.X[:, [0, axis]])}


def test_the_predictions_of_lesson_16():
    ex = kv.explorers.own_proof.promise()
    assert not ex.state.failing.any() and ex.state.verdict == "holds"
    ex.preset("Small λ")
    assert 0 < ex.state.failing.mean() < 1 / 3 and ex.state.verdict == "holds"
    ex.set(angle=42)
    assert ex.state.verdict == "fails" and ex.state.ratio > 1.1
    ex.set(similarity=0.0)
    assert not ex.state.failing.any()
