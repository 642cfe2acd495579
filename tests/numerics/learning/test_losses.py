import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernelviz.numerics.learning.labels import as_labels
from kernelviz.numerics.learning.losses import (
    ALL_LOSSES,
    LOSSES,
    Hinge,
    Huber,
    Logistic,
    Squared,
    as_loss,
)

losses = st.builds(lambda kind, s: kind(s), st.sampled_from([*LOSSES.values()]), st.floats(0.2, 5))
signs = st.sampled_from([-1.0, 1.0])


def test_each_loss_matches_its_formula():
    z = np.linspace(-3, 3, 25)
    assert Hinge(2)(z, -1.0) == pytest.approx(np.maximum(0, 1 + 2 * z))
    assert Logistic(3)(z, 1.0) == pytest.approx(np.log1p(np.exp(-3 * z)))
    u = abs(2 * (z - 0.4))
    assert Huber(2)(z, 0.4) == pytest.approx(np.where(u <= 1, u**2 / 2, u - 0.5))


@given(losses, signs, st.floats(0.01, 0.99))
def test_the_conjugate_is_the_supremum_over_z(loss, y, share):
    low, high = loss.domain(y)
    alpha, z = low + share * (high - low), np.linspace(-30, 30, 60_001)
    assert loss.conjugate(alpha, y) == pytest.approx((alpha * z - loss(z, y)).max(), abs=3e-3)
    assert loss.conjugate(high + 0.01, y) == loss.conjugate(low - 0.01, y) == np.inf


@given(losses, signs, st.floats(-1e3, 1e3))
def test_the_slope_is_bounded_and_lies_between_the_chords(loss, y, z):
    slope, step = loss.slope(z, y), 1e-4
    assert abs(slope) <= loss.C
    assert (loss(z, y) - loss(z - step, y)) / step - 1e-7 <= slope
    assert slope <= (loss(z + step, y) - loss(z, y)) / step + 1e-7


@given(st.floats(0.2, 5), st.floats(-50, 50), st.floats(-50, 50))
def test_the_squared_loss_meets_its_conjugate_at_any_slope(scale, z, y):
    loss = Squared(scale)
    slope = loss.slope(z, y)
    assert np.inf == loss.C and slope == pytest.approx(scale**2 * (z - y))
    assert loss(z, y) + loss.conjugate(slope, y) == pytest.approx(slope * z, abs=1e-8)


@pytest.mark.parametrize("name", ALL_LOSSES)
def test_beta_is_the_largest_second_difference(name):
    loss, step = ALL_LOSSES[name](3), 1e-3
    bend = np.diff(loss(np.arange(-3, 3, step), 1.0), 2).max() / step**2
    assert bend > 1000 if loss.beta is None else bend == pytest.approx(loss.beta, rel=1e-4)


@pytest.mark.parametrize(
    "y",
    [[0, 1, 1], [False, True, True], ["cat", "dog", "dog"], [[2.5], [7], [7]], pd.Series([*"abb"])],
)
def test_any_two_values_mean_logistic_loss(y):
    labels = as_labels(y, None, 3)
    assert labels.y.tolist() == [-1, 1, 1]
    assert labels.loss == Logistic()


def test_other_numbers_mean_regression_and_one_sign_is_one_class():
    assert as_labels([1, 2, 4], None, 3).loss == Huber()
    assert as_labels([100] * 3, None, 3).y.tolist() == [100] * 3
    assert as_labels([0, 5, 5], "huber", 3).y.tolist() == [0, 5, 5]
    assert as_labels([-1] * 3, "hinge", 3).y.tolist() == [-1] * 3


@pytest.mark.parametrize(
    ("y", "loss", "message"),
    [
        ([1, -1], None, "each of the 3 points"),
        ([[1, 2], [3], [4]], None, "row 0"),
        ([1, np.nan, 1], None, "row 1"),
        (["a", None, "b"], None, "row 1"),
        (pd.Series(["a", "b", pd.NA]), None, "row 2"),
        (np.ma.array([1, 2, 1], mask=[0, 1, 0]), None, "row 1"),
        ([1j, 1, 2], None, "row 0"),
        ([1, 2, 3], "hinge", "has 3: 1, 2, 3"),
        (["a", "b", "c"], None, "exactly two"),
        (["a", "b", "a"], "huber", "needs numbers"),
        ([1, -1, 1], "cubed", "'logistic', 'hinge', 'huber', 'squared'"),
    ],
)
def test_bad_labels_are_refused_plainly(y, loss, message):
    with pytest.raises(ValueError, match=message):
        as_labels(y, loss, 3)


def test_a_loss_needs_a_positive_scale():
    assert as_loss("Hinge") == Hinge(scale=1)
    with pytest.raises(ValueError, match="scale"):
        Hinge(scale=0)
