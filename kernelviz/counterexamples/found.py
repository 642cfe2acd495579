"""What `kv.search` reports."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.counterexamples.judges import PointsJudge
from kernelviz.counterexamples.kernel_data.points import Sites
from kernelviz.counterexamples.loop.balance import Balance
from kernelviz.counterexamples.loop.hunt import Hunt
from kernelviz.counterexamples.precision.exact import DIGITS
from kernelviz.counterexamples.searched import Searched, report, wrapped
from kernelviz.inputs import Array, InputError, Rows, as_points, as_positive
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.learning.losses import Loss
from kernelviz.words import counted


class Found(Searched):
    """A confirmed counterexample if `violated`; otherwise the tightest case, which is no proof.

    `ratio` is lhs/rhs; for an identity it is `residual` over its error estimate. The case is `X`,
    `sigma`, `landmarks` and `r`, built as `approx`, with `y`, `loss` and `lam` if the claim needs
    them; `code` builds it again. The claim applied in `applicable` of the `trials`; if in none,
    `ratio` is NaN and the case is None. `false_alarms` counts violations that were rounding.
    """

    approx: Nystrom | None = None
    X: Array | None = None
    sigma: float | None = None
    landmarks: Rows | None = None
    r: int | None = None
    y: Array | None = None
    loss: Loss | None = None
    lam: float | None = None

    def __init__(self, hunt: Hunt[Sites]) -> None:
        super().__init__(hunt)
        assert isinstance(hunt.judge, PointsJudge)
        self._judge, self._case = hunt.judge, hunt.result.case if hunt.result else None
        if self._case is None:
            return
        given = self._case.arguments()
        if draw := given.get("draw"):
            approx, self.lam = draw.approx, draw.lam
            self.y, self.loss = draw.labels.y, draw.labels.loss
        else:
            approx, self.y, self.loss, self.lam = map(given.get, ("approx", "y", "loss", "lam"))
        self.approx, self.sigma, self.r = approx, self._case.sigma, approx.r
        self.X, self.landmarks = np.array(approx.sample.X), np.array(approx.landmarks)
        lines = *map(wrapped, self._case.code()), hunt.judge.call(", ".join(given))
        self.code = "\n".join(["import kernelviz as kv", *lines])

    def at(self, X: ArrayLike, sigma: float | None = None) -> Balance | None:
        """The claim with the case's points moved to the rows of X: its `lhs`, `rhs`, `ratio` and
        whether it is `violated`, in float64. None if it does not apply there."""
        if self._case is None or self.X is None:
            raise InputError("The search found no case, so there are no points to move.")
        X, sigma = as_points(X), self._case.sigma if sigma is None else as_positive(sigma, "sigma")
        if len(X) != len(self.X):
            raise InputError(f"X must have {len(self.X)} rows, as the case has; got {len(X)}.")
        return self._judge.weigh(self._case.moved(X, sigma))

    def __repr__(self) -> str:
        return report(self._sentences(), self.code)

    def _sentences(self) -> Iterator[str]:
        if self.interrupted:
            yield "Interrupted; this is the best so far."
        if self._refuted and self.X is not None:
            yield f"✗ Counterexample to {self.claim}, with {counted(len(self.X), 'point')}."
            yield f"Confirmed with {DIGITS} digits: {self._sides()}."
        elif not self.applicable:
            yield f"○ {self._untested()}"
            yield "Nothing was tested."
        else:
            trials = counted(self.trials, "trial")
            yield f"No counterexample to {self.claim} in {trials}. This is no proof."
            if self._conditional:
                yield f"The hypotheses were met in {self.applicable:,} of them."
            yield from self._caveats()
            if self._balance:
                yield f"The tightest case: {self._sides()}."
