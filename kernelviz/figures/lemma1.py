"""Lemma 1 in pictures: a loss and its conjugate, primal meeting dual, and the objective gap."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import Update, drawing, still
from kernelviz.figures.lines import traces
from kernelviz.figures.pieces import Bars, Curve, Label, Readout, legend, log_axis
from kernelviz.figures.pieces.boundaries import Boundaries, Boundary
from kernelviz.figures.style import Role, number, thick

Z = np.linspace(-3, 4, 281)  # the values at which a loss is drawn


@drawing(height=340)
def conjugate(figure: Figure) -> Update:
    """The lines under a loss, and how far down each must go."""
    left, right = figure.subplots(1, 2)
    left.set(xlim=Z[[0, -1]], ylim=(-2.6, 3.4), xlabel="prediction $z$, for the label $y = 1$")
    left.axvline(0, color=style.MUTED, lw=thick(0.6))
    left.axhline(0, color=style.MUTED, lw=thick(0.6))
    fan = Curve(left, style.DATA, lw=thick(0.6))
    loss = Curve(left, style.EXACT, r"loss $\ell(z, y)$", lw=thick(2.4))
    line = Curve(left, style.BOUND, r"$\alpha z - \ell^*(\alpha)$", lw=thick(2.4))
    crossing = _mark(left, style.BOUND, r"height $-\ell^*(\alpha)$")
    steep = Curve(left, style.PRINTED, "a line that crosses", lw=thick(2))
    legend(left, 0.25, 2)
    right.set(xlim=(-2.2, 2.2), ylim=(-2.2, 2.7), xlabel=r"slope $\alpha$")
    right.axhline(0, color=style.MUTED, lw=thick(0.6))
    span = Rectangle((0, -2.2), 0, 4.9, color=style.FAINT, lw=0, zorder=0.5)
    right.add_patch(span).set_label("Ω, the loss's slopes")
    curve = Curve(right, style.EXACT, r"conjugate $\ell^*$", lw=thick(2.4))
    chosen = _mark(right, style.BOUND, r"$\ell^*(\alpha)$")
    legend(right, 0.25, 2)
    titles = Readout.title(left), Readout.title(right)

    def update(state: Any) -> str:
        loss.show(Z, state.losses)
        fan.show(*traces(Z[[0, -1]], state.fan.T))
        line.show(Z[[0, -1]], state.line)
        steep.show(Z[[0, -1]], state.too_steep)
        crossing.set_data([0], [-state.value])
        span.set(x=state.slopes[0], width=state.slopes[-1] - state.slopes[0])
        curve.show(state.slopes, state.conjugates)
        chosen.set_data([state.alpha], [state.value])
        slope = number(state.alpha)
        words = (
            f"The highest line of slope {slope} under the loss"
            if np.isfinite(state.value)
            else f"No line of slope {slope} stays under the loss",
            f"ℓ*({slope}) = {number(state.value)}",
        )
        for title, text in zip(titles, words, strict=True):
            title.show(text)
        return (
            f"The {state.loss} loss with C = {number(state.C)} above a fan of lines, and beside it "
            f"its conjugate. {words[0]}: {words[1]}."
        )

    return update


def _mark(ax: Axes, role: Role, label: str | None = None) -> Any:
    return ax.plot([], [], **role.dots, ms=thick(8), mec="white", label=label, zorder=3)[0]


@drawing(height=340)
def duality(figure: Figure) -> Update:
    """One point: each valley's floor is level with its hill's top, and k < 1 lifts both."""
    left, right = figure.subplots(1, 2, sharey=True)
    left.set(xlim=(-0.5, 2), ylim=(0, 1.1), xlabel="value $z = f(x)$", ylabel="objective")
    right.set(xlim=(-1.05, 0.05), xlabel=r"slope $\alpha$")
    roles = (style.EXACT, "exact: $K = 1$"), (style.NYSTROM, r"Nyström: $\hat K_r = k$")
    panels = [
        [(Curve(ax, role, label), _level(ax, role), _mark(ax, role)) for role, label in roles]
        for ax in (left, right)
    ]
    lift = Curve(right, style.BOUND, "the lift", linestyle="-", lw=thick(3), solid_capstyle="butt")
    legend(left, 0.2)
    legend(right, 0.2, 3)
    titles = Readout.title(left), Readout.title(right)

    def update(state: Any) -> str:
        for which, machine in enumerate(state.machines):
            valley = Z, state.valleys[which], machine.values, machine.primal
            hill = state.slopes, state.hills[which], machine.alpha, machine.dual
            for panel, (x, y, best, height) in zip(panels, (valley, hill), strict=True):
                curve, level, mark = panel[which]
                curve.show(x, y)
                level.set_ydata([height, height])
                mark.set_data(best, [height])
        small = state.machines[1]
        lift.show(np.repeat(small.alpha, 2), [small.dual - state.lift, small.dual])
        words = (
            f"Primal: the floors are {number(state.gap)} apart",
            f"Dual: lift {number(state.lift)} ≤ bound {number(state.bound)}",
        )
        for title, text in zip(titles, words, strict=True):
            title.show(text)
        return (
            "Two valleys, the exact and the Nyström objective of one point, beside two hills, "
            f"their duals. Each floor is level with its hill's top. {words[0]}. {words[1]}."
        )

    return update


def _level(ax: Axes, role: Role) -> Any:
    return ax.axhline(0, color=role.color, lw=thick(0.6), alpha=0.6)


@drawing(height=400)
def machines(figure: Figure) -> Update:
    """Both decision boundaries, primal beside dual, and the proof's chain of bounds."""
    grid = figure.add_gridspec(
        2, 2, width_ratios=(1.45, 1), height_ratios=(1, 2.8), wspace=0.03, hspace=0.08
    )
    plane = figure.add_subplot(grid[:, 0])
    boundaries = Boundaries(
        plane, [Boundary("exact $f_N^*$", style.EXACT), Boundary("Nyström $f_m^*$", style.NYSTROM)]
    )
    plane.set_title("Where each machine changes its answer")
    legend(plane, columns=3)
    table = _Objectives(figure.add_subplot(grid[0, 1]))
    rows = [
        ("objective gap", style.NYSTROM),
        ("lift (Step 4)", style.BOUND),
        ("by norms (Step 5)", style.BOUND),
        ("Lemma 1 (Step 6)", style.BOUND),
    ]
    chain = figure.add_subplot(grid[1, 1])
    bars, title = Bars(chain, rows, 1e-6, 1e3), Readout.title(chain, centred=True)
    chain.set_xticks([1e-6, 1e-3, 1, 1e3])

    def update(state: Any) -> str:
        boundaries.show(state.sample.X, state.y, state.approx.points, state.on_grid)
        table.show([state.full, state.restricted])
        lemma = state.lemma
        bars.show([lemma.lhs, state.spectral.lhs, state.spectral.rhs, lemma.rhs])
        title.show(f"Lemma 1: {lemma.verdict.marked}")
        return (
            f"Two moons with the decision boundaries of the exact and the Nyström machine, for "
            f"m = {state.m}, r = {state.r}, λ = {number(state.lam)} and the {state.loss} loss. "
            "Beside them are each machine's primal and dual value, and bars that rise from the "
            f"objective gap of {number(lemma.lhs)} to its bound of {number(lemma.rhs)}. "
            f"Lemma 1: {lemma.verdict}."
        )

    return update


class _Objectives:
    """A table of each machine's primal and dual value."""

    def __init__(self, ax: Axes) -> None:
        ax.set(xlim=(0, 2), ylim=(1.5, -0.5))
        ax.xaxis.tick_top()
        ax.set_xticks([0.5, 1.5], ["primal", "dual"], weight="bold")
        ax.set_yticks([0, 1], ["exact", "Nyström"])
        ax.tick_params(length=0, labelsize="medium", labelcolor=style.INK)
        ax.spines[:].set_visible(False)
        ax.set_facecolor("#f3f5f7")
        self._cells = [
            Label(ax, x, row, ha="center", va="center") for row in (0, 1) for x in (0.5, 1.5)
        ]

    def show(self, machines: list[Any]) -> None:
        values = [value for machine in machines for value in (machine.primal, machine.dual)]
        for cell, value in zip(self._cells, values, strict=True):
            cell.show(f"{value:.5f}")


@still(height=300, width=760)
def square(
    figure: Figure, C: np.ndarray, gaps: np.ndarray, printed: np.ndarray, bounds: np.ndarray
) -> str:
    """The objective gap against the loss's steepest slope, with the printed and the true bound."""
    ax = figure.subplots()
    ax.plot(C, bounds, **style.BOUND.line, label="bound with $C^2$")
    ax.plot(C, gaps, **style.NYSTROM.line, label="objective gap")
    ax.plot(C, printed, **style.PRINTED.line, label="bound with $C$, as printed")
    broken = np.greater(gaps, printed)
    look: dict[str, Any] = {"color": style.PRINTED.color, "alpha": 0.2, "lw": 0}
    ax.fill_between(
        C, printed, gaps, broken.tolist(), interpolate=True, label="the gap passes it", **look
    )
    log_axis(ax, "x", min(C), max(C))
    log_axis(ax, "y", min(gaps), max(bounds))
    ax.set(xlabel="steepest slope $C$", ylabel="objective", xticks=[0.25, 0.5, 1, 2])
    ax.grid()
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return (
        "The objective gap and two bounds against C, on logarithmic axes. The gap runs parallel to "
        f"the bound with C², and lies above the printed bound at {broken.sum()} of the "
        f"{len(C)} values of C."
    )
