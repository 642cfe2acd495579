"""‖K − ZZᵀ‖₂ by each of its routes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kernelviz.numerics.linalg.symmetric import (
    QR_ROWS,
    ROUGH,
    Factored,
    gram_distance,
    long_axis,
    triangular,
)


@settings(max_examples=25)
@given(st.sampled_from([1, 7, 90, 330]), st.integers(1, 30), st.sampled_from([0, 0.1, 1, 3]))
def test_the_distance_is_the_dense_one(n, columns, scale):
    rng = np.random.default_rng(columns)
    F, Z = rng.standard_normal((n, 12)), scale * rng.standard_normal((n, columns))
    dense = np.linalg.norm(F @ F.T - Z @ Z.T, 2)
    for K in F @ F.T, Factored(F):
        assert gram_distance(K, Z) == pytest.approx(dense, rel=1e-12)
        assert gram_distance(K, Z, rough=True) == pytest.approx(dense, rel=ROUGH)


@pytest.mark.parametrize("rough", [False, True])
def test_an_exact_approximation(rough):
    assert gram_distance(np.eye(400), np.eye(400), rough=rough) == 0


def test_a_matrix_that_is_factored_in_parts():
    tall = np.random.default_rng(0).standard_normal((2 * QR_ROWS + 1, 3))
    R = triangular([tall[:2], tall[2:]])
    np.testing.assert_allclose(R.T @ R, tall.T @ tall, atol=1e-8)


def test_the_long_axis_of_an_ellipse_may_belong_to_a_negative_eigenvalue():
    turn = np.array([[0.6, -0.8], [0.8, 0.6]])
    assert long_axis(turn @ np.diag([-5, 2]) @ turn.T) == pytest.approx([3, 4])
