"""One search: draw, refine, and shrink and confirm what looks like a counterexample."""

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import Generic

import numpy as np

from kernelviz.counterexamples.loop.balance import HUGE, Balance
from kernelviz.counterexamples.loop.budget import Budget
from kernelviz.counterexamples.loop.case import C, ConjectureError, Judge, SearchCase, Trial
from kernelviz.counterexamples.loop.refining import Climber, gains
from kernelviz.counterexamples.loop.shrinking import simplest
from kernelviz.numerics.linalg.blocks import blas

OPENING = 150  # fresh cases drawn before the first climb
SURVEY = 600  # fresh cases drawn after a climb that set no record
SUSPECTS = 3  # how many cases are recomputed before a lead is given up


class _Pause(Exception):
    """Leaves SciPy's optimiser from inside its objective."""


class Hunt(Generic[C]):
    """`records` holds each trial that beat all before it; `result`, the confirmed case."""

    def __init__(
        self,
        judge: Judge[C],
        budget: Budget,
        rng: np.random.Generator,
        limit: int,
        keep_going: bool,
    ) -> None:
        self.judge, self.budget, self.rng = judge, budget, rng
        self.limit, self.keep_going = limit, keep_going
        self.trials = self.applicable = 0
        self.records: list[Trial[C]] = []
        self.false_alarms: list[Trial[C]] = []
        self.result: Trial[C] | None = None
        self.interrupted = False
        self._pause_at, self._climb = math.inf, Climber(self._try, rng).climb
        self._starts: dict[
            tuple, Trial[C]
        ] = {}  # of each niche, the best fresh case not yet climbed

    def run(self, leads: Iterable[C] = ()) -> None:
        """`leads` are tried before any case is drawn."""
        try:
            with blas().limit(limits=1):  # on such small matrices, more threads only spin
                with suppress(_Pause):
                    for lead in leads:
                        self._try(lead)
                while self.result is None and not self._spent:
                    self.result = self._seek()
                while self.result and (smaller := self._seek_smaller(self.result.case)):
                    self.result = smaller
                self.result = self.result or self._tightest()
        except KeyboardInterrupt:
            self._wind_up()
        finally:
            self.budget.close()

    def _seek(self) -> Trial[C] | None:
        with suppress(_Pause):
            while True:
                self._round()
        return self._counterexample()

    def _seek_smaller(self, case: C) -> Trial[C] | None:
        """Shrinking can stall, so look afresh among smaller cases."""
        if (extent := case.extent) <= case.small_enough or self._spent:
            return None
        self.limit, self._pause_at = extent - extent // 3, self.trials + 2 * _encore(case)
        self.records, self._starts = [], {}
        with suppress(ConjectureError):
            return self._seek()
        return None

    def _wind_up(self) -> None:
        """After a second Ctrl-C nothing more is confirmed, so no violation is reported."""
        self.interrupted = True
        self.budget.cut_short()
        try:
            self.result = self.result or self._counterexample() or self._tightest()
        except KeyboardInterrupt:
            self.result = next((t for t in self.records[::-1] if not t.balance.violated), None)

    @property
    def _spent(self) -> bool:
        return self.trials > 0 and self.budget.used(self.trials) >= 1

    def _round(self) -> None:
        """Climb from the best fresh case of one niche. If that sets a record, climb on from it;
        if not, draw many more cases, for a violation that no slope leads to."""
        if not self.records:
            self._open()
        before = self._record
        self._draw(round(20 * 10 ** self.rng.random()))
        if niches := sorted(self._starts):
            self._climb(self._starts.pop(niches[self.rng.integers(len(niches))]).case)
        if self._record > before:
            self._audit()
        if not gains(self._record, before):
            self._draw(SURVEY)
        if self.records and (gains(self._record, before) or self.rng.random() < 0.2):
            self._climb(self.records[-1].case)

    def _open(self) -> None:
        """A short budget is best spent on the most promising case of any niche."""
        self._draw(OPENING)
        self._audit()
        if self.records:
            self._climb(self.records[-1].case)
            self._audit()

    @property
    def _record(self) -> float:
        return self.records[-1].balance.score if self.records else -HUGE

    def _audit(self) -> None:
        """Drop records that only rounding set, lest they hide the true ones beneath them."""
        while self.records and not self.records[-1].balance.violated:
            if not self.judge.flatters(*self.records[-1]):
                return
            self.records.pop()

    def _draw(self, count: int) -> None:
        for _ in range(count):
            case = self.judge.draw(self.rng, self.limit)
            if (balance := self._try(case)) and not balance.attained:
                trial = Trial(case, balance)
                rival = self._starts.get(case.niche, trial)
                self._starts[case.niche] = max(trial, rival, key=_rank)

    def _try(self, case: C) -> Balance | None:
        if self._spent or self.trials >= self._pause_at:
            raise _Pause
        self.budget.show(self.trials, self.records[-1].balance.ratio if self.records else None)
        balance = self.judge.weigh(case)
        self.trials += 1
        if balance is None:
            return None
        self.applicable += 1
        trial = Trial(case, balance)
        if _rank(trial) > (_rank(self.records[-1]) if self.records else (False, -math.inf)):
            self.records.append(trial)
            if balance.violated and not self.keep_going:
                self._pause_at = min(self._pause_at, self.trials + _encore(case))
        return balance

    def _counterexample(self) -> Trial[C] | None:
        """The simplest confirmed violation. Failing that, the records forget their violations."""
        suspects = [trial for trial in self.records if trial.balance.violated]
        for suspect in _spread(suspects):
            if found := simplest(suspect, self.judge, self.budget, keep_ratio=self.keep_going):
                return found
            self.false_alarms.append(suspect)
            self.judge.misled(suspect.balance.excess)
        del self.records[len(self.records) - len(suspects) :]
        self._pause_at = math.inf
        return None

    def _tightest(self) -> Trial[C] | None:
        """The best record whose ratio is not owed to rounding."""
        if self.records and self.records[-1].balance.identity:  # nothing but rounding is left
            return self.records[-1]
        self._audit()
        found = (
            simplest(t, self.judge, self.budget, keep_ratio=True) for t in _spread(self.records)
        )
        return next(filter(None, found), None)


def _encore(case: SearchCase) -> int:
    """The trials spent on widening a violation, so that it survives round numbers. A gradient
    takes many, but each is quick."""
    return 1000 if case.smooth else 300


def _rank(trial: Trial) -> tuple[bool, float]:
    return trial.balance.violated, trial.balance.score


def _spread(records: list[Trial[C]]) -> list[Trial[C]]:
    """A few of the records, from the last back to the first."""
    places = np.linspace(len(records) - 1, 0, min(SUSPECTS, len(records)))
    return [records[round(place)] for place in places]
