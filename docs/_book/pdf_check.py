"""What is amiss in the printed notes: a lost symbol, a crossed margin, a wrong page number."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from urllib.request import urlopen
from xml.etree.ElementTree import parse

import nbformat
from playwright.sync_api import Page
from pypdfium2 import PdfDocument

from kernelviz import course
from kernelviz.course import cells

MM = 72 / 25.4  # points
MARGIN = 20 * MM
TEXT_WIDTH = round(170 / 25.4 * 96)  # CSS pixels

# Every character of the document, whether or not it can be seen. MathJax draws its own by CSS.
CHARACTERS = """() => {
    const copy = document.body.cloneNode(true);
    copy.querySelectorAll("style").forEach(style => style.remove());
    const drawn = [...document.querySelectorAll("mjx-c[class]")]
        .map(glyph => getComputedStyle(glyph, "::before").content.slice(1, -1));
    return copy.textContent + drawn.join("");
}"""
# Chromium would clip these, or shrink the whole document to fit them.
TOO_WIDE = """() => [...document.querySelectorAll("p, pre, table, img, svg, mjx-math")]
    .filter(box => box.getBoundingClientRect().right > document.body.clientWidth + 1)
    .map(box => box.closest("[id]").id)"""


def symbols(text: str) -> Counter[str]:
    """Letters, digits and signs, with ligatures and accents taken apart."""
    plain = unicodedata.normalize("NFKD", text)
    return Counter(c for c in plain if unicodedata.category(c)[0] not in "ZC")


def in_the_notebooks(solutions: bool) -> Counter[str]:
    """The symbols beyond ASCII that the lessons' authors typed."""
    typed = ""
    for lesson in course.lessons():
        nb = nbformat.read(lesson, as_version=4)
        if not solutions:
            cells.without_solutions(nb)
        typed += "".join(map(cells.source, nb.cells))
    return symbols(re.sub(r"[\x00-\x7f]", "", typed))


def in_the_figures(page: Page) -> Counter[str]:
    """The symbols in the figures' labels. A loose accent is drawn there, but not kept as text."""
    addresses = page.evaluate("[...document.images].map(image => image.src)")
    figures = (parse(urlopen(address)) for address in addresses if address.endswith(".svg"))
    labels = "".join(text.text or "" for svg in figures for text in svg.iterfind(".//{*}text"))
    return symbols("".join(c for c in labels if not unicodedata.combining(c)))


def faults(page: Page, pdf: PdfDocument, typed: Counter[str]) -> Iterator[str]:
    """`page` shows the document from which `pdf` was printed, and `typed` must be in it too."""
    texts = [sheet.get_textpage().get_text_range().replace("\ufffe", "-") for sheet in pdf]
    wanted = (symbols(page.evaluate(CHARACTERS)) | typed) + in_the_figures(page)
    for symbol, count in (wanted - symbols("".join(texts))).items():
        yield f"{symbol} (U+{ord(symbol):04X}) is lost {count} of {wanted[symbol]} times"

    yield from (f"too wide, in {place}" for place in page.evaluate(TOO_WIDE))
    for number, sheet in enumerate(pdf, start=1):
        width, height = sheet.get_size()
        if (round(width / MM), round(height / MM)) != (210, 297):
            yield f"page {number} is not A4"
        ink = sheet.render(grayscale=True).to_pil().point(lambda grey: 255 - grey).getbbox()
        if ink is None or min(ink[0], ink[1], width - ink[2]) < MARGIN - 2:
            yield f"page {number} is blank, or passes its margin"

    for entry in page.locator("nav a").all():
        title, number = entry.inner_text().rsplit(maxsplit=1)
        if "".join(title.split()) not in "".join(texts[int(number) - 1].split()):
            yield f"the contents give page {number} for {title}"
    if bitmaps := page.locator("img:not([src$='.svg'])").count():
        yield f"{bitmaps} figures are bitmaps: run `make notebooks`"
