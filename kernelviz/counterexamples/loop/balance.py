"""How near one case comes to breaking a claim."""

import math
from typing import NamedTuple

HUGE = 1e100  # the optimisers square their scores


class Balance(NamedTuple):
    """`excess` is lhs − rhs, or an identity's residual. Up to `error`, it may be only rounding."""

    lhs: float
    rhs: float
    excess: float
    error: float
    identity: bool = False

    @property
    def violated(self) -> bool:
        return self.excess > self.error

    @property
    def attained(self) -> bool:
        """Whether the sides of an inequality agree to rounding."""
        return not self.identity and abs(self.excess) <= self.error

    @property
    def ratio(self) -> float:
        """lhs/rhs, or for an identity residual/error: above 1 exactly when `violated`."""
        if self.identity:
            return self.excess / self.error if self.error else float(self.excess and math.inf)
        return 1.0 if self.attained else _ratio(self.lhs, self.rhs)

    @property
    def score(self) -> float:
        """What the optimisers raise: the ratio with the error taken off, kept sensitive where the
        ratio would be flat. Its last digits are dropped, so that rounding seldom steers."""
        lhs, rhs = self.lhs - self.error / 2, self.rhs + self.error / 2
        if self.identity:
            score = 1 + self.excess if self.violated else self.ratio
        elif lhs <= 0 < rhs:
            score = lhs - rhs
        elif rhs <= 0 < lhs:
            score = 1 + 1e12 * (lhs - rhs)
        else:
            score = _ratio(lhs, rhs)
        return float(f"{min(max(score, -HUGE / 2), HUGE):.8g}")


def _ratio(lhs: float, rhs: float) -> float:
    """Between negative sides the claim is −rhs ≤ −lhs."""
    if rhs > 0:
        return lhs / rhs
    return abs(rhs / lhs) if lhs < 0 else math.inf if lhs > rhs else 1.0
