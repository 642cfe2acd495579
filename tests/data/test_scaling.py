"""Standardising, and the warning that some columns swamp the rest."""

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

import kernelviz as kv
from kernelviz.data.scaling import scale_warning


@pytest.mark.parametrize("name", kv.datasets.BUNDLED)
def test_bundled_sets_are_credited_and_standardise_as_in_scikit_learn(name):
    data = kv.datasets.load(name)
    X, y = data
    assert X.shape == (len(y), len(data.columns)) and "scikit-learn" in data.credit
    assert np.allclose(data.standardized().X, StandardScaler().fit_transform(X))
    assert np.allclose(
        kv.datasets.standardize(X, X[:50]), StandardScaler().fit(X[:50]).transform(X)
    )
    assert data.standardized().warning is None


def test_a_constant_column_standardises_to_exactly_zero():
    assert not kv.datasets.standardize(np.full((7, 1), 0.1)).any()


@pytest.mark.parametrize(
    "scales, named",
    [
        ([1, 100, 1], "'b' makes"),
        ([90, 100, 1, 1], "'b' and 'a'"),
        ([1, 2], None),
        ([5, 0], None),
        ([9], None),
    ],
)
def test_the_scale_warning(scales, named):
    warning = scale_warning(np.outer([1, -1], scales), "abcd")
    assert named in warning if named else warning is None
