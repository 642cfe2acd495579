"""The replies to the predictions of lessons 0 and 10, followed on their explorers."""

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.explorers.chain import LINKS
from kernelviz.explorers.overview import SIZES


def test_any_one_landmark_brings_back_most_of_the_missing_block():
    explorer = kv.explorers.overview.fill_in()
    rows, opening = range(SIZES[0], sum(SIZES[:2])), explorer.values["landmarks"]

    def share(landmarks):
        state, block = explorer.compute(landmarks, waves=1, seed=0), np.ix_(rows, rows)
        return state.approx.K_hat_r[block].sum() / state.sample.K[block].sum()

    assert len(rows) == 30 and share(opening) < 0.01
    assert min(share((*opening, row)) for row in rows) > 2 / 3


def test_it_takes_about_a_hundred_waves_to_match_four_landmarks():
    explorer = kv.explorers.overview.fill_in()
    explorer.preset("One in each cluster")

    def ratio(waves):
        states = (explorer.compute(explorer.values["landmarks"], waves, seed) for seed in range(15))
        return np.median([state.errors[1] / state.errors[0] for state in states])

    assert ratio(16) > 2 and 0.7 < ratio(100) < 1.4


@pytest.mark.parametrize("seed", range(3))
def test_with_no_gap_nystrom_loses_at_rank_r_and_wins_at_full_rank(seed):
    explorer = kv.explorers.overview.side_by_side(seed=seed)
    explorer.preset("No gap")
    cut, fourier = explorer.state.errors
    explorer.set(full=True)
    assert explorer.state.errors[0] < fourier < cut


def test_the_operator_hardly_sees_a_bump_far_from_the_data():
    near, far = (kv.explorers.overview.operators(centre=c).state.images[0].max() for c in (-1, 6))
    assert far < near / 100


def test_new_landmarks_change_the_height_of_the_image_far_more_than_the_eigenfunctions():
    explorer = kv.explorers.overview.operators()
    draws = (explorer.compute(m=8, centre=-2.0, seed=seed) for seed in range(12))
    states = [state for state in draws if state.approx.points.max() > 0]  # both groups are hit
    image = np.array([state.images[1].max() for state in states])
    phi = np.array([state.eigenfunctions[1].max(axis=0) for state in states])
    assert np.ptp(image) > 5 * np.ptp(phi)


@pytest.mark.parametrize("move", [{"gap": 0.01}, {"shift": (4, 0)}])
def test_closing_the_gap_costs_only_lemma_3_and_what_uses_it(move):
    def lost(**values):
        checks = kv.explorers.chain.links(**values).state.checks
        return {check.id for check in checks if check.verdict == "inapplicable"}

    assert not lost() and lost(**move) == {"lemma3", "chain.objective"}


def test_lemma_1s_bound_follows_the_floor_and_not_the_landmarks():
    opening, many, wide = (
        kv.explorers.chain.links(**values).state.checks[LINKS.index("lemma1")]
        for values in ({}, {"m": 300}, {"gap": 0.48})
    )
    assert many.lhs < opening.lhs / 2 and many.rhs == pytest.approx(opening.rhs, rel=0.05)
    assert wide.rhs < opening.rhs / 2


def test_on_one_tightening_cluster_fourier_features_are_steeper_than_minus_one():
    explorer = kv.explorers.chain.rates()
    explorer.preset("One cluster")
    explorer.run()
    slopes = {name: rates["fourier"].slope for name, rates in explorer.state.measured.items()}
    assert slopes["tightened"] < -1 and slopes["fixed"] == pytest.approx(-0.5, abs=0.15)
