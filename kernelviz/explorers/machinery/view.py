"""An explorer on the page: its widgets, and their end when the cell is run again."""

import functools
import gc
import html
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython.core.getipython import get_ipython

from kernelviz.course.cells import WIDGET_VIEW
from kernelviz.figures import style
from kernelviz.figures.canvas.picture import img_tag
from kernelviz.inputs import InputError

if TYPE_CHECKING:
    from kernelviz.explorers.machinery.core import Explorer

CSS = f"""<style>
.kernelviz {{ max-width: {style.WIDTH}px; position: relative; overflow: visible; }}
.kernelviz-large {{ --jp-widgets-font-size: 17px; font-size: 17px; }}
.kernelviz .widget-hbox {{ flex-wrap: wrap; align-items: center; gap: 0 6px; overflow: visible; }}
.kernelviz .widget-inline-hbox {{ width: auto; }}
.kernelviz .widget-hslider, .kernelviz .widget-text {{ flex: 1 1 200px; }}
.kernelviz .widget-hslider .widget-label {{ font-weight: 600; }}
.kernelviz .widget-inline-hbox .widget-label {{ width: auto; margin-right: 10px; }}
.kernelviz .widget-inline-hbox .widget-readout {{ min-width: 3.6em; text-align: left;
  flex: none; max-width: none; }}
.kernelviz-steps .widget-readout {{ pointer-events: none; -webkit-user-modify: read-only; }}
.kernelviz .jupyter-button {{ width: auto; border-radius: 4px; }}
.kernelviz .kernelviz-presets .jupyter-button {{ border-radius: 14px; }}
.kernelviz .noUi-handle:focus-visible {{ outline: 2px solid var(--jp-brand-color1, #0072b2); }}
.kernelviz .widget-hprogress {{ flex: 1 1 60px; }}
.kernelviz .widget-html {{ margin: 2px 0; }}
.kernelviz img {{ border-radius: 6px; }}
.kernelviz-error {{ position: absolute; inset: 0; padding: 2em; overflow: auto; line-height: 1.5;
  white-space: pre-wrap; color: {style.INK}; background: #fffffff0; border: 2px solid #d55e00; }}
</style>"""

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
        self.error: Exception | None = None
        self._syncing = False
        self.widgets = {name: self._control(name) for name in explorer.controls}
        self.progress = ipywidgets.FloatProgress(max=1, layout={"visibility": "hidden"})
        self.screen = ipywidgets.HTML()
        self.box = self._arrange()
        self.refresh()
        explorer.views.append(self)
        self._close_earlier()
        OPEN.append(self)

    def refresh(self) -> None:
        """Show the explorer's present values and picture."""
        self._sync()
        canvas = self.explorer.canvas
        self._img = img_tag(canvas.png(), canvas.alt, style.WIDTH, self.explorer.drawing.height)
        self.screen.value, self.error = self._img, None

    def act(self, action: Callable[..., None], *args: Any) -> None:
        """Carry out a reader's action. ipywidgets would hide an error, so show it here."""
        if self._syncing:
            return
        try:
            action(*args)
        except KeyboardInterrupt:
            self.refresh()
        except Exception as error:
            self._report(error)
            if not isinstance(error, InputError):
                raise

    def close(self) -> None:
        """Free the widgets, and the figure if no other output shows it."""
        OPEN.remove(self)
        self.explorer.views.remove(self)
        for widget in [*_family(self.box), *_family(self.progress)]:
            widget.close()
        if not self.explorer.views:
            self.explorer.release()

    def _control(self, name: str) -> Any:
        control = self.explorer.controls[name]
        widget = control.widget()
        widget._value_metadata = {"echo_update": False}  # the echo would delay the picture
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
        rows = [
            ipywidgets.HTML(CSS, layout={"display": "none"}),
            ipywidgets.HBox(list(self.widgets.values())),
            buttons.add_class("kernelviz-presets"),
            self.screen,
        ]
        return ipywidgets.VBox(rows).add_class("kernelviz")

    def _sync(self) -> None:
        earlier = SimpleNamespace(**self.explorer.values)
        self._syncing = True
        try:
            for name, control in self.explorer.controls.items():
                control.sync(self.widgets[name], getattr(earlier, name), earlier)
        finally:
            self._syncing = False
        (self.box.add_class if style.on_projector() else self.box.remove_class)("kernelviz-large")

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

    def _report(self, error: Exception) -> None:
        """Lay the message over the last picture, which keeps its room."""
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        note = f'<div class="kernelviz-error" role="alert">{html.escape(kind + str(error))}</div>'
        self.screen.value = f'<div style="position:relative">{self._img}{note}</div>'
        self.error = error

    def _close_earlier(self) -> None:
        """Close what earlier runs of this cell showed. Their outputs are gone."""
        earlier = [shown for shown in OPEN if self._replaces(shown)]
        for shown in earlier:
            _forget_output(shown.box.model_id)
            shown.close()
        if earlier:
            gc.collect()  # a figure is full of cycles, and holds megabytes of pixels

    def _replaces(self, other: "View") -> bool:
        if self.cell is None:
            return other.cell is None and other.explorer.name == self.explorer.name
        return other.cell == self.cell and other.execution != self.execution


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
