"""Testing a conjecture: the ratios that data gives, and a counterexample that moves."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import offset_copy

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.canvas.picture import Drawing
from kernelviz.figures.pieces import Curve, Handle, Label, Readout, stepped
from kernelviz.figures.style import number, thick
from kernelviz.inputs import Array, Rows
from kernelviz.words import counted

TALLEST = 6  # a higher pile is drawn this high, beside its count


@still(height=230)
def ratios(figure: Figure, kinds: Mapping[str, Sequence[float]]) -> str:
    """A row of dots for each kind of data: left side over right side, on each case."""
    ax, rng = figure.subplots(), np.random.default_rng(0)
    for row, values in enumerate(map(np.asarray, kinds.values())):
        height, above = row + rng.uniform(-0.25, 0.25, len(values)), values > 1
        ax.plot(values[~above], height[~above], **style.NYSTROM.dots, ms=thick(3), alpha=0.6)
        ax.plot(values[above], height[above], **style.PRINTED.dots, ms=thick(5), mew=0)
    ax.axvline(1, color=style.INK, lw=thick(1))
    for words, side, away in (("the claim holds", "right", -8), ("it fails", "left", 8)):
        beside = offset_copy(ax.get_xaxis_transform(), figure, x=away, units="points")
        ax.text(1, 1.02, words, ha=side, weight="bold", transform=beside)
    ax.set(xlabel="left side / right side", ylim=(len(kinds) - 0.5, -0.5))
    ax.set_yticks(range(len(kinds)), list(kinds))
    ax.tick_params("y", length=0, labelsize="medium", labelcolor=style.INK)
    counts = (f"{kind}: {sum(v > 1 for v in vs)} of {len(vs)}" for kind, vs in kinds.items())
    return (
        f"The ratio of the claim's two sides on many cases. Above 1 are, for {'; '.join(counts)}."
    )


class Stretches:
    """The parts of the horizontal axis on which something is true, shaded."""

    def __init__(
        self, ax: Axes, label: str, facecolor: str, edgecolor: str = "none", hatch: str = ""
    ) -> None:
        self._shape = Polygon(
            np.zeros((1, 2)),
            transform=ax.get_xaxis_transform(),
            lw=0,
            label=label,
            facecolor=facecolor,
            edgecolor=edgecolor,
            hatch=hatch,
        )
        ax.add_patch(self._shape)

    @classmethod
    def failing(cls, ax: Axes) -> Self:
        """In the look of the places where a claim fails."""
        return cls(ax, "fails", "#fbe6d6", "#eab08a", "//")

    def show(self, x: np.ndarray, marked: np.ndarray) -> None:
        """`x` ascends, and each marked one is shaded halfway to its neighbours."""
        edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
        turns = np.flatnonzero(np.diff(np.pad(marked, 1)))
        corners = np.column_stack([edges[turns].repeat(2), np.resize([0, 1, 1, 0], 2 * len(turns))])
        self._shape.set_xy(corners if len(turns) else np.zeros((1, 2)))


class Stacks(NamedTuple):
    """The distinct places of the points; how many points, and how many landmarks, each holds."""

    places: Array
    points: Rows
    landmarks: Rows


class Mend(State):
    """The points named `moving` have gone from `home` by `shift`, along the first axis.

    For each of the `places` to which they could go, `excesses` holds the claim's left side minus
    its right, and `beyond` that less its error; both are NaN where the claim does not apply.
    """

    claim: str
    verdict: str
    sites: Stacks
    moving: str
    home: Array
    shift: float
    excess: float
    places: Array
    excesses: Array
    beyond: Array
    reach: float
    centre: Array


def _markers(ax: Axes, point_size: float) -> list[Line2D]:
    return [
        *ax.plot([], [], **style.EXACT.dots, ms=thick(point_size), mfc="w", label="point"),
        *ax.plot([], [], **style.NYSTROM.dots, ms=thick(6.5), label="landmark"),
    ]


def _show_counts(labels: list[Label], counts: Sequence[tuple[float, float, str]]) -> None:
    for label, (x, y, text) in zip_longest(labels, counts, fillvalue=(0, 0, "")):
        assert isinstance(label, Label)
        label.set_position((x, y))
        label.show(text)


class Piles:
    """Points on a line. Each place has its points piled above the line, its landmarks below."""

    def __init__(self, ax: Axes, most_sites: int) -> None:
        ax.set(yticks=[], ylim=(-1.05, 1.05))
        ax.spines[["left", "bottom"]].set_visible(False)
        ax.tick_params("x", length=0)
        ax.axhline(0, color=style.MUTED, lw=thick(0.8), zorder=1)
        self._markers = _markers(ax, 8)
        self._counts = [Label(ax, 0, 0, size="small", va="center") for _ in range(2 * most_sites)]
        self._handle = Handle(ax, "shift", "Drag the chosen points along the line")

    def show(self, state: Mend) -> None:
        (x,), counts = state.sites.places.T, []
        piles = state.sites.points, state.sites.landmarks
        step = 1 / (min(max(*map(max, piles), 3), TALLEST) + 0.2)
        for marker, pile, up in zip(self._markers, piles, (step, -step), strict=True):
            drawn = np.minimum(pile, TALLEST)
            levels = np.concatenate([np.arange(height) for height in drawn])
            marker.set_data(x.repeat(drawn), up * (levels + 0.7))
            tall = zip(x[pile > TALLEST], pile[pile > TALLEST], strict=True)
            counts += [(place, up * (TALLEST - 0.3), f"\N{EM SPACE}×{n}") for place, n in tall]
        _show_counts(self._counts, counts)
        self._handle.show(at=lambda shift: (state.home[0] + shift, 0.7 * step))


class StacksPanel:
    """Points by their first coordinate and one other, to scale. A count marks those that repeat."""

    def __init__(self, ax: Axes, axis: int, most_sites: int) -> None:
        ax.set(aspect="equal", ylabel=f"x{style.subscript(axis + 1)}")
        self._ax, self._axis, self._markers = ax, axis, _markers(ax, 13)
        self._counts = [Label(ax, 0, 0, size="small", va="center") for _ in range(most_sites)]
        self._handle = Handle(ax, "shift", "Drag the chosen points along the first axis")

    def show(self, state: Mend, height: float) -> None:
        seen, site = np.unique(state.sites.places[:, [0, self._axis]], axis=0, return_inverse=True)
        points, landmarks = (np.bincount(site.ravel(), n).astype(int) for n in state.sites[1:])
        (x, y), middle = seen.T, state.centre[self._axis]
        self._ax.set(xlim=state.places[[0, -1]], ylim=(middle - height / 2, middle + height / 2))
        self._markers[0].set_data(x, y)
        self._markers[1].set_data(x[landmarks > 0], y[landmarks > 0])
        counts = [
            (a, b, "\N{EM SPACE}" + f"○×{n} " * int(n > 1) + f"◆×{m}" * int(m > 1))
            for a, b, n, m in zip(x, y, points, landmarks, strict=True)
        ]
        _show_counts(self._counts, counts)
        self._handle.show(at=lambda shift: (state.home[0] + shift, state.home[self._axis]))


class Excess:
    """The claim's left side minus its right, wherever the moving points may go."""

    def __init__(self, ax: Axes) -> None:
        self._ax, self._fails = ax, Stretches.failing(ax)
        self._silent = Stretches(ax, "does not apply", facecolor=style.FAINT)
        ax.plot([0, 1], [0, 0], **style.BOUND.line, transform=ax.get_yaxis_transform())
        self._curve = Curve(ax, style.EXACT)
        self._cursor = ax.axvline(0, color=style.MUTED, lw=thick(1), zorder=1.5)
        (self._dot,) = ax.plot([], [], **style.EXACT.dots, ms=thick(8))
        ax.set(xlabel="where the moving points are", ylabel="left − right")

    def show(self, state: Mend) -> None:
        x, place, reach = state.places, state.home[0] + state.shift, 1.1 * stepped(state.reach)
        room = 0.012 * (x[-1] - x[0])  # for a marker at either end
        self._ax.set(xlim=(x[0] - room, x[-1] + room), ylim=(-reach, reach))
        fine = np.linspace(x[0], x[-1], 10 * len(x))
        beyond = np.interp(fine, x, state.beyond)
        self._fails.show(fine, beyond > 0)
        self._silent.show(fine, np.isnan(beyond))
        self._curve.show(x, state.excesses)
        self._dot.set_data([place], [state.excess])
        self._cursor.set_xdata([place, place])


def _alt(state: Mend) -> str:
    d, points = len(state.home), counted(int(state.sites.points.sum()), "point")
    return (
        f"{points} {'on a line' if d == 1 else f'in {d} dimensions'}, with {state.moving} moved by "
        f"{number(state.shift)}, and the claim's left side minus its right for every such move. "
        f"{state.claim}: {state.verdict}."
    )


def mend(d: int, most_sites: int) -> Drawing[Mend]:
    """The points of a case in d dimensions, with the claim's excess below or beside them."""

    def on_a_line(figure: Figure) -> Update[Mend]:
        top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=(1, 1.5))
        piles, excess, title = Piles(top, most_sites), Excess(bottom), Readout.title(top)
        for ax in (top, bottom):
            ax.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), fontsize="medium")

        def update(state: Mend) -> str:
            piles.show(state)
            excess.show(state)
            title.show(f"{state.claim}:  {state.verdict}")
            return _alt(state)

        return update

    def in_space(figure: Figure) -> Update[Mend]:
        grid = figure.add_gridspec(d, 2, height_ratios=(0.1, *[1 / (d - 1)] * (d - 1)))
        title = Readout.strip(figure, grid[0, :], weight="bold")
        axes, right = [figure.add_subplot(grid[k, 0]) for k in range(1, d)], grid[1:, 1]
        planes = [StacksPanel(ax, axis, most_sites) for axis, ax in enumerate(axes, start=1)]
        for ax in axes[:-1]:
            ax.tick_params(labelbottom=False)
        axes[-1].set_xlabel("x₁")
        excess = Excess(figure.add_subplot(right))
        figure.legend(*_entries(axes[0], figure.axes[-1]), loc="outside lower center", ncols=4)

        def update(state: Mend) -> str:
            spread = 2.6 * abs(state.sites.places - state.centre)[:, 1:].max()
            for plane in planes:
                plane.show(state, max(spread, 0.55 * np.ptp(state.places) / (d - 1)))
            excess.show(state)
            title.show(f"{state.claim}:  {state.verdict}")
            return _alt(state)

        return update

    return drawing(height=380)(on_a_line if d == 1 else in_space)


def _entries(*axes: Axes) -> tuple[list[Artist], list[str]]:
    pairs = [ax.get_legend_handles_labels() for ax in axes]
    return [h for handles, _ in pairs for h in handles], [t for _, texts in pairs for t in texts]
