"""Raise a case's score with SciPy's optimisers."""

from collections.abc import Callable
from typing import Generic

import numpy as np
from scipy.optimize import Bounds, OptimizeResult, differential_evolution, minimize

from kernelviz.counterexamples.loop.balance import HUGE, Balance
from kernelviz.counterexamples.loop.case import C
from kernelviz.inputs import Array

POPULATION, GENERATIONS = 12, 12
SIMPLEX_TRIALS = 100
SACRIFICE = 0.02  # the share of its score that a case may pay for fewer numbers
GRADIENTS = 40  # for one run of L-BFGS
CROWD, PATIENCE = 40, 50  # along a wall: the population, and the generations that it has to gain
KINK_SHARE = 0.1  # of the climbs, which go on in that way although they met no wall


def gains(score: float, before: float) -> bool:
    return score - before > 0.003 * abs(score)


class Climber(Generic[C]):
    """Climbs from a case for as long as that pays. `weigh` sees every case, and keeps the best."""

    def __init__(self, weigh: Callable[[C], Balance | None], rng: np.random.Generator) -> None:
        self.weigh, self.rng = weigh, rng

    def climb(self, case: C) -> None:
        if case.smooth:
            return self._follow_slope(case)
        reached = -HUGE
        while True:
            case = self._evolve(self.thin(case), POPULATION, maxiter=GENERATIONS)
            case, score = self._polish(case)
            if not gains(score, reached):
                return None
            reached = score

    def score(self, case: C) -> float:
        balance = self.weigh(case)
        return balance.score if balance else -HUGE

    def thin(self, case: C) -> C:
        """`case` without the numbers that it can spare: evolution crawls in many dimensions."""
        while leaner := list(case.leaner()):
            reached = self.score(case)
            least = reached - SACRIFICE * abs(reached)
            fewer = next((other for other in leaner if self.score(other) >= least), None)
            if fewer is None:
                break
            case = fewer
        return case

    def _evolve(self, case: C, population: int, **options: object) -> C:
        """Differential evolution from a cloud around `case`. It moves the whole numbers too."""
        box = case.box()
        cloud = [box.vector, *(case.nearby(self.rng).box().vector for _ in range(population - 1))]
        found = differential_evolution(
            lambda columns: [-self.score(case.at(vector)) for vector in columns.T],
            Bounds(box.low, box.high),
            init=np.array(cloud),
            integrality=box.whole,
            tol=0,
            polish=False,
            vectorized=True,
            updating="deferred",
            rng=self.rng,
            **options,
        )
        return case.at(found.x)

    def _polish(self, case: C) -> tuple[C, float]:
        """Nelder–Mead on the real numbers alone: the case that it reaches, and its score."""
        at, start, bounds = _only(case, ~case.box().whole)
        simplex = start + 0.2 * np.eye(len(start) + 1, len(start), -1)
        options = {"initial_simplex": simplex, "maxfev": SIMPLEX_TRIALS, "fatol": 1e-6, "xatol": 1}
        found = minimize(
            lambda x: -self.score(at(x)),
            start,
            method="Nelder-Mead",
            bounds=bounds,
            options=options,
        )
        return at(found.x), -found.fun

    def _follow_slope(self, case: C) -> None:
        """L-BFGS; then, if a hypothesis stopped it, evolution along that wall.

        Many inequalities become equalities as an input vanishes, which draws a climb away from
        every violation. So half of the climbs keep each input at the size that it has.
        """
        box, start = case.box(), self.weigh(case)
        if start is None or not len(box.vector):
            return
        steady = self.rng.random() < 0.5 and not box.scales.all()
        height = _height(start, relative=not steady or self.rng.random() < 0.5)
        at, numbers, bounds = _only(case, ~box.scales if steady else ~box.whole)
        below, walls = height(start) - 1, []

        def depth(numbers: Array) -> float:
            balance = self.weigh(at(numbers))
            walls.append(balance is None)
            return -(height(balance) if balance else below)

        options = {"maxfun": GRADIENTS * (len(numbers) + 1), "eps": 1e-7, "ftol": 1e-6}
        found = minimize(depth, numbers, method="L-BFGS-B", bounds=bounds, options=options)
        if any(walls[len(walls) // 2 :]) or self.rng.random() < KINK_SHARE:
            self._slide(at(found.x))

    def _slide(self, case: C) -> None:
        """Steps in nearly all the numbers at once, so that the cloud takes the wall's shape."""
        scores = []

        def stalled(intermediate_result: OptimizeResult) -> bool:
            scores.append(-intermediate_result.fun)
            return len(scores) > PATIENCE and not gains(scores[-1], scores[-PATIENCE])

        self._evolve(
            case, CROWD, strategy="currenttobest1bin", recombination=0.95, callback=stalled
        )


def _height(start: Balance, relative: bool) -> Callable[[Balance], float]:
    """The excess, against the sides as they move or as they were at the start. Only the second
    has a slope where one side is 0, or the two differ in sign."""

    def size(balance: Balance) -> float:
        return abs(balance.lhs) + abs(balance.rhs) + 2 * balance.error or 1.0

    relative &= start.lhs * start.rhs > 0

    def height(balance: Balance) -> float:
        share = (balance.excess - balance.error) / size(balance if relative else start)
        return min(share, HUGE) if share > -HUGE else -HUGE

    return height


def _only(case: C, free: np.ndarray) -> tuple[Callable[[Array], C], Array, Bounds]:
    """The case as a function of some of its numbers, their values, and their limits."""
    box = case.box()

    def at(numbers: Array) -> C:
        vector = box.vector.copy()
        vector[free] = numbers
        return case.at(vector)

    return at, box.vector[free], Bounds(box.low[free], box.high[free])
