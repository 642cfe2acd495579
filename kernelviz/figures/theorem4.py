"""Theorem 4 in pictures: the matrices, the bound, and the weights that make the proof work."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from kernelviz.figures import State, Update, drawing, style
from kernelviz.figures.lines import cross
from kernelviz.figures.pieces import (
    Condition,
    FittedPoints,
    Handle,
    Heatmap,
    Inequality,
    Pickable,
    Readout,
    Spectrum,
    legend,
    number_cells,
    panels,
)
from kernelviz.figures.pieces.heatmap import signed_log
from kernelviz.figures.style import number
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.proofs.ledger.checks import Check

SHOWN = 10  # the eigenfunctions φ₁, …, φ₁₀ that the small matrices show
MAX_RANK = 6
EVERY = 4  # only every fourth row and column of K is drawn: about as many as a panel has pixels


class Clustered(State):
    """Clusters and their landmarks."""

    m: int
    r: int
    gap: float
    sample: Sample
    approx: Nystrom


class Checked(Clustered):
    """With the verdicts on the way from Δ > 3h to the error."""

    met: bool
    lemma: Check
    theorem: Check


class Matrices(Checked):
    unmoved: Array  # the points, before the first cluster was dragged
    centre: Array  # of that cluster, then
    drawn: tuple[Array, Array]  # K and K̂_r
    misses: tuple[Array, Array]  # K − K̂_r and K_r − K̂_r


class Bound(Checked):
    spectrum: Array


class Weights(Clustered):
    B: Array
    weights: Array
    weighted: Array
    damping: float


class GapCondition:
    """Δ beside 3h, and whether it is the larger."""

    def __init__(self, ax: Axes) -> None:
        self._condition = Condition(ax, "Δ", "3h")

    def show(self, state: Checked) -> str:
        return self._condition.show(state.approx.gap, 3 * state.approx.hs_distance, state.met)


def _theorem(ax: Axes) -> Inequality:
    return Inequality(ax, "Theorem 4", (r"$\|K_r{-}\hat K_r\|_2/N$", "bound"))


def _lemma(ax: Axes) -> Inequality:
    return Inequality(ax, "Lemma 3", (r"$\|P\|_F$", "bound $p$"))


def _difference(ax: Axes, title: str, limit: float) -> Heatmap:
    heatmap = Heatmap(ax, title, Normalize(-limit, limit), style.DIVERGING)
    return heatmap.colorbar([-limit, 0, limit], ends=True)


def _setting(state: Clustered) -> str:
    return f"m = {state.m} landmarks, rank r = {state.r} and gap Δ = {number(state.gap)}"


@drawing(height=400)
def matrices(figure: Figure) -> Update[Matrices]:
    """The points, K and K̂_r, what K̂_r misses of K and of K_r, and the verdicts."""
    grid = figure.add_gridspec(2, 1, height_ratios=(2.45, 1), hspace=0.03)
    top, bottom = panels(figure, grid[0], 1, 5), panels(figure, grid[1], 1, 3)
    points = FittedPoints(top[0], "The data")
    legend(top[0], columns=1)
    cluster = Handle(top[0], "shift", "Drag the first cluster")
    clicks = Pickable(top[0], "toggled", "Click a point to make it a landmark, or to unmake one")
    heatmaps = [
        Heatmap(top[1], "Exact $K$").colorbar([0, 0.5, 1]),
        Heatmap(top[2], r"Nyström $\hat K_r$").colorbar([0, 0.5, 1]),
        _difference(top[3], r"$K - \hat K_r$", 0.4),
        _difference(top[4], r"$K_r - \hat K_r$", 0.1),
    ]
    hypothesis, lemma, theorem = GapCondition(bottom[0]), _lemma(bottom[1]), _theorem(bottom[2])

    def update(state: Matrices) -> str:
        points.show(state.sample.X, state.approx.points, around=state.unmoved)
        placed = points.placed(state.sample.X)
        cluster.show(at=lambda x, y: points.placed(state.centre + (x, y)))
        clicks.show(placed)
        for heatmap, matrix in zip(heatmaps, (*state.drawn, *state.misses), strict=True):
            heatmap.show(matrix)
            heatmap.mark(top[0], placed, EVERY)
        return (
            f"Clustered points with {_setting(state)}. Beside them are the kernel matrix, its "
            "Nyström approximation, and what that misses of K and of K's best rank-r part. "
            f"{hypothesis.show(state)}. {lemma.show(state.lemma)}. {theorem.show(state.theorem)}."
        )

    return update


@drawing(height=400)
def bound(figure: Figure) -> Update[Bound]:
    """From the gap to P, and from P to the error."""
    grid = figure.add_gridspec(1, 3, width_ratios=(1, 0.75, 1.25), wspace=0.03)
    left, middle = figure.add_subplot(grid[0]), figure.add_subplot(grid[1])
    right = panels(figure, grid[2], 3, 1, hspace=0.12)
    spectrum = Spectrum(left, SHOWN, 1.04, "The spectrum and its gap")
    left.set(xlabel="$i$", ylabel=r"$\lambda_i\,/\,N$")
    left.legend(loc="upper right")
    tilt = Heatmap(middle, "The tilt $P$", signed_log(0.03), style.DIVERGING, square=False)
    tilt.colorbar([-1, -0.1, 0, 0.1, 1], "right", ends=True)
    number_cells(middle, SHOWN, MAX_RANK)
    middle.set(xlabel=r"of $\varphi_j$", ylabel=r"towards $\varphi_i$")
    hypothesis = GapCondition(right[0])
    lemma = _lemma(right[1])
    theorem = _theorem(right[2])

    def update(state: Bound) -> str:
        spectrum.show(state.spectrum, state.r)
        tilt.show(_placed(state.approx.P, state.r))
        return (
            f"With {_setting(state)}: the first eigenvalues of K with the gap shaded, the first "
            f"rows of P, and three pairs of bars. {hypothesis.show(state)}. "
            f"{lemma.show(state.lemma)}. {theorem.show(state.theorem)}."
        )

    return update


def _placed(P: np.ndarray | None, r: int) -> np.ndarray:
    """P's first rows, each in the place of its eigenfunction: P starts at row r + 1."""
    cells = np.full((SHOWN, MAX_RANK), np.nan)
    if P is not None:
        cells[r:, :r] = P[: SHOWN - r]
    return cells


@drawing(height=370)
def weights(figure: Figure) -> Update[Weights]:
    """ΔH in the eigenbasis, the weight of each entry, and their product."""
    grid = figure.add_gridspec(2, 3, height_ratios=(14, 1))
    top = [figure.add_subplot(grid[0, column]) for column in range(3)]
    titles = (
        r"$\Delta H$ in the basis $\varphi_i$",
        r"times $\sqrt{\lambda_i \lambda_j}\,/\,N$",
        r"is $L_N^{1/2}\,\Delta H\,L_N^{1/2}$",
    )
    heatmaps, dividers = [], []
    for ax, title in zip(top, titles, strict=True):
        heatmaps.append(Heatmap(ax, title, signed_log(0.003), style.DIVERGING))
        number_cells(ax, SHOWN, SHOWN)
        dividers += ax.plot([], [], color=style.INK, lw=style.thick(1.2))
    heatmaps[2].colorbar([-1, -0.1, -0.01, 0, 0.01, 0.1, 1], "right")
    captions = [Readout.strip(figure, grid[1, column]) for column in range(3)]

    def update(state: Weights) -> str:
        edge = state.r / SHOWN
        for heatmap, matrix in zip(heatmaps, (state.B, state.weights, state.weighted), strict=True):
            heatmap.show(matrix)
        for divider in dividers:
            divider.set_data(*cross(edge, edge))
        words = (
            f"‖P‖₂ = {number(state.approx.P_spectral)}",
            f"√(λ{style.subscript(state.r + 1)}/N) = {number(state.damping)}",
            f"norm = {number(state.approx.operator_error)}",
        )
        for caption, text in zip(captions, words, strict=True):
            caption.show(text)
        return (
            f"With {_setting(state)}: three matrices, each divided after row and column r. The "
            "difference of the two projections, times the weights that L_N gives its entries, is "
            f"the operator that Theorem 4 bounds. {'; '.join(words)}."
        )

    return update
