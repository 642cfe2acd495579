"""The lessons as printed notes, from the pages of a built book, through Chromium.

Usage: python docs/_book/pdf.py build/print build. Writes the notes with and without solutions to
the second folder. Prints what pdf_check.py finds amiss, and then exits 1.
"""

import sys
from collections import defaultdict
from html import escape
from pathlib import Path

import pypdfium2
from bs4 import BeautifulSoup, Tag
from check import chromium
from pdf_check import TEXT_WIDTH, faults, in_the_notebooks
from playwright.sync_api import Page

STYLE = Path(__file__).with_name("notes.css").read_text(encoding="utf-8")
BACK = {"prediction": "Answers to the predictions", "hint": "Hints", "solution": "Solutions"}
EDITIONS = {"kernelviz.pdf": BACK.keys(), "kernelviz-student.pdf": BACK.keys() - {"solution"}}
SOURCE = (
    "The proofs are from the appendix of T. Yang, Y.-F. Li, M. Mahdavi, R. Jin and Z.-H. Zhou, "
    "<i>Nyström Method vs Random Fourier Features: A Theoretical and Empirical Comparison</i> "
    "(NIPS 2012). Each figure is printed as it opens; in the notebooks and the book it moves."
)


class Lesson:
    """A page of the book, with its folds opened, or moved to `back` under their roles."""

    def __init__(self, path: Path) -> None:
        self.page = BeautifulSoup(path.read_bytes(), "html.parser")
        self.name, self.article = path.stem, self.page.select_one("article")
        self.back: dict[str, list[Tag]] = defaultdict(list)
        for screen_only in self.article.select(".headerlink, mjx-assistive-mml, .no-kernel, form"):
            screen_only.decompose()
        for picture in self.article.select("img[loading]"):
            del picture["loading"]
        self.title = self.article.h1.get_text()
        self._link_within_the_notes()
        for fold in self.article.select("details"):
            self._open(fold)

    def _link_within_the_notes(self) -> None:
        for section in self.article.select("section[id]"):
            section["id"] = f"{self.name}--{section['id']}"
        self.article["id"] = self.name
        for link in self.article.select("a[href]:not([href^=http])"):
            page, _, section = link["href"].partition("#")
            link["href"] = "#" + "--".join(filter(None, [Path(page).stem or self.name, section]))

    def _open(self, fold: Tag) -> None:
        label, role = fold.summary, fold.get("data-role")
        fold.name, fold["class"] = "div", "aside"
        label.name, label["class"] = "p", "label"
        if role == "prediction":
            choice = self.page.new_tag("p", attrs={"class": "choice"}, string=label.get_text())
            fold.insert_before(choice)
            label.insert(0, f"{fold['data-of']} ")
        elif role:
            label.string = fold["data-of"]
        if role:
            self.back[role].append(fold.extract())


def chapters(lessons: list[Lesson], roles) -> dict[str, tuple[str, str]]:
    """By its anchor, the title and the HTML of each lesson and each part at the back."""
    found = {lesson.name: (lesson.title, str(lesson.article)) for lesson in lessons}
    for role, title in BACK.items():
        parts = [
            f"<h2>{escape(lesson.title)}</h2>{''.join(map(str, lesson.back[role]))}"
            for lesson in lessons
            if lesson.back[role]
        ]
        if parts and role in roles:
            found[role] = title, f'<article id="{role}"><h1>{title}</h1>{"".join(parts)}</article>'
    return found


def notes(site: Path, lessons: list[Lesson], roles) -> str:
    """One document. Its contents lack their page numbers."""
    title = BeautifulSoup((site / "docs/index.html").read_bytes(), "html.parser").article.h1
    title = title.contents[0]
    parts = chapters(lessons, roles)
    contents = "".join(
        f'<a href="#{anchor}">{escape(name)}<span class="page"></span></a>'
        for anchor, (name, _) in parts.items()
    )
    styles = dict.fromkeys(
        str(style) for each in lessons for style in each.page.select(".formulas")
    )
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f'<link rel="stylesheet" href="../_static/pygments.css">{"".join(styles)}'
        f'<style>{STYLE}</style><body data-theme="light"><header><h1>{title}</h1><p>{SOURCE}</p>'
        f"</header><nav><h2>Contents</h2>{contents}</nav>{''.join(h for _, h in parts.values())}"
    )


def first_pages(pdf: bytes) -> list[int]:
    """Where each chapter starts, by the bookmarks. The first bookmark is the title."""
    marks = pypdfium2.PdfDocument(pdf).get_toc()
    return [mark.get_dest().get_index() + 1 for mark in marks if mark.level == 0][1:]


def printed(page: Page, source: Path) -> bytes:
    """Print twice: Chromium cannot look up a page number, so the first print finds them."""
    options = {"prefer_css_page_size": True, "outline": True, "tagged": True}
    page.goto(source.as_uri())
    page.evaluate("document.fonts.ready")
    fill = "(all, numbers) => all.forEach((entry, i) => entry.append(numbers[i]))"
    page.locator("nav .page").evaluate_all(fill, first_pages(page.pdf(**options)))
    return page.pdf(**options)


def main(site: Path, folder: Path) -> int:
    lessons = [Lesson(path) for path in sorted(site.glob("notebooks/[0-9]*.html"))]
    source, status = site / "notebooks/notes.html", 0
    with chromium() as browser:
        page = browser.new_page(viewport={"width": TEXT_WIDTH, "height": 1000})
        page.emulate_media(media="print")
        for name, roles in EDITIONS.items():
            source.write_text(notes(site, lessons, roles), encoding="utf-8")
            (folder / name).write_bytes(printed(page, source))
            pdf = pypdfium2.PdfDocument(folder / name)
            found = list(faults(page, pdf, in_the_notebooks(solutions="solution" in roles)))
            print(*found, f"{folder / name}: {len(pdf)} pages, {len(found)} faults", sep="\n")
            status |= bool(found)
    source.unlink()
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))
