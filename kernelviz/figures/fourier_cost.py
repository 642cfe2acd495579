"""The reply of Fourier features in pictures: what a draw costs, and when each method wins."""

import numpy as np
from matplotlib.figure import Figure

from kernelviz.figures import State, Update, drawing, style
from kernelviz.figures.lines import traces
from kernelviz.figures.pieces import Curve, Handle, Readout, legend, log_axis
from kernelviz.figures.style import number, thick
from kernelviz.inputs import Array
from kernelviz.numerics.learning.fourier_cost import Costs

GRID = np.linspace(-4, 4, 61)
MACHINES = 8  # the draws whose machines are shown
FLOOR = 1e-4  # a smaller distance is drawn here
SHOWN = 128  # eigenvalues


class Costed(State):
    m: int
    x: Array
    y: Array
    found: Costs


class Compared(State):
    lam: float
    spread: float
    spectrum: Array  # λᵢ/N
    dimension: float
    columns: Array
    nystrom: Array  # the distance from the exact predictions, for each number of columns
    fourier: Array


@drawing(height=365)
def draws(figure: Figure) -> Update[Costed]:
    """A few Fourier machines; the cost of every draw; its spread and its mean against m."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 1, 1.25))
    left.set(
        title="Machines from 8 draws",
        xlim=(-4, 4),
        ylim=(-1.9, 1.9),
        yticks=[-1, 0, 1],
        xlabel="$x$",
    )
    (labels,) = left.plot([], [], **style.DATA.dots, label="data")
    (machines,) = left.plot([], [], **style.FOURIER.line, lw=thick(1), label="Fourier")
    (exact,) = left.plot([], [], **style.EXACT.line, label="exact")
    legend(left, 0.24, 3)
    for ax in (middle, right):
        log_axis(ax, "x", 1.5, 170)
        ax.set(xlabel="frequencies $m$", xticks=[2, 8, 32, 128])
    middle.set(title="The cost of each draw", ylim=(-0.21, 0.12), yticks=[-0.2, -0.1, 0, 0.1])
    middle.axhline(0, **style.EXACT.line, lw=thick(1))
    (others,) = middle.plot([], [], **style.DATA.dots, mew=0, ms=thick(6), label="other m")
    (chosen,) = middle.plot([], [], **style.FOURIER.dots, mec="white", mew=0.3, label="this m")
    legend(middle, 0.24)
    Handle(middle, "m", "Drag to change the number of frequencies", lambda m: (m, -0.185))
    log_axis(right, "y", 1e-4, 0.2)
    spread, title = Curve(right, style.FOURIER, "spread", markers=True), Readout.title(right)
    mean = Curve(right, style.GAP, "mean", markers=True)
    ends = np.array([1.5, 170])
    right.plot(*traces(ends, np.c_[0.17 * ends**-0.5, 0.02 / ends]), color=style.MUTED, lw=thick(1))
    right.text(14, 0.055, "∝ 1/√m", size="small", color=style.MUTED)
    right.text(6, 6e-4, "∝ 1/m", size="small", color=style.MUTED)
    (marker,) = right.plot([], [], color=style.MUTED, lw=thick(0.8), ls=":")
    legend(right, 0.24)

    def update(state: Costed) -> str:
        found, row = state.found, list(state.found.ms).index(state.m)
        labels.set_data(state.x, 1.75 * state.y)
        machines.set_data(*traces(GRID, found.curves[row, :MACHINES].T))
        exact.set_data(GRID, found.exact)
        across = np.outer(found.ms, np.geomspace(0.82, 1.22, found.costs.shape[1]))
        others.set_data(across.ravel(), found.costs.ravel())
        chosen.set_data(across[row], found.costs[row])
        means, errors = found.means, 2 * found.standard_errors
        spread.show(found.ms, found.spreads)
        mean.show(found.ms, means, (means - errors, means + errors))
        marker.set_data([state.m] * 2, [1e-4, 0.2])
        sizes = f"Spread {number(found.spreads[row], 2)}, mean {number(means[row], 2)}"
        title.show(sizes)
        return (
            f"Machines trained on m = {state.m} random frequencies, around the exact machine; the "
            "cost of each draw, which may have either sign; and against m, the spread of that cost "
            f"and its mean, beside the rates 1/√m and 1/m. {sizes}."
        )

    return update


@drawing(height=360)
def verdict(figure: Figure) -> Update[Compared]:
    """The spectrum cut at λ, and how near each method comes to the exact predictions."""
    left, right = figure.subplots(1, 2, width_ratios=(1, 1.15))
    log_axis(left, "y", 3e-5, 1)
    left.set(xlim=(0, SHOWN), xlabel="$i$", ylabel=r"$\lambda_i\,/\,N$")
    (eigenvalues,) = left.plot([], [], **style.EXACT.dots, ms=thick(3), label="eigenvalues")
    (level,) = left.plot([], [], **style.BOUND.line, label="regulariser λ")
    legend(left, 0.24)
    Handle(left, "lam", "Drag the regulariser up or down", lambda lam: (0.9 * SHOWN, lam))
    dimension, lead = Readout.title(left), Readout.title(right)
    log_axis(right, "x", 1.5, 300)
    log_axis(right, "y", 0.7 * FLOOR, 3)
    right.set(xlabel="columns", ylabel="distance from exact", xticks=[2, 4, 8, 16, 32, 64, 128])
    nystrom = Curve(right, style.NYSTROM, "Nyström", markers=True)
    fourier = Curve(right, style.FOURIER, "Fourier", markers=True)
    (upright,) = right.plot([], [], **style.GAP.line, label="effective dimension")
    legend(right, 0.24, 3)

    def update(state: Compared) -> str:
        eigenvalues.set_data(np.arange(1, SHOWN + 1), np.maximum(state.spectrum, 1e-6))
        level.set_data([0, SHOWN], [state.lam] * 2)
        upright.set_data([state.dimension] * 2, [0.7 * FLOOR, 3])
        drawn = np.maximum(state.nystrom, FLOOR)
        nystrom.show(state.columns, drawn)
        fourier.show(state.columns, state.fourier)
        times = float(f"{state.fourier[-2] / drawn[-2]:.2g}")
        ratio = f"{'over ' * int(drawn[-2] == FLOOR)}{times:g} times"
        dimension.show(f"Effective dimension: {state.dimension:.0f}")
        lead.show(f"At {state.columns[-2]:g} columns, Fourier is {ratio} as far")
        return (
            f"The spectrum of points with a spread of {state.spread:g}, cut at λ = "
            f"{number(state.lam)}, for an effective dimension of {state.dimension:.0f}. Beside it, "
            "how far each method's predictions at new points are from the exact ones. At "
            f"{state.columns[-2]:g} columns, Fourier features are {ratio} as far as Nyström."
        )

    return update
