"""Try to break a claim: `search` looks for the data on which lhs/rhs is largest."""

from kernelviz.counterexamples.found import Found
from kernelviz.counterexamples.judges import Conjecture, judge_of
from kernelviz.counterexamples.kernel_data.points import MAX_POINTS
from kernelviz.counterexamples.loop.budget import Budget
from kernelviz.counterexamples.loop.case import ConjectureError
from kernelviz.counterexamples.loop.hunt import Hunt
from kernelviz.counterexamples.searched import NothingTested
from kernelviz.inputs import Seed, as_count, as_generator

__all__ = ["ConjectureError", "Found", "NothingTested", "search"]


def search(
    claim: str | Conjecture,
    seed: Seed = 0,
    seconds: float | None = None,
    *,
    trials: int | None = None,
    max_points: int = 40,
    keep_going: bool = False,
    progress: bool = True,
) -> Found:
    """Look for data, landmarks, σ and r on which a claim fails although its hypotheses hold.

    `claim` is an id of the ledger, or a function `approx -> (lhs, rhs)` that claims lhs ≤ rhs and
    returns None where it does not apply. A function of `(approx, y, loss, lam)` is given labels.

    The budget is `seconds` (30 if neither is given) or `trials`, which makes the result repeatable.
    The search ends at the first counterexample, shrunk and confirmed in high precision; with
    `keep_going` it spends the whole budget on the largest ratio. Ctrl-C returns the best so far.
    """
    judge, limit = judge_of(claim), as_count(max_points, "max_points", 2, MAX_POINTS)
    hunt = Hunt(judge, Budget(seconds, trials, progress), as_generator(seed), limit, keep_going)
    hunt.run()
    return Found(hunt)
