"""The lessons as slides: sliveshow, with our style sheet and our page_config.json."""

import nbformat
import pytest
from playwright.sync_api import expect

from benchmarks.lab import PANEL
from kernelviz import course
from kernelviz.course import cells
from kernelviz.course.refresh import METADATA
from tests.browser.deck import run_lesson

SCREENS = ({"width": 1280, "height": 720}, {"width": 1920, "height": 1080})
KEYS = (("Space", 2), ("PageDown", 3), ("ArrowRight", 4), ("ArrowLeft", 3), ("PageUp", 2))
KEYS += (("Shift+Space", 1), ("ArrowLeft", 1), ("End", 4), ("Space", 4), ("Home", 1))
EXPLORER = "import kernelviz as kv\nex = kv.explorers.theorem4.bound()\nex"


def execute(lab, code):
    request = f"{PANEL}.sessionContext.session.kernel.requestExecute({{code, silent: true}}).done"
    assert lab.page.evaluate(f"async code => (await {request}).content.status", code) == "ok"


def press_presets(deck):
    """Each button of each explorer on the slide takes the click that is aimed at it."""
    for button in deck.slide.locator(".kernelviz button.jupyter-button:visible:enabled").all():
        button.evaluate("button => { button.onclick = () => (button.dataset.pressed = '') }")
        deck.click(button)
        expect(button).to_have_attribute("data-pressed", "")
    expect(deck.slide.locator(".kernelviz-error:visible, .jp-mod-outputsScrolled")).to_have_count(0)


@pytest.mark.parametrize("lesson", course.lessons(), ids=lambda path: path.stem)
def test_every_slide_fits_and_fills_the_screen(lab, lesson):
    nb = nbformat.read(lesson, as_version=4)
    deck = run_lesson(lab, lesson)
    faults = []
    for projector in (False, True):
        if projector:
            execute(lab, "kv.projector()")
            for index, cell in enumerate(nb.cells):
                if cells.slide_type(cell) != "skip" and has_still(cell):
                    lab.run(index)
        for screen, by in zip(SCREENS, ("Space", "mouse")[:: -1 if projector else 1], strict=True):
            lab.page.set_viewport_size(screen)
            deck.start()
            assert deck.number == 1
            assert deck.slides.count() == [cells.slide_type(c) for c in nb.cells].count("slide")
            assert deck.slide.bounding_box() == pytest.approx({"x": 0, "y": 0} | screen, abs=1)
            for _ in deck.pages(by):
                faults += [f"{screen['height']}p, {projector=}: {f}" for f in deck.overflow()]
                if by == "mouse" and not projector:
                    press_presets(deck)
            expect(lab.page.locator(".reveal mjx-merror")).to_have_count(0)
            deck.stop()
    assert not faults and not lab.errors


def has_still(cell):
    outputs = [output for output in cell.get("outputs", []) if "data" in output]
    return any("image/png" in o.data and "kernelviz" not in o.metadata for o in outputs)


@pytest.fixture
def deck(lab, tmp_path):
    """Four slides: a title, an explorer, a prediction, and a formula that needs AMS packages."""
    fold = "Why?\n\n<details>\n<summary>(a) So</summary>\n\n**Yes.** Because.\n\n</details>"
    formula = r"$$\begin{aligned} \mathbb{E} &\le \begin{pmatrix} 1 \end{pmatrix} \end{aligned}$$"
    slide = {"metadata": {"slideshow": {"slide_type": "slide"}}}
    text, code = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    slides = [text("# Title", **slide), code(EXPLORER, **slide), text(fold, **slide)]
    nb = nbformat.v4.new_notebook(cells=[*slides, text(formula, **slide)], metadata=METADATA)
    path = tmp_path / f"{tmp_path.name}.ipynb"
    nbformat.write(nb, path)
    lab.page.set_viewport_size(SCREENS[1])
    return run_lesson(lab, path)


def test_the_keys_page_and_leave_the_notebook_as_it_was(lab, deck):
    model = f"{PANEL}.model.toString()"
    before = lab.page.evaluate(model)
    for _ in range(2):
        deck.start()
        for key, number in KEYS:
            lab.page.keyboard.press(key)
            assert deck.number == number, key
        for key in "ddxa":  # in the notebook, these delete, cut and add cells
            lab.page.keyboard.press(key)
        deck.stop()
    assert lab.page.evaluate(model) == before
    expect(lab.page.locator(".jp-Notebook mjx-container mjx-mtable").first).to_be_visible()
    lab.run(1)
    deck.start("current")
    assert deck.number == 2


def test_a_slider_takes_the_arrows_and_leaves_the_clicker_its_keys(lab, deck):
    deck.start()
    lab.page.keyboard.press("PageDown")
    handle, readout = (
        deck.slide.locator(name).first for name in (".noUi-handle", ".widget-readout")
    )
    opening, box = readout.inner_text(), handle.bounding_box()
    lab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + box["width"] / 2 - 60, box["y"], steps=3)
    lab.page.mouse.up()
    expect(readout).not_to_have_text(opening)
    assert handle.bounding_box()["x"] == pytest.approx(box["x"] - 60, abs=15)
    dragged = readout.inner_text()
    lab.page.keyboard.press("ArrowRight")
    expect(readout).not_to_have_text(dragged)
    assert deck.number == 2
    moved = readout.inner_text()
    for key, number in (("PageDown", 3), ("PageUp", 2)):
        lab.page.keyboard.press(key)
        assert deck.number == number
    expect(readout).to_have_text(moved)


def test_the_keys_still_page_after_a_preset(lab, deck):
    deck.start()
    lab.page.keyboard.press("Space")
    for key in ("ArrowRight", "Space", "PageDown"):
        deck.click(deck.slide.locator(".kernelviz-presets button").first)
        lab.page.keyboard.press(key)
        assert deck.number == 3, key
        lab.page.keyboard.press("PageUp")


def test_a_reply_opens_by_a_click_and_the_deck_goes_on(lab, deck):
    deck.start()
    for key in ("Space", "Space"):
        lab.page.keyboard.press(key)
    reply = deck.slide.locator("details p")
    expect(reply).to_be_hidden()
    deck.click(deck.slide.locator("summary"))
    expect(reply).to_be_visible()
    box = reply.bounding_box()
    lab.page.mouse.dblclick(box["x"] + 20, box["y"] + 10)
    for key, number in (("Space", 4), ("ArrowLeft", 3)):
        lab.page.keyboard.press(key)
        assert deck.number == number
    expect(reply).to_be_visible()


def test_overflow_is_found(lab, deck):
    lab.run(3, "long\n\n" * 30 + "$$" + "x+" * 90 + "x$$")
    expect(lab.page.locator(".jp-RenderedMarkdown p:text-is('long')")).to_have_count(30)
    lab.page.locator("mjx-container:not(:has(mjx-mtable))").wait_for()
    deck.start()
    tall, wide = [fault for _ in deck.pages() for fault in deck.overflow()]
    assert tall.startswith("slide 4") and "too tall" in tall and "too wide" in wide


def test_a_tab_closed_while_presenting_reopens_as_the_notebook(lab, deck):
    lab.command("docmanager:save")
    deck.start()
    lab.page.reload()
    lab.page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
    expect(lab.page.get_by_role("menuitem", name="Run", exact=True)).to_be_visible()
    expect(lab.page.locator(".reveal")).to_have_count(0)
