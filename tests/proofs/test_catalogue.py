"""Entering a claim: what is refused, and what cannot disturb the course's own."""

import pytest

import kernelviz as kv
from kernelviz.proofs.ledger import claims
from kernelviz.proofs.subjects.quantities import Quantities
from kernelviz.proofs.subjects.routing import SUBJECTS

APPROX = kv.Sample([0, 0.1, 3, 3.2], kv.Gaussian(sigma=1.0)).nystrom(3, 2)


@pytest.fixture
def room(monkeypatch):
    """A claim as if written in theorem4.py, with a catalogue that is put back afterwards."""

    def room(case: "Quantities") -> "claims.Pair":
        return case.r * case.gap, 1.0

    claims.catalogue()
    monkeypatch.setattr(claims, "_CLAIMS", dict(claims._CLAIMS))
    room.__module__ = "kernelviz.proofs.theorem4"
    yield room
    claims.catalogue.cache_clear()


def test_a_quoted_annotation_names_the_subject(room):
    claims.claim("theorem4.room", "", "r Δ ≤ 1")(room)
    claims.catalogue.cache_clear()
    assert claims.find("theorem4.room").on is Quantities
    assert kv.verify(APPROX)["theorem4.room"]


@pytest.mark.parametrize(
    ("id", "module", "why"),
    [
        ("lemma3", "kernelviz.proofs.theorem4", "already a claim lemma3"),
        ("mine.room", "kernelviz.proofs.theorem4", "must begin with"),
        ("mine", "__main__", "kv.Proof"),
        ("lemma3", "__main__", "kv.Proof"),
    ],
)
def test_a_refused_claim_leaves_the_catalogue_as_it_was(room, id, module, why):
    before, room.__module__ = dict(claims.catalogue()), module
    with pytest.raises(kv.InputError, match=why):
        claims.claim(id, "", "")(room)
    claims.catalogue.cache_clear()
    assert claims.catalogue() == before


def test_every_subject_has_a_route_and_every_route_a_claim():
    assert {claim.on for claim in claims.catalogue().values()} == set(SUBJECTS)
