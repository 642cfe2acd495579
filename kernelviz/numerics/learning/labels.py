"""Turn a user's labels into the targets that a loss reads."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, InputError, frozen
from kernelviz.numerics.learning.losses import Huber, Logistic, Loss, as_loss

MAX_TARGET = 1e100


@dataclass(frozen=True, eq=False)
class Labels:
    """Targets and their loss. `classes` holds the labels read as −1 and +1; None in regression."""

    y: Array
    loss: Loss
    classes: np.ndarray | None


def as_labels(y: ArrayLike | Labels, loss: Loss | str | None, n: int) -> Labels:
    """With no loss given, two values mean logistic loss and other numbers mean Huber loss."""
    if isinstance(y, Labels):
        return y
    values = _column(y, n)
    numeric = values.dtype.kind in "biuf"
    classes = np.unique(values)
    signs = numeric and bool((abs(classes.astype(float)) == 1).all())
    if loss is None:
        loss = Huber() if numeric and len(classes) != 2 and not signs else Logistic()
    loss = as_loss(loss)
    if not loss.classifies:
        return Labels(_targets(values, loss), loss, None)
    if len(classes) == 1 and signs:
        classes = np.array([-1, 1])
    if len(classes) != 2:
        shown = ", ".join(map(repr, classes[:4].tolist())) + (", …" if len(classes) > 4 else "")
        advice = "use loss='huber' for regression" if numeric else "choose two classes"
        raise InputError(
            f"The {loss.name} loss needs labels with exactly two values (or only +1, or only −1), "
            f"but y has {len(classes):,}: {shown}; {advice}."
        )
    return Labels(frozen(np.where(values == classes[1], 1.0, -1.0)), loss, classes)


def _column(y: Any, n: int) -> np.ndarray:
    """One label for each point, as numbers if all are numbers and as text otherwise."""
    if np.ma.isMaskedArray(y):
        y = y.tolist()
    values = np.asarray(y, dtype=None if hasattr(y, "dtype") else object)
    if values.shape not in ((n,), (n, 1)):
        raise InputError(
            f"y must hold one label for each of the {n:,} points; its shape is {values.shape}."
        )
    values = values.ravel()
    if values.dtype.kind in "biuf":
        missing = ~np.isfinite(values)
    else:
        missing = np.array([not _is_label(value) for value in values])
    if missing.any():
        row = int(missing.argmax())
        raise InputError(
            f"y has {str(values[row])!r} in row {row}, counting from 0; every label must be a "
            "finite real number or a word."
        )
    if values.dtype.kind in "biuf":
        return values
    numbers = all(isinstance(value, Real | np.bool_) for value in values)
    return np.array(values.tolist()) if numbers else values.astype(str)


def _is_label(value: object) -> bool:
    if isinstance(value, str | bytes):
        return bool(value.strip())
    return isinstance(value, Real | np.bool_) and abs(float(value)) < np.inf


def _targets(values: np.ndarray, loss: Loss) -> Array:
    if values.dtype.kind not in "biuf":
        raise InputError(
            f"The {loss.name} loss needs numbers as targets, but y starts with {str(values[0])!r}; "
            "for two classes use loss='logistic' or 'hinge'."
        )
    targets = values.astype(np.float64)
    if abs(targets).max() > MAX_TARGET:
        raise InputError(f"Targets must be at most {MAX_TARGET:g} in size; rescale y.")
    return frozen(targets)
