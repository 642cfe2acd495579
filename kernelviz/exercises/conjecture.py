"""Checks for lesson 13: judging a case, writing a claim, two stacks by hand, and shrinking."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Mistake, exercise
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample

Breaks = Callable[[Array], bool]


@exercise(
    mistakes={
        "This takes any excess for a violation. One smaller than `error` may be rounding.": (
            lambda lhs, rhs, error: lhs > rhs
        ),
        "This also flags a left side that is far below the right. Drop the absolute value.": (
            lambda lhs, rhs, error: abs(lhs - rhs) > error
        ),
        "This divides by the right side. Where that is negative, the inequality turns round.": (
            lambda lhs, rhs, error: (lhs - error) / rhs > 1
        ),
    }
)
def refutes(rng: Generator) -> Case:
    """Sides of either sign: far apart either way, and within the error either way."""
    rhs, error = rng.uniform(1, 2, 8) * np.repeat([1, -1], 4), 10 ** rng.uniform(-9, -6, 8)
    excess, order = np.tile([1000, -1000, 0.3, -0.3], 2), rng.permutation(8)
    given = {"lhs": rhs + excess * error, "rhs": rhs, "error": error}
    return {name: values[order] for name, values in given.items()}, (excess == 1000)[order]


def _ratio(n1: int, n2: int, m1: int, m2: int) -> float:
    return abs(n1 - n2) / (n1 + n2) / (2**0.5 * abs(m1 / (m1 + m2) - n1 / (n1 + n2)))


@exercise(
    mistakes={
        "This h counts one diagonal entry of E. There are two, of equal size.": (
            lambda *sizes: _ratio(*sizes) * 2**0.5
        ),
        "This h adds the two entries' sizes. It is the root of the sum of their squares.": (
            lambda *sizes: _ratio(*sizes) / 2**0.5
        ),
        "This gap is λ₁ − λ₂. Divide it by N.": lambda *sizes: _ratio(*sizes) * sum(sizes[:2]),
    }
)
def two_stacks(rng: Generator) -> Case:
    """Δ/h, measured by the engine."""
    n1, n2 = int(rng.integers(8, 15)), int(rng.integers(4, 8))
    m1, m2 = int(rng.integers(1, 4)), int(rng.integers(3, n2 + 1))
    sample = Sample([0.0] * n1 + [100.0] * n2, Gaussian(sigma=1.0))
    approx = sample.nystrom(landmarks=[*range(m1), *range(n1, n1 + m2)], r=1)
    return {"n1": n1, "n2": n2, "m1": m1, "m2": m2}, approx.gap / approx.hs_distance


def _bound(approx: Nystrom) -> float:
    return 2**0.5 * approx.hs_distance / approx.gap


@exercise(
    mistakes={
        "This left side is ‖P‖_F, made of tangents. The sines come from A₂ alone.": (
            lambda approx: (approx.P_frobenius, _bound(approx))
        ),
        "This left side is the largest sine. The claim has the Frobenius norm, of all of them.": (
            lambda approx: (norm(approx.A[approx.r :], 2), _bound(approx))
        ),
        "This left side is made of cosines, from A₁. Take the rows of A from r onwards.": (
            lambda approx: (norm(approx.A[: approx.r]), _bound(approx))
        ),
        "The sides are swapped. Return first the one that is claimed to be the smaller.": (
            lambda approx: (_bound(approx), norm(approx.A[approx.r :]))
        ),
    }
)
def sines(rng: Generator) -> Case:
    """‖sin θ‖_F from the tangents."""
    sample = Sample(rng.normal(size=(12, 2)), Gaussian(sigma=1.0))
    approx = sample.nystrom(m=6, r=int(rng.integers(2, 4)), seed=rng)
    assert approx.P is not None
    angles = np.arctan(np.linalg.svd(approx.P, compute_uv=False))
    return {"approx": approx}, (norm(np.sin(angles)), _bound(approx))


def _minimal(kept: Array, x: Array, breaks: Breaks) -> bool:
    kept = np.asarray(kept, float)
    if not np.isin(kept, x).all():
        raise Mistake("Return some of the points of x themselves, not their positions.")
    if not breaks(kept):
        raise Mistake("These points no longer break the claim. Keep a removal only if they do.")
    return not any(breaks(np.delete(kept, i)) for i in range(len(kept)))


def _from_the_end(x: Array, breaks: Breaks) -> Array:
    while breaks(x[:-1]):
        x = x[:-1]
    return x


@exercise(
    mistakes={
        "A point can still be removed. Go on until none can, trying every point and not only the "
        "last.": _from_the_end,
    },
    view=_minimal,
)
def shrink(rng: Generator) -> Case:
    """The claim that points lie within some distance of each other, which two of them break."""
    x = np.append(rng.uniform(-1, 1, 8), rng.uniform(3, 4))
    return {"x": x, "breaks": lambda x: len(x) > 1 and np.ptp(x) > 2}, True
