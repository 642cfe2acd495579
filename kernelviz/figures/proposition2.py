"""Proposition 2 in pictures: features that follow the data, and one fit by two routes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.lines import traces
from kernelviz.figures.pieces import Curve, Handle, Heatmap, Readout, legend
from kernelviz.figures.pieces.regression import Fits, TwoFits
from kernelviz.figures.style import Role, number, thick
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments.two_landmarks import TwoLandmarks, two_landmarks

ROWS = 5  # features of each kind
SPACING = 2.2  # between rows
REACH = 8.0  # of the line, on each side of 0


class Features(State):
    m: int
    centre: float
    sample: Sample
    approx: Nystrom
    grid: Array
    phi_hat: Array
    cosines: Array


class NystromFits(Fits):
    m: int
    r: int
    landmarks: Array  # from left to right
    overlaps: Array  # K̂, in that order
    gram: Array


class Diagonals(State):
    pair: TwoLandmarks
    overlap: float
    eigenvalues: Array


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


def _landmarks(ax: Axes) -> Line2D:
    return ax.plot([], [], "^", color=style.INK, mfc="w", ms=thick(5.5), label="landmarks")[0]


@drawing(height=365)
def features(figure: Figure) -> Update[Features]:
    """The first Nyström features and the first Fourier features, over the same data."""
    left, right = figure.subplots(1, 2)
    nystrom = Stack(left, style.NYSTROM, "Nyström features", r"$\hat\varphi_#$")
    fourier = Stack(right, style.FOURIER, "Fourier features", r"$\cos u_# x$")
    landmarks = _landmarks(left)
    Handle(left, "centre", "Drag the small group", at=lambda centre: (centre, nystrom.floor))
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=2)

    def update(state: Features) -> str:
        nystrom.show(state.grid, state.phi_hat, state.sample.X)
        fourier.show(state.grid, state.cosines, state.sample.X)
        landmarks.set_data(state.approx.points[:, 0], np.full(state.m, nystrom.floor - 0.7))
        return (
            f"Three groups of points on a line, the smallest near {number(state.centre)}, with "
            f"{state.m} landmarks. The Nyström features live near the landmarks and vanish "
            "elsewhere. The Fourier features run along the whole line."
        )

    return update


@drawing(height=360)
def fits(figure: Figure) -> Update[NystromFits]:
    """The fit by both routes, and the inner products of the bumps and of the features."""
    grid = figure.add_gridspec(2, 2, width_ratios=(2.5, 1))
    left, top, bottom = (figure.add_subplot(grid[at]) for at in (np.s_[:, 0], (0, 1), (1, 1)))
    fits = TwoFits(left, style.NYSTROM, REACH, "linear problem")
    landmarks = _landmarks(left)
    legend(left, below=0.2, columns=4)
    bumps = Heatmap(top, "Inner products: bumps", Normalize(0, 2)).colorbar([0, 1, 2], "right")
    gram = Heatmap(bottom, "Inner products: features", Normalize(0, 2))
    gram.colorbar([0, 1, 2], "right", ends=True)
    top.set_ylabel(r"$\hat K$, $m \times m$")
    bottom.set_ylabel(r"$r \times r$")

    def update(state: NystromFits) -> str:
        words = fits.show(state)
        places = np.column_stack([state.landmarks, np.full(state.m, -1.2)])
        landmarks.set_data(*places.T)
        bumps.show(state.overlaps)
        bumps.mark(left, places)
        gram.show(state.gram)
        squares = state.gram.diagonal()
        return (
            f"Three groups of points, fitted at rank r = {state.r} from {state.m} landmarks. "
            f"{words}. Beside the fit are the inner products of the landmarks' bumps, and those "
            f"of the features, whose squared lengths run from {number(squares.min())} "
            f"to {number(squares.max())}."
        )

    return update


class Arrow:
    """A vector from the origin, with its name beyond the tip by `offset`."""

    def __init__(self, ax: Axes, name: str, colour: str, offset: tuple[float, float]) -> None:
        self._shaft = FancyArrowPatch(
            (0, 0), (1, 0), arrowstyle="-|>", mutation_scale=14, shrinkA=0, shrinkB=0
        )
        ax.add_patch(self._shaft).set(color=colour, lw=thick(1.8))
        self._name = ax.text(0, 0, name, ha="center", va="center", size="large", in_layout=False)
        self._offset = offset

    def show(self, x: float, y: float) -> None:
        self._shaft.set_positions((0, 0), (x, y))
        self._name.set_position((x + self._offset[0], y + self._offset[1]))


class Rhombus:
    """Two landmarks on a line: their bumps and the two φ̂ⱼ, as curves and as vectors."""

    def __init__(self, figure: Figure) -> None:
        self.line, plane = figure.subplots(1, 2, width_ratios=(1.7, 1))
        self.line.set(xlabel="$x$", ylim=(-0.85, 1.1), yticks=[-0.5, 0, 0.5, 1])
        self.line.axhline(0, color=style.FAINT, lw=thick(1))
        self._title = Readout.title(self.line)
        self._bumps = Curve(self.line, style.DATA, "bumps $b_1$, $b_2$")
        self._features = (
            Curve(self.line, style.NYSTROM, r"$\hat\varphi_1$, scaled sum", linestyle="-"),
            Curve(self.line, style.NYSTROM, r"$\hat\varphi_2$, scaled difference"),
        )
        self._landmarks = _landmarks(self.line)
        figure.legend(loc="outside lower left", ncols=4)
        plane.set(title="The same, as vectors", xlim=(-0.2, 2.1), ylim=(-1, 1.25), aspect="equal")
        plane.set_axis_off()
        self._outline = Curve(plane, style.DATA, linestyle=":", lw=thick(1.4), zorder=0)
        self._sides = [
            Arrow(plane, f"$b_{s}$", style.MUTED, (-0.06, rise))
            for s, rise in ((1, 0.18), (2, -0.2))
        ]
        Arrow(plane, r"$\hat\varphi_1$", style.NYSTROM.color, (0.24, 0.13)).show(1, 0)
        Arrow(plane, r"$\hat\varphi_2$", style.NYSTROM.color, (0, 0.14)).show(0, 1)

    def show(self, two: TwoLandmarks, title: str) -> str:
        self._title.show(title)
        self._bumps.show(*traces(two.grid, two.bumps))
        for curve, values in zip(self._features, two.phi_hat.T, strict=True):
            curve.show(two.grid, values)
        self._landmarks.set_data(two.landmarks, [0, 0])
        far = two.corners.sum(axis=0)
        self._outline.show(*np.array([0 * far, far, *two.corners, far]).T)
        for side, corner in zip(self._sides, two.corners, strict=True):
            side.show(*corner)
        return (
            f"Two bumps, on {' and '.join(map(number, two.landmarks))}, with their scaled sum and "
            "difference. As vectors the bumps are two sides of a rhombus, and the sum and the "
            "difference point along its diagonals."
        )


@still(height=310)
def rhombus(figure: Figure, approx: Nystrom) -> str:
    """The rhombus of an approximation with two landmarks on a line."""
    picture, two = Rhombus(figure), two_landmarks(approx)
    picture.line.set_xlim(two.grid[0], two.grid[-1])
    return picture.show(two, "Two landmarks")


@drawing(height=330)
def diagonals(figure: Figure) -> Update[Diagonals]:
    """The rhombus, with a handle on the second landmark."""
    picture = Rhombus(figure)
    picture.line.set_xlim(-3.5, 7)
    Handle(picture.line, "apart", "Drag the second landmark", at=lambda x: (x, 0))

    def update(state: Diagonals) -> str:
        first, second = (f"{value:.3f}" for value in state.eigenvalues)
        title = f"Overlap {state.overlap:.3f}: eigenvalues {first} and {second}"
        return f"{picture.show(state.pair, title)} {title}."

    return update
