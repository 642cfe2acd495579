"""The contest in pictures: the two discs, errors against cost, and what explains the lead."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from kernelviz.figures import State, Update, drawing, still, style
from kernelviz.figures.pieces import Curve, Handle, Label, Readout, legend, log_axis
from kernelviz.figures.style import number, thick
from kernelviz.numerics.experiments.contest import Advantage, Contest, Errors
from kernelviz.numerics.experiments.rates import Rate

SIDES = {"Nyström": style.NYSTROM, "Fourier": style.FOURIER}
PLAIN = "uniform", "fourier"
MATRIX = r"$\|K{-}ZZ^\top\|_2\,/\,n$"
LOWEST = 1e-5
SHOWN = 129  # eigenvalues
METHODS = {
    "kmeans": "k-means",
    "leverage": "leverage scores",
    "rpcholesky": "pivoted Cholesky",
    "uniform": "uniform landmarks",
    "fourier": "plain frequencies",
    "orthogonal": "orthogonal ones",
}


Curves = tuple[Rate, Rate]  # the matrix error and the test error


class Race(State):
    """One draw of each of two methods at equal cost, and their curves once measured."""

    data: str
    split: int
    equal: str
    contest: Contest
    methods: tuple[str, str]
    sizes: tuple[int, int]
    errors: Sequence[Errors]
    measured: Mapping[tuple[str, str], Curves] | None = None


def _spectrum_panel(ax: Axes, count: int = SHOWN, low: float = LOWEST) -> Curve:
    log_axis(ax, "x", 0.85, 1.15 * count)
    log_axis(ax, "y", low, 1.3)
    ax.grid(axis="y")
    return Curve(ax, style.EXACT, markers=True, ms=thick(3), lw=thick(0.8))


def _first(values: np.ndarray, count: int = SHOWN) -> tuple[np.ndarray, np.ndarray]:
    return np.arange(1, len(values[:count]) + 1), values[:count].clip(min=LOWEST / 100)


def _percent_axis(ax: Axes, which: Literal["x", "y"], ticks: Sequence[int]) -> None:
    """A square-root scale: it spreads out small error rates, and still has a place for 0."""
    axis = ax.xaxis if which == "x" else ax.yaxis
    getattr(ax, f"set_{which}scale")("function", functions=(_root, np.square))
    axis.set_ticks(np.array(ticks) / 100, [f"{tick}%" for tick in ticks])
    ax.set(**{f"{which}lim": (0, 1.2 * ticks[-1] / 100)})
    ax.grid(axis=which)


def _root(values: ArrayLike) -> np.ndarray:
    return np.sqrt(np.maximum(values, 0))


def _unit(equal: str) -> str:
    return "$m$" if equal == "m" else equal


class _ErrorPanels:
    """The matrix error and the test error of both methods, against what they cost."""

    def __init__(self, matrix: Axes, test: Axes) -> None:
        self.axes = matrix, test
        for ax in self.axes:
            log_axis(ax, "x", 1, 100)
        log_axis(matrix, "y", LOWEST, 1.3)
        matrix.grid(axis="y")
        _percent_axis(test, "y", (0, 2, 10, 20, 40, 80))
        self._curves = [
            [Curve(ax, role, name, markers=True, ms=thick(3.5)) for ax in self.axes]
            for name, role in SIDES.items()
        ]
        self._exact = Curve(test, style.EXACT, "exact kernel", lw=thick(1))

    def frame(self, contest: Contest, equal: str) -> None:
        low = min(contest.cost(method, 2, equal) for method in PLAIN) / 1.3
        high = 1.6 * max(contest.cost("uniform", 64, equal), contest.cost("fourier", 128, equal))
        for ax in self.axes:
            if ax.get_xlim() != (low, high):
                ax.set_xlim(low, high)
        self._exact.show([low, high], [contest.exact_error] * 2)

    def show(
        self, contest: Contest, equal: str, methods: Sequence[str], rates: Sequence[Curves]
    ) -> None:
        for curves, method, pair in zip(self._curves, methods, rates, strict=True):
            for curve, rate in zip(curves, pair, strict=True):
                curve.show(
                    [contest.cost(method, m, equal) for m in rate.ms], rate.median, rate.band
                )

    def clear(self) -> None:
        for curves in self._curves:
            for curve in curves:
                curve.show([], [])


@drawing(height=345)
def race(figure: Figure) -> Update[Race]:
    """The spectrum, both errors against the chosen cost, and one draw of each at equal cost."""
    grid = figure.add_gridspec(2, 3, height_ratios=(1, 13), width_ratios=(0.85, 1, 1))
    headline = Readout.strip(figure, grid[0, :])
    left, middle, right = (figure.add_subplot(grid[1, column]) for column in range(3))
    spectrum, panels = _spectrum_panel(left), _ErrorPanels(middle, right)
    left.set(title="Spectrum", xlabel="$i$", ylabel=r"$\lambda_i\,/\,N$")
    middle.set(title="Matrix error", xlabel="$m$", ylabel=MATRIX)
    right.set(title="Test error", xlabel="$m$")
    cursor: dict[str, Any] = {"color": style.MUTED, "lw": thick(0.7), "zorder": 1}
    cursors = [ax.axvline(1, **cursor) for ax in (left, middle, right)]
    hollow: dict[str, Any] = {"ms": thick(8), "mfc": "none", "mew": thick(1.5)}
    dots = [[ax.plot([], [], **r.dots, **hollow)[0] for ax in panels.axes] for r in SIDES.values()]
    for name, (_, dot) in zip(SIDES, dots, strict=True):
        dot.set_label(f"{name}, one draw")
    note = Label(middle, 0.5, 0.05, transform=middle.transAxes, ha="center", color=style.MUTED)
    handle = Handle(middle, "m", "the number of landmarks m")
    figure.legend(*right.get_legend_handles_labels(), loc="outside lower center", ncols=5)

    def update(state: Race) -> str:
        contest, (m, frequencies) = state.contest, state.sizes
        spectrum.show(*_first(contest.spectrum))
        panels.frame(contest, state.equal)
        handle.show(lambda m: (contest.cost("uniform", m, state.equal), 0.7))
        for ax in panels.axes:
            if ax.get_xlabel() != _unit(state.equal):
                ax.set_xlabel(_unit(state.equal))
        if state.measured:
            rates = [state.measured[state.data, method] for method in state.methods]
            panels.show(contest, state.equal, state.methods, rates)
        else:
            panels.clear()
        note.show("" if state.measured else "Press Measure for curves")
        costs = [
            contest.cost(*e, state.equal) for e in zip(state.methods, state.sizes, strict=True)
        ]
        for line, x in zip(cursors, (m, costs[0], costs[0]), strict=True):
            line.set_xdata([x, x])
        cursors[1].set_ydata([0 if state.measured else 0.15, 1])  # clear of the note
        for pair, cost, errors in zip(dots, costs, state.errors, strict=True):
            for dot, error in zip(pair, (max(errors.matrix, LOWEST), errors.test), strict=True):
                dot.set_data([cost], [error])
        ours, theirs = state.errors
        words = (
            f"{m} landmarks against {frequencies} frequenc{'y' if frequencies == 1 else 'ies'}: "
            f"matrix error {number(ours.matrix, 2)} against {number(theirs.matrix, 2)}, "
            f"test error {ours.test:.1%} against {theirs.test:.1%}"
        )
        headline.show(words.replace("against", "vs"))
        return (
            f"The spectrum of the {contest.name} data, and the errors of Nyström and of Fourier "
            f"features against {state.equal}. In one draw, {words}."
        )

    return update


@still(height=440)
def table(figure: Figure, contests: Sequence[Contest], equal: str = "m") -> str:
    """A column for each data set: its spectrum, and both errors with their bands."""
    axes = figure.subplots(3, len(contests), sharey="row", squeeze=False, height_ratios=(2, 5, 4))
    for contest, (top, middle, bottom) in zip(contests, axes.T, strict=True):
        _spectrum_panel(top).show(*_first(contest.spectrum))
        top.set(title=contest.name.capitalize())
        panels = _ErrorPanels(middle, bottom)
        middle.tick_params(labelbottom=False)
        panels.frame(contest, equal)
        panels.show(contest, equal, PLAIN, [contest.curves(method) for method in PLAIN])
        bottom.set_xlabel(_unit(equal), labelpad=0, size="medium" if equal == "m" else "small")
    for ax, label in zip(axes[:, 0], (r"$\lambda_i\,/\,N$", MATRIX, "test error"), strict=True):
        ax.set_ylabel(label)
    figure.legend(*axes[2, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return (
        f"For the data sets {', '.join(contest.name for contest in contests)}: the spectrum, and "
        f"the matrix error and test error of Nyström and of Fourier features against {equal}, as "
        "medians with bands over draws."
    )


@still(height=290)
def discs(
    figure: Figure, X: np.ndarray, y: np.ndarray, ms: Sequence[int], errors: Mapping[str, ArrayLike]
) -> str:
    """The two columns that matter, two that do not, and each method's error in every draw."""
    left, middle, right = figure.subplots(1, 3, width_ratios=(2, 1.03, 1.7))
    some = slice(None, None, max(1, len(X) // 600))
    for ax, first, title in (
        (left, 0, "Two columns hold the discs"),
        (middle, 2, "The rest: noise"),
    ):
        for label, role in ((1, style.POSITIVE), (-1, style.NEGATIVE)):
            points = X[some][y[some] == label, first : first + 2]
            ax.plot(
                *points.T,
                **role.dots,
                ms=thick(4.5 if label > 0 else 3),
                label=f"class {label:+}".replace("-", "−"),
            )
        ax.set(title=title, xlabel=f"column {first + 1}", ylabel=f"column {first + 2}")
        ax.set(aspect="equal", yticks=[0, 1], anchor="N")
    left.set_xticks([-1, 0, 1])
    middle.set_xticks([0, 1])
    legend(left, 0.32)
    log_axis(right, "x", ms[0] / 1.15, ms[-1] * 1.15)
    right.set(title="Test error", xlabel="$m$", xticks=ms)
    _percent_axis(right, "y", (0, 2, 10, 20, 40))
    for name, role in SIDES.items():
        found = np.asarray(errors[name])
        band = found.min(axis=1), found.max(axis=1)
        Curve(right, role, name, markers=True).show(ms, found.mean(axis=1), band)
    right.legend(loc="upper right")
    ends = " and ".join(f"{np.asarray(errors[name])[-1].mean():.1%} for {name}" for name in SIDES)
    return (
        "Two touching discs, one for each class, and two columns of noise in which the classes "
        f"are mixed. Beside them is the test error against m. At m = {ms[-1]} it is {ends}."
    )


@still(height=340)
def explanations(figure: Figure, found: Mapping[str, Sequence[Advantage]]) -> str:
    """Nyström's lead against the largest gap, and against the first eigenvalue out of its reach."""
    left, right = figure.subplots(1, 2, sharey=True)
    log_axis(left, "y", 0.7, 4e5)
    log_axis(right, "x", 0.03, 2e-10)
    left.set(
        title="Against the gap", xlabel=r"the largest gap $\Delta$, at any rank", xlim=(-0.03, 1.0)
    )
    left.set_ylabel("lead: Fourier ÷ Nyström")
    right.set(title="Against the decay", xlabel=r"$\lambda_{m+1}/N$, falling to the right")
    looks = zip("osD^", (style.INK, style.GAP.color, style.BOUND.color, style.MUTED), strict=True)
    for (name, rows), (marker, color) in zip(found.items(), looks, strict=False):
        look: dict[str, Any] = {"marker": marker, "color": color, "lw": thick(0.7), "label": name}
        look |= {"ms": thick(6), "mfc": "white" if marker in "s^" else color}
        factors = [row.factor for row in rows]
        left.plot([row.gap for row in rows], factors, **look)
        right.plot([row.floor for row in rows], factors, **look)
    for ax in (left, right):
        ax.grid(axis="y")
    left.legend(loc="upper left")
    return (
        f"The ratio of the two matrix errors on {len(found)} data sets, each at several kernel "
        "widths: on the left against the largest gap, and on the right against eigenvalue m + 1."
    )


@still(height=400)
def methods(figure: Figure, contests: Sequence[Contest], m: int) -> str:
    """Six methods at one m: the median of each error, and the range of the draws."""
    axes = figure.subplots(2, len(contests), sharey=True, squeeze=False)
    for contest, (top, bottom) in zip(contests, axes.T, strict=True):
        found = {method: contest.draws(method, m) for method in METHODS}
        least = min(draws[:, 0].min() for draws in found.values())
        log_axis(top, "x", min(least / 1.5, 2e-3), 0.2)
        top.grid(axis="x")
        _percent_axis(bottom, "x", (0, 2, 5, 10, 20))
        top.set(title=contest.name.capitalize(), xlabel="matrix error")
        bottom.set_xlabel("test error")
        for row, method in enumerate(METHODS):
            role = style.FOURIER if method in ("fourier", "orthogonal") else style.NYSTROM
            for ax, errors in zip((top, bottom), found[method].T, strict=True):
                ax.plot([errors.min(), errors.max()], [row, row], color=role.color, lw=thick(1.2))
                ax.plot(np.median(errors), row, **role.dots, ms=thick(5.5))
                ax.tick_params("y", length=0, labelcolor=style.INK)
    axes[0, 0].set_yticks(range(len(METHODS)), list(METHODS.values()))
    axes[0, 0].set_ylim(len(METHODS) - 0.4, -0.6)
    return (
        f"The matrix error and the test error at m = {m} on {len(contests)} data sets, for four "
        "ways to choose landmarks and two to choose frequencies: medians, and ranges over draws."
    )
