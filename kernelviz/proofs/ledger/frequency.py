"""A statement about chance, reported as how often it is met."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, NoReturn

import numpy as np

from kernelviz.inputs import Seed, as_count, as_generator
from kernelviz.numerics.linalg.blocks import progress
from kernelviz.proofs.ledger.checks import Check, NoTruthValue, Verdict
from kernelviz.words import printable

MAX_DRAWS = 1_000_000


class Frequency(NamedTuple):
    """A claim was `met` in that many of `draws`; `skipped` more had no verdict."""

    id: str
    met: int
    draws: int
    skipped: int

    @classmethod
    def of(cls, id: str, checks: Iterable[Check]) -> "Frequency":
        counts = Counter(check.verdict for check in checks)
        draws = counts[Verdict.HOLDS] + counts[Verdict.FAILS]
        return cls(id, counts[Verdict.HOLDS], draws, counts.total() - draws)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Clopper–Pearson interval for the probability that the claim is met."""
        from scipy.special import betaincinv

        met, missed = self.met, self.draws - self.met
        low = float(betaincinv(met, missed + 1, 0.025)) if met else 0.0
        return low, float(betaincinv(met + 1, missed, 0.975)) if missed else 1.0

    @property
    def summary(self) -> str:
        low, high = self.interval
        skipped = f"; {self.skipped:,} more had no verdict" if self.skipped else ""
        return (
            f"met in {self.met:,} of {self.draws:,} draws (95%: {low:.3f} to {high:.3f}){skipped}"
        )

    def __bool__(self) -> NoReturn:
        raise NoTruthValue(
            "A frequency is neither true nor false. Compare its `met` with its `draws`, or its "
            "`interval` with the probability that is claimed."
        )

    def __repr__(self) -> str:
        return printable(f"{self.id}: {self.summary}")


def over_draws(
    id: str, check: Callable[[np.random.Generator], Check], draws: int, seed: Seed
) -> Frequency:
    return Frequency.of(id, repeated(check, draws, seed))


def repeated(
    check: Callable[[np.random.Generator], Check], draws: int, seed: Seed, least: int = 1
) -> Iterator[Check]:
    draws, rng = as_count(draws, "draws", least, MAX_DRAWS), as_generator(seed)
    return (check(rng) for _ in progress(range(draws), draws, "Draws"))
