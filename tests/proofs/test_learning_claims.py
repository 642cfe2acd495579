"""Propositions 1 and 2 and Lemma 1: they hold, and their slips fail."""

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.numerics.learning import fitting, spans
from kernelviz.proofs.ledger.claims import catalogue
from kernelviz.proofs.subjects import learning
from tests import REFERENCE
from tests.random_cases import random_case, random_learning

RESULTS = "proposition1", "proposition2", "lemma1", "theorem2"


@pytest.fixture
def problem():
    X, y = kv.datasets.clusters(n=80, r=2, gap=0.4, seed=0)
    return kv.Sample(X, kv.Gaussian()).nystrom(m=60, r=2), y


@pytest.mark.parametrize("loss", ["logistic", kv.Hinge(3), kv.Huber(0.5)])
def test_every_certain_claim_holds_on_clusters(problem, loss):
    approx, y = problem
    ledger = kv.verify(approx, y=y, loss=loss)
    for id, claim in catalogue().items():
        if claim.result in RESULTS or id == "chain.objective":
            check = ledger[id]
            assert check.printed or check.verdict == ("undecided" if claim.chance else "holds"), id


def test_with_the_squared_loss_only_the_claims_that_need_a_bounded_slope_step_aside(problem):
    ledger = kv.verify(problem[0], y=problem[1], loss=kv.Squared())
    aside = {c.id for c in ledger if c.verdict == "inapplicable" and "bounded slope" in c.reason}
    assert {"lemma1", "lemma1.alpha", "theorem2", "theorem2.pairs", "chain.objective"} <= aside
    for check in ledger:
        assert check or check.id in aside or check.printed or catalogue()[check.id].chance, check
        assert np.isfinite([check.lhs or 0, check.rhs or 0, check.error]).all(), check
    assert ledger["lemma1.remainder"] and ledger["proposition2"] and ledger["fourier_cost"]


def test_without_labels_only_the_claims_that_need_none_are_listed(problem):
    ledger = kv.verify(problem[0])
    assert ledger["proposition2.orthonormal"].verdict == "holds"
    assert ledger["proposition1.values"].verdict == "holds"
    assert not any(result in ledger for result in RESULTS)
    with pytest.raises(ValueError, match="needs labels"):
        kv.check("proposition1", problem[0].sample.fourier(3))


@pytest.mark.parametrize("case", [c for c in REFERENCE if "y" in c], ids=lambda c: c["name"])
def test_lemma_1_has_the_reference_gap_on_its_left(case):
    sample = kv.Sample(case["X"], kv.Gaussian(sigma=case["sigma"]))
    approx = sample.nystrom(landmarks=case["landmarks"], r=case["r"])
    check = kv.check("lemma1", approx, y=case["y"], lam=case["lam"])
    assert abs(check.lhs - case["expected"]["logistic_objective_gap"]) <= check.error < 1e-9


def test_slip_the_constant_of_lemma_1_is_c_squared():
    approx = kv.Sample.from_matrix(np.eye(8)).nystrom(landmarks=[0, 1])
    ledger = kv.verify(approx, y=np.ones(8), loss=kv.Hinge(2), lam=1)
    printed, repaired = ledger["lemma1.printed"], ledger["lemma1"]
    assert (printed.lhs, printed.rhs, repaired.rhs) == pytest.approx((0.1875, 0.125, 0.25))
    assert (printed.verdict, repaired.verdict) == ("fails", "holds")
    assert ledger["proposition1"].verdict == "inapplicable"


def test_slip_a_sinusoid_has_a_norm_on_a_circle_but_not_on_the_line():
    circle = kv.check("proposition1.norm", kv.Sinusoid(np.pi / 2, waves=3))
    assert (circle.lhs, circle.verdict) == (pytest.approx(8.2195995074, abs=1e-9), "holds")
    waves = [kv.Sinusoid(1.2, window=window) for window in (20, 40, 80, 160)]
    assert [round(wave.window_norm2, 1) for wave in waves] == [9.2, 17.2, 33.7, 66.5]
    assert waves[3].window_floor == pytest.approx(8 * waves[0].window_floor, rel=0.05)
    assert {kv.check("proposition1.norm.printed", wave).verdict for wave in waves} == {"fails"}


def test_no_sinusoid_fails_a_true_claim():
    rng = np.random.default_rng(0)
    for _ in range(100):
        sigma, u = 10 ** rng.uniform(-4, 4), 10 ** rng.uniform(-2, 1.47)
        wave = kv.Sinusoid(u / sigma, sigma, rng.uniform(0.1, 40) * sigma, int(rng.integers(1, 9)))
        ledger = kv.verify(wave)
        assert not ledger.failed
        assert u > 5 or ledger["proposition1.norm"].verdict == "holds"


def test_a_solver_that_stops_short_never_gives_holds_to_an_identity(problem, monkeypatch):
    right = fitting.solve

    def rough(Z, y, loss, lam):
        w = 0.9 * right(Z, y, loss, lam)[0]
        return w, loss.slope(Z @ w, y)

    monkeypatch.setattr(fitting, "solve", rough)
    ledger = kv.verify(problem[0], y=problem[1])
    assert not ledger.failed
    for id in ("proposition1", "proposition2", "proposition2.fit", "lemma1.dual", "lemma1.split"):
        assert ledger[id].verdict == "undecided"


@pytest.mark.parametrize(("limit", "why"), [("MAX_ROWS", "pass over K"), ("MAX_ENTRIES", "limits")])
def test_past_a_size_limit_the_ledger_says_why(problem, monkeypatch, limit, why):
    monkeypatch.setattr(learning, limit, 50)
    ledger = kv.verify(problem[0], y=problem[1])
    for id in ("lemma1", "theorem2", "theorem2.pairs", "theorem2.convexity"):
        assert ledger[id].verdict == "undecided"
        assert why in ledger[id].reason


def test_the_function_space_machines_predict_as_the_linear_ones(problem):
    approx, y = problem
    features, X = approx.sample.fourier(7), approx.sample.X + 0.3
    for space, among in ((approx, spans.fit_eigenfunctions), (features, spans.fit_waves)):
        linear = kv.fit(space, y, gamma=space is features)
        assert among(space, linear.labels, 0.1).predict(X) == pytest.approx(linear.predict(X))


def test_random_cases_never_fail_and_are_seldom_undecided():
    verdicts = []
    for seed in range(100):
        approx = random_case(seed)
        settings = random_learning(seed, approx.sample.n)
        draw = kv.Population(approx.sample, **settings).draw(30, 6, 3, seed)
        for found in (kv.verify(approx, **settings).only(*RESULTS), kv.verify(draw)):
            verdicts += [c.verdict for c in found if not (c.printed or catalogue()[c.id].chance)]
    assert "fails" not in verdicts
    assert verdicts.count("undecided") < 0.01 * len(verdicts)
