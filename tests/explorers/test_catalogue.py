"""Every explorer in the catalogue, driven through its widgets as a reader would."""

import itertools
import random
import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

import kernelviz as kv
from kernelviz.explorers.machinery.view import View
from kernelviz.proofs.ledger.checks import Check
from kernelviz.proofs.ledger.table import Ledger
from tests import warnings_are_errors

pytestmark = warnings_are_errors
CATALOGUE = kv.explorers.catalogue()
MOST_CORNERS = 12


@pytest.fixture(scope="module", params=CATALOGUE)
def opened(request):
    view = View(CATALOGUE[request.param]())
    yield view
    view.close()


@pytest.fixture
def view(opened):
    opened.explorer.reset()
    return opened


def checks_in(value):
    if isinstance(value, Check):
        yield value
    elif isinstance(value, dict):
        yield from checks_in(list(value.values()))
    elif isinstance(value, list | tuple | Ledger):
        for item in value:
            yield from checks_in(item)


def assert_sound(view):
    explorer = view.explorer
    assert not view.error, explorer
    checks = checks_in(vars(explorer.state))
    assert not [c for c in checks if c.verdict == "fails" and not c.printed], explorer
    assert len(explorer.alt.split()) >= 8
    assert not re.search(r"\b(nan|None)\b|\$", explorer.alt), explorer.alt


def go(view, pick):
    """Move the controls in order, each to `pick(its name, its positions)`, and draw once."""
    explorer = view.explorer
    views, explorer.views = explorer.views, []
    for name in explorer.controls:
        explorer.move(name, pick(name, explorer.positions(name, 50)))
    explorer.views = views
    view.refresh()


def assert_as_a_full_draw(explorer):
    patched = explorer.scene()
    assert patched == explorer.scene(afresh=True), explorer
    ElementTree.fromstring(patched.svg())


def test_corners(view):
    names = list(view.explorer.controls)
    corners = list(itertools.product((0, -1), repeat=len(names)))
    inner = random.Random(0).sample(corners[1:-1], min(len(corners), MOST_CORNERS) - 2)
    for corner in [corners[0], corners[-1], *inner]:
        ends = dict(zip(names, corner, strict=True))
        go(view, lambda name, positions, ends=ends: positions[ends[name]])
        assert_sound(view)


def test_random_positions_leave_the_picture_of_a_full_draw(view):
    rng = random.Random(1)
    for _ in range(6):
        go(view, lambda _, positions: rng.choice(positions))
        assert_sound(view)
    assert_as_a_full_draw(view.explorer)


def test_presets_and_reset(view):
    explorer = view.explorer
    opening, scene = explorer.values, explorer.scene()
    for name, values in explorer.presets.items():
        explorer.preset(name)
        assert explorer.values == explorer.resolve(explorer.values, values)
        assert_sound(view)
    explorer.reset()
    assert explorer.values == opening
    assert explorer.scene() == scene


def test_tasks(view):
    explorer = view.explorer
    explorer.run()
    assert all(getattr(explorer.state, name) is not None for name in explorer.tasks)
    assert_sound(view)
    if explorer.tasks:
        assert_as_a_full_draw(explorer)


def test_saves_as_vectors(view, tmp_path):
    view.explorer.save(tmp_path / "figure.svg")
    assert ElementTree.parse(tmp_path / "figure.svg").find(".//{*}path") is not None


@pytest.mark.parametrize("name", CATALOGUE)
def test_changing_text_stays_in_the_figure_on_a_projector(name, projector):
    explorer = CATALOGUE[name]()
    for values in [{}, *explorer.presets.values()]:
        explorer.reset()
        explorer.set(**values)
        figure = explorer.canvas.figure
        page = figure.bbox.padded(1)
        texts = [t for holder in (figure, *figure.axes) for t in holder.texts]
        for text in filter(_is_seen, texts):
            box = text.get_window_extent()
            assert page.contains(*box.min) and page.contains(*box.max), (explorer, text)


def _is_seen(text: Text):
    return text.get_visible() and text.get_text() and not text.get_clip_on()


@pytest.fixture
def projector():
    kv.projector()
    yield
    kv.projector(False)


@cache
def matrices():
    return kv.explorers.theorem4.matrices()


@pytest.fixture
def theorem4():
    matrices().reset()
    return matrices()


def test_theorem4_opens_inside_its_hypothesis_and_can_leave_it(theorem4):
    assert [theorem4.controls[name].label for name in theorem4.sliders] == ["m", "r", "Δ"]
    assert theorem4.state.met and theorem4.state.theorem.verdict == "holds"
    for preset in ("Few landmarks", "Almost no gap"):
        theorem4.preset(preset)
        assert not theorem4.state.met and theorem4.state.theorem.verdict == "inapplicable"


@pytest.mark.parametrize("r", range(1, 7))
def test_theorem4_reaches_both_sides_at_every_rank(theorem4, r):
    theorem4.set(m=300, r=r)
    for gap, met in zip(theorem4.positions("gap", 2), (False, True), strict=True):
        theorem4.set(gap=gap)
        assert theorem4.state.met == met
        assert theorem4.state.approx.gap == pytest.approx(gap, rel=0.01) and gap < 1 / r


def test_raising_m_keeps_the_landmarks_and_the_button_changes_them(theorem4):
    before = theorem4.state.approx.landmarks
    theorem4.set(m=len(before) + 30)
    assert np.array_equal(theorem4.state.approx.landmarks[: len(before)], before)
    theorem4.set(m=len(before), seed=1)
    assert set(theorem4.state.approx.landmarks) != set(before)


def test_the_weighted_matrix_is_a_corner_of_the_operator():
    state = kv.explorers.theorem4.weights().state
    V = state.sample.eigenvectors(len(state.B))
    dense = V.T @ (state.sample.K_r(state.r) - state.approx.K_hat_r) @ V / state.sample.n
    assert np.allclose(state.weighted, dense, rtol=0, atol=1e-10)


def test_saves_in_each_format(theorem4, tmp_path):
    theorem4.save(tmp_path / "figure.pdf")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    theorem4.save(tmp_path / "figure.svg")
    assert "Theorem 4: ✓ holds" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    theorem4.save(tmp_path / "figure.png")
    with Image.open(tmp_path / "figure.png") as image:
        assert image.size == (3000, 1200)


def test_dragging_a_cluster_onto_the_other_closes_the_gap(theorem4):
    theorem4.set(shift=(4, 0))
    assert theorem4.state.gap == theorem4.state.approx.gap < 0.2 and not theorem4.state.met


def test_a_click_makes_a_landmark_or_unmakes_one(theorem4):
    before = set(theorem4.state.approx.landmarks)
    old, new = min(before), min(set(range(600)) - before)
    theorem4.set(toggled=[old, new])
    assert set(theorem4.state.approx.landmarks) == before - {old} | {new}


def test_the_error_in_the_plane_is_that_of_two_points_and_one_landmark():
    sample = kv.Sample([[0.0], [np.sqrt(-2 * np.log(0.6))]], kv.Gaussian(sigma=1))
    state = kv.explorers.theorem4.plane().compute(angle=np.degrees(np.arctan(0.5)), tail=0.2)
    approx = sample.nystrom(r=1, landmarks=[0])
    assert state.products.tilt == pytest.approx(approx.P_spectral)
    assert state.products.error == pytest.approx(approx.operator_error)


@pytest.mark.parametrize(("tail", "least", "most"), [(1e-4, 3.8, 4), (0.5, 1.9, 2)])
def test_four_times_the_landmarks_gain_four_only_with_a_small_tail(tail, least, most):
    state = kv.explorers.theorem4.squaring(m=100, tail=tail).state
    assert least < state.products.error / state.later.error < most
