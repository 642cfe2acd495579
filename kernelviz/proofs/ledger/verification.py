"""Run claims on a user's input: all of them, one, or one over many draws."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from kernelviz.inputs import InputError, Seed
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.proofs.ledger.checks import Check, Verdict
from kernelviz.proofs.ledger.claims import Claim, catalogue, find
from kernelviz.proofs.ledger.frequency import Frequency, over_draws
from kernelviz.proofs.ledger.notes import notes_on
from kernelviz.proofs.ledger.table import Ledger
from kernelviz.proofs.subjects import learning
from kernelviz.proofs.subjects.quantities import Quantities


def verify(approx: Any, y: Any = None, loss: Any = None, lam: float = 0.1) -> Ledger:
    """Check every result and every step of its proof on a Nyström approximation.

    With labels `y`, the claims about learning are checked too, for that `loss` and regulariser
    `lam`. In place of an approximation, give a `Perturbation` for Lemma 4 on your own A and E.
    """
    found = subjects(approx, y, loss, lam)
    checks = [
        _with_frequency(claim, subject)
        for claim in catalogue().values()
        if (subject := _subject_of(claim, found)) is not None
    ]
    if not checks:
        raise InputError(
            "verify takes an approximation, such as sample.nystrom(m=50, r=2), or a Perturbation; "
            f"got {type(approx).__name__}."
        )
    return Ledger(checks, notes_on(found[0]) if isinstance(found[0], Quantities) else {})


def check(id: str, approx: Any, y: Any = None, loss: Any = None, lam: float = 0.1) -> Check:
    """One claim of the ledger, computing only what it needs."""
    claim = find(id)
    return claim.check(_required(claim, approx, y, loss, lam))


def several(
    ids: Iterable[str], approx: Nystrom, y: Any, loss: Any = None, lam: float = 0.1
) -> list[Check]:
    """Claims about one approximation and its labels, with each machine trained once."""
    found = subjects(approx, y, loss, lam)
    return [claim.check(_subject_of(claim, found)) for claim in map(find, ids)]


def frequency(
    id: str,
    make: Callable[[np.random.Generator], Any],
    draws: int = 200,
    seed: Seed = 0,
    *,
    y: Any = None,
    loss: Any = None,
    lam: float = 0.1,
) -> Frequency:
    """How often a claim is met by `make(rng)`, such as `lambda rng: sample.nystrom(50, 2, rng)`."""
    claim = find(id)

    def one(rng: np.random.Generator) -> Check:
        return claim.on_one_draw(_required(claim, make(rng), y, loss, lam))

    return over_draws(id, one, draws, seed)


def subjects(approx: Any, y: Any, loss: Any, lam: float) -> list[Any]:
    """The objects that claims can be about, for this input. They compute nothing until asked."""
    if not isinstance(approx, Nystrom):
        return [approx, *learning.subjects(approx, y, loss, lam)]
    case = Quantities(approx)
    return [case, *learning.subjects(case, y, loss, lam)]


def _subject_of(claim: Claim, found: list[Any]) -> Any:
    if isinstance(found[0], Quantities) and claim.result == "lemma4":
        return found[0].perturbation
    return next((subject for subject in found if isinstance(subject, claim.on)), None)


def _required(claim: Claim, approx: Any, y: Any, loss: Any, lam: float) -> Any:
    if claim.on is Quantities and isinstance(approx, Nystrom):
        return Quantities(approx)
    subject = _subject_of(claim, subjects(approx, y, loss, lam))
    if subject is None:
        unlabelled = isinstance(approx, Nystrom | Fourier) and y is None
        need = "needs labels: give y" if unlabelled else f"is not about a {type(approx).__name__}"
        raise InputError(f"The claim {claim.id} {need}.")
    return subject


def _with_frequency(claim: Claim, subject: Any) -> Check:
    """A subject with `redraw(rng)` and a number of `draws` has claims about chance repeated."""
    found = claim.check(subject)
    if not claim.chance or found.verdict != Verdict.UNDECIDED or not getattr(subject, "draws", 0):
        return found
    repeated = over_draws(
        claim.id, lambda rng: claim.on_one_draw(subject.redraw(rng)), subject.draws, 0
    )
    return found._replace(reason=f"a matter of probability: {repeated.summary}")
