"""What a reader of the ledger should know about an input, and which claims that bears on."""

from kernelviz.proofs.ledger.checks import SMALL
from kernelviz.proofs.ledger.claims import RESULTS, Uses, catalogue
from kernelviz.proofs.subjects.quantities import NO_P, Quantities, bounded, on_rows


def notes_on(case: Quantities) -> dict[str, list[str]]:
    """Each note that is true of this case, with the ids of its claims."""
    tied, notes = 2 * case.noise, {}

    def note(text: str, on: Uses) -> None:
        notes[text] = [id for id, claim in catalogue().items() if RESULTS[claim.result].uses >= on]

    one_choice = "is not unique; one choice is used throughout."
    if case.gap.value <= tied < case.mu(case.r).value:
        note(f"λ_r = λ_{{r+1}} to rounding, so K_r {one_choice}", Uses.K_R)
    if case.mu_hat[-2] - case.mu_hat[-1] <= tied < case.mu_hat[-2]:
        note(f"λ̂_r = λ̂_{{r+1}} to rounding, so K̂_r {one_choice}", Uses.LANDMARKS)
    if case.n > 1 and abs(case.n * case.mu(1).value - 1) < SMALL and case.sample.peak == 1:
        note("K is the identity to rounding: σ is far too small for these points.", Uses.KERNEL)
    if case.approx.P is None:
        note(f"{NO_P}, so the landmarks miss some leading direction altogether.", Uses.P)
    for hypothesis in (bounded, on_rows):
        if unmet := hypothesis(case):
            ids = [id for id, claim in catalogue().items() if hypothesis in claim.given]
            notes[f"Not met: {unmet}."] = ids
    return notes
