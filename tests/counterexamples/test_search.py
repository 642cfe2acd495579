"""The search, with budgets of trials only, so that every run is the same."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.cli import main
from kernelviz.counterexamples import ConjectureError, NothingTested
from kernelviz.counterexamples.judges import LedgerJudge, unsearchable
from kernelviz.counterexamples.kernel_data import families
from kernelviz.counterexamples.kernel_data.points import Sites
from kernelviz.counterexamples.loop import budget
from kernelviz.counterexamples.loop.balance import Balance
from kernelviz.counterexamples.loop.refining import Climber
from kernelviz.numerics.linalg.blocks import blas
from kernelviz.proofs.ledger.claims import catalogue

SLIPS = "lemma1.printed", "lemma3.delta.printed", "lemma3.basis.printed"
DRAWS = families.draw_points, families.draw_labelled, families.draw_from_population


def search(claim, trials=300, seed=0, **options):
    return kv.search(claim, seed, trials=trials, progress=False, **options)


def lemma3_with(two):
    def lemma(approx):
        gap, h = approx.gap, approx.hs_distance
        return (approx.P_frobenius, two * h / (gap - h)) if gap > 3 * h else None

    return lemma


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("id", SLIPS)
def test_a_slip_is_refuted_by_a_small_case_that_its_code_reproduces(id, seed, capsys):
    found = search(id, 500, seed)
    assert found.violated and found.ratio > 1 and len(found.X) <= 20
    sample = kv.Sample(found.X, kv.Gaussian(sigma=found.sigma))
    approx = sample.nystrom(landmarks=found.landmarks, r=found.r)
    assert kv.check(id, approx, found.y, found.loss, found.lam or 1).verdict == "fails"
    assert np.array_equal(found.X, found.X.round(3))
    assert found.code in str(found)
    exec(found.code, {})
    assert "✗ fails" in capsys.readouterr().out


@pytest.mark.parametrize("id", catalogue())
def test_every_claim_is_measured_alike_in_both_precisions_or_refused_with_a_reason(id):
    if reason := unsearchable(catalogue()[id]):
        with pytest.raises(ValueError, match="cannot be searched") as refusal:
            search(id)
        assert reason in str(refusal.value)
        return
    judge, rng = LedgerJudge(id), np.random.default_rng(0)
    cases = (judge.draw(rng, 20) for _ in range(300))
    inexact = (c for c in cases if c.r < len(c.sites) < 5 and np.ptp(c.picks / c.counts) > 0)
    case, balance = next((c, m) for c in inexact if (m := judge.weigh(c)))
    again = judge.confirm(case)
    assert again.excess == pytest.approx(balance.excess, abs=balance.error + again.error)
    assert id.endswith(".printed") or not again.violated


@pytest.mark.parametrize("id", ["lemma3", "theorem3", "theorem2.lemma1"])
def test_a_true_claim_gets_its_tightest_case_and_no_proof(id, capsys):
    found = search(id, 100)
    assert not found.violated and 0 < found.ratio <= 1 and not found.false_alarms
    assert "in 100 trials. This is no proof." in str(found)
    exec(found.code, {})
    assert "✓ holds" in capsys.readouterr().out


def test_the_best_constant_of_lemma_3_is_found_to_one_percent():
    assert search(lemma3_with(0.70), 1000).violated
    kept = search(lemma3_with(0.71), 1000)
    assert not kept.violated and kept.ratio == pytest.approx(0.5**0.5 / 0.71, rel=2e-3)


def test_the_optimisers_reach_what_the_families_do_not():
    def needle(approx):
        sigma, width = approx.sample.kernel.sigma, np.ptp(approx.sample.X)
        return 1.0001, 1 + abs(math.log(sigma / 7)) + abs(width - 3.3) / 100

    assert search(needle, 6000, max_points=4).violated


def test_trials_make_it_repeatable_and_are_kept_to():
    one, two = search("theorem4", seed=3), search("theorem4", seed=3)
    assert one.trials == 300 and str(one) == str(two)


def test_keep_going_spends_the_budget_on_the_ratio():
    first, best = (search(SLIPS[1], 2000, keep_going=going) for going in (False, True))
    assert first.trials < best.trials == 2000 and best.violated and best.ratio > first.ratio


def test_seconds_end_the_search(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(budget.time, "monotonic", lambda: now[0])

    def slow(approx):
        now[0] += 1
        return approx.r, 100

    assert kv.search(slow, seconds=50, progress=False).trials == 48
    assert now[0] <= 53


def test_a_long_search_shows_its_progress(monkeypatch, capsys):
    monkeypatch.setattr(budget, "QUIET_SECONDS", 0)
    kv.search("lemma3", trials=20)
    assert "%|" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("sides", "why"),
    [(None, "never met"), ((None, 1.0), "never two numbers"), ((math.nan, 1), "never two numbers")],
)
def test_where_no_case_applied_there_is_no_verdict(sides, why):
    found = search(lambda approx: sides, 50)
    assert found.X is None and math.isnan(found.ratio)
    assert f"{why} in 50 trials" in str(found) and "no proof" not in str(found)
    with pytest.raises(NothingTested, match="no case applied"):
        _ = found.violated


def test_a_result_has_no_truth_value():
    with pytest.raises(TypeError, match="found.violated"):
        assert search("lemma3", 5)


def test_hypotheses_are_counted_only_where_there_are_some():
    for claim, has in ("lemma3", 1), ("chain.floor", 0), (lemma3_with(2), 1), (rank_is_small, 0):
        assert ("hypotheses were met" in str(search(claim, 50))) == has


def rank_is_small(approx):
    return approx.r, 100


def test_the_code_calls_a_function_only_by_a_name_that_it_has(capsys):
    exec(search(lemma3_with(0.69)).code, built := {})
    lhs, rhs = lemma3_with(0.69)(built["approx"])
    assert lhs > rhs
    exec(search(rank_is_small, 5).code, {"rank_is_small": rank_is_small})
    assert capsys.readouterr().out.endswith(", 100)\n")


@pytest.mark.parametrize(
    "claim",
    [
        lambda a: (a.sample.n, 5),
        lambda a: (0, 5 - a.sample.n),
        lambda a: (-5, -a.sample.n),
        lambda a: (a.sample.n - 5, 0),
        lambda a: (math.inf if a.sample.n > 5 else 0, np.array([1.0])),
    ],
)
def test_sides_of_any_sign_are_refuted_and_shrunk_to_the_least(claim):
    found = search(claim)
    assert found.violated and found.ratio > 1 and len(found.X) == 6 and len(found.landmarks) == 1


def test_a_function_of_labels_is_given_them():
    found = search(lambda approx, y, loss, lam: (kv.fit(approx, y, loss, lam).norm, 1), 60)
    assert found.violated and kv.fit(found.approx, found.y, found.loss, found.lam).norm > 1


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("bound", [1000, 3])
def test_ctrl_c_returns_the_best_so_far(bound, again):
    seen = []

    def claim(approx):
        seen.append(approx.sample.n)
        if len(seen) == 30 or (again and len(seen) > 30):
            raise KeyboardInterrupt
        return approx.sample.n, bound

    found = search(claim, 10**6)
    assert found.interrupted and found.trials == 29 and "Interrupted" in str(found)
    assert found.violated == (bound == 3 and not again)
    assert ("unconfirmed" in str(found)) == (bound == 3 and again)
    if bound == 1000:
        assert len(found.X) == max(seen[:29])


def test_an_error_is_shown_with_its_case():
    with pytest.raises(ConjectureError, match="ZeroDivisionError") as caught:
        search(lambda approx: (0, 1 / (approx.r - 2) ** 2))
    assert isinstance(caught.value.__cause__, ZeroDivisionError) and caught.value.approx.r == 2
    built = {"kv": kv}
    exec("\n".join(s.strip() for s in str(caught.value).splitlines() if s[0] == " "), built)
    assert np.array_equal(built["approx"].K_hat_r, caught.value.approx.K_hat_r)


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("lema3", {}, "try lemma3"),
        (3, {}, "must be an id"),
        (lambda: 0, {}, "must take"),
        (lambda a: a.error < 1, {}, "two numbers"),
        (lambda a: (a.sample.K, 1), {}, "two numbers"),
        (lambda a: "no", {}, "two numbers"),
        ("lemma3", {"seconds": 0}, "seconds"),
        ("lemma3", {"trials": 0}, "trials"),
        ("lemma3", {"max_points": 101}, "from 2 to 100"),
        ("lemma3", {"seed": -1}, "seed"),
    ],
)
def test_bad_input_is_refused(claim, options, message):
    with pytest.raises(ValueError, match=message):
        kv.search(claim, **{"trials": 5} | options)


def test_moving_the_points_mends_the_claim():
    found = search(SLIPS[1], 1000, max_points=4)
    assert found.at(found.X).ratio == pytest.approx(found.ratio)
    assert not found.at(found.X / 10).violated and not found.at(found.X, sigma=10).violated
    with pytest.raises(ValueError, match="4 rows"):
        found.at([0, 1])


@given(st.integers(0, 10**6), st.integers(2, 100), st.sampled_from(DRAWS))
def test_every_case_keeps_its_limits_and_survives_its_vector(seed, limit, draw):
    rng = np.random.default_rng(seed)
    drawn = draw(rng, limit)
    box = drawn.box()
    same = drawn.at(box.vector)
    assert np.allclose(same.box().vector, box.vector) and same.landmarks == drawn.landmarks
    for case in drawn, drawn.nearby(rng), drawn.at(rng.uniform(box.low, box.high)):
        assert len(case.landmarks) <= len(case.X) <= limit and case.counts.min() >= 1
        assert np.array_equal(case.X[case.landmarks], case.sites.repeat(case.picks, axis=0))


@given(*[st.integers(-1000, 1000)] * 2)
def test_ratio_and_score_pass_1_exactly_on_a_violation(lhs, rhs):
    balance = Balance(lhs, rhs, lhs - rhs, 1e-9)
    assert (balance.ratio > 1) == (balance.score > 1) == balance.violated == (lhs > rhs)


def test_the_command_prints_a_counterexample_or_json(capsys):
    assert main(["search", SLIPS[1], "--trials", "100"]) == 0
    assert "✗ Counterexample" in capsys.readouterr().out
    assert main(["search", "lemma1", "--trials", "10", "--max-points", "5", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert not found["violated"] and found["trials"] == 10 and len(found["y"]) == len(found["X"])


def test_the_command_exits_1_when_a_true_claim_fails(monkeypatch):
    monkeypatch.setitem(catalogue(), "lemma3.delta", catalogue()[SLIPS[1]])
    assert main(["search", "lemma3.delta", "--trials", "100"]) == 1


@pytest.mark.parametrize("arguments", [["search", "theorem2"], ["search", "x"], ["claims", "x"]])
def test_the_commands_refuse_in_one_line(arguments, capsys):
    assert main(arguments) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_claims_lists_every_id_or_one_result(capsys):
    assert main(["claims"]) == 0
    assert set(catalogue()) <= {word.rstrip("*") for word in capsys.readouterr().out.split()}
    assert main(["claims", "lemma2", "--json"]) == 0
    assert [row["id"] for row in json.loads(capsys.readouterr().out)] == ["lemma2", "lemma2.exact"]


def test_a_case_is_condensed_to_the_sites_that_its_score_needs():
    centres = np.arange(6.0)[:, None] * 3
    sites = centres.repeat(4, axis=0) + 0.01 * np.random.default_rng(0).normal(size=(24, 1))
    case = Sites(sites, np.ones(24, int), np.ones(24, int), 1.0, 6, 40)

    def weigh(case):
        gap = kv.Sample(case.X, kv.Gaussian()).gap(6)
        return Balance(gap, 1, gap - 1, 0)

    fewer = Climber(weigh, np.random.default_rng(0)).thin(case)
    assert fewer.sites == pytest.approx(centres, abs=0.05)
    assert fewer.counts.tolist() == fewer.picks.tolist() == [4] * 6


def test_a_search_keeps_to_one_thread_and_gives_the_others_back():
    def threads():
        return max(library.num_threads for library in blas().lib_controllers)

    seen = set()
    with blas().limit(limits=2):
        before = threads()
        search(lambda approx: seen.add(threads()), trials=5)
        assert seen == {1} and threads() == before
