"""The bound with no gap in pictures: a ring that has none, and the leverage of stray points."""

import numpy as np
from matplotlib.figure import Figure

from kernelviz.figures import State, Update, drawing, style
from kernelviz.figures.lines import stems, traces
from kernelviz.figures.pieces import Bars, Curve, Handle, Points, Readout, legend, log_axis
from kernelviz.figures.style import number, thick
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom

WIDEST = 24  # ring, in units of σ
SHOWN = 30  # eigenvalues
FLOOR = 1e-3  # a smaller error is drawn here


class Ring(State):
    m: int
    radius: float
    approx: Nystrom
    spectrum: Array  # λᵢ/N
    largest_gap: float
    ms: Array
    errors: Array  # ‖K − K̂_m‖₂/N for each of them
    others: Array  # the same for every radius, a column for each
    error: float


class Strays(State):
    distance: float
    tau: float
    x: Array
    scores: Array
    largest: float
    dimension: float
    limit: float  # 1/τ


def _zoom(radius: float) -> float:
    """The view backs away as the ring grows, so that a small ring can still be seen."""
    return (radius * WIDEST) ** -0.5


@drawing(height=360)
def ring(figure: Figure) -> Update[Ring]:
    """Points on a ring, their spectrum, and the error against m beside the two rates."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 0.9, 1.25))
    points = Points(left, (-1.15, 1.15), (-1.15, 1.15), "The data")
    legend(left)
    (ruler,) = left.plot([], [], color=style.MUTED, lw=thick(1), marker="|", ms=thick(4))
    left.text(-0.97, -1.03, "σ", ha="right", va="center", size="small", color=style.MUTED)
    Handle(left, "radius", "Drag the ring wider or narrower", lambda r: (r * _zoom(r), 0))
    middle.set(
        xlim=(0, SHOWN + 1),
        ylim=(0, 0.22),
        yticks=[0, 0.1, 0.2],
        xlabel="$i$",
        ylabel=r"$\lambda_i\,/\,N$",
    )
    (uprights,) = middle.plot([], [], color=style.DATA.color, lw=thick(1))
    (eigenvalues,) = middle.plot([], [], **style.EXACT.dots, ms=thick(3.5))
    gap = Readout.title(middle)
    log_axis(right, "x", 1.7, 115)
    log_axis(right, "y", 0.8 * FLOOR, 1)
    right.set(xlabel="landmarks $m$", ylabel=r"$\|K - \hat K_m\|_2\,/\,N$")
    right.set_xticks([2, 4, 8, 16, 32, 64])
    (others,) = right.plot([], [], color=style.DATA.color, lw=thick(0.6), label="other rings")
    ends = np.array([1.7, 115])
    right.plot(ends, ends**-0.5, color=style.MUTED, lw=thick(1), label="1/√m")
    right.plot(ends, 1 / ends, **style.BOUND.line, label="1/m")
    curve, title = Curve(right, style.NYSTROM, "error", markers=True), Readout.title(right)
    right.legend(loc="lower left", labelspacing=0.15, frameon=True, edgecolor="none", framealpha=1)
    handle = Handle(right, "m", "Drag along the error's curve")

    def update(state: Ring) -> str:
        zoom = _zoom(state.radius)
        points.show(zoom * state.approx.sample.X, zoom * state.approx.points)
        ruler.set_data([-0.92, -0.92 + zoom], [-1.03, -1.03])
        others.set_data(*traces(state.ms, np.maximum(state.others, FLOOR / 10)))
        index, drawn = np.arange(1, SHOWN + 1), np.maximum(state.errors, FLOOR)
        uprights.set_data(*stems(index, state.spectrum))
        eigenvalues.set_data(index, state.spectrum)
        gap.show(f"Largest gap: {number(state.largest_gap, 2)}")
        curve.show(state.ms, drawn)
        handle.show(lambda m: (m, np.interp(m, state.ms, drawn)))
        error = f"under {FLOOR}" if state.error < FLOOR else f"{number(state.error * state.m, 2)}/m"
        title.show(f"Error at m = {state.m}: {error}")
        return (
            f"Points on a ring of radius {state.radius:g}, their eigenvalues, whose largest gap is "
            f"{number(state.largest_gap, 2)}, and the Nyström error against m, beside other "
            f"rings' and the lines 1/m and 1/√m. With m = {state.m} the error is {error}."
        )

    return update


@drawing(height=320)
def strays(figure: Figure) -> Update[Strays]:
    """The score of each point on a line, and their mean, their maximum and its limit."""
    left, right = figure.subplots(1, 2, width_ratios=(1.5, 1))
    left.set(title="Each point's leverage score", xlabel="$x$, in units of σ", xlim=(-1.3, 7.3))
    log_axis(left, "y", 0.4, 300)
    (uprights,) = left.plot([], [], color=style.DATA.color, lw=thick(0.6))
    (scores,) = left.plot([], [], **style.EXACT.dots, ms=thick(3))
    Handle(left, "distance", "Drag the stray points", lambda distance: (distance, 0.6))
    rows = [("mean score", style.GAP), ("largest score $d$", style.NYSTROM), ("1/τ", style.BOUND)]
    bars = Bars(right, rows, 0.4, 2000, "The mean, the largest, the limit")

    def update(state: Strays) -> str:
        uprights.set_data(*stems(state.x, state.scores))
        scores.set_data(state.x, state.scores)
        bars.show([state.dimension, state.largest, state.limit])
        return (
            f"The leverage scores of a crowd of points near 0, and of two strays at "
            f"{state.distance:g}. At τ = {number(state.tau)} their mean is "
            f"{number(state.dimension)} and the largest is {number(state.largest)}."
        )

    return update
