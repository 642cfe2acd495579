"""The map of the proof: from m landmarks to the risk on new data, with the lesson for each link."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import still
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
KEY_LINK, MATRIX = 2, 4
WIDTH, RIVAL_ROW, MAIN_ROW, CARD_ROWS = 0.74, 3.3, 2.15, (1.0, 0.1)


@still(height=380)
def proof(figure: Figure) -> str:
    """Each quantity with its order of size, and the result that leads to the next."""
    ax = figure.subplots()
    ax.set(xlim=(-0.85, 6.42), ylim=(-0.3, 3.8))
    ax.set_axis_off()
    for y, name in ((RIVAL_ROW, "Fourier"), (MAIN_ROW, "Nyström")):
        ax.text(-0.62, y, name, rotation=90, ha="center", va="center", weight="bold")
    _station(ax, 0, RIVAL_ROW, "frequencies", "$m$", style.FOURIER)
    _station(ax, MATRIX, RIVAL_ROW, "matrix\nerror", r"$N/\sqrt{m}$", style.FOURIER)
    _arrow(ax, (WIDTH / 2, RIVAL_ROW), (MATRIX - WIDTH / 2, RIVAL_ROW))
    ax.text(MATRIX / 2, RIVAL_ROW + 0.1, "a plain average (lessons 1 and 10)", ha="center")
    for x, station in enumerate(STATIONS):
        _station(ax, x, MAIN_ROW, *station, style.NYSTROM)
    for x, results in enumerate(LINKS):
        _arrow(ax, (x + WIDTH / 2, MAIN_ROW), (x + 1 - WIDTH / 2, MAIN_ROW))
        ends = MAIN_ROW - 0.12, CARD_ROWS[len(results) - 1]
        ax.plot([x + 0.5] * 2, ends, color=style.DATA.color, lw=thick(1), zorder=0)
        for y, (name, lesson) in zip(CARD_ROWS, results, strict=False):
            _card(ax, x + 0.5, y, name, lesson, x == KEY_LINK)
    note = "a wide gap and\na small tail\nsquare the error"
    ax.text(KEY_LINK + 0.5, 0.55, note, ha="center", va="top", size="small", style="italic")
    return (
        "A map of the proof. For Fourier features one arrow leads from m frequencies to a matrix "
        "error of N/√m. For Nyström, m landmarks give a sampling error of 1/√m; Lemma 3 leads to "
        "a tilt of 1/√m, Theorem 4 to an operator error of 1/m, Theorem 3 to a matrix error of "
        "N/m, Lemma 1 to the cost in training and Theorem 2 to the cost on new data."
    )


def _box(ax: Axes, x: float, y: float, size: tuple[float, float], face: object, edge: str) -> None:
    corner, rounded = (x - size[0] / 2, y - size[1] / 2), "round,pad=0,rounding_size=0.05"
    look: dict[str, Any] = {"fc": face, "ec": edge, "lw": thick(1.3)}
    ax.add_patch(FancyBboxPatch(corner, *size, boxstyle=rounded, mutation_aspect=1.5, **look))


def _station(ax: Axes, x: float, y: float, name: str, order: str, role: Role) -> None:
    _box(ax, x, y, (WIDTH, 0.92), (role.color, 0.12), role.color)
    ax.text(x, y + 0.18, name, ha="center", va="center", size="small", linespacing=1.05)
    ax.text(x, y - 0.33, order, ha="center", size="large")


def _card(ax: Axes, x: float, y: float, name: str, lesson: int, key: bool) -> None:
    _box(
        ax,
        x,
        y,
        (0.92, 0.64),
        style.INK if key else "white",
        style.INK if key else style.DATA.color,
    )
    strong, weak = ("white", "white") if key else (style.INK, style.MUTED)
    ax.text(x, y + 0.04, name, ha="center", size="small", weight="bold", color=strong)
    ax.text(x, y - 0.2, f"lesson {lesson}", ha="center", size="small", color=weak)


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    look = {"arrowstyle": "-|>", "color": style.INK, "lw": thick(1.3)}
    ax.annotate("", end, start, arrowprops=look)
