"""A statement about an expectation, reported as the mean of each side with its standard error."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, NoReturn

import numpy as np

from kernelviz.inputs import InputError
from kernelviz.proofs.ledger.checks import Check, NoTruthValue, Verdict, number
from kernelviz.words import printable


class Mean(NamedTuple):
    value: float
    standard_error: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Mean":
        spread = float(np.std(np.subtract(values, values[0]), ddof=1))  # exactly 0 for a constant
        return cls(float(np.mean(values)), spread / math.sqrt(len(values)))

    def __repr__(self) -> str:
        error = f" ± {number(self.standard_error, 2)}" if self.standard_error else ""
        return number(self.value, 3) + error


class Expectation(NamedTuple):
    """The two sides of a claim, averaged over `draws`. Means are evidence, and get no verdict."""

    id: str
    formula: str
    lhs: Mean
    rhs: Mean
    draws: int

    @classmethod
    def of(cls, checks: Iterable[Check]) -> "Expectation":
        """Every draw must count, since leaving some out would bias the means."""
        sides = []
        for check in checks:
            if check.verdict == Verdict.INAPPLICABLE or check.lhs is None or check.rhs is None:
                raise InputError(f"{check.id} has no mean here: {check.reason}.")
            sides.append((check.lhs, check.rhs))
        lhs, rhs = map(Mean.of, zip(*sides, strict=True))
        return cls(check.id, check.formula, lhs, rhs, len(sides))

    def __bool__(self) -> NoReturn:
        raise NoTruthValue(
            "An expectation is neither true nor false. Compare `lhs.value` with `rhs.value`, "
            "allowing a few times their `standard_error`."
        )

    def __repr__(self) -> str:
        return printable(
            f"{self.id}: {self.formula}\n  left {self.lhs}, right {self.rhs} "
            f"(means of {self.draws:,} draws, ± one standard error)"
        )
