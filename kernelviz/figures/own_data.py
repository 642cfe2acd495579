"""A user's data in pictures: which columns count, where the gaps are, and what m it takes."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from kernelviz.advice import Sizes
from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.pieces import Curve, Handle, Readout, log_axis
from kernelviz.figures.style import number, thick
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments.suggestions import Gap
from kernelviz.proofs.ledger.checks import Check

LAST_M = 2400
SHOWN_COLUMNS = 6
SHOWN_EIGENVALUES = 11
MARKED_GAPS = 3
# Each method has its family's colour, and a marker and a line of its own.
METHODS: dict[str, tuple[str, style.Role, dict[str, Any]]] = {
    "uniform": ("Nyström, uniform", style.NYSTROM, {}),
    "rpcholesky": ("Nyström, pivoted Cholesky", style.NYSTROM, {"marker": "s", "linestyle": "-"}),
    "leverage": ("Nyström, leverage scores", style.NYSTROM, {"marker": "x", "linestyle": ":"}),
    "kmeans": ("Nyström, k-means", style.NYSTROM, {"marker": "o", "mfc": "w", "linestyle": "-"}),
    "fourier": ("Fourier, random", style.FOURIER, {}),
    "orthogonal": (
        "Fourier, orthogonal",
        style.FOURIER,
        {"marker": "v", "mfc": "w", "linestyle": "-"},
    ),
}


class Overview(State):
    """A table as it was read and scaled, and a Nyström approximation on the rows shown."""

    heading: str
    advice: str
    columns: Sequence[str]
    shares: Array
    sigma: float
    suggested_sigma: float
    sample: Sample
    approx: Nystrom
    relative_error: float
    spectrum: Array
    gaps: Sequence[Gap]
    checks: Mapping[str, Check]


class Sizing(State):
    """A target error, and what Measure found."""

    error: float
    sizes: Sizes | None = None


def _one_line(text: str, most: int) -> str:
    """A user's text on one short line."""
    text = text if len(text) <= most else text[: most - 1] + "…"
    return "".join(c if c.isprintable() else " " for c in text)


def _fill(readouts: Sequence[Readout], lines: Sequence[str]) -> None:
    for k, readout in enumerate(readouts):
        readout.show(lines[k] if k < len(lines) else "")


class Shares:
    """The columns that hold the most of the squared distances, as named bars."""

    def __init__(self, ax: Axes, title: str = "Each column's share") -> None:
        ax.set(title=title, xlim=(0, 1), ylim=(SHOWN_COLUMNS - 0.45, -0.65), yticks=[])
        ax.set_xticks([0, 0.5, 1], ["0", "50%", "100%"])
        ax.set_xlabel("of the squared distances")
        ax.spines["left"].set_visible(False)
        self._bars = [Rectangle((0, k + 0.08), 0, 0.3, lw=0) for k in range(SHOWN_COLUMNS)]
        look: dict[str, Any] = {"transform": ax.transData, "va": "baseline", "size": "small"}
        self._names = [Readout(ax, 0, k - 0.06, ha="left", **look) for k in range(SHOWN_COLUMNS)]
        self._values = [Readout(ax, 1, k - 0.06, ha="right", **look) for k in range(SHOWN_COLUMNS)]
        for bar in self._bars:
            ax.add_patch(bar).set_color(style.POSITIVE.color)

    def show(self, columns: Sequence[str], shares: np.ndarray) -> str:
        order = np.argsort(-shares.round(12), kind="stable")
        rows = [(_one_line(columns[k], 24), shares[k]) for k in order[:SHOWN_COLUMNS]]
        if len(order) > SHOWN_COLUMNS:
            rest = order[SHOWN_COLUMNS - 1 :]
            rows[-1] = f"the other {len(rest):,}, together", shares[rest].sum()
        padded = rows + [("", 0.0)] * (SHOWN_COLUMNS - len(rows))
        for (name, share), bar, left, right in zip(
            padded, self._bars, self._names, self._values, strict=True
        ):
            bar.set_width(share)
            left.show(name)
            right.show(f"{share:.1%}" if name else "")
        return f"Column {columns[order[0]]} holds {rows[0][1]:.1%} of the squared distances"


class Gaps:
    """The first eigenvalues, with the top r filled and a bar across each of the largest gaps."""

    def __init__(self, ax: Axes, title: str = "The largest eigengaps") -> None:
        ax.set(title=title, xlim=(0.5, SHOWN_EIGENVALUES + 0.5), ylim=(-0.03, 1.03))
        ax.set(xlabel="$i$", ylabel=r"$\lambda_i\,/\,N$", xticks=range(1, SHOWN_EIGENVALUES + 1))
        (self._bars,) = ax.plot([], [], color=style.GAP.color, lw=thick(5), solid_capstyle="butt")
        (self._steps,) = ax.plot([], [], color=style.DATA.color, lw=thick(1), zorder=1)
        (self._kept,) = ax.plot([], [], **style.EXACT.dots, ms=thick(5.5))
        (self._rest,) = ax.plot([], [], **style.EXACT.dots, ms=thick(5.5), mfc="w")
        self._words = [Readout(ax, 0.3, 0.94 - 0.12 * k, ha="left") for k in range(MARKED_GAPS)]

    def show(self, values: np.ndarray, gaps: Sequence[Gap], r: int) -> str:
        """`values` are λᵢ/N, and `gaps` pairs (r, Δ), largest first."""
        index = np.arange(1, len(values) + 1)
        self._steps.set_data(
            np.repeat(index, 2) + np.tile([-0.5, 0.5], len(index)), values.repeat(2)
        )
        self._kept.set_data(index[:r], values[:r])
        self._rest.set_data(index[r:], values[r:])
        inside = [k for k, _ in gaps if k < len(values)]
        heights = [(values[k - 1], values[k], np.nan) for k in inside]
        self._bars.set_data(np.repeat(inside, 3) + 0.5, np.ravel(heights))
        lines = [f"Δ = {number(round(gap, 9), 2)} at r = {k}" for k, gap in gaps]
        _fill(self._words, lines)
        return f"The largest gaps in the spectrum are {', '.join(lines)}"


@still(height=310)
def scales(figure: Figure, columns: Sequence[str], raw: np.ndarray, scaled: np.ndarray) -> str:
    """Each column's share of the distances, before and after standardising."""
    left, right = figure.subplots(1, 2, gridspec_kw={"wspace": 0.12})
    order = np.argsort(-raw)  # so that both panels name the same columns
    names = [columns[k] for k in order]
    before = Shares(left, "Each column's share, as measured").show(names, raw[order])
    after = Shares(right, "After standardising").show(names, scaled[order])
    return f"Two bar charts. As measured: {before}. After standardising: {after}, as does each."


@still(height=300)
def spectrum(figure: Figure, values: Array, gaps: Sequence[Gap], r: int) -> str:
    """The first eigenvalues, over N, and the largest gaps."""
    ax = figure.subplots()
    words = Gaps(ax).show(values, gaps, r)
    ax.set_ylim(-0.03 * max(1.0, values[0]), 1.03 * max(1.0, values[0]))
    return f"{words}."


@drawing(height=340)
def overview(figure: Figure) -> Update[Overview]:
    """What was read, which columns count, the spectrum, and the main verdicts."""
    grid = figure.add_gridspec(2, 3, height_ratios=(1, 3.5), width_ratios=(1, 1.05, 1.3))
    heading = Readout.strip(figure, grid[0, :], x=0, y=1, ha="left", va="top", weight="bold")
    strip = figure.axes[-1]
    notes = [Readout(strip, 0, y, ha="left", size="small") for y in (0.48, 0.14)]
    shares, gaps = Shares(figure.add_subplot(grid[1, 0])), Gaps(figure.add_subplot(grid[1, 1]))
    Handle(figure.axes[-1], "r", "the rank r", lambda r: (r + 0.5, 0.0))
    panel = figure.add_subplot(grid[1, 2])
    panel.set_axis_off()
    panel.set_title("The ledger", loc="left")
    heights = np.linspace(0.95, -0.14, 8)
    names, verdicts = ([Readout(panel, x, y, ha="left") for y in heights] for x in (0, 0.36))

    def update(state: Overview) -> str:
        approx = state.approx
        heading.show(_one_line(state.heading, 92))
        lines = textwrap.wrap(state.advice, 118, max_lines=2, placeholder=" … (more below)")
        _fill(notes, [_one_line(line, 118) for line in lines])
        rows = [
            (
                "σ",
                f"{number(state.sigma)} (suggested {number(state.suggested_sigma)})",
            ),
            ("r", f"{approx.r} (suggested {state.gaps[0].r})"),
            ("error", f"{state.relative_error:.1%} of ‖K‖₂"),
            ("Δ and 3h", f"{number(round(approx.gap, 9), 2)} and {3 * approx.hs_distance:.2g}"),
            *((name, check.verdict.marked) for name, check in state.checks.items()),
        ]
        _fill(names, [name for name, _ in rows])
        _fill(verdicts, [value for _, value in rows])
        return (
            f"{state.heading}. {state.advice} {shares.show(state.columns, state.shares)}. "
            f"{gaps.show(state.spectrum, state.gaps, approx.r)}. "
            f"{'; '.join(f'{name}: {value}' for name, value in rows)}."
        )

    return update


class ErrorCurves:
    """Each method's error against m, and beside it the m that a target error takes."""

    def __init__(self, figure: Figure, low: float) -> None:
        grid = figure.add_gridspec(2, 2, height_ratios=(1, 6), width_ratios=(1.3, 1))
        self._answer = Readout.strip(figure, grid[0, :], x=0, y=0.8, ha="left", weight="bold")
        self._basis = Readout(figure.axes[-1], 0, 0.15, ha="left", size="small")
        ax, side = figure.add_subplot(grid[1, 0]), figure.add_subplot(grid[1, 1])
        self.ax = ax
        log_axis(ax, "x", 0.85, LAST_M)
        log_axis(ax, "y", low / 2, 3)
        ax.yaxis.set_major_formatter(lambda value, _: f"{100 * value:g}%")
        ax.set(xlabel="m: landmarks or frequencies", ylabel="worst error ÷ ‖K‖₂")
        side.set(xlim=(0, 1), ylim=(6.3, -0.8))
        side.set_axis_off()
        side.text(1, -0.3, "m needed", ha="right", va="center", color=style.MUTED)
        self._curves, self._needs = {}, {}
        for row, (method, (name, role, own)) in enumerate(METHODS.items()):
            look: dict[str, Any] = role.both | {"lw": thick(1.2), "ms": thick(4)} | own
            self._curves[method] = Curve(ax, role, **look)
            side.plot([0, 0.06, 0.12], [row + 0.6] * 3, markevery=[1], clip_on=False, **look)
            side.text(0.15, row + 0.6, name, va="center", size="small")
            self._needs[method] = Readout(side, 1, row + 0.6, transform=side.transData, ha="right")
        self._target = Curve(ax, style.BOUND)

    def show(self, sizes: Sizes | None, error: float) -> str:
        """`sizes` is what `kv.measure` returns, or None before it has run."""
        self._target.show([0.85, LAST_M], [error, error])
        measured = sizes.errors if sizes else {}
        for method, curve in self._curves.items():
            tried = measured.get(method, {})
            curve.show(list(tried), [max(errors.max(), 1e-12) for errors in tried.values()])
            self._needs[method].show(sizes.needs(method, error) if sizes and tried else "–")
        words = "Each method's error against m, with a level line at the target."
        if sizes is None:
            _fill([self._answer, self._basis], [prompt := "Press Measure to try each method."])
            return f"{words} {prompt}"
        answer, basis = sizes.answer(error), f"For {sizes.assumed}; on its own {sizes.n:,} rows."
        _fill([self._answer, self._basis], [answer, _one_line(basis, 130)])
        needs = "".join(f" {METHODS[m][0]}: m = {sizes.needs(m, error)}." for m in measured)
        return f"{words} {answer} {basis}{needs}"


@drawing(height=360)
def sizes(figure: Figure) -> Update[Sizing]:
    """Which method, and how large an m, for the error on the slider."""
    errors = ErrorCurves(figure, 0.003)
    Handle(errors.ax, "error", "the target error", lambda error: (1.0, error))
    return lambda state: errors.show(state.sizes, state.error)


@still(height=360)
def measured(figure: Figure, sizes: Sizes) -> str:
    """The result of `kv.measure`, at the error that it aimed for."""
    return ErrorCurves(figure, sizes.target).show(sizes, sizes.target)
