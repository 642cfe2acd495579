"""The one look of the course: sizes, and a colour, line style and marker for each role."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.rcsetup import cycler

WIDTH = 1000  # of every figure, in pixels
MAX_HEIGHT = 400  # with its controls, a taller explorer overflows a 1280×720 slide
DPI = 100

INK, MUTED, FAINT = "#1d232b", "#5b6470", "#e3e6ea"
SEQUENTIAL = LinearSegmentedColormap.from_list(
    "sequential", ["#ffffff", "#cfe4f0", "#6fb0d6", "#1f6fae", "#0b2552"]
)
DIVERGING = LinearSegmentedColormap.from_list(  # ever darker, so that grey still shows the sign
    "diverging", ["#fff7a8", "#f3d27a", "#b8bcc4", "#3f7fb8", "#0b2552"]
)


@dataclass(frozen=True)
class Role:
    """How one kind of thing always looks. No two roles differ by colour alone."""

    color: str
    linestyle: Any
    marker: str

    @property
    def line(self) -> dict[str, Any]:
        """Keywords for `ax.plot`: a line with no markers."""
        return {"color": self.color, "linestyle": self.linestyle}

    @property
    def dots(self) -> dict[str, Any]:
        """Keywords for `ax.plot`: markers with no line."""
        return {"color": self.color, "linestyle": "none", "marker": self.marker}

    @property
    def both(self) -> dict[str, Any]:
        """Keywords for `ax.plot`: a line through markers."""
        return {**self.line, "marker": self.marker}


EXACT = Role(INK, "-", "o")
NYSTROM = Role("#0072b2", (0, (4, 1.5)), "D")
FOURIER = Role("#e69f00", (0, (4, 1.2, 1, 1.2)), "^")
BOUND = Role("#b5367a", (0, (1, 1.2)), "v")
GAP = Role("#009e73", (0, (7, 1.5)), "s")
PRINTED = Role("#d55e00", (0, (3, 1.2, 1, 1.2, 1, 1.2)), "X")  # a step as the paper prints it
DATA = Role("#a3abb5", "-", ".")
POSITIVE = Role("#44505e", "-", "+")  # the two classes
NEGATIVE = Role("#56b4e9", (0, (2, 2)), "o")

# A kernel may answer a slider in one thread while a cell runs in another, and neither matplotlib
# nor its settings can serve two.
DRAWING = threading.RLock()

_projector = False
_scale = 1.0


def use_projector(on: bool) -> None:
    """Choose the sizes for figures that are built from now on."""
    global _projector
    _projector = on


def on_projector() -> bool:
    """Whether type and lines are enlarged."""
    return _projector


def thick(size: float) -> float:
    """A line width or a marker size, enlarged on a projector."""
    return _scale * size * (1.5 if _projector else 1)


def settings() -> dict[str, Any]:
    """The matplotlib settings that differ from its defaults."""
    return {
        "font.size": _scale * (13 if _projector else 12),
        "mathtext.fontset": "dejavusans",
        "text.color": INK,
        "text.parse_math": True,
        "lines.linewidth": thick(1.8),
        "lines.markersize": thick(4.5),
        "lines.markeredgewidth": thick(0.8),
        "patch.linewidth": thick(1.0),
        "axes.prop_cycle": cycler(color=[r.color for r in (EXACT, NYSTROM, FOURIER, BOUND)]),
        "axes.linewidth": thick(0.8),
        "axes.edgecolor": MUTED,
        "axes.labelcolor": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlesize": "medium",
        "axes.titleweight": "bold",
        "axes.titley": 1.0,
        "axes.titlepad": 8 * _scale,
        "grid.color": FAINT,
        "xtick.color": MUTED,
        "ytick.color": MUTED,
        "xtick.labelsize": "small",
        "ytick.labelsize": "small",
        "xtick.minor.size": 0,
        "ytick.minor.size": 0,
        "legend.frameon": False,
        "legend.fontsize": "small",
        "legend.handlelength": 2.0,
        "figure.constrained_layout.w_pad": 0.07 * _scale,
        "figure.constrained_layout.h_pad": 0.06 * _scale,
        "pdf.fonttype": 42,
    }


_DRAWN = ("axes", "font", "grid", "image", "legend", "lines", "patch", "savefig", "text")
_DEFAULTS = {
    key: value
    for key, value in mpl.rcParamsDefault.items()
    if key.startswith((*_DRAWN, "xtick", "ytick", "figure.facecolor"))
}


@lru_cache(maxsize=4)
def _validated(projector: bool, scale: float) -> dict[Any, Any]:
    """Every setting that matters, for the present values of `projector` and `scale`."""
    return dict(mpl.RcParams(_DEFAULTS | settings()))


@contextmanager
def styled(scale: float = 1.0) -> Iterator[None]:
    """Draw in the course's style, whatever the reader's own settings, and leave those alone.

    `scale` multiplies the sizes of type and lines.

    `rc_context` would validate and copy every setting at each move. matplotlib documents `_get`
    and `_set` as stable.
    """
    global _scale
    with DRAWING:
        outer, _scale = _scale, scale
        ours = _validated(_projector, scale)
        theirs = {key: found for key in ours if (found := mpl.rcParams._get(key)) != ours[key]}
        try:
            for key in theirs:
                mpl.rcParams._set(key, ours[key])
            yield
        finally:
            _scale = outer
            for key, value in theirs.items():
                mpl.rcParams._set(key, value)


def number(value: float | None, digits: int = 3) -> str:
    """A number for a label: 0.0123, 1.2×10⁻⁵, ∞, or a dash where it does not exist."""
    if value is None or np.isnan(value):
        return "–"
    text = f"{value:.{digits}g}".replace("inf", "∞")
    if "e" in text:
        mantissa, exponent = f"{value:.1e}".split("e")
        text = f"{mantissa}×10{superscript(int(exponent))}"
    return text.replace("-", "−")


def superscript(power: int) -> str:
    """A whole number in raised digits, which draw far faster than mathtext."""
    return str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def subscript(index: int) -> str:
    """A whole number in lowered digits."""
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
