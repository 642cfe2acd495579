"""Theorem 4 with two eigenfunctions, where the whole proof can be drawn."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.pieces import Bars, Curve, Handle, Label, Readout, legend, log_axis
from kernelviz.figures.style import Role, number, thick
from kernelviz.inputs import Array

MOST = 10_000  # landmarks
ARC = np.array([f(np.linspace(0, np.pi, 61)) for f in (np.cos, np.sin)])
TILT = Role(style.MUTED, "-", "o")


class Products(NamedTuple):
    """A tilt P, the two products that it enters, the error, and twice the larger product."""

    tilt: float
    square: float
    damped: float
    error: float
    bound: float


class Plane(State):
    angle: int
    tail: float
    phi_hat: Array
    D: Array
    products: Products


class Squaring(State):
    m: int
    tail: float
    ms: Array
    tilts: Array  # at each of ms
    errors: Array
    products: Products
    later: Products  # with four times the landmarks


class Factors:
    """The tilt, its two products and the error, as bars."""

    def __init__(self, ax: Axes, title: str = "") -> None:
        rows = [("tilt $P$", TILT), (r"$P\times P$", style.DATA)]
        rows += [(r"$P\times\sqrt{\mathrm{tail}}$", style.GAP), ("error", style.NYSTROM)]
        self._bars = Bars(ax, [*rows, ("bound", style.BOUND)], 1e-5, 3, title)
        ax.set_xticks([1e-4, 1e-2, 1])

    def show(self, products: Products) -> str:
        self._bars.show(products)
        tilt, square, damped, error, bound = map(number, products)
        return (
            f"The tilt is {tilt}, its square {square}, and its product with the root of the tail "
            f"{damped}. The error is {error}, under a bound of {bound}"
        )


class Directions:
    """φ₁ and φ̂₁ on the unit circle, all after the diagonal 2 × 2 matrix D."""

    def __init__(self, ax: Axes, prefix: str, title: str) -> None:
        ax.set(title=title, xlim=(-0.3, 1.4), ylim=(-0.25, 1.15), aspect="equal")
        ax.set(xticks=[], yticks=[])
        ax.spines[["left", "bottom"]].set_position("zero")
        ax.text(0.04, 1.05, r"along $\varphi_2$", color=style.MUTED)
        (self._disc,) = ax.fill(*ARC, color=style.FAINT, lw=0)
        self._vectors = [
            Curve(ax, role, markers=True, markevery=[1], lw=thick(2.4), ms=thick(7))
            for role in (style.EXACT, style.NYSTROM)
        ]
        self._names = [
            ax.text(0, 0, rf"${prefix}{name}$", ha="center", size="large", in_layout=False)
            for name in (r"\varphi_1", r"\hat\varphi_1")
        ]

    def show(self, D: Array, phi_hat: Array) -> None:
        self._disc.set_xy((D @ ARC).T)
        parts = zip(self._vectors, self._names, (D[:, 0], D @ phi_hat), (-0.2, 0.13), strict=True)
        for vector, name, (x, y), rise in parts:
            vector.show([0, x], [0, y])
            name.set_position((x, y + rise))


class Squashing:
    """The pair before and after D, with the tilt as a height."""

    def __init__(self, before: Axes, after: Axes) -> None:
        self._before = Directions(before, "", "The landmarks tilt $\\varphi_1$")
        self._after = Directions(after, "L_N^{1/2}", "The data squash the tilt")
        self._ray = Curve(before, TILT, lw=thick(0.8))
        self._height = Curve(before, style.BOUND)
        self._name = Label(before, 1.12, 0, va="center", style="italic", size="large")

    def show(self, phi_hat: Array, D: Array) -> str:
        tangent = phi_hat[1] / phi_hat[0]
        self._before.show(np.eye(2), phi_hat)
        self._after.show(D, phi_hat)
        self._ray.show([phi_hat[0], 1], [phi_hat[1], tangent])
        self._height.show([1, 1], [0, tangent])
        self._name.set_y(tangent / 2)
        self._name.show("P" if tangent > 0.15 else "")
        return (
            "Two planes. In the first are the exact eigenfunction and the landmarks' one, "
            f"with a tilt of P = {number(tangent)}. In the second the unit circle is squashed to "
            f"an ellipse of height {number(D[1, 1])}, and the two vectors with it."
        )


@still(height=330)
def squashed(figure: Figure, phi_hat: Array, D: Array) -> str:
    """φ₁ and φ̂₁ in the plane of φ₁ and φ₂, before and after the diagonal 2 × 2 matrix D."""
    return Squashing(*figure.subplots(1, 2)).show(phi_hat, D)


@drawing(height=320)
def plane(figure: Figure) -> Update[Plane]:
    """The same with handles, beside the error."""
    before, after, right = figure.subplots(1, 3, width_ratios=(1, 1, 0.62))
    squashing, factors = Squashing(before, after), Factors(right, "What is left")
    Handle(before, "angle", "Turn φ̂₁", at=lambda a: (np.cos(np.radians(a)), np.sin(np.radians(a))))
    Handle(after, "tail", "Squash the ellipse", at=lambda tail: (0, tail**0.5))

    def update(state: Plane) -> str:
        return f"{squashing.show(state.phi_hat, state.D)} {factors.show(state.products)}."

    return update


@drawing(height=360)
def squaring(figure: Figure) -> Update[Squaring]:
    """The tilt and the error against m, and the two products at one m."""
    left, right = figure.subplots(1, 2, width_ratios=(2.2, 1))
    log_axis(left, "x", 0.8, 1.3 * MOST)
    log_axis(left, "y", 5e-5, 1.6)
    left.set_xlabel("landmarks $m$", labelpad=0)
    left.grid()
    tilts = Curve(left, TILT, r"tilt $P = 1/\sqrt{m}$")
    errors = Curve(left, style.NYSTROM, "error", lw=thick(2.8))
    left.plot([1, MOST], [1, 1 / MOST], ":", color=style.INK, lw=thick(1.1), label="$1/m$")
    level = Curve(left, style.GAP, "tail")
    drop = Curve(left, style.NYSTROM, markers=True, markevery=[1], linestyle="-", lw=thick(0.8))
    legend(left, below=0.19, columns=4)
    title, factors = Readout.title(left), Factors(right, "The second factor")
    Handle(left, "m", "Add landmarks", at=lambda m: (m, m**-0.5))
    Handle(left, "tail", "Raise the tail", at=lambda tail: (1.6, tail))

    def update(state: Squaring) -> str:
        now = state.products
        tilts.show(state.ms, state.tilts)
        errors.show(state.ms, state.errors)
        level.show([1, MOST], [state.tail] * 2)
        drop.show([state.m] * 2, [now.tilt, now.error])
        gain = f"{now.error / state.later.error:.1f}"
        title.show(f"Four times the landmarks: tilt ÷ 2, error ÷ {gain}")
        return (
            f"The tilt and the error against m, on logarithmic axes, for a tail of "
            f"{number(state.tail)}. At m = {state.m}: {factors.show(now)}. Four times the "
            f"landmarks would halve the tilt, and divide the error by {gain}."
        )

    return update


@still(height=340)
def regimes(
    figure: Figure, tilts: np.ndarray, curves: Mapping[float, tuple[np.ndarray, np.ndarray]]
) -> str:
    """The error and its bound against the tilt. `curves` maps each tail to (errors, bounds)."""
    panels = figure.subplots(1, len(curves), sharey=True, squeeze=False)[0]
    for ax, (tail, (errors, bounds)) in zip(panels, curves.items(), strict=True):
        ax.plot(tilts, errors, **style.NYSTROM.line, label="error")
        ax.plot(tilts, bounds, **style.BOUND.line, label="bound")
        log_axis(ax, "x", tilts.min(), tilts.max())
        log_axis(ax, "y", 1e-6, 3)
        ax.set(title=f"tail = {number(tail)}", xlabel="tilt $P$")
        ax.grid()
    panels[0].legend(loc="lower right")
    return (
        "The error and its bound against the tilt, on logarithmic axes, for tails of "
        f"{', '.join(map(number, curves))}. The smaller the tail, the further down the error "
        "follows the square of the tilt."
    )
