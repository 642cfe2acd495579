"""The map of the proof: from m landmarks to the risk on new data, with the lesson for each link."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.typing import ColorType

from kernelviz.figures import still, style
from kernelviz.figures.style import Role, thick

ROOT = r"$1/\sqrt{m}$"
STATIONS = [
    ("landmarks", "$m$"),
    ("sampling\nerror", ROOT),
    ("tilt of a\nsubspace", ROOT),
    ("operator\nerror", "$1/m$"),
    ("matrix\nerror", "$N/m$"),
    ("cost in\ntraining", "$1/m$"),
    ("cost on\nnew data", "$1/m$"),
]
#: For each arrow: its result and lesson, then the result that it rests on, if any.
LINKS = [
    [("Sampling", 10)],
    [("Lemma 3", 8), ("Lemma 4", 7)],
    [("Theorem 4", 9)],
    [("Theorem 3", 6), ("Lemma 2", 5)],
    [("Lemma 1", 3), ("Proposition 2", 2)],
    [("Theorem 2", 4)],
]
GAP_LINK, KEY_LINK, MATRIX, TRAINING = 1, 2, 4, 5
WIDTH, HEIGHT = 0.78, 1.0
RIVAL_ROW, SHORTCUT_ROW, MAIN_ROW, CARD_ROWS = 3.95, 2.95, 2.15, (1.05, 0.2)


@still(height=390)
def proof(figure: Figure) -> str:
    """Each quantity with its order of size, and the result that leads to the next."""
    ax = figure.subplots()
    ax.set(xlim=(-0.75, 6.42), ylim=(-0.65, 4.55))
    ax.set_axis_off()
    for y, name in ((RIVAL_ROW, "Fourier"), (MAIN_ROW, "Nyström")):
        ax.text(-0.58, y, name, rotation=90, ha="center", va="center", weight="bold")
    _fourier(ax)
    _appendix(ax)
    top = MAIN_ROW + HEIGHT / 2
    corners = [(0, top), (0, SHORTCUT_ROW), (MATRIX, SHORTCUT_ROW), (MATRIX, top)]
    _route(ax, corners, ours=True)
    _note(ax, 2, SHORTCUT_ROW + 0.09, "at full rank, on all data: no gap needed (lesson 14)")
    ax.text(6.4, -0.6, "Dashed arrows are our additions.", ha="right", size="small")
    return (
        "A map of the proof. For Nyström, m landmarks give a sampling error of 1/√m. With a gap, "
        "Lemma 3 leads to a tilt of 1/√m, Theorem 4 to an operator error of 1/m if the tail is "
        "small, Theorem 3 to a matrix error of N/m, Lemma 1 to the cost in training and Theorem 2 "
        "to the cost on new data. Lesson 14 goes straight from the landmarks to the matrix error, "
        "at full rank and with no gap. For Fourier features, m frequencies give a matrix error of "
        "N/√m, and yet by lesson 15 a mean cost in training of 1/m."
    )


def _fourier(ax: Axes) -> None:
    _station(ax, 0, RIVAL_ROW, "frequencies", "$m$", style.FOURIER)
    _station(ax, MATRIX, RIVAL_ROW, "matrix\nerror", r"$N/\sqrt{m}$", style.FOURIER)
    _station(ax, TRAINING, RIVAL_ROW, "mean cost\nin training", "$1/m$", style.FOURIER)
    _link(ax, 0, MATRIX, RIVAL_ROW, ours=True)
    _link(ax, MATRIX, TRAINING, RIVAL_ROW, ours=True)
    _note(ax, MATRIX / 2, RIVAL_ROW + 0.09, "a plain average (lessons 1 and 10)")
    _note(ax, 5.92, RIVAL_ROW - 0.3, "the noise has\nmean zero\n(lesson 15)")


def _appendix(ax: Axes) -> None:
    for x, station in enumerate(STATIONS):
        _station(ax, x, MAIN_ROW, *station, style.NYSTROM)
    for x, results in enumerate(LINKS):
        _link(ax, x, x + 1, MAIN_ROW, ours=x == 0)
        ends = MAIN_ROW - 0.12, CARD_ROWS[len(results) - 1]
        ax.plot([x + 0.5] * 2, ends, color=style.DATA.color, lw=thick(1), zorder=0)
        for y, (name, lesson) in zip(CARD_ROWS, results, strict=False):
            _card(ax, x + 0.5, y, name, lesson, x == KEY_LINK)
    _note(ax, GAP_LINK + 0.5, -0.48, "the gap holds the subspace")
    _note(ax, KEY_LINK + 0.5, 0, "a small tail\nlets the tilt\nbe squared")


def _note(ax: Axes, x: float, y: float, words: str) -> None:
    ax.text(x, y, words, ha="center", size="small", style="italic")


def _box(
    ax: Axes, x: float, y: float, size: tuple[float, float], face: ColorType, edge: str
) -> None:
    corner, rounded = (x - size[0] / 2, y - size[1] / 2), "round,pad=0,rounding_size=0.05"
    box = FancyBboxPatch(corner, *size, boxstyle=rounded, mutation_aspect=1.5, lw=thick(1.3))
    box.set(facecolor=face, edgecolor=edge)
    ax.add_patch(box)


def _station(ax: Axes, x: float, y: float, name: str, order: str, role: Role) -> None:
    _box(ax, x, y, (WIDTH, HEIGHT), (role.color, 0.12), role.color)
    ax.text(x, y + 0.2, name, ha="center", va="center", size="small", linespacing=1.05)
    ax.text(x, y - 0.37, order, ha="center", size="large")


def _card(ax: Axes, x: float, y: float, name: str, lesson: int, key: bool) -> None:
    _box(
        ax,
        x,
        y,
        (0.95, 0.68),
        style.INK if key else "white",
        style.INK if key else style.DATA.color,
    )
    strong, weak = ("white", "white") if key else (style.INK, style.MUTED)
    ax.text(x, y + 0.04, name, ha="center", size="small", weight="bold", color=strong)
    ax.text(x, y - 0.23, f"lesson {lesson}", ha="center", size="small", color=weak)


def _link(ax: Axes, start: int, end: int, y: float, ours: bool) -> None:
    _route(ax, [(start + WIDTH / 2, y), (end - WIDTH / 2 - 0.04, y)], ours)


def _route(ax: Axes, corners: Sequence[tuple[float, float]], ours: bool) -> None:
    """An arrow that ends rightwards or downwards. It is dashed unless the appendix proves it."""
    x, y = zip(*corners, strict=True)
    ax.plot(x, y, color=style.INK, lw=thick(1.3), ls=(0, (2.5, 1.5)) if ours else "-")
    level = y[-1] == y[-2]
    ax.plot(x[-1], y[-1] + 0.06 * (not level), ">" if level else "v", color=style.INK, ms=thick(6))
