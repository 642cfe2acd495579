"""Testing a conjecture: the ratios that data gives, and a counterexample that moves."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import Update, drawing, still
from kernelviz.figures.pieces import Curve, Readout, stepped
from kernelviz.figures.style import number, thick
from kernelviz.proofs.ledger.checks import Verdict


@still(height=230)
def ratios(figure: Figure, kinds: Mapping[str, Sequence[float]]) -> str:
    """A row of dots for each kind of data: left side over right side, on each case."""
    ax, rng = figure.subplots(), np.random.default_rng(0)
    for row, values in enumerate(map(np.asarray, kinds.values())):
        height, above = row + rng.uniform(-0.25, 0.25, len(values)), values > 1
        ax.plot(values[~above], height[~above], **style.NYSTROM.dots, ms=thick(3), alpha=0.6)
        ax.plot(values[above], height[above], **style.PRINTED.dots, ms=thick(5), mew=0)
    ax.axvline(1, color=style.INK, lw=thick(1))
    for words, side in (("the claim holds  ", "right"), ("  it fails", "left")):
        ax.text(1, 1.02, words, ha=side, weight="bold", transform=ax.get_xaxis_transform())
    ax.set(xlabel="left side / right side", ylim=(len(kinds) - 0.5, -0.5))
    ax.set_yticks(range(len(kinds)), list(kinds))
    ax.tick_params("y", length=0, labelsize="medium", labelcolor=style.INK)
    counts = (f"{kind}: {sum(v > 1 for v in vs)} of {len(vs)}" for kind, vs in kinds.items())
    return (
        f"The ratio of the claim's two sides on many cases. Above 1 are, for {'; '.join(counts)}."
    )


class Stretches:
    """The parts of the horizontal axis on which something is true, shaded."""

    def __init__(self, ax: Axes, label: str, **look: Any) -> None:
        look |= {"transform": ax.get_xaxis_transform(), "lw": 0, "label": label}
        self._shape = Polygon(np.zeros((1, 2)), **look)
        ax.add_patch(self._shape)

    def show(self, x: np.ndarray, marked: np.ndarray) -> None:
        edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
        self._shape.set_xy(np.column_stack([edges.repeat(2), np.pad(np.repeat(marked, 2), 1)]))


class Stacks:
    """Points by their first coordinate, piled up where they coincide."""

    def __init__(self, ax: Axes) -> None:
        ax.set(yticks=[], ylim=(-0.2, 1.15))
        ax.spines["left"].set_visible(False)
        (self._plain,) = ax.plot([], [], **style.EXACT.dots, ms=thick(8), mfc="w", label="point")
        (self._landmarks,) = ax.plot([], [], **style.NYSTROM.dots, ms=thick(7), label="landmark")

    def show(self, x: np.ndarray, landmarks: np.ndarray, spacing: float) -> None:
        level = spacing * np.tril(np.isclose(x[:, None], x), -1).sum(axis=1)
        chosen = np.isin(np.arange(len(x)), landmarks)
        self._plain.set_data(x[~chosen], level[~chosen])
        self._landmarks.set_data(x[chosen], level[chosen])


@drawing(height=380)
def mend(figure: Figure) -> Update:
    """The points; and under them the claim's excess, wherever the moving points may go."""
    top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=(1, 2.3))
    stacks, title = Stacks(top), Readout.title(top)
    fails = Stretches(bottom, "fails", facecolor="#fbe6d6", edgecolor="#eab08a", hatch="//")
    silent = Stretches(bottom, "does not apply", facecolor=style.FAINT)
    bottom.plot([0, 1], [0, 0], **style.BOUND.line, transform=bottom.get_yaxis_transform())
    curve = Curve(bottom, style.EXACT)
    cursors = [ax.axvline(0, color=style.MUTED, lw=thick(1), zorder=1.5) for ax in (top, bottom)]
    (dot,) = bottom.plot([], [], **style.EXACT.dots, ms=thick(8))
    bottom.set(xlabel="where the moving points are", ylabel="left − right")
    for ax in (top, bottom):
        ax.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), fontsize="medium")

    def update(state: Any) -> str:
        found, x, now = state.found, state.places, state.balance
        reach = 1.1 * stepped(state.reach)
        room = 0.012 * (x[-1] - x[0])  # for a marker at either end
        bottom.set(xlim=(x[0] - room, x[-1] + room), ylim=(-reach, reach))
        tallest = np.unique(found.X[:, 0], return_counts=True)[1].max()
        stacks.show(state.X[:, 0], found.landmarks, 1 / max(tallest, 3))
        fine = np.linspace(x[0], x[-1], 10 * len(x))
        beyond = np.interp(fine, x, [m.excess - m.error if m else np.nan for m in state.balances])
        fails.show(fine, beyond > 0)
        silent.show(fine, np.isnan(beyond))
        curve.show(x, [m.excess if m else np.nan for m in state.balances])
        dot.set_data([state.place], [now.excess if now else np.nan])
        for cursor in cursors:
            cursor.set_xdata([state.place] * 2)
        title.show(words := f"{found.claim}:  {_verdict(now)}")
        return (
            f"{len(state.X)} points on a line, with {state.moving} moved by {number(state.shift)}. "
            f"Below is the claim's left side minus its right, for every such move. {words}."
        )

    return update


def _verdict(balance: Any) -> str:
    if balance is None:
        return "○ does not apply"
    lhs, rhs = (number(0.0 if abs(side) <= balance.error else side) for side in balance[:2])
    verdict = Verdict.FAILS if balance.violated else Verdict.HOLDS
    return f"{verdict.marked}, with left {lhs} and right {rhs}"
