"""Shared parts of figures. Each is built once on a panel, and `show` then moves it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.patches import Polygon, Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from kernelviz.figures import style
from kernelviz.figures.lines import stems
from kernelviz.figures.pieces.heatmap import Heatmap
from kernelviz.figures.pieces.label import Label
from kernelviz.figures.pieces.touch import Handle, Pickable
from kernelviz.figures.style import Role, number, thick
from kernelviz.proofs.ledger.checks import Check

__all__ = [
    "Bars",
    "Condition",
    "Curve",
    "FittedPoints",
    "Handle",
    "Heatmap",
    "Inequality",
    "Label",
    "Pickable",
    "Points",
    "Readout",
    "Spectrum",
    "legend",
    "log_axis",
    "number_cells",
    "panels",
    "stepped",
]

Ends = tuple[float, float]


def stepped(value: float) -> float:
    """The next of 1, 2, 5, 10, … at or above `value` > 0: an axis limit that seldom changes."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(k * decade for k in (1, 2, 5, 10) if k * decade >= value)


def log_axis(ax: Axes, which: str, low: float, high: float) -> None:
    """Make the "x" or "y" axis logarithmic and fixed, with plain labels at the decades."""
    ax.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis = ax.xaxis if which == "x" else ax.yaxis
    axis.set_major_formatter(FuncFormatter(lambda value, _: _decade(value)))
    axis.set_minor_locator(NullLocator())


def _decade(value: float) -> str:
    power = round(math.log10(value))
    far_decade = abs(power) > 3 and math.isclose(value, 10.0**power)
    return f"10{style.superscript(power)}" if far_decade else f"{value:g}"


def legend(ax: Axes, below: float = 0.02, columns: int = 2) -> None:
    """A legend `below` the panel, in panel heights. There it hides nothing and is drawn once."""
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, -below),
        ncols=columns,
        borderaxespad=0,
        columnspacing=1,
        handletextpad=0.4,
    )


def panels(
    figure: Figure, cell: SubplotSpec, rows: int, columns: int, **spacing: Any
) -> list[Axes]:
    """Divide the grid cell `cell` into panels, in reading order."""
    grid = cell.subgridspec(rows, columns, **spacing)
    return [figure.add_subplot(grid[k]) for k in range(rows * columns)]


def number_cells(ax: Axes, rows: int, columns: int) -> None:
    """Number the rows and columns of a small `Heatmap`, from 1."""
    for axis, count in ((ax.xaxis, columns), (ax.yaxis, rows)):
        axis.set_ticks((np.arange(count) + 0.5) / count, [str(k + 1) for k in range(count)])
    ax.tick_params(length=0)


class Readout:
    """Text that changes, in a panel of its own. Plain Unicode draws far faster than mathtext."""

    def __init__(self, ax: Axes, x: float = 0.5, y: float = 0.5, **look: Any) -> None:
        look = {"ha": "center", "va": "center", "transform": ax.transAxes} | look
        self.text = Label(ax, x, y, **look)

    @classmethod
    def strip(cls, figure: Figure, cell: SubplotSpec, **look: Any) -> "Readout":
        """A readout in the grid cell `cell`, with no frame."""
        ax = figure.add_subplot(cell)
        ax.set_axis_off()
        return cls(ax, **look)

    @classmethod
    def title(cls, ax: Axes, centred: bool = False) -> "Readout":
        """A title that changes, above a panel: at its left, or `centred`."""
        ax.set_title("Hg", alpha=0)  # keeps the room
        above = offset_copy(
            ax.transAxes, ax.get_figure(root=True), y=0.6 * rcParams["font.size"], units="points"
        )
        x, ha = (0.5, "center") if centred else (0, "left")
        return cls(ax, x, 1, transform=above, ha=ha, va="baseline", weight="bold")

    def show(self, text: str) -> None:
        self.text.show(text)


class Points:
    """Points in the plane, and the landmarks among them."""

    def __init__(self, ax: Axes, xlim: Ends, ylim: Ends, title: str = "") -> None:
        ax.set(title=title, xlim=xlim, ylim=ylim, xticks=[], yticks=[], aspect="equal")
        ax.spines[:].set_visible(True)
        (self._points,) = ax.plot([], [], **style.DATA.dots, ms=thick(5), mew=0, label="points")
        (self._landmarks,) = ax.plot(
            [], [], **style.NYSTROM.dots, ms=thick(3.2), mec="white", mew=0.3, label="landmarks"
        )

    def show(self, X: np.ndarray, landmarks: np.ndarray | None = None) -> None:
        """`X` is N×2 and `landmarks` m×2."""
        self._points.set_data(*X.T)
        self._landmarks.set_data(*(X[:0] if landmarks is None else landmarks).T)


class FittedPoints(Points):
    """Points that always fill their panel, with a ruler to show the scale. It costs no redraw."""

    def __init__(self, ax: Axes, title: str = "", ruler: float = 1.0, label: str = "σ") -> None:
        super().__init__(ax, (-1, 1), (-1, 1), title)
        self._length, self._middle, self._reach = ruler, np.zeros(2), 1.0
        (self._ruler,) = ax.plot([], [], color=style.MUTED, lw=thick(1), marker="|", ms=thick(4))
        ax.text(-0.83, -0.89, label, ha="right", va="center", size="small", color=style.MUTED)

    def show(
        self, X: np.ndarray, landmarks: np.ndarray | None = None, around: np.ndarray | None = None
    ) -> None:
        """The window fits X, or the points `around`: it must not follow what is being dragged."""
        fitted = X if around is None else around
        low, high = fitted.min(0), fitted.max(0)
        self._middle, self._reach = (low + high) / 2, 0.54 * max(*(high - low), 2 * self._length)
        super().show(self.placed(X), None if landmarks is None else self.placed(landmarks))
        self._ruler.set_data([-0.78, -0.78 + self._length / self._reach], [-0.89, -0.89])

    def placed(self, X: np.ndarray) -> np.ndarray:
        """Where points now lie, in the panel's own coordinates."""
        return (X - self._middle) / self._reach


class Spectrum:
    """The first `count` eigenvalues, with the top r filled and the gap below them shaded."""

    def __init__(self, ax: Axes, count: int, top: float, title: str = "") -> None:
        ax.set(title=title, xlim=(0.4, count + 0.6), ylim=(-0.03 * top, top))
        ax.xaxis.set_major_locator(MaxNLocator(10, integer=True))
        self._gap = Rectangle((0.4, 0), count + 0.2, 0, color=style.GAP.color, alpha=0.18, lw=0)
        ax.add_patch(self._gap)
        (self._stems,) = ax.plot([], [], color=style.DATA.color, lw=thick(1))
        (self._kept,) = ax.plot([], [], **style.EXACT.dots, ms=thick(6), label="top r")
        (self._rest,) = ax.plot([], [], **style.EXACT.dots, ms=thick(6), mfc="w", label="the rest")
        self._label = Label(ax, count + 0.4, 0, ha="right", va="center", weight="bold")

    def show(self, values: np.ndarray, r: int) -> None:
        """`values` descend, and there are more than r of them."""
        index = np.arange(1, len(values) + 1)
        self._stems.set_data(*stems(index, values))
        self._kept.set_data(index[:r], values[:r])
        self._rest.set_data(index[r:], values[r:])
        self._gap.set(y=values[r], height=values[r - 1] - values[r])
        self._label.set_y((values[r - 1] + values[r]) / 2)
        self._label.show("Δ")


class Bars:
    """Values beside their bounds, as labelled bars, on a log scale or not. Bounds are hatched."""

    def __init__(
        self,
        ax: Axes,
        rows: Sequence[tuple[str, Role]],
        low: float,
        high: float,
        title: str = "",
        log: bool = True,
    ) -> None:
        self._low, self._high = low, high
        if log:
            log_axis(ax, "x", low, high)
        ax.set(title=title, xlim=(low, high), ylim=(len(rows) - 0.4, -0.6))
        ax.set_yticks(range(len(rows)), [label for label, _ in rows])
        ax.tick_params("y", length=0, labelsize="medium", labelcolor=style.INK)
        ax.grid(axis="x")
        self._bars = [self._bar(ax, role) for _, role in rows]
        place: dict[str, Any] = {"transform": ax.get_yaxis_transform(), "va": "center"}
        self._numbers = [Label(ax, 1.03, row, **place) for row in range(len(rows))]
        ax.text(1.03, 0, "8.8×10⁻⁸", alpha=0, **place)  # keeps room for the numbers

    def _bar(self, ax: Axes, role: Role) -> Polygon:
        hollow: dict[str, Any] = {"facecolor": "white", "edgecolor": role.color, "hatch": "////"}
        solid: dict[str, Any] = {"color": role.color}
        look = hollow if role in (style.BOUND, style.PRINTED) else solid
        bar = Polygon([(self._low, 0)], **look)  # a Rectangle takes twice as long to draw
        ax.add_patch(bar)
        return bar

    def show(self, values: Sequence[float | None]) -> None:
        """One value for each row; None where it does not exist."""
        for row, (bar, value) in enumerate(zip(self._bars, values, strict=True)):
            start, end = self._low, min(value or 0, self._high)
            bar.set_visible(end > start)
            bar.set_xy([(start, row - 0.3), (end, row - 0.3), (end, row + 0.3), (start, row + 0.3)])
            self._numbers[row].show(number(value))


class Condition:
    """The two sides of a hypothesis `large` > `small`, under whether it is met."""

    def __init__(self, ax: Axes, large: str, small: str, centred: bool = True) -> None:
        self._bars = Bars(ax, [(large, style.GAP), (small, style.NYSTROM)], 0, 1, log=False)
        self._title, self._name = Readout.title(ax, centred), f"{large} > {small}"

    def show(self, large: float, small: float, met: bool) -> str:
        """Show both sides, and return the outcome in words, for the alt text."""
        self._bars.show([large, small])
        self._title.show(f"{self._name}: {'✓ met' if met else '✗ not met'}")
        return f"The hypothesis {self._name} is {'met' if met else 'not met'}"


class Inequality:
    """The two sides of a check, under its name and its verdict."""

    def __init__(
        self, ax: Axes, name: str, sides: tuple[str, str], low: float = 1e-4, high: float = 10
    ) -> None:
        self._bars = Bars(ax, [(sides[0], style.NYSTROM), (sides[1], style.BOUND)], low, high)
        self._title, self._name, self._sides = Readout.title(ax, centred=True), name, sides

    def show(self, check: Check) -> str:
        """Show `check`, and return it in words, for the alt text."""
        self._bars.show([check.lhs, check.rhs])
        self._title.show(f"{self._name}: {check.verdict.marked}")
        bound = "no bound" if check.rhs is None else f"a bound of {number(check.rhs)}"
        return f"{self._name}: {check.verdict}, with {number(check.lhs)} against {bound}"


class Curve:
    """A line in its role's look, with an optional band around it."""

    def __init__(
        self, ax: Axes, role: Role, label: str | None = None, markers: bool = False, **look: Any
    ) -> None:
        self._band = Polygon(np.empty((0, 2)), color=role.color, alpha=0.18, lw=0)
        ax.add_artist(self._band)
        (self.line,) = ax.plot([], [], label=label, **(role.both if markers else role.line) | look)

    def show(
        self, x: ArrayLike, y: ArrayLike, band: tuple[ArrayLike, ArrayLike] | None = None
    ) -> None:
        """`band` is the lower and the upper edge, at the same x."""
        self.line.set_data(x, y)
        self._band.set_visible(band is not None)
        if band is not None:
            lower, upper = (np.column_stack([x, edge]) for edge in band)
            self._band.set_xy(np.vstack([lower, upper[::-1]]))
