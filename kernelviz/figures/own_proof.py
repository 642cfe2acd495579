"""Checking your own proof: a bound on ridge regression that most labels obey."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from kernelviz.figures import State, Update, drawing, style
from kernelviz.figures.conjecture import Stretches
from kernelviz.figures.pieces import Curve, Handle, Readout
from kernelviz.figures.style import number, thick
from kernelviz.inputs import Array
from kernelviz.proofs.ledger.checks import Verdict


class Promise(State):
    """Two labels y, at `angle` degrees on the unit circle, with their exact and Nyström fits.

    The claim is that `exact` lies within `radius` of `nystrom`. `offset` leads from the second to
    the first in units of that radius; its length is `ratio`, which `ratios` gives for all `angles`.
    """

    angle: int
    y: Array
    exact: Array
    nystrom: Array
    radius: float
    offset: Array
    ratio: float
    angles: Array
    ratios: Array
    failing: np.ndarray
    verdict: Verdict


def _fits(ax: Axes, size: float) -> tuple[Circle, Line2D, Line2D]:
    """The disc, Nyström's fit and the exact one."""
    disc = Circle((0, 0), 1, label="where f is promised to be", facecolor="#f7e8ef")
    disc.set(edgecolor=style.BOUND.color, linestyle=style.BOUND.linestyle, linewidth=thick(1.6))
    ax.add_patch(disc)
    (nystrom,) = ax.plot(0, 0, **style.NYSTROM.dots, ms=thick(size - 1), label="Nyström's fit f̂")
    (exact,) = ax.plot(0, 0, **style.EXACT.dots, ms=thick(size), label="exact fit f")
    return disc, nystrom, exact


def _on_the_circle(angle: float | Array) -> Array:
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])


@drawing(height=330)
def promise(figure: Figure) -> Update[Promise]:
    """The labels and both fits; the promised disc, magnified; and the ratio in every direction."""
    plane, close, curve = figure.subplots(1, 3, width_ratios=(1.45, 0.9, 1.3))
    plane.set(xlim=(-1.2, 1.2), ylim=(-0.55, 1.2), aspect="equal", title="The labels and the fits")
    plane.set(xlabel="at the first point", ylabel="at the second", yticks=[0, 1], xticks=[-1, 0, 1])
    plane.plot(*_on_the_circle(np.arange(181.0)), color=style.DATA.color, lw=thick(1))
    disc, nystrom, exact = _fits(plane, 6)
    (labels,) = plane.plot([], [], "s", color=style.MUTED, ms=thick(7), label="labels y")
    Handle(plane, "angle", "Turn the labels", at=_on_the_circle)
    figure.legend(loc="outside lower center", ncols=4, fontsize="medium")

    close.set(xlim=(-1.45, 1.45), ylim=(-1.45, 1.45), aspect="equal", title="The disc, magnified")
    close.set(xticks=[], yticks=[])
    close.spines[:].set_visible(True)
    *_, magnified = _fits(close, 9)

    curve.set(xlim=(0, 180), ylim=(0, 1.45), xticks=range(0, 181, 45), yticks=[0, 0.5, 1])
    curve.set(xlabel="the angle of y, in degrees", ylabel="distance / radius")
    curve.axhline(1, **style.BOUND.line)
    fails, line, title = Stretches.failing(curve), Curve(curve, style.EXACT), Readout.title(curve)
    (dot,) = curve.plot([], [], **style.EXACT.dots, ms=thick(8), clip_on=False)

    def update(state: Promise) -> str:
        disc.set(center=tuple(state.nystrom), radius=state.radius)
        here = np.array([state.angle, state.ratio])
        points = state.y, state.nystrom, state.exact, state.offset, here
        for marker, (x, y) in zip((labels, nystrom, exact, magnified, dot), points, strict=True):
            marker.set_data([x], [y])
        line.show(state.angles, state.ratios)
        fails.show(state.angles, state.failing)
        title.show(f"{state.verdict.marked}: ratio {number(state.ratio)}")
        return (
            f"Two labels at an angle of {state.angle} degrees, their exact and Nyström fits, and "
            f"the disc in which the claim puts the exact fit. The claim {state.verdict}, with a "
            f"ratio of {number(state.ratio)}; the largest is {number(max(state.ratios))}."
        )

    return update
