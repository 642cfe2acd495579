"""The rounding error of code that we cannot look into, found by shaking its inputs.

A real excess keeps its leading digits when the inputs lose their last ones; an artefact does not.
Two artefacts would pass that test, and each has a shake of its own. A small input is absorbed by a
large number, as in log(1 + x): so all inputs are also moved by the last digits of the largest, or
of 1. And a side is stuck at a wrong value, as √(1 − cos²θ) is at 0: so they are moved further too.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from kernelviz.counterexamples.loop.balance import Balance
from kernelviz.inputs import Array

FINE, MIDDLING, COARSE = (
    1e-15,
    1e-10,
    3e-7,
)  # how far a shake moves an input, as a share of its size
SAFETY = 100  # the error is this many times what the fine shakes do
SHAKES, FEW_SHAKES = 16, 4  # a few are enough where the excess dwarfs them
LEAST_ERROR = 1e-13  # as a share of the sides
UNSTABLE = 0.01  # the share by which a coarse shake moves sides that are ill conditioned


class Shake(NamedTuple):
    """Move each input by about `step` of its own size or, if `common`, of the largest or of 1.
    The direction follows from `seed`, and turns round with the sign of `step`."""

    step: float
    common: bool
    seed: int

    @property
    def coarse(self) -> bool:
        return abs(self.step) >= COARSE

    @property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


class Comparison(NamedTuple):
    """The claim that lhs[i] ≤ rhs[i], or =, for every i. Each excess is computed from numbers as
    large as its entry of `size`."""

    lhs: Array
    rhs: Array
    size: Array
    identity: bool

    @property
    def difference(self) -> Array:
        return self.lhs - self.rhs

    @property
    def excess(self) -> Array:
        return abs(self.difference) if self.identity else self.difference

    def balance(self, error: Array, place: int | None = None) -> Balance:
        """At `place`; by default where the claim is most surely violated, or else may be. Sides
        that agree are shown by their largest entry, which rounding does not choose."""
        place = self.worst(error) if place is None else place
        excess = float(self.excess[place])
        shown = self.size.argmax() if self.identity and excess <= error[place] else place
        lhs, rhs = float(self.lhs[shown]), float(self.rhs[shown])
        return Balance(lhs, rhs, excess, float(error[place]), self.identity)

    def worst(self, error: Array) -> int:
        beyond = self.excess - error
        return int(beyond.argmax() if beyond.max() > 0 else (self.excess + error).argmax())


#: The comparison on shaken inputs, or None if the code gives no numbers there.
Shaken = Callable[[Shake], Comparison | None]


class Experiment:
    """Shakes around one comparison. `floor` is the least error that it may be given."""

    def __init__(self, centre: Comparison, shaken: Shaken, floor: Array | float = 0.0) -> None:
        self.centre, self._shaken = centre, shaken
        self._floor = floor + LEAST_ERROR * centre.size

    def error(self, common: bool = False, shakes: int = SHAKES) -> Array:
        """For each entry, what the inputs' last digits can explain. Infinite if too few shakes
        gave numbers."""
        centre, error, count = self.centre, self._floor, 0
        others = self._others(Shake(FINE, common, seed) for seed in range(4 * shakes))
        for count, other in enumerate(islice(others, shakes), start=1):
            error = np.maximum(error, SAFETY * _apart(other.difference, centre.difference))
            if count >= FEW_SHAKES and (abs(centre.excess) > 1000 * error).all():
                break
        return error if count >= min(FEW_SHAKES, shakes) else error + math.inf

    def _outlasts(self, step: float, place: int, unless_stable: bool = False) -> bool:
        """Whether the excess at `place` is kept, on average, by each pair of opposite shakes."""
        shakes = ([Shake(s, True, seed) for s in (step, -step)] for seed in range(FEW_SHAKES))
        pairs = [pair for both in shakes if (pair := [*self._others(both)])]
        if not pairs:
            return False
        excess, size = self.centre.excess[place], self.centre.size[place]
        means = np.array([np.mean([other.excess[place] for other in pair]) for pair in pairs])
        others = np.array([(o.excess[place], o.size[place]) for pair in pairs for o in pair])
        moved = np.median(_apart(others, np.array([excess, size])).max(axis=1))
        kept = (_apart(means, excess) < excess / 4).all()
        return bool(kept or (unless_stable and moved < UNSTABLE * size))

    def _others(self, shakes: Iterable[Shake]) -> Iterator[Comparison]:
        others = map(self._shaken, shakes)
        return (o for o in others if o is not None and o.lhs.shape == self.centre.lhs.shape)

    def balance(self, strict: bool = False) -> Balance:
        """The sides with their error, which is infinite for a violation that wider shakes undo.

        Stable sides are excused the widest, unless they are an identity's and this is `strict`:
        a search finds the inputs that meet a hypothesis only within its author's tolerance.
        """
        balance = self.centre.balance(error := self.error())
        if balance.violated:
            balance = self.centre.balance(error := np.maximum(error, self.error(common=True)))
        if not balance.violated:
            return balance
        place, excused = self.centre.worst(error), not (strict and balance.identity)
        real = self._outlasts(MIDDLING, place) and self._outlasts(COARSE, place, excused)
        return balance if real else balance._replace(error=math.inf)


def _apart(left: Array, right: Array) -> Array:
    """|left − right|, which is 0 between equal infinities."""
    with np.errstate(invalid="ignore"):
        return np.where(left == right, 0.0, abs(left - right))
