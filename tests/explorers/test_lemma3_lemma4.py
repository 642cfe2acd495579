"""What lessons 7 and 8 say that their explorers show, found by following their instructions."""

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.explorers import lemma3
from kernelviz.inputs import as_generator


def at(explorer, preset=None, **values):
    explorer.preset(preset) if preset else explorer.reset()
    explorer.set(**values)
    return explorer.state


def test_uncoupled_eigenvectors_jump_and_coupled_ones_swing():
    plane = kv.explorers.lemma4.plane()
    angles = [at(plane, "No coupling", squeeze=s).angle for s in (0, 0.395, 0.405, 0.6)]
    assert angles == [0, 0, 90, 90]
    swinging = at(plane, squeeze=0.4, gamma=0.02)
    assert swinging.angle == pytest.approx(45)
    assert np.ptp(swinging.pair.eigenpairs[0]) == pytest.approx(2 * 0.02)
    assert swinging.eigenvalues.min() == pytest.approx(0.02)


def test_the_turn_does_not_change_with_the_scale():
    plane = kv.explorers.lemma4.plane()
    whole, tenth = at(plane), at(plane, "All a tenth")
    assert tenth.pair.perturbed == pytest.approx(whole.pair.perturbed / 10)
    assert tenth.angle == pytest.approx(whole.angle)


@pytest.mark.parametrize("squeeze", [-0.2, 0, 0.1, 0.35, 0.6])
@pytest.mark.parametrize("gamma", [0.03, 0.25, 0.45])
def test_the_turn_is_half_the_angle_drawn_and_the_triangle_is_the_hypothesis(squeeze, gamma):
    state = at(kv.explorers.lemma4.plane(), squeeze=squeeze, gamma=gamma)
    assert state.angle == pytest.approx(np.degrees(np.arctan2(gamma, 0.4 - squeeze)) / 2)
    assert state.separated == (abs(squeeze) + gamma < 0.4)


def test_the_inner_gap_turns_vectors_and_only_the_gap_tilts_their_span():
    space = kv.explorers.lemma4.space()
    inner, outer = at(space, "Tiny E", inner=0.01), at(space, "Tiny E", gap=0.01)
    assert inner.turns[:2].min() > 40 and inner.angle < 2 and inner.lemma
    assert outer.angle > 40 and not outer.separated


def test_the_iteration_outlives_the_hypothesis_but_not_for_ever():
    iteration = kv.explorers.lemma4.iteration()
    assert at(iteration, ratio=0.49).ball == 0.98 and at(iteration, ratio=0.5).ball is None
    assert np.ptp(at(iteration, ratio=0.7).path[-2:]) < 1e-6
    assert at(iteration, ratio=0.86).slope > -1 > at(iteration, ratio=0.87).slope
    assert at(iteration, ratio=1.0).path[-4:] == [1, 0, 1, 0]


def test_one_sided_landmarks_raise_h_and_the_tilt():
    landmarks = kv.explorers.lemma3.landmarks()
    fair, stuffed = at(landmarks), at(landmarks, "All of the left")
    assert fair.met and 0 < fair.angle < fair.allowed
    assert set(fair.picked) < set(stuffed.picked)
    assert stuffed.angle > 2 * fair.angle
    assert stuffed.approx.hs_distance > 2 * fair.approx.hs_distance


def test_separating_the_clusters_closes_the_gap_and_leaves_h():
    landmarks = kv.explorers.lemma3.landmarks()
    near, far = at(landmarks), at(landmarks, "Far apart")
    assert far.approx.hs_distance == pytest.approx(near.approx.hs_distance, rel=0.25)
    assert far.approx.gap < near.approx.gap / 5 and far.allowed is None
    assert far.angle > 3 * near.angle and np.ptp(far.others) > 2 * np.ptp(near.others)


def test_the_other_draws_have_the_tilts_of_their_own_approximations():
    state = at(kv.explorers.lemma3.landmarks(), "Far apart")
    sample = state.approx.sample
    draws = as_generator(0).random((lemma3.OTHERS, sample.n)).argsort()[:, : state.approx.m]
    tilts = [sample.nystrom(landmarks=rows, r=1).P_frobenius for rows in draws]
    assert np.tan(np.radians(state.others)) == pytest.approx(tilts)


def test_mixing_can_be_undone_and_tilt_cannot():
    explorer = kv.explorers.lemma3.eigenfunctions()

    def misses(state):
        return [abs(curves - state.phi)[:, 1].max() for curves in (state.phi_hat, state.turned)]

    for preset in (None, "Four clusters"):
        mixed, unmixed = misses(at(explorer, preset))
        assert mixed > 0.5 and unmixed < 0.1
    assert misses(at(explorer, "Almost no gap"))[1] > 0.3


@pytest.mark.parametrize(("gap", "needed"), [(0.4, 30), (0.2, 120)])
def test_half_the_gap_needs_four_times_the_landmarks(gap, needed):
    state = at(kv.explorers.lemma3.blocks(), gap=gap)
    assert 1 + np.argmax(state.typical < gap / 3) == pytest.approx(needed, rel=0.1)
