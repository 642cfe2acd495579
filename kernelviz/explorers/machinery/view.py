"""An explorer on the page: its widgets, and their end when the cell is run again."""

import functools
import gc
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython.core.getipython import get_ipython

from kernelviz.course.cells import WIDGET_VIEW
from kernelviz.explorers.machinery.screen import Screen
from kernelviz.figures import style
from kernelviz.figures.canvas.picture import img_tag, stored
from kernelviz.inputs import InputError

if TYPE_CHECKING:
    from kernelviz.explorers.machinery.core import Explorer

ASLEEP = (
    '<p class="kernelviz-asleep" style="margin:0;font-size:0.9em;opacity:0.75">This is a still '
    "picture. To bring it to life in Jupyter, choose <b>Run ▸ Run All Cells</b>.</p>"
)
OPEN: list["View"] = []


def projector(on: bool = True) -> None:
    """Larger type and thicker lines, in every open explorer and all later figures."""
    style.use_projector(bool(on))
    for shown in OPEN:
        shown.explorer.release()
    for shown in OPEN:
        shown.act(shown.refresh)


class View:
    """The widgets of one explorer in one output. Each action of the reader redraws once."""

    def __init__(self, explorer: "Explorer") -> None:
        self.explorer, self.cell, self.execution = explorer, *_running_cell()
        self._syncing = False
        self._earlier = self._close_earlier()
        self.widgets = {n: self._control(n) for n, c in explorer.controls.items() if not c.hidden}
        self._sync()
        self.progress = ipywidgets.FloatProgress(max=1, layout={"visibility": "hidden"})
        self.screen = Screen(self)
        self.box = self._arrange()
        explorer.views.append(self)
        OPEN.append(self)

    @property
    def error(self) -> str:
        """The message that lies over the picture, if any."""
        return self.screen.present().error

    def output(self) -> tuple[dict[str, Any], dict[str, object]]:
        """What the cell shows: the widgets, or else a still."""
        explorer, scene = self.explorer, self.screen.present()
        page = img_tag(scene.svg(), scene.alt, style.WIDTH, explorer.drawing.height) + ASLEEP
        data, metadata = stored(page, explorer.canvas.figure, scene.alt, repr(explorer))
        metadata["kernelviz"] = self.about()
        while self._earlier:
            self._inherit(self._earlier.pop())
        return self.box._repr_mimebundle_() | data, metadata

    def about(self) -> dict[str, object]:
        """What it takes to open the explorer where it now stands."""
        explorer = self.explorer
        plain = {name: value for name, value in explorer.values.items() if _is_plain(value)}
        done = [name for name, result in explorer.results.items() if result is not None]
        return {"explorer": explorer.name, "values": plain, "tasks": done}

    def refresh(self, moved: str | None = None) -> None:
        """Show the explorer's present values and picture, after a move of one control or a jump."""
        self._sync()
        (self.box.add_class if style.on_projector() else self.box.remove_class)("kernelviz-large")
        self.screen.refresh(moved)

    def act(self, action: Callable[..., None], *args: Any) -> None:
        """Carry out a reader's action. ipywidgets would hide an error, so show it here."""
        if self._syncing:
            return
        try:
            action(*args)
        except KeyboardInterrupt:
            self.refresh()
        except Exception as error:
            self.screen.report(error)
            if not isinstance(error, InputError):
                raise

    def close(self) -> None:
        """Free the widgets, and the figure if no other output shows it."""
        OPEN.remove(self)
        self.explorer.views.remove(self)
        self.screen.forget()
        for widget in [*_family(self.box), *_family(self.progress)]:
            widget.close()
        if not self.explorer.views:
            self.explorer.release()

    def _control(self, name: str) -> Any:
        control = self.explorer.controls[name]
        widget = control.widget()
        control.listen(widget, functools.partial(self.act, self.explorer.move, name))
        return widget

    def _button(self, label: str, action: Callable[..., None], *args: Any, **look: str) -> Any:
        button = ipywidgets.Button(description=label, **look)
        button.on_click(lambda _: self.act(action, *args))
        return button

    def _arrange(self) -> Any:
        explorer = self.explorer
        tasks = [
            self._button(task.label, self._run, name, icon="play", button_style="primary")
            for name, task in explorer.tasks.items()
        ]
        presets = [self._button(name, explorer.preset, name) for name in explorer.presets]
        reset = self._button("Reset", explorer.reset, icon="undo")
        buttons = ipywidgets.HBox([*presets, reset, *tasks, *([self.progress] if tasks else [])])
        plain = dict(self.widgets)
        folds = [
            ipywidgets.Accordion([ipywidgets.HBox([plain.pop(n) for n in names])], titles=[caption])
            for caption, names in explorer.folded.items()
        ]
        rows = [
            ipywidgets.HBox(list(plain.values())),
            *folds,
            buttons.add_class("kernelviz-presets"),
            self.screen,
        ]
        box = ipywidgets.VBox(rows).add_class("kernelviz").add_class(f"of-{self.screen.model_id}")
        return box.add_class("kernelviz-large") if style.on_projector() else box

    def _sync(self) -> None:
        earlier = SimpleNamespace(**self.explorer.values)
        self._syncing = True
        try:
            for name, widget in self.widgets.items():
                self.explorer.controls[name].sync(widget, getattr(earlier, name), earlier)
        finally:
            self._syncing = False

    def _run(self, name: str) -> None:
        self.progress.value, self.progress.layout.visibility = 0, "visible"
        try:
            self.explorer.run(name, progress=self._tracked)
        finally:
            self.progress.layout.visibility = "hidden"

    def _tracked(self, items: Sequence[Any]) -> Iterator[Any]:
        for done, item in enumerate(items, 1):
            yield item
            self.progress.value = round(done / len(items), 2)

    def _close_earlier(self) -> list["Explorer"]:
        """Close what earlier runs of this cell showed. Their outputs are gone."""
        earlier = [shown for shown in OPEN if self._replaces(shown)]
        for shown in earlier:
            _forget_output(shown.box.model_id)
            shown.close()
        if earlier:
            gc.collect()  # a figure is full of cycles, and holds megabytes
        return [shown.explorer for shown in earlier]

    def _inherit(self, old: "Explorer") -> None:
        """Take over the reader's file, unless the cell has chosen one."""
        new = self.explorer
        kept = [name for name in old.kept if name in new.kept and old.name == new.name]
        if old is not new and any(old.values[name] != old.opening[name] for name in kept):
            for name in [name for name in kept if new.values[name] == old.opening[name]]:
                self.act(new.move, name, old.values[name])

    def _replaces(self, other: "View") -> bool:
        if self.cell is None:
            return other.cell is None and other.explorer.name == self.explorer.name
        return other.cell == self.cell and other.execution != self.execution


def _is_plain(value: object) -> bool:
    return all(
        isinstance(v, int | float | str) for v in (value if type(value) is tuple else [value])
    )


def _running_cell() -> tuple[str | None, str | None]:
    """The cell's id (or its code, where the client sends no id), and the id of this run of it."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    return cell, request.get("header", {}).get("msg_id")


def _forget_output(model_id: str) -> None:
    """IPython 9 keeps a copy of every output, picture and all. Drop the one of this widget."""
    history = getattr(get_ipython(), "history_manager", None)
    for outputs in getattr(history, "outputs", {}).values():
        outputs[:] = [
            o for o in outputs if o.bundle.get(WIDGET_VIEW, {}).get("model_id") != model_id
        ]


def _family(widget: Any) -> Iterator[Any]:
    """A widget and all the widgets that it holds."""
    yield widget
    parts = [getattr(widget, name) for name in ("layout", "style") if hasattr(widget, name)]
    for part in [*parts, *getattr(widget, "children", ())]:
        yield from _family(part)
