"""What the gap does not buy: the bound with no gap, and the cost of Fourier features."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx as near
from scipy.stats import sem

import kernelviz as kv
from kernelviz.numerics.approximation.leverage import chernoff_factor
from kernelviz.numerics.perturbation.semidefinite import relative_error
from kernelviz.proofs.fourier_cost import frequencies_for

UNIT = kv.Gaussian(sigma=1.0)
X, Y = kv.datasets.moons(n=60, seed=0)
MOONS = kv.Sample(X, kv.Gaussian(sigma=0.5))


def test_the_bound_holds_on_a_ring_that_has_no_gap():
    ledger = kv.verify(kv.Sample(kv.datasets.ring(200, 2.0), UNIT).nystrom(40, 2))
    assert ledger["theorem4"].verdict == "inapplicable"
    assert all(ledger.pick("no_gap", "no_gap.projection", "no_gap.cover", "no_gap.eigenvalue"))


@given(st.integers(1, 8), st.integers(0, 99))
def test_one_more_spot_than_landmarks_forces_the_lower_bound(m, seed):
    sample = kv.Sample(np.repeat(100.0 * np.arange(m + 1), 5), UNIT)
    check = kv.check("no_gap.lower", sample.nystrom(m, seed=seed))
    assert check and (check.lhs, check.rhs) == near((5, 5))


@given(st.integers(100, 3000), st.booleans())
def test_the_level_is_the_least_that_m_landmarks_allow(m, by_scores):
    scores, K = kv.Leverage(MOONS), MOONS.K
    tau = scores.level(m, by_scores=by_scores)
    exact = 60 * np.linalg.solve(K + 60 * tau * np.eye(60), K).diagonal()
    assert chernoff_factor(60) * ((exact.mean() if by_scores else exact.max()) + 1) == near(m)
    assert scores.level(20) is None


def test_scores_find_a_rare_spot_and_so_spoil_the_rank_r_bound():
    scores = kv.Leverage(kv.Sample([0] * 1900 + [100] * 100, UNIT))
    assert (scores.largest(1e-9), scores.dimension(1e-9)) == near((20, 2))
    assert kv.frequency("no_gap.leverage", lambda rng: scores.nystrom(260, None, rng), 10).met == 10
    errors = {round(scores.nystrom(260, 1, seed).error) for seed in range(10)}
    assert errors == {100, 1900}  # and 4λ₂ + 3Nτ is 400


def test_the_claims_about_chance_are_met_and_name_their_hypotheses():
    sample = kv.Sample(np.linspace(0, 3, 400), UNIT)
    for id in ("no_gap.chernoff", "no_gap.whole", "no_gap.rate"):
        assert kv.frequency(id, lambda rng: sample.nystrom(250, None, rng), 5).met == 5
    assert "8 ln(N/δ) = 72" in kv.check("no_gap.chernoff", sample.nystrom(50)).reason
    assert "whole rank" in kv.check("no_gap.whole", sample.nystrom(250, 2)).reason
    m = frequencies_for(60, 0.5)
    found = kv.frequency("fourier_cost.relative", lambda g: MOONS.fourier(m, g), 9, y=Y, lam=0.5)
    assert found.met == 9
    assert f"= {m}," in kv.check("fourier_cost.relative", MOONS.fourier(9), Y, lam=0.5).reason


def test_an_expectation_is_the_mean_of_the_draws_with_its_standard_error():
    rng, exact = np.random.default_rng(3), kv.fit(MOONS, Y).primal
    costs = [kv.fit(MOONS.fourier(4, rng), Y).primal - exact for _ in range(30)]
    found = kv.expectation("fourier_cost.rate", lambda rng: MOONS.fourier(4, rng), 30, 3, y=Y)
    assert found.lhs == near((np.mean(costs), sem(costs)))
    assert found.rhs == near((0.25 / (4 * 0.1**2 * 4), 0))
    assert kv.check("fourier_cost.rate", MOONS.fourier(4), Y).verdict == "undecided"


@pytest.mark.parametrize(
    ("loss", "orthogonal", "why"),
    [("hinge", False, "smooth"), ("squared", False, "bounded slope"), (None, True, "independent")],
)
def test_an_expectation_outside_its_hypotheses_is_refused(loss, orthogonal, why):
    def draw(rng):
        return MOONS.fourier(4, rng, orthogonal=orthogonal)

    with pytest.raises(kv.InputError, match=why):
        kv.expectation("fourier_cost.rate", draw, y=Y, loss=loss)


def test_relative_error_is_the_same_in_a_basis_of_the_range():
    sample = kv.Sample(np.linspace(0, 3, 300), UNIT)
    Z, (values, V) = sample.fourier(5).Z, np.linalg.eigh(sample.K)
    W = V / np.sqrt(values + 300 * 0.01)
    assert relative_error(sample, Z, 0.01) == near(
        np.linalg.norm(W.T @ (sample.K - Z @ Z.T) @ W, 2)
    )


def test_the_sharp_tilt_is_all_but_reached():
    found = kv.search("davis_kahan.sharp", trials=300, keep_going=True, progress=False)
    assert not found.violated and found.ratio > 0.99
