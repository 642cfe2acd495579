"""Text beside numbers, in any separator and decimal mark, is read rightly or refused."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kernelviz as kv

TEXTS = ["Week {}", "{} Jan 2024 10:00", "{} Main St", "Smith, J{}", "a;b;c{}", "War|Drama|{}s"]


@settings(max_examples=300)
@given(
    text=st.sampled_from(TEXTS),
    sep=st.sampled_from(",;\t| "),
    mark=st.sampled_from(".,"),
    header=st.booleans(),
    text_first=st.booleans(),
    shape=st.tuples(st.integers(4, 12), st.integers(1, 3)),
    seed=st.integers(0, 99),
)
def test_a_table_is_never_misread(text, sep, mark, header, text_first, shape, seed):
    X = np.random.default_rng(seed).integers(1, 999, shape) / 100
    rows = [[text.format(i + 1), *(str(v).replace(".", mark) for v in x)] for i, x in enumerate(X)]
    rows = [["what", "size a", "size b", "size c"][: shape[1] + 1]] * header + rows
    saved = io.StringIO()
    csv.writer(saved, delimiter=sep).writerows(r if text_first else r[1:] + r[:1] for r in rows)
    file = "t.csv", saved.getvalue().encode()
    try:
        found = kv.read(file)
    except kv.InputError:
        assert (sep, mark) == (" ", ","), "only decimal commas between spaces are ambiguous"
        found = kv.read(file, sep=sep, decimal=mark)
    np.testing.assert_array_equal(found.X, X)


def test_a_leading_zero_after_a_comma_casts_doubt_on_two_columns():
    with pytest.raises(kv.InputError, match="one number or two"):
        kv.read(("t.csv", b"4,51\n6,01\n2,48\n"))
    assert kv.read(("t.csv", b"4,51\n6,1\n2,48\n")).X.shape == (3, 2)
