"""The formats that hold a bare matrix: .npy and LIBSVM."""

import io
import re
from tokenize import TokenError

import numpy as np

from kernelviz.data.dataset import Note
from kernelviz.data.files.sheet import Column, Sheet
from kernelviz.inputs import InputError, require_bytes, require_room

MAX_COLUMNS = 100_000
COPIES = 4  # the matrix as it is read, its features, and a study's own two


def npy(content: bytes) -> Sheet:
    try:
        array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except (ValueError, TokenError, MemoryError) as error:
        raise InputError(
            f"this is not a .npy array of numbers ({error}). Pickled objects are never loaded."
        ) from None
    if array.ndim not in (1, 2) or array.size == 0:
        raise InputError(f"the array must have a row for each point; its shape is {array.shape}.")
    notes = [Note(f"Read as a NumPy array of {array.dtype}, computed with as float64.", "read")]
    if array.dtype.names:
        _require_size(len(array), len(array.dtype.names))
        return Sheet([_typed(name, array[name]) for name in array.dtype.names], notes)
    array = array.reshape(len(array), -1)
    _require_size(*array.shape)
    return Sheet([_typed(str(k), values) for k, values in enumerate(array.T)], notes)


def libsvm(text: str) -> Sheet:
    from sklearn.datasets import load_svmlight_file

    require_bytes("reading it would", len(text) + 30 * text.count(":"))
    try:
        X, y = load_svmlight_file(io.BytesIO(text.encode()))
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"each line of a LIBSVM file must be like '1 3:0.5 7:2', in rising order ({error})."
        ) from None
    _require_size(*X.shape)
    first = 0 if re.search(r"[ \t]0:", text) else 1
    columns = [Column(str(k), values) for k, values in enumerate(X.toarray().T, first)]
    notes = [Note("Read as LIBSVM; absent entries are 0.", "read")]
    return Sheet(columns, notes, labels=Column("label", y))


def _typed(name: str, values: np.ndarray) -> Column:
    if values.ndim > 1 or values.dtype.kind == "c":
        raise InputError(f"column {name!r} must hold one real number in each row.")
    if values.dtype.kind in "biuf":
        return Column(name, values.astype(np.float64, copy=False))
    words = np.char.decode(values, "latin-1") if values.dtype.kind == "S" else values.astype(str)
    return Column(name, None, words.tolist())


def _require_size(rows: int, columns: int) -> None:
    require_room("the data", rows, columns, COPIES)
    if columns > MAX_COLUMNS:
        raise InputError(f"there are {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
