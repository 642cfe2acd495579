"""The explorers in real JupyterLab, in Chromium."""

import io
import json
import random
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.lab import PICTURE
from kernelviz import course

LESSONS = course.lessons()
TROUBLE = ".kernelviz-error, [data-mime-type='application/vnd.jupyter.stderr']"
MATRICES = "import kernelviz as kv\nex = kv.explorers.theorem4.matrices()\nex"
TEXT = """<b>$1 & 'url(#k' id="k</b> 辰"""
OWN = f"""import kernelviz as kv
from kernelviz.figures.pieces import Readout

@kv.figures.drawing(height=200)
def own(figure):
    ax = figure.subplots()
    Readout.title(ax).show({TEXT!r})
    dots = ax.scatter([0, 1], [0, 1], c=[0, 1])
    note = ax.annotate("here", (0, 0), (0.5, 0.5), arrowprops={{}})

    def update(state):
        ax.grid(state.k >= 1)
        ax.set_facecolor("pink" if state.k >= 2 else "white")
        dots.set_array([0, state.k < 3])  # these two mark nothing as changed
        note.xy = 0, float(state.k >= 4)
        return f"k = {{state.k}}"

    return update

def compute(k):
    if k == 5:
        raise kv.InputError({TEXT!r})
    return {{}}

ex = kv.explorers.Explorer(own, compute, {{"k": kv.explorers.Slider("k", 0, 5, 0)}})
ex"""
UPLOAD = """import kernelviz as kv

@kv.figures.drawing(height=100)
def size(figure):
    figure.subplots()
    return lambda s: f"{s.file[0]} has {len(s.file[1])} bytes" if s.file else "Nothing"

ex = kv.explorers.Explorer(size, lambda file: {}, {"file": kv.explorers.Upload()})
ex"""
IN_FULL = """import json
scene = ex.scene(afresh=True)
print(json.dumps([scene.alt, scene.parts, [ex.values[name] for name in ex.sliders]]))"""

# Whether a picture on the page is made of these parts, but for the names of its ids.
SAME = """(picture, parts) => {
    const plain = group => group.innerHTML.replace(/( id="|url\\('#)k\\w+/g, "$1");
    const group = document.createElementNS(picture.namespaceURI, "g");
    const same = (part, k) => (group.innerHTML = part, plain(group) === plain(picture.children[k]));
    return parts.length === picture.children.length && parts.every(same);
}"""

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
    expect(output.locator(".kernelviz-picture")).to_have_accessible_name(
        re.compile(re.escape(words))
    )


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


def look(lab, output):
    """What the page shows, and what it should: `ex.state`, drawn in full."""
    lab.settle()
    alt, parts, values = json.loads(lab.run(1, IN_FULL).locator("pre").text_content())
    picture, readouts = output.locator(PICTURE), output.locator(".widget-readout").all_inner_texts()
    shown = picture.get_attribute("aria-label"), picture.evaluate(SAME, parts)
    return (*shown, [float(text) for text in readouts]), (alt, True, values)


def expect_agreement(lab, output):
    """At rest, the picture, its alt text and the sliders are those of the kernel.

    A slider holds a value back until the kernel has had the one before, so one look can catch a
    move on its way. Each look crosses the line and back, and rest is three alike in a row.
    """
    looks = [look(lab, output) for _ in range(3)]
    while not looks[-1] == looks[-2] == looks[-3]:
        assert len(looks) < 20, "it never comes to rest"
        looks.append(look(lab, output))
    shown, due = looks[-1]
    assert shown == due


def test_after_fast_random_moves_on_a_slow_line_everything_agrees(lab, output):
    rng, page, lab.line.slow = random.Random(0), lab.page, True
    buttons = output.locator("button").all()

    def pull(handle):
        box = handle.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + rng.uniform(-60, 60), y + rng.uniform(-30, 30), steps=4)
        page.mouse.up()

    for _ in range(5):
        for _ in range(8):
            handle = rng.choice(output.locator(".noUi-handle, .kernelviz-handle").all())
            if (kind := rng.random()) < 0.45:
                pull(handle)
            elif kind < 0.8:
                for _ in range(3):
                    handle.press(rng.choice(["ArrowLeft", "ArrowRight"]))
            else:
                rng.choice(buttons).click()
        expect_agreement(lab, output)
    assert output.locator(TROUBLE).count() == 0 and not lab.errors


@pytest.mark.parametrize("label", ["m", "Δ"])
def test_a_preset_comes_after_the_moves_before_it_while_python_is_busy(lab, output, label):
    gate = lab.folder / f"gate-{label}"
    lab.start(1, f"import os, time\nwhile not os.path.exists({gate.name!r}): time.sleep(0.05)")
    for _ in range(3):
        slider(output, label).locator(".noUi-handle").press("ArrowRight")
    for name in ("Wide gap", "Four clusters"):
        output.get_by_role("button", name=name).click()
    gate.touch()
    lab.wait_for_kernel()
    expect_agreement(lab, output)
    expect(output.locator(".widget-readout")).to_have_text(["200", "4", "0.200"])


def test_an_explorer_shown_twice_moves_in_both_places(lab, output):
    outputs = output, lab.run(1, "ex")
    for moves, moved in enumerate([*outputs, output], 1):
        moved.locator(".kernelviz-handle").press("ArrowRight")
        for each in outputs:
            handle = each.locator(".kernelviz-handle")
            expect(handle).to_have_attribute("aria-valuetext", f"{0.2 * moves:g}, 0")


def test_whatever_a_readers_update_changes_is_shown_and_text_stays_text(lab):
    lab.create(OWN, "")
    output = lab.run(0)
    expect_picture(output, "k = 0")
    expect(output.locator(PICTURE)).to_contain_text(TEXT)
    for k in (1, 2, 3, 4):
        before = output.locator(PICTURE).inner_html()
        output.locator(".noUi-handle").press("ArrowRight")
        expect_picture(output, f"k = {k}")
        expect(output.locator(PICTURE)).not_to_have_js_property("innerHTML", before)
    expect_agreement(lab, output)
    output.locator(".noUi-handle").press("ArrowRight")
    expect(output.get_by_role("alert")).to_have_text(TEXT)
    assert output.locator(".kernelviz b").count() == 0 and not lab.errors


def test_live_and_still_pictures_fill_the_width_and_follow_the_theme(lab, output):
    def lightness(picture):
        with Image.open(io.BytesIO(picture.screenshot())) as image:
            return np.median(image.convert("L"))

    lab.page.set_viewport_size({"width": 1920, "height": 1080})
    still = "import numpy as np; kv.figures.theorem4_plane.squashed(np.ones(2) / 2, np.eye(2))"
    pictures = output.locator(PICTURE), lab.run(1, still).locator("img")
    assert all(lightness(p) > 240 and p.bounding_box()["width"] > 1600 for p in pictures)
    lab.theme("Dark")
    try:
        assert all(lightness(picture) < 40 for picture in pictures)
    finally:
        lab.theme("Light")


def test_fetching_ahead_is_bounded_and_moves_nothing(lab, output):
    count = (
        "seen = []; work = ex.compute; ex.compute = lambda **v: seen.append(v['m']) or work(**v)"
    )
    lab.page.mouse.move(0, 0)
    lab.run(1, count)
    slider(output, "m").locator(".noUi-handle").focus()
    lab.page.wait_for_function("() => new Promise(done => setTimeout(done, 1500, true))")
    told = lab.run(1, "print(set(seen) <= {99, 100, 101, 102}, 101 in seen, ex.values['m'])")
    expect(told).to_contain_text("True True 100")


@pytest.mark.parametrize("end", ["restartKernel", "shutdown"])
def test_without_its_kernel_the_figure_says_what_to_press(lab, output, end):
    lab.page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{end}()")
    drag(lab.page, slider(output, "m"), 0.8)
    note = output.locator(".kernelviz-note:visible")
    expect(note).to_contain_text("Run ▸ Run All Cells")
    icons = "all => all.filter(e => getComputedStyle(e, '::before').display !== 'none').length"
    assert output.locator(".jupyter-widgets-disconnected").evaluate_all(icons) == 0
    if end == "restartKernel":
        lab.run_all()
        expect(note).to_have_count(0)
        slider(output, "m").locator(".noUi-handle").press("ArrowRight")
        expect_picture(output, "m = 101 ")


def test_in_notebook_7_the_arrow_keys_stay_on_the_slider(lab):
    name = lab.create("1", MATRICES, "2")
    address = f"http://127.0.0.1:{lab.line.port}/notebooks/{name}"
    state = lab.page.context.storage_state()
    with lab.page.context.browser.new_context(storage_state=state) as context:
        page = context.new_page()
        page.goto(address)
        page.get_by_text("Python 3").first.wait_for()
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        page.locator(".jp-Cell .cm-content").nth(1).press("Control+Enter")
        slider(page, "m").locator(".noUi-handle").click()
        expect_picture(page, "m = 100 ")
        for key in ("Up", "Up", "Down", "Right", "Right", "Left"):
            page.keyboard.press(f"Arrow{key}")
        expect_picture(page, "m = 102 ")
        page.locator(".kernelviz-handle").press("ArrowDown")
        expect(page.locator(".kernelviz-handle")).to_have_attribute("aria-valuetext", "0, -0.2")
        expect(page.locator(".kernelviz-handle")).to_be_focused()


def test_a_large_file_is_read_twice_and_one_too_large_is_refused(lab, tmp_path):
    lab.create(UPLOAD, "")
    output, path = lab.run(0), tmp_path / "big.csv"

    def upload(size):
        with path.open("wb") as file:
            file.truncate(size)
        with lab.page.expect_file_chooser() as chooser:
            output.get_by_role("button", name="Upload").click()
        chooser.value.set_files(path)

    for _ in range(2):
        lab.run(1, "ex.set(file=None)")
        expect_picture(output, "Nothing")
        upload(12_000_000)
        expect_picture(output, "big.csv has 12000000 bytes")
    upload(100_000_001)
    expect(output).to_contain_text("big.csv was not read: it has 101 MB, and the limit is 100 MB")
    output.get_by_role("button", name="Reset").click()
    lab.run(0)
    expect_picture(output, "big.csv has 12000000 bytes")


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
