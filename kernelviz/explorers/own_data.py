"""Your own data: its scales, its spectrum and its ledger, and the m that an error takes."""

from dataclasses import replace
from functools import lru_cache
from types import SimpleNamespace
from typing import NamedTuple, cast

import kernelviz as kv
from kernelviz.advice import Sizes
from kernelviz.data import bundled, scaling
from kernelviz.data.dataset import Dataset
from kernelviz.data.targets import Targets, targets
from kernelviz.explorers import Explorer, LogSlider, NewDraw, Slider, Steps, Task, Toggle, explorer
from kernelviz.explorers import own_data_reading as reading
from kernelviz.figures import own_data as figures
from kernelviz.figures.canvas.picture import Drawing
from kernelviz.inputs import Array, InputError, Rows, as_generator
from kernelviz.numerics.approximation.kernels import Gaussian, median_distance
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments import suggestions
from kernelviz.numerics.linalg.blocks import Progress

LIVE_ROWS = 1000  # a larger table is explored through this many random rows
MOST_LANDMARKS = 200
TARGETS = (0.003, 0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2)
RESULTS = {"theorem3": "Theorem 3", "lemma3": "Lemma 3", "theorem4": "Theorem 4"}


class Explored(figures.Overview):
    """With the whole table, as scaled, and the targets of the rows shown, if it has a label."""

    data: Dataset
    y: Array | None
    loss: str | None


class _Prepared(NamedTuple):
    data: Dataset
    rows: Rows | slice
    median: float
    shares: Array
    learned: Targets | None
    notes: str


@lru_cache(maxsize=1)
def _prepared(raw: Dataset, standardize: bool) -> _Prepared:
    data, n = raw.standardized() if standardize else raw, len(raw.X)
    rows = as_generator(0).choice(n, LIVE_ROWS, replace=False) if n > LIVE_ROWS else slice(None)
    learned = None if data.y is None else targets(data.y)
    notes = [
        data.warning and f"Warning: {data.warning} Try Standardise.",
        *(reading.in_our_terms(note) for note in raw.notes if note.kind != "read"),
        learned and learned.note,
    ]
    median, shares = median_distance(data.X), scaling.distance_shares(data.X)
    return _Prepared(data, rows, median, shares, learned, " ".join(filter(None, notes)))


@lru_cache(maxsize=1)
def _sample(raw: Dataset, standardize: bool, width: float) -> Sample:
    ready = _prepared(raw, standardize)
    return Sample(ready.data.X[ready.rows], Gaussian(sigma=width * ready.median))


def _most_landmarks(values: SimpleNamespace) -> int:
    try:
        return min(len(reading.table(values).X), MOST_LANDMARKS)
    except InputError:  # the computation will say why
        return MOST_LANDMARKS


def _explore(
    standardize: bool, seed: int, width: float, m: int, r: int, **file: object
) -> Explored:
    raw = reading.table(SimpleNamespace(**file))
    ready, sample = _prepared(raw, standardize), _sample(raw, standardize, width)
    approx = suggestions.nystrom_up_to(sample, m, r, seed=seed)
    checks = {name: kv.check(id, approx) for id, name in RESULTS.items()}
    y, loss = (ready.learned.y[ready.rows], ready.learned.loss) if ready.learned else (None, None)
    if y is not None:
        checks["Lemma 1"] = kv.check("lemma1", approx, y, loss)
    values = sample.eigenvalues(min(sample.n, figures.SHOWN_EIGENVALUES))
    heading = raw.summary
    if sample.n < len(raw.X):
        heading += f"; showing a random {sample.n:,} rows"
    if m == sample.n:  # as a small table opens; h is then 0, and any gap will do
        heading += "; every row is a landmark"
    return Explored(
        data=ready.data,
        y=y,
        loss=loss,
        heading=heading,
        advice=ready.notes,
        columns=raw.columns,
        shares=ready.shares,
        sigma=width * ready.median,
        suggested_sigma=ready.median,
        sample=sample,
        approx=approx,
        relative_error=approx.error / values[0],
        spectrum=values / sample.n,
        gaps=suggestions.largest_gaps(sample, figures.SHOWN_EIGENVALUES - 1),
        checks=checks,
    )


class TableExplorer(Explorer[Explored]):
    """It turns to each new file, and another explorer can follow it."""

    def __init__(self) -> None:
        controls = reading.CONTROLS | {
            "standardize": Toggle("Standardise"),
            "seed": NewDraw("New landmarks"),
            "width": LogSlider("σ ÷ median", 0.1, 10, 1.0, step=0.05),
            "m": Slider("m", 1, _most_landmarks, 90),
            "r": Slider("r", 1, lambda v: min(figures.SHOWN_EIGENVALUES - 1, v.m), 1),
        }
        presets: dict[str, dict[str, object]] = {
            "Standardised": {"standardize": True},
            "Narrow kernel": {"standardize": True, "width": 0.2},
            "Wide kernel": {"standardize": True, "width": 5.0},
        }
        drawing = cast("Drawing[Explored]", figures.overview)  # it reads only part of the state
        super().__init__(
            drawing,
            _explore,
            controls,
            presets,
            kept=[*reading.CONTROLS],
            folded=reading.FOLDED,
        )
        self._tables, self._was_shown = reading.Tables(), False

    def move(self, name: str, value: object) -> None:
        self.wanted = self.wanted | self._tables.moves(self.values, {name: value})
        super().move(name, value)

    def set(self, **values: object) -> None:
        super().set(**self._tables.moves(self.values, values))

    def lead(self, follower: Explorer[figures.Sizing]) -> None:
        """Have `follower` drop its answer, or its refusal, when the table, scaling or σ changes."""
        names = *self.kept, "standardize", "width"
        seen = [self.values[name] for name in names]

        def follow() -> None:
            before, seen[:] = seen[:], [self.values[name] for name in names]
            says = follower.results["sizes"] or any(view.error for view in follower.views)
            if says and seen != before:
                follower.recompute()

        self.observe(follow)

    def whole(self) -> tuple[Sample, str]:
        """Every row of the table, with the present scaling and σ; and the table's name."""
        if self._was_shown and not self.views:
            raise InputError("The explorer of your table was run again. Run this cell again too.")
        state = self.state
        return Sample(state.data.X, state.sample.kernel), state.data.name

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, object], dict[str, object]]:
        self._was_shown = True
        return super()._repr_mimebundle_()


@explorer
def overview() -> Explorer[Explored]:
    """A bundled set, a path or an upload: which columns count, the gaps, and the verdicts."""
    return TableExplorer()


@explorer
def sizes(sample: Sample | Explorer[Explored] | None = None) -> Explorer[figures.Sizing]:
    """Which method, and how large an m, for this error?

    Given the explorer `overview`, it measures whatever that shows. By default it measures the
    standardised wine.
    """
    if not isinstance(sample, Sample | TableExplorer | None):
        raise InputError("sizes takes a kv.Sample, or the explorer own_data.overview().")

    def measure(state: figures.Sizing, progress: Progress) -> Sizes:
        if isinstance(sample, TableExplorer):
            whole, name = sample.whole()
        else:
            whole, name = (sample, "") if sample else (_wine(), "wine")
        if state.sizes and state.sizes.target == state.error:
            return state.sizes
        return replace(kv.measure(whole, state.error, progress=progress), name=name)

    made = Explorer(
        figures.sizes,
        lambda error: figures.Sizing(error=error),
        {"error": Steps("error", TARGETS, 0.02)},
        {"Rough": {"error": 0.2}, "Fine": {"error": 0.003}},
        {"sizes": Task("Measure", measure, ignores=("error",))},
    )
    if isinstance(sample, TableExplorer):
        sample.lead(made)
    return made


def _wine() -> Sample:
    return Sample(bundled.load("wine").standardized().X)
