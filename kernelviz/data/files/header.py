"""Which of a table's first rows holds the names of its columns."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kernelviz.data.files.numerals import looks_numeric, roughly
from kernelviz.data.files.sheet import is_missing
from kernelviz.inputs import Array, InputError
from kernelviz.words import listed

COMPARED_ROWS = 50  # a first row of numbers is compared with this many below it


class Row(NamedTuple):
    """A row that is not empty: its first and last line, from 1, and its cells.

    `cells` ends with the last filled one, and `width` counts them all.
    """

    line: int
    end: int
    cells: list[str]
    width: int
    comment: bool = False

    def at(self, columns: Iterable[int]) -> list[str]:
        return [self.cells[k] if k < len(self.cells) else "" for k in columns]


def find_header(rows: list[Row], numeric: list[int], width: int, sure: bool) -> int | None:
    """The fullest of the rows with only words above the numbers, or else a first row of numbers.

    `numeric` lists the columns of numbers, and `sure` says that there is a header.
    """
    wide = [i for i, row in enumerate(rows) if row.width >= max(width - 1, min(width, 2))]
    worded: list[int] = []
    for i in wide:
        cells = rows[i].at(numeric)
        if all(map(looks_numeric, cells)) and not _is_preamble(rows, i, numeric):
            break
        filled = sum(map(bool, rows[i].cells))
        if only_words(cells) and filled >= min(width - 1, 2):
            apart = worded and rows[worded[-1]].end + 1 < rows[i].line
            worded = [i] if apart else [*worded, i]
    if worded:
        return max(worded, key=lambda i: (not rows[i].comment, len(set(rows[i].cells) - {""})))
    first = next(i for i in wide if len(rows[i].cells) >= width or not is_title(rows[i], width))
    row, below = rows[first], rows[first + 1 : first + 1 + COMPARED_ROWS]
    if sure or (below and _numbers_the_columns(row, below, numeric, width)):
        return first
    if len(below) >= 3 and _stands_apart(row, below, numeric):
        raise InputError(
            f"line {row.line} ({listed(row.cells, 4)}) may be names or data; say which with "
            "`header=True` or `header=False`."
        )
    return None


def only_words(cells: list[str]) -> bool:
    return not any(map(looks_numeric, cells)) and not all(map(is_missing, cells))


def is_title(row: Row, width: int) -> bool:
    """Whether a row is a comment, or a lone piece of text."""
    return row.comment or (len(row.cells) == 1 < width and only_words(row.cells))


def _is_preamble(rows: list[Row], i: int, numeric: list[int]) -> bool:
    """Whether row i, such as "Year,2024", is set off by an empty line from a header below it."""
    return not looks_numeric(rows[i].cells[0]) and any(
        above.end + 1 < row.line and only_words(row.at(numeric))
        for above, row in pairwise(rows[i : min(i + 6, len(rows) // 2 + 1)])
    )


def _numbers_the_columns(row: Row, below: list[Row], numeric: list[int], width: int) -> bool:
    """Whether a row is names such as pandas' 0, 1, 2, …, or stands beside an index, as R's does."""
    index = [other.cells[0] for other in below]
    if len(set(index)) == len(index) > 1 and (row.width < width or not row.cells[0]):
        names = [cell for cell in row.cells if cell]
        shared = min(len(names), len(index))
        labelled = 0 not in numeric or all(map(str.isdecimal, index))
        if labelled and (names[:shared] == index[:shared] or _counts(names, 0, 1)):
            return True
    cells = dict(zip(numeric, row.at(numeric), strict=True))
    columns = [k for k in numeric if cells[k].isdecimal()]
    if not _counts(row.at(columns), 0):
        return False
    whole_below = any(_is_whole(cell) for other in below for cell in other.at(columns))
    if others := [cells[k] for k in numeric if k not in columns]:
        return only_words(others) and (len(columns) > 1 or not whole_below)
    return len(columns) >= 5 or (len(columns) > 1 and not whole_below)


def _counts(cells: list[str], *starts: int) -> bool:
    return bool(cells) and any(cells == [str(s + k) for k in range(len(cells))] for s in starts)


def _is_whole(cell: str) -> bool:
    return cell.lstrip("-").isdecimal()


def _stands_apart(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether a row's numbers are unlike those below them, as years and wavelengths are."""
    columns = [k for k, c in zip(numeric, row.at(numeric), strict=True) if looks_numeric(c)]
    columns = columns[:20]
    top, rest = roughly(row.at(columns)), np.array([roughly(r.at(columns)) for r in below])
    if not columns or len(set(top)) < len(top):
        return False
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    with np.errstate(all="ignore"):
        far = (np.fmax(low - top, top - high) > 3 * (high - low)).all()
        axis = _is_axis(top) and not any(map(_is_axis, rest))
    whole = all(map(_is_whole, row.at(columns))) and (len(top) >= 3 or not row.cells[0])
    whole = whole and len(below) >= 5 and list(top) == sorted(top)
    whole = whole and not any(_is_whole(cell) for other in below for cell in other.at(columns))
    return bool(axis or whole or (far and len(top) > 1 and len(below) >= 5))


def _is_axis(values: Array) -> bool:
    """Whether numbers run in order, and in a way that chance would seldom give."""
    steps = np.diff(values)
    years = ((values >= 1900) & (values <= 2100) & (values % 1 == 0)).all()
    even = len(values) >= (3 if abs(values[0]) >= 100 else 4) and np.allclose(steps, steps[0])
    return bool(((steps > 0).all() or (steps < 0).all()) and (years or even or len(values) >= 7))
