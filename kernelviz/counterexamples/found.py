"""What a search reports."""

import math
import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np

from kernelviz.counterexamples.loop.hunt import Hunt
from kernelviz.counterexamples.loop.measure import Measure
from kernelviz.counterexamples.precision.exact import DIGITS
from kernelviz.inputs import InputError, as_points, as_positive
from kernelviz.proofs.ledger.checks import number
from kernelviz.words import counted

WIDTH = 96


class Found:
    """A confirmed counterexample if `violated`; otherwise the tightest case, which is no proof.

    `ratio` is lhs/rhs; for an identity it is `residual` over its error estimate. The case is `X`,
    `sigma`, `landmarks` and `r`, built as `approx`, with `y`, `loss` and `lam` if the claim needs
    them; `code` builds it again. The hypotheses were met in `applicable` of the `trials`; if in
    none, `ratio` is NaN and the case is None. `false_alarms` counts violations that were rounding.
    """

    def __init__(self, hunt: Hunt) -> None:
        self.claim, self.interrupted = hunt.judge.name, hunt.interrupted
        self.trials, self.applicable = hunt.trials, hunt.applicable
        self.false_alarms = len(hunt.false_alarms)
        self._judge, self._case = hunt.judge, hunt.result.case if hunt.result else None
        self._measure = measure = hunt.result.measure if hunt.result else None
        self.violated = bool(measure and measure.violated)
        self._unconfirmed = not self.violated and any(t.measure.violated for t in hunt.records)
        self.ratio = measure.ratio if measure else math.nan
        self.lhs = measure.lhs if measure else None
        self.rhs = measure.rhs if measure else None
        self.residual = measure.excess if measure and measure.identity else None
        given = self._case.arguments() if self._case else {}
        self.approx, self.y, self.loss, self.lam = _setting(**given)
        self.X = self.approx and np.array(self.approx.sample.X)
        self.sigma = self.approx and self.approx.sample.kernel.sigma
        self.landmarks = self.approx and np.array(self.approx.landmarks)
        self.r = self.approx and self.approx.r
        self.code: str | None = None
        if self._case:
            lines = *map(_wrapped, self._case.code()), hunt.judge.call(", ".join(given))
            self.code = "\n".join(["import kernelviz as kv", *lines])

    def at(self, X: Any, sigma: float | None = None) -> Measure | None:
        """The claim with the case's points moved to the rows of X: its `lhs`, `rhs`, `ratio` and
        whether it is `violated`, in float64. None if it does not apply there."""
        if self._case is None:
            raise InputError("The search found no case, so there are no points to move.")
        X, sigma = as_points(X), self.sigma if sigma is None else as_positive(sigma, "sigma")
        if len(X) != len(self.X):
            raise InputError(f"X must have {len(self.X)} rows, as the case has; got {len(X)}.")
        return self._judge.measure(self._case.moved(X, sigma))

    def __repr__(self) -> str:
        parts = [textwrap.fill(sentence, WIDTH) for sentence in self._sentences()]
        return "\n".join(parts + (["", self.code] if self.code else []))

    def _sentences(self) -> Iterator[str]:
        trials = counted(self.trials, "trial")
        if self.interrupted:
            yield "Interrupted; this is the best so far."
        if self.violated:
            yield f"✗ Counterexample to {self.claim}, with {counted(len(self.X), 'point')}."
            yield f"Confirmed with {DIGITS} digits: {self._sides()}."
        elif not self.applicable:
            yield f"○ The hypotheses of {self.claim} were never met in {trials}."
            yield "Nothing was tested."
        else:
            yield f"No counterexample to {self.claim} in {trials}. This is no proof."
            yield f"The hypotheses were met in {self.applicable:,} of them."
            if self.false_alarms:
                yield f"Rounding caused {counted(self.false_alarms, 'false alarm')}."
            if self._unconfirmed:
                yield "A possible violation was left unconfirmed: run the search again."
            if self._measure:
                yield f"The tightest case: {self._sides()}."

    def _sides(self) -> str:
        assert self._measure is not None
        if self.residual is not None:
            within = "" if self.violated else f", {self.ratio:.2g} of what rounding may cause"
            return f"the sides differ by {number(self.residual)}{within}"
        if self._measure.attained:
            return f"both sides are {number(round(self._measure.rhs, 9) + 0.0)}, to rounding"
        digits = next((d for d in range(4, 10) if number(self.ratio, d) != "1"), 4)
        lhs, rhs, ratio = (number(value, digits) for value in (self.lhs, self.rhs, self.ratio))
        return f"left {lhs}, right {rhs}, ratio {ratio}"


def _setting(
    approx: Any = None, y: Any = None, loss: Any = None, lam: Any = None, draw: Any = None
) -> tuple[Any, Any, Any, Any]:
    if draw is None:
        return approx, y, loss, lam
    return draw.approx, draw.labels.y, draw.labels.loss, draw.lam


def _wrapped(assignment: str) -> str:
    if len(assignment) <= WIDTH:
        return assignment
    name, _, value = assignment.partition(" = ")
    lines = textwrap.wrap(value, WIDTH - 4, break_long_words=False, break_on_hyphens=False)
    return "\n    ".join([f"{name} = (", *lines]) + "\n)"
