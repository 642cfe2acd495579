"""The kinds of control: which values each allows, and the widget that shows it.

A limit, or a list of options, may be a function of the controls declared before it:
`Slider("r", 1, lambda v: min(6, v.m), 2)`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from itertools import islice
from numbers import Real
from typing import Any

import ipywidgets
import numpy as np

from kernelviz.explorers.machinery import widgets
from kernelviz.inputs import InputError, as_choice, as_count
from kernelviz.numerics.linalg.blocks import Progress

Limit = float | Callable[[Any], float]

MOST_STOPS = 1000  # that a browser is told of; a control with more is thinned


def tidy(value: Any) -> Any:
    """A float without the rounding errors of a sum of steps, so that a stop has one name."""
    return float(f"{value:.10g}") if isinstance(value, float) else value


def _given(setting: Any, earlier: Any) -> Any:
    return setting(earlier) if callable(setting) else setting


class Control:
    """One named value. `earlier` holds the values of the controls declared before it."""

    label: str
    value: Any
    hidden = False  # then it has no widget, and only a handle in the figure moves it

    def check(self, name: str, value: Any, earlier: Any) -> Any:
        """`value`, if it is allowed."""
        return value

    def follow(self, value: Any, earlier: Any) -> Any:
        """The allowed value nearest to `value`."""
        return value

    def positions(self, earlier: Any, count: int) -> list[Any]:
        """Up to `count` values from one end of the control to the other."""
        return [self.value]

    def stops(self, earlier: Any) -> list[list[float]]:
        """For each number in the value, all that a drag can make it."""
        return []

    def widget(self) -> Any:
        """A new widget for this control."""
        raise NotImplementedError

    def sync(self, widget: Any, value: Any, earlier: Any) -> None:
        """Make the widget show `value`, and the present limits."""
        widget.value = value

    def listen(self, widget: Any, changed: Callable[[Any], None]) -> None:
        """Call `changed(value)` when the reader acts."""
        widget.observe(lambda change: changed(tidy(change.new)), "value")

    def shown(self, value: Any) -> str:
        """The value as a caption."""
        return f"{self.label} = {f'{value:.3g}' if isinstance(value, float) else value}"


@lru_cache(maxsize=64, typed=True)
def _stops(low: float, high: float, step: float, rounded: bool = True) -> tuple[float, ...]:
    count = math.floor((high - low) / step + 1e-9)
    every = range(0, count + 1, math.ceil((count + 1) / MOST_STOPS) or 1)
    return tuple(tidy(round(low + k * step, 12)) if rounded else low + k * step for k in every)


@dataclass
class Slider(Control):
    """From `low` to `high`. It gives whole numbers if `step` is an int, and floats if not."""

    label: str
    low: Limit
    high: Limit
    value: float
    step: float = 1
    _: KW_ONLY
    hidden: bool = False

    def __post_init__(self) -> None:
        if self._whole and not isinstance(self.value, int):
            raise InputError(f"The slider {self.label} opens at a float: give it a float step.")

    @property
    def _whole(self) -> bool:
        return isinstance(self.step, int)

    def limits(self, earlier: Any) -> tuple[Any, Any]:
        """The ends, moved inwards to multiples of a float step."""
        low, high = _given(self.low, earlier), _given(self.high, earlier)
        if self._whole:
            return math.ceil(low), math.floor(high)
        first, last = math.ceil(low / self.step - 1e-9), math.floor(high / self.step + 1e-9)
        return round(first * self.step, 12), round(last * self.step, 12)

    def check(self, name: str, value: Any, earlier: Any) -> Any:
        low, high = self.limits(earlier)
        if self._whole:
            return as_count(value, name, low, high)
        if isinstance(value, bool) or not isinstance(value, Real) or not low <= value <= high:
            raise InputError(f"{name} must be a number from {low:g} to {high:g}; got {value!r}.")
        return float(value)

    def follow(self, value: Any, earlier: Any) -> Any:
        low, high = self.limits(earlier)
        return (int if self._whole else float)(min(max(value, low), high))

    def positions(self, earlier: Any, count: int) -> list[Any]:
        low, high = self.limits(earlier)
        steps = np.unique(np.linspace(0, (high - low) / self.step, count).round())
        return [self.follow(round(low + k * self.step, 12), earlier) for k in steps]

    def stops(self, earlier: Any) -> list[list[float]]:
        return [list(_stops(*self.limits(earlier), self.step))]

    def widget(self) -> Any:
        if self._whole:
            return widgets.IntSlider(description=self.label, step=self.step)
        decimals = len(f"{self.step:.12f}".rstrip("0").split(".")[1])
        return widgets.FloatSlider(
            description=self.label, step=self.step, readout_format=f".{decimals}f"
        )

    def sync(self, widget: Any, value: Any, earlier: Any) -> None:
        if tidy(widget.value) == value:  # or the browser would be sent back to a value it has left
            value = widget.value
        wanted = *map(self._on_track, self.limits(earlier)), value
        if wanted != (widget.min, widget.max, widget.value):
            with widget.hold_sync(), widget.hold_trait_notifications():
                widget.min, widget.max, widget.value = wanted

    def _on_track(self, value: float) -> float:
        return value


@dataclass
class LogSlider(Slider):
    """Positive floats from `low` to `high`, in steps of `step` decades."""

    step: float = 0.1

    @property
    def _whole(self) -> bool:
        return False

    def limits(self, earlier: Any) -> tuple[Any, Any]:
        return _given(self.low, earlier), _given(self.high, earlier)

    def positions(self, earlier: Any, count: int) -> list[Any]:
        return [self.follow(v, earlier) for v in np.geomspace(*self.limits(earlier), count)]

    def stops(self, earlier: Any) -> list[list[float]]:
        low, high = self.limits(earlier)
        powers = _stops(math.log10(low), math.log10(high), self.step, rounded=False)
        return [[tidy(10.0**power) for power in powers]]

    def widget(self) -> Any:
        return widgets.FloatLogSlider(
            description=self.label,
            step=self.step,
            readout_format=".2",  # d3: no trailing zeros
        )

    def _on_track(self, value: float) -> float:
        return math.log10(value)


@dataclass
class Choice(Control):
    """One of `options`, from a drop-down list. It opens at `value`, or else at the first."""

    label: str
    options: Sequence[Any] | Callable[[Any], Sequence[Any]]
    value: Any = None

    def _options(self, earlier: Any) -> list[Any]:
        options = _given(self.options, earlier)
        return options.tolist() if isinstance(options, np.ndarray) else list(options)

    def check(self, name: str, value: Any, earlier: Any) -> Any:
        return as_choice(value, name, self._options(earlier))

    def follow(self, value: Any, earlier: Any) -> Any:
        options = self._options(earlier)
        return value if value in options else options[0]

    def positions(self, earlier: Any, count: int) -> list[Any]:
        options = self._options(earlier)
        return [options[int(k)] for k in np.unique(np.linspace(0, len(options) - 1, count).round())]

    def widget(self) -> Any:
        return widgets.Dropdown(description=self.label)

    def listen(self, widget: Any, changed: Callable[[Any], None]) -> None:
        widget.observe(lambda change: changed(change.new), "value")

    def sync(self, widget: Any, value: Any, earlier: Any) -> None:
        options = tuple(self._options(earlier))
        with widget.hold_sync():
            if widget.options != options:
                widget.options = options
            widget.value = value


@dataclass
class Steps(Choice):
    """A slider over a list of numbers, such as m = 5, 10, 20, 40."""

    _: KW_ONLY
    hidden: bool = False

    def stops(self, earlier: Any) -> list[list[float]]:
        return [[np.asarray(option).item() for option in self._options(earlier)]]

    def follow(self, value: Any, earlier: Any) -> Any:
        options = self._options(earlier)
        return options[0] if value is None else min(options, key=lambda v: abs(v - value))

    def widget(self) -> Any:
        slider = widgets.SelectionSlider(description=self.label, options=[self.value])
        return slider.add_class("kernelviz-steps")  # its number cannot be typed, so is not offered


@dataclass
class Point(Control):
    """A pair of floats (x, y), which a `Handle` drags. `x` and `y` are their limits."""

    label: str
    x: tuple[Limit, Limit]
    y: tuple[Limit, Limit]
    value: tuple[float, float]
    step: float = 0.05
    hidden = True

    @property
    def _sides(self) -> list[Slider]:
        return [Slider(self.label, *ends, 0.0, float(self.step)) for ends in (self.x, self.y)]

    def check(self, name: str, value: Any, earlier: Any) -> Any:
        if not isinstance(value, tuple | list | np.ndarray) or np.shape(value) != (2,):
            raise InputError(f"{name} must be a pair of numbers, (x, y); got {value!r}.")
        sides = zip(self._sides, "xy", value, strict=True)
        return tuple(side.check(f"{name}'s {axis}", v, earlier) for side, axis, v in sides)

    def follow(self, value: Any, earlier: Any) -> Any:
        return tuple(side.follow(v, earlier) for side, v in zip(self._sides, value, strict=True))

    def positions(self, earlier: Any, count: int) -> list[Any]:
        xs, ys = (np.linspace(*side.limits(earlier), count).tolist() for side in self._sides)
        return list(zip(xs, ys, strict=True))

    def stops(self, earlier: Any) -> list[list[float]]:
        return [side.stops(earlier)[0] for side in self._sides]


@dataclass
class Picks(Control):
    """Some of `count` points, as their indices in order. A click on a `Pickable` toggles one.

    At least `least` stay picked.
    """

    label: str
    count: Limit
    value: tuple[int, ...] = ()
    least: int = 0
    hidden = True

    def check(self, name: str, value: Any, earlier: Any) -> Any:
        if not isinstance(value, tuple | list | set | range | np.ndarray):
            raise InputError(f"{name} must be a list of indices; got {value!r}.")
        last = _given(self.count, earlier) - 1
        picked = {as_count(index, f"each index in {name}", 0, last) for index in value}
        if len(picked) < self.least:
            raise InputError(f"{name} must hold at least {self.least}; got {len(picked)}.")
        return tuple(sorted(picked))

    def follow(self, value: Any, earlier: Any) -> Any:
        count = _given(self.count, earlier)
        kept = sorted(index for index in value if index < count)
        spare = (index for index in range(count) if index not in kept)
        return tuple(sorted([*kept, *islice(spare, max(0, self.least - len(kept)))]))

    def positions(self, earlier: Any, count: int) -> list[Any]:
        return [self.follow(self.value, earlier)]

    def toggled(self, value: tuple[int, ...], index: int) -> tuple[int, ...]:
        """`value` after a click on one point."""
        picked = tuple(sorted({*value} ^ {index}))
        return picked if len(picked) >= self.least else value


@dataclass
class Toggle(Control):
    """True or False."""

    label: str
    value: bool = False

    def check(self, name: str, value: Any, earlier: Any) -> Any:
        if not isinstance(value, bool | np.bool_):
            raise InputError(f"{name} must be True or False; got {value!r}.")
        return bool(value)

    def positions(self, earlier: Any, count: int) -> list[Any]:
        return [False, True]

    def widget(self) -> Any:
        return ipywidgets.Checkbox(description=self.label, indent=False)


@dataclass
class NewDraw(Control):
    """A seed, which a button raises by one."""

    label: str = "New draw"
    value: int = 0

    def check(self, name: str, value: Any, earlier: Any) -> Any:
        return as_count(value, name, 0, 2**32 - 1)

    def positions(self, earlier: Any, count: int) -> list[Any]:
        return list(range(self.value, self.value + count))

    def widget(self) -> Any:
        return ipywidgets.Button(description=self.label, icon="random")

    def sync(self, widget: Any, value: Any, earlier: Any) -> None:
        widget.seed = value

    def listen(self, widget: Any, changed: Callable[[Any], None]) -> None:
        widget.on_click(lambda _: changed(widget.seed + 1))


@dataclass
class Text(Control):
    """A line of text, such as a path. It takes effect on Enter."""

    label: str
    value: str = ""
    placeholder: str = ""

    def check(self, name: str, value: Any, earlier: Any) -> Any:
        return str(value)

    def widget(self) -> Any:
        return ipywidgets.Text(
            description=self.label, placeholder=self.placeholder, continuous_update=False
        )


@dataclass
class Upload(Control):
    """A file from the reader's computer, as (name, bytes); None until one is chosen.

    It stays through presets, Reset and a new run of the cell.
    """

    label: str = "Upload"
    value: tuple[str, bytes] | None = None

    def widget(self) -> Any:
        return widgets.FileButton(description=self.label)

    def sync(self, widget: Any, value: Any, earlier: Any) -> None:
        """The browser owns this widget's value."""

    def listen(self, widget: Any, changed: Callable[[Any], None]) -> None:
        widget.received = changed

    def shown(self, value: Any) -> str:
        return f"{self.label} = {value and value[0]}"


@dataclass
class Task:
    """Slow work behind a button: `work(state, progress)`, which loops over `progress(items)`.

    Its result is None until the button is pressed, and again once a control moves, other than
    those that it `ignores`.
    """

    label: str
    work: Callable[[Any, Progress], Any]
    ignores: Sequence[str] = ()
