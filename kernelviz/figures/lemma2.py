"""Lemma 2 in pictures: a kernel function and its shadows, as arrows and as curves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.lines import cross, stems, traces
from kernelviz.figures.pieces import Bars, Curve, Handle, Heatmap, Label, Readout, legend
from kernelviz.figures.style import Role, thick
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.proofs.ledger.checks import Check

REACH = 7.5  # the line is drawn from −REACH to REACH
MAX_RANK = 8


class OnALine(State):
    """Landmarks among points on a line. Every curve holds its heights over `grid`."""

    approx: Nystrom
    grid: Array


class Cast(OnALine):
    """A bump and its two shadows."""

    bump: Array
    shadow: Array
    shadow_hat: Array


class Columns(Cast):
    j: int  # from 1
    matrices: tuple[Array, Array]  # K_r and K̂_r
    lemmas: tuple[Check, Check]


class Shadows(Cast):
    x: float
    phi_hat: Array
    coordinates: Array  # of the landmarks' shadow
    kept: float  # the squared length of the data's shadow
    kept_hat: float


class ChosenEntry(OnALine):
    i: int  # from 1
    j: int
    shadow_hat: Array
    products: Array
    inner_product: float
    lemma: Check


class Rug:
    """A panel over the line, with the data and the landmarks along its foot."""

    def __init__(self, ax: Axes, low: float, high: float, named: bool = True) -> None:
        ax.set(xlim=(-REACH, REACH), ylim=(low, high), xticks=range(-6, 7, 2))
        ax.axhline(0, color=style.FAINT, lw=thick(1), zorder=0)
        self._foot = low + 0.04 * (high - low)
        (self._data,) = ax.plot([], [], "|", color=style.DATA.color, ms=thick(6))
        (self._landmarks,) = ax.plot([], [], **style.NYSTROM.dots, ms=thick(4), mec="w", mew=0.3)
        if named:
            self._data.set_label("data")
            self._landmarks.set_label("landmarks")

    def show(self, approx: Nystrom) -> None:
        self._data.set_data(*self.placed(approx.sample.X).T)
        self._landmarks.set_data(*self.placed(approx.points).T)

    def placed(self, points: Array) -> Array:
        """Where points of the line lie on the panel."""
        return np.column_stack([points, np.full(len(points), self._foot)])


class Casting:
    """A shaded bump and its two shadows, under these three names."""

    def __init__(self, ax: Axes, bump: str, exact: str, hat: str, width: float = 1.8) -> None:
        self._bump = Curve(ax, style.DATA, bump, lw=thick(1.2))
        self._exact = Curve(ax, style.EXACT, exact, lw=thick(width))
        self._hat = Curve(ax, style.NYSTROM, hat, lw=thick(1.2 * width))

    def show(self, grid: Array, bump: Array, shadow: Array, shadow_hat: Array) -> None:
        self._bump.show(grid, bump, (np.zeros_like(bump), bump))
        self._exact.show(grid, shadow)
        self._hat.show(grid, shadow_hat)


def _fixed(value: float, digits: int = 3) -> str:
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def _marker(ax: Axes) -> Line2D:
    return ax.axvline(0, color=style.MUTED, lw=thick(0.8), zorder=1)


def _matrix(ax: Axes, title: str = "") -> Heatmap:
    return Heatmap(ax, title, Normalize(-1, 1), style.DIVERGING).colorbar([-1, 0, 1])


@drawing(height=350)
def columns(figure: Figure) -> Update[Columns]:
    """K_r and K̂_r, and between them column j of each, on the two shadows of the bump at xⱼ."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 2.3, 1))
    sides = (
        (left, r"The best, $K_r$", style.EXACT),
        (right, r"Nyström's, $\hat K_r$", style.NYSTROM),
    )
    casting = Casting(middle, "bump", "data's shadow", "landmarks' shadow", width=1.2)
    heatmaps = [_matrix(ax, name) for ax, name, _ in sides]
    frames = [ax.plot([], [], color=style.BOUND.color, lw=thick(1.3))[0] for ax, _, _ in sides]
    verdicts = [Readout(ax, y=-0.3) for ax, _, _ in sides]
    rug, marker = Rug(middle, -0.36, 1.12, named=False), _marker(middle)
    dots = [middle.plot([], [], **role.dots, ms=thick(4.2))[0] for _, _, role in sides]
    middle.set(xticks=[], yticks=[0, 0.5, 1])
    legend(middle, below=0.03, columns=3)
    title, handle = Readout.title(middle, centred=True), Handle(middle, "j", "Drag the bump")

    def update(state: Columns) -> str:
        approx, j = state.approx, state.j - 1
        x = approx.sample.X[:, 0]
        casting.show(state.grid, state.bump, state.shadow, state.shadow_hat)
        rug.show(approx)
        marker.set_xdata([x[j], x[j]])
        handle.show(lambda j: (x[int(j) - 1], 1))
        for k, (matrix, lemma) in enumerate(zip(state.matrices, state.lemmas, strict=True)):
            heatmaps[k].show(matrix)
            heatmaps[k].mark(middle, rug.placed(x))
            frames[k].set_data(np.array([j, j, j + 1, j + 1, j]) / len(x), [0, 1, 1, 0, 0])
            dots[k].set_data(x, matrix[:, j])
            verdicts[k].show(f"Lemma 2: {lemma.verdict.marked}")
        title.show(f"The dots are column {state.j} of each matrix")
        return (
            f"The best matrix of rank {approx.r}, and Nyström's for m = {approx.m}, with column "
            f"{state.j} marked in each. Between them are the bump at point {state.j} and its two "
            f"shadows, with the two columns as dots. For the first matrix Lemma 2 "
            f"{state.lemmas[0].verdict}; for the second it {state.lemmas[1].verdict}."
        )

    return update


@drawing(height=365)
def shadows(figure: Figure) -> Update[Shadows]:
    """The bump at x with both shadows, the φ̂ₖ that make one of them, and the three lengths."""
    grid = figure.add_gridspec(2, 2, width_ratios=(2.9, 1), height_ratios=(1.9, 1))
    top, bottom = figure.add_subplot(grid[0, 0]), figure.add_subplot(grid[1, 0])
    casting = Casting(
        top, r"$\kappa(x,\cdot)$", r"$H_r\kappa(x,\cdot)$", r"$\hat H_r\kappa(x,\cdot)$"
    )
    rug = Rug(top, -0.32, 1.15)
    Handle(top, "x", "Drag the bump", at=lambda x: (x, 1))
    top.set(title="The bump at $x$ and its two shadows", yticks=[0, 0.5, 1], xticklabels=[])
    bottom.set(xlim=(-REACH, REACH), ylim=(-1.15, 1.15), xticks=range(-6, 7, 2), yticks=[-1, 0, 1])
    bottom.set_title(r"The $\hat\varphi_k$, each weighted in the shadow by its own height at $x$")
    family = Curve(bottom, style.NYSTROM, linestyle="-", lw=thick(1))
    (heights,) = bottom.plot([], [], "o", color=style.INK, label=r"$\hat\varphi_k(x)$")
    markers = _marker(top), _marker(bottom)
    names = r"$\kappa$", r"$H_r\kappa$", r"$\hat H_r\kappa$"
    rows = list(zip(names, (style.DATA, style.EXACT, style.NYSTROM), strict=True))
    lengths = Bars(figure.add_subplot(grid[0, 1]), rows, 0, 1, "Squared length", log=False)
    key = figure.add_subplot(grid[1, 1])
    key.set_axis_off()
    handles = [*top.get_legend_handles_labels()[0], heights]
    key.legend(handles=handles, loc="center", ncols=2, columnspacing=1).set_in_layout(False)

    def update(state: Shadows) -> str:
        m, r = state.approx.m, state.approx.r
        casting.show(state.grid, state.bump, state.shadow, state.shadow_hat)
        rug.show(state.approx)
        family.show(*traces(state.grid, state.phi_hat))
        heights.set_data(np.full(r, state.x), state.coordinates)
        for marker in markers:
            marker.set_xdata([state.x, state.x])
        lengths.show([1, round(state.kept, 3), round(state.kept_hat, 3)])
        return (
            f"The kernel's bump at x = {_fixed(state.x, 1)}, over three groups of points on a "
            f"line, and its projections for m = {m} and r = {r}. Of its squared "
            f"length 1, the data's projection keeps {_fixed(state.kept)} and the landmarks' "
            f"keeps {_fixed(state.kept_hat)}. Below are the landmarks' eigenfunctions."
        )

    return update


@drawing(height=350)
def entry(figure: Figure) -> Update[ChosenEntry]:
    """K̂_r with one entry marked, its column on the shadow, and the terms of the inner product."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(1, 1.9, 1))
    matrix = _matrix(left)
    left.set_ylabel(r"row $i$ and column $j$ of $\hat K_r$")
    (crosshair,) = left.plot([], [], color=style.BOUND.color, lw=thick(1.2))
    shadow = Curve(middle, style.NYSTROM, r"$\hat H_r\,\kappa(x_j,\cdot)$", lw=thick(1.4))
    (column,) = middle.plot([], [], "o", color=style.INK, ms=thick(2.5), label="column $j$")
    (chosen,) = middle.plot([], [], "s", color=style.BOUND.color, ms=thick(6), label="its row $i$")
    row, place = Handle(middle, "i", "Choose the row"), Handle(middle, "j", "Choose the column")
    rug, marker = Rug(middle, -0.55, 1.2, named=False), _marker(middle)
    name = Label(middle, 0, 1.1, ha="left", va="center", color=style.MUTED)
    legend(middle, below=0.11, columns=3)
    right.set(xlim=(0.4, MAX_RANK + 0.6), ylim=(-0.55, 1.2), xticks=range(1, MAX_RANK + 1))
    right.set(xlabel="$k$", ylabel=r"$\hat\varphi_k(x_i)\,\hat\varphi_k(x_j)$")
    right.axhline(0, color=style.FAINT, lw=thick(1), zorder=0)
    uprights = Curve(right, style.NYSTROM, linestyle="-")
    (tips,) = right.plot([], [], **style.NYSTROM.dots)
    titles = [Readout.title(ax) for ax in (left, middle, right)]

    def update(state: ChosenEntry) -> str:
        m, r = state.approx.m, state.approx.r
        x, K_hat_r = state.approx.sample.X[:, 0], state.approx.K_hat_r
        i, j, ks = state.i - 1, state.j - 1, np.arange(1, r + 1)
        down, across = (i + 0.5) / len(x), (j + 0.5) / len(x)
        matrix.show(K_hat_r)
        matrix.mark(middle, rug.placed(x))
        row.show(lambda i: (x[int(i) - 1], K_hat_r[int(i) - 1, j]))
        place.show(lambda j: (x[int(j) - 1], -0.35))
        crosshair.set_data(*cross(across, down))
        shadow.show(state.grid, state.shadow_hat)
        column.set_data(x, K_hat_r[:, j])
        chosen.set_data([x[i]], [K_hat_r[i, j]])
        rug.show(state.approx)
        marker.set_xdata([x[j], x[j]])
        name.set_x(x[j] + 0.15)
        name.show("xⱼ")
        uprights.show(*stems(ks, state.products))
        tips.set_data(ks, state.products)
        words = (
            f"The entry is {_fixed(K_hat_r[i, j], 4)}",
            f"Its column lies on a shadow: {state.lemma.verdict.marked}",
            f"The sum is {_fixed(state.inner_product, 4)}",
        )
        for title, text in zip(titles, words, strict=True):
            title.show(text)
        return (
            f"The Nyström matrix for m = {m} and r = {r}, with row {state.i} and "
            f"column {state.j} marked; that column as dots over the line; and the products of "
            f"the two points' coordinates. {'. '.join(words)}."
        )

    return update


@still(height=340)
def two_views(
    figure: Figure, points: np.ndarray, arrows: np.ndarray, grid: np.ndarray, curves: np.ndarray
) -> str:
    """κ(x₁,·), κ(x₂,·), H₁κ(x₂,·) and Ĥ₁κ(x₂,·), as the rows of `arrows` and of `curves`."""
    plane, line = figure.subplots(1, 2, width_ratios=(1, 1.75))
    plane.set(title="As arrows", xlim=(-0.1, 1.3), ylim=(-0.17, 0.95), aspect="equal")
    plane.set_axis_off()
    names = [r"$\kappa(x_1,\cdot)$"]
    names += [rf"${H}\kappa(x_2,\cdot)$" for H in ("", "H_1", r"\hat H_1")]
    faint = Role(style.DATA.color, (0, (1, 1.5)), ".")
    roles = faint, style.DATA, style.EXACT, style.NYSTROM
    offsets = (0.12, -0.11), (0, 0.06), (0.24, -0.02), (-0.06, -0.11)
    for tip, curve, role, name, offset in zip(arrows, curves, roles, names, offsets, strict=True):
        plane.plot([0, tip[0]], [0, tip[1]], **role.line, lw=thick(2.4))
        plane.plot(*tip, **role.dots, ms=thick(7))
        plane.text(*tip + offset, name, ha="center")
        line.plot(grid, curve, **role.line, label=name)
    nudges = ([-0.2, 0.2], 0.03), ([0.12, -0.16], -0.09)  # these keep the heights off the curves
    for tip, curve, role, (dx, dy) in zip(arrows[2:], curves[2:], roles[2:], nudges, strict=True):
        plane.plot(*np.transpose([tip, arrows[1]]), color=style.MUTED, lw=thick(0.7), zorder=0)
        _right_angle(plane, tip, arrows[1] - tip)
        heights = np.interp(points, grid, curve)
        line.plot(points, heights, **role.dots, ms=thick(7))
        for x, height in zip(points + dx, heights, strict=True):
            line.text(x, height + dy, f"{height:.2g}", ha="center", weight="bold")
    line.fill_between(grid, curves[1], color=style.DATA.color, alpha=0.18, lw=0)
    line.set(title="As curves", xlim=grid[[0, -1]], ylim=(0, 1.05))
    line.set_xticks(points, ["$x_1$, the landmark", "$x_2$"], size="medium")
    line.legend(loc="upper right", fontsize="medium")
    return (
        "The same four functions twice. On the left the bumps at two points are unit arrows, and "
        "the second drops a perpendicular onto each of two lines. On the right all four are "
        "curves, and the heights of the two shadows at the two points are marked."
    )


def _right_angle(ax: Axes, corner: np.ndarray, towards: np.ndarray) -> None:
    back, up = (0.05 * side / np.hypot(*side) for side in (-corner, towards))
    ax.plot(*(corner + [back, back + up, up]).T, color=style.MUTED, lw=thick(0.7))
