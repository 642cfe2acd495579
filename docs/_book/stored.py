"""An explorer for a page with no kernel: the scenes that static/stored.js shows, and its controls.

A *base* is a position from which each control can move: the opening, a preset, or a step on the
route of a prediction. Each base is one file, with a *line* of scenes along each control.
"""

import ast
import base64
import json
import zlib
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field
from html import escape
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from kernelviz import InputError, explorers
from kernelviz.explorers.machinery.controls import Choice, NewDraw, Slider, Steps, Toggle, tidy
from kernelviz.explorers.machinery.core import Explorer, Values
from kernelviz.explorers.machinery.scene import Packer, Scene

STOPS = 11  # of a slider, besides those at which a base lies or that a prediction names
DRAWS = 4
Step = str | Values  # a button's label, or values to set


def opened(about: dict) -> Explorer:
    """`about` is what an output's metadata says of the explorer that it shows.

    One that is given the lesson's own objects has the lesson's "code" too, and is opened by that.
    """
    if "code" in about:
        *before, last = ast.parse(about["code"]).body
        names: dict = {}
        with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(StringIO()):
            exec(compile(ast.Module(before, []), "lesson", "exec"), names)
            return eval(ast.unparse(last), names)
    explorer = explorers.catalogue()[about["explorer"]](**about["values"])
    for task in about["tasks"]:
        explorer.run(task)
    return explorer


def take(explorer: Explorer, step: Step, always: list[str]) -> None:
    """Do as a reader would; then run the tasks that the notebook had run, if they were lost."""
    tasks = {task.label: name for name, task in explorer.tasks.items()}
    draws = {c.label: name for name, c in explorer.controls.items() if isinstance(c, NewDraw)}
    if isinstance(step, dict):
        explorer.set(**step)
    elif step in tasks:
        explorer.run(tasks[step])
    elif step in draws:
        explorer.set(**{draws[step]: explorer.values[draws[step]] + 1})
    elif step == "Reset":
        explorer.reset()
    else:
        explorer.preset(step)
    for task in always:
        if explorer.results[task] is None:
            explorer.run(task)


@dataclass
class Asked:
    """What the predictions on an explorer ask of it: their routes, and the numbers they name."""

    routes: dict[str, list[Step]] = field(default_factory=dict)
    numbers: set[float] = field(default_factory=set)


class Stored:
    def __init__(self, about: dict, asked: Asked) -> None:
        self.about, self.explorer = about, opened(about)
        self.alt, self.routes, self.numbers = self.explorer.alt, asked.routes, asked.numbers
        folded = {name for names in self.explorer.folded.values() for name in names}
        self.controls = {
            name: control
            for name, control in self.explorer.controls.items()
            if isinstance(control, Slider | Choice | Toggle | NewDraw) and name not in folded
        }
        self.bases: list[tuple[Values, Values]] = []  # the values, and the results of the tasks
        self._here()
        self.walks = {name: self._walk([name]) for name in [*self.explorer.presets, "Reset"]}
        self.walks |= {name: self._walk(steps) for name, steps in self.routes.items()}

    def write(self, site: Path, name: str) -> str:
        """Write a script for each base, and return the HTML of the controls."""
        (site / "_scenes").mkdir(exist_ok=True)
        for number in reversed(range(len(self.bases))):
            base = self._base(number)
            packed = base64.b64encode(zlib.compress(json.dumps(base).encode())).decode()
            script = f'document.currentScript.dataset.base = "{packed}";\n'
            (site / f"_scenes/{name}-{number}.js").write_text(script)
        inputs = "".join(self._input(name, line) for name, line in base["lines"].items())
        buttons = "".join(
            f'<button data-walk="{walk}"{" class=route" * (label in self.routes)}>'
            f"{escape(label)}</button>"
            for label, walk in self.walks.items()
        )
        about = escape(json.dumps(self.about | {"routes": self.routes}))
        return (
            f'<form class="stored" autocomplete="off" data-scenes="../_scenes/{name}" '
            f'data-about="{about}"><div class="controls">{inputs}</div>'
            f'<div class="presets">{buttons}</div></form>'
        )

    def _go(self, number: int) -> None:
        values, results = self.bases[number]
        self.explorer.results = results
        self.explorer.values = values  # so that `set` keeps the results
        self.explorer.set(**values)

    def _number(self, values: Values, results: Values) -> int | None:
        def key(values: Values, results: Values) -> object:
            return [*map(tidy, values.values()), *(result is None for result in results.values())]

        keys = [key(*base) for base in self.bases]
        return keys.index(key(values, results)) if key(values, results) in keys else None

    def _here(self) -> int:
        base = self.explorer.values, self.explorer.results
        if self._number(*base) is None:
            self.bases.append(base)
        return self._number(*base)

    def _walk(self, steps: list[Step]) -> list[int]:
        self._go(0)
        walk = []
        for step in steps:
            take(self.explorer, step, self.about["tasks"])
            walk.append(self._here())
        return walk

    def _stops(self, name: str) -> list:
        control, earlier = self.controls[name], SimpleNamespace(**self.explorer.values)
        at_bases = {tidy(control.follow(values[name], earlier)) for values, _ in self.bases}
        if isinstance(control, NewDraw):
            return sorted({*control.positions(earlier, DRAWS), *at_bases})
        if isinstance(control, Slider | Steps):
            every = control.stops(earlier)[0]
            count = len(every) if len(every) <= 2 * STOPS else STOPS
            some = (every[round(k * (len(every) - 1) / max(count - 1, 1))] for k in range(count))
            named = (stop for stop in every if tidy(stop) in self.numbers)
            return sorted({*map(tidy, [*some, *named]), *at_bases})
        return control.positions(earlier, 100)

    def _base(self, number: int) -> dict:
        self._go(number)
        explorer, packer = self.explorer, Packer()
        stops = {name: self._stops(name) for name in self.controls}

        def stop(values: Values) -> dict:
            try:
                scene = explorer.scene(values)._replace(touches=[])
            except InputError as error:
                scene = Scene.of_error(error)
            return {
                "scene": packer.pack(scene),
                "base": self._number(values, explorer.results),
                "shown": {name: c.shown(values[name]) for name, c in self.controls.items()},
                "at": {name: _nearest(stops[name], values[name]) for name in stops},
            }

        here = stop(explorer.values)
        lines = {
            name: [stop(explorer.resolve(explorer.values | {name: value})) for value in along]
            for name, along in stops.items()
        }
        return {"here": here, "lines": lines}

    def _input(self, name: str, line: list[dict]) -> str:
        control = self.controls[name]
        at = next(k for k, stop in enumerate(line) if stop["base"] == 0)
        if isinstance(control, NewDraw):
            return f'<button name="{name}" value="{at}">{escape(control.label)}</button>'
        if not isinstance(control, Slider | Steps):
            options = "".join(
                f'<option value="{k}"{" selected" * (k == at)}>'
                f"{escape(stop['shown'][name])}</option>"
                for k, stop in enumerate(line)
            )
            return f'<select name="{name}" aria-label="{escape(control.label)}">{options}</select>'
        shown = escape(line[at]["shown"][name])
        return (
            f'<label><span>{shown}</span><input type="range" name="{name}" max="{len(line) - 1}" '
            f'value="{at}" aria-valuetext="{shown}"></label>'
        )


def _nearest(stops: list, value: object) -> int:
    if isinstance(value, int | float):
        return min(range(len(stops)), key=lambda k: abs(stops[k] - value))
    return stops.index(value) if value in stops else 0
