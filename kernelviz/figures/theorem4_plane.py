"""Theorem 4 with two eigenfunctions, where the whole proof can be drawn."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import still
from kernelviz.figures.pieces import log_axis
from kernelviz.figures.style import Role, number, thick


@still(height=330)
def squashed(figure: Figure, phi_hat: np.ndarray, D: np.ndarray) -> str:
    """φ₁ and φ̂₁ in the plane of φ₁ and φ₂, before and after the diagonal 2 × 2 matrix D."""
    before, after = figure.subplots(1, 2)
    _plane(before, np.eye(2), phi_hat, "", "The landmarks tilt the eigenfunction")
    _plane(after, D, phi_hat, "L_N^{1/2}", "The data hardly see that direction")
    tangent = phi_hat[1] / phi_hat[0]
    before.plot([phi_hat[0], 1], [phi_hat[1], tangent], color=style.MUTED, lw=thick(0.8))
    before.plot([1, 1], [0, tangent], **style.BOUND.line)
    before.text(1.04, 0.6 * tangent, "$P$", size="large")
    return (
        "Two planes. On the left are the exact eigenfunction and the landmarks' one, "
        f"with a tilt of P = {number(tangent)}. On the right the unit circle is squashed to an "
        f"ellipse of height {number(D[1, 1])}, and the two vectors lie closer together."
    )


def _plane(ax: Axes, D: np.ndarray, phi_hat: np.ndarray, prefix: str, title: str) -> None:
    angles = np.linspace(0, np.pi, 100)
    ax.fill(*D @ [np.cos(angles), np.sin(angles)], color=style.FAINT, lw=0)
    ax.set(title=title, xlim=(-0.45, 1.4), ylim=(-0.2, 1.08), aspect="equal")
    ax.set(xticks=[], yticks=[])
    ax.spines[["left", "bottom"]].set_position("zero")
    ax.text(-0.03, 1.03, r"along $\varphi_2$", ha="right", color=style.MUTED)
    _vector(ax, D[:, 0], style.EXACT, rf"${prefix}\varphi_1$", -0.14)
    _vector(ax, D @ phi_hat, style.NYSTROM, rf"${prefix}\hat\varphi_1$", 0.08)


def _vector(ax: Axes, tip: np.ndarray, role: Role, label: str, rise: float) -> None:
    ax.plot([0, tip[0]], [0, tip[1]], **role.both, markevery=[1], lw=thick(2.4), ms=thick(7))
    ax.text(tip[0], tip[1] + rise, label, ha="center", size="large")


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
