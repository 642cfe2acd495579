"""From a slider's move to new pixels, for every explorer, beside a bare `interact`.

Usage: python -m benchmarks.sliders [NAME ...] [--no-browser]
A name is an explorer's, such as theorem4.matrices, or a lesson's, such as theorem4.
"""

import argparse
import math
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from typing import NamedTuple

from playwright.sync_api import Locator

import kernelviz as kv
from benchmarks.lab import CHROMIUM, Lab, explorers_named, running_lab
from benchmarks.measure import header, row
from kernelviz.explorers.machinery.view import View

BASELINE = Path(__file__).with_name("baseline_labelled.py")
WATCH = Path(__file__).with_suffix(".js").read_text(encoding="utf-8").rstrip(";\n")
PAUSE = 400  # ms after the focus, and between keys
KEYS = 3
JUMPS = (0.1, 0.9, 0.3, 0.7, 0.5)  # shares of the track
DRAG = 1.5  # seconds from end to end
MANY_STOPS = 60


class Times(NamedTuple):
    """For one slider. NaN where it was not measured, or where the picture did not change."""

    key: float
    rate: float
    let_go: float
    jump: float


class Hand:
    """Works one output's controls with real keys and a real pointer, and times the pictures."""

    def __init__(self, lab: Lab, output: Locator, rest: Callable[[], None]) -> None:
        self.lab, self.page, self.output, self.rest = lab, lab.page, output, rest
        output.scroll_into_view_if_needed()

    def timed(self, act: Callable[[], object]) -> tuple[float, list[float]]:
        """The ms from the last key or release to the last picture, and the time of each picture."""
        self.output.evaluate(WATCH)
        act()
        self.rest()
        seen = self.page.evaluate("seen")
        pictures = seen["pictures"]
        return max(0, pictures[-1] - seen["acts"][-1]) if pictures else math.nan, pictures

    def slider(self, slider: Locator) -> Times:
        stops, now = slider.locator(".noUi-target").evaluate("""({noUiSlider: s}) => {
            const {range: {min, max}, step} = s.options;
            return [(max - min) / step + 1, (s.get() - min) / step];
        }""")
        self.lab.line.slow = True
        key = self._keys(slider, now, stops)
        rate, let_go = self._drag(slider) if stops >= MANY_STOPS else (math.nan, math.nan)
        return Times(key, rate, let_go, math.nan)

    def jumps(self, slider: Locator) -> float:
        """With no delay, and with neither the pointer nor the focus there to fetch ahead."""
        jump = """({noUiSlider: s}, share) => {
            seen.acts.push(performance.now());
            s.set(s.options.range.min + share * (s.options.range.max - s.options.range.min));
        }"""
        target = slider.locator(".noUi-target")
        return _median([self.timed(lambda s=s: target.evaluate(jump, s))[0] for s in JUMPS])

    def buttons(self) -> float:
        """The slowest of the presets and the buttons that are not tasks, ending on Reset."""
        self.lab.line.slow = True
        buttons = self.output.locator("button.jupyter-button:not(.mod-primary):visible").all()
        times = [self.timed(b.click)[0] for b in buttons if b.inner_text().strip() != "Upload"]
        return max((t for t in times if not math.isnan(t)), default=math.nan)

    def _keys(self, slider: Locator, now: float, stops: float) -> float:
        slider.locator(".noUi-handle").focus()
        times, step, last = [], 1, time.monotonic()
        for _ in range(KEYS):
            step = step if -0.5 < now + step < stops - 0.5 else -step
            now += step
            time.sleep(max(0, last + PAUSE / 1000 - time.monotonic()))
            last, key = time.monotonic(), "ArrowRight" if step > 0 else "ArrowLeft"
            times.append(self.timed(lambda key=key: self.page.keyboard.press(key))[0])
        return _median(times)

    def _drag(self, slider: Locator) -> tuple[float, float]:
        track, mouse = slider.locator(".noUi-base").bounding_box(), self.page.mouse
        left, y = track["x"] + 1, track["y"] + track["height"] / 2
        mouse.click(left, y)
        self.page.wait_for_timeout(PAUSE)
        self.rest()

        def sweep() -> None:
            slider.locator(".noUi-handle").hover()
            mouse.down()
            start = time.monotonic()
            while (share := (time.monotonic() - start) / DRAG) < 1:
                mouse.move(left + share * track["width"], y)
            mouse.up()

        let_go, pictures = self.timed(sweep)
        released = self.page.evaluate("seen.acts.at(-1)")
        return sum(t <= released for t in pictures) / DRAG, let_go


def _median(times: Sequence[float]) -> float:
    return median([t for t in times if not math.isnan(t)] or [math.nan])


def _baseline(lab: Lab) -> Times:
    def rest() -> None:
        for _ in range(3):  # a value that was held back follows the one before it
            lab.page.wait_for_timeout(150)
            lab.wait_for_kernel()

    lab.line.slow = False
    output = lab.run(0, BASELINE.read_text(encoding="utf-8"))
    output.locator("img").wait_for()
    hand, slider = Hand(lab, output, rest), output.locator(".widget-hslider")
    jump = hand.jumps(slider)
    return hand.slider(slider)._replace(jump=jump)


def _cell(ours: float, unit: str, ratio: float = math.nan) -> str:
    versus = "" if math.isnan(ratio) else f", {ratio:.1f}×"
    return "" if math.isnan(ours) else f"{ours:.0f}{unit}{versus}"


def in_browser(names: list[str]) -> None:
    header(
        "explorer", "slider", "arrow key", "drag", "letting go", "slowest button", "jump, no delay"
    )
    with running_lab(height=800) as lab:
        lab.create("")
        theirs = Times(*map(median, zip(*(_baseline(lab) for _ in range(3)), strict=True)))
        drag = f"{theirs.rate:.1f}/s"
        row(
            "interact",
            "m",
            _cell(theirs.key, " ms"),
            drag,
            _cell(theirs.let_go, " ms"),
            "",
            _cell(theirs.jump, " ms"),
        )
        for name in names:
            _explorer(lab, name, theirs)


def _explorer(lab: Lab, name: str, theirs: Times) -> None:
    def rest() -> None:
        lab.page.wait_for_timeout(120 if lab.line.slow else 0)
        lab.settle()

    def reset() -> None:
        lab.line.slow = False
        box.get_by_role("button", name="Reset").click()  # which also drops what was fetched
        lab.page.wait_for_timeout(100)
        lab.settle()

    lab.line.slow = False
    box = lab.explorer(name)
    hand = Hand(lab, box, rest)
    button = Hand(lab, box, lambda: lab.page.wait_for_timeout(600)).buttons()
    for slider in box.locator(".widget-hslider").all():
        reset()
        ours = hand.slider(slider)
        reset()
        jump = hand.jumps(slider)
        row(
            name,
            slider.locator("label").inner_text(),
            _cell(ours.key, " ms", theirs.key / ours.key),
            _cell(ours.rate, "/s", ours.rate / theirs.rate),
            _cell(ours.let_go, " ms"),
            _cell(button, " ms"),
            _cell(jump, " ms", theirs.jump / jump),
        )


def in_process(names: list[str]) -> None:
    """CPU time from a request to its message, which a busy machine hardly changes."""
    header("explorer", "control", "median ms", "slowest ms", "median kB")
    for name in names:
        explorer, sizes = kv.explorers.catalogue()[name](), []
        view = View(explorer)
        view.screen.send = lambda _, buffers, sizes=sizes: sizes.append(len(buffers[0]) / 1000)
        for key, control in explorer.controls.items():
            if control.stops(SimpleNamespace(**explorer.values)):
                times = []
                sizes.clear()
                for value in explorer.positions(key, 15):
                    start = time.process_time()
                    view.screen.answer({"ask": 0, "at": explorer.values | {key: value}})
                    times.append(1000 * (time.process_time() - start))
                cells = (f"{v:.1f}" for v in (median(times), max(times), median(sizes)))
                row(name, control.label, *cells)
        view.close()


def main(argv: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sliders", description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--no-browser", action="store_true", help="CPU time in Python alone")
    args = parser.parse_args(argv)
    if args.no_browser:
        in_process(explorers_named(args.names))
    elif CHROMIUM:
        in_browser(explorers_named(args.names))
    else:
        print("Not measured: this needs Chromium on the path. Try --no-browser.")


if __name__ == "__main__":
    main(sys.argv[1:])
