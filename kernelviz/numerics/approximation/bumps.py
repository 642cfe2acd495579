"""Functions of the RKHS as sums of bumps, f = Σ aᵢ κ(xᵢ,·)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Kernel


class Bumps(NamedTuple):
    """A sum of bumps, read at some places."""

    terms: Array  # a column for each bump
    total: Array


def sum_of_bumps(kernel: Kernel, points: Array, a: ArrayLike, places: Array) -> Bumps:
    """Each aᵢ κ(xᵢ,·) at `places`, and their sum."""
    terms = kernel(places, points) * np.asarray(a)
    return Bumps(terms, terms.sum(axis=1))
