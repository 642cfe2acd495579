import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx as near
from scipy.stats import binomtest

import kernelviz as kv
from kernelviz.proofs.ledger.checks import Sides, Verdict, judge
from kernelviz.proofs.ledger.claims import RESULTS, catalogue
from kernelviz.proofs.ledger.estimate import Estimate, maximum
from kernelviz.proofs.ledger.frequency import Frequency
from tests.random_cases import tally

UNIT = kv.Gaussian(sigma=1.0)
X, Y = kv.datasets.clusters(n=120, r=2, gap=0.35)
SAMPLE = kv.Sample(X, UNIT)


def test_no_true_claim_fails_on_random_cases():
    verdicts, failures = tally(range(150))
    assert not failures
    assert verdicts["undecided"] < 0.03 * verdicts.total()


def test_rounding_in_the_fast_kernel_product_fails_no_claim():
    assert not tally([2224])[1]  # two points, about 28σ apart


def test_labels_bring_in_every_result():
    ledger = kv.verify(SAMPLE.nystrom(m=60, r=2), y=Y)
    assert [check.id for check in ledger.results] == list(RESULTS)
    for check in ledger:
        if not check.printed and not catalogue()[check.id].chance:
            assert check.verdict == "holds", check


def test_an_unmet_hypothesis_is_named_and_both_sides_are_shown():
    check = kv.check("lemma3", SAMPLE.nystrom(landmarks=[10, 20, 30, 40, 70, 110], r=2))
    assert check.verdict == "inapplicable" and "Δ > 3h" in check.reason
    assert check.lhs > 0 and check.rhs > 0


@pytest.mark.parametrize("points", [X, [0, 0, 0, 0, 9, 9]], ids=["clusters", "duplicates"])
def test_equality_holds_when_every_point_is_a_landmark(points):
    ledger = kv.verify(kv.Sample(points, UNIT).nystrom(m=len(points), r=2))
    assert {ledger[id].verdict for id in ("lemma3", "lemma4", "theorem4", "chain")} == {"holds"}


@pytest.mark.parametrize(
    ("method", "id", "reason"),
    [
        ("rpcholesky", "chain.sampling", "uniformly"),
        ("leverage", "chain.sampling", "uniformly"),
        ("kmeans", "lemma3", "rows of the data"),
    ],
)
def test_other_landmarks_break_a_hypothesis(method, id, reason):
    check = kv.check(id, SAMPLE.nystrom(m=30, r=2, method=method))
    assert check.verdict == "inapplicable" and reason in check.reason


def test_chance_is_a_frequency_and_never_holds():
    check = kv.verify(SAMPLE.nystrom(m=30, r=2))["chain.sampling"]
    assert check.verdict == "undecided" and "50 of 50 draws" in check.reason
    found = kv.frequency("lemma3.delta.printed", lambda rng: SAMPLE.nystrom(30, 2, rng), draws=60)
    assert 0 < found.met < found.draws and found.draws + found.skipped == 60


@given(st.integers(0, 50), st.integers(0, 50))
def test_the_interval_is_clopper_and_pearsons(met, missed):
    if met + missed:
        expected = binomtest(met, met + missed).proportion_ci()
        assert Frequency("", met, met + missed, 0).interval == near(tuple(expected), abs=1e-9)


def test_the_slip_in_delta():
    approx = kv.Sample([0] * 6 + [100] * 2, UNIT).nystrom(landmarks=[0, 1, 2, 3, 6], r=1)
    ledger = kv.verify(approx)
    printed = ledger["lemma3.delta.printed"]
    assert (printed.verdict, printed.lhs, printed.rhs) == ("fails", near(0.4293, 1e-4), near(0.4))
    assert ledger["lemma3.delta"].verdict == ledger["lemma3"].verdict == "holds"
    assert not ledger.failed


def test_the_slip_in_the_basis():
    sample = kv.Sample([0] * 10 + [math.sqrt(2 * math.log(10))] * 10, UNIT)
    ledger = kv.verify(sample.nystrom(landmarks=[0, 1, 2, 3, 4, 10, 11, 12, 13], r=2))
    assert ledger["lemma3.basis.printed"].verdict == "fails"
    assert ledger["lemma3.basis.printed"].lhs == near(0.586, abs=1e-3)
    assert ledger["lemma3.basis"].verdict == "holds"


@given(st.integers(2, 8), st.floats(-9, 1), st.floats(-30, 30), st.integers(0, 10**6))
def test_lemma_4_on_any_A_and_E(n, log_size, log_scale, seed):
    rng = np.random.default_rng(seed)
    A, E = (M + M.T for M in rng.standard_normal((2, n, n)) * 10**log_scale)
    ledger = kv.verify(kv.Perturbation(A, E * 10**log_size, r=int(rng.integers(1, n))))
    assert {check.verdict for check in ledger} in ({"holds"}, {"inapplicable"})


def test_lemma_4_by_hand():
    pair = kv.Perturbation([[1, 0], [0, 0]], [[0, 0.1], [0.1, 0]], r=1)
    check = kv.check("lemma4", pair)
    assert (check.lhs, check.rhs) == near((math.tan(math.atan(0.2) / 2), 0.2))
    with pytest.raises(ValueError, match="symmetric"):
        kv.Perturbation([[1, 2], [0, 1]], np.eye(2), r=1)


@pytest.mark.parametrize(
    ("slack", "error", "verdict"),
    [(1, 0.5, "holds"), (-1, 0.5, "fails"), (-1e-15, 1e-14, "holds"), (0.01, 0.1, "undecided")],
)
def test_a_verdict_weighs_the_error(slack, error, verdict):
    assert judge(Sides(1, 1 + slack, slack, error), False, 1)[0] == verdict


@given(*[st.floats(0.1, 10)] * 2, *[st.floats(-1, 1)] * 2)
def test_an_estimate_encloses_the_truth(a, b, s, t):
    def formula(x, y, larger):
        return larger(x * y, 2 - x) / y + (x - y) ** 2 + x**0.5

    found = formula(Estimate(a, 0.05), Estimate(b, 0.05), maximum)
    assert abs(formula(a + 0.05 * s, b + 0.05 * t, max) - found.value) <= found.error


def test_both_tables_show_each_claim_whole():
    ledger = kv.verify(SAMPLE.nystrom(m=60, r=2)).only("lemma3")
    for table in (ledger.text(140), ledger._repr_html_()):
        for check in ledger.pick("lemma3", "lemma3.gamma"):
            assert all(part in table for part in (check.statement, check.reason, *check.shown))
    assert max(map(len, ledger.text(80).splitlines())) <= 80


def test_a_wrong_request_says_what_is_allowed():
    approx = SAMPLE.nystrom(m=60, r=2)
    with pytest.raises(ValueError, match="try lemma3"):
        kv.check("Lemma 3", approx)
    with pytest.raises(KeyError, match="labels"):
        kv.verify(approx)["lemma1"]
    with pytest.raises(ValueError, match="sample.nystrom"):
        kv.verify(SAMPLE)


def test_only_a_check_that_holds_is_true():
    ledger = kv.verify(SAMPLE.nystrom(landmarks=[10, 20, 30, 40, 70, 110], r=2), y=Y)
    assert {check.verdict for check in ledger} == set(Verdict)
    for check in ledger:
        assert bool(check) == bool(check.verdict) == (check.verdict == "holds")


def test_what_is_neither_true_nor_false_says_what_to_ask():
    def draw(rng):
        return SAMPLE.nystrom(30, 2, rng)

    for found, ask in [
        (kv.verify(draw(0)), "not ledger.failed"),
        (kv.frequency("lemma3", draw, 2), "interval"),
        (kv.expectation("chain.floor", draw, 2), "standard_error"),
    ]:
        with pytest.raises(kv.InputError, match=ask):
            bool(found)


def test_part_of_a_ledger_keeps_only_the_notes_that_bear_on_it():
    apart = kv.Sample([0, 0.1, 0.2, 100, 100.1], kv.Gaussian(sigma=1.0))
    ledger = kv.verify(apart.nystrom(landmarks=[0, 1, 2], r=2))
    assert ledger.notes == ledger.only("lemma3").notes == ledger.results.notes
    assert "P does not exist" in ledger.notes[0]
    assert "P does not exist" not in str(ledger.only("lemma2"))
    centres = kv.verify(SAMPLE.nystrom(m=10, r=2, method="kmeans"))
    assert "rows of the data" in centres.pick("theorem4").notes[0]
    assert not centres.pick("chain.floor").notes
