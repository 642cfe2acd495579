"""Run claims on a user's input: all of them, one, or one over many draws."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import InputError, Seed
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.learning.losses import Loss
from kernelviz.proofs.ledger.checks import Check, Verdict
from kernelviz.proofs.ledger.claims import RESULTS, Claim, catalogue, find
from kernelviz.proofs.ledger.expectation import Expectation
from kernelviz.proofs.ledger.frequency import Frequency, over_draws, repeated
from kernelviz.proofs.ledger.notes import notes_on
from kernelviz.proofs.ledger.table import Ledger
from kernelviz.proofs.subjects.quantities import Quantities
from kernelviz.proofs.subjects.routing import Checkable, Input


def verify(
    approx: Checkable, y: ArrayLike | None = None, loss: Loss | str | None = None, lam: float = 0.1
) -> Ledger:
    """Check every result and every step of its proof on a Nyström approximation.

    With labels `y`, the claims about learning are checked too, for that `loss` and regulariser
    `lam`. In place of an approximation, give a `Perturbation` for Lemma 4 on your own A and E.
    """
    given, claims = Input(approx, y, loss, lam), catalogue().values()
    absent = {claim.id: lack for claim in claims if (lack := given.lacks(claim.on))}
    checks = [_with_frequency(c, given.subject(c.on)) for c in claims if c.id not in absent]
    if not checks:
        raise InputError(
            "verify takes an approximation, such as sample.nystrom(m=50, r=2), or a Perturbation; "
            f"got {type(approx).__name__}."
        )
    titles = {id: result.title for id, result in RESULTS.items()}
    remarks = notes_on(given.subject(Quantities)) if isinstance(approx, Nystrom) else {}
    return Ledger(checks, titles=titles, remarks=remarks, absent=absent)


def check(
    id: str,
    approx: Checkable,
    y: ArrayLike | None = None,
    loss: Loss | str | None = None,
    lam: float = 0.1,
) -> Check:
    """One claim of the ledger, computing only what it needs."""
    return several([id], approx, y, loss, lam)[0]


def several(
    ids: Iterable[str],
    approx: Checkable,
    y: ArrayLike | None = None,
    loss: Loss | str | None = None,
    lam: float = 0.1,
) -> list[Check]:
    """Claims about one input, with each machine trained once."""
    given = Input(approx, y, loss, lam)
    return [claim.check(given.subject_for(claim)) for claim in map(find, ids)]


def frequency(
    id: str,
    make: Callable[[np.random.Generator], Checkable],
    draws: int = 200,
    seed: Seed = 0,
    *,
    y: ArrayLike | None = None,
    loss: Loss | str | None = None,
    lam: float = 0.1,
) -> Frequency:
    """How often a claim is met by `make(rng)`, such as `lambda rng: sample.nystrom(50, 2, rng)`."""
    return over_draws(id, _on_a_draw(find(id), make, y, loss, lam), draws, seed)


def expectation(
    id: str,
    make: Callable[[np.random.Generator], Checkable],
    draws: int = 200,
    seed: Seed = 0,
    *,
    y: ArrayLike | None = None,
    loss: Loss | str | None = None,
    lam: float = 0.1,
) -> Expectation:
    """The mean of each side of a claim over draws of `make(rng)`, with its standard error."""
    return Expectation.of(repeated(_on_a_draw(find(id), make, y, loss, lam), draws, seed, 2))


def _on_a_draw(
    claim: Claim,
    make: Callable[[np.random.Generator], Checkable],
    y: ArrayLike | None,
    loss: Loss | str | None,
    lam: float,
) -> Callable[[np.random.Generator], Check]:
    if not callable(make):
        raise InputError(
            "make must be a function of a random generator, such as "
            f"lambda rng: sample.nystrom(50, 2, rng); got {type(make).__name__}."
        )
    return lambda rng: claim.on_one_draw(Input(make(rng), y, loss, lam).subject_for(claim))


def _with_frequency(claim: Claim, subject: object) -> Check:
    """On a small sample, a claim about the chance of its landmarks is tried on fresh ones."""
    found = claim.check(subject)
    repeats = claim.chance and found.verdict == Verdict.UNDECIDED
    if not (repeats and isinstance(subject, Quantities) and subject.draws):
        return found
    often = over_draws(
        claim.id, lambda rng: claim.on_one_draw(subject.redraw(rng)), subject.draws, 0
    )
    return found._replace(reason=f"a matter of probability: {often.summary}")
