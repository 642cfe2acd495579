"""The kernel's end of the line to a picture in the browser. browser/live.js is the other end.

Asking for a picture changes nothing, so the browser may ask for several at once, and for some
that the reader has not reached. Moves come apart from that, through the controls' own widgets.
Whatever else changes the pictures starts a new epoch, in which those kept so far count no more.
"""

import json
import time
import zlib
from collections import OrderedDict
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

import anywidget
import traitlets

from kernelviz.course import stills
from kernelviz.explorers.machinery.controls import Picks, Point, Slider, Steps, tidy
from kernelviz.explorers.machinery.scene import Json, Packer, Scene, on_page, touchables
from kernelviz.explorers.machinery.widgets import browser_file
from kernelviz.figures import style
from kernelviz.figures.pieces.touch import Pointable
from kernelviz.inputs import InputError

if TYPE_CHECKING:
    from kernelviz.explorers.machinery.view import View

KEPT_SCENES = 16
KEPT_BYTES = 20_000_000  # of parts in the browser, before it is told to forget them


class Screen(anywidget.AnyWidget):
    """Shows the explorer of `view`."""

    _esm = browser_file("screen.js", "touch.js", "live.js")
    _css = browser_file("screen.css")
    opening = traitlets.Bytes().tag(sync=True)  # the first message, there even if Python is busy
    sliders = traitlets.Dict().tag(sync=True)  # the id of each one's widget
    name = traitlets.Unicode().tag(sync=True)

    def __init__(self, view: "View") -> None:
        self._view, self._explorer = view, view.explorer
        controls = view.explorer.controls
        self._dragged = [n for n, c in controls.items() if isinstance(c, Slider | Steps | Point)]
        self._trusted = view.explorer.drawing.build.__module__.startswith("kernelviz.")
        self._afresh = self._moving = False
        self._stops: dict[str, list[float]] = {}
        self._scenes: OrderedDict[str, Scene] = OrderedDict()
        self._packer, self._sent, self._serial, self._epoch = Packer(), 0, -1, 0
        self._done = self._tasks_done()
        self._first = self._saved = self._scenes[self._key()] = view.explorer.scene()
        sliders = {name: view.widgets[name] for name in view.explorer.sliders}
        for widget in sliders.values():
            widget.add_class(f"of-{widget.model_id}")
        ids = {name: widget.model_id for name, widget in sliders.items()}
        super().__init__(opening=self._encoded(self._position(True), self._first), sliders=ids)
        self.name = self.model_id
        self.on_msg(lambda _, asked, buffers: self.answer(asked))

    def present(self) -> Scene:
        """The scene at the explorer's present values."""
        return self._scene(self._explorer.values)

    def refresh(self, moved: str | None) -> None:
        """Tell the browser where the explorer stands. After a drag, it asks for the picture."""
        with style.DRAWING:
            done, self._done = self._done, self._tasks_done()
            if moved not in self._dragged or done != self._done:
                self._new_epoch()
                self._show(self._position(moved not in self._dragged), self._explorer.values)
                return
            scene = self._scenes.get(self._key())
            elsewhere = moved not in self._view.widgets and not self._moving  # in another output
            self._say(self._position(elsewhere) | {"check": scene is None or not self._trusted})
            self._keep(scene)

    def report(self, error: Exception) -> None:
        """Lay a message over the picture."""
        with style.DRAWING:
            if self._scenes.get(self._key()) != (scene := Scene.of_error(error)):
                self._new_epoch()
                self._scenes[self._key()] = scene
                self._say(self._position(True), scene)

    def forget(self) -> None:
        """Free the scenes."""
        self._scenes.clear()
        stills.remember(self._view.box.model_id, None)

    def answer(self, asked: dict[str, Any]) -> None:
        """Act on a message from the browser."""
        explorer = self._explorer
        with style.DRAWING:
            match asked:
                case {"ask": int(number), "at": dict(at)}:
                    at = {name: self._value(name, at[name]) for name in self._dragged}
                    values = explorer.resolve(explorer.wanted | at)
                    self._show({"ask": number}, values, quiet=bool(asked.get("ahead")))
                case {"move": dict(moves)}:
                    self._move(moves)
                case {"toggle": str(name), "index": int(index)}:
                    picked = cast(Picks, explorer.controls[name]).toggled(
                        explorer.values[name], index
                    )
                    self._view.act(explorer.move, name, picked)
                case {"point": int(panel), "cell": [int(row), int(column)]}:
                    self._say(asked | self._entry(panel, row, column))
                case {"ping": True}:
                    self._say(asked)
                case {"check": True}:
                    self._check()
                case {"hello": int(serial)} if serial != self._serial:
                    self._sent = KEPT_BYTES
                    self._show(self._position(True), explorer.values)

    def _move(self, moves: dict[str, object]) -> None:
        self._moving = True
        try:
            for name, value in moves.items():
                self._view.act(self._explorer.move, name, self._value(name, value))
        finally:
            self._moving = False

    def _value(self, name: str, sent: Any) -> object:
        """JSON has no tuples, and writes 2.0 as 2."""
        kind = type(self._explorer.values[name])
        if kind is tuple:
            return tuple(tidy(float(number)) for number in sent)
        return tidy(float(sent)) if kind is float else sent

    def _position(self, jumped: bool) -> Json:
        explorer, earlier = self._explorer, SimpleNamespace(**self._explorer.values)
        at = {name: explorer.wanted[name] for name in self._dragged}
        stops = {name: explorer.controls[name].stops(earlier)[0] for name in explorer.sliders}
        told, self._stops = self._stops, stops
        return {"at": at, "jumped": jumped} | ({"stops": stops} if jumped or stops != told else {})

    def _tasks_done(self) -> list[bool]:
        return [result is not None for result in self._explorer.results.values()]

    def _new_epoch(self) -> None:
        self._epoch += 1
        self._scenes.clear()

    def _key(self, values: dict[str, Any] | None = None) -> str:
        values = values or self._explorer.values
        return repr([values[name] for name in self._dragged])

    def _scene(self, values: dict[str, Any], quiet: bool = True) -> Scene:
        key = self._key(values)
        if key not in self._scenes:
            try:
                self._scenes[key] = self._explorer.scene(values, self._afresh)
            except Exception as error:
                self._scenes[key] = Scene.of_error(error)
                if not (quiet or isinstance(error, InputError)):
                    raise
        self._scenes.move_to_end(key)
        if len(self._scenes) > KEPT_SCENES:
            self._scenes.popitem(last=False)
        return self._scenes[key]

    def _show(self, message: Json, values: dict[str, Any], quiet: bool = False) -> None:
        """Send a scene. A bug is shown, and then raised, so that the log has its traceback."""
        start = time.perf_counter()
        try:
            self._scene(values, quiet)
        finally:
            scene = self._scenes.get(self._key(values)) or Scene.of_error(
                InputError("Interrupted.")
            )
            took = round(1000 * (time.perf_counter() - start))
            self._say(message | {"took": took} | ({} if self._trusted else {"check": True}), scene)
            if self._key(values) == self._key():
                self._keep(scene)

    def _check(self) -> None:
        """At rest, hold the picture against a full draw: not every change marks an artist stale."""
        scene = self.present()
        if not (self._trusted or scene.error):
            full = self._explorer.scene(afresh=True)
            if full != scene:
                self._afresh, scene = True, full
                self._new_epoch()
                self._scenes[self._key()] = full
                self._say(self._position(False), full)
        self._keep(scene)

    def _entry(self, panel: int, row: int, column: int) -> Json:
        if self.present().error:
            return {}
        canvas = self._explorer.canvas
        found = dict(enumerate(touchables(canvas))).get(panel)
        if isinstance(found, Pointable):
            rows, columns = found.cells() or (0, 0)
            if row < rows and column < columns and (entry := found.entry(row, column)):
                marks = on_page(entry.marks, canvas.figure.bbox.height)
                return {"words": entry.words, "marks": marks}
        return {}

    def _keep(self, scene: Scene | None) -> None:
        """Leave the picture where a save will find it."""
        if scene and not scene.error and scene is not self._saved:
            self._saved = scene
            still = stills.Still(scene.svg(), scene.alt, self._view.about())
            stills.remember(self._view.box.model_id, None if scene == self._first else still)

    def _say(self, message: Json, scene: Scene | None = None) -> None:
        self.send(None, [self._encoded(message, scene)])

    def _encoded(self, message: Json, scene: Scene | None) -> bytes:
        self._serial += 1
        message = message | {"serial": self._serial, "epoch": self._epoch}
        if scene:
            if self._sent >= KEPT_BYTES:
                self._packer, self._sent, message["fresh"] = Packer(), 0, True
            message["scene"] = self._packer.pack(scene)
        text = json.dumps(message, separators=(",", ":"), default=lambda v: v.item()).encode()
        self._sent += len(text)
        return zlib.compress(text, 3)
