import numpy as np
import pytest
from scipy.optimize import brentq

import kernelviz as kv
from kernelviz.numerics.learning import population as populations
from kernelviz.numerics.learning.pairs import critical_radius, free_pair


@pytest.fixture(scope="module")
def population():
    X, y = kv.datasets.moons(n=150, seed=0)
    return kv.Population(kv.Sample(X, kv.Gaussian(sigma=0.5)), y, lam=0.05)


@pytest.mark.parametrize("n", [3, 50, 10**4, 10**7])
def test_epsilon_solves_its_equation_or_meets_its_floor(n):
    mu = np.full(4000, 1 / 4000)
    root = brentq(lambda e2: e2 - np.sqrt(2 / n * np.minimum(e2, mu).sum()), 1e-12, 9, xtol=1e-16)
    assert critical_radius(mu, n) ** 2 == pytest.approx(max(root, 6 * np.log(n) / n))


def test_a_draw_agrees_with_its_machines_predictions(population):
    draw, X = population.draw(40, m=8, r=4, seed=1), population.sample.X
    for f, machine in ((draw.f_N, draw.full), (draw.f_m, draw.restricted)):
        assert f.values == pytest.approx(machine.predict(X))
        assert f.norm == pytest.approx(machine.norm)
        assert population.excess(f) > 0
    c = population.machine.weights.copy()
    np.subtract.at(c, draw.rows[:8], draw.approx.weights @ draw.restricted.weights)
    assert population.f_star.minus(draw.f_m).norm2 == pytest.approx(c @ population.sample.K @ c)


def test_the_constant_is_the_one_that_makes_the_bound_tight(population):
    draw = population.draw(600, m=2, r=1)
    bound = 3 * draw.excess_full + draw.constant * sum(draw.terms)
    assert draw.constant > 0
    assert bound == pytest.approx(draw.excess_nystrom)


def test_repeated_landmarks_lower_the_rank():
    population = kv.Population(kv.Sample([0.0, 5.0], kv.Gaussian()), [1, -1])
    assert population.draw(20, m=10, r=5).approx.r == 2


def test_the_free_pair_matches_a_population_with_its_k_held():
    pair, size = free_pair(4, seed=3), 400
    K = (np.eye(size) + 1) / 2
    population = kv.Population(kv.Sample.from_matrix(K), np.ones(size), "hinge", lam=0.1)
    draw = population.draw(4, m=1, seed=3)
    values = np.where(np.isin(np.arange(size), draw.rows), 0.5, 1.5)
    f, other = (population.member(np.linalg.solve(K, v)) for v in (values + 0.5, values))
    assert pair.epsilon == pytest.approx(draw.epsilon)
    assert pair.deviation == pytest.approx(draw.deviation(f, other))
    assert pair.distance == pytest.approx(f.minus(other).norm)
    assert (*pair.norms, pair.lipschitz) == pytest.approx((f.norm, other.norm, draw.lipschitz))
    assert pair.detour == pytest.approx(sum(population.f_star.minus(g).norm for g in (f, other)))


@pytest.mark.parametrize("n", [1, 20, 500, 20_000])
def test_the_free_pair_lies_in_the_ball_of_the_proof(n):
    pair = free_pair(n)
    assert max(pair.norms) <= 2 / 0.1**0.5
    assert pair.deviation_per_distance == pytest.approx(0.70, abs=0.005)


def test_bad_settings_are_refused(population, monkeypatch):
    with pytest.raises(ValueError, match="m must be a whole number from 1 to 10"):
        population.draw(10, m=11)
    with pytest.raises(ValueError, match="C2 must be"):
        population.draw(10, m=5, C2=-1)
    with pytest.raises(ValueError, match="starts from a Sample"):
        kv.Population(population.sample.X, population.labels.y)
    X = np.random.default_rng(0).normal(size=(populations.MAX_POPULATION + 1, 30))
    with pytest.raises(ValueError, match="every eigenvalue"):
        kv.Population(kv.Sample(X), np.sign(X[:, 0])).epsilon(10)
