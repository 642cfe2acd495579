"""The whole chain in pictures: what each link loses, the measured rates, and the ring."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.pieces import (
    Bars,
    Curve,
    FittedPoints,
    Handle,
    Label,
    Points,
    Readout,
    Spectrum,
    legend,
    log_axis,
)
from kernelviz.figures.style import Role, number, thick
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.experiments.rates import BothMethods, Rate, floored
from kernelviz.proofs.ledger.checks import Check

LINKS = {
    "Sampling": "sampling error",
    "Lemma 3": "tilt",
    "Theorems 3, 4": "subspace error",
    "Triangle": "matrix error",
    "Lemma 1": "cost in training",
    "All, from h on": "cost in training",
}
LOWEST, HIGHEST = 1e-6, 1e3
SUBSPACE = Role(style.GAP.color, (0, (2, 1.2)), "s")
ERRORS = {
    "fourier": (style.FOURIER, r"Fourier $\|K{-}ZZ^\top\|_2$"),
    "nystrom": (style.NYSTROM, r"Nyström $\|K{-}\hat K_r\|_2$"),
    "subspace": (SUBSPACE, r"subspace error $\|K_r{-}\hat K_r\|_2$"),
}


class Links(State):
    m: int
    r: int
    gap: float
    lam: float
    approx: Nystrom
    y: Array
    unmoved: Array  # the points, before the first cluster was dragged
    centre: Array  # of that cluster, then
    checks: list[Check]
    sides: list[tuple[float | None, float | None]]
    factors: list[float | None]


class Rates(State):
    """Each dictionary has an entry for "fixed" data, and one for "tightened"."""

    r: int
    gap: float
    ms: Array
    trials: dict[str, list[BothMethods]]
    tails: dict[str, list[float]]
    measured: dict[str, dict[str, Rate]] | None = None


@drawing(height=370)
def links(figure: Figure) -> Update[Links]:
    """The data, and for each link a bar from the measured side to its bound, with the verdict."""
    data, names, ax, results = figure.subplots(1, 4, width_ratios=(1.1, 0.85, 1.45, 1.45))
    points, title = FittedPoints(data), Readout.title(data, centred=True)
    cluster = Handle(data, "shift", "Drag the first cluster")
    legend(data, columns=1)
    rows = np.arange(len(LINKS)) + 0.3 * (np.arange(len(LINKS)) == len(LINKS) - 1)
    ax.set(ylim=(rows[-1] + 0.6, -0.6), yticks=[])
    log_axis(ax, "x", LOWEST, HIGHEST)
    ax.set_xticks([LOWEST, 1e-3, 1, HIGHEST], ["≤10⁻⁶", "0.001", "1", "≥1000"])
    ax.spines["left"].set_visible(False)
    ax.grid(axis="x")
    _columns(names, {0: "link"}, rows)
    _columns(results, {0: "loses", 0.45: "verdict"}, rows)
    ax.axhline(rows[-1] - 0.65, color=style.MUTED, lw=thick(0.6))
    for row, (name, quantity) in zip(rows, LINKS.items(), strict=True):
        names.text(0, row - 0.05, name, in_layout=False)
        names.text(0, row + 0.3, quantity, size="small", color=style.MUTED, in_layout=False)
    (spans,) = ax.plot([], [], color=style.DATA.color, lw=thick(4), solid_capstyle="butt")
    (measured,) = ax.plot([], [], **style.NYSTROM.dots, ms=thick(7), label="measured")
    (bounds,) = ax.plot([], [], **style.BOUND.dots, ms=thick(10), mfc="none", mew=thick(1.6))
    bounds.set_label("its bound")
    ax.legend(
        loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0, fontsize="medium"
    )
    factors = [Label(results, 0, row, va="center", weight="bold") for row in rows]
    verdicts = [Label(results, 0.45, row, va="center") for row in rows]

    def update(state: Links) -> str:
        points.show(state.approx.sample.X, state.approx.points, around=state.unmoved)
        cluster.show(at=lambda x, y: points.placed(state.centre + (x, y)))
        title.show(f"gap Δ = {number(state.gap, 2)}")
        lhs, rhs = np.array(state.sides, dtype=float).clip(1.3 * LOWEST, HIGHEST / 1.3).T
        spans.set_data(np.column_stack([lhs, rhs, lhs * np.nan]).ravel(), rows.repeat(3))
        measured.set_data(lhs, rows)
        bounds.set_data(rhs, rows)
        words = []
        for k, (name, check) in enumerate(zip(LINKS, state.checks, strict=True)):
            factors[k].show(_times(state.factors[k]))
            verdicts[k].show(check.verdict.marked)
            words.append(f"{name}: {_times(state.factors[k])}, {check.verdict}")
        return (
            f"For m = {state.m}, r = {state.r}, Δ = {number(state.gap)} and λ = {number(state.lam)}"
            f": each link's measured side, its bound and the factor lost. {'. '.join(words)}."
        )

    return update


def _columns(ax: Axes, headings: Mapping[float, str], rows: np.ndarray) -> None:
    ax.set(xlim=(0, 1), ylim=(rows[-1] + 0.6, -0.6))
    ax.set_axis_off()
    ax.axhline(rows[-1] - 0.65, color=style.MUTED, lw=thick(0.6))
    for x, heading in headings.items():
        ax.text(x, 1.035, heading, transform=ax.transAxes, color=style.MUTED, in_layout=False)


def _times(factor: float | None) -> str:
    if factor is None:
        return "–"
    return f"× {float(f'{factor:.3g}'):,.0f}" if 100 <= factor < 1e5 else f"× {number(factor)}"


class _RatePanel:
    """The floor and, once they are measured, the three errors, each with its slope at its end."""

    def __init__(self, ax: Axes, title: str) -> None:
        log_axis(ax, "x", 9, 1000)
        log_axis(ax, "y", 1e-5, 1)
        ax.set(title=title, xlabel="$m$", xticks=[10, 20, 40, 80, 160, 320])
        ax.spines["bottom"].set_bounds(9, 320)
        ax.hlines(10.0 ** np.arange(-4, 1), 9, 320, style.FAINT, lw=thick(0.8), zorder=0)
        self._floor = Curve(ax, style.EXACT, r"floor $\lambda_{r+1}$", lw=thick(1.1))
        self._curves = {key: Curve(ax, *look, markers=True) for key, look in ERRORS.items()}
        self._slopes = {key: Label(ax, 370, 1, va="center", size="small") for key in ERRORS}
        self._note = Label(ax, 57, 0.3, ha="center", color=style.MUTED)
        ax.text(370, 0.6, "slope", size="small", color=style.MUTED)

    def show(self, ms: np.ndarray, tails: Sequence[float], rates: Mapping[str, Rate] | None) -> str:
        self._floor.show(ms, tails)
        self._note.show("" if rates else "Predict, then press Measure")
        if not rates:
            for key in ERRORS:
                self._curves[key].show([], [])
                self._slopes[key].show("")
            return f"the floor runs from {number(tails[0])} to {number(tails[-1])}"
        heights = _apart({key: rate.median[-1] for key, rate in rates.items()})
        for key, rate in rates.items():
            self._curves[key].show(ms, rate.median, rate.band)
            self._slopes[key].set_y(heights[key])
            self._slopes[key].show(f"{_slope(rate)} ± {rate.margin:.2f}")
        return (
            f"the slopes are {_slope(rates['fourier'])} for Fourier features, "
            f"{_slope(rates['nystrom'])} for Nyström and {_slope(rates['subspace'])} for its "
            "subspace error"
        )


def _slope(rate: Rate) -> str:
    return f"{rate.slope:z.2f}".replace("-", "−")


def _apart(heights: Mapping[str, float], ratio: float = 2.4) -> dict[str, float]:
    """Raise labels on a logarithmic axis until no two are nearer than `ratio`."""
    placed, lowest = {}, 1.5e-5
    for key in sorted(heights, key=heights.__getitem__):
        placed[key] = max(heights[key], lowest)
        lowest = ratio * placed[key]
    return placed


@drawing(height=368)
def rates(figure: Figure) -> Update[Rates]:
    """Medians and bands against m, on fixed data and on clusters that tighten."""
    left, right = figure.subplots(1, 2, sharey=True)
    panels = {
        "fixed": _RatePanel(left, "Fixed data"),
        "tightened": _RatePanel(right, "Clusters that tighten as m grows"),
    }
    left.set_ylabel(r"error$\,/\,N$")
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=4)

    def update(state: Rates) -> str:
        fixed, tight = (
            panel.show(state.ms, state.tails[name], (state.measured or {}).get(name))
            for name, panel in panels.items()
        )
        return (
            f"Errors against m on logarithmic axes, for r = {state.r} and Δ = {number(state.gap)}. "
            f"On fixed data {fixed}. On clusters that tighten {tight}."
        )

    return update


@still(height=270)
def ring(figure: Figure, approx: Nystrom) -> str:
    """Points on a ring, their tied eigenvalues, and Nyström's error beside the floor."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(0.75, 1.15, 1.1))
    sample, r = approx.sample, approx.r
    reach = 1.15 * abs(sample.X).max()
    Points(left, (-reach, reach), (-reach, reach), "The data").show(sample.X, approx.points)
    values, floor, error = floored(approx, beyond=5)
    Spectrum(middle, len(values), 1.1 * values[0], "Its spectrum").show(values, r)
    middle.set(xlabel="$i$", ylabel=r"$\lambda_i\,/\,N$")
    middle.legend(loc="upper right")
    errors = [floor, error]
    rows = [
        (r"floor $\lambda_{r+1}$", style.EXACT),
        (r"$\|K{-}\hat K_r\|_2$", style.NYSTROM),
    ]
    Bars(right, rows, 0, 1.1 * max(errors), "The error, over N", log=False).show(errors)
    return (
        f"Points on a ring, whose eigenvalues tie in pairs. At rank {r} the floor is "
        f"{number(errors[0])} N, and Nyström's error {number(errors[1])} N."
    )
