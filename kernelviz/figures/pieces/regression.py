"""One regression problem on a line, solved among functions and as a linear problem."""

import numpy as np
from matplotlib.axes import Axes

from kernelviz.figures import State, style
from kernelviz.figures.pieces import Curve, Readout
from kernelviz.figures.style import Role, thick
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.machine import Machine

MARKED = np.s_[3::7]  # the points of the grid at which the linear route is drawn


class Fits(State):
    sample: Sample
    y: Array
    machines: tuple[Machine, Machine]  # the best function, and the linear problem's
    grid: Array
    fits: tuple[Array, Array]  # their values on the grid


class TwoFits:
    """The data, the best function as a line, and the linear problem's fit as markers."""

    def __init__(self, ax: Axes, role: Role, reach: float, linear: str) -> None:
        ax.set(xlim=(-reach, reach), ylim=(-1.3, 1.3), xlabel="$x$", ylabel="centred $y$")
        ax.set_yticks([-1, 0, 1])
        ax.axhline(0, color=style.FAINT, lw=thick(1), zorder=0)
        (self._data,) = ax.plot([], [], **style.DATA.dots, ms=thick(8), mew=0, label="data")
        self._function = Curve(ax, style.EXACT, "best mixture", lw=thick(1.3))
        (self._linear,) = ax.plot([], [], **role.dots, mec=style.INK, mew=0.4, label=linear)
        self._title = Readout.title(ax)

    def show(self, state: Fits) -> str:
        """Show the state's two machines, and return their objectives in words."""
        self._data.set_data(state.sample.X[:, 0], state.y)
        self._function.show(state.grid, state.fits[0])
        self._linear.set_data(state.grid[MARKED], state.fits[1][MARKED])
        function, linear = (f"{machine.primal:.5f}" for machine in state.machines)
        self._title.show(f"Objective: mixture {function}, linear {linear}")
        return f"The best mixture has the objective {function}, and the linear problem {linear}"
