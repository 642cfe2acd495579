import numpy as np
import pytest

import kernelviz as kv
from kernelviz.numerics.learning.population import Draw


@pytest.fixture(scope="module")
def population():
    X, y = kv.datasets.moons(n=150, seed=0)
    return kv.Population(kv.Sample(X, kv.Gaussian(sigma=0.5)), y, lam=0.05)


def failed(draw):
    return {check.id.removeprefix("theorem2.") for check in kv.verify(draw).failed}


def test_a_draw_passes_every_step_and_decides_nothing_about_chance(population):
    ledger = kv.verify(population.draw(600, m=2, r=1))
    undecided = {check.id for check in ledger if check.verdict != "holds"}
    assert undecided == {"theorem2", "theorem2.pairs", "theorem2.pairs.printed"}
    assert {(ledger[id].verdict, ledger[id].rhs) for id in undecided} == {("undecided", None)}


def test_the_reason_gives_the_least_constant_and_it_is_sharp(population):
    draw = population.draw(600, m=2, r=1)
    assert kv.check("theorem2", draw).reason.endswith(f"C₂ ≥ {draw.constant:.3g} would do")
    for factor, word in ((1.01, "meets"), (0.99, "misses")):
        check = kv.check("theorem2", population.draw(600, m=2, r=1, C2=factor * draw.constant))
        assert check.verdict == "undecided"
        assert word in check.reason


def test_a_proposed_constant_gives_a_frequency(population):
    rng = np.random.default_rng(0)
    needed = [population.draw(300, 2, 1, rng).constant for _ in range(10)]
    C2 = float(np.median(needed))
    found = kv.frequency("theorem2", lambda rng: population.draw(300, 2, 1, rng, C2=C2), draws=10)
    assert (found.met, found.draws) == (5, 10)


def test_slip_a_free_pair_outgrows_any_constant_and_the_anchored_bound_does_not():
    pairs = [kv.free_pair(n) for n in (50, 500, 5000)]
    assert [pair.deviation_per_distance for pair in pairs] == pytest.approx([0.70] * 3, abs=0.005)
    growth = np.diff(np.log10([pair.printed_constant for pair in pairs]))
    assert growth.min() > 1 / 4  # here ε falls at least as fast as N^(−1/4)
    assert np.diff([pair.anchored_constant for pair in pairs]).max() < 0
    met = {
        id: kv.frequency(id, lambda rng: kv.free_pair(2000, rng, C1=1), draws=10)[1:3]
        for id in ("theorem2.pairs.printed", "theorem2.pairs")
    }
    assert met == {"theorem2.pairs.printed": (0, 10), "theorem2.pairs": (10, 10)}


@pytest.mark.parametrize(
    ("n", "peak", "settings", "why"),
    [
        (10, 1, {}, "ε ≤ 1"),
        (40, 1, {"lam": 2}, "λ ≤ 1"),
        (17, 1, {"lam": 1e-15}, "16ε²"),
        (40, 1, {"loss": kv.Huber(5)}, "ℓ(0, y) ≤ 1"),
        (40, 2, {}, "κ(x,x) ≤ 1"),
    ],
)
def test_an_unmet_hypothesis_is_named(population, n, peak, settings, why):
    sample = kv.Sample.from_matrix(peak * population.sample.K)
    ledger = kv.verify(kv.Population(sample, population.labels.y, **settings).draw(n, 5))
    assert not ledger.failed
    for id in ("theorem2", "theorem2.pairs"):
        assert ledger[id].verdict == "inapplicable"
        assert why in ledger[id].reason


def test_without_every_eigenvalue_the_steps_with_epsilon_are_undecided(population, monkeypatch):
    monkeypatch.setattr(kv.Population, "has_mu", False)
    ledger = kv.verify(population.sample.nystrom(20, 2), y=population.labels.y).only("theorem2")
    undecided = [check for check in ledger if check.verdict != "holds"]
    assert len(undecided) == 7
    assert all("every eigenvalue" in check.reason for check in undecided)


def test_absorbing_needs_its_hypothesis(population):
    check = kv.check("theorem2.absorb", population.draw(5, m=2))
    assert (check.verdict, check.slack < -check.error) == ("inapplicable", True)


def test_a_draw_of_every_point_once_is_the_sample_as_its_own_population(population):
    approx = population.sample.nystrom(10, 3)
    own = kv.check("theorem2", approx, y=population.labels.y, lam=population.lam)
    draw = Draw(population, np.arange(150), approx)
    assert (draw.excess_full, draw.excess_nystrom) == (0, pytest.approx(own.lhs))
    assert "their own population" in own.reason
