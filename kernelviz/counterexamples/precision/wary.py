"""A judge of a user's code, which comes with no estimate of its own error."""

from kernelviz.counterexamples.loop.balance import Balance
from kernelviz.counterexamples.loop.case import C, Judge
from kernelviz.counterexamples.precision.rounding import Comparison
from kernelviz.inputs import Array, InputError

RELATIVE_NOISE, LEAST_NOISE, MOST_NOISE = 1e-10, 1e-11, 1e-6


class WaryJudge(Judge[C]):
    """It weighs with a guess at the error, and raises that guess when it has been misled."""

    noise = LEAST_NOISE

    def floor(self, sides: Comparison) -> Array:
        return self.noise + RELATIVE_NOISE * sides.size

    def misled(self, by: float) -> None:
        self.noise = max(self.noise, min(4 * by, MOST_NOISE))

    def flatters(self, case: C, balance: Balance) -> bool:
        if not case.cheap:
            return False
        try:
            true = self.confirm(case)
        except InputError:
            return True
        if true is None:
            return True
        wary = true._replace(error=max(true.error, balance.error))
        if wary.score >= balance.score - 1e-3 * abs(balance.score):
            return False
        self.misled(abs(true.lhs - balance.lhs) + abs(true.rhs - balance.rhs))
        return True
