"""Read every page of the built book in Chromium, at a desktop's width and a phone's.

Usage: python docs/_book/check.py build/site. Prints each fault, and exits 1 if there is one.
"""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from bs4 import BeautifulSoup
from playwright.sync_api import Browser, Page, Route, sync_playwright

WIDTHS = (1280, 375)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
LOADED = "image => image.decode().then(() => image.src)"
INSPECT = (Path(__file__).parent / "inspect.js").read_text(encoding="utf-8")


@contextmanager
def chromium() -> Iterator[Browser]:
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@cache
def anchors(path: Path) -> set[str]:
    page = BeautifulSoup(path.read_bytes(), "html.parser")
    return {str(element["id"]) for element in page.select("[id]")}


def is_broken(link: str) -> bool:
    url = urlsplit(link)
    if url.scheme != "file":
        return False
    path = Path(url2pathname(url.path))
    return not path.is_file() or bool(url.fragment and unquote(url.fragment) not in anchors(path))


def slider_faults(page: Page) -> Iterator[str]:
    if not page.locator(".frames").count():
        yield "no slider over frames"
    for frames in page.locator(".frames").all():
        picture = frames.locator("img")
        for slider in frames.locator("input").all():
            slider.press("Home")
            first = picture.evaluate(LOADED)
            slider.press("End")
            if picture.evaluate(LOADED) == first:
                yield f"the slider {slider.get_attribute('name')} does not change its picture"
        for button in frames.locator("button").all():
            button.dispatch_event("click")
            picture.evaluate(LOADED)


def page_faults(browser: Browser, path: Path, width: int) -> list[str]:
    faults: list[str] = []

    def refuse(route: Route) -> None:
        faults.append(f"needs the network: {route.request.url}")
        route.abort()

    with browser.new_page(viewport={"width": width, "height": 800}) as page:
        page.route(lambda url: url.startswith("http"), refuse)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("console", lambda m: faults.append(m.text) if m.type == "error" else None)
        page.goto(path.as_uri())
        faults += page.evaluate(INSPECT)
        links = page.evaluate("[...new Set([...document.links].map(a => a.href))]")
        faults += [f"broken link: {link}" for link in links if is_broken(link)]
        if path.parent.name == "notebooks":
            faults += slider_faults(page)
    return faults


def search_faults(browser: Browser, site: Path) -> list[str]:
    with browser.new_page() as page:
        page.goto((site / "search.html").as_uri() + "?q=eigengap")
        page.locator("p.search-summary:not(:empty)").wait_for()
        found = page.locator("ul.search a[href*='notebooks/']").count()
    return [] if found else ["search.html: no lesson is found for 'eigengap'"]


def main(site: Path) -> int:
    pages = sorted([*site.glob("docs/*.html"), *site.glob("notebooks/*.html")])
    with chromium() as browser:
        faults = search_faults(browser, site) + [
            f"{path.relative_to(site)} at {width} px: {fault}"
            for path in pages
            for width in WIDTHS
            for fault in page_faults(browser, path, width)
        ]
    print(*faults, f"{len(pages)} pages at {len(WIDTHS)} widths: {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
