"""Read every page of the built book in Chromium, at a desktop's width and a phone's.

Usage: python docs/_book/check.py build/site ["07-*"]. Prints each fault, and then exits 1.
"""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from bs4 import BeautifulSoup
from playwright.sync_api import Browser, Locator, Route, expect, sync_playwright
from stored import Step, opened, take

WIDTHS = (1280, 375)
HEAVIEST = 1_000_000  # bytes, uncompressed
RESULT = re.compile(r"\d+-((?:lemma|proposition|theorem)-\d)-")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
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


def file_of(link: str) -> Path:
    return Path(url2pathname(urlsplit(link).path))


def is_broken(link: str) -> bool:
    url = urlsplit(link)
    if url.scheme != "file":
        return False
    path = file_of(link)
    return not path.is_file() or bool(url.fragment and unquote(url.fragment) not in anchors(path))


def explorer_faults(figure: Locator) -> Iterator[str]:
    """Work the controls, and hold each picture against that of the explorer itself."""
    form = figure.locator("form")
    about = json.loads(form.get_attribute("data-about"))
    explorer = opened(about)

    def differs(after: str) -> Iterator[str]:
        expect(form).to_have_attribute("aria-busy", "false")
        if figure.get_by_role("img").first.get_attribute("aria-label") != explorer.alt:
            yield f"{explorer.name} shows another picture after {after}"

    def press(label: str, step: Step) -> Iterator[str]:
        form.get_by_role("button", name=label, exact=True).click()
        take(explorer, step, about["tasks"])
        yield from differs(label)

    sliders = cycle(form.locator("input").all())
    for preset in [*explorer.presets, "Reset"]:
        yield from press(preset, preset)
        for slider in islice(sliders, 1):
            name = slider.get_attribute("name")
            slider.press("Home")
            stops = explorer.controls[name].stops(SimpleNamespace(**explorer.values))[0]
            if min(stops) != explorer.values[name]:
                explorer.move(name, min(stops))
            if any(differs(name)):  # it may have come to rest at a base, whose tasks are done
                take(explorer, {}, about["tasks"])
            yield from differs(f"{preset} and a move of {name}")
    for label, route in about["routes"].items():
        take(explorer, "Reset", about["tasks"])
        for step in route:
            yield from press(label, step)


def page_faults(browser: Browser, path: Path, width: int) -> list[str]:
    faults: list[str] = []

    def refuse(route: Route) -> None:
        faults.append(f"needs the network: {route.request.url}")
        route.abort()

    with browser.new_page(viewport={"width": width, "height": 800}) as page:
        page.route(lambda url: url.startswith("http"), refuse)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("console", lambda m: faults.append(m.text) if m.type == "error" else None)
        loaded = set()
        page.on("request", lambda request: loaded.add(request.url))
        page.goto(path.as_uri(), wait_until="networkidle")
        weight = sum(file_of(url).stat().st_size for url in loaded if url.startswith("file:"))
        print(f"{path.name} at {width} px: {weight // 1000} kB", flush=True)
        if weight > HEAVIEST:
            faults.append(f"loads {weight} bytes before it is touched")
        faults += page.evaluate(INSPECT)
        links = page.evaluate("[...new Set([...document.links].map(a => a.href))]")
        faults += [f"broken link: {link}" for link in links if is_broken(link)]
        if width == WIDTHS[0]:
            faults += [f for each in page.locator(".explorer").all() for f in explorer_faults(each)]
    return faults


def search_faults(browser: Browser, site: Path) -> Iterator[str]:
    """A search for "Theorem 4" gives that lesson first, and so for every result of the paper."""
    with browser.new_page() as page:
        for lesson in site.glob("notebooks/*.html"):
            if result := RESULT.match(lesson.name):
                query = result[1].replace("-", "+")
                page.goto(f"{(site / 'search.html').as_uri()}?q={query}")
                page.locator("p.search-summary:not(:empty)").wait_for()
                links = page.locator("ul.search a")
                if lesson.name not in links.first.get_attribute("href"):
                    yield f"search.html: {query} finds {links.first.inner_text()} first"
                if raw := [title for title in links.all_inner_texts() if "\\" in title]:
                    yield f"search.html: raw TeX in {raw[0]}"


def main(site: Path, only: str = "*") -> int:
    pages = sorted([*site.glob(f"docs/{only}.html"), *site.glob(f"notebooks/{only}.html")])
    with chromium() as browser:
        faults = [*search_faults(browser, site)] + [
            f"{path.relative_to(site)} at {width} px: {fault}"
            for path in pages
            for width in WIDTHS
            for fault in page_faults(browser, path, width)
        ]
    print(*faults, f"{len(pages)} pages at {len(WIDTHS)} widths: {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), *sys.argv[2:]))
