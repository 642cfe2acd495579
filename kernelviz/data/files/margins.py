"""What stands round a table's data, and is left out: empty rows, a footer, totals, an index."""

import re

import numpy as np

from kernelviz.data.dataset import Note
from kernelviz.data.files.header import only_words
from kernelviz.data.files.layout import Layout
from kernelviz.data.files.sheet import Column, Sheet
from kernelviz.words import counted, listed, quoted

_UNNAMED = re.compile(r"(Unnamed: \d+(\.\d+)?)?")  # what pandas calls a column with no name
_SUMMARY = re.compile(r"(grand )?(totals?|sums?|all|means?|averages?|avg)\b", re.IGNORECASE)
SUMMARY_ROWS = 3
ROUNDING = 1e-3  # a total may come from values with more digits than the file shows
FEWEST_TERMS = 6  # a sum of fewer, in all the columns together, could be chance


def trim(sheet: Sheet, layout: Layout, gaps: bool) -> None:
    """With `gaps`, empty rows are missing values: pandas writes "" for one in a lone column."""
    blank = np.column_stack([column.blanks() for column in sheet.columns])
    sheet.lines = lines = np.arange(len(blank)) + layout.skip + 1
    empty = blank.all(axis=1) & (not gaps)
    rows = np.flatnonzero(~empty)
    if empty.any():
        where = listed([str(line) for line in lines[empty]])
        _note(sheet, f"Skipped {counted(int(empty.sum()), 'empty row')}, at line {where}.")
    end, first = len(rows), sheet.columns[0].cells
    while first and layout.width > 1 and end > 1 and blank[rows[end - 1], 1:].all():
        if not only_words([first[rows[end - 1]]]):
            break
        end -= 1
    if first and end < len(rows):
        footer = [f"line {lines[row]} {quoted(first[row])}" for row in rows[end:]]
        _note(sheet, f"Skipped below the table: {listed(footer, 4)}.")
    for start in range(max(end - SUMMARY_ROWS, 2), end):
        if all(_sums_up(sheet, row, rows[:start]) for row in rows[start:end][::-1]):
            where = listed([str(line) for line in lines[rows[start:end]]])
            _note(sheet, f"Left out line {where}: the totals or means of the rows above.")
            end = start
            break
    if end < len(lines):
        sheet.keep(rows[:end])
    _name_columns(sheet, layout.names)


def _note(sheet: Sheet, text: str) -> None:
    sheet.notes.append(Note(text, "left out"))


def _sums_up(sheet: Sheet, row: int, above: np.ndarray) -> bool:
    """Whether a row holds most columns' sums, or is headed "Total" or the like and holds one."""
    named = any(_SUMMARY.match(c.cells[row]) for c in sheet.columns if c.cells)
    agreeing, differing, terms = 0, 0, 0
    for column in sheet.columns:
        if column.numbers is None or not np.isfinite(value := column.numbers[row]):
            continue
        values = column.numbers[above]
        values = values[abs(values) < 1e300 / len(above)]
        if np.count_nonzero(values) < 2 or (named and values.min() == values.max() == value):
            continue
        total = values.sum()
        summaries = [total, total / len(values)] if named else [total]
        if any(abs(value - summary) <= ROUNDING * abs(summary) for summary in summaries):
            agreeing, terms = agreeing + 1, terms + int(np.count_nonzero(values))
        else:
            differing += 1
    return agreeing > 0 if named else agreeing > differing and terms >= FEWEST_TERMS


def _name_columns(sheet: Sheet, names: list[str] | None) -> None:
    """Name the columns, and leave out the nameless ones that are empty or are a row index."""
    kept: list[Column] = []
    for k, column in enumerate(sheet.columns):
        name = names[k] if names and k < len(names) else ""
        nameless = _UNNAMED.fullmatch(name)
        if nameless and column.blanks().all():
            _note(sheet, f"Left out column {k}, which has no name and no values.")
        elif nameless and names and not kept and column.is_serial():
            _note(sheet, f"Left out column {k}, a row index: unnamed, distinct whole numbers.")
        else:
            column.name = column.name if nameless else name
            kept.append(column)
    sheet.columns = kept
