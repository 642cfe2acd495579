"""Raise a case's score with SciPy's optimisers: fewer sites, evolution, then a simplex."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import Bounds, differential_evolution, minimize

from kernelviz.counterexamples.kernel_data.points import Points
from kernelviz.inputs import Array

Score = Callable[[Points], float]

POPULATION, GENERATIONS = 12, 12
SIMPLEX_TRIALS = 100
EASY_SITES = 4
SACRIFICE = 0.02  # the share of its score that a case may pay for one site fewer


def merge_sites(case: Points, score: Score) -> Points:
    """`case` without the sites that it can spare: both optimisers crawl in many dimensions."""
    while len(case.sites) > EASY_SITES:
        reached = score(case)
        least = reached - SACRIFICE * abs(reached)
        fewer = next((other for other in case.merged() if score(other) >= least), None)
        if fewer is None:
            break
        case = fewer
    return case


def evolve(case: Points, score: Score, rng: np.random.Generator) -> Points:
    """Differential evolution from a cloud around `case`. It moves the whole numbers too."""
    box = case.box()
    cloud = [box.vector, *(case.nearby(rng).box().vector for _ in range(POPULATION - 1))]
    found = differential_evolution(
        lambda columns: [-score(case.at(vector)) for vector in columns.T],
        Bounds(box.low, box.high),
        init=np.array(cloud),
        integrality=box.whole,
        maxiter=GENERATIONS,
        tol=0,
        polish=False,
        vectorized=True,
        updating="deferred",
        rng=rng,
    )
    return case.at(found.x)


def polish(case: Points, score: Score) -> tuple[Points, float]:
    """Nelder–Mead on the real numbers alone: the case that it reaches, and its score."""
    box = case.box()
    free = ~box.whole

    def at(numbers: Array) -> Points:
        vector = box.vector.copy()
        vector[free] = numbers
        return case.at(vector)

    start = box.vector[free]
    simplex = start + 0.2 * np.eye(len(start) + 1, len(start), -1)
    found = minimize(
        lambda numbers: -score(at(numbers)),
        start,
        method="Nelder-Mead",
        bounds=Bounds(box.low[free], box.high[free]),
        options={"initial_simplex": simplex, "maxfev": SIMPLEX_TRIALS, "fatol": 1e-6, "xatol": 1},
    )
    return at(found.x), -found.fun
