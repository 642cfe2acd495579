"""What lessons 03 and 04 say about their explorers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kernelviz as kv
from kernelviz.figures.pieces.boundaries import GRID
from kernelviz.numerics.learning.losses import LOSSES
from kernelviz.numerics.learning.one_point import OnePoint


@given(st.floats(0.05, 1), st.sampled_from(list(LOSSES)), st.floats(0.1, 10))
def test_a_valleys_floor_is_its_hills_top(k, loss, lam):
    problem = OnePoint(k, LOSSES[loss](), lam)
    floor = problem.primal(np.linspace(0, 4, 40_001)).min()
    top = problem.dual(np.linspace(-1, 0, 10_001)).max()
    assert [floor, top] == pytest.approx([problem.machine.primal] * 2, abs=1e-5)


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
