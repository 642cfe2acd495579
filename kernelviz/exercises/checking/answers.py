"""Read what a student's function returns, however it is spelled, and object to a wrong form."""

import numpy as np
from numpy.typing import NDArray

from kernelviz.exercises.checking.feedback import describe
from kernelviz.inputs import Array

Shape = tuple[int | None, ...]  # None stands for any length

LONGEST = 2000


class Mistake(Exception):
    """Raised by whatever can see what is wrong with an answer; the student reads its message."""


def require(condition: object, message: str) -> None:
    """Refuse the answer with this message, unless the condition holds."""
    if not condition:
        raise Mistake(message)


def as_numbers(value: object) -> Array | None:
    """A copy as floats, or None if these are not real numbers in rows of equal length.

    `eig` may leave an imaginary part of the size of rounding, which is dropped.
    """
    try:
        entries = np.asarray(value)
        if entries.dtype.kind not in "biufcO":
            return None
        if entries.dtype == object and any(e is None or isinstance(e, str) for e in entries.flat):
            return None
        entries = entries.astype(complex)
    except (TypeError, ValueError, OverflowError):
        return None
    is_real = abs(entries.imag).max(initial=0) <= 1e-9 * size_of(entries.real)
    return entries.real.copy() if is_real else None


def size_of(entries: Array) -> float:
    """The largest size of a finite entry."""
    return float(abs(entries[np.isfinite(entries)]).max(initial=0))


def shaped(value: object, name: str, shape: Shape) -> Array:
    """The value as an array of this shape."""
    entries = as_numbers(value)
    if entries is None:
        kind = "an array of real numbers" if shape else "a real number"
        raise Mistake(f"{name} should be {kind}, but it is {describe(value)}.")
    if not _fits(entries.shape, shape):
        turned = " Is it transposed?" if _fits(entries.shape[::-1], shape) else ""
        raise Mistake(f"{name} should be {_form(shape)}, but it is {_form(entries.shape)}.{turned}")
    return entries


def _fits(got: Shape, wanted: Shape) -> bool:
    return len(got) == len(wanted) and all(w in (g, None) for g, w in zip(got, wanted, strict=True))


def _form(shape: Shape) -> str:
    return f"an array of shape {shape}".replace("None", "any") if shape else "one number"


def array(value: object, name: str, shape: Shape) -> Array:
    """For a judge: finite floats in this shape, neither empty nor too many to compute with."""
    entries = shaped(value, name, shape)
    require(entries.size, f"{name} should not be empty.")
    free = [length for length, fixed in zip(entries.shape, shape, strict=True) if fixed is None]
    require(max(free, default=0) <= LONGEST, f"{name} should be no longer than {LONGEST}.")
    require(np.isfinite(entries).all(), f"{name} should be finite, but it holds nan or inf.")
    return entries


def number(value: object, name: str) -> float:
    """For a judge: one finite number."""
    return float(array(value, name, ()))


def indices(value: object, name: str, n: int) -> NDArray[np.intp]:
    """For a judge: some row numbers below n, which may repeat."""
    rows = array(list(value) if isinstance(value, set) else value, name, (None,))
    whole = np.asarray(value).dtype != bool and (rows == rows.round()).all()
    in_range = rows.min() >= 0 and rows.max() < n
    require(whole and in_range, f"{name} should hold whole numbers from 0 to {n - 1}.")
    return rows.astype(np.intp)


def parts(value: object, count: int) -> list[object]:
    """The several things that a function returns, in a tuple, a list or an array."""
    found = [*value] if isinstance(value, tuple | list | np.ndarray) and np.iterable(value) else []
    require(len(found) == count, f"Return {count} things. You returned {describe(value)}.")
    return found


def is_blank(value: object) -> bool:
    """Whether this is what an untouched stub returns."""
    if isinstance(value, tuple) and value:
        return all(map(is_blank, value))
    return value is None or value is Ellipsis
