"""Lemma 1 in pictures: a ceiling on the cost, a loss and its conjugate, primal meeting dual."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.lines import traces
from kernelviz.figures.pieces import Bars, Curve, Handle, Label, Readout, legend, log_axis
from kernelviz.figures.pieces.boundaries import Boundaries, Boundary
from kernelviz.figures.style import Role, number, thick
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.machine import Machine
from kernelviz.proofs.ledger.checks import Check

Z = np.linspace(-3, 4, 281)  # the values at which a loss is drawn
SLOPES = np.linspace(-2, 2, 81)
LABELS = np.linspace(0, 4, 81)
Z_WIDE = np.linspace(-0.6, 4.3, 99)  # the same, around the labels


class Ceiling(State):
    y: float
    losses: Array  # at each of Z_WIDE
    predictions: Array  # the exact machine's (z, loss), then the Nyström machine's
    alpha: float
    tangent: Array  # its heights at the ends of Z_WIDE
    gaps: Array  # at each of LABELS
    gap: float
    bound: float
    per_error: float  # the bound for a matrix error of 1


class Conjugate(State):
    alpha: float
    C: float
    loss: str
    losses: Array
    slopes: Array
    conjugates: Array
    value: float
    line: Array  # under the loss if the value is finite, and else across it
    fan: Array
    grips: Array  # two rows: the z and the height at which the line of each of SLOPES is held


class Duality(State):
    alpha: float
    machines: list[Machine]
    valleys: list[Array]
    slopes: Array
    hills: list[Array]
    parabola: Array  # the Nyström valley, with the line of slope α in place of the loss
    bottom: tuple[float, float]
    gap: float
    lift: float
    bound: float


class Machines(State):
    m: int
    r: int
    lam: float
    loss: str
    sample: Sample
    y: Array
    approx: Nystrom
    full: Machine
    restricted: Machine
    on_grid: tuple[Array, Array]
    lemma: Check
    spectral: Check


@drawing(height=345)
def ceiling(figure: Figure) -> Update[Ceiling]:
    """One point: both predictions on the loss, and the objective gap for every label."""
    left, right = figure.subplots(1, 2)
    left.set(xlim=(-0.6, 4.3), ylim=(-0.5, 6.2), xlabel="prediction $z$", ylabel="loss")
    loss = Curve(left, style.DATA, lw=thick(3))
    tangent = Curve(left, style.BOUND, "tangent")
    label = _mark(left, style.GAP, "label")
    marks = _mark(left, style.EXACT, "exact"), _mark(left, style.NYSTROM, "Nyström")
    legend(left, 0.22, 4)
    right.set(xlim=(0, 4.1), ylim=(-0.05, 1.27), xlabel="label $y$", ylabel="extra cost")
    gaps = Curve(right, style.NYSTROM, "what Nyström pays extra", lw=thick(2.4))
    roof = Curve(right, style.BOUND, "ceiling", lw=thick(2.4))
    chosen = _mark(right, style.NYSTROM)
    legend(right, 0.22)
    titles = Readout.title(left), Readout.title(right)
    Handle(left, "y", "Move the label", at=lambda y: (y, 0))
    lifter = Handle(right, "error", "Make the matrix worse", at=lambda error: (0.4, error))

    def update(state: Ceiling) -> str:
        loss.show(Z_WIDE, state.losses)
        tangent.show(Z_WIDE[[0, -1]], state.tangent)
        label.set_data([state.y], [0])
        for mark, (z, height) in zip(marks, state.predictions, strict=True):
            mark.set_data([z], [height])
        gaps.show(LABELS, state.gaps)
        chosen.set_data([state.y], [state.gap])
        limited = bool(np.isfinite(state.bound))
        roof.show(LABELS[[0, -1]], [state.bound if limited else np.nan] * 2)
        lifter.set_visible(limited)
        lifter.show(at=lambda error: (0.4, error * state.per_error))
        limit = f"ceiling {number(state.bound)}" if limited else "and no ceiling"
        words = (
            f"The tangent's slope is {number(state.alpha)}",
            f"Extra cost {number(state.gap)}, {limit}",
        )
        for title, text in zip(titles, words, strict=True):
            title.show(text)
        return (
            f"A loss with the label {number(state.y)}, both machines' predictions, and the tangent "
            f"at Nyström's. {words[0]}. Beside it, the objective gap for every label. {words[1]}."
        )

    return update


@drawing(height=380)
def conjugate(figure: Figure) -> Update[Conjugate]:
    """The lines under a loss, and how far down each must go."""
    left, right = figure.subplots(1, 2)
    left.set(xlim=Z[[0, -1]], ylim=(-2.6, 3.4), xlabel="prediction $z$, for the label $y = 1$")
    left.axvline(0, color=style.MUTED, lw=thick(0.6))
    left.axhline(0, color=style.MUTED, lw=thick(0.6))
    fan = Curve(left, style.DATA, lw=thick(0.6))
    loss = Curve(left, style.EXACT, r"loss $\ell(z, y)$", lw=thick(2.4))
    line = Curve(left, style.BOUND, r"$\alpha z - \ell^*(\alpha)$", lw=thick(2.4))
    crossing = _mark(left, style.BOUND, r"height $-\ell^*(\alpha)$")
    steep = Curve(left, style.PRINTED, "a line outside Ω", lw=thick(2))
    legend(left, 0.22, 2)
    right.set(xlim=(-2.2, 2.2), ylim=(-2.2, 2.7), xlabel=r"slope $\alpha$")
    right.axhline(0, color=style.MUTED, lw=thick(0.6))
    span = Rectangle((0, -2.2), 0, 4.9, color=style.FAINT, lw=0, zorder=0.5)
    right.add_patch(span).set_label("Ω, the loss's slopes")
    curve = Curve(right, style.EXACT, r"conjugate $\ell^*$", lw=thick(2.4))
    chosen = _mark(right, style.BOUND, r"$\ell^*(\alpha)$")
    legend(right, 0.22, 2)
    titles = Readout.title(left), Readout.title(right)
    handle = Handle(left, "alpha", "Turn the tangent line")

    def update(state: Conjugate) -> str:
        under, nowhere = np.isfinite(state.value), [np.nan] * 2
        handle.show(at=lambda alpha: [np.interp(alpha, SLOPES, side) for side in state.grips])
        loss.show(Z, state.losses)
        fan.show(*traces(Z[[0, -1]], state.fan.T))
        line.show(Z[[0, -1]], state.line if under else nowhere)
        steep.show(Z[[0, -1]], nowhere if under else state.line)
        crossing.set_data([0], [-state.value])
        span.set(x=state.slopes[0], width=state.slopes[-1] - state.slopes[0])
        curve.show(state.slopes, state.conjugates)
        chosen.set_data([state.alpha], [state.value])
        slope = number(state.alpha)
        words = (
            f"The highest line of slope {slope} under the loss"
            if under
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


def _mark(ax: Axes, role: Role, label: str | None = None) -> Line2D:
    return ax.plot([], [], **role.dots, ms=thick(8), mec="white", label=label, zorder=3)[0]


@drawing(height=370)
def duality(figure: Figure) -> Update[Duality]:
    """One point: each valley's floor is level with its hill's top, and k < 1 lifts both."""
    left, right = figure.subplots(1, 2, sharey=True)
    left.set(xlim=(-0.5, 2), ylim=(0, 1.1), xlabel="value $z = f(x)$", ylabel="objective")
    right.set(xlim=(-1.05, 0.05), xlabel=r"slope $\alpha$")
    roles = (style.EXACT, "exact"), (style.NYSTROM, "Nyström")
    panels = [
        [(Curve(ax, role, label), _level(ax, role), _mark(ax, role)) for role, label in roles]
        for ax in (left, right)
    ]
    lift = Curve(right, style.BOUND, "the lift", linestyle="-", lw=thick(3), solid_capstyle="butt")
    parabola = Curve(left, style.GAP, "with a line", lw=thick(1.4))
    bottoms = [(_level(ax, style.GAP), _mark(ax, style.GAP)) for ax in (left, right)]
    legend(left, 0.2, 3)
    legend(right, 0.2, 3)
    titles = Readout.title(left), Readout.title(right)
    handle = Handle(right, "alpha", "Choose the line's slope")

    def update(state: Duality) -> str:
        parabola.show(Z, state.parabola)
        z, least = state.bottom
        for (level, mark), place in zip(bottoms, (z, state.alpha), strict=True):
            level.set_ydata([least, least])
            mark.set_data([place], [least])
        handle.show(at=lambda alpha: (alpha, np.interp(alpha, state.slopes, state.hills[1])))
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


def _level(ax: Axes, role: Role) -> Line2D:
    return ax.axhline(0, color=role.color, lw=thick(0.6), alpha=0.6)


@drawing(height=400)
def machines(figure: Figure) -> Update[Machines]:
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

    def update(state: Machines) -> str:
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

    def show(self, machines: Sequence[Machine]) -> None:
        values = [value for machine in machines for value in (machine.primal, machine.dual)]
        for cell, value in zip(self._cells, values, strict=True):
            cell.show(f"{value:.5f}")


@still(height=290, width=760)
def square(
    figure: Figure, C: np.ndarray, gaps: np.ndarray, printed: np.ndarray, bounds: np.ndarray
) -> str:
    """The objective gap against the loss's steepest slope, with the printed and the true bound."""
    ax = figure.subplots()
    ax.plot(C, bounds, **style.BOUND.line, label="bound with $C^2$")
    ax.plot(C, gaps, **style.NYSTROM.line, label="objective gap")
    ax.plot(C, printed, **style.PRINTED.line, label="bound with $C$, as printed")
    broken = np.greater(gaps, printed)
    shade = ax.fill_between(C, printed, gaps, broken.tolist(), interpolate=True)
    shade.set(color=style.PRINTED.color, alpha=0.2, lw=0, label="the gap passes it")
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
