"""One search: draw, refine, and shrink and confirm what looks like a counterexample."""

import math
from contextlib import suppress

import numpy as np

from kernelviz.counterexamples.judges import ConjectureError, Judge
from kernelviz.counterexamples.kernel_data.points import Points
from kernelviz.counterexamples.loop.budget import Budget
from kernelviz.counterexamples.loop.measure import HUGE
from kernelviz.counterexamples.loop.refining import evolve, merge_sites, polish
from kernelviz.counterexamples.loop.shrinking import Trial, simplest
from kernelviz.numerics.linalg.blocks import blas

ENCORE = 300  # trials spent on widening a violation, so that it survives round numbers
OPENING = 150  # fresh cases drawn before the first climb
SURVEY = 600  # fresh cases drawn after a climb that set no record
FEW_POINTS = 4
SUSPECTS = 3  # how many cases are recomputed before a lead is given up


class _Pause(Exception):
    """Leaves SciPy's optimiser from inside its objective."""


class Hunt:
    """`records` holds each trial that beat all before it; `result`, the confirmed case."""

    def __init__(
        self, judge: Judge, budget: Budget, rng: np.random.Generator, limit: int, keep_going: bool
    ) -> None:
        self.judge, self.budget, self.rng = judge, budget, rng
        self.limit, self.keep_going = limit, keep_going
        self.trials = self.applicable = 0
        self.records: list[Trial] = []
        self.false_alarms: list[Trial] = []
        self.result: Trial | None = None
        self.interrupted = False
        self._pause_at = math.inf
        self._starts: dict[tuple, Trial] = {}  # of each niche, the best fresh case not yet climbed

    def run(self) -> None:
        try:
            with blas().limit(limits=1):  # on such small matrices, more threads only spin
                while self.result is None and not self._spent:
                    self.result = self._seek()
                while self.result and (smaller := self._seek_smaller(len(self.result.case.X))):
                    self.result = smaller
                self.result = self.result or self._tightest()
        except KeyboardInterrupt:
            self._wind_up()
        finally:
            self.budget.close()

    def _seek(self) -> Trial | None:
        with suppress(_Pause):
            while True:
                self._round()
        return self._counterexample()

    def _seek_smaller(self, points: int) -> Trial | None:
        """Shrinking can stall, so look afresh among cases with fewer points."""
        if points <= FEW_POINTS or self._spent:
            return None
        self.limit, self._pause_at = points - points // 3, self.trials + 2 * ENCORE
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
            self.result = next((t for t in self.records[::-1] if not t.measure.violated), None)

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
        if not _gains(self._record, before):
            self._draw(SURVEY)
        if self.records and (_gains(self._record, before) or self.rng.random() < 0.2):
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
        return self.records[-1].measure.score if self.records else -HUGE

    def _audit(self) -> None:
        """Drop records that only rounding set, lest they hide the true ones beneath them."""
        while self.records and not self.records[-1].measure.violated:
            if not self.judge.flatters(*self.records[-1]):
                return
            self.records.pop()

    def _draw(self, count: int) -> None:
        for _ in range(count):
            trial = self._try(self.judge.draw(self.rng, self.limit))
            if trial and not trial.measure.attained:
                rival = self._starts.get(trial.case.niche, trial)
                self._starts[trial.case.niche] = max(trial, rival, key=_rank)

    def _climb(self, case: Points) -> None:
        """Alternate the two optimisers for as long as that pays."""
        reached = -HUGE
        while True:
            case = evolve(merge_sites(case, self._score), self._score, self.rng)
            case, score = polish(case, self._score)
            if not _gains(score, reached):
                return
            reached = score

    def _score(self, case: Points) -> float:
        trial = self._try(case)
        return trial.measure.score if trial else -HUGE

    def _try(self, case: Points) -> Trial | None:
        if self._spent or self.trials >= self._pause_at:
            raise _Pause
        self.budget.show(self.trials, self.records[-1].measure.ratio if self.records else None)
        measure = self.judge.measure(case)
        self.trials += 1
        if measure is None:
            return None
        self.applicable += 1
        trial = Trial(case, measure)
        if _rank(trial) > (_rank(self.records[-1]) if self.records else (False, -math.inf)):
            self.records.append(trial)
            if measure.violated and not self.keep_going:
                self._pause_at = min(self._pause_at, self.trials + ENCORE)
        return trial

    def _counterexample(self) -> Trial | None:
        """The simplest confirmed violation. Failing that, the records forget their violations."""
        suspects = [trial for trial in self.records if trial.measure.violated]
        for suspect in _spread(suspects):
            if found := simplest(suspect, self.judge, self.budget, keep_ratio=self.keep_going):
                return found
            self.false_alarms.append(suspect)
            self.judge.misled(suspect.measure.excess)
        del self.records[len(self.records) - len(suspects) :]
        self._pause_at = math.inf
        return None

    def _tightest(self) -> Trial | None:
        """The best record whose ratio is not owed to rounding."""
        if self.records and self.records[-1].measure.identity:  # nothing but rounding is left
            return self.records[-1]
        self._audit()
        found = (
            simplest(t, self.judge, self.budget, keep_ratio=True) for t in _spread(self.records)
        )
        return next(filter(None, found), None)


def _gains(score: float, before: float) -> bool:
    return score - before > 0.003 * abs(score)


def _rank(trial: Trial) -> tuple[bool, float]:
    return trial.measure.violated, trial.measure.score


def _spread(records: list[Trial]) -> list[Trial]:
    """A few of the records, from the last back to the first."""
    places = np.linspace(len(records) - 1, 0, min(SUSPECTS, len(records)))
    return [records[round(place)] for place in places]
