"""Lemma 4 in pictures: eigenvectors that tilt in a plane and in space, and the iteration."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import Update, drawing, still
from kernelviz.figures.lines import traces
from kernelviz.figures.pieces import Condition, Curve, Inequality, Label, Readout, panels
from kernelviz.figures.style import Role, number, subscript, thick
from kernelviz.numerics.perturbation.tilt import Perturbation

TURN = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.array([np.cos(TURN), np.sin(TURN)])
CAMERA = np.array([[-0.574, 0.819, 0.0], [-0.346, -0.242, 0.906]])  # from 35° round and 25° up


class Separation:
    """δ beside 2γ, and whether it is the larger."""

    def __init__(self, ax: Axes) -> None:
        self._condition = Condition(ax, "δ", "2γ", centred=False)

    def show(self, state: Any) -> str:
        pair = state.pair
        return self._condition.show(round(pair.delta, 12), 2 * pair.gamma, state.separated)


class Verdicts:
    """The lemma's hypothesis, above ‖P‖ and its bound."""

    def __init__(self, figure: Figure, cell: Any) -> None:
        upper, lower = panels(figure, cell, 2, 1, hspace=0.2)
        self._separation = Separation(upper)
        self._lemma = Inequality(lower, "Lemma 4", (r"$\|P\|_F$", "2γ/δ"), 1e-3, 100)

    def show(self, state: Any) -> str:
        return f"{self._separation.show(state)}. {self._lemma.show(state.lemma)}."


class Arrows:
    """Vectors from the origin, each named near its tip: `along` past it, `aside` to its left."""

    def __init__(
        self, ax: Axes, role: Role, names: Sequence[str], along: float, aside: float
    ) -> None:
        self._offset = np.array([[along, -aside], [aside, along]])
        (self._lines,) = ax.plot([], [], **role.both, markevery=(1, 3), ms=thick(6))
        look = {"ha": "center", "va": "center", "color": role.color, "weight": "bold"}
        self._labels = [(Label(ax, 0, 0, **look), name) for name in names]

    def show(self, tips: np.ndarray) -> None:
        """`tips` has two rows, and a column for each vector."""
        self._lines.set_data(*(np.outer(row, [0, 1, np.nan]).ravel() for row in tips))
        for (label, name), tip in zip(self._labels, tips.T, strict=True):
            label.set_position(tip + self._offset @ tip / max(np.hypot(*tip), 0.05))
            label.show(name)


class Plane:
    """The eigenvectors of a 2 × 2 matrix A + E over those of A, and P as a height."""

    def __init__(self, ax: Axes, top: float = 1.3) -> None:
        self._top = top
        ax.set(xlim=(-1.1, 1.22), ylim=(-0.32, top), aspect="equal")
        ax.set_axis_off()
        ax.plot(*CIRCLE[:, :37], color=style.FAINT)
        ax.plot([1, 0, 0], [0, 0, 1], **style.EXACT.both, markevery=[0, 2])
        ax.text(1, -0.11, "X", ha="center", va="top", weight="bold")
        ax.text(-0.03, 1.1, "Y", ha="right", weight="bold")
        (self._ray,) = ax.plot([], [], color=style.DATA.color, lw=thick(0.8))
        (self._height,) = ax.plot([], [], **style.BOUND.line, lw=thick(2.4))
        self._arrows = Arrows(ax, style.NYSTROM, ["X′", "Y′"], -0.2, 0.12)
        self._tilt = Label(ax, 0, -0.2, ha="center", va="center", weight="bold")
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
        shown.append(f"{title}: {Plane(ax).show(pair)}.")
    return "The eigenvectors X′ and Y′ of A + E, turned from A's X and Y. " + " ".join(shown)


@drawing(height=370)
def plane(figure: Figure) -> Update:
    """A 2 × 2 matrix: its eigenvectors now, and its eigenvalues and tilt at every gap."""
    grid = figure.add_gridspec(1, 3, width_ratios=(1.15, 1, 1), wspace=0.03)
    left = figure.add_subplot(grid[0], title="Eigenvectors of $A$ and of $A + E$")
    upper, lower = panels(figure, grid[1], 2, 1)
    vectors = Plane(left, top=1.6)
    upper.set(title="Eigenvalues of $A + E$", xlim=(0, 1), ylim=(-0.7, 0.7), yticks=[-0.5, 0, 0.5])
    lower.set(title="Angle from X to X′", xlabel="gap Δ", xlim=(0, 1), ylim=(-4, 94))
    lower.set_yticks([0, 45, 90], ["0°", "45°", "90°"])
    diagonal = Curve(upper, style.DATA, lw=thick(1))
    values = Curve(upper, style.NYSTROM)
    angle, bound = Curve(lower, style.NYSTROM, "true"), Curve(lower, style.BOUND, "bound")
    lower.legend(loc="upper right", borderaxespad=0, labelspacing=0.2)
    now = [
        Curve(ax, style.NYSTROM, markers=True, linestyle="none", ms=thick(6))
        for ax in (upper, lower)
    ]
    verdicts = Verdicts(figure, grid[2])

    def update(state: Any) -> str:
        for curve, half in ((diagonal, state.diagonals), (values, state.eigenvalues)):
            curve.show(*traces(state.gaps, np.outer(half, [1, -1])))
        angle.show(state.gaps, state.angles)
        bound.show(state.gaps, state.bounds)
        now[0].show([state.gap] * 2, state.pair.eigenpairs[0])
        now[1].show([state.gap], [state.angle])
        return (
            f"A 2 × 2 matrix with a gap of {number(state.gap)}. Its top eigenvector has turned by "
            f"{state.angle:.0f}°, and {vectors.show(state.pair)}. Beside it, the eigenvalues and "
            f"the angle against the gap. {verdicts.show(state)}"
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
def space(figure: Figure) -> Update:
    """A 3 × 3 matrix: the top subspace before and after, and where the eigenvalues go."""
    grid = figure.add_gridspec(1, 3, width_ratios=(1.3, 0.8, 1.05), wspace=0.04)
    left, middle = figure.add_subplot(grid[0]), figure.add_subplot(grid[1])
    left.set(title="The top subspace, before and after", aspect="equal")
    left.set(xlim=(-1.3, 1.3), ylim=(-1.5, 1.15))
    left.set_axis_off()
    left.plot(*CIRCLE, color=style.FAINT)
    before, after = Subspace(left, style.EXACT), Subspace(left, style.NYSTROM)
    names = [f"v{subscript(i)}" for i in (1, 2, 3)]
    axes = Arrows(left, style.EXACT, names, 0.06, -0.14)
    arrows = Arrows(left, style.NYSTROM, [f"{name}′" for name in names], 0.1, 0.15)
    captions = Readout(left, 0.5, 0.1, weight="bold"), Readout(left, 0.5, 0.02)
    levels = Levels(middle)
    verdicts = Verdicts(figure, grid[2])

    def update(state: Any) -> str:
        before.show(np.eye(3, state.r))
        after.show(state.vectors[:, : state.r])
        axes.show(CAMERA)
        arrows.show(CAMERA @ state.vectors)
        levels.show(state.pair)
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
    """A's eigenvalues joined to those of A + E, with the gap of each shaded."""

    def __init__(self, ax: Axes) -> None:
        ax.set(title="Eigenvalues", xlim=(-0.25, 1.25), ylim=(-0.35, 1.7))
        ax.set_xticks([0, 1], ["$A$", "$A + E$"], size="medium", color=style.INK)
        self._gap = Polygon(np.empty((0, 2)), color=style.GAP.color, alpha=0.18, lw=0)
        ax.add_patch(self._gap)
        self._joins = Curve(ax, style.DATA, lw=thick(1))
        look: dict[str, Any] = {"markers": True, "linestyle": "none", "ms": thick(6)}
        self._ends = Curve(ax, style.EXACT, **look), Curve(ax, style.NYSTROM, **look)
        self._name = Label(ax, -0.06, 0, ha="right", va="center", weight="bold")

    def show(self, pair: Perturbation) -> None:
        old, new, r = pair.values, pair.eigenpairs[0], pair.r
        self._joins.show([0, 1, np.nan] * 3, np.column_stack([old, new, old]).ravel())
        for place, (ends, values) in enumerate(zip(self._ends, (old, new), strict=True)):
            ends.show([place] * 3, values)
        self._gap.set_xy([(0, old[r]), (1, new[r]), (1, new[r - 1]), (0, old[r - 1])])
        self._name.set_y((old[r - 1] + old[r]) / 2)
        self._name.show("Δ")


@still(height=320, width=760)
def cobweb(
    figure: Figure, z: np.ndarray, S: np.ndarray, path: Sequence[float], ball: float | None = None
) -> str:
    """The values `S` of a map at `z`, the iterates in `path`, and the `ball` that holds them."""
    ax = figure.subplots()
    ax.set(xlim=(z[0], z[-1]), ylim=(-0.08, 1.2 * S.max()), xlabel="$Z$")
    if ball is not None:
        ax.axvspan(-ball, ball, color=style.GAP.color, alpha=0.12, lw=0, label="|Z| ≤ 2γ/δ")
    ax.plot(z, z, color=style.DATA.color, lw=thick(1), label="the diagonal")
    ax.plot(z, S, **style.EXACT.line, label="$S(Z)$")
    corners = np.repeat(path, 2)
    look: dict[str, Any] = style.NYSTROM.both | {
        "linestyle": "-",
        "lw": thick(1.2),
        "markevery": [0],
    }
    ax.plot(corners[:-1], corners[1:], **look, label="iterates, from 0")
    ax.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), fontsize="medium")
    return (
        "The parabola S(Z) crosses the diagonal at a fixed point. A staircase follows the iterates "
        f"{', '.join(number(value) for value in path[:5])}, and so on."
    )
