"""Labelled points in the plane, and the curves on which machines change their answer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes

from kernelviz.figures import style
from kernelviz.figures.style import Role, thick

ACROSS, UP = np.linspace(-4.2, 4.2, 61), np.linspace(-3, 3, 44)
MESH = np.meshgrid(ACROSS, UP)
GRID = np.stack(MESH, axis=-1).reshape(-1, 2)  # where each f is wanted


class Boundary(NamedTuple):
    """How the curve f = 0 of one machine looks."""

    label: str
    role: Role
    width: float = 2.0


class Boundaries:
    """Two classes and the landmarks among them, under one curve for each machine."""

    def __init__(self, ax: Axes, machines: Sequence[Boundary], size: float = 5.0) -> None:
        ax.set(xlim=ACROSS[[0, -1]], ylim=UP[[0, -1]], xticks=[], yticks=[], aspect="equal")
        ax.spines[:].set_visible(True)
        self._curves = [
            ax.plot([], [], **role.line, lw=thick(width), solid_capstyle="butt", label=label)[0]
            for label, role, width in machines
        ]
        plus, minus = style.POSITIVE.dots, style.NEGATIVE.dots
        self._points = [
            *ax.plot([], [], **plus, ms=size + thick(1), mew=thick(1), label="$y = 1$"),
            *ax.plot([], [], **minus, ms=size - 2 + thick(1.4), mew=0, label="$y = -1$"),
            *ax.plot(
                [],
                [],
                **style.NYSTROM.dots,
                ms=size + thick(2),
                mew=0.7,
                mfc="none",
                label="landmarks",
            ),
        ]

    def show(
        self, X: np.ndarray, y: np.ndarray, landmarks: np.ndarray, values: Sequence[np.ndarray]
    ) -> None:
        """`values` holds each machine's f at the rows of `GRID`."""
        for line, points in zip(self._points, (X[y > 0], X[y < 0], landmarks), strict=True):
            line.set_data(*points.T)
        for curve, f in zip(self._curves, values, strict=True):
            curve.set_data(*_zero_line(f).T)


def _zero_line(f: np.ndarray) -> np.ndarray:
    """The points along f = 0, with a NaN between pieces."""
    contours = contour_generator(*MESH, f.reshape(MESH[0].shape), line_type="ChunkCombinedNan")
    points: Any = contours.lines(0)[0][0]
    return np.empty((0, 2)) if points is None else points
