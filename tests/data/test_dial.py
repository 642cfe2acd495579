import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv


def measured(X, r):
    values = np.linalg.eigvalsh(kv.Gaussian()(X))[::-1]
    return (values[r - 1] - values[r]) / len(X)


@given(st.integers(1, 8), st.integers(16, 300), st.floats(0, 1), st.booleans(), st.integers(0, 99))
def test_the_gap_is_the_one_asked_for(r, n, share, logarithmic, seed):
    low, high = kv.datasets.gap_range(n, r)
    gap = min(high, low * (high / low) ** share if logarithmic else low + share * (high - low))
    X, y = kv.datasets.clusters(n=n, r=r, gap=gap, seed=seed)
    assert X.shape == (n, 2) and set(y) == {-1, 1}
    assert measured(X, r) == pytest.approx(gap, rel=0.01)


@pytest.mark.parametrize("r", [1, 2, 6])
def test_the_points_move_smoothly(r):
    path = np.array([kv.datasets.clusters(120, r, g / r)[0] for g in np.arange(0.05, 0.98, 0.01)])
    assert abs(np.diff(path, axis=0)).max() < 0.25


@pytest.mark.parametrize("gap", [0.6, 0, -1])
def test_an_unreachable_gap_is_refused_with_the_range(gap):
    with pytest.raises(ValueError, match=r"from 0\.0001 to 0\.499"):
        kv.datasets.clusters(n=600, r=2, gap=gap)
