"""Turn what a user hands in into trusted values, or say plainly what is wrong with it."""

import gc
import math
from collections import Counter
from collections.abc import Hashable, Iterable
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz import memory
from kernelviz.words import listed

Array = NDArray[np.float64]
Rows = NDArray[np.intp]
Names = tuple[Hashable, ...] | None
Seed = int | np.random.Generator | None
Option = TypeVar("Option")

MAX_BYTES = 4 * 10**9
MODEST_BYTES = 2 * 10**7  # less is granted without asking the system
MAX_MAGNITUDE = 1e150  # squares must not overflow


class InputError(ValueError):
    """Bad input. The message names the cause and what is allowed."""


def frozen(array: np.ndarray) -> np.ndarray:
    """Make `array` read-only, so that a cached result cannot be changed from outside."""
    array.flags.writeable = False
    return array


def require_room(name: str, rows: int, columns: int, copies: float = 1) -> None:
    """Refuse a float64 matrix that is too large, where the work holds `copies` of it at once."""
    size = 8 * rows * columns
    if copies * size < MODEST_BYTES:
        return
    what = f"{name} would be {rows:,} × {columns:,} and"
    if size > MAX_BYTES:
        raise InputError(
            f"{what} need {size / 1e9:,.1f} GB; the limit for one matrix is {MAX_BYTES / 1e9:g} GB."
        )
    require_bytes(what, copies * size)


def require_bytes(what: str, size: float) -> None:
    """Refuse work that would take more memory than the process has left. "need" follows `what`."""
    if size < MODEST_BYTES:
        return
    left, limit = memory.room()
    if size > left:
        gc.collect()  # results that were dropped may still be held in cycles
        left, limit = memory.room()
    if size > left:
        raise InputError(
            f"{what} need {size / 1e9:,.2f} GB of memory; the limit here is {limit / 1e9:,.1f} GB, "
            f"of which {left / 1e9:,.2f} GB can still be used."
        )


def as_points(X: Any, name: str = "X", *, columns: int | None = None, copy: bool = True) -> Array:
    """A finite float64 matrix, one row for each point. A flat list is points on a line."""
    points = _as_floats(X, name, copy)
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2 or points.size == 0:
        raise InputError(
            f"{name} must be a table with one row for each point and at least one row and "
            f"column; its shape is {points.shape}."
        )
    if columns is not None and points.shape[1] != columns:
        raise InputError(f"{name} must have {columns} columns; its shape is {points.shape}.")
    modest = np.einsum("ij,ij->", points, points) <= MAX_MAGNITUDE**2  # one pass, as a rule
    if not modest and not abs(points).max() <= MAX_MAGNITUDE:
        row, column = np.argwhere(~(abs(points) <= MAX_MAGNITUDE))[0]
        label = f" ({X.columns[column]!r})" if hasattr(X, "columns") else ""
        raise InputError(
            f"{name} has {points[row, column]} in row {row}, column {column}{label}, counting "
            f"from 0; every value must be finite, not NaN or inf, and at most "
            f"{MAX_MAGNITUDE:g} in size."
        )
    return points


def column_names(X: object) -> Names:
    """A DataFrame's columns; None for a table without names."""
    return tuple(X.columns) if hasattr(X, "columns") else None


def by_name(X: Any, names: Names, name: str = "X_new") -> Any:
    """A DataFrame's columns `names`, in that order. Where a side has no names, place decides."""
    own = column_names(X)
    if own is None or names is None or own == names:
        return X
    counts = Counter(own)
    if missing := [repr(column) for column in names if column not in counts]:
        if tuple(range(len(names))) in (own, names) and len(missing) == len(names):
            return X  # the numbers that pandas gives to columns without names
        raise InputError(
            f"The columns of {name} are matched by name, and it lacks {listed(missing)}. Rename "
            "them, or give an array to match them by place."
        )
    if len(set(names)) < len(names) or any(counts[column] > 1 for column in names):
        raise InputError(f"The columns of {name} cannot be matched by name: a name is repeated.")
    return X[list(names)]


def _as_floats(X: Any, name: str, copy: bool) -> Array:
    if hasattr(X, "toarray"):
        require_room(name, X.shape[0], math.prod(X.shape[1:]))
        X, copy = X.astype(np.result_type(X.dtype, float)).toarray(order="C"), False
    if np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(float), np.nan)
    try:
        values = np.asarray(X)
    except ValueError:
        raise InputError(f"The rows of {name} must all have the same length.") from None
    if values.dtype.kind in "cmM":
        raise InputError(f"{name} must hold real numbers, not {values.dtype}.")
    if copy or values.dtype != np.float64 or not values.flags.c_contiguous:
        require_bytes(f"A copy of {name} would", 8 * values.size)
    try:
        return values.astype(np.float64, order="C", copy=copy)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold only numbers{_first_non_number(values)}.") from None


def _first_non_number(values: np.ndarray) -> str:
    for place, value in np.ndenumerate(values):
        try:
            float(value)
        except (TypeError, ValueError):
            where = ", column ".join(map(str, place))
            return f", but row {where} (counting from 0) is {str(value)!r}" if place else ""
    return ""


def as_count(value: Any, name: str, low: int, high: int, why: str = "") -> int:
    """A whole number from `low` to `high`; `why` says where `high` comes from."""
    whole = type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))
    if not whole or not low <= value <= high:
        reason = f" ({why})" if why else ""
        raise InputError(
            f"{name} must be a whole number from {low} to {high}{reason}; got {_shown(value)}."
        )
    return int(value)


def as_positive(value: Any, name: str) -> float:
    """A real number greater than 0."""
    real = type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
    if not real or not 1 / MAX_MAGNITUDE <= float(value) <= MAX_MAGNITUDE:
        raise InputError(
            f"{name} must be a number greater than 0 (from {1 / MAX_MAGNITUDE:g} to "
            f"{MAX_MAGNITUDE:g}); got {_shown(value)}."
        )
    return float(value)


def as_choice(value: object, name: str, options: Iterable[Option]) -> Option:
    """The one of `options` that equals `value`."""
    allowed = list(options)
    if value not in allowed:
        raise InputError(f"{name} must be one of {', '.join(map(repr, allowed))}; got {value!r}.")
    return allowed[allowed.index(value)]


def as_rows(indices: ArrayLike, name: str, n: int) -> Rows:
    """Row numbers of a table with n rows; repeats are allowed."""
    wanted = f"{name} must be a non-empty list of whole row numbers from 0 to {n - 1}"
    try:
        rows = np.array(indices)
    except ValueError:
        raise InputError(f"{wanted}.") from None
    if rows.ndim != 1 or rows.size == 0 or rows.dtype.kind not in "iu":
        raise InputError(f"{wanted}.")
    if rows.min() < 0 or rows.max() >= n:
        raise InputError(f"{wanted}; got {rows[(rows < 0) | (rows >= n)][0]}.")
    return rows.astype(np.intp, copy=False)


def as_generator(seed: Seed) -> np.random.Generator:
    """A NumPy Generator from a seed, or the Generator itself."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(
            f"seed must be a whole number from 0 up, or a NumPy Generator; got {_shown(seed)}."
        ) from None


def _shown(value: object) -> str:
    return repr(value.item() if isinstance(value, np.generic) else value)
