"""Lemma 2: the entries of K̂_r and K_r are inner products of projected kernel functions."""

from kernelviz.proofs.ledger.checks import Sides
from kernelviz.proofs.ledger.claims import claim
from kernelviz.proofs.subjects.matrices import routes, same
from kernelviz.proofs.subjects.quantities import Quantities, matrix_scale


@claim(
    "lemma2",
    "An entry of K̂_r is an inner product through the landmarks' projection",
    "[K̂_r]ᵢⱼ = ⟨κ(xᵢ,·), Ĥ_r κ(xⱼ,·)⟩",
    identity=True,
    scale=matrix_scale,
)
def approximate(case: Quantities) -> Sides:
    return same(routes(case).K_hat_r, *routes(case).projected_hat)


@claim(
    "lemma2.exact",
    "An entry of K_r is an inner product through the data's projection",
    "[K_r]ᵢⱼ = ⟨κ(xᵢ,·), H_r κ(xⱼ,·)⟩",
    identity=True,
    scale=matrix_scale,
)
def exact(case: Quantities) -> Sides:
    return same(routes(case).K_r, *routes(case).projected)
