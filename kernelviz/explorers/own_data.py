"""Your own data: its scales, its spectrum and its ledger, and the m that an error takes."""

import os
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import kernelviz as kv
from kernelviz.data import bundled, scaling
from kernelviz.data.dataset import Dataset
from kernelviz.data.targets import targets
from kernelviz.explorers.machinery.controls import (
    Choice,
    Control,
    LogSlider,
    NewDraw,
    Slider,
    Steps,
    Task,
    Text,
    Toggle,
    Upload,
)
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import own_data as figures
from kernelviz.inputs import InputError, Rows, as_generator
from kernelviz.numerics.approximation.kernels import Gaussian, median_distance
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments import advice, sizing

LIVE_ROWS = 1000  # a larger table is explored through this many random rows
NO_LABEL = "(no label)"
TARGETS = (0.003, 0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2)
RESULTS = {"theorem3": "Theorem 3", "lemma3": "Lemma 3", "theorem4": "Theorem 4"}

Source = str | tuple[str, Any]  # a bundled set; a path and when it changed; a name and its bytes


def _sources(values: Any) -> dict[str, Source]:
    """The reader's own files by name, or else the bundled sets."""
    own: dict[str, Source] = {}
    if path := os.path.expanduser(values.path.strip().strip("\"'")):
        own[os.path.basename(path) or path] = path, os.path.exists(path) and os.path.getmtime(path)
    if values.upload:
        own[f"{values.upload[0]} (uploaded)"] = values.upload
    return own or {name: name for name in bundled.BUNDLED}


@lru_cache(maxsize=3)
def _read(source: Source, label: str | None) -> Dataset:
    if isinstance(source, str):
        return bundled.load(source)
    return kv.read(source if isinstance(source[1], bytes) else source[0], label)


def _peek(values: Any) -> Dataset | None:
    """The data for the controls' limits. If it cannot be read, the computation will say why."""
    try:
        return _read(_sources(values)[values.source], None)
    except InputError:
        return None


def _labels(values: Any) -> list[str]:
    data = _peek(values)
    if data is None or data.label:
        return [data.label if data and data.label else NO_LABEL]
    return list(dict.fromkeys([NO_LABEL, *data.unused, *data.columns[::-1]]))


def _most_landmarks(values: Any) -> int:
    data = _peek(values)
    return min(len(data.X), 200) if data else 200


@lru_cache(maxsize=1)
def _prepared(raw: Dataset, standardize: bool) -> dict[str, Any]:
    data, n = raw.standardized() if standardize else raw, len(raw.X)
    rows: Rows | slice = slice(None)
    heading, warning = data.summary, data.warning and f"Warning: {data.warning} Try Standardise."
    if n > LIVE_ROWS:
        rows = as_generator(0).choice(n, LIVE_ROWS, replace=False)
        heading += f"; showing a random {LIVE_ROWS:,} rows"
    learned = None if data.y is None else targets(data.y)
    skipped = [note for note in data.notes if note.kind == "left out"]
    notes = [warning, *skipped, learned and learned.note]
    return {
        "data": data,
        "heading": heading,
        "advice": " ".join(filter(None, notes)),
        "shares": scaling.distance_shares(data.X),
        "suggested_sigma": median_distance(data.X),
        "rows": rows,
        "y": learned and learned.y[rows],
        "loss": learned and learned.loss,
    }


@lru_cache(maxsize=1)
def _sample(raw: Dataset, standardize: bool, width: float) -> Sample:
    ready = _prepared(raw, standardize)
    return Sample(ready["data"].X[ready["rows"]], Gaussian(sigma=width * ready["suggested_sigma"]))


def _overview(path: str, upload: Any, source: str, label: str, **dials: Any) -> dict[str, Any]:
    found = _sources(SimpleNamespace(path=path, upload=upload))[source]
    raw = _read(found, None if label == NO_LABEL or isinstance(found, str) else label)
    ready = _prepared(raw, dials["standardize"])
    sample = _sample(raw, dials["standardize"], dials["width"])
    approx = advice.nystrom_up_to(sample, dials["m"], dials["r"], seed=dials["seed"])
    checks = {name: kv.check(id, approx) for id, name in RESULTS.items()}
    if ready["y"] is not None:
        checks["Lemma 1"] = kv.check("lemma1", approx, ready["y"], ready["loss"])
    values = sample.eigenvalues(min(sample.n, figures.SHOWN_EIGENVALUES))
    return ready | {
        "sample": sample,
        "approx": approx,
        "norm": values[0],
        "spectrum": values / sample.n,
        "gaps": advice.largest_gaps(sample, figures.SHOWN_EIGENVALUES - 1),
        "checks": checks,
    }


@explorer
def overview() -> Explorer:
    """A bundled set, a path or an upload: which columns count, the gaps, and the verdicts."""
    controls: dict[str, Control] = {
        "path": Text("Path", placeholder="data.csv, then Enter"),
        "upload": Upload(),
        "source": Choice("Data", lambda v: list(_sources(v))),
        "label": Choice("Label", _labels),
        "standardize": Toggle("Standardise"),
        "seed": NewDraw("New landmarks"),
        "width": LogSlider("σ ÷ median", 0.1, 10, 1.0, step=0.05),
        "m": Slider("m", 1, _most_landmarks, 90),
        "r": Slider("r", 1, lambda v: min(figures.SHOWN_EIGENVALUES - 1, v.m), 1),
    }
    presets: dict[str, dict[str, Any]] = {
        "Standardised wine": {"standardize": True},
        "Narrow kernel": {"standardize": True, "width": 0.2},
        "Wide kernel": {"standardize": True, "width": 5.0},
    }
    return Explorer(figures.overview, _overview, controls, presets)


@explorer
def sizes(sample: Sample | None = None) -> Explorer:
    """Which method, and how large an m, for this error? By default on the standardised wine."""
    chosen = sample or Sample(bundled.load("wine").standardized().X)
    at_once = chosen.n <= sizing.MEASURED_ROWS  # or else each target needs its trial on all rows

    def work(state: Any, progress: Any) -> sizing.Sizes:
        return sizing.measure(chosen, min(TARGETS) if at_once else state.error, progress=progress)

    return Explorer(
        figures.sizes,
        lambda error: {"sample": chosen},
        {"error": Steps("error", TARGETS, 0.02)},
        {"Rough": {"error": 0.2}, "Fine": {"error": 0.003}},
        {"sizes": Task("Measure", work, ignores=("error",) if at_once else ())},
    )
