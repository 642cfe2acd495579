"""The explorers in real JupyterLab, in Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.lab import PICTURE
from tests import ROOT

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
TROUBLE = ".kernelviz-error, [data-mime-type='application/vnd.jupyter.stderr']"
MATRICES = "import kernelviz as kv\nex = kv.explorers.theorem4.matrices()\nex"

# At every frame, note where the picture and the next cell are, and whether the picture is there.
WATCH = """output => {
    window.frames_seen = [];
    const next = output.closest(".jp-Cell").nextElementSibling;
    const look = () => {
        if (!output.isConnected) return;
        const image = output.querySelector("svg.kernelviz-picture");
        const box = image?.getBoundingClientRect();
        const places = [box?.top, box?.height, next.getBoundingClientRect().top].join();
        const drawn = !!image?.querySelector("image");
        frames_seen.push({places, drawn, alt: image?.ariaLabel});
        requestAnimationFrame(look);
    };
    look();
}"""


@pytest.fixture
def output(lab):
    """The output of Theorem 4's first explorer, above a spare cell."""
    lab.create(MATRICES, "")
    output = lab.run(0)
    output.locator(PICTURE).wait_for()
    return output


def slider(output, label):
    return output.locator(f".widget-hslider:has(label:text-is('{label}'))")


def drag(page, slider, share):
    """With the mouse, to this share of the track."""
    handle = slider.locator(".noUi-handle").bounding_box()
    track = slider.locator(".noUi-base").bounding_box()
    y = handle["y"] + handle["height"] / 2
    page.mouse.move(handle["x"] + handle["width"] / 2, y)
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], y, steps=15)
    page.mouse.up()


def expect_picture(output, words):
    expect(output.locator(".kernelviz-picture")).to_have_accessible_name(re.compile(re.escape(words)))


def test_dragging_moves_the_picture_with_no_flicker_and_no_jump(lab, output):
    output.evaluate(WATCH)
    drag(lab.page, slider(output, "m"), 1.05)
    expect_picture(output, "m = 300 landmarks, rank r = 2 and gap Δ = 0.35")
    drag(lab.page, slider(output, "r"), 1.05)
    expect_picture(output, "m = 300 landmarks, rank r = 6 and gap Δ = 0.165")
    expect(slider(output, "Δ").locator(".widget-readout")).to_have_text("0.165")
    drag(lab.page, slider(output, "Δ"), -0.05)
    expect_picture(output, "gap Δ = 0.005")
    expect_picture(output, "Δ > 3h is not met")

    frames = lab.page.evaluate("frames_seen")
    assert len({frame["alt"] for frame in frames}) > 4, "the picture follows during a drag"
    assert len({frame["places"] for frame in frames}) == 1
    assert sum(not frame["drawn"] for frame in frames) == 0
    expect(lab.run(1, "ex.state.approx.m, ex.state.r")).to_contain_text("(300, 6)")
    assert output.locator(TROUBLE).count() == 0 and not lab.errors


def test_the_keyboard_the_buttons_and_the_next_cell_move_it(lab, output):
    slider(output, "m").locator(".noUi-handle").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "ArrowRight"):
        lab.page.keyboard.press(key)
    expect_picture(output, "m = 102 ")
    slider(output, "r").locator(".noUi-handle").focus()
    for key, words in [("Up", "3 and gap Δ = 0.33"), ("Down", "2 and gap Δ = 0.35")]:
        lab.page.keyboard.press(f"Arrow{key}")
        expect_picture(output, f"r = {words}")

    output.get_by_role("button", name="Four clusters").click()
    expect_picture(output, "m = 200 landmarks, rank r = 4 and gap Δ = 0.2.")
    expect(output.locator(".widget-readout")).to_have_text(["200", "4", "0.200"])
    before = output.locator(PICTURE).get_attribute("aria-label")
    output.get_by_role("button", name="New landmarks").click()
    expect(output.locator(PICTURE)).not_to_have_attribute("aria-label", before)
    output.get_by_role("button", name="Reset").click()
    expect_picture(output, "m = 100 landmarks, rank r = 2 and gap Δ = 0.35")
    lab.run(1, "ex.set(m=7)")
    expect_picture(output, "m = 7 ")

    lab.run(0)
    expect(lab.run(1, "len(kv.explorers.machinery.view.OPEN) * 'open '")).to_contain_text("'open '")


def test_a_slider_takes_a_value_beyond_its_last_limit(lab, output):
    for button, gap in [("Four clusters", 0.2), ("Wide gap", 0.48), ("Four clusters", 0.2)]:
        output.get_by_role("button", name=button).click()
        expect_picture(output, f"gap Δ = {gap}.")
    output.get_by_role("button", name="Reset").click()
    expect(output.locator(".widget-readout")).to_have_text(["100", "2", "0.350"])
    expect(lab.run(1, "ex.state.gap")).to_contain_text("0.35")


@pytest.mark.parametrize("moved", [False, True])
def test_a_saved_notebook_reopens_with_the_picture_that_was_looked_at(lab, output, moved):
    if moved:
        slider(output, "m").locator(".noUi-handle").press("ArrowRight")
        expect(lab.run(1, "ex.state.m")).to_contain_text("101")
    expect_picture(output, words := f"m = {100 + moved} ")
    name = lab.page.evaluate("jupyterapp.shell.currentWidget.context.path")
    lab.command("docmanager:save")
    lab.close()
    shutil.rmtree(lab.folder / ".ipynb_checkpoints", ignore_errors=True)
    untrusted = (
        (lab.folder / name).read_text("utf-8").replace("import kernelviz", "import  kernelviz")
    )
    (lab.folder / name).write_text(untrusted, "utf-8")
    lab.open(name)
    expect_picture(lab.output(0), words)
    image = lab.output(0).locator("img")
    assert image.evaluate("image => image.decode().then(() => image.clientWidth)") > 900
    expect(lab.output(0)).to_contain_text("Run All Cells")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_and_a_control_moves_its_picture(lab, lesson):
    shutil.copy(lesson, lab.folder)
    lab.open(lesson.name)
    lab.run_all()
    explorer = lab.page.locator(".kernelviz:has(.noUi-handle)").first
    picture, handle = explorer.locator(PICTURE), explorer.locator(".noUi-handle").first
    before = picture.inner_html()
    at_end = float(handle.get_attribute("aria-valuenow")) == float(
        handle.get_attribute("aria-valuemax")
    )
    handle.press("ArrowLeft" if at_end else "ArrowRight")
    expect(picture).not_to_have_js_property("innerHTML", before)
    assert lab.page.locator(TROUBLE).all_inner_texts() == [] and not lab.errors
