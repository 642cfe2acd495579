"""How long a search may run, and the bar that shows it."""

import math
import time
from collections.abc import Callable
from typing import Any

from kernelviz.inputs import as_count, as_positive
from kernelviz.numerics.linalg.blocks import QUIET_SECONDS

DEFAULT_SECONDS = 30.0
SEARCH_SHARE = 0.95  # of the time; the rest is for shrinking and confirming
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
        self._bar: Any = None
        self._due = max(self.seconds, SEARCH_SHARE * self.seconds + GRACE)

    @property
    def elapsed(self) -> float:
        return self._clock() - self._start

    def used(self, trials: int) -> float:
        """The share of the search that is done after this many trials."""
        return max(trials / self.trials, self.elapsed / (SEARCH_SHARE * self.seconds))

    @property
    def overdue(self) -> bool:
        """Whether even shrinking must stop."""
        return self.elapsed > self._due

    def cut_short(self) -> None:
        self._due = self.elapsed + GRACE

    def show(self, trials: int, ratio: float | None) -> None:
        if not self._progress or self.elapsed < QUIET_SECONDS:
            return
        if self._bar is None:
            from tqdm.auto import tqdm

            self._bar = tqdm(total=100, leave=False, bar_format="{percentage:3.0f}%|{bar}| {desc}")
        best = "hypotheses not yet met" if ratio is None else f"largest ratio {ratio:.4g}"
        self._bar.set_description_str(f"{trials:,} trials, {best}", refresh=False)
        self._bar.update(min(100 * self.used(trials), 100) - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
