"""An explorer: controls, a computation and a figure. It works with or without a browser."""

import functools
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from threadpoolctl import ThreadpoolController

from kernelviz.explorers.machinery import view
from kernelviz.explorers.machinery.controls import Control, Progress, Slider, Steps, Task
from kernelviz.figures.canvas.live import Canvas
from kernelviz.figures.canvas.picture import Drawing
from kernelviz.inputs import InputError, as_count

Values = dict[str, Any]
REGISTRY: dict[str, Callable[..., "Explorer"]] = {}


class State(SimpleNamespace):
    """The controls' values and all that was computed from them, as attributes."""

    def __repr__(self) -> str:
        return f"State({', '.join(f'{k}={_brief(v)}' for k, v in vars(self).items())})"


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return repr(value) if isinstance(value, int | str | None) else f"<{type(value).__name__}>"


class Snapshot(NamedTuple):
    """One position of a slider, for a page with no Python behind it."""

    png: bytes
    values: Values
    alt: str


@functools.cache
def _threads() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (the controller sees only libraries that are loaded)

    return ThreadpoolController()


class Explorer:
    """`compute(**values)` returns a dict; `drawing` shows it, with the values, as one state.

    A preset names the values that differ from the opening position.
    """

    def __init__(
        self,
        drawing: Drawing,
        compute: Callable[..., Mapping[str, Any]],
        controls: Mapping[str, Control],
        presets: Mapping[str, Values] | None = None,
        tasks: Mapping[str, Task] | None = None,
    ) -> None:
        self.name = drawing.build.__name__
        self.drawing, self.compute, self.controls = drawing, compute, dict(controls)
        self.presets, self.tasks = dict(presets or {}), dict(tasks or {})
        self.values = self._resolve({name: c.value for name, c in controls.items()}, {})
        self.opening = self._wanted = self.values
        self.views: list[view.View] = []
        self._results: Values = dict.fromkeys(self.tasks)
        self._state: State | None = None
        self._canvas: Canvas | None = None
        self._drawn: State | None = None

    @property
    def state(self) -> State:
        """The present values and results: `ex.state.m`, `ex.state.approx`."""
        if self._state is None:
            self._state = self._state_at(self.values, self._results)
        return self._state

    @property
    def canvas(self) -> Canvas:
        """The figure, drawn at the present state."""
        state = self.state
        with _threads().limit(limits=1):
            if self._canvas is None:
                self._canvas = Canvas(self.drawing, state)
            elif self._drawn is not state:
                self._drawn = None
                self._canvas.show(state)
        self._drawn = state
        return self._canvas

    @property
    def alt(self) -> str:
        """What the figure now shows, in words."""
        return self.canvas.alt

    def set(self, **values: Any) -> None:
        """Move controls, as in `ex.set(m=20)`. If that fails, nothing changes."""
        self._go(self._resolve(self.values, values))

    def preset(self, name: str) -> None:
        """Go to a named position."""
        if name not in self.presets:
            known = ", ".join(map(repr, self.presets))
            raise InputError(f"The presets are {known}; got {name!r}.")
        self._go(self._resolve(self.opening, self.presets[name]))

    def reset(self) -> None:
        """Go back to the opening position."""
        self._go(self.opening)

    def run(self, *names: str, progress: Progress = iter) -> None:
        """Do the slow work behind the named buttons, or behind all of them."""
        for name in names or self.tasks:
            if name not in self.tasks:
                raise InputError(f"The tasks are {list(self.tasks)}; got {name!r}.")
            with _threads().limit(limits=1):
                self._results[name] = self.tasks[name].work(self.state, progress)
            self._state = State(**vars(self.state) | self._results)
        self._refresh()

    def save(self, path: str | Path) -> None:
        """Write the present figure as PDF, SVG or PNG."""
        self.canvas.picture().save(path)

    def frames(self, count: int = 12, control: str | None = None) -> list[Snapshot]:
        """Pictures along one control, by default the first slider. The explorer stays as it is."""
        name = control or (self.sliders or list(self.controls))[0]
        self._require_known([name])
        frames = []
        for value in self.positions(name, as_count(count, "count", 1, 1000)):
            values = self._resolve(self.values, {name: value})
            canvas, self._drawn = self._canvas or self.canvas, None
            canvas.show(self._state_at(values, self._results_at(values)))
            frames.append(Snapshot(canvas.picture().png(), values, canvas.alt))
        return frames

    @property
    def sliders(self) -> list[str]:
        """The names of the controls that slide."""
        return [name for name, c in self.controls.items() if isinstance(c, Slider | Steps)]

    def positions(self, name: str, count: int) -> list[Any]:
        """Up to `count` values of one control, from end to end of its present range."""
        return self.controls[name].positions(SimpleNamespace(**self.values), count)

    def move(self, name: str, value: Any) -> None:
        """A reader's move. Unlike `set` it stands even if it fails: the next may mend it.

        A control that a limit has pushed aside comes back when the limit does.
        """
        self._wanted = self._wanted | {name: value}
        values = self._resolve(self._wanted, {})
        self.values, self._results, self._state = values, self._results_at(values), None
        self._refresh()

    def release(self) -> None:
        """Free the figure and the computed objects; they come back when asked for."""
        self._state = self._canvas = self._drawn = None

    def _go(self, values: Values) -> None:
        results = self._results_at(values)
        self._state = self._state_at(values, results)
        self.values, self._wanted, self._results = values, values, results
        self._refresh()

    def _refresh(self) -> None:
        for shown in self.views:
            shown.refresh()

    def _resolve(self, present: Values, asked: Values) -> Values:
        """Check what is asked for, and let the other controls follow, in the declared order."""
        self._require_known(list(asked))
        earlier = SimpleNamespace()
        for name, control in self.controls.items():
            if name in asked:
                setattr(earlier, name, control.check(name, asked[name], earlier))
            else:
                setattr(earlier, name, control.follow(present[name], earlier))
        return vars(earlier)

    def _require_known(self, names: list[str]) -> None:
        for name in names:
            if name not in self.controls:
                raise InputError(f"The controls are {', '.join(self.controls)}; got {name!r}.")

    def _results_at(self, values: Values) -> Values:
        moved = {name for name in values if values[name] != self.values[name]}
        return {
            name: self._results[name] if moved.issubset(task.ignores) else None
            for name, task in self.tasks.items()
        }

    def _state_at(self, values: Values, results: Values) -> State:
        with _threads().limit(limits=1):
            return State(**values | dict(self.compute(**values)) | results)

    def _repr_mimebundle_(self, **_: Any) -> tuple[Values, Values]:
        """The live widget, and a picture for wherever there is no kernel."""
        data, metadata = self.canvas.picture()._repr_mimebundle_()
        data = view.View(self).box._repr_mimebundle_() | data | {"text/plain": repr(self)}
        plain = {k: v for k, v in self.values.items() if isinstance(v, int | float | str)}
        done = [name for name, result in self._results.items() if result is not None]
        about = {"explorer": self.name, "values": plain, "tasks": done}
        return data, metadata | {"kernelviz": about}

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={_brief(value)}" for name, value in self.values.items())
        return f"<Explorer {self.name}: {values}>"


def explorer(make: Callable[..., Explorer]) -> Callable[..., Explorer]:
    """Enter a lesson's explorer in the catalogue, where the tests and the benchmark find it.

    Keywords that `make` does not take choose the opening position: `matrices(m=20)`.
    """
    name = f"{make.__module__.rpartition('.')[2]}.{make.__name__}"
    own = inspect.signature(make).parameters

    @functools.wraps(make)
    def opened(*args: Any, **keywords: Any) -> Explorer:
        made = make(*args, **{k: v for k, v in keywords.items() if k in own})
        made.name = name
        made.set(**{k: v for k, v in keywords.items() if k not in own})
        made.opening = made.values
        return made

    if make.__module__.startswith("kernelviz.explorers."):
        REGISTRY[name] = opened
    return opened
