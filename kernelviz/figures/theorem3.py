"""Theorem 3 in pictures: a matrix and an operator that differ only by a change of basis."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.lemma2 import Casting, OnALine, Rug
from kernelviz.figures.lines import stems
from kernelviz.figures.pieces import (
    Bars,
    Curve,
    Handle,
    Heatmap,
    Readout,
    legend,
    number_cells,
)
from kernelviz.figures.pieces.heatmap import signed_log
from kernelviz.figures.style import Role, number, thick
from kernelviz.figures.theorem4 import MAX_RANK, SHOWN
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.linalg.symmetric import long_axis
from kernelviz.proofs.ledger.checks import Check

FINEST = 1e-4  # a lower curve is not magnified further, so that rounding stays flat
RIM, ARM = 2, 2.35  # the cloud's rim, in root mean squares, and where the landmark is drawn


class Cloud(State):
    angle: int
    width: float
    X: Array
    shadows: tuple[Array, Array]  # of each point, on the data's line and on the landmark's
    difference: Array  # K₁ − K̂₁
    norm: float  # of that
    unweighted: float  # ‖ΔH‖₂
    weighted: float  # ‖T‖₂
    theorem: Check


class Dictionary(State):
    angle: int
    maps: tuple[Array, Array]  # K₁ − K̂₁, and N T in the basis φ₁, φ₂
    units: tuple[Array, Array]  # u and g
    images: tuple[Array, Array]
    stretches: tuple[float, float]
    V: Array


class BothSides(State):
    gap: float
    approx: Nystrom
    difference: Array  # K_r − K̂_r
    T: Array
    by_matrix: Array  # the outermost eigenvalues
    by_operator: Array
    theorem: Check


class Attaining(OnALine):
    g: str
    u: Array
    curve: Array  # of g
    damped: Array
    shadow: Array
    shadow_hat: Array
    moved: Array  # the difference of the two shadows
    image: Array  # (K_r − K̂_r) u / √N
    by_matrix: float  # the stretch
    by_operator: float


def direction(degrees: float | Array) -> Array:
    """The unit vector at an angle, or a column for each angle."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


CIRCLE = direction(np.arange(0.0, 361, 3))


@drawing(height=350)
def cloud(figure: Figure) -> Update[Cloud]:
    """Points in the plane with their shadows on two lines; the error matrix; three measures."""
    plane, middle, right = figure.subplots(1, 3, width_ratios=(1.35, 1.05, 0.72))
    plane.set(title="Two subspaces", xlim=(-2.6, 2.9), ylim=(-2.2, 2.65), aspect="equal")
    plane.set_axis_off()
    (rim,) = plane.fill(*CIRCLE, color=style.FAINT, alpha=0.6, lw=0)
    (ties,) = plane.plot([], [], color=style.BOUND.color, lw=thick(0.6), alpha=0.6)
    (points,) = plane.plot([], [], "o", color=style.MUTED, ms=thick(3), mew=0)
    plane.plot([-ARM, ARM], [0, 0], **style.EXACT.line, label="data's line")
    line = Curve(plane, style.NYSTROM, "landmark's line", markers=True, markevery=[1], ms=thick(6))
    legend(plane, below=0)
    Handle(plane, "angle", "Drag the landmark", at=lambda angle: ARM * direction(angle))
    Handle(plane, "width", "Flatten the cloud", at=lambda width: (0, RIM * width))
    matrix = Heatmap(middle, norm=Normalize(-2, 2), cmap=style.DIVERGING)
    matrix.colorbar([-2, 0, 2], ends=True)
    middle.set_ylabel(r"the error $K_1 - \hat K_1$")
    rows = [("subspaces\nalone", style.DATA), ("weighted\nby the data", style.NYSTROM)]
    bars = Bars(right, [*rows, ("matrix\nnorm / $N$", style.EXACT)], 0, 1, log=False)
    right.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    size, verdict = Readout.title(middle, centred=True), Readout.title(right)

    def update(state: Cloud) -> str:
        n, (exact, hat) = len(state.X), state.shadows
        rim.set_xy(RIM * CIRCLE.T * [1, state.width])
        ties.set_data(*np.hstack([exact, hat, np.full_like(hat, np.nan)]).reshape(-1, 2).T)
        points.set_data(*state.X.T)
        line.show(*np.outer(direction(state.angle), [-ARM, ARM]))
        matrix.show(state.difference)
        matrix.mark(plane, state.X)
        measures = [round(v, 9) for v in (state.unweighted, state.weighted, state.norm / n)]
        bars.show(measures)
        size.show(f"{n} × {n}, with norm {state.norm:.2f}")
        verdict.show(f"Theorem 3: {state.theorem.verdict.marked}")
        alone, weighted, error = map(number, measures)
        return (
            f"A cloud of {n} points in the plane, of width {number(state.width)}, and two lines "
            f"{state.angle}° apart. The distance between these subspaces is {alone}, and weighted "
            f"by the data it is {weighted}. The norm of the error matrix over N is {error}. "
            f"Theorem 3 {state.theorem.verdict}."
        )

    return update


def _signed(ax: Axes, title: str) -> Heatmap:
    return Heatmap(ax, title, signed_log(0.01), style.DIVERGING)


@drawing(height=365)
def routes(figure: Figure) -> Update[BothSides]:
    """The matrix on the left, the operator on the right, and both sets of eigenvalues between."""
    grid = figure.add_gridspec(2, 3, height_ratios=(14, 1), width_ratios=(1, 1.15, 1))
    left, middle, right = (figure.add_subplot(grid[0, column]) for column in range(3))
    matrix = _signed(left, r"The matrix $K_r - \hat K_r$").colorbar([-1, -0.1, 0, 0.1, 1])
    operator = _signed(right, r"The operator $T$").colorbar([-1, -0.1, 0, 0.1, 1])
    left.set_ylabel("a row for each point $x_i$")
    number_cells(right, SHOWN, SHOWN)
    right.set(xticks=[], ylabel=r"a row for each $\varphi_i$ (the first ten)")
    middle.set_yscale("symlog", linthresh=1e-5, linscale=0.7)
    ticks = [-1, -0.01, -1e-4, 0, 1e-4, 0.01, 1]
    middle.set_yticks(ticks, [number(tick) for tick in ticks])
    middle.set_xticks(range(1, MAX_RANK + 1), ["1st", "2nd", "3rd", "4th", "5th", "6th"])
    middle.set(title="Eigenvalues, from each end", xlim=(0.5, MAX_RANK + 0.5), ylim=(-1.5, 1.5))
    middle.minorticks_off()
    middle.grid(axis="y")
    (rings,) = middle.plot(
        [], [], **style.EXACT.dots, ms=thick(11), mfc="none", label=r"of $(K_r - \hat K_r)/N$"
    )
    (dots,) = middle.plot([], [], **style.NYSTROM.dots, label="of $T$")
    legend(middle, below=0.1)
    captions = [Readout.strip(figure, grid[1, column], weight="bold") for column in range(3)]

    def update(state: BothSides) -> str:
        m, r = state.approx.m, state.approx.r
        matrix.show(state.difference)
        corner, T = np.zeros((SHOWN, SHOWN)), state.T[:SHOWN, :SHOWN]
        corner[: len(T), : len(T)] = T
        operator.show(corner)
        places = np.tile(np.arange(1, r + 1), 2)
        rings.set_data(places, state.by_matrix.ravel())
        dots.set_data(places, state.by_operator.ravel())
        words = (
            f"norm/N = {abs(state.by_matrix).max():.8f}",
            f"Theorem 3: {state.theorem.verdict.marked}",
            f"norm = {abs(state.by_operator).max():.8f}",
        )
        for caption, text in zip(captions, words, strict=True):
            caption.show(text)
        return (
            f"For m = {m}, r = {r} and Δ = {number(state.gap)}: the error as a large "
            "matrix and as an operator. Between them are the eigenvalues of the first over N, as "
            f"rings, and of the second, as diamonds. The matrix has {words[0]}; the operator has "
            f"{words[2]}. {words[1]}."
        )

    return update


@drawing(height=365)
def attaining(figure: Figure) -> Update[Attaining]:
    """u and g; the shadows of L_N^½ g; and their difference, beside what the matrix does to u."""
    (vector, shadows), (function, moved) = figure.subplots(2, 2, sharex=True)
    ranges = {vector: (-1.3, 1.1), function: (-1, 1.1), shadows: (-0.45, 0.65), moved: (-1.3, 1.1)}
    rugs = [Rug(ax, *limits, named=False) for ax, limits in ranges.items()]
    vector.set_yticks([0])
    moved.set_yticks([0])
    vector.set_title("1. A unit vector $u$, entry by entry", loc="left")
    function.set_title("2. Its unit function $g$", loc="left")
    shadows.set_title(r"3. The two shadows of $w = L_N^{1/2} g$", loc="left")
    moved.set_title("4. Their difference, magnified", loc="left")
    uprights = Curve(vector, style.EXACT, lw=thick(0.7))
    g = Curve(function, style.EXACT)
    casting = Casting(shadows, "$w$", "$H_r w$", r"$\hat H_r w$")
    difference = Curve(moved, style.BOUND, r"$\Delta H\,w$")
    (image,) = moved.plot(
        [], [], **style.EXACT.dots, ms=thick(2.5), label=r"$(K_r - \hat K_r)\,u/\sqrt{N}$"
    )
    for ax in (shadows, moved):
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.78), handlelength=1.8)
    gains = [Readout(moved, 1.04, y, ha="left", size="small") for y in (0.16, 0.02)]
    moved.text(1.04, 0.3, "Stretch", transform=moved.transAxes, va="center", weight="bold")
    moved.text(1.04, 0, "0.00000 by operator", transform=moved.transAxes, alpha=0)  # keeps room

    def update(state: Attaining) -> str:
        x, m, r = state.approx.sample.X[:, 0], state.approx.m, state.approx.r
        for rug in rugs:
            rug.show(state.approx)
        uprights.show(*stems(x, state.u / abs(state.u).max()))
        g.show(state.grid, state.curve)
        casting.show(state.grid, state.damped, state.shadow, state.shadow_hat)
        unit = max(abs(state.moved).max(), FINEST)
        difference.show(state.grid, state.moved / unit)
        image.set_data(x, state.image / unit)
        words = f"{state.by_matrix:.5f} by matrix", f"{state.by_operator:.5f} by operator"
        for gain, text in zip(gains, words, strict=True):
            gain.show(text)
        return (
            f"For m = {m}, r = {r} and g = {state.g}: a unit vector, its function g, "
            "the two projections of that function after damping, and their difference as a "
            "curve, on which lie the entries of the matrix error times the vector. The stretch "
            f"is {words[0]} and {words[1]}."
        )

    return update


class Stretching:
    """A unit vector on its circle, and its image on the ellipse that a 2 × 2 matrix makes."""

    def __init__(self, ax: Axes, role: Role, names: tuple[str, str], axis: str) -> None:
        ax.set(xlim=(-1.7, 1.9), ylim=(-1.2, 1.3), aspect="equal", xticks=[], yticks=[])
        ax.spines[["left", "bottom"]].set_position("zero")
        ax.text(1.9, -0.16, axis.format(1), ha="right", color=style.MUTED, size="small")
        ax.text(-0.2, 1.2, axis.format(2), ha="right", color=style.MUTED, size="small")
        ax.plot(*CIRCLE, color=style.DATA.color, lw=thick(1))
        (self._ellipse,) = ax.fill(*CIRCLE, color=style.FAINT, lw=0)
        self._arms = [
            Curve(ax, look, name, markers=True, markevery=[1], linestyle="-", ms=thick(6))
            for look, name in zip((role, style.BOUND), names, strict=True)
        ]
        ax.legend(loc="lower left", handlelength=1.2, borderaxespad=0, fontsize="medium")
        self.title = Readout.title(ax, centred=True)

    def show(self, matrix: Array, unit: Array, image: Array) -> None:
        self._ellipse.set_xy((matrix @ CIRCLE).T)
        for arm, (x, y) in zip(self._arms, (unit, image), strict=True):
            arm.show([0, x], [0, y])


@drawing(height=340)
def dictionary(figure: Figure) -> Update[Dictionary]:
    """For two points, a unit vector under the matrix and its function under the operator."""
    left, right = figure.subplots(1, 2)
    panels = (
        Stretching(left, style.EXACT, ("$u$", r"$\Delta K\,u$"), "entry {}"),
        Stretching(right, style.NYSTROM, ("$g$", r"$N\,Tg$"), r"along $\varphi_{}$"),
    )
    Handle(left, "angle", "Turn the vector u", at=direction)
    function = Handle(right, "angle", "Turn the function g")

    def update(state: Dictionary) -> str:
        function.show(lambda angle: direction(angle) @ state.V)
        by_matrix, by_operator = state.stretches
        words = (
            f"The matrix stretches u to {by_matrix:.4f}",
            f"N times the operator stretches g to {by_operator:.4f}",
        )
        for k, panel in enumerate(panels):
            panel.show(state.maps[k], state.units[k], state.images[k])
            panel.title.show(words[k])
        return (
            f"Two unit circles, each with an ellipse inside. On the first is a vector u at "
            f"{state.angle}°, and on the second its function g. {'. '.join(words)}."
        )

    return update


@still(height=330)
def ellipses(figure: Figure, matrix: np.ndarray, operator: np.ndarray) -> str:
    """What two 2 × 2 matrices make of the unit circle: (K_r − K̂_r)/N, and T in the basis φⱼ."""
    circle = direction(np.arange(361.0))
    panels = (
        (matrix, r"$(K_1 - \hat K_1)\,u\,/\,N$ for unit vectors $u$", "entry {}", style.EXACT),
        (operator, "$Tg$ for unit functions $g$", r"along $\varphi_{}$", style.NYSTROM),
    )
    reaches = []
    for ax, (M, title, axis, role) in zip(figure.subplots(1, 2), panels, strict=True):
        image, tip = M @ circle, long_axis(M)
        reaches.append(number(reach := float(np.hypot(*tip))))
        ax.fill(*image, color=style.FAINT, lw=0)
        ax.plot(*image, **role.line)
        ax.plot([0, tip[0]], [0, tip[1]], **role.both, markevery=[1], ms=thick(7))
        ax.text(*tip * [1.4, 1.2], reaches[-1], ha="center", va="center", weight="bold")
        ax.set(title=title, xticks=[], yticks=[], aspect="equal")
        ax.set(xlim=(-1.9 * reach, 1.9 * reach), ylim=(-1.1 * reach, 1.3 * reach))
        ax.spines[["left", "bottom"]].set_position("zero")
        ax.text(1.9 * reach, -0.15 * reach, axis.format(1), ha="right", color=style.MUTED)
        ax.text(-0.05 * reach, 1.17 * reach, axis.format(2), ha="right", color=style.MUTED)
    return (
        "Two ellipses: the images of the unit circle under the matrix and under the operator. "
        f"They point different ways, and their long half-axes are {' and '.join(reaches)}."
    )
