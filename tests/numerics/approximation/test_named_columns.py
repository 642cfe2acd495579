"""The columns of a DataFrame are matched by name, or refused."""

import numpy as np
import pandas as pd
import pytest

import kernelviz as kv

TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)) * [1, 2, 3], columns=[*"abc"])
USES = {
    "nystrom": lambda old, new: kv.Sample(old).nystrom(8).features(new),
    "rotated": lambda old, new: kv.Sample(old).nystrom(8).features(new, rotated=True),
    "fourier": lambda old, new: kv.Sample(old).fourier(8).features(new),
    "eigenfunctions": lambda old, new: kv.Sample(old).eigenfunctions(new, 2),
    "kernel": kv.Gaussian(),
    "standardize": lambda old, new: kv.datasets.standardize(new, like=old),
}
each_use = pytest.mark.parametrize("use", USES.values(), ids=USES)


@each_use
def test_order_and_further_columns_do_not_matter(use):
    numbered, expected = pd.DataFrame(TABLE.to_numpy()), use(TABLE.to_numpy(), TABLE.to_numpy())
    for old, new in [
        (TABLE, TABLE[[*"cab"]]),
        (TABLE, TABLE.assign(label="x")[["label", *"cba"]]),
        (numbered, numbered[[2, 0, 1]]),
        (TABLE, numbered),
        (TABLE, TABLE.to_numpy()),
    ]:
        assert np.array_equal(use(old, new), expected)


@each_use
def test_a_missing_or_repeated_name_is_refused(use):
    with pytest.raises(kv.InputError, match="lacks 'b'"):
        use(TABLE, TABLE.rename(columns={"b": "B"}))
    with pytest.raises(kv.InputError, match="repeated"):
        use(TABLE, TABLE[[*"abca"]])


def test_new_rows_of_a_named_kernel_matrix():
    K = pd.DataFrame(kv.Gaussian()(TABLE), columns=[f"p{i}" for i in range(30)])
    approx = kv.Sample.from_matrix(K).nystrom(8)
    assert np.array_equal(approx.features(K.iloc[:, ::-1]), approx.features(K))
