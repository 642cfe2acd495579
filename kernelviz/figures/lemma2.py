"""Lemma 2 in pictures: a kernel function and its shadows, as arrows and as curves."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import Update, drawing, still
from kernelviz.figures.lines import cross, stems, traces
from kernelviz.figures.pieces import Bars, Curve, Heatmap, Label, Readout, legend
from kernelviz.figures.style import Role, thick

REACH = 7.5  # the line is drawn from −REACH to REACH
MAX_RANK = 8


class Rug:
    """A panel over the line, with the data and the landmarks along its foot."""

    def __init__(self, ax: Axes, low: float, high: float, named: bool = True) -> None:
        ax.set(xlim=(-REACH, REACH), ylim=(low, high), xticks=range(-6, 7, 2))
        ax.axhline(0, color=style.FAINT, lw=thick(1), zorder=0)
        look: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "linestyle": "none"}
        (self._data,) = ax.plot([], [], color=style.DATA.color, marker="|", ms=thick(6), **look)
        (self._landmarks,) = ax.plot([], [], **style.NYSTROM.dots | look, ms=thick(4), mec="w")
        self._landmarks.set_markeredgewidth(0.3)
        if named:
            self._data.set_label("data")
            self._landmarks.set_label("landmarks")

    def show(self, approx: Any) -> None:
        for marks, points in ((self._data, approx.sample.X), (self._landmarks, approx.points)):
            marks.set_data(points[:, 0], np.full(len(points), 0.04))


def _fixed(value: float, digits: int = 3) -> str:
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def _marker(ax: Axes) -> Any:
    return ax.axvline(0, color=style.MUTED, lw=thick(0.8), zorder=1)


@drawing(height=400)
def shadows(figure: Figure) -> Update:
    """The bump at x with both shadows, the φ̂ₖ that make one of them, and the three lengths."""
    grid = figure.add_gridspec(2, 2, width_ratios=(2.9, 1), height_ratios=(1.9, 1))
    top, bottom = figure.add_subplot(grid[0, 0]), figure.add_subplot(grid[1, 0])
    bump = Curve(top, style.DATA, r"$\kappa(x,\cdot)$", lw=thick(1.2))
    exact = Curve(top, style.EXACT, r"$H_r\,\kappa(x,\cdot)$")
    hat = Curve(top, style.NYSTROM, r"$\hat H_r\,\kappa(x,\cdot)$", lw=thick(2.2))
    rug = Rug(top, -0.32, 1.1)
    top.set(title="The bump at $x$ and its two shadows", yticks=[0, 0.5, 1], xticklabels=[])
    bottom.set(xlim=(-REACH, REACH), ylim=(-1.15, 1.15), xticks=range(-6, 7, 2), yticks=[-1, 0, 1])
    bottom.set_title(r"The $\hat\varphi_k$, each weighted in the shadow by its own height at $x$")
    family = Curve(bottom, style.NYSTROM, linestyle="-", lw=thick(1))
    (heights,) = bottom.plot([], [], "o", color=style.INK, mfc="w", label=r"$\hat\varphi_k(x)$")
    markers = _marker(top), _marker(bottom)
    names = r"$\kappa$", r"$H_r\kappa$", r"$\hat H_r\kappa$"
    rows = list(zip(names, (style.DATA, style.EXACT, style.NYSTROM), strict=True))
    lengths = Bars(figure.add_subplot(grid[0, 1]), rows, 0, 1, "Squared length", log=False)
    key = figure.add_subplot(grid[1, 1])
    key.set_axis_off()
    handles = [*top.get_legend_handles_labels()[0], heights]
    key.legend(handles=handles, loc="center", ncols=2, columnspacing=1).set_in_layout(False)

    def update(state: Any) -> str:
        bump.show(state.grid, state.bump, (np.zeros_like(state.bump), state.bump))
        exact.show(state.grid, state.shadow)
        hat.show(state.grid, state.shadow_hat)
        rug.show(state.approx)
        family.show(*traces(state.grid, state.phi_hat))
        heights.set_data(np.full(state.r, state.x), state.coordinates)
        for marker in markers:
            marker.set_xdata([state.x, state.x])
        lengths.show([1, round(state.kept, 3), round(state.kept_hat, 3)])
        return (
            f"The kernel's bump at x = {_fixed(state.x, 1)}, over three groups of points on a "
            f"line, and its projections for m = {state.m} and r = {state.r}. Of its squared "
            f"length 1, the data's projection keeps {_fixed(state.kept)} and the landmarks' "
            f"keeps {_fixed(state.kept_hat)}. Below are the landmarks' eigenfunctions."
        )

    return update


@drawing(height=350)
def entry(figure: Figure) -> Update:
    """K̂_r with one entry marked, its column on the shadow, and the terms of the inner product."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 1.9, 1))
    matrix = Heatmap(left, norm=Normalize(-1, 1), cmap=style.DIVERGING).colorbar([-1, 0, 1])
    left.set_ylabel(r"row $i$ and column $j$ of $\hat K_r$")
    (crosshair,) = left.plot([], [], color=style.BOUND.color, lw=thick(1.2))
    shadow = Curve(middle, style.NYSTROM, r"$\hat H_r\,\kappa(x_j,\cdot)$", lw=thick(1.4))
    (column,) = middle.plot([], [], "o", color=style.INK, ms=thick(2.5), label="column $j$")
    ring: dict[str, Any] = {"ms": thick(10), "mfc": "none", "mew": thick(2), "label": "its row $i$"}
    (chosen,) = middle.plot([], [], "o", color=style.BOUND.color, **ring)
    rug, marker = Rug(middle, -0.55, 1.2, named=False), _marker(middle)
    name = Label(middle, 0, 1.12, ha="left", va="center", color=style.MUTED)
    legend(middle, below=0.11, columns=3)
    right.set(xlim=(0.4, MAX_RANK + 0.6), ylim=(-0.55, 1.2), xticks=range(1, MAX_RANK + 1))
    right.set(xlabel="$k$", ylabel=r"$\hat\varphi_k(x_i)\,\hat\varphi_k(x_j)$")
    right.axhline(0, color=style.FAINT, lw=thick(1), zorder=0)
    uprights = Curve(right, style.NYSTROM, linestyle="-")
    (tips,) = right.plot([], [], **style.NYSTROM.dots)
    titles = [Readout.title(ax) for ax in (left, middle, right)]

    def update(state: Any) -> str:
        x, K_hat_r = state.approx.sample.X[:, 0], state.approx.K_hat_r
        i, j, ks = state.i - 1, state.j - 1, np.arange(1, state.r + 1)
        down, across = (i + 0.5) / len(x), (j + 0.5) / len(x)
        matrix.show(K_hat_r)
        crosshair.set_data(*cross(across, down))
        shadow.show(state.grid, state.shadow_hat)
        column.set_data(x, K_hat_r[:, j])
        chosen.set_data([x[i]], [K_hat_r[i, j]])
        rug.show(state.approx)
        marker.set_xdata([x[j], x[j]])
        name.set_x(x[j] + 0.15)
        name.show("xⱼ")
        uprights.show(*stems(ks, state.products))
        tips.set_data(ks, state.products)
        words = (
            f"The entry is {_fixed(K_hat_r[i, j], 4)}",
            f"Its column lies on a shadow: {state.lemma.verdict.marked}",
            f"The sum is {_fixed(state.inner_product, 4)}",
        )
        for title, text in zip(titles, words, strict=True):
            title.show(text)
        return (
            f"The Nyström matrix for m = {state.m} and r = {state.r}, with row {state.i} and "
            f"column {state.j} marked; that column as dots over the line; and the products of "
            f"the two points' coordinates. {'. '.join(words)}."
        )

    return update


@still(height=340)
def two_views(
    figure: Figure, points: np.ndarray, arrows: np.ndarray, grid: np.ndarray, curves: np.ndarray
) -> str:
    """κ(x₁,·), κ(x₂,·), H₁κ(x₂,·) and Ĥ₁κ(x₂,·), as the rows of `arrows` and of `curves`."""
    plane, line = figure.subplots(1, 2, width_ratios=(1, 1.75))
    plane.set(title="As arrows", xlim=(-0.1, 1.3), ylim=(-0.17, 0.95), aspect="equal")
    plane.set_axis_off()
    names = [r"$\kappa(x_1,\cdot)$"]
    names += [rf"${H}\kappa(x_2,\cdot)$" for H in ("", "H_1", r"\hat H_1")]
    faint = Role(style.DATA.color, (0, (1, 1.5)), ".")
    roles = faint, style.DATA, style.EXACT, style.NYSTROM
    offsets = (0.12, -0.11), (0, 0.06), (0.24, -0.02), (-0.06, -0.11)
    for tip, curve, role, name, offset in zip(arrows, curves, roles, names, offsets, strict=True):
        plane.plot([0, tip[0]], [0, tip[1]], **role.line, lw=thick(2.4))
        plane.plot(*tip, **role.dots, ms=thick(7))
        plane.text(*tip + offset, name, ha="center")
        line.plot(grid, curve, **role.line, label=name)
    nudges = ([-0.2, 0.2], 0.03), ([0.12, -0.16], -0.09)  # these keep the heights off the curves
    for tip, curve, role, (dx, dy) in zip(arrows[2:], curves[2:], roles[2:], nudges, strict=True):
        plane.plot(*np.transpose([tip, arrows[1]]), color=style.MUTED, lw=thick(0.7), zorder=0)
        _right_angle(plane, tip, arrows[1] - tip)
        heights = np.interp(points, grid, curve)
        line.plot(points, heights, **role.dots, ms=thick(7))
        for x, height in zip(points + dx, heights, strict=True):
            line.text(x, height + dy, f"{height:.2g}", ha="center", weight="bold")
    line.fill_between(grid, curves[1], color=style.DATA.color, alpha=0.18, lw=0)
    line.set(title="As curves", xlim=grid[[0, -1]], ylim=(0, 1.05))
    line.set_xticks(points, ["$x_1$, the landmark", "$x_2$"], size="medium")
    line.legend(loc="upper right", fontsize="medium")
    return (
        "The same four functions twice. On the left the bumps at two points are unit arrows, and "
        "the second drops a perpendicular onto each of two lines. On the right all four are "
        "curves, and the heights of the two shadows at the two points are marked."
    )


def _right_angle(ax: Axes, corner: np.ndarray, towards: np.ndarray) -> None:
    back, up = (0.05 * side / np.hypot(*side) for side in (-corner, towards))
    ax.plot(*(corner + [back, back + up, up]).T, color=style.MUTED, lw=thick(0.7))
