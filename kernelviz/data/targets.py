"""Turn a table's label column into a problem that the paper's machines can learn."""

from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array, InputError
from kernelviz.words import listed, quoted

MOST_CLASSES = 20  # whole numbers with more values than this are taken as a quantity


class Targets(NamedTuple):
    """`y` is ±1 for classes, and centred for a quantity. `note` says which, and how."""

    y: Array
    loss: str
    note: str


def targets(labels: np.ndarray, loss: str | None = None, positive: str | None = None) -> Targets:
    """Two classes; of more, `positive` or the commonest against the rest; or else a quantity.

    With no `loss` given, classes get the logistic loss and a quantity gets Huber's.
    """
    classes, counts = np.unique(labels, return_counts=True)
    if loss in ("huber", "squared") or (
        loss is None and positive is None and _is_quantity(classes)
    ):
        return _quantity(labels, loss or "huber", positive)
    names = [_name(value) for value in classes.tolist()]
    if len(classes) < 2:
        raise InputError(f"Every label is {quoted(names[0])}; there must be at least two classes.")
    if positive is None and _is_quantity(classes):
        raise InputError(
            f"The {loss} loss needs classes, but the labels take {len(classes):,} numeric values; "
            "use the huber or squared loss, or name the positive class."
        )
    if positive is not None and positive not in names:
        known = listed([quoted(name) for name in names])
        raise InputError(f"The positive class must be one of {known}; got {quoted(positive)}.")
    k = 1 if len(classes) == 2 else int(counts.argmax())
    k = k if positive is None else names.index(positive)
    others = (
        quoted(names[1 - k]) if len(classes) == 2 else f"the other {len(classes) - 1:,} classes"
    )
    note = (
        f"Class {quoted(names[k])} ({counts[k]:,} of {len(labels):,} rows) is +1, against {others}."
    )
    return Targets(np.where(labels == classes[k], 1.0, -1.0), loss or "logistic", note)


def _is_quantity(classes: np.ndarray) -> bool:
    if classes.dtype.kind not in "iuf" or len(classes) == 2:
        return False
    return not 2 < len(classes) <= MOST_CLASSES or bool((classes % 1).any())


def _quantity(labels: np.ndarray, loss: str, positive: str | None) -> Targets:
    if positive is not None or labels.dtype.kind not in "iuf":
        raise InputError(f"The {loss} loss needs numbers as labels, and has no positive class.")
    mean = float(labels.mean())
    note = f"The label is a quantity, less its mean {mean:.6g}: the machines have no intercept."
    return Targets(labels - mean, loss, note)


def _name(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"
