"""Proposition 1 in pictures: waves that average to a bump, their price γ, and an endless norm."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import Update, drawing, still
from kernelviz.figures.lines import stems, traces
from kernelviz.figures.pieces import Curve, Readout, legend, log_axis
from kernelviz.figures.pieces.regression import TwoRoutes
from kernelviz.figures.style import number, thick

REACH = 6.0  # of the line, on each side of 0
MOST_WAVES = 1000


@drawing(height=320)
def waves(figure: Figure) -> Update:
    """The frequencies drawn, their waves and the average, and its distance from the kernel."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 1.75, 1))
    left.set(title="Draw frequencies", xlim=(-6, 6), ylim=(-0.1, 0.85), xlabel="frequency $u$")
    left.set_xticks([-6, -3, 0, 3, 6])
    density = Curve(left, style.EXACT, "density $p$")
    (drawn,) = left.plot([], [], **style.FOURIER.dots, mec=style.INK, mew=0.3, label="$u_k$")
    middle.set(title="Average their waves", xlim=(-REACH, REACH), ylim=(-1.08, 1.08))
    middle.set(xlabel="$x - x'$", yticks=[-1, 0, 1])
    each = Curve(middle, style.DATA, "single waves", lw=thick(0.6))
    kernel = Curve(middle, style.EXACT, r"kernel $\kappa$")
    average = Curve(middle, style.FOURIER, "average", lw=thick(2.6))
    log_axis(right, "x", 0.8, 1.25 * MOST_WAVES)
    log_axis(right, "y", 0.005, 2.5)
    right.set(xlabel="$m$")
    rate, title = Curve(right, style.BOUND, r"$1/\sqrt{m}$"), Readout.title(right)
    rate.show([1, MOST_WAVES], [1, MOST_WAVES**-0.5])
    errors = Curve(right, style.FOURIER, "error", markers=True)
    for ax in (left, middle, right):
        legend(ax, below=0.26, columns=3)

    def update(state: Any) -> str:
        density.show(state.grid, state.density)
        drawn.set_data(state.u, np.full(state.m, -0.05))
        each.show(*traces(state.grid, state.first_waves))
        kernel.show(state.grid, state.kernel)
        average.show(state.grid, state.average)
        errors.show(state.counts, state.errors)
        error = number(state.errors[-1], 2)
        title.show(f"Largest error {error}")
        return (
            f"With m = {state.m}: frequencies from a bell-shaped density, their cosines, and the "
            f"average of those, which is within {error} of the Gaussian kernel of width "
            f"{number(state.sigma)}. The last panel follows that error as m grows, beside 1/√m."
        )

    return update


@drawing(height=400)
def fits(figure: Figure) -> Update:
    """The fit by both routes and with no γ; the size of each wave in it; the kernel in use."""
    grid = figure.add_gridspec(2, 2, width_ratios=(1.45, 1))
    left, top, bottom = (figure.add_subplot(grid[at]) for at in (np.s_[:, 0], (0, 1), (1, 1)))
    routes = TwoRoutes(left, style.FOURIER, REACH, "linear, with γ")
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

    def update(state: Any) -> str:
        words = routes.show(state)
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
def endless(figure: Figure, u: float, windows: Any, norms: Any) -> str:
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
    right.set(xlim=(-x[-1] / 10, x[-1]), ylim=(0, 1.2 * max(norms)))
    return (
        f"A cosine above windows of length {min(windows):g} to {max(windows):g}. The least squared "
        f"norm of a function that copies it there goes from {number(norms[0])} to "
        f"{number(norms[-1])}."
    )
