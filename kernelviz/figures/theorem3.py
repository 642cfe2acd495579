"""Theorem 3 in pictures: a matrix and an operator that differ only by a change of basis."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import Update, drawing, still
from kernelviz.figures.lemma2 import Rug
from kernelviz.figures.lines import stems
from kernelviz.figures.pieces import Curve, Heatmap, Readout, legend, number_cells
from kernelviz.figures.pieces.heatmap import signed_log
from kernelviz.figures.style import number, thick
from kernelviz.figures.theorem4 import MAX_RANK, SHOWN

FINEST = 1e-4  # a lower curve is not magnified further, so that rounding stays flat


def _signed(ax: Axes, title: str) -> Heatmap:
    return Heatmap(ax, title, signed_log(0.01), style.DIVERGING)


@drawing(height=390)
def routes(figure: Figure) -> Update:
    """The matrix on the left, the operator on the right, and both sets of eigenvalues between."""
    grid = figure.add_gridspec(2, 3, height_ratios=(14, 1), width_ratios=(1, 1.15, 1))
    left, middle, right = (figure.add_subplot(grid[0, column]) for column in range(3))
    matrix = _signed(left, r"The matrix $K_r - \hat K_r$").colorbar([-1, -0.1, 0, 0.1, 1])
    operator = _signed(right, r"The operator $T$").colorbar([-1, -0.1, 0, 0.1, 1])
    left.set_ylabel("a row for each point $x_i$")
    number_cells(right, SHOWN, SHOWN)
    right.set(xticks=[], ylabel=r"a row for each $\varphi_i$ (the first ten)")
    middle.set_yscale("symlog", linthresh=1e-5, linscale=0.7)
    ticks = [-1, -0.01, -1e-4, 0, 1e-4, 0.01, 1]
    middle.set_yticks(ticks, [number(tick) for tick in ticks])
    middle.set_xticks(range(1, MAX_RANK + 1), ["1st", "2nd", "3rd", "4th", "5th", "6th"])
    middle.set(title="Eigenvalues, from each end", xlim=(0.5, MAX_RANK + 0.5), ylim=(-1.5, 1.5))
    middle.minorticks_off()
    middle.grid(axis="y")
    (rings,) = middle.plot(
        [], [], **style.EXACT.dots, ms=thick(11), mfc="none", label=r"of $(K_r - \hat K_r)/N$"
    )
    (dots,) = middle.plot([], [], **style.NYSTROM.dots, label="of $T$")
    legend(middle, below=0.1)
    captions = [Readout.strip(figure, grid[1, column], weight="bold") for column in range(3)]

    def update(state: Any) -> str:
        matrix.show(state.difference)
        corner, T = np.zeros((SHOWN, SHOWN)), state.T[:SHOWN, :SHOWN]
        corner[: len(T), : len(T)] = T
        operator.show(corner)
        places = np.tile(np.arange(1, state.r + 1), 2)
        rings.set_data(places, state.by_matrix.ravel())
        dots.set_data(places, state.by_operator.ravel())
        words = (
            f"norm/N = {abs(state.by_matrix).max():.8f}",
            f"Theorem 3: {state.theorem.verdict.marked}",
            f"norm = {abs(state.by_operator).max():.8f}",
        )
        for caption, text in zip(captions, words, strict=True):
            caption.show(text)
        return (
            f"For m = {state.m}, r = {state.r} and Δ = {number(state.gap)}: the error as a large "
            "matrix and as an operator. Between them are the eigenvalues of the first over N, as "
            f"rings, and of the second, as diamonds. The matrix has {words[0]}; the operator has "
            f"{words[2]}. {words[1]}."
        )

    return update


@drawing(height=400)
def attaining(figure: Figure) -> Update:
    """u and g; the shadows of L_N^½ g; and their difference, beside what the matrix does to u."""
    (vector, shadows), (function, moved) = figure.subplots(2, 2, sharex=True)
    ranges = {vector: (-1.3, 1.1), function: (-1, 1.1), shadows: (-0.45, 0.65), moved: (-1.3, 1.1)}
    rugs = [Rug(ax, *limits, named=False) for ax, limits in ranges.items()]
    vector.set_yticks([0])
    moved.set_yticks([0])
    vector.set_title("1. A unit vector $u$, entry by entry", loc="left")
    function.set_title("2. Its unit function $g$", loc="left")
    shadows.set_title(r"3. The two shadows of $w = L_N^{1/2} g$", loc="left")
    moved.set_title("4. Their difference, magnified", loc="left")
    uprights = Curve(vector, style.EXACT, lw=thick(0.7))
    g = Curve(function, style.EXACT)
    w = Curve(shadows, style.DATA, "$w$", lw=thick(1.2))
    exact = Curve(shadows, style.EXACT, "$H_r w$")
    hat = Curve(shadows, style.NYSTROM, r"$\hat H_r w$")
    difference = Curve(moved, style.BOUND, r"$\Delta H\,w$")
    (image,) = moved.plot(
        [], [], **style.EXACT.dots, ms=thick(2.5), label=r"$(K_r - \hat K_r)\,u/\sqrt{N}$"
    )
    for ax in (shadows, moved):
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.78), handlelength=1.8)
    gains = [Readout(moved, 1.04, y, ha="left", size="small") for y in (0.16, 0.02)]
    moved.text(1.04, 0.3, "Stretch", transform=moved.transAxes, va="center", weight="bold")
    moved.text(1.04, 0, "0.00000 by operator", transform=moved.transAxes, alpha=0)  # keeps room

    def update(state: Any) -> str:
        x = state.approx.sample.X[:, 0]
        for rug in rugs:
            rug.show(state.approx)
        uprights.show(*stems(x, state.u / abs(state.u).max()))
        g.show(state.grid, state.curve)
        w.show(state.grid, state.damped, (np.zeros_like(state.damped), state.damped))
        exact.show(state.grid, state.shadow)
        hat.show(state.grid, state.shadow_hat)
        unit = max(abs(state.moved).max(), FINEST)
        difference.show(state.grid, state.moved / unit)
        image.set_data(x, state.image / unit)
        words = f"{state.by_matrix:.5f} by matrix", f"{state.by_operator:.5f} by operator"
        for gain, text in zip(gains, words, strict=True):
            gain.show(text)
        return (
            f"For m = {state.m}, r = {state.r} and g = {state.g}: a unit vector, its function g, "
            "the two projections of that function after damping, and their difference as a "
            "curve, on which lie the entries of the matrix error times the vector. The stretch "
            f"is {words[0]} and {words[1]}."
        )

    return update


@still(height=330)
def ellipses(figure: Figure, matrix: np.ndarray, operator: np.ndarray) -> str:
    """What two 2 × 2 matrices make of the unit circle: (K_r − K̂_r)/N, and T in the basis φⱼ."""
    angles = np.linspace(0, 2 * np.pi, 361)
    circle = np.array([np.cos(angles), np.sin(angles)])
    panels = (
        (matrix, r"$(K_1 - \hat K_1)\,u\,/\,N$ for unit vectors $u$", "entry {}", style.EXACT),
        (operator, "$Tg$ for unit functions $g$", r"along $\varphi_{}$", style.NYSTROM),
    )
    reaches = []
    for ax, (M, title, axis, role) in zip(figure.subplots(1, 2), panels, strict=True):
        image = M @ circle
        tip = image[:, :180][:, np.hypot(*image[:, :180]).argmax()]
        reaches.append(number(reach := float(np.hypot(*tip))))
        ax.fill(*image, color=style.FAINT, lw=0)
        ax.plot(*image, **role.line)
        ax.plot([0, tip[0]], [0, tip[1]], **role.both, markevery=[1], ms=thick(7))
        ax.text(*tip * [1.4, 1.2], reaches[-1], ha="center", va="center", weight="bold")
        ax.set(title=title, xticks=[], yticks=[], aspect="equal")
        ax.set(xlim=(-1.9 * reach, 1.9 * reach), ylim=(-1.1 * reach, 1.3 * reach))
        ax.spines[["left", "bottom"]].set_position("zero")
        ax.text(1.9 * reach, -0.15 * reach, axis.format(1), ha="right", color=style.MUTED)
        ax.text(-0.05 * reach, 1.17 * reach, axis.format(2), ha="right", color=style.MUTED)
    return (
        "Two ellipses: the images of the unit circle under the matrix and under the operator. "
        f"They point different ways, and their long half-axes are {' and '.join(reaches)}."
    )
