"""A user's own kernel: its rank to the digits that it has, and its refusal if it is indefinite."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.numerics.approximation import custom
from kernelviz.numerics.spectrum import choice


@given(st.integers(0, 10**6), st.integers(4, 150), st.sampled_from([np.asarray, pd.DataFrame]))
def test_single_precision_adds_no_rank(seed, n, table):
    X = np.random.default_rng(seed).standard_normal((n, 3)).astype(np.float32)
    assert kv.Sample.from_matrix(table(X @ X.T)).nystrom(min(n, 40)).r == 3


@pytest.mark.parametrize("seed", range(10))
def test_nor_do_lost_digits_in_a_float64_table(seed):
    X = np.random.default_rng(seed).standard_normal((200, 3))
    K, narrow = X @ X.T, np.float32
    assert kv.Sample.from_matrix(K.round(6)).nystrom(40).r == 3
    assert kv.Sample.from_matrix(K.astype(narrow).astype(float)).nystrom(40).r == 3
    assert kv.Sample(X, lambda A, B: narrow(A) @ narrow(B).T).nystrom(40).r == 3


def spoiled(n, measured):
    """The identity, but indefinite in two rows that are not among those measured."""
    i, j = np.setdiff1d(np.arange(n), np.linspace(0, n - 1, measured).round())[:2].astype(int)
    K = np.eye(n)
    K[i, j] = K[j, i] = 5
    return K


def test_a_matrix_that_is_indefinite_in_two_rows_of_2100():
    with pytest.raises(kv.InputError, match="not positive semidefinite"):
        kv.Sample.from_matrix(spoiled(2100, custom.MEASURED_ROWS))


@pytest.mark.parametrize("confirmed", [100, 1000])
def test_a_function_that_is(monkeypatch, confirmed):
    monkeypatch.setattr(custom, "MEASURED_ROWS", 50)
    monkeypatch.setattr(custom, "CONFIRMED_ROWS", confirmed)
    monkeypatch.setattr(choice, "DENSE_ROWS", 50)
    lookup = custom.Precomputed(spoiled(300, 50)).matrix
    with pytest.raises(kv.InputError, match="not positive semidefinite"):
        kv.Sample(np.arange(300), lookup).gap(1)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_singular_matrix_is_confirmed(monkeypatch, kind):
    monkeypatch.setattr(custom, "MEASURED_ROWS", 50)
    X = np.random.default_rng(0).standard_normal((300, 3)).astype(kind)
    assert kv.Sample.from_matrix(X @ X.T).defect < 100 * np.finfo(kind).eps
