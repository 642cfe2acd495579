"""Where the search starts for an array. Extreme ratios, and hypotheses that few draws meet, come
from numbers with a pattern."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from kernelviz.counterexamples.own.parts import Shape
from kernelviz.inputs import Array

Pattern = Callable[[Array, Generator], Array]  # made from standard normal numbers


def _eye(numbers: Array) -> Array:
    return np.eye(*numbers.shape) if numbers.ndim == 2 else np.ones(numbers.shape)


def _graded(numbers: Array, rng: Generator) -> Array:
    """Columns of very different sizes."""
    return numbers * 10 ** (rng.uniform(0, 3) * -rng.random(numbers.shape[-1]))


def _low_rank(numbers: Array, rng: Generator) -> Array:
    kept = np.arange(numbers.shape[-1]) <= rng.integers(numbers.shape[-1])
    if numbers.ndim == 1:
        return numbers * kept
    return (numbers * kept) @ np.resize(numbers, (len(kept), len(kept))).T


def _sorted(numbers: Array, rng: Generator) -> Array:
    return np.sort(numbers, axis=None)[:: rng.choice([-1, 1])].reshape(numbers.shape)


PATTERNS: tuple[Pattern, ...] = (
    lambda numbers, rng: numbers,
    lambda numbers, rng: numbers * _eye(numbers),
    lambda numbers, rng: _eye(numbers),
    lambda numbers, rng: np.ones(numbers.shape),
    lambda numbers, rng: np.sign(numbers),
    lambda numbers, rng: numbers.round(),
    lambda numbers, rng: numbers * (rng.random(numbers.shape) < rng.random()),
    lambda numbers, rng: np.triu(numbers, int(rng.integers(2))) if numbers.ndim > 1 else numbers,
    _graded,
    _low_rank,
    _sorted,
)


def patterned(rng: Generator, shape: Shape, akin: Sequence[Array]) -> Array:
    """A pattern at some scale, or one of the arrays `akin`; most often with a flaw."""
    numbers, ways = rng.normal(size=shape), rng.random(5)
    if akin and ways[0] < 0.25:
        numbers = akin[int(rng.integers(len(akin)))] * (1 if ways[1] < 0.5 else 2 * rng.normal())
    else:
        numbers = PATTERNS[rng.integers(len(PATTERNS))](numbers, rng)
        numbers = numbers * 10 ** rng.uniform(-2, 1) if ways[1] < 0.6 else numbers
    if ways[2] < 0.75:
        flaw = 10 ** rng.uniform(-2.5, 0) * (abs(numbers).max() or 1)
        numbers = numbers + flaw * rng.normal(size=shape)
    return abs(numbers) if ways[3] < 0.25 else -abs(numbers) if ways[4] < 0.05 else numbers
