"""Theorem 2 in pictures: a bowl that sampling tips, excess risks over draws, and the constant."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.pieces import Bars, Curve, Handle, Label, Readout, legend, log_axis
from kernelviz.figures.pieces.boundaries import Boundaries, Boundary
from kernelviz.figures.style import number, thick
from kernelviz.inputs import Array
from kernelviz.numerics.learning.pairs import FunctionPair
from kernelviz.numerics.learning.population import Draw, Population
from kernelviz.proofs.ledger.frequency import Frequency

RISKS = 1e-4, 0.5  # the range of every axis of excess risk
CONSTANTS = np.geomspace(1e-4, 1, 121)
BEST = Boundary("best $f^*$", style.DATA, 5.0)
FULL, RESTRICTED = r"$\Lambda(f_N^*)$", r"$\Lambda(f_m^*)$"
LINE = np.linspace(-0.75, 1.25, 81)  # the functions along which a bowl is drawn


class Tipping(State):
    tip: float
    gap: float
    risk: Array  # at each of LINE
    objective: Array
    exact: Array  # its place on the line, its objective and its excess risk
    nystrom: Array
    climb: Callable[[float], Array]  # those three, for a machine with any objective gap
    bound: float


class Draws(NamedTuple):
    """Many independent samples."""

    full: Array  # Λ(f*_N) for each
    nystrom: Array
    shares: Array  # three rows: the share that meet each of CONSTANTS, and its interval's ends
    frequency: Callable[[float], Frequency]  # how often they meet Theorem 2 with this C₂


class Setting(State):
    N: int
    m: int
    r: int
    lam: float
    many: Draws | None = None


class Risks(Setting):
    population: Population
    draw: Draw
    on_grid: tuple[Array, Array, Array]


class Proposal(Setting):
    C2: float


def _setting(state: Setting) -> str:
    return f"N = {state.N}, m = {state.m}, r = {state.r} and λ = {number(state.lam)}"


@drawing(height=345)
def tipping(figure: Figure) -> Update[Tipping]:
    """A bowl, the same bowl tipped, and what the two machines pay on the first."""
    left, right = figure.subplots(1, 2, width_ratios=(2.7, 1))
    left.set(xlim=LINE[[0, -1]], ylim=(-0.24, 0.58), xticks=[0], xticklabels=["best"], yticks=[0])
    left.set_title("Trained on one bowl, judged on the other")
    left.axhline(0, color=style.MUTED, lw=thick(0.6))
    risk = Curve(left, BEST.role, "new data", lw=thick(4))
    objective = Curve(left, style.EXACT, "the sample")
    luck = Curve(left, style.BOUND, "the tip")
    levels = Curve(left, style.GAP, linestyle="-", lw=thick(0.6))
    step = Curve(
        left, style.GAP, "objective gap", linestyle="-", lw=thick(4), solid_capstyle="butt"
    )
    machines = [
        (
            Curve(left, role, lw=thick(0.8), linestyle=":", markers=True, ms=thick(7), mfc="w"),
            Curve(left, role, lw=thick(4), linestyle="-", solid_capstyle="butt"),
            left.plot([], [], **role.dots, ms=thick(8), label=name)[0],
        )
        for role, name in ((style.EXACT, "exact"), (style.NYSTROM, "Nyström"))
    ]
    legend(left, 0.1, 3)
    rows = [
        ("exact", style.EXACT),
        ("Nyström", style.NYSTROM),
        ("3 × exact\n+ 2 × gap", style.BOUND),
    ]
    bars = Bars(right, rows, 0, 0.75, "Excess risk", log=False)
    Handle(left, "tip", "Tip the bowl", at=lambda tip: (-0.6, 0.6 * tip))
    climber = Handle(left, "gap", "Move the Nyström machine up the bowl")

    def update(state: Tipping) -> str:
        risk.show(LINE, state.risk)
        objective.show(LINE, state.objective)
        luck.show(LINE[[0, -1]], -state.tip * LINE[[0, -1]])
        for (rise, cost, mark), (t, trained, excess) in zip(
            machines, (state.exact, state.nystrom), strict=True
        ):
            rise.show([t, t], [trained, excess])
            cost.show([t, t], [0, excess])
            mark.set_data([t], [trained])
        (start, low, exact), (end, high, nystrom) = state.exact, state.nystrom
        beside = end + 0.15  # clear of the ring, which would hide so short a height
        levels.show([start, beside, beside, end], [low, low, high, high])
        step.show([beside, beside], [low, high])
        climber.show(at=lambda gap: state.climb(gap)[:2])
        bars.show([exact, nystrom, state.bound])
        return (
            f"The bowl of the risk, and the sample's, tipped by a slope of {number(state.tip)}. "
            "The exact machine is at the bottom of that, and the Nyström machine "
            f"{number(state.gap)} higher. Their excess risks are {number(exact)} and "
            f"{number(nystrom)}."
        )

    return update


@still(height=320)
def bowls(figure: Figure, steps: np.ndarray, curves: Mapping[int, Sequence[np.ndarray]]) -> str:
    """F and ℒ along a line through f*. `curves` maps N to both, less their values at f*."""
    panels = figure.subplots(1, len(curves), sharey=True, squeeze=False)[0]
    for ax, (n, (risk, objective)) in zip(panels, curves.items(), strict=True):
        ax.axhline(0, color=style.MUTED, lw=thick(0.6))
        ax.plot(steps, risk, **BEST.role.line, lw=thick(4), label="$F$, on the population")
        ax.plot(steps, objective, **style.EXACT.line, label=r"$\mathcal{L}$, on the sample")
        ax.plot(steps, objective - risk, **style.BOUND.line, label=r"the tip, $\mathcal{L} - F$")
        for name, curve in (("$f^*$", risk), ("$f_N^*$", objective)):
            lowest = steps[curve.argmin()], curve.min()
            ax.plot(*lowest, **style.EXACT.dots, mfc="w" if curve is risk else None, ms=thick(6))
            offset = (0, 9) if curve is risk else (4, -17)
            ax.annotate(name, lowest, offset, textcoords="offset points", ha="center")
        ax.set(title=f"N = {n}", xlabel="distance from $f^*$", xlim=steps[[0, -1]], ymargin=0.16)
    panels[0].set(ylabel="change from $f^*$")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return (
        f"For N = {', '.join(map(str, curves))}: the risk along a line, a bowl with the best "
        "function at its bottom, and the sample's objective, nearly the same bowl tipped. Their "
        "difference is close to a straight line, which flattens as N grows."
    )


class _Cloud:
    """Λ(f*_m) against Λ(f*_N): this draw, many others, and the line of the factor 3."""

    def __init__(self, ax: Axes) -> None:
        for which in "xy":
            log_axis(ax, which, *RISKS)
        ends, ticks = np.array(RISKS), [1e-4, 1e-3, 1e-2, 0.1]
        ax.set(xlabel=FULL, ylabel=RESTRICTED, xticks=ticks, yticks=ticks, title="Excess risks")
        ax.plot(ends, ends, color=style.DATA.color, lw=thick(1), label="equal")
        ax.plot(ends, 3 * ends, **style.BOUND.line, label="three times")
        (self._many,) = ax.plot(
            [], [], **style.NYSTROM.dots, ms=thick(3), mew=0, alpha=0.6, label="others"
        )
        (self._one,) = ax.plot([], [], **style.EXACT.dots, ms=thick(7), mec="w", label="this draw")
        ax.legend(loc="lower right", borderaxespad=0, handlelength=1.6)

    def show(self, draw: Draw, many: Draws | None) -> None:
        self._one.set_data([draw.excess_full], [draw.excess_nystrom])
        self._many.set_data(many.full if many else [], many.nystrom if many else [])


@drawing(height=372)
def risks(figure: Figure) -> Update[Risks]:
    """One sample and its machines, its excess risks among many, and the terms of the bound."""
    plane, middle, right = figure.subplots(1, 3, width_ratios=(1.6, 1.1, 0.85))
    machines = [
        BEST,
        Boundary("exact $f_N^*$", style.EXACT),
        Boundary("Nyström $f_m^*$", style.NYSTROM),
    ]
    boundaries = Boundaries(plane, machines, size=4)
    plane.set_title("This draw")
    plane.set_anchor("N")
    legend(plane)
    cloud = _Cloud(middle)
    rows = [
        (RESTRICTED, style.NYSTROM),
        (f"3{FULL}", style.EXACT),
        (r"$\varepsilon^2/\lambda$", style.BOUND),
        ("matrix", style.BOUND),
        ("$e^{-N}$", style.BOUND),
    ]
    bars, title = Bars(right, rows, 1e-4, 100), Readout.title(right, centred=True)
    right.set_xticks([1e-4, 0.1, 100])
    right.text(1.03, 0, "8.8×10⁻¹⁸⁸", alpha=0, transform=right.get_yaxis_transform())

    def update(state: Risks) -> str:
        draw, many = state.draw, state.many
        boundaries.show(draw.sample.X, draw.labels.y, draw.approx.points, state.on_grid)
        cloud.show(draw, many)
        bars.show([draw.excess_nystrom, 3 * draw.excess_full, *draw.terms])
        title.show(f"Least C₂: {number(draw.constant, 2)}")
        others = f" It is shown among {len(many.full)} others." if many else ""
        return (
            f"With {_setting(state)}: a sample of two moons with three decision boundaries, and "
            f"bars for the terms of Theorem 2. The excess risks are {number(draw.excess_full)} for "
            f"the exact machine and {number(draw.excess_nystrom)} for Nyström, so this draw needs "
            f"C₂ ≥ {number(draw.constant, 2)}.{others}"
        )

    return update


@drawing(height=320)
def constant(figure: Figure) -> Update[Proposal]:
    """The share of draws that meet the inequality, for every constant that one might propose."""
    ax = figure.subplots()
    log_axis(ax, "x", *CONSTANTS[[0, -1]])
    ax.set(ylim=(-0.03, 1.05), xlabel="proposed $C_2$", ylabel="share of draws")
    ax.grid()
    curve = Curve(ax, style.NYSTROM, "inequality met, with its 95% interval", linestyle="-")
    proposal = ax.axvline(1, **style.BOUND.line, label="your proposal")
    legend(ax, 0.23)
    title = Readout.title(ax)
    prompt = Label(ax, 1, 1.04, transform=ax.transAxes, ha="right", color=style.MUTED)
    Handle(ax, "C2", "Propose a constant", at=lambda C2: (C2, 0.1))

    def update(state: Proposal) -> str:
        many, words = state.many, f"C₂ = {number(state.C2)}"
        proposal.set_xdata([state.C2, state.C2])
        prompt.show("" if many else f"Press the button to draw samples with {_setting(state)}.")
        if many:
            share, low, high = many.shares
            curve.show(CONSTANTS, share, (low, high))
            words += f": {many.frequency(state.C2).summary}"
        else:
            curve.show([], [])
        title.show(words)
        return (
            f"With {_setting(state)}: the share of draws that meet Theorem 2's inequality, against "
            f"the constant proposed. {words}{'' if many else '; nothing has been drawn yet'}."
        )

    return update


@still(height=320, width=760)
def floor(
    figure: Figure,
    sizes: Sequence[int],
    full: np.ndarray,
    nystrom: np.ndarray,
    *,
    medians: np.ndarray | None = None,
) -> str:
    """Both excess risks against N. Each array has a row for each N and a column for each draw.

    `medians` has a row for each of the two arrays, to be drawn through its marks.
    """
    ax = figure.subplots()
    for row, risk, role, label in (
        (1, nystrom, style.NYSTROM, f"Nyström: {RESTRICTED}"),
        (0, full, style.EXACT, f"exact: {FULL}"),
    ):
        beside = np.repeat(sizes, np.shape(risk)[1]) * (1.02 if row else 0.98)
        ax.plot(beside, np.ravel(risk), **role.dots, alpha=0.45, mew=0, label=label)
        if medians is not None:
            ax.plot(sizes, medians[row], **role.line, label="its median")
    log_axis(ax, "x", min(sizes) / 1.1, max(sizes) * 1.1)
    log_axis(ax, "y", np.min(full) / 1.5, np.max(nystrom) * 1.5)
    ax.set(xlabel="sample size $N$", ylabel="excess risk", xticks=sizes)
    ax.grid()
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), title="one mark per draw")
    return (
        "Two excess risks against N, on logarithmic axes, with a mark for each draw. At the last "
        f"N the exact machine's lie between {number(min(full[-1]))} and {number(max(full[-1]))}, "
        f"and the Nyström machine's between {number(min(nystrom[-1]))} and "
        f"{number(max(nystrom[-1]))}."
    )


@still(height=280)
def unanchored(figure: Figure, pairs: Sequence[FunctionPair]) -> str:
    """A pair's deviation over its distance beside ε, and the constant that each bound needs."""
    left, right = figure.subplots(1, 2)
    sizes = [pair.n for pair in pairs]
    for ax, name, role, label in (
        (left, "deviation_per_distance", style.EXACT, r"deviation ÷ $\|f - f'\|$"),
        (left, "epsilon", style.BOUND, r"$\varepsilon$"),
        (right, "printed_constant", style.PRINTED, "as printed"),
        (right, "anchored_constant", style.BOUND, "anchored at $f^*$"),
    ):
        ax.plot(sizes, [getattr(pair, name) for pair in pairs], **role.both, label=label)
    for ax, title in ((left, "The ratio does not shrink"), (right, "The least $C_1$")):
        log_axis(ax, "x", min(sizes) / 1.2, max(sizes) * 1.2)
        ax.set(title=title, xlabel="sample size $N$", ymargin=0.08)
        ax.grid()
    left.set_ylim(bottom=0)
    left.legend(loc="lower left")
    right.legend(loc="upper left")
    first, last = pairs[0], pairs[-1]
    return (
        f"As N grows from {first.n} to {last.n}, the deviation over the distance goes from "
        f"{number(first.deviation_per_distance)} to {number(last.deviation_per_distance)} while ε "
        "falls. The constant that the printed bound needs "
        f"goes from {number(first.printed_constant)} to {number(last.printed_constant)}; the "
        f"anchored bound's, from {number(first.anchored_constant)} to "
        f"{number(last.anchored_constant)}."
    )
