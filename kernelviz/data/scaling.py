"""Put columns on one scale, and notice when they are not."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, as_points, by_name, column_names, require_room

SWAMPING = 10.0  # a column swamps the rest if its variance is this many times the typical one's


def standardize(X: ArrayLike, like: ArrayLike | None = None) -> Array:
    """Each column less its mean, over its standard deviation. A constant column is only shifted.

    With `like`, such as the training rows, the means and deviations are taken from those rows.
    Two DataFrames are matched by name, and the result has its columns in the order of `like`.
    """
    X = as_points(by_name(X, column_names(like), "X"), copy=False)
    like = X if like is None else as_points(like, "like", columns=X.shape[1], copy=False)
    require_room("The standardised X", max(len(X), len(like)), X.shape[1], copies=3)
    shifted = like - like[0]  # so that a constant column's deviation is exactly 0
    deviations = shifted.std(axis=0)
    return (X - like[0] - shifted.mean(axis=0)) / np.where(deviations > 0, deviations, 1.0)


def distance_shares(X: Array) -> Array:
    """Each column's share of the mean squared distance between rows, which is its variance's."""
    variances = (X - X[0]).var(axis=0)
    return variances / (variances.sum() or 1.0)


def scale_warning(X: Array, columns: Sequence[str]) -> str | None:
    """A sentence, if at most three columns hold 90% of the distances and dwarf the others."""
    shares = distance_shares(X)
    order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    count = int(np.searchsorted(np.cumsum(shares[order]), 0.9)) + 1
    top, rest = order[:count], order[count:]
    if count > min(3, len(rest)) or shares[top[0]] < SWAMPING * np.median(shares[rest]):
        return None
    names = " and ".join(repr(columns[k]) for k in top)
    subject = f"Column {names} makes" if count == 1 else f"Columns {names} make"
    others = "the other column" if len(rest) == 1 else f"the other {len(rest):,}"
    share = shares[top].sum()
    amount = "over 99.9%" if share > 0.999 else f"{share:.1%}"
    return f"{subject} up {amount} of the squared distances, so the kernel hardly sees {others}."
