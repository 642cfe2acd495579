"""Every handle in the catalogue, by mouse, finger and keys: `pytest THIS_FILE -k theorem4`."""

import json
import re

import pytest
from playwright.sync_api import expect

import kernelviz as kv
from benchmarks.lab import PICTURE

CATALOGUE = kv.explorers.catalogue()
TROUBLE = ".kernelviz-error, [data-mime-type='application/vnd.jupyter.stderr']"


@pytest.fixture(scope="module")
def notebook(server):
    """One kernel for all the explorers."""
    server.errors.clear()
    server.create("", "")
    yield server
    server.close()


def by_mouse(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()


def by_finger(page, start, end):
    session = page.context.new_cdp_session(page)
    path = (
        [start]
        if start == end
        else [start, [(a + b) / 2 for a, b in zip(start, end, strict=True)], end]
    )
    for k, (x, y) in enumerate(path):
        touch = {"type": "touchMove" if k else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()


class Driven:
    """An explorer on the page, and what its figure says can be touched."""

    def __init__(self, lab, name):
        self.lab, self.box = lab, lab.explorer(name)
        self.picture = self.box.locator(PICTURE)
        expect(lab.run(1, "opening = ex.values; ex.alt")).not_to_be_empty()
        lab.settle()  # a slider that opens between two stops moves to one
        self.opening = self.picture.inner_html()

    def on_page(self, place):
        self.picture.scroll_into_view_if_needed()
        box = self.picture.bounding_box()
        return [box[axis] + v * box["width"] / 1000 for axis, v in zip("xy", place, strict=True)]

    def node(self, touch):
        return self.box.get_by_label(touch["label"], exact=True).first

    def expect_a_move_and_reset(self):
        expect(self.picture).not_to_have_js_property("innerHTML", self.opening)
        self.lab.settle()
        told = self.lab.run(1, "print(ex.values != opening, ex.alt)")
        expect(told).to_contain_text("True ")
        alt = told.locator("pre").text_content().removeprefix("True ").removesuffix("\n")
        expect(self.picture).to_have_attribute("aria-label", alt)
        self.box.get_by_role("button", name="Reset").click()
        expect(self.picture).to_have_js_property("innerHTML", self.opening)


def touches(name, kind):
    found = map(json.loads, CATALOGUE[name]().scene().touches)
    return [touch for touch in found if touch["kind"] == kind]


def within(place, box):
    return box[0] - 1 <= place[0] <= box[2] + 1 and box[1] - 1 <= place[1] <= box[3] + 1


def some_way_off(handle):
    """The place on its first track that is nearest to 40 pixels away."""
    (x, y), places = handle["place"], handle["tracks"][0]["places"]
    others = [
        p for p in places if within(p, handle["box"]) and abs(complex(p[0] - x, p[1] - y)) > 3
    ]
    assert others, f"{handle['label']} has nowhere to go inside its panel"
    return min(others, key=lambda p: abs(abs(complex(p[0] - x, p[1] - y)) - 40))


@pytest.mark.parametrize("name", CATALOGUE)
def test_each_handle_moves_by_mouse_finger_and_keys(notebook, name):
    handles, picks = touches(name, "handle"), touches(name, "picks")
    if not handles + picks:
        pytest.skip("it has only sliders")
    driven = Driven(notebook, name)
    expect(driven.box.locator(".kernelviz-handle")).to_have_count(len(handles))
    for handle in handles:
        assert within(handle["place"], handle["box"]), f"{handle['label']} opens outside its panel"
        for drag in (by_mouse, by_finger):
            drag(notebook.page, *map(driven.on_page, (handle["place"], some_way_off(handle))))
            driven.expect_a_move_and_reset()
        track = handle["tracks"][0]
        later = [
            p for s, p in zip(track["stops"], track["places"], strict=True) if s > track["value"]
        ]
        rises = len(later) > 1 and within(later[1], handle["box"])
        for _ in range(2):
            driven.node(handle).press("ArrowRight" if rises else "ArrowLeft")
        driven.expect_a_move_and_reset()
    for pick in picks:
        seen = [place for place in pick["places"] if within(place, pick["box"])]
        for click in (by_mouse, by_finger):
            click(notebook.page, *[driven.on_page(seen[-1])] * 2)
            driven.expect_a_move_and_reset()
        for key in ("ArrowRight", "ArrowRight", "Enter"):
            driven.node(pick).press(key)
        driven.expect_a_move_and_reset()
    assert notebook.page.locator(TROUBLE).count() == 0 and not notebook.errors


def test_pointing_at_an_entry_shows_its_value_and_marks_its_points(notebook):
    driven = Driven(notebook, "theorem4.matrices")
    K, (points,) = (
        driven.box.locator(".kernelviz-cells").first,
        touches("theorem4.matrices", "picks"),
    )
    K.hover(position={"x": 20, "y": 60})
    expect(K).to_contain_text("row")
    i, j, value = re.fullmatch(r"row (\d+), column (\d+): (.*)", K.inner_text()).groups()
    rows = [int(i) - 1, int(j) - 1]
    exact = kv.explorers.theorem4.matrices().state.sample.K[*rows]
    assert float(value) == pytest.approx(exact, rel=0.01) and rows[0] > rows[1]
    for mark, row in zip(driven.box.locator(".kernelviz-mark").all(), rows, strict=True):
        box = mark.bounding_box()
        centre = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        assert centre == pytest.approx(driven.on_page(points["places"][row]), abs=1.5)
    K.press("ArrowDown")
    expect(K).to_contain_text(f"row {int(i) + kv.figures.theorem4.EVERY}, column {j}")
    notebook.page.mouse.move(0, 0)
    expect(driven.box.locator(".kernelviz-mark")).to_have_count(0)
