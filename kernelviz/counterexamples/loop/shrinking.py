"""Make a case small and its numbers round, and confirm it."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import islice, takewhile

from kernelviz.counterexamples.loop.balance import Balance
from kernelviz.counterexamples.loop.budget import Budget
from kernelviz.counterexamples.loop.case import C, Judge, Trial
from kernelviz.inputs import InputError

MOST_TRIES = 1500
VISIBLE = 0.05  # shrinking keeps this much of a ratio above 1, or half of it if that is less
FAITHFUL = 1e-4  # the share of a largest ratio that round numbers may cost

Test = Callable[[Balance | None], bool]


def simplest(trial: Trial[C], judge: Judge[C], budget: Budget, keep_ratio: bool) -> Trial[C] | None:
    """A simple case nearly as good as this one, and confirmed. None if it was only rounding."""
    good = _nearly(trial.balance, FAITHFUL if keep_ratio else None)
    still_good = _nearly(trial.balance, 10 * FAITHFUL if keep_ratio else None)

    def confirmed(case: C) -> Trial[C] | None:
        balance = _quietly(judge.confirm, case)
        return Trial(case, balance) if balance and still_good(balance) else None

    def quick(case: C) -> bool:
        return good(_quietly(judge.weigh, case))

    def careful(case: C) -> bool:
        return quick(case) and (not case.cheap or bool(confirmed(case)))

    if found := confirmed(shrink(trial.case, quick, budget)):
        return found
    # Round numbers can land on an exact tie, which rounding then settles.
    whole = confirmed(trial.case)
    return whole and (confirmed(shrink(trial.case, careful, budget)) or whole)


def _nearly(old: Balance, loss: float | None) -> Test:
    """The same verdict, with all but `loss` of the score; or, for None, a plain violation."""
    least = (
        1 + min((old.score - 1) / 2, VISIBLE) if loss is None else old.score - loss * abs(old.score)
    )
    margin = min(old.excess / 2, 1e-3) if old.violated else -float("inf")
    return lambda new: bool(
        new and new.violated == old.violated and new.score >= least and new.excess >= margin
    )


def _quietly(weigh: Callable[[C], Balance | None], case: C) -> Balance | None:
    """Exact zeros can make a claim meaningless where the search's own cases did not."""
    with suppress(InputError):
        return weigh(case)
    return None


def shrink(case: C, keeps: Callable[[C], bool], budget: Budget) -> C:
    """Step to simpler cases for which `keeps` is true, until there is none."""
    tried: set[Hashable] = set()

    def serves(other: C) -> bool:
        if other.complexity >= case.complexity or (key := other.key) in tried:
            return False
        tried.add(key)
        return keeps(other)

    def in_time(_: object) -> bool:
        return len(tried) < MOST_TRIES and not budget.overdue

    while True:
        before = case
        while smaller := next(filter(serves, takewhile(in_time, case.smaller())), None):
            case = smaller
        place = 0  # each pass goes once through the numbers, for there may be many
        while True:
            rest = takewhile(in_time, islice(enumerate(case.rounder()), place, None))
            if not (found := next((pair for pair in rest if serves(pair[1])), None)):
                break
            place, case = found
        if case is before:
            return case
