"""Checks for lesson 13: two stacks by hand, writing a claim, shrinking, and judging a case."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample

Breaks = Callable[[Array], bool]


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
    counts = [(a, b) for a in range(1, n1) for b in range(1, n2) if a * n2 != b * n1]  # so h > 0
    m1, m2 = counts[rng.integers(len(counts))]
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
    sample = Sample(rng.normal(size=(rng.integers(10, 15), 2)), Gaussian(sigma=1.0))
    approx = sample.nystrom(m=int(rng.integers(5, 9)), r=int(rng.integers(2, 4)), seed=rng)
    assert approx.P is not None
    angles = np.arctan(np.linalg.svd(approx.P, compute_uv=False))
    return {"approx": approx}, (norm(np.sin(angles)), _bound(approx))


def _from_the_end(x: Array, breaks: Breaks) -> Array:
    while breaks(x[:-1]):
        x = x[:-1]
    return x


def _one_pass(x: Array, breaks: Breaks) -> Array:
    for point in x:
        x = x[x != point] if breaks(x[x != point]) else x
    return x


@challenge(
    mistakes={
        "can still be removed": _from_the_end,
        "Go on until none can": _one_pass,
        "not their positions": lambda x, breaks: [x.argmin(), x.argmax()],
        "no longer break": lambda x, breaks: [x.min(), x.max()],
    },
    trials=100,
)
def shrink(rng: Generator) -> Puzzle:
    """A claim that enough points have a small sum. One removal can make room for another."""
    x, enough = rng.normal(0.7, 1, size=rng.integers(9, 15)), rng.integers(3, 5)
    limit = x.sum() - rng.uniform(0.1, 1)

    def breaks(points: Array) -> bool:
        return bool(len(points) >= enough and np.sum(points) > limit)

    def judge(answer: object) -> str:
        kept = array(answer, "Your result", (None,))
        own = np.isin(kept, x).all() and len(set(kept)) == len(kept)
        require(own, "Return some of the points of x themselves, once each, not their positions.")
        require(breaks(kept), "These points no longer break the claim. Undo such a removal.")
        require(
            not any(breaks(np.delete(kept, i)) for i in range(len(kept))),
            "A point can still be removed. Go on until none can, and after each removal try "
            "every point again.",
        )
        return f"{len(x)} points shrank to {len(kept)}."

    return {"x": x, "breaks": breaks}, judge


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
    """Sides of either sign: far apart either way, and just within or beyond the error."""
    n = rng.integers(5, 12)
    rhs, error = rng.uniform(-2, 2, n), 10 ** rng.uniform(-11, -3, n)
    excess = rng.choice([0, 0.3, 0.95, 1.05, 1000], n) * rng.choice([-1, 1], n)
    return {"lhs": rhs + excess * error, "rhs": rhs, "error": error}, excess > 1
