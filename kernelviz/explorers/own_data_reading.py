"""The controls that choose a table and say how to read it, and the table that they give."""

import csv
import os
from functools import lru_cache
from types import SimpleNamespace
from typing import Literal, NamedTuple

import kernelviz as kv
from kernelviz.data import bundled
from kernelviz.data.dataset import Dataset
from kernelviz.data.files.options import SEPARATORS, respelled
from kernelviz.explorers.machinery.controls import Choice, Control, Text, Upload
from kernelviz.inputs import InputError

AUTO, NO_LABEL = "auto", "(no label)"
Uploaded = tuple[str, bytes]


class _OnDisk(NamedTuple):
    """A path, and when its file last changed, so that it is read again after an edit."""

    path: str
    changed: float | Literal[False]


def _own_files(values: SimpleNamespace) -> dict[str, Uploaded | _OnDisk]:
    """The reader's files, by the names under which Data offers them."""
    own: dict[str, Uploaded | _OnDisk] = {}
    if path := os.path.expanduser(values.path.strip().strip("\"'")):
        name = os.path.basename(path) or path
        name += " (file)" * (name in bundled.BUNDLED)
        own[name] = _OnDisk(path, os.path.exists(path) and os.path.getmtime(path))
    if values.upload:
        own[f"{values.upload[0]} (uploaded)"] = values.upload
    return own


def _labels(values: SimpleNamespace) -> list[str]:
    data = _attempt(values, NO_LABEL)
    if isinstance(data, str):
        return [NO_LABEL]
    if data.label:
        return [data.label]
    return list(dict.fromkeys([NO_LABEL, *data.unused, *data.columns[::-1]]))


#: One control for each option of `kv.read`, under the option's own name.
OPTIONS: dict[str, Control] = {
    "header": Choice("Header", [AUTO, "yes", "no"], AUTO),
    "sep": Choice("Separator", [AUTO, *SEPARATORS.values()], AUTO),
    "decimal": Choice("Decimal mark", [AUTO, ".", ","], AUTO),
    "missing": Choice("Incomplete rows", [AUTO, "drop", "refuse"], AUTO),
    "encoding": Text("Encoding", placeholder=AUTO),
    "ignore": Text("Ignore", placeholder="names, with commas"),
    "label": Choice("Label", _labels, NO_LABEL),
}
CONTROLS: dict[str, Control] = {
    "path": Text("Path", placeholder="data.csv, then Enter"),
    "upload": Upload(),
    "source": Choice("Data", lambda v: [*_own_files(v), *bundled.BUNDLED]),
    **OPTIONS,
}
FOLD = "How to read the file"
FOLDED = {FOLD: [name for name in OPTIONS if name != "label"]}


class Tables:
    """Remembers each table's options while another is shown."""

    def __init__(self) -> None:
        self._options: dict[object, dict[str, object]] = {}

    def moves(self, present: dict[str, object], moved: dict[str, object]) -> dict[str, object]:
        """`moved`, and what follows from it: a new file is shown, and with its own options.

        A file of the same name is taken for the same file, perhaps mended.
        """
        for name in {"path", "upload"} & moved.keys():
            alone = SimpleNamespace(**{"path": "", "upload": None, name: moved[name]})
            if own := [*_own_files(alone)]:
                moved = {"source": own[0]} | moved
        source = moved.get("source", present["source"])
        if source == present["source"]:
            return moved
        self._options[present["source"]] = {name: present[name] for name in OPTIONS}
        afresh = {name: control.value for name, control in OPTIONS.items()}
        if source in bundled.BUNDLED:
            del afresh["label"]  # an example has its own
        return self._options.get(source, afresh) | moved


def table(values: SimpleNamespace) -> Dataset:
    """The table that the controls describe."""
    data = _attempt(values, values.label)
    if isinstance(data, str):
        raise InputError(data)
    return data


def in_our_terms(message: str) -> str:
    """A message of `kv.read`, with the control's name for each option that it offers."""

    def control(option: str, value: str) -> str:
        return f"“{OPTIONS[option].label}{f': {value}' * bool(value)}”"

    return respelled(message, control)


def _attempt(values: SimpleNamespace, label: str) -> Dataset | str:
    file = _own_files(values).get(values.source)
    if file is None:
        return _example(values.source)
    chosen = values.header, values.sep, values.decimal, values.missing
    return _read(file, label, *chosen, values.encoding.strip(), values.ignore)


_example = lru_cache(maxsize=2)(bundled.load)


@lru_cache(maxsize=3)
def _read(
    file: Uploaded | _OnDisk,
    label: str,
    header: str,
    sep: str,
    decimal: str,
    missing: str,
    encoding: str,
    ignore: str,
) -> Dataset | str:
    """The table, or why it is refused. Both are remembered, since every move asks again."""
    ignored = next(csv.reader(ignore.splitlines(), skipinitialspace=True), [])
    try:
        return kv.read(
            file.path if isinstance(file, _OnDisk) else file,
            None if label == NO_LABEL else label,
            ignore=[name.strip() for name in ignored if name.strip()],
            header=None if header == AUTO else header == "yes",
            sep={name: mark for mark, name in SEPARATORS.items()}.get(sep),
            decimal=None if decimal == AUTO else decimal,
            missing=None if missing == AUTO else missing,
            encoding=encoding or None,
        )
    except InputError as refusal:
        message = in_our_terms(str(refusal))
        return message + f" Open “{FOLD}” for these controls." * (message != str(refusal))
