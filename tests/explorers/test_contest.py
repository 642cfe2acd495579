"""What lesson 11's predictions say of its explorer."""

import numpy as np

import kernelviz as kv


def medians(explorer):
    """The matrix and test errors of each method, over ten draws at the present cost."""
    state = explorer.state
    entries = zip(state.methods, state.sizes, strict=True)
    return [np.median(state.contest.draws(*entry), axis=0) for entry in entries]


def test_a_far_better_matrix_predicts_no_better():
    explorer = kv.explorers.contest.race()
    explorer.preset("Wins by far")
    nystrom, fourier = explorer.state.errors
    assert fourier.matrix > 100 * nystrom.matrix and fourier.test == nystrom.test


def test_equal_columns_separate_the_digits_most():
    explorer, ratios = kv.explorers.contest.race(data="digits", m=32), {}
    for equal in explorer.positions("equal", 4):
        explorer.set(equal=equal)
        nystrom, fourier = medians(explorer)
        ratios[equal] = max(fourier[1] / nystrom[1], nystrom[1] / fourier[1])
    assert ratios.pop("columns") > 2 > max(ratios.values())


def test_nystrom_loses_on_a_small_budget_and_catches_up():
    explorer = kv.explorers.contest.race()
    explorer.preset("Fourier ahead")
    nystrom, fourier = medians(explorer)
    assert explorer.state.sizes == (4, 6) and nystrom[1] > 2 * fourier[1]
    explorer.set(m=8)
    nystrom, fourier = medians(explorer)
    assert nystrom[0] < fourier[0] and abs(nystrom[1] - fourier[1]) < 2 / 60
