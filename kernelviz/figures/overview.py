"""The first lesson in pictures: the two approximations, sums of bumps, and the operators."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.lines import traces
from kernelviz.figures.pieces import (
    Bars,
    Curve,
    FittedPoints,
    Handle,
    Heatmap,
    Pickable,
    Readout,
    Spectrum,
    legend,
    panels,
)
from kernelviz.figures.style import number, thick
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.bumps import sum_of_bumps
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.kernels import Kernel
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample

SHOWN = 10  # eigenvalues
LINE = -5.5, 7.0  # the stretch of the line on which functions are drawn
MISSED = 0.3  # the end of the colour scale for differences


class Rivals(State):
    """Two approximations of one kernel matrix."""

    sample: Sample
    approx: Nystrom
    fourier: Fourier
    errors: tuple[float, float]  # Nyström's and Fourier's, over N


class SideBySide(Rivals):
    m: int
    r: int
    gap: float
    spectrum: Array
    missed: tuple[Array, Array]


class Operators(State):
    m: int
    centre: float
    approx: Nystrom
    grid: Array
    f: Array
    images: tuple[Array, Array]  # L_N f and L_m f
    eigenfunctions: list[Array]  # two of L_N, and two of L_m


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


@drawing(height=370)
def fill_in(figure: Figure) -> Update[Rivals]:
    """Points to click, their kernel matrix, each method's copy of it, and the two errors."""
    grid = figure.add_gridspec(2, 1, height_ratios=(4.6, 1))
    data, *squares = panels(figure, grid[0], 1, 4, wspace=0.14)
    points = FittedPoints(data, "Click the points")
    clicks = Pickable(data, "landmarks", "Click a point to make it a landmark, or to unmake one")
    (chosen,) = data.plot([], [], **style.NYSTROM.dots, ms=thick(7), mec="white")  # they are few
    legend(data)
    titles = "The whole table $K$", "Nyström's copy", "Fourier's copy"
    heatmaps = [Heatmap(ax, title) for ax, title in zip(squares, titles, strict=True)]
    heatmaps[0].colorbar([0, 0.5, 1], ends=True)
    sources = [Readout(ax, y=-0.09) for ax in squares[1:]]
    rows = [("Nyström's error", style.NYSTROM), ("Fourier's error", style.FOURIER)]
    (below,) = panels(figure, grid[1], 1, 1)
    bars = Bars(below, rows, 0, 0.4, log=False)
    below.set_xticks([])
    below.spines["bottom"].set_visible(False)

    def update(state: Rivals) -> str:
        points.show(state.sample.X, state.approx.points)
        placed = points.placed(state.sample.X)
        clicks.show(placed)
        chosen.set_data(*points.placed(state.approx.points).T)
        shown = state.sample.K, state.approx.K_hat_r, state.fourier.K_hat
        for heatmap, matrix in zip(heatmaps, shown, strict=True):
            heatmap.show(matrix)
            heatmap.mark(data, placed)
        landmarks = _counted(state.approx.m, "landmark", "landmarks")
        waves = _counted(state.fourier.m, "wave", "waves")
        sources[0].show(f"from {landmarks}")
        sources[1].show(f"from {waves}")
        bars.show(state.errors)
        return (
            "Four clusters of points, their kernel matrix with a block for each, and two copies "
            f"of it. Nyström's, from {landmarks}, has the error {number(state.errors[0])} N. "
            f"That of Fourier features, from {waves}, has the error {number(state.errors[1])} N."
        )

    return update


def _matrix(ax: Axes, title: str, limit: float) -> Heatmap:
    return Heatmap(ax, title, Normalize(-limit, limit), style.DIVERGING)


@drawing(height=372)
def side_by_side(figure: Figure) -> Update[SideBySide]:
    """Above: the data, K and its two approximations. Below: the spectrum and what each misses."""
    grid = figure.add_gridspec(2, 4)
    top = [figure.add_subplot(grid[0, column]) for column in range(4)]
    below = [figure.add_subplot(grid[1, column]) for column in (2, 3)]
    points = FittedPoints(top[0], "The data")
    top[0].legend(loc="center right", bbox_to_anchor=(0, 0.5), handlelength=0.6, borderaxespad=0)
    titles = "Kernel matrix $K$", r"Nyström $\hat K_r$", r"Fourier $ZZ^\top$"
    matrices = [_matrix(ax, title, 1) for ax, title in zip(top[1:], titles, strict=True)]
    matrices[-1].colorbar([-1, 0, 1], "right")
    differences = [_matrix(ax, "", MISSED) for ax in below]
    differences[-1].colorbar([-MISSED, 0, MISSED], "right", ends=True)
    errors = [Readout.title(ax) for ax in below]
    for ax, label in zip(below, (r"$K - \hat K_r$", r"$K - ZZ^\top$"), strict=True):
        ax.set_ylabel(label)
    ax = figure.add_subplot(grid[1, :2])
    spectrum = Spectrum(ax, SHOWN, 1.06, "The spectrum of $K$, and its gap")
    ax.set(ylabel=r"$\lambda_i\,/\,N$")
    ax.set_xticks(range(1, SHOWN + 1), ["i = 1", *map(str, range(2, SHOWN + 1))])
    ax.legend(loc="upper center", ncols=2)

    def update(state: SideBySide) -> str:
        points.show(state.sample.X, state.approx.points)
        spectrum.show(state.spectrum, state.r)
        shown = state.sample.K, state.approx.K_hat_r, state.fourier.K_hat, *state.missed
        for heatmap, matrix in zip(matrices + differences, shown, strict=True):
            heatmap.show(matrix)
            heatmap.mark(top[0], points.placed(state.sample.X))
        nystrom, fourier = (f"{error:.2g} N" for error in state.errors)
        errors[0].show(f"error {nystrom}")
        errors[1].show(f"error {fourier}")
        return (
            f"Clustered points, their kernel matrix and its spectrum, with a gap of "
            f"{number(state.gap)} at rank {state.r}. Beside them are two approximations for "
            f"m = {state.m}, and what each misses: Nyström's error at rank {state.approx.r} is "
            f"{nystrom}, and that of Fourier features {fourier}."
        )

    return update


@still(height=240)
def bumps(figure: Figure, kernel: Kernel, points: ArrayLike, a: ArrayLike) -> str:
    """The function Σ aᵢ κ(xᵢ,·) on a line, and its terms."""
    ax, points = figure.subplots(), np.ravel(points)
    grid = np.linspace(points.min() - 3, points.max() + 3, 400)
    terms, total = sum_of_bumps(kernel, points[:, None], a, grid[:, None])
    ax.axhline(0, color=style.MUTED, lw=thick(0.6))
    for term in terms.T:
        ax.fill_between(grid, term, color=style.DATA.color, alpha=0.3, lw=0)
    lines = ax.plot(grid, terms, color=style.MUTED, lw=thick(0.9), ls="--")
    lines[0].set_label(r"the bumps $a_i\,\kappa(x_i,\cdot)$")
    ax.plot(grid, total, **style.EXACT.line, label="their sum $f$")
    ax.plot(points, 0 * points, **style.EXACT.dots, mfc="w", ms=thick(6), label="the points $x_i$")
    ax.set(xlabel="$x$", xlim=grid[[0, -1]])
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="medium")
    return f"{len(points)} bumps on a line, one on each point and each scaled, and their sum f."


@drawing(height=320)
def operators(figure: Figure) -> Update[Operators]:
    """A function over the data, its images under L_N and L_m, and their eigenfunctions."""
    left, middle, right = axes = figure.subplots(1, 3)
    titles = "A function, and the data", "What the operators make of it", "Their eigenfunctions"
    for ax, title in zip(axes, titles, strict=True):
        ax.set(title=title, xlim=LINE, ylim=(-0.22, 1.15), xlabel="$x$", yticks=[0, 0.5, 1])
        ax.axhline(0, color=style.FAINT, lw=thick(1), zorder=0)
    right.set(ylim=(-0.65, 1.15), yticks=[-0.5, 0, 0.5, 1])
    f = Curve(left, style.EXACT, "$f$")
    Handle(left, "centre", "Drag the bump", at=lambda centre: (centre, 1))
    (data,) = left.plot([], [], ls="none", marker="|", color=style.MUTED, ms=thick(8), label="data")
    (landmarks,) = left.plot([], [], **style.NYSTROM.dots, mec="w", mew=0.4, label="landmarks")
    images = Curve(middle, style.EXACT, "$L_N f$"), Curve(middle, style.NYSTROM, "$L_m f$")
    families = (
        Curve(right, style.EXACT, r"$\varphi_1, \varphi_2$"),
        Curve(right, style.NYSTROM, r"$\hat\varphi_1, \hat\varphi_2$"),
    )
    for ax in axes:
        legend(ax, below=0.22, columns=3)

    def update(state: Operators) -> str:
        X, points = state.approx.sample.X[:, 0], state.approx.points[:, 0]
        f.show(state.grid, state.f)
        data.set_data(X, np.full(len(X), -0.06))
        landmarks.set_data(points, np.full(len(points), -0.16))
        for curve, image in zip(images, state.images, strict=True):
            curve.show(state.grid, image)
        for curve, pair in zip(families, state.eigenfunctions, strict=True):
            curve.show(*traces(state.grid, pair))
        exact, sampled = (number(image.max(), 2) for image in state.images)
        return (
            f"Two groups of points on a line, {state.m} landmarks, and a bump f centred at "
            f"{number(state.centre)}. L_N f peaks at {exact} and L_m f at {sampled}. The last "
            "panel shows the first two eigenfunctions of each operator."
        )

    return update
