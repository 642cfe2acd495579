"""The parts of a figure that answer a pointer. They draw nothing: the browser shows them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

Place = Callable[..., ArrayLike]  # from the numbers of a handle to its (x, y) on the panel


class Touchable(Artist):
    """Lies on a panel, and answers while it is visible."""

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self.set_in_layout(False)
        ax.add_artist(self)


class Handle(Touchable):
    """A ring that the reader drags, to move the control named `control`.

    For a slider, `at(value)` is its place on the panel, so it can run along any curve. For a
    `Point`, or a pair of sliders' names, `at(x, y)` is, and by default that is (x, y) itself.
    It keeps inside its panel.
    """

    def __init__(
        self, ax: Axes, control: str | tuple[str, str], label: str, at: Place = lambda *xy: xy
    ) -> None:
        super().__init__(ax)
        self.controls = (control,) if isinstance(control, str) else control
        self.label, self.at = label, at

    def show(self, at: Place) -> None:
        """For a handle whose track depends on the state."""
        self.at = at


class Pickable(Touchable):
    """Points that a click adds to the `Picks` control named `control`, or takes out of it."""

    def __init__(self, ax: Axes, control: str, label: str) -> None:
        super().__init__(ax)
        self.control, self.label, self.points = control, label, np.empty((0, 2))

    def show(self, points: np.ndarray) -> None:
        """`points` is N×2, in the panel's coordinates."""
        self.points = points


class Entry(NamedTuple):
    """What pointing at a cell shows: words, and marks at these pixels of the figure."""

    words: str
    marks: np.ndarray


class Pointable(Touchable):
    """A panel of cells, each of which says what it holds."""

    answers = True

    def cells(self) -> tuple[int, int] | None:
        """How many rows and columns fill the panel, if any do."""
        raise NotImplementedError

    def entry(self, row: int, column: int) -> Entry | None:
        """What this cell holds, if anything."""
        raise NotImplementedError
