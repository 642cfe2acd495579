"""What lessons 03 and 04 say about their explorers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.figures.lemma1 import SLOPES, Z
from kernelviz.figures.pieces.boundaries import GRID
from kernelviz.numerics.learning.losses import LOSSES
from kernelviz.numerics.learning.one_point import OnePoint


@given(st.floats(0.05, 1), st.sampled_from(list(LOSSES)), st.floats(0.1, 10))
def test_a_valleys_floor_is_its_hills_top(k, loss, lam):
    problem = OnePoint(k, LOSSES[loss](), lam)
    floor = problem.primal(np.linspace(0, 4, 40_001)).min()
    top = problem.dual(np.linspace(-1, 0, 10_001)).max()
    assert [floor, top] == pytest.approx([problem.machine.primal] * 2, abs=1e-5)


@pytest.mark.parametrize("loss", [kv.Huber(0.5), kv.Huber(2), kv.Squared()], ids=repr)
@pytest.mark.parametrize("y", [0.3, 1.2, 4.0])
def test_the_extra_cost_is_that_of_two_trained_machines(loss, y):
    state = kv.explorers.lemma1.ceiling().compute(y=y, error=0.4, C=loss.scale, loss=loss.name)
    exact, small = (kv.fit([[k**0.5]], [y], loss, 1) for k in (1, 0.6))
    assert state.gap == pytest.approx(small.primal - exact.primal)
    assert state.alpha == pytest.approx(small.alpha[0])


def test_twice_as_steep_is_four_times_the_ceiling_and_a_far_label_reaches_it():
    explorer = kv.explorers.lemma1.ceiling()
    for preset, height in (("Far label", 0.25), ("Twice as steep", 1)):
        explorer.preset(preset)
        state = explorer.state
        assert [state.gap, state.gaps.max(), state.bound] == pytest.approx([height] * 3)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("alpha", [-1.2, -1.0, -0.3, 0.0, 1.5])
def test_the_ring_is_on_the_line_which_crosses_the_loss_only_outside_omega(loss, alpha):
    state = kv.explorers.lemma1.conjugate().compute(alpha=alpha, C=1.0, loss=loss)
    z, height = state.grips[:, abs(SLOPES - alpha).argmin()]
    assert np.interp(z, Z[[0, -1]], state.line) == pytest.approx(height)
    above = (np.interp(Z, Z[[0, -1]], state.line) - state.losses).max()
    assert (above > 1e-9) == (state.value == np.inf)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_parabola_lies_under_the_valley_with_its_bottom_on_the_hill(loss):
    state = kv.explorers.lemma1.duality(loss=loss, alpha=-0.5).state
    assert (state.parabola <= state.valleys[1] + 1e-12).all()
    bottom = Z[state.parabola.argmin()], state.parabola.min()
    assert bottom == pytest.approx(state.bottom, abs=0.013)
    assert state.bottom[1] == pytest.approx(np.interp(-0.5, state.slopes, state.hills[1]))


def test_every_landmark_leaves_a_gap_and_a_small_lam_raises_it_less_than_tenfold():
    explorer = kv.explorers.lemma1.machines()
    opening = explorer.state.lemma.lhs
    explorer.preset("Every point")
    assert opening / 10 < explorer.state.lemma.lhs < opening
    explorer.reset()
    explorer.preset("Small λ")
    assert opening < explorer.state.lemma.lhs < 10 * opening


def test_half_the_tip_costs_a_quarter():
    explorer = kv.explorers.theorem2.tipping()
    opening = explorer.state.exact[2]
    explorer.preset("Half the tip")
    assert explorer.state.exact[2] == pytest.approx(opening / 4)


def test_the_tipped_bowl_is_that_of_labels_at_one_place():
    world = kv.Population(kv.Sample([0, 0], kv.Gaussian()), [1, -1], "hinge", lam=1)
    draw = world.draw(10, m=1, seed=0)
    tip = abs(draw.labels.y.mean())
    state = kv.explorers.theorem2.tipping(tip=tip, gap=0.02).state
    assert tip > 0 and state.exact[1:] == pytest.approx([draw.full.primal - 1, draw.excess_full])
    assert state.nystrom[1] - state.exact[1] == pytest.approx(0.02)
    assert state.nystrom[2] <= state.bound


def test_more_data_move_the_cloud_left_and_break_a_constant_that_served():
    explorer = kv.explorers.theorem2.constant()
    explorer.run()
    small = explorer.state.many
    explorer.preset("Large sample")
    explorer.run()
    large = explorer.state.many
    assert np.median(large.full) < np.median(small.full) / 3
    assert np.median(large.nystrom) > np.median(small.nystrom) * 0.8
    assert np.mean(large.nystrom > 3 * large.full) > 0.95
    assert small.frequency(0.01).met == 100 and 70 <= large.frequency(0.01).met <= 80


def test_one_point_attains_lemma1s_bound():
    explorer = kv.explorers.lemma1.duality()
    explorer.preset("By hand")
    state = explorer.state
    assert [state.gap, state.lift, state.bound] == pytest.approx([0.25] * 3)


@pytest.mark.parametrize("seed", range(3))
def test_with_the_hinge_and_a_large_lam_only_the_spectral_step_is_loose(seed):
    state = kv.explorers.lemma1.machines(loss="hinge", lam=1.0, seed=seed).state
    assert state.lemma.lhs == pytest.approx(state.spectral.lhs)
    assert state.spectral.lhs < state.spectral.rhs / 2
    assert state.spectral.rhs == pytest.approx(state.lemma.rhs)


def test_the_boundaries_are_those_of_the_machines_at_this_lam():
    state = kv.explorers.theorem2.risks(lam=0.02).state
    draw = state.population.draw(state.N, state.m, state.r, state.seed)
    assert draw.lam == 0.02
    machines = state.population.machine, draw.full, draw.restricted
    assert np.allclose(state.on_grid, [machine.predict(GRID) for machine in machines])


def test_the_share_of_draws_is_the_ledgers_frequency():
    explorer = kv.explorers.theorem2.risks(N=40, r=3)
    explorer.run()
    state = explorer.state
    ledgers = kv.frequency(
        "theorem2", lambda rng: state.population.draw(40, 20, 3, rng, C2=0.001), 100, seed=1
    )
    assert 0 < ledgers.met < 100
    assert state.many.frequency(0.001) == ledgers
