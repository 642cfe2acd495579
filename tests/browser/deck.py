"""A lesson as slides, in Chromium.

`python -m tests.browser.deck notebooks/07-*.ipynb` runs the lesson, names the slides that
overflow, and writes a contact sheet to build/decks/.
"""

import argparse
import io
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, expect

from benchmarks.lab import Lab, running_lab
from kernelviz import course

# By how many pixels of a 1280 × 720 slide the content is too tall and too wide.
EXCESS = """slide => {
    const { paddingTop, paddingBottom } = getComputedStyle(slide);
    const room = slide.clientHeight - parseFloat(paddingTop) - parseFloat(paddingBottom);
    const scrolls = box => box.clientWidth > 1 && getComputedStyle(box).overflowX !== "visible";
    const inner = slide.querySelectorAll(":is(div, pre, mjx-container):not(.kernelviz *)");
    const boxes = [slide, ...inner].filter(scrolls);
    const wide = Math.max(...boxes.map(box => box.scrollWidth - box.clientWidth));
    return [slide.firstElementChild.offsetHeight - room, wide];
}"""


class Deck:
    """The slides of the notebook that is open in `lab`."""

    def __init__(self, lab: Lab) -> None:
        self.page = lab.page
        self.slides = self.page.locator(".reveal .slides > section")
        self.slide = self.page.locator(".reveal .slides > section.present > section")

    def start(self, where: str = "first") -> None:
        self.page.get_by_role("menuitem", name="Sliveshow").click()
        self.page.get_by_role("menuitem", name=f"Start from {where} cell").click()
        self.page.locator(":fullscreen .reveal.ready").wait_for()
        self.page.evaluate("document.fonts.ready")

    def stop(self) -> None:
        """Leave the full screen, as Escape does in a browser that has a window."""
        self.page.evaluate("document.exitFullscreen()")
        expect(self.page.locator(".reveal")).to_have_count(0)

    @property
    def number(self) -> int:
        """Of the slide on show, from 1."""
        return self.slides.evaluate_all("all => all.findIndex(s => s.matches('.present')) + 1")

    def click(self, target: Locator) -> None:
        """With the pointer where the target is drawn, whatever covers it, and without scrolling."""
        box = target.bounding_box()
        self.page.mouse.click(box["x"] + min(box["width"] / 2, 40), box["y"] + box["height"] / 2)

    def pages(self, by: str = "PageDown") -> Iterator[int]:
        """Go from the first slide to the last, by a key or by "mouse"."""
        self.page.keyboard.press("Home")
        for number in range(1, self.slides.count() + 1):
            if number > 1 and by == "mouse":
                self.click(self.page.locator(".reveal .navigate-right"))
            elif number > 1:
                self.page.keyboard.press(by)
            assert self.number == number
            yield number

    def overflow(self) -> list[str]:
        """How the slide on show overflows, as it stands or with any one of its folds open."""
        sizes = [self.slide.evaluate(EXCESS)]
        for fold in self.slide.locator(".jp-MarkdownCell details").all():
            for is_open in (True, False):
                self.click(fold.locator("summary").first)
                if fold.evaluate("fold => fold.open") != is_open:
                    return [self._named("a fold is out of the pointer's reach")]
                sizes.append(self.slide.evaluate(EXCESS))
        tall, wide = map(max, zip(*sizes, strict=True))
        when = " with a fold open" if sizes[0][0] <= 0 else ""
        faults = [f"{tall} px too tall{when}"] * (tall > 0) + [f"{wide} px too wide"] * (wide > 1)
        return [self._named(fault) for fault in faults]

    def _named(self, fault: str) -> str:
        words = " ".join(self.slide.inner_text().split()[:8])
        return f"slide {self.number} ({words}…): {fault}"


def run_lesson(lab: Lab, lesson: Path) -> Deck:
    """Open a copy of the lesson, and Run All."""
    for path in (lesson, course.DECK_STYLE):
        shutil.copy(path, lab.folder)
    lab.open(lesson.name)
    lab.run_all()
    expect(lab.page.get_by_text("Loading widget...")).to_have_count(0)
    return Deck(lab)


def contact_sheet(pictures: list[bytes], columns: int = 3) -> Image.Image:
    width, height, gap = 640, 360, 6
    rows = -(-len(pictures) // columns)
    sheet = Image.new("RGB", (columns * (width + gap), rows * (height + gap)), "grey")
    for index, picture in enumerate(pictures):
        row, column = divmod(index, columns)
        small = Image.open(io.BytesIO(picture)).resize((width, height))
        sheet.paste(small, (column * (width + gap), row * (height + gap)))
    return sheet


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.browser.deck")
    parser.add_argument("lessons", nargs="+", type=Path)
    folder = Path("build/decks")
    folder.mkdir(parents=True, exist_ok=True)
    lessons, status = parser.parse_args().lessons, 0
    with running_lab() as lab:
        for lesson in lessons:
            deck = run_lesson(lab, lesson)
            deck.start()
            faults, pictures = [], []
            for _ in deck.pages():
                pictures.append(lab.page.screenshot(type="jpeg", quality=90))
                faults += deck.overflow()
            sheet = folder / f"{lesson.stem}.png"
            contact_sheet(pictures).save(sheet)
            print(f"{lesson.name}: {len(pictures)} slides, in {sheet}", *faults, sep="\n  ")
            status |= bool(faults)
            deck.stop()
            lab.close()
    return status


if __name__ == "__main__":
    sys.exit(main())
