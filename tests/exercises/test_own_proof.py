"""Lesson 16's judges accept right answers that differ from its solutions."""

import numpy as np
import pytest

import kernelviz as kv


@pytest.mark.parametrize("scale", [1e-200, 1, 1e4, 1e200])
def test_the_size_of_the_labels_does_not_matter(scale):
    def sharpest(e):
        K_hat, u = np.diag([500.0, 0]), np.sqrt([1 - 1 / e, 1 / e])
        return K_hat + e * np.outer(u, u), K_hat, scale * (K_hat @ u + u)

    assert kv.exercises.own_proof.sharpest.check(sharpest, 0)
