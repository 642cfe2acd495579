"""The explorers of lessons 14 and 15 show what their predictions' replies say."""

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.numerics.experiments.imitation import Imitation
from kernelviz.proofs.subjects.quantities import gap_is_wide


@pytest.mark.parametrize("seed", range(3))
def test_no_ring_gets_far_above_one_over_m_and_the_widest_falls_again(seed):
    ex = kv.explorers.no_gap.ring()
    ex.set(seed=seed)
    worst = ex.state.others.max(axis=1) * ex.state.ms
    assert worst.max() < 3.5 and worst[ex.state.ms >= 32].min() > 1
    at_32, at_64 = ex.state.others[np.searchsorted(ex.state.ms, [32, 64])]
    assert at_32.argmax() < at_64.argmax()
    assert max(at_32[0], at_32[-1]) < at_32.max() / 2


def test_no_ring_meets_the_hypothesis_of_theorem_4():
    ex = kv.explorers.no_gap.ring()
    ex.preset("Small ring")  # which has the widest gap
    assert not any(gap_is_wide(ex.state.approx.sample.nystrom(32, r)) for r in range(1, 10))


def test_strays_raise_the_largest_score_and_hardly_the_mean():
    ex = kv.explorers.no_gap.strays()
    before = ex.state
    ex.preset("Far away")
    assert (
        ex.state.largest == pytest.approx(1 / (0.02 + 0.01))
        and ex.state.largest > 4 * before.largest
    )
    assert 0 < ex.state.dimension - before.dimension < 1


@pytest.mark.parametrize("seed", range(2))
def test_sixteen_times_the_frequencies_quarter_the_spread_and_divide_the_mean_by_sixteen(seed):
    ex = kv.explorers.fourier_cost.draws()
    ex.set(seed=seed)
    found = ex.state.found
    few, many = map(found.ms.index, (4, 64))
    assert 2.5 < found.spreads[few] / found.spreads[many] < 6.5
    assert 9 < found.means[few] / found.means[many] < 28
    assert found.costs.min() < 0 < found.costs.max()


def test_nystroms_lead_is_large_only_past_the_effective_dimension():
    ex = kv.explorers.fourier_cost.verdict()
    ex.preset("Flat spectrum")
    assert ex.state.dimension > 128 and 0.5 < ex.state.nystrom[-2] < ex.state.fourier[-2] < 1.2
    ex.preset("Steep spectrum")
    assert ex.state.dimension < 10 and ex.state.fourier[-2] > 100 * ex.state.nystrom[-2]


def test_the_imitation_measures_what_kv_fit_would():
    (X, y), new = kv.datasets.moons(50, seed=0), kv.datasets.moons(20, seed=1)[0]
    sample, rng = kv.Sample(X, kv.Gaussian(sigma=1.0)), np.random.default_rng(5)
    spaces = sample, sample.nystrom(8, seed=rng), sample.fourier(4, rng)
    exact, *others = (kv.fit(space, y, "squared", 0.03).predict(new) for space in spaces)
    expected = [np.linalg.norm(f - exact) / np.linalg.norm(exact) for f in others]
    assert Imitation(sample, y, new, [8], 1, 5).distances(0.03)[:, 0] == pytest.approx(expected)
