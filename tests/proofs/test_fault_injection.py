"""Each check of the matrix results says `fails` when a quantity that it rests on is wrong."""

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.numerics.perturbation.tilt import Perturbation
from kernelviz.proofs import theorem4
from kernelviz.proofs.ledger.claims import catalogue
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.matrices import routes
from kernelviz.proofs.subjects.quantities import Quantities

X, _ = kv.datasets.clusters(n=120, r=2, gap=0.35)


def scaled(owner, name, factor):
    def spoil(case):
        target = owner(case)
        vars(target)[name] = getattr(target, name) * factor

    return spoil


def approx(name, factor):
    return scaled(lambda case: case.approx, name, factor)


def pair(name, factor):
    return scaled(lambda case: case.perturbation, name, factor)


def measured(name, factor):
    return scaled(lambda case: case, name, factor)


def block(name, factor):
    def spoil(case):
        found = theorem4.blocks_of(case)
        theorem4._blocks[case] = found._replace(**{name: getattr(found, name) * factor})

    return spoil


def wrong_eigenvalues(case):
    frame = case.approx.frame
    case.approx.frame = frame._replace(values=frame.values * 3)


def swapped_eigenvectors(case):
    values, vectors = case.perturbation.eigenpairs
    case.perturbation.eigenpairs = values, np.roll(vectors, 1, axis=1)


def overstated_gap(case):
    found = case.perturbation
    found.eigenpairs  # noqa: B018  (cached now, from the true values)
    found.values = found.values * 3


def h_above_its_bound(case):
    case.h = Estimate(9.0)


FAULTS = [
    (approx("K_hat_r", 1.0001), "lemma2 theorem3 theorem3.entries theorem3.square"),
    (approx("K_hat_r", 1.0001), "theorem4.quadratic"),
    (approx("P", 1.0001), "lemma3.top theorem4.blocks theorem4.quadratic"),
    (approx("P", 50), "lemma3 theorem4.substitute"),
    (approx("P", 0.01), "theorem4.tilt theorem4.gapless"),
    (approx("A", 1.0001), "lemma3.expansion lemma3.basis"),
    (approx("A", 50), "theorem4 davis_kahan davis_kahan.gap"),
    (approx("E", 1.0001), "lemma3.distance lemma3.eigenvectors"),
    (approx("Z", 1.0001), "theorem3.reproducing"),
    (approx("operator_error", 1.0001), "theorem3.operator theorem4.maximum"),
    (approx("hs_distance", 0.01), "lemma3.blocks lemma3.gamma lemma3.delta lemma3.room"),
    (approx("hs_distance", 0.01), "lemma3.ratio lemma3.weyl"),
    (scaled(lambda case: case.sample, "K", 1.0001), "lemma2.exact theorem3.expansion"),
    (scaled(lambda case: case.sample, "K", 1.0001), "theorem3.root"),
    (scaled(routes, "attaining", 1.0001), "theorem3.unit"),
    (pair("P", 1.0001), "lemma4.invariant lemma4.complement lemma4.riccati"),
    (pair("P", 50), "lemma4 lemma4.contraction"),
    (pair("P", 3), "lemma4.ball"),
    (overstated_gap, "lemma4.stretch lemma4.top"),
    (swapped_eigenvectors, "lemma4.unique"),
    (measured("p", 0.5), "lemma3.constant"),
    (measured("error", 50), "chain chain.triangle"),
    (measured("error", 0.5), "chain.floor"),
    (measured("P_spectral", 0.1), "theorem4.diagonal theorem4.cross theorem4.largest"),
    (block("three_terms", 0.5), "theorem4.split"),
    (block("u_a", 3), "theorem4.two"),
    (wrong_eigenvalues, "theorem4.trace"),
    (approx("hs_distance", 0.01), "davis_kahan.reflection davis_kahan.double davis_kahan.sharp"),
    (measured("P_spectral", 1e3), "davis_kahan.acute"),
    (h_above_its_bound, "chain.sampling"),
]


def verdict(id, spoil):
    case, claim = Quantities(kv.Sample(X, kv.Gaussian()).nystrom(m=60, r=2)), catalogue()[id]
    spoil(case)
    return claim.on_one_draw(case if claim.on is Quantities else case.perturbation).verdict


@pytest.mark.parametrize(("id", "spoil"), [(id, f) for f, ids in FAULTS for id in ids.split()])
def test_a_wrong_quantity_is_caught(id, spoil):
    assert verdict(id, lambda case: None) == "holds"
    assert verdict(id, spoil) == "fails"


def test_no_check_is_left_out():
    about_matrices = {
        id for id, claim in catalogue().items() if claim.on in (Quantities, Perturbation)
    }
    covered = {id for _, ids in FAULTS for id in ids.split()}
    covered |= {id for id in catalogue() if id.startswith("proposition2")} | {
        "davis_kahan.constant"
    }
    assert {id for id in about_matrices - covered if not id.endswith(".printed")} == set()
