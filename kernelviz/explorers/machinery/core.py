"""An explorer: controls, a computation and a figure. It works with or without a browser."""

import copy
import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Generic, cast

from kernelviz.explorers.machinery import view
from kernelviz.explorers.machinery.controls import Control, Slider, Steps, Task, Upload
from kernelviz.explorers.machinery.scene import Scene, scene_of
from kernelviz.figures import style
from kernelviz.figures.canvas.live import Canvas
from kernelviz.figures.canvas.picture import Drawing
from kernelviz.figures.canvas.state import S, State, brief
from kernelviz.inputs import InputError
from kernelviz.numerics.linalg.blocks import Progress, blas

Values = dict[str, Any]  # by the names of controls or of tasks, each of which has its own type
LESSONS = "kernelviz.explorers"
REGISTRY: dict[str, Callable[..., "Explorer"]] = {}


@contextmanager
def _alone() -> Iterator[None]:
    """One at a time, and with one BLAS thread: waking more would cost more than they save."""
    with style.DRAWING, blas().limit(limits=1):
        yield


class Explorer(Generic[S]):
    """`compute(**values)` returns the state that `drawing` shows, or a dict of its fields.

    A preset names the values that differ from the opening position. Uploads, and the controls
    named in `kept`, stay as they are through presets, Reset and a new run of the cell. `folded`
    maps a caption to the controls that lie folded under it.
    """

    def __init__(
        self,
        drawing: Drawing[S],
        compute: Callable[..., S | Mapping[str, object]],
        controls: Mapping[str, Control],
        presets: Mapping[str, Mapping[str, object]] | None = None,
        tasks: Mapping[str, Task] | None = None,
        kept: Sequence[str] = (),
        folded: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.name = drawing.build.__name__
        self.drawing, self.compute, self.controls = drawing, compute, dict(controls)
        self.presets = {name: dict(values) for name, values in (presets or {}).items()}
        self.tasks = dict(tasks or {})
        self.folded = dict(folded or {})
        self._require_known([*kept, *(name for names in self.folded.values() for name in names)])
        self.kept = [name for name, c in controls.items() if name in kept or isinstance(c, Upload)]
        self.values = self.resolve({name: c.value for name, c in controls.items()})
        self.opening = self.wanted = self.values  # `wanted`: before limits pushed any aside
        self.results: Values = dict.fromkeys(self.tasks)
        self.views: list[view.View] = []
        self._observers: list[Callable[[], None]] = []
        self._state: S | None = None
        self._canvas: Canvas[S] | None = None
        self._drawn: S | None = None

    @property
    def state(self) -> S:
        """The present values and results: `ex.state.m`, `ex.state.approx`."""
        with style.DRAWING:
            if self._state is None:
                self._state = self._state_at(self.values, self.results)
            return self._state

    @property
    def canvas(self) -> Canvas[S]:
        """The figure, at the present state."""
        with _alone():
            return self._showing(self.state)

    @property
    def alt(self) -> str:
        """What the figure now shows, in words."""
        with style.DRAWING:
            return self.canvas.alt

    def scene(self, values: Values | None = None, afresh: bool = False) -> Scene:
        """The picture and its handles, now or at other values. The explorer stays as it is."""
        with _alone():
            if values is None or values == self.values:
                values, state = self.values, self.state
            else:
                state = self._state_at(values, self._results_at(values))
            return scene_of(self._showing(state), self.controls, values, afresh)

    def set(self, **values: object) -> None:
        """Move controls, as in `ex.set(m=20)`. If that fails, nothing changes."""
        self._go(self.resolve(self.values, values))

    def preset(self, name: str) -> None:
        """Go to a named position."""
        if name not in self.presets:
            known = ", ".join(map(repr, self.presets))
            raise InputError(f"The presets are {known}; got {name!r}.")
        self._go(self.resolve(self._home(), self.presets[name]))

    def reset(self) -> None:
        """Go back to the opening position."""
        self._go(self.resolve(self._home()))

    def run(self, *names: str, progress: Progress = iter) -> None:
        """Do the slow work behind the named buttons, or behind all of them."""
        for name in names or self.tasks:
            if name not in self.tasks:
                raise InputError(f"The tasks are {list(self.tasks)}; got {name!r}.")
            with _alone():
                result = self.tasks[name].work(self.state, progress)
                self.results, self._state = self.results | {name: result}, copy.copy(self.state)
                vars(self._state)[name] = result
        self._refresh()

    def save(self, path: str | Path, width: float | None = None) -> None:
        """Write the present figure as PDF, SVG or PNG, `width` inches wide with type to match."""
        self.drawing.picture(self.state).save(path, width)

    @property
    def sliders(self) -> list[str]:
        """The names of the controls that slide."""
        shown = ((name, c) for name, c in self.controls.items() if not c.hidden)
        return [name for name, control in shown if isinstance(control, Slider | Steps)]

    def positions(self, name: str, count: int) -> list[Any]:
        """Up to `count` values of one control, from end to end of its present range."""
        return self.controls[name].positions(SimpleNamespace(**self.values), count)

    def move(self, name: str, value: Any) -> None:
        """A reader's move. Unlike `set` it stands even if it fails: the next may mend it.

        A control that a limit has pushed aside comes back when the limit does.
        """
        with style.DRAWING:
            self.wanted = self.wanted | {name: value}
            values = self.resolve(self.wanted)
            self.values, self.results, self._state = values, self._results_at(values), None
            self._refresh(name)

    def observe(self, callback: Callable[[], None]) -> None:
        """Call `callback()` after every change, even a reader's move that then fails."""
        self._observers.append(callback)

    def recompute(self) -> None:
        """Drop the state, the tasks' results and the pictures: what `compute` reads has changed."""
        with style.DRAWING:
            self._state, self.results = None, dict.fromkeys(self.tasks)
            self._refresh()

    def release(self) -> None:
        """Free the figure and the computed objects; they come back when asked for."""
        self._state = self._canvas = self._drawn = None

    def _home(self) -> Values:
        return self.opening | {name: self.values[name] for name in self.kept}

    def _go(self, values: Values) -> None:
        with style.DRAWING:
            results = self._results_at(values)
            self._state = self._state_at(values, results)
            self.values, self.wanted, self.results = values, values, results
            self._refresh()

    def _refresh(self, moved: str | None = None) -> None:
        for callback in self._observers:
            callback()
        for shown in self.views:
            shown.refresh(moved)

    def _showing(self, state: S) -> Canvas[S]:
        drawn, self._drawn = self._drawn, None  # an update that fails leaves it half drawn
        if self._canvas is None:
            self._canvas = Canvas(self.drawing, state)
        elif drawn is not state:
            self._canvas.show(state)
        self._drawn = state
        return self._canvas

    def resolve(self, present: Values, asked: Values | None = None) -> Values:
        """Check what is asked for, and let the other controls follow, in the declared order."""
        asked = asked or {}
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
            name: self.results[name] if moved.issubset(task.ignores) else None
            for name, task in self.tasks.items()
        }

    def _state_at(self, values: Values, results: Values) -> S:
        with _alone():
            computed = self.compute(**values)
        untyped = isinstance(computed, Mapping)
        state = cast(S, State() if untyped else copy.copy(computed))
        vars(state).update(values | dict(cast(Values, computed) if untyped else vars(computed)))
        vars(state).update(results)
        return state

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, object]]:
        """The live widget, and a picture for wherever there is no kernel."""
        with style.DRAWING:
            return view.View(self).output()

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={brief(value)}" for name, value in self.values.items())
        return f"<Explorer {self.name}: {values}>"


def explorer(make: Callable[..., Explorer[S]]) -> Callable[..., Explorer[S]]:
    """Enter a lesson's explorer in the catalogue, where the tests and the benchmark find it.

    Keywords that `make` does not take choose the opening position: `matrices(m=20)`.
    """
    name = f"{make.__module__.rpartition('.')[2]}.{make.__name__}"
    own = inspect.signature(make).parameters

    @functools.wraps(make)
    def opened(*args: object, **keywords: object) -> Explorer[S]:
        made = make(*args, **{k: v for k, v in keywords.items() if k in own})
        made.name = name
        made.set(**{k: v for k, v in keywords.items() if k not in own})
        made.opening = made.values
        return made

    if make.__module__.startswith(f"{LESSONS}."):
        REGISTRY[name] = opened
    return opened


def catalogue() -> dict[str, Callable[..., Explorer]]:
    """Every explorer of the course, by a name such as "theorem4.matrices"."""
    for found in pkgutil.iter_modules(importlib.import_module(LESSONS).__path__):
        importlib.import_module(f"{LESSONS}.{found.name}")
    return dict(sorted(REGISTRY.items()))
