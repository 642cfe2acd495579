"""How long a search may run, and the bar that shows it."""

import copy
import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from kernelviz.inputs import as_count, as_positive
from kernelviz.numerics.linalg.blocks import QUIET_SECONDS

if TYPE_CHECKING:
    from tqdm import tqdm

DEFAULT_SECONDS = 30.0
SEARCH_SHARE = 0.95  # of the time; the rest is for shrinking and confirming
LEAST_SECONDS = 0.02  # for each of several searches
GRACE = 1.0  # seconds that shrinking has at least


class Budget:
    """Seconds, trials, or whichever runs out first."""

    def __init__(
        self,
        seconds: float | None,
        trials: int | None,
        progress: bool,
        clock: Callable[[], float] | None = None,
    ) -> None:
        if seconds is None and trials is None:
            seconds = DEFAULT_SECONDS
        self.seconds = math.inf if seconds is None else as_positive(seconds, "seconds")
        self.trials = math.inf if trials is None else as_count(trials, "trials", 1, 10**12)
        # With no time limit, whether a bar appears does not depend on how busy the machine is.
        self._clock = clock or (time.process_time if seconds is None else time.monotonic)
        self._start, self._progress = self._clock(), progress
        self._bar: tqdm | None = None
        self._whole, self._spent, self._cut_at = self, 0, math.inf
        self._stretch = 0.0, 1.0

    def part(self, share: float) -> "Budget":
        """A budget for one of several searches: this share of what is left."""
        part, done = copy.copy(self), min(self.used(self._spent), 1)
        part.seconds = max(share * (self.seconds - self.elapsed), LEAST_SECONDS)
        if math.isfinite(self.trials):
            part.trials = max(round(share * (self.trials - self._spent)), 1)
            self._spent += int(part.trials)
        part._start, part._stretch = self._clock(), (done, share * (1 - done))
        return part

    @property
    def elapsed(self) -> float:
        return self._clock() - self._start

    def used(self, trials: int) -> float:
        """The share of the search that is done after this many trials."""
        return max(trials / self.trials, self.elapsed / (SEARCH_SHARE * self.seconds))

    @property
    def overdue(self) -> bool:
        """Whether even shrinking must stop."""
        due = max(self.seconds, SEARCH_SHARE * self.seconds + GRACE)
        return self.elapsed > min(due, self._cut_at)

    def cut_short(self) -> None:
        self._cut_at = self.elapsed + GRACE

    def show(self, trials: int, ratio: float | None) -> None:
        """The parts of a budget share its bar."""
        whole = self._whole
        if not self._progress or whole.elapsed < QUIET_SECONDS:
            return
        if whole._bar is None:
            from tqdm.auto import tqdm

            whole._bar = tqdm(total=100, leave=False, bar_format="{percentage:3.0f}%|{bar}| {desc}")
        best = "no case has applied yet" if ratio is None else f"largest ratio {ratio:.4g}"
        whole._bar.set_description_str(f"{trials:,} trials, {best}", refresh=False)
        start, length = self._stretch
        whole._bar.update(100 * min(start + length * self.used(trials), 1) - whole._bar.n)

    def close(self) -> None:
        if self is self._whole and self._bar is not None:
            self._bar.close()
