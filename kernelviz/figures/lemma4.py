"""Lemma 4 in pictures: eigenvectors that tilt in a plane and in space, and the iteration."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.lines import Line, traces
from kernelviz.figures.pieces import (
    Condition,
    Curve,
    Handle,
    Inequality,
    Label,
    Readout,
    panels,
)
from kernelviz.figures.style import Role, number, subscript, thick
from kernelviz.inputs import Array
from kernelviz.numerics.perturbation.tilt import Perturbation
from kernelviz.proofs.ledger.checks import Check

SQUEEZES = np.linspace(-0.2, 0.6, 161)
GUESSES = np.linspace(-1.1, 1.1, 89)  # the values of Z at which S is drawn
TURN = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.array([np.cos(TURN), np.sin(TURN)])
CAMERA = np.array([[-0.574, 0.819, 0.0], [-0.346, -0.242, 0.906]])  # from 35° round and 25° up


class Tilted(State):
    """M and E, with Lemma 4's verdicts."""

    gap: float
    pair: Perturbation
    angle: float  # the largest between the two top subspaces, in degrees
    separated: bool
    lemma: Check


class Pushed(Tilted):
    gamma: float
    squeeze: float
    diagonals: Array  # the first diagonal entry of M + E at each of SQUEEZES; the other is minus it
    eigenvalues: Array  # likewise


class Spatial(Tilted):
    r: int
    inner: float
    vectors: Array  # the eigenvectors of M + E, each on the side of M's
    turns: Array  # in degrees


class Iterated(State):
    ratio: float
    S: Array  # at GUESSES
    path: list[float]
    ball: float | None  # 2γ/δ, if the lemma applies
    slope: float  # of S, at its fixed point


class Separation:
    """δ beside 2γ, and whether it is the larger."""

    def __init__(self, ax: Axes) -> None:
        self._condition = Condition(ax, "δ", "2γ")

    def show(self, pair: Perturbation, separated: bool) -> str:
        return self._condition.show(round(pair.delta, 12), 2 * pair.gamma, separated)


class Lemma4Bars:
    """The lemma's hypothesis, and ‖P‖ with its bound."""

    def __init__(self, first: Axes, second: Axes) -> None:
        self._separation = Separation(first)
        self._lemma = Inequality(second, "Lemma 4", (r"$\|P\|_F$", "2γ/δ"), 1e-3, 100)

    def show(self, state: Tilted) -> str:
        hypothesis = self._separation.show(state.pair, state.separated)
        return f"{hypothesis}. {self._lemma.show(state.lemma)}."


def _shade(ax: Axes, label: str | None = None) -> Polygon:
    """A region in the colour of the gap."""
    region = Polygon(np.empty((0, 2)), color=style.GAP.color, alpha=0.18, lw=0, label=label)
    ax.add_patch(region)
    return region


def rays(tips: Array) -> Line:
    """A line from the origin to each column of `tips`."""
    x, y = (np.outer(row, [0, 1, np.nan]).ravel() for row in tips)
    return x, y


class Arrows:
    """Vectors from the origin, each named near its tip: `along` past it, `aside` to its left."""

    def __init__(
        self, ax: Axes, role: Role, names: Sequence[str], along: float, aside: float
    ) -> None:
        self._offset = np.array([[along, -aside], [aside, along]])
        (self._lines,) = ax.plot([], [], **role.both, markevery=(1, 3), ms=thick(6))
        self._labels = [
            ax.text(0, 0, name, ha="center", va="center", color=role.color, in_layout=False)
            for name in names
        ]

    def show(self, tips: np.ndarray) -> None:
        """`tips` has two rows, and a column for each vector."""
        self._lines.set_data(*rays(tips))
        for label, tip in zip(self._labels, tips.T, strict=True):
            label.set_position(tip + self._offset @ tip / max(np.hypot(*tip), 0.05))


class Eigenvectors:
    """The eigenvectors of a 2 × 2 matrix M + E over those of M, and P as a height."""

    def __init__(self, ax: Axes) -> None:
        self._top = 1.3
        ax.set(xlim=(-1.1, 1.22), ylim=(-0.32, self._top), aspect="equal")
        ax.set_axis_off()
        ax.plot(*CIRCLE[:, :37], color=style.FAINT)
        ax.plot([1, 0, 0], [0, 0, 1], **style.EXACT.both, markevery=[0, 2])
        ax.text(1, -0.11, r"$\Phi$", ha="center", va="top")
        ax.text(-0.03, 1.1, r"$\bar\Phi$", ha="right")
        (self._ray,) = ax.plot([], [], color=style.DATA.color, lw=thick(0.8))
        (self._height,) = ax.plot([], [], **style.BOUND.line, lw=thick(2.4))
        self._arrows = Arrows(ax, style.NYSTROM, [r"$\Phi'$", r"$\bar\Phi'$"], -0.2, 0.14)
        self._tilt = Label(ax, -0.1, -0.2, ha="center", va="center", weight="bold")
        self._name = Label(ax, 1.07, 0, va="center", color=style.BOUND.color, weight="bold")

    def show(self, pair: Perturbation) -> str:
        cosine, sine = abs(pair.eigenpairs[1][:, 0])
        self._arrows.show(np.array([[cosine, -sine], [sine, cosine]]))
        tangent = np.inf if pair.P is None else abs(pair.P.item())
        height = min(tangent, self._top)
        self._ray.set_data([0, 1 if tangent <= self._top else self._top / tangent], [0, height])
        self._height.set_data([1, 1], [0, height])
        self._name.set_y(0.45 * height)
        self._name.show("P" if height > 0.2 else "")
        words = "P does not exist" if pair.P is None else f"P = {number(tangent, 2)}"
        self._tilt.show(words)
        return words


@still(height=260)
def tilts(figure: Figure, pairs: Sequence[Perturbation]) -> str:
    """2 × 2 perturbations side by side, each under its gap and its coupling."""
    axes, shown = figure.subplots(1, len(pairs), squeeze=False)[0], []
    for ax, pair in zip(axes, pairs, strict=True):
        title = f"Δ = {number(pair.gap)}, γ = {number(pair.gamma)}"
        ax.set_title(title)
        shown.append(f"{title}: {Eigenvectors(ax).show(pair)}.")
    return "The eigenvectors of M + E, turned from those of M. " + " ".join(shown)


class Sum:
    """M, E and M + E in the plane where (x, y) is the matrix [[x, y], [y, −x]]."""

    def __init__(self, ax: Axes) -> None:
        ax.set(title="The matrices, as points", aspect="equal")
        ax.set(xlim=(-0.66, 0.82), ylim=(-0.17, 0.66))
        ax.set_axis_off()
        ax.axhline(0, color=style.DATA.color, lw=thick(1))
        self._safe = _shade(ax, "δ > 2γ")
        ax.legend(loc="upper left", borderaxespad=0)
        self._ray = Curve(ax, style.DATA, lw=thick(1))
        self._push = Curve(ax, style.NYSTROM, markers=True, markevery=[1], linestyle="-")
        self._start = Curve(ax, style.EXACT, markers=True, markevery=[1], ms=thick(7))
        ax.plot(0, 0, "x", color=style.INK, ms=thick(8), mew=thick(1.6))
        ax.text(-0.02, -0.11, "a tie", ha="right", va="center", color=style.MUTED)
        self._names = [
            Label(ax, 0, 0, ha="center", va="center", weight="bold", color=role.color)
            for role in (style.EXACT, style.NYSTROM, style.NYSTROM)
        ]
        self._handle = Handle(ax, ("squeeze", "gamma"), "Drag M + E")

    def show(self, gap: float, squeeze: float, gamma: float) -> None:
        start, x = gap / 2, gap / 2 - squeeze
        self._handle.show(at=lambda s, y: (start - s, y))
        self._safe.set_xy([(0, 0), (start, start), (gap, 0)])
        self._ray.show([0, x], [0, gamma])
        self._start.show([0, start], [0, 0])
        self._push.show([start, x], [0, gamma])
        places = (
            (start + 0.02, -0.11),
            (x - 0.04, gamma + 0.11),
            ((start + x) / 2 + 0.05, gamma / 2 + 0.04),
        )
        names = "M", "M + E", "E" if max(squeeze, gamma) > 0.14 else ""
        for label, place, name in zip(self._names, places, names, strict=True):
            label.set_position(place)
            label.show(name)


@drawing(height=370)
def plane(figure: Figure) -> Update[Pushed]:
    """A 2 × 2 matrix and its perturbation: the eigenvectors, and the eigenvalues at every s."""
    columns = figure.add_gridspec(1, 2, width_ratios=(5.2, 1), wspace=0.02)
    grid, right = (
        columns[0].subgridspec(2, 1, height_ratios=(2.45, 1)),
        figure.add_subplot(columns[1]),
    )
    left, middle = panels(figure, grid[0], 1, 2, width_ratios=(1.3, 1))
    matrices, vectors, title = Sum(left), Eigenvectors(middle), Readout.title(middle, centred=True)
    right.set(title="Eigenvalues", xlabel="squeeze $s$", xlim=SQUEEZES[[0, -1]], ylim=(-0.9, 0.9))
    right.set(xticks=[0, 0.5], yticks=[-0.5, 0, 0.5])
    diagonal, values = Curve(right, style.DATA, lw=thick(1)), Curve(right, style.NYSTROM)
    now = Curve(right, style.NYSTROM, markers=True, linestyle="none", ms=thick(6))
    verdicts = Lemma4Bars(*panels(figure, grid[1], 1, 2))

    def update(state: Pushed) -> str:
        matrices.show(state.gap, state.squeeze, state.gamma)
        for curve, half in ((diagonal, state.diagonals), (values, state.eigenvalues)):
            curve.show(*traces(SQUEEZES, np.outer(half, [1, -1])))
        now.show([state.squeeze] * 2, state.pair.eigenpairs[0])
        title.show(f"The eigenvectors turn by {state.angle:.0f}°")
        return (
            f"A 2 × 2 matrix M with a gap of {number(state.gap)}, and M + E, drawn as points. The "
            f"top eigenvector has turned by {state.angle:.0f}°, and {vectors.show(state.pair)}. "
            f"Beside it, the eigenvalues against the squeeze. {verdicts.show(state)}"
        )

    return update


class Subspace:
    """The span of one or two orthonormal vectors in space: a thick line, or a disc."""

    def __init__(self, ax: Axes, role: Role) -> None:
        self._face = Polygon(np.empty((0, 2)), color=role.color, alpha=0.13, lw=0)
        ax.add_patch(self._face)
        (self._rim,) = ax.plot([], [], color=role.color)

    def show(self, basis: np.ndarray) -> None:
        disc = basis.shape[1] == 2
        rim = CAMERA @ basis @ (CIRCLE if disc else [[-1, 1]])
        self._face.set_xy(rim.T)
        self._rim.set_data(*rim)
        self._rim.set(linewidth=thick(1 if disc else 9), alpha=0.7 if disc else 0.25)


@drawing(height=370)
def space(figure: Figure) -> Update[Spatial]:
    """A 3 × 3 matrix: the top subspace before and after, and where the eigenvalues go."""
    grid = figure.add_gridspec(1, 3, width_ratios=(1.3, 0.8, 1.05), wspace=0.04)
    left, middle = figure.add_subplot(grid[0]), figure.add_subplot(grid[1])
    left.set(title="The top subspace, before and after", aspect="equal")
    left.set(xlim=(-1.3, 1.3), ylim=(-1.5, 1.15))
    left.set_axis_off()
    left.plot(*CIRCLE, color=style.FAINT)
    before, after = Subspace(left, style.EXACT), Subspace(left, style.NYSTROM)
    names = [f"φ{subscript(i)}" for i in (1, 2, 3)]
    axes = Arrows(left, style.EXACT, names, 0.06, -0.14)
    arrows = Arrows(left, style.NYSTROM, [f"{name}′" for name in names], 0.1, 0.15)
    captions = Readout(left, 0.5, 0.1, weight="bold"), Readout(left, 0.5, 0.02)
    levels = Levels(middle)
    verdicts = Lemma4Bars(*panels(figure, grid[2], 2, 1, hspace=0.2))

    def update(state: Spatial) -> str:
        before.show(np.eye(3, state.r))
        after.show(state.vectors[:, : state.r])
        axes.show(CAMERA)
        arrows.show(CAMERA @ state.vectors)
        levels.show(state)
        turns = ", ".join(f"{n} by {a:.0f}°" for n, a in zip(names, state.turns, strict=True))
        captions[0].show(f"The subspace tilts by {state.angle:.0f}°")
        captions[1].show(turns)
        return (
            "A sphere with the eigenvectors of a 3 × 3 matrix before and after a perturbation. "
            f"The span of the top {state.r} tilts by {state.angle:.0f}°, and the vectors turn: "
            f"{turns}. Beside it, the eigenvalues. {verdicts.show(state)}"
        )

    return update


class Levels:
    """M's eigenvalues, which can be dragged, joined to those of M + E, with the gap shaded."""

    def __init__(self, ax: Axes) -> None:
        ax.set(title="Eigenvalues", xlim=(-0.35, 1.25), ylim=(-0.35, 1.7))
        ax.set_xticks([0, 1], ["$M$", "$M + E$"], size="medium", color=style.INK)
        self._gap, self._joins = _shade(ax), Curve(ax, style.DATA, lw=thick(1))
        self._ends = [
            Curve(ax, role, markers=True, linestyle="none", ms=thick(6))
            for role in (style.EXACT, style.NYSTROM)
        ]
        self._name = Label(ax, -0.12, 0, ha="right", va="center", weight="bold")
        self._handles = [
            Handle(ax, "gap", "Drag the gap"),
            Handle(ax, "inner", "Drag the inner gap"),
        ]

    def show(self, state: Spatial) -> None:
        old, new, r = state.pair.values, state.pair.eigenpairs[0], state.r
        self._joins.show([0, 1, np.nan] * 3, np.column_stack([old, new, old]).ravel())
        for place, (ends, values) in enumerate(zip(self._ends, (old, new), strict=True)):
            ends.show([place] * 3, values)
        self._gap.set_xy([(0, old[r]), (1, new[r]), (1, new[r - 1]), (0, old[r - 1])])
        self._name.set_y((old[r - 1] + old[r]) / 2)
        self._name.show("Δ")
        self._handles[0].show(at=lambda gap: (0, old[r] + gap))
        self._handles[1].show(at=lambda inner: (0, old[3 - r] + inner))


class Cobweb:
    """A map S, the diagonal, and the staircase of its iterates."""

    def __init__(self, ax: Axes, z: Array, top: float, ball: bool) -> None:
        ax.set(xlim=(z[0], z[-1]), ylim=(-0.08, top), xlabel="$Z$")
        self._z, self._top = z, top
        self._ball = _shade(ax, "|Z| ≤ 2γ/δ" if ball else None)
        ax.plot(z, z, color=style.DATA.color, lw=thick(1), label="the diagonal")
        self._map = Curve(ax, style.EXACT, "$S(Z)$")
        self._path = Curve(
            ax, style.NYSTROM, "iterates, from 0", True, linestyle="-", lw=thick(1.2), markevery=[0]
        )
        ax.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), fontsize="medium")

    def show(self, S: Array, path: Sequence[float], ball: float | None) -> str:
        radius, corners = ball or 0, np.repeat(path, 2)
        self._ball.set_xy([(-radius, -1), (radius, -1), (radius, self._top), (-radius, self._top)])
        self._map.show(self._z, S)
        self._path.show(corners[:-1], corners[1:])
        return (
            "The parabola S(Z) crosses the diagonal at a fixed point. A staircase follows the "
            f"iterates {', '.join(number(value) for value in path[:5])}, and so on."
        )


@still(height=320, width=760)
def cobweb(
    figure: Figure, z: Array, S: Array, path: Sequence[float], ball: float | None = None
) -> str:
    """The values `S` of a map at `z`, the iterates in `path`, and the `ball` that holds them."""
    return Cobweb(figure.subplots(), z, 1.2 * S.max(), ball is not None).show(S, path, ball)


@drawing(height=360)
def iteration(figure: Figure) -> Update[Iterated]:
    """The cobweb of S(Z) = (γ/δ)(1 − Z²), whose parabola can be lifted."""
    ax = figure.subplots()
    web, title = Cobweb(ax, GUESSES, 1.1, ball=True), Readout.title(ax)
    Handle(ax, "ratio", "Lift the parabola", at=lambda ratio: (0, ratio))

    def update(state: Iterated) -> str:
        met = "✗ not met" if state.ball is None else "✓ met"
        slope = f"At the fixed point, the slope of S is {number(state.slope)}"
        title.show(f"δ > 2γ: {met}.  {slope}")
        return f"{web.show(state.S, state.path, state.ball)} {slope}."

    return update
