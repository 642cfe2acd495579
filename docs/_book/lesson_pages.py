"""Sphinx extension: in each lesson, put sliders over stored frames where the main explorer was."""

import bisect
import hashlib
import json
from html import escape
from pathlib import Path

from sphinx.application import Sphinx

from kernelviz import explorers
from kernelviz.course.cells import MAIN_EXPLORER, Cell, tags
from kernelviz.explorers.machinery.core import Explorer, Snapshot
from kernelviz.figures.style import WIDTH

FRAMES = 10  # for each slider, besides the opening position
COVER = {"explorer": "overview.side_by_side", "values": {}, "tasks": []}
NOTEBOOK = '<a href="../docs/install.html">the notebook</a>'
MOVING = f"Computed in advance, so one slider moves at a time. Every control is live in {NOTEBOOK}."
STILL = f"A still picture. Its controls are live in {NOTEBOOK}."


class Flipbook:
    """An explorer's pictures along each slider and at each preset, as frames.js shows them."""

    def __init__(self, about: dict, site: Path) -> None:
        """`about` is what an output's metadata says of the explorer that it shows."""
        self.site, self.tasks = site, about["tasks"]
        self.explorer: Explorer = explorers.catalogue()[about["explorer"]]()
        self.explorer.set(**about["values"])
        self.stops = {name: self._stops(name) for name in self.explorer.sliders}

    def html(self) -> str:
        opening = self._present()
        sliders = "".join(self._slider(name, opening) for name in self.stops)
        buttons = "".join(map(self._preset, self.explorer.presets)) + button("Reset", opening)
        return (
            f'<div class="frames"><div class="sliders">{sliders}</div>'
            f'<div class="presets">{buttons}</div>'
            f'<img src="{opening["src"]}" alt="{escape(opening["alt"])}" width="{WIDTH}" '
            f'height="{self.explorer.drawing.height}">{note(MOVING)}</div>'
        )

    def _stops(self, name: str) -> list:
        return sorted({*self.explorer.positions(name, FRAMES), self.explorer.values[name]})

    def _slider(self, name: str, opening: dict) -> str:
        here = opening["sliders"][name]
        frames = [self._store(frame) for frame in self.explorer.frames(FRAMES, name)]
        if len(frames) == len(self.stops[name]):
            del frames[here["stop"]]
        frames.insert(here["stop"], opening)
        return (
            f"<label><output>{escape(here['label'])}</output>"
            f'<input type="range" name="{name}" max="{len(frames) - 1}" value="{here["stop"]}" '
            f'autocomplete="off" data-frames="{escape(json.dumps(frames))}"></label>'
        )

    def _preset(self, name: str) -> str:
        self.explorer.preset(name)
        return button(name, self._present())

    def _present(self) -> dict:
        explorer = self.explorer
        for task in self.tasks:
            if getattr(explorer.state, task) is None:
                explorer.run(task)
        return self._store(Snapshot(explorer.canvas.picture().png(), explorer.values, explorer.alt))

    def _store(self, frame: Snapshot) -> dict:
        """Write the picture, and say where every slider stands in it: one can push another."""
        path = f"_frames/{hashlib.sha256(frame.png).hexdigest()[:16]}.png"
        (self.site / path).write_bytes(frame.png)
        sliders = {
            name: {
                "stop": bisect.bisect_left(stops, frame.values[name]),
                "label": self.explorer.controls[name].shown(frame.values[name]),
            }
            for name, stops in self.stops.items()
        }
        return {"src": f"../{path}", "alt": frame.alt, "sliders": sliders}


def button(label: str, frame: dict) -> str:
    return f'<button data-frame="{escape(json.dumps(frame))}">{escape(label)}</button>'


def note(html: str) -> str:
    return f'<p class="no-kernel">{html}</p>'


def for_the_page(cell: Cell, site: Path) -> None:
    """Replace what only makes sense beside a kernel."""
    if "attempt" in tags(cell):
        cell["outputs"] = []
    for output in cell.get("outputs", []):
        about = output.get("metadata", {}).get("kernelviz")
        if about and MAIN_EXPLORER in tags(cell):
            output["data"] = {"text/html": Flipbook(about, site).html()}
        elif about:
            output["data"] = {"text/html": "".join(output["data"]["text/html"]) + note(STILL)}


def on_source_read(app: Sphinx, page: str, source: list[str]) -> None:
    (app.outdir / "_frames").mkdir(exist_ok=True)
    if page == app.config.root_doc:
        source[0] = source[0].replace("<!-- cover -->", Flipbook(COVER, app.outdir).html())
    elif page.startswith("notebooks/"):
        notebook = json.loads(source[0])
        for cell in notebook["cells"]:
            for_the_page(cell, app.outdir)
        source[0] = json.dumps(notebook)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", on_source_read)
    return {"parallel_read_safe": True}
