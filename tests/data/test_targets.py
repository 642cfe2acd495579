"""A label column, as classes or as a quantity."""

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.data.targets import targets


def test_targets():
    assert targets(np.array(["b", "a", "c", "a"])).y.tolist() == [-1, 1, -1, 1]
    assert targets(np.array([0.0, 1, 2, 2]), positive="1").y.tolist() == [-1, 1, -1, -1]
    y, loss, note = targets(np.array([99.5, 100, 100.5]))
    assert (y.tolist(), loss) == ([-0.5, 0, 0.5], "huber") and "mean 100" in note
    for labels, options in [
        (["a", "a"], {}),
        (["a", "b"], {"loss": "huber"}),
        ([0.5, 1, 2], {"loss": "hinge"}),
        ([1, 2], {"positive": "3"}),
    ]:
        with pytest.raises(kv.InputError):
            targets(np.array(labels), **options)
