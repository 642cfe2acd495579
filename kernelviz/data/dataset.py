"""A table of points, with its names, its labels and an account of where it came from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from kernelviz.data import scaling
from kernelviz.inputs import Array, Rows
from kernelviz.words import counted

NoteKind = Literal["read", "left out", "changed", "advice"]


class Note(str):
    """A sentence about a dataset. Its `kind` says what it tells of."""

    kind: NoteKind

    def __new__(cls, text: str, kind: NoteKind = "read") -> "Note":
        note = super().__new__(cls, text)
        note.kind = kind
        return note


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X` has a row for each point and a column for each name in `columns`.

    `y` is the column named `label`, or None. `notes` say how the data was read and what was left
    out, `credit` whose it is, `unused` which other columns could be the label, and `sha256` which
    file, unpacked, it came from. If incomplete rows were left out, `rows` gives each point's row
    among the file's rows of data, from 0. It unpacks as `X, y = dataset`.
    """

    name: str
    X: Array
    columns: tuple[str, ...]
    y: np.ndarray | None = None
    label: str | None = None
    notes: tuple[Note, ...] = ()
    credit: str = ""
    unused: tuple[str, ...] = ()
    sha256: str = ""
    rows: Rows | None = None

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))

    def __repr__(self) -> str:
        lines = [*self.notes, self.credit, self.warning and f"Warning: {self.warning}"]
        return "\n  ".join([self.summary, *filter(None, lines)])

    @property
    def summary(self) -> str:
        """One line: the name, the size and the label."""
        n, d = self.X.shape
        label = "no label" if self.label is None else f"label {self.label!r}"
        return f"{self.name}: {counted(n, 'row')}, {counted(d, 'feature')}, {label}"

    @cached_property
    def warning(self) -> str | None:
        """A sentence if a few columns swamp the rest, or None."""
        return scaling.scale_warning(self.X, self.columns)

    def standardized(self) -> "Dataset":
        """The same data, with each column at mean 0 and standard deviation 1."""
        note = Note("Each feature was standardised to mean 0 and standard deviation 1.", "changed")
        return replace(self, X=scaling.standardize(self.X), notes=(*self.notes, note))
