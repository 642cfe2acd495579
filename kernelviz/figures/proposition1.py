"""Proposition 1 in pictures: waves that average to a bump, their price γ, and an endless norm."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.lines import stems, traces
from kernelviz.figures.pieces import Curve, Handle, Label, Readout, legend, log_axis
from kernelviz.figures.pieces.regression import Fits, TwoFits
from kernelviz.figures.style import number, thick
from kernelviz.inputs import Array

REACH = 6.0  # of the line, on each side of 0
MOST_WAVES = 1000
TUNED = ("u1", "u2", "u3", "u4")  # the controls of the frequencies that the reader chooses
SHOULDER = 0.6065  # a bump's height, one σ from its centre


class Average(State):
    grid: Array
    u: Array
    density: Array  # of the frequencies, on the grid
    first_waves: Array  # a column for each wave that is drawn
    kernel: Array
    average: Array


class Tuning(Average):
    prices: Array
    x: Array
    y: Array
    fit: Array


class WaveAverage(Average):
    m: int
    sigma: float
    counts: Array
    errors: Array  # with each of these counts of waves


class FourierFits(Fits):
    m: int
    lam: float
    plain_fit: Array
    speeds: Array
    sizes: Array  # a row with γ, and a row without
    kernels: tuple[Array, Array, Array, Array]  # κ, without γ, with γ, and the limit with γ


class Averaging:
    """Single waves, and their average beside the kernel."""

    def __init__(self, ax: Axes, reach: float) -> None:
        ax.set(title="Average their waves", xlim=(-reach, reach), ylim=(-1.08, 1.08))
        ax.set(xlabel="$x - x'$", yticks=[-1, 0, 1])
        self._each = Curve(ax, style.DATA, "waves", lw=thick(0.6))
        self._kernel = Curve(ax, style.EXACT, r"bump $\kappa$")
        self._average = Curve(ax, style.FOURIER, "average", lw=thick(2.6))

    def show(self, state: Average) -> None:
        self._each.show(*traces(state.grid, state.first_waves))
        self._kernel.show(state.grid, state.kernel)
        self._average.show(state.grid, state.average)


@drawing(height=330)
def tuning(figure: Figure) -> Update[Tuning]:
    """Four frequencies to drag, the average of their waves, and the best mixture of them."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 1.2, 1.2))
    rows = np.linspace(0.35, 0.05, len(TUNED))
    left.set(title="Choose frequencies", xlim=(-0.2, 4.2), ylim=(0, 0.45), xlabel="frequency $u$")
    left.set_xticks(range(4))
    left.set_yticks(rows, [f"$u_{k + 1}$" for k in range(len(TUNED))])
    left.tick_params("y", length=0, labelsize="medium", labelcolor=style.INK)
    left.spines["left"].set_visible(False)
    left.hlines(rows, 0, 3, color=style.DATA.color, lw=thick(1))
    left.text(4.2, 0.41, "price", ha="right", va="center", color=style.MUTED)
    density = Curve(left, style.DATA, "the kernel's own frequencies", lw=thick(1), linestyle="--")
    (chosen,) = left.plot([], [], **style.FOURIER.dots, ms=thick(7), mec=style.INK, mew=0.4)
    prices = [Label(left, 4.2, row, ha="right", va="center") for row in rows]
    for k, (control, row) in enumerate(zip(TUNED, rows, strict=True), 1):
        Handle(left, control, f"Drag frequency {k}", at=lambda u, row=row: (u, row))
    averaging = Averaging(middle, 4)
    right.set(title="Mix them to fit data", xlim=(-REACH, REACH), ylim=(-1.3, 1.3), xlabel="$x$")
    right.set_yticks([-1, 0, 1])
    (data,) = right.plot([], [], **style.DATA.dots, ms=thick(8), mew=0, label="data")
    fit = Curve(right, style.FOURIER, "best mixture", lw=thick(2.2), linestyle="-")
    for ax in (left, middle, right):
        legend(ax, below=0.24, columns=3)

    def update(state: Tuning) -> str:
        on_track = (state.grid >= 0) & (state.grid <= 3)
        u, p = state.grid[on_track], state.density[on_track]
        density.show(u, p, band=(0 * p, p))
        chosen.set_data(state.u, rows)
        for label, price in zip(prices, state.prices, strict=True):
            label.show(f"{price:.1f}")
        averaging.show(state)
        data.set_data(state.x, state.y)
        fit.show(state.grid, state.fit)
        return (
            f"Four frequencies, {', '.join(map(number, state.u))}, at the prices "
            f"{', '.join(map(number, state.prices))}. The average of their cosines is drawn over "
            "the kernel's bump, and the best mixture of their waves over rippled data."
        )

    return update


@drawing(height=320)
def waves(figure: Figure) -> Update[WaveAverage]:
    """The frequencies drawn, their waves and the average, and its distance from the kernel."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 1.75, 1))
    left.set(title="Draw frequencies", xlim=(-6, 6), ylim=(-0.1, 0.85), xlabel="frequency $u$")
    left.set_xticks([-6, -3, 0, 3, 6])
    density = Curve(left, style.EXACT, "density $p$")
    (drawn,) = left.plot([], [], **style.FOURIER.dots, mec=style.INK, mew=0.3, label="$u_k$")
    averaging = Averaging(middle, REACH)
    Handle(middle, "sigma", "Widen the bump", at=lambda sigma: (sigma, SHOULDER))
    log_axis(right, "x", 0.8, 1.25 * MOST_WAVES)
    log_axis(right, "y", 0.005, 2.5)
    right.set(xlabel="$m$")
    rate, title = Curve(right, style.BOUND, r"$1/\sqrt{m}$"), Readout.title(right)
    rate.show([1, MOST_WAVES], [1, MOST_WAVES**-0.5])
    errors = Curve(right, style.FOURIER, "error", markers=True)
    Handle(right, "m", "Add waves", at=lambda m: (m, m**-0.5))
    for ax in (left, middle, right):
        legend(ax, below=0.26, columns=3)

    def update(state: WaveAverage) -> str:
        density.show(state.grid, state.density)
        drawn.set_data(state.u, np.full(state.m, -0.05))
        averaging.show(state)
        errors.show(state.counts, state.errors)
        error = number(state.errors[-1], 2)
        title.show(f"Largest error {error}")
        return (
            f"With m = {state.m}: frequencies from a bell-shaped density, their cosines, and the "
            f"average of those, which is within {error} of the Gaussian kernel of width "
            f"{number(state.sigma)}. The last panel follows that error as m grows, beside 1/√m."
        )

    return update


@drawing(height=365)
def fits(figure: Figure) -> Update[FourierFits]:
    """The fit by both routes and with no γ; the size of each wave in it; the kernel in use."""
    grid = figure.add_gridspec(2, 2, width_ratios=(1.45, 1))
    left, top, bottom = (figure.add_subplot(grid[at]) for at in (np.s_[:, 0], (0, 1), (1, 1)))
    fits = TwoFits(left, style.FOURIER, REACH, "linear, with γ")
    plain = Curve(left, style.NEGATIVE, "linear, no γ")
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower left", ncols=4)

    top.set(title="Each wave's part in the fit", xlim=(0, 3.6), ylim=(-0.07, 1.1))
    top.set(xlabel="frequency $|u_k|$", ylabel="size", yticks=[0, 1])
    (uprights,) = top.plot([], [], color=style.FAINT, lw=thick(1))
    (unpriced,) = top.plot([], [], **style.NEGATIVE.dots, mfc="w", label="no γ")
    (priced,) = top.plot([], [], **style.FOURIER.dots, mec=style.INK, mew=0.4, label="with γ")

    bottom.set(title="The kernel in use", xlim=(0, REACH), ylim=(-0.25, 1.1), xlabel="$|x - x'|$")
    kernels = (
        Curve(bottom, style.EXACT, r"$\kappa$", lw=thick(1.1)),
        Curve(bottom, style.NEGATIVE, "no γ"),
        Curve(bottom, style.FOURIER, "with γ"),
        Curve(bottom, style.BOUND, "wider bump"),
    )
    for ax in (top, bottom):
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0.4, borderaxespad=0.2)

    def update(state: FourierFits) -> str:
        words = fits.show(state)
        plain.show(state.grid, state.plain_fit)
        uprights.set_data(*stems(state.speeds, state.sizes.max(axis=0)))
        for dots, sizes in zip((priced, unpriced), state.sizes, strict=True):
            dots.set_data(state.speeds, sizes)
        for curve, values in zip(kernels, state.kernels, strict=True):
            curve.show(state.grid, values)
        return (
            f"Rippled data, fitted with m = {state.m} and λ = {number(state.lam)}. "
            f"{words}. A third curve is the fit with no γ. Two small panels show the size of each "
            "wave in the fit, and the kernel that each machine uses."
        )

    return update


@still(height=250)
def endless(figure: Figure, u: float, windows: Sequence[float], norms: Sequence[float]) -> str:
    """cos ux with each window marked, and the squared norm that each window needs."""
    left, right = figure.subplots(1, 2, width_ratios=(2.1, 1))
    x = np.linspace(0, 1.06 * max(windows), 2000)
    left.plot(x, np.cos(u * x), color=style.FOURIER.color, lw=thick(1.3))
    for row, window in enumerate(windows):
        left.plot([0, window], [-1.6 - 0.7 * row] * 2, color=style.INK, marker="|", ms=thick(6))
        left.text(window + x[-1] / 80, -1.6 - 0.7 * row, f"{window:g}", va="center", size="small")
    left.set(title=f"Copy cos {u:g}x on longer and longer windows", xlabel="$x$", yticks=[-1, 1])
    left.set(xlim=(-x[-1] / 100, x[-1]), ylim=(-1.5 - 0.7 * len(windows), 1.2))
    right.plot(windows, norms, **style.EXACT.both)
    for window, cost in zip(windows, norms, strict=True):
        right.annotate(number(cost), (window, cost), (0, 7), textcoords="offset points", ha="right")
    right.set(title="The cheapest copy", xlabel="window $W$", ylabel=r"$\|f\|^2$", xticks=windows)
    right.set(xlim=(-x[-1] / 6, x[-1]), ylim=(0, 1.2 * max(norms)))
    return (
        f"A cosine above windows of length {min(windows):g} to {max(windows):g}. The least squared "
        f"norm of a function that copies it there goes from {number(norms[0])} to "
        f"{number(norms[-1])}."
    )
