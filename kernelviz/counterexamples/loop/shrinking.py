"""Make a case small and its numbers round, and confirm it in high precision."""

from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from kernelviz.counterexamples.judges import Judge
from kernelviz.counterexamples.kernel_data.points import Points
from kernelviz.counterexamples.loop.budget import Budget
from kernelviz.counterexamples.loop.measure import Measure
from kernelviz.inputs import InputError

MOST_TRIES = 1500
VISIBLE = 0.05  # shrinking keeps this much of a ratio above 1, or half of it if that is less
FAITHFUL = 1e-4  # the share of a largest ratio that round numbers may cost

Test = Callable[[Measure | None], bool]


class Trial(NamedTuple):
    case: Points
    measure: Measure


def simplest(trial: Trial, judge: Judge, budget: Budget, keep_ratio: bool) -> Trial | None:
    """A simple case nearly as good as this one, in mpmath too. None if it was only rounding."""
    good = _nearly(trial.measure, FAITHFUL if keep_ratio else None)
    still_good = _nearly(trial.measure, 10 * FAITHFUL if keep_ratio else None)

    def confirmed(case: Points) -> Trial | None:
        measure = _quietly(judge.confirm, case)
        return Trial(case, measure) if measure and still_good(measure) else None

    def quick(case: Points) -> bool:
        return good(_quietly(judge.measure, case))

    def careful(case: Points) -> bool:
        return quick(case) and (not case.cheap or bool(confirmed(case)))

    if found := confirmed(shrink(trial.case, quick, budget)):
        return found
    # Round numbers can land on an exact tie, which rounding then settles.
    whole = confirmed(trial.case)
    return whole and (confirmed(shrink(trial.case, careful, budget)) or whole)


def _nearly(old: Measure, loss: float | None) -> Test:
    """The same verdict, with all but `loss` of the score; or, for None, a plain violation."""
    least = (
        1 + min((old.score - 1) / 2, VISIBLE) if loss is None else old.score - loss * abs(old.score)
    )
    margin = min(old.excess / 2, 1e-3) if old.violated else -float("inf")
    return lambda new: bool(
        new and new.violated == old.violated and new.score >= least and new.excess >= margin
    )


def _quietly(measure: Callable[[Points], Measure | None], case: Points) -> Measure | None:
    """Exact zeros can make a claim meaningless where the search's own cases did not."""
    with suppress(InputError):
        return measure(case)
    return None


def shrink(case: Points, keeps: Callable[[Points], bool], budget: Budget) -> Points:
    """Step to the first simpler case for which `keeps` is true, until there is none."""
    tried: set[tuple[str, ...]] = set()
    while True:
        present = _complexity(case)
        for other in chain(case.smaller(), case.rounder()):
            if len(tried) >= MOST_TRIES or budget.overdue:
                return case
            if _complexity(other) < present and (key := tuple(other.code())) not in tried:
                tried.add(key)
                if keeps(other):
                    case = other
                    break
        else:
            return case


def _complexity(case: Points) -> tuple[float, ...]:
    unsorted = case.sites.tolist() != sorted(case.sites.tolist())
    return *case.size, case.digits, abs(case.X).sum(), unsorted
