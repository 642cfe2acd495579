"""Proposition 2 in pictures: features that follow the data, and one fit by two routes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import Update, drawing, still
from kernelviz.figures.lines import traces
from kernelviz.figures.pieces import Curve, Heatmap, legend
from kernelviz.figures.pieces.regression import TwoRoutes
from kernelviz.figures.style import Role, number, thick

ROWS = 5  # features of each kind
SPACING = 2.2  # between rows
REACH = 8.0  # of the line, on each side of 0


class Stack:
    """Functions on the line, each on a row of its own, above the data."""

    def __init__(self, ax: Axes, role: Role, title: str, name: str) -> None:
        self._levels = -SPACING * np.arange(ROWS)
        self.floor = self._levels[-1] - 1.7
        ax.set(title=title, xlim=(-REACH, REACH), ylim=(self.floor - 1.1, 1.2), xlabel="$x$")
        ax.set_yticks(self._levels, [name.replace("#", str(j + 1)) for j in range(ROWS)])
        ax.tick_params("y", length=0, labelsize="medium", labelcolor=style.INK)
        ax.spines["left"].set_visible(False)
        ax.grid(axis="y")
        self._curves = Curve(ax, role, linestyle="-")
        (self._data,) = ax.plot([], [], "|", color=style.MUTED, ms=thick(8), label="data")

    def show(self, grid: np.ndarray, columns: np.ndarray, X: np.ndarray) -> None:
        self._curves.show(*traces(grid, columns + self._levels[: columns.shape[1]]))
        self._data.set_data(X[:, 0], np.full(len(X), self.floor))


def _landmarks(ax: Axes) -> Any:
    look: dict[str, Any] = style.EXACT.dots | {"marker": "^", "mfc": "w", "ms": thick(5.5)}
    return ax.plot([], [], **look, label="landmarks")[0]


@drawing(height=380)
def features(figure: Figure) -> Update:
    """The first Nyström features and the first Fourier features, over the same data."""
    left, right = figure.subplots(1, 2)
    nystrom = Stack(left, style.NYSTROM, "Nyström features", r"$\hat\varphi_#$")
    fourier = Stack(right, style.FOURIER, "Fourier features", r"$\cos u_# x$")
    landmarks = _landmarks(left)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=2)

    def update(state: Any) -> str:
        nystrom.show(state.grid, state.phi_hat, state.sample.X)
        fourier.show(state.grid, state.cosines, state.sample.X)
        landmarks.set_data(state.approx.points[:, 0], np.full(state.m, nystrom.floor - 0.7))
        return (
            f"Three groups of points on a line, the smallest near {number(state.centre)}, with "
            f"{state.m} landmarks. The Nyström features live near the landmarks and vanish "
            "elsewhere. The Fourier features run along the whole line."
        )

    return update


@drawing(height=400)
def fits(figure: Figure) -> Update:
    """The fit by both routes, and the inner products of the bumps and of the features."""
    grid = figure.add_gridspec(2, 2, width_ratios=(2.5, 1))
    left, top, bottom = (figure.add_subplot(grid[at]) for at in (np.s_[:, 0], (0, 1), (1, 1)))
    routes = TwoRoutes(left, style.NYSTROM, REACH, "linear problem")
    landmarks = _landmarks(left)
    legend(left, below=0.17, columns=4)
    bumps = Heatmap(top, "Inner products: bumps", Normalize(0, 2)).colorbar([0, 1, 2], "right")
    gram = Heatmap(bottom, "Inner products: features", Normalize(0, 2))
    gram.colorbar([0, 1, 2], "right", ends=True)
    top.set_ylabel(r"$\hat K$, $m \times m$")
    bottom.set_ylabel(r"$r \times r$")

    def update(state: Any) -> str:
        words = routes.show(state)
        landmarks.set_data(state.approx.points[:, 0], np.full(state.m, -1.2))
        bumps.show(state.overlaps)
        gram.show(state.gram)
        squares = state.gram.diagonal()
        return (
            f"Three groups of points, fitted at rank r = {state.r} from {state.m} landmarks. "
            f"{words}. Beside the fit are the inner products of the landmarks' bumps, and those "
            f"of the features, whose squared lengths run from {number(squares.min())} "
            f"to {number(squares.max())}."
        )

    return update


def _arrow(ax: Axes, tip: np.ndarray, name: str, colour: str) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "lw": thick(1.8), "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(tip), (0, 0), arrowprops=look)
    x, y = tip + 0.05 * np.sign(tip)
    ax.text(x, y, name, va="bottom" if tip[1] >= 0 else "top")


@still(height=310)
def rhombus(figure: Figure, approx: Any) -> str:
    """Two landmarks on a line: their bumps and the two φ̂ⱼ, as curves and as vectors."""
    left, right = figure.subplots(1, 2, width_ratios=(2.2, 1))
    points, corners = approx.points, approx.features(approx.points)
    grid = np.linspace(points.min() - 3.5, points.max() + 3.5, 300)
    bumps, phi_hat = approx.sample.kernel(grid, points), approx.features(grid)
    left.axhline(0, color=style.FAINT, lw=thick(1))
    left.plot(*traces(grid, bumps), color=style.MUTED, lw=thick(1), label="the two bumps")
    left.plot(grid, phi_hat[:, 0], color=style.NYSTROM.color, label=r"$\hat\varphi_1$, scaled sum")
    left.plot(
        grid, phi_hat[:, 1], **style.NYSTROM.line, label=r"$\hat\varphi_2$, scaled difference"
    )
    _landmarks(left).set_data(points[:, 0], [0, 0])
    left.set(title="As curves", xlabel="$x$", xlim=grid[[0, -1]], yticks=[-0.5, 0, 0.5, 1])
    figure.legend(loc="outside lower left", ncols=4)
    far = corners.sum(axis=0)
    outline = np.array([0 * far, far, *corners, far])
    right.plot(*outline.T, color=style.DATA.color, ls=":", lw=thick(1.2))
    for s in (0, 1):
        _arrow(right, corners[s], rf"$\kappa(\hat x_{s + 1},\cdot)$", style.MUTED)
        _arrow(right, np.eye(2)[s], rf"$\hat\varphi_{s + 1}$", style.NYSTROM.color)
    right.set(title="As vectors", xlim=(-0.2, 2), ylim=(-0.85, 1.3), aspect="equal")
    right.set_axis_off()
    return (
        "Two overlapping bumps with their scaled sum and difference. As vectors the bumps are two "
        "sides of a rhombus, and the sum and the difference point along its diagonals."
    )
