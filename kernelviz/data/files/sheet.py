"""What every format is read into: named columns, before any is chosen as the label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kernelviz.data.dataset import Note
from kernelviz.inputs import Array
from kernelviz.words import quoted

MISSING = {"", "?", "-", "--", ".", "..", "–", "—", "na", "n/a", "nan", "null", "#n/a", "<na>"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}  # as a workbook has them


@dataclass(eq=False)
class Column:
    """`numbers` is None for a column of text, and NaN where a cell of `cells` is no number.

    `declared` says that the file lists the column's classes, so that none is a slip of the pen.
    """

    name: str
    numbers: Array | None
    cells: Sequence[str] | None = None
    declared: bool = False

    def blanks(self) -> np.ndarray:
        """Which cells hold nothing at all."""
        if self.cells is None:
            return np.isnan(np.asarray(self.numbers))
        return np.array([not cell for cell in self.cells], bool)

    def gaps(self) -> np.ndarray:
        """Which cells are blank, or say that their value is missing."""
        if self.cells is None or (self.numbers is not None and np.isfinite(self.numbers).all()):
            return np.isnan(np.asarray(self.numbers))
        words = set(self.cells)
        marks = {"?"} if self.declared else set(filter(is_missing, words))
        if words - marks == {"+"}:
            marks.discard("-")
        return np.array([cell in marks for cell in self.cells], bool)

    def is_serial(self) -> bool:
        """Whether it holds distinct whole numbers, as an index does."""
        if self.numbers is None:
            return False
        values = self.numbers[~self.gaps()]
        return bool((values == abs(values).round()).all()) and len(np.unique(values)) == len(values)


@dataclass(eq=False)
class Sheet:
    """`lines` gives each row's line in the file. `labels` are those that the format sets apart."""

    columns: list[Column]
    notes: list[Note]
    lines: np.ndarray | None = None
    labels: Column | None = None

    def keep(self, rows: np.ndarray) -> None:
        """Forget the other rows."""
        self.lines = None if self.lines is None else self.lines[rows]
        for column in self.columns:
            if column.numbers is not None:
                column.numbers = column.numbers[rows]
            if column.cells is not None:
                column.cells = [column.cells[row] for row in rows.tolist()]

    def place(self, row: int, column: Column) -> str:
        """A cell, as a message names it."""
        line = "" if self.lines is None else f" (line {self.lines[row]} of the file)"
        return f"data row {row + 1}{line}, column {quoted(column.name)}"


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING
