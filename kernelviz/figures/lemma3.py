"""Lemma 3 in pictures: the blocks of E, h against m, the eigenfunctions, and P under its bound."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.lemma4 import Separation, rays
from kernelviz.figures.lines import cross
from kernelviz.figures.pieces import (
    Condition,
    Curve,
    Handle,
    Heatmap,
    Inequality,
    Pickable,
    Points,
    Readout,
    legend,
    log_axis,
    number_cells,
    panels,
)
from kernelviz.figures.pieces.heatmap import signed_log
from kernelviz.figures.style import number, thick
from kernelviz.figures.theorem4 import MAX_RANK, SHOWN, Clustered
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.perturbation.tilt import Perturbation
from kernelviz.proofs.ledger.checks import Check

MOST = 300  # landmarks
FOOT = 0.0014  # the height of the handle for m, on the axis of h
ALONG = np.linspace(-0.9, 3.9, 97)  # the line through two clusters, in units of σ


class Polled(State):
    """Two clusters, the landmarks picked from them, and r = 1."""

    approx: Nystrom
    met: bool
    lemma: Check
    phi: Array  # at ALONG
    phi_hat: Array
    angle: float  # between them, in degrees
    allowed: float | None  # the angle whose tangent is p, if the lemma applies
    others: Array  # the angles for random draws of as many landmarks


class Perturbed(Clustered):
    met: bool
    separated: bool
    lemma: Check
    pair: Perturbation
    corner: Array  # of E
    distances: Array  # h for 1 to MOST of these landmarks
    typical: Array  # its root mean square


class Mixed(Clustered):
    j: int
    route: Array
    phi: Array  # Φ along the route
    phi_hat: Array  # Θ
    turned: Array  # ΘOᵀ
    mixing: Array  # O
    apart: float  # ‖Θ − Φ‖


class Lemma3Bars:
    """The lemma's hypothesis, and ‖P‖ with its bound."""

    def __init__(self, first: Axes, second: Axes) -> None:
        self._hypothesis = Condition(first, "Δ", "3h")
        self._lemma = Inequality(second, "Lemma 3", (r"$\|P\|_F$", "$p$"), 1e-3, 100)

    def show(self, state: Polled | Perturbed) -> str:
        hypothesis = self._hypothesis.show(
            state.approx.gap, 3 * state.approx.hs_distance, state.met
        )
        return f"{hypothesis}. {self._lemma.show(state.lemma)}."


def _circle(angles: Array) -> Array:
    """A column on the unit circle for each angle, in degrees."""
    return np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))])


class Fan:
    """φ̂₁ at its angle from φ₁, among other draws, over the angles that the lemma allows."""

    def __init__(self, ax: Axes) -> None:
        ax.set(xlim=(-0.08, 1.2), ylim=(-0.08, 1.08), aspect="equal")
        ax.set_axis_off()
        ax.plot(*_circle(np.linspace(0, 90, 31)), color=style.FAINT)
        ax.plot([0, 0], [0, 1], color=style.FAINT)
        self._others = Curve(ax, style.DATA, "random draws", lw=thick(0.7))
        (self._allowed,) = ax.fill([], [], color=style.GAP.color, alpha=0.18, lw=0, label="bound")
        ax.plot([0, 1], [0, 0], **style.EXACT.both, markevery=[1])
        ax.text(1.05, -0.02, r"$\varphi_1$", va="center", size="large")
        self._vector = Curve(ax, style.NYSTROM, markers=True, markevery=[1], lw=thick(2.6))
        self._name = ax.text(0, 0, r"$\hat\varphi_1$", size="large", in_layout=False)
        self._title = Readout.title(ax, centred=True)
        legend(ax, columns=1)

    def show(self, state: Polled) -> None:
        self._others.show(*rays(_circle(state.others)))
        self._allowed.set_xy([(0, 0), *_circle(np.linspace(0, state.allowed or 0, 16)).T])
        x, y = _circle(np.array(state.angle))
        self._vector.show([0, x], [0, y])
        self._name.set_position((x + 0.05, max(y, 0.08)))
        self._title.show(f"An angle of {state.angle:.0f}°")


@drawing(height=370)
def landmarks(figure: Figure) -> Update[Polled]:
    """Points to pick, their top eigenfunction and the landmarks', and the tilt between the two."""
    grid = figure.add_gridspec(1, 3, width_ratios=(1.9, 0.95, 1.15), wspace=0.02)
    upper, lower = panels(figure, grid[0], 2, 1, height_ratios=(1, 1))
    upper.set(xlim=ALONG[[0, -1]], ylim=(-0.8, 0.8), xticks=[], yticks=[])
    upper.spines[:].set_visible(True)
    (points,) = upper.plot([], [], **style.DATA.dots, ms=thick(12), mew=0)
    (chosen,) = upper.plot([], [], **style.NYSTROM.dots, ms=thick(6))
    title = Readout.title(upper)
    Handle(upper, "distance", "Drag the right cluster", at=lambda distance: (distance, 0))
    clicks = Pickable(upper, "picked", "Click a point to make it a landmark, or to unmake one")
    lower.set(xlim=ALONG[[0, -1]], ylim=(0, 1.05), xticks=[], yticks=[])
    exact = Curve(lower, style.EXACT, r"$\varphi_1$, from the data")
    sampled = Curve(lower, style.NYSTROM, r"$\hat\varphi_1$, from the landmarks")
    legend(lower)
    fan = Fan(figure.add_subplot(grid[1]))
    verdicts = Lemma3Bars(*panels(figure, grid[2], 2, 1, hspace=0.2))

    def update(state: Polled) -> str:
        approx = state.approx
        points.set_data(*approx.sample.X.T)
        chosen.set_data(*approx.points.T)
        clicks.show(approx.sample.X)
        exact.show(ALONG, state.phi)
        sampled.show(ALONG, state.phi_hat)
        fan.show(state)
        words = f"m = {approx.m}, h = {approx.hs_distance:.3f}, Δ = {approx.gap:.3f}"
        title.show(f"◆ Landmarks: {words}")
        return (
            f"Two clusters and their landmarks, with {words}. Below them are the top "
            f"eigenfunctions of the data and of the landmarks, at an angle of {state.angle:.0f}°. "
            f"{verdicts.show(state)}"
        )

    return update


def _cut(ax: Axes) -> Curve:
    return Curve(ax, style.EXACT, lw=thick(1.2))


def _operator(ax: Axes, title: str) -> Heatmap:
    heatmap = Heatmap(ax, title, signed_log(0.01, decades=1), style.DIVERGING)
    number_cells(ax, SHOWN, SHOWN)
    return heatmap


@still(height=310)
def difference(figure: Figure, D: np.ndarray, E: np.ndarray, r: int) -> str:
    """The corners of M (the appendix's `D`), M + E and E, cut after row and column r."""
    D, E = D[:SHOWN, :SHOWN], E[:SHOWN, :SHOWN]
    titles = "The data: $M$", "The landmarks: $M + E$", "What sampling did: $E$"
    for ax, title, matrix in zip(figure.subplots(1, 3), titles, (D, D + E, E), strict=True):
        heatmap = _operator(ax, title)
        heatmap.show(matrix)
        _cut(ax).show(*cross(r / SHOWN, r / SHOWN))
    heatmap.colorbar([-1, -0.1, -0.01, 0, 0.01, 0.1, 1], "right")
    return (
        f"Three matrices, each cut after row and column {r}. The data's operator is diagonal, the "
        f"landmarks' is nearly so, and no entry of their difference passes {number(abs(E).max())}."
    )


@drawing(height=390)
def blocks(figure: Figure) -> Update[Perturbed]:
    """E and its blocks, h against m, and the way from Δ > 3h to the bound on P."""
    grid = figure.add_gridspec(1, 3, width_ratios=(1.1, 1.1, 1), wspace=0.03)
    column = grid[0].subgridspec(3, 1, height_ratios=(16, 1, 1), hspace=0)
    left, middle = figure.add_subplot(column[0]), figure.add_subplot(grid[1])
    right = panels(figure, grid[2], 3, 1, hspace=0.1)
    E = _operator(left, "The blocks of $E$").colorbar([-1, -0.1, 0, 0.1, 1], "right")
    cut, norms = _cut(left), [Readout.strip(figure, column[row]) for row in (1, 2)]
    log_axis(middle, "x", 1, 1.2 * MOST)
    log_axis(middle, "y", 0.001, 1.5)
    middle.set(title="The sampling error $h$", xlabel="landmarks $m$")
    typical = Curve(middle, style.EXACT, "root mean square", linestyle=":")
    drawn = Curve(middle, style.NYSTROM, "these landmarks", linestyle="-", lw=thick(1.4))
    limit = Curve(middle, style.GAP, "Δ/3")
    now = Curve(middle, style.EXACT, markers=True, markevery=[1], lw=thick(0.8), ms=thick(7))
    legend(middle, below=0.2)
    Handle(middle, "m", "Add landmarks", at=lambda m: (m, FOOT))
    Handle(middle, "gap", "Drag the gap", at=lambda gap: (1.3, gap / 3))
    verdicts, separation = Lemma3Bars(right[0], right[2]), Separation(right[1])

    def update(state: Perturbed) -> str:
        pair, counts = state.pair, np.arange(1, MOST + 1)
        E.show(state.corner)
        cut.show(*cross(state.r / SHOWN, state.r / SHOWN))
        norms[0].show(f"‖E₁₁‖ = {number(pair.E11, 2)}    ‖E₂₂‖ = {number(pair.E22, 2)}")
        norms[1].show(f"γ = ‖E₂₁‖ = {number(pair.gamma, 2)}")
        typical.show(counts, state.typical)
        drawn.show(counts, state.distances)
        limit.show([1, MOST], [state.approx.gap / 3] * 2)
        now.show([state.m] * 2, [FOOT, state.approx.hs_distance])
        return (
            f"With m = {state.m}, r = {state.r} and Δ = {number(state.gap)}: the corner of E cut "
            f"into four blocks; h against m, now {number(state.approx.hs_distance)}; and three "
            f"pairs of bars. {separation.show(pair, state.separated)}. {verdicts.show(state)}"
        )

    return update


class RoutePanel:
    """The points and landmarks, and a route through them that starts at a square."""

    def __init__(self, ax: Axes) -> None:
        self._points = Points(ax, (-1.1, 1.1), (-1.1, 1.1), "A route through the data")
        self._route = Curve(ax, style.EXACT, marker="s", markevery=[0], lw=thick(0.8))

    def show(self, X: np.ndarray, landmarks: np.ndarray, route: np.ndarray) -> None:
        whole = np.vstack([X, route])
        middle, reach = (whole.min(0) + whole.max(0)) / 2, np.ptp(whole, axis=0).max() / 2
        self._points.show((X - middle) / reach, (landmarks - middle) / reach)
        self._route.show(*((route - middle) / reach).T)


@drawing(height=370)
def eigenfunctions(figure: Figure) -> Update[Mixed]:
    """φⱼ beside φ̂ⱼ along a route through the clusters, before and after undoing O."""
    grid = figure.add_gridspec(1, 3, width_ratios=(0.85, 1.6, 0.8), wspace=0.02)
    left = figure.add_subplot(grid[0])
    middle = panels(figure, grid[1], 2, 1)
    column = grid[2].subgridspec(3, 1, height_ratios=(11, 1, 1))
    right = figure.add_subplot(column[0])
    route = RoutePanel(left)
    legend(left)
    curves, titles = [], [Readout.title(ax) for ax in middle]
    for ax in middle:
        ax.set(xlim=(0, 1), ylim=(-1.05, 1.05), xticks=[], yticks=[-1, 0, 1])
        ax.axhline(0, color=style.FAINT, zorder=0)
        curves.append(
            (
                Curve(ax, style.EXACT, r"from the data: $\varphi_j$"),
                Curve(ax, style.NYSTROM, "from the landmarks"),
            )
        )
    middle[1].set_xlabel("along the route, from its square")
    legend(middle[1], below=0.22)
    turn = Heatmap(right, "The mixing $O$", Normalize(-1, 1), style.DIVERGING)
    turn.colorbar([-1, 0, 1], "right")
    number_cells(right, MAX_RANK, MAX_RANK)
    right.set(xlabel=r"in $\hat\varphi_j$", ylabel=r"share of $\varphi_i$")
    captions = [Readout.strip(figure, column[row]) for row in (1, 2)]

    def update(state: Mixed) -> str:
        route.show(state.sample.X, state.approx.points, state.route)
        along, j = np.linspace(0, 1, len(state.route)), state.j - 1
        for (exact, sampled), values in zip(curves, (state.phi_hat, state.turned), strict=True):
            exact.show(along, state.phi[:, j])
            sampled.show(along, values[:, j])
        titles[0].show(f"Column {state.j} of Φ and of Θ")
        titles[1].show(f"Unmixed: column {state.j} of Φ and of ΘOᵀ")
        turn.show(np.pad(state.mixing, (0, MAX_RANK - state.r), constant_values=np.nan))
        words = (
            f"‖Θ − Φ‖ = {number(state.apart, 2)}",
            f"‖P‖ = {number(state.approx.P_frobenius, 2)}",
        )
        for caption, text in zip(captions, words, strict=True):
            caption.show(text)
        return (
            f"With m = {state.m}, r = {state.r} and Δ = {number(state.gap)}: eigenfunction "
            f"{state.j} of the data and of the landmarks along a route through the clusters, "
            f"before and after the mixing O is undone, and the matrix O. {'; '.join(words)}."
        )

    return update


@still(height=350, width=860)
def under_the_bound(
    figure: Figure, draws: np.ndarray, ratios: np.ndarray, bounds: Mapping[str, np.ndarray]
) -> str:
    """`draws` has a row (h/Δ, ‖P‖_F) for each; `bounds` holds two named curves over `ratios`."""
    ax = figure.subplots()
    log_axis(ax, "x", ratios[0], 30)
    log_axis(ax, "y", 1e-3, 1e3)
    ax.set(xlabel="$h\\,/\\,\\Delta$", ylabel=r"$\|P\|_F$")
    ax.axvspan(ratios[0], 1 / 3, color=style.GAP.color, alpha=0.12, lw=0, label="Δ > 3h")
    ax.plot(*np.transpose(draws), **style.NYSTROM.dots, ms=thick(3), label="one draw")
    for (name, values), role in zip(bounds.items(), (style.BOUND, style.EXACT), strict=True):
        ax.plot(ratios, values, **role.line, label=name)
    ax.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), fontsize="medium")
    return (
        f"The tilt against h/Δ for {len(draws)} draws, on logarithmic axes, with two bounds that "
        "end at h/Δ = 1/3."
    )
