"""Lemma 3 in pictures: the blocks of E, h against m, the eigenfunctions, and P under its bound."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import Update, drawing, still
from kernelviz.figures.lemma4 import Separation
from kernelviz.figures.lines import cross
from kernelviz.figures.pieces import (
    Curve,
    Heatmap,
    Inequality,
    Points,
    Readout,
    legend,
    log_axis,
    number_cells,
    panels,
)
from kernelviz.figures.pieces.heatmap import signed_log
from kernelviz.figures.style import number, thick
from kernelviz.figures.theorem4 import MAX_RANK, SHOWN, Hypothesis

MOST = 300  # landmarks


def _cut(ax: Axes) -> Curve:
    return Curve(ax, style.EXACT, lw=thick(1.2))


def _operator(ax: Axes, title: str) -> Heatmap:
    heatmap = Heatmap(ax, title, signed_log(0.01, decades=1), style.DIVERGING)
    number_cells(ax, SHOWN, SHOWN)
    return heatmap


@still(height=310)
def difference(figure: Figure, D: np.ndarray, E: np.ndarray, r: int) -> str:
    """The corners of D, D + E and E, on one colour scale, cut after row and column r."""
    D, E = D[:SHOWN, :SHOWN], E[:SHOWN, :SHOWN]
    titles = "The data: $D$", "The landmarks: $B$", "What sampling did: $E = B - D$"
    for ax, title, matrix in zip(figure.subplots(1, 3), titles, (D, D + E, E), strict=True):
        heatmap = _operator(ax, title)
        heatmap.show(matrix)
        _cut(ax).show(*cross(r / SHOWN, r / SHOWN))
    heatmap.colorbar([-1, -0.1, -0.01, 0, 0.01, 0.1, 1], "right")
    return (
        f"Three matrices, each cut after row and column {r}. The data's operator is diagonal, the "
        f"landmarks' is nearly so, and no entry of their difference passes {number(abs(E).max())}."
    )


@drawing(height=390)
def blocks(figure: Figure) -> Update:
    """E and its blocks, h against m, and the way from Δ > 3h to the bound on P."""
    grid = figure.add_gridspec(1, 3, width_ratios=(1.1, 1.1, 1), wspace=0.03)
    column = grid[0].subgridspec(3, 1, height_ratios=(16, 1, 1), hspace=0)
    left, middle = figure.add_subplot(column[0]), figure.add_subplot(grid[1])
    right = panels(figure, grid[2], 3, 1, hspace=0.1)
    E = _operator(left, "The blocks of $E$").colorbar([-1, -0.1, 0, 0.1, 1], "right")
    cut, norms = _cut(left), [Readout.strip(figure, column[row]) for row in (1, 2)]
    log_axis(middle, "x", 1, MOST)
    log_axis(middle, "y", 0.001, 1.5)
    middle.set(title="The sampling error $h$", xlabel="landmarks $m$")
    typical = Curve(middle, style.EXACT, "root mean square", linestyle=":")
    drawn = Curve(middle, style.NYSTROM, "these landmarks", linestyle="-", lw=thick(1.4))
    limit = Curve(middle, style.GAP, "Δ/3")
    now = Curve(middle, style.NYSTROM, markers=True, ms=thick(9), mfc=style.INK, mec="w")
    legend(middle, below=0.2)
    hypothesis = Hypothesis(right[0])
    separation = Separation(right[1])
    lemma = Inequality(right[2], "Lemma 3", (r"$\|P\|_F$", "$p$"), 1e-3, 100)

    def update(state: Any) -> str:
        pair, counts = state.pair, np.arange(1, MOST + 1)
        E.show(state.corner)
        cut.show(*cross(state.r / SHOWN, state.r / SHOWN))
        norms[0].show(f"‖E₁₁‖ = {number(pair.E11, 2)}    ‖E₂₂‖ = {number(pair.E22, 2)}")
        norms[1].show(f"γ = ‖E₂₁‖ = {number(pair.gamma, 2)}")
        typical.show(counts, state.typical)
        drawn.show(counts, state.distances)
        limit.show([1, MOST], [state.approx.gap / 3] * 2)
        now.show([state.m], [state.approx.hs_distance])
        return (
            f"With m = {state.m}, r = {state.r} and Δ = {number(state.gap)}: the corner of E cut "
            f"into four blocks; h against m, now {number(state.approx.hs_distance)}; and three "
            f"pairs of bars. {hypothesis.show(state)}. {separation.show(state)}. "
            f"{lemma.show(state.lemma)}."
        )

    return update


class Route:
    """The points and landmarks, and a route through them that starts at a ring."""

    def __init__(self, ax: Axes) -> None:
        self._points = Points(ax, (-1.1, 1.1), (-1.1, 1.1), "A route through the data")
        self._route = Curve(ax, style.EXACT, markers=True, markevery=[0], lw=thick(0.8), mfc="w")

    def show(self, X: np.ndarray, landmarks: np.ndarray, route: np.ndarray) -> None:
        whole = np.vstack([X, route])
        middle, reach = (whole.min(0) + whole.max(0)) / 2, np.ptp(whole, axis=0).max() / 2
        self._points.show((X - middle) / reach, (landmarks - middle) / reach)
        self._route.show(*((route - middle) / reach).T)


@drawing(height=370)
def eigenfunctions(figure: Figure) -> Update:
    """φⱼ beside φ̂ⱼ along a route through the clusters, before and after undoing O."""
    grid = figure.add_gridspec(1, 3, width_ratios=(0.85, 1.6, 0.8), wspace=0.02)
    left = figure.add_subplot(grid[0])
    middle = panels(figure, grid[1], 2, 1)
    column = grid[2].subgridspec(3, 1, height_ratios=(11, 1, 1))
    right = figure.add_subplot(column[0])
    route = Route(left)
    legend(left)
    curves, titles = [], [Readout.title(ax) for ax in middle]
    for ax in middle:
        ax.set(xlim=(0, 1), ylim=(-1.05, 1.05), xticks=[], yticks=[-1, 0, 1])
        ax.axhline(0, color=style.FAINT, zorder=0)
        curves.append(
            (
                Curve(ax, style.EXACT, r"from the data: $\varphi_j$"),
                Curve(ax, style.NYSTROM, "from the landmarks"),
            )
        )
    middle[1].set_xlabel("along the route, from its ring")
    legend(middle[1], below=0.22)
    turn = Heatmap(right, "The mixing $O$", Normalize(-1, 1), style.DIVERGING)
    turn.colorbar([-1, 0, 1], "right")
    number_cells(right, MAX_RANK, MAX_RANK)
    right.set(xlabel=r"in $\hat\varphi_j$", ylabel=r"share of $\varphi_i$", facecolor=style.FAINT)
    captions = [Readout.strip(figure, column[row]) for row in (1, 2)]

    def update(state: Any) -> str:
        route.show(state.sample.X, state.approx.points, state.route)
        along, j = np.linspace(0, 1, len(state.route)), state.j - 1
        for (exact, sampled), values in zip(curves, (state.phi_hat, state.turned), strict=True):
            exact.show(along, state.phi[:, j])
            sampled.show(along, values[:, j])
        titles[0].show(f"Column {state.j} of Φ and of Θ")
        titles[1].show(f"Unmixed: column {state.j} of Φ and of ΘOᵀ")
        turn.show(np.pad(state.O, (0, MAX_RANK - state.r), constant_values=np.nan))
        words = (
            f"‖Θ − Φ‖ = {number(state.apart, 2)}",
            f"‖P‖ = {number(state.approx.P_frobenius, 2)}",
        )
        for caption, text in zip(captions, words, strict=True):
            caption.show(text)
        return (
            f"With m = {state.m}, r = {state.r} and Δ = {number(state.gap)}: eigenfunction "
            f"{state.j} of the data and of the landmarks along a route through the clusters, "
            f"before and after the mixing O is undone, and the matrix O. {'; '.join(words)}."
        )

    return update


@still(height=350, width=860)
def under_the_bound(
    figure: Figure, draws: np.ndarray, ratios: np.ndarray, bounds: Mapping[str, np.ndarray]
) -> str:
    """`draws` has a row (h/Δ, ‖P‖_F) for each; `bounds` holds two named curves over `ratios`."""
    ax = figure.subplots()
    log_axis(ax, "x", ratios[0], 30)
    log_axis(ax, "y", 1e-3, 1e3)
    ax.set(xlabel="$h\\,/\\,\\Delta$", ylabel=r"$\|P\|_F$")
    ax.axvspan(ratios[0], 1 / 3, color=style.GAP.color, alpha=0.12, lw=0, label="Δ > 3h")
    ax.plot(*np.transpose(draws), **style.NYSTROM.dots, ms=thick(3), label="one draw")
    for (name, values), role in zip(bounds.items(), (style.BOUND, style.EXACT), strict=True):
        ax.plot(ratios, values, **role.line, label=name)
    ax.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), fontsize="medium")
    return (
        f"The tilt against h/Δ for {len(draws)} draws, on logarithmic axes, with two bounds that "
        "end at h/Δ = 1/3."
    )
