"""Find, from a table's first lines, its separator, its header and where its data starts."""

import csv
import re
from collections.abc import Iterable
from itertools import islice, takewhile
from statistics import multimode
from typing import NamedTuple

from clevercsv import Sniffer

from kernelviz.data.dataset import Note
from kernelviz.data.files.header import Row, find_header, is_title, only_words
from kernelviz.data.files.numerals import looks_numeric, mostly_numeric
from kernelviz.data.files.options import SEPARATORS
from kernelviz.inputs import InputError, require_bytes
from kernelviz.words import counted, listed, quoted

HEAD_LINES = 200
HEAD_CHARACTERS = 200_000  # of a wide table fewer lines are examined, but at least MIN_LINES
MIN_LINES = 20
HEAD_COPIES = 40  # of those lines, once they are cells
COLUMN_BYTES = 5000  # what pandas takes for a column, however short
SNIFFED_CHARACTERS = 64_000
PADDING = " \t,;"  # a cell of nothing else is empty: resaving a file leaves such cells


class Layout(NamedTuple):
    """The data follows the first `skip` lines, in rows of at most `width` cells.

    `numeric` lists the columns of numbers, and `head` holds the first rows of data.
    """

    separator: str
    names: list[str] | None
    skip: int
    width: int
    numeric: list[int]
    head: list[Row]
    notes: list[Note]


def find_layout(
    text: str, header: bool | None, sep: str | None, decimal: str | None, what: str = ""
) -> Layout:
    lines = _head(text)
    columns = max(line.count(mark) for line in lines for mark in SEPARATORS)
    require_bytes("reading it would", HEAD_COPIES * sum(map(len, lines)) + COLUMN_BYTES * columns)
    separator = sep or _sniffed(lines, decimal)
    rows = _rows(lines, separator)
    width, numeric = _shape(rows)
    how = f"a table separated by {SEPARATORS[separator]}" if width > 1 else "one column"
    if not numeric:
        raise InputError(
            f"no column holds numbers, when this is read as {what or how}; there must be a row of "
            "numbers for each point, separated by tabs, semicolons, bars, commas or spaces."
        )
    named = None if header is False else find_header(rows, numeric, width, bool(header))
    titles = list(takewhile(lambda r: is_title(r, width), rows)) if named is None else rows[:named]
    below = rows[len(titles) + (named is not None) :]
    units = [] if named is None else list(takewhile(lambda r: _is_units(r, numeric), below))
    data = below[len(units) :]
    if not data:
        raise InputError("there are no rows of data below the header.")
    names = None if named is None else _names(rows[named], data, width)
    _require_even(data, max(width, len(names or ())), numeric, "" if what else how)
    if separator == "," and names is None and sep is None and decimal is None:
        _require_uncut_numbers(lines, titles, data)
    where = "no header" if named is None else f"names in line {rows[named].line}"
    notes = [Note(f"Read as {what or how}, with {where}.", "read")]
    for place, skipped in (("above the table", titles), ("below the names", units)):
        if quotes := [f"line {r.line} {quoted(lines[r.line - 1].strip())}" for r in skipped]:
            notes.append(Note(f"Skipped {place}: {listed(quotes, 4)}.", "left out"))
    skip = data[0].line - 1 if named is None else [rows[named], *units][-1].end
    widest = max(len(names or ()), *(row.width for row in data))
    return Layout(separator, names, skip, widest, numeric, data, notes)


def unpadded(cells: Iterable[str]) -> list[str]:
    return [cell.strip() if cell.strip(PADDING) else "" for cell in cells]


def _head(text: str) -> list[str]:
    found = islice(re.finditer(r".*\n|.+", text), HEAD_LINES)
    return [m[0] for k, m in enumerate(found) if k < MIN_LINES or m.start() < HEAD_CHARACTERS]


def _sniffed(lines: list[str], decimal: str | None) -> str:
    """CleverCSV's choice among the separators that leave numbers, or a tab for one column.

    It would split a date or a sentence at its spaces, so those are offered only if nothing else is.
    """
    sample = "".join(line for line in lines if not line.startswith("#")).strip()
    sample = sample[-SNIFFED_CHARACTERS:]
    present = [sep for sep in SEPARATORS if sep in sample]
    if "," in present and (
        _commas_are_in_numbers(sample, decimal)
        or any(_has_decimal_commas(lines, sep) for sep in present if sep not in ", ")
    ):
        present.remove(",")
    shapes = {sep: _shape(_rows(lines, sep)) for sep in present}
    offered = [sep for sep, (width, numeric) in shapes.items() if width > 1 and numeric]
    offered = [sep for sep in offered if sep != " "] or offered
    dialect = Sniffer().sniff(sample, delimiters=offered) if len(offered) > 1 else None
    return (dialect and dialect.delimiter) or [*offered, "\t"][0]


def _commas_are_in_numbers(sample: str, decimal: str | None) -> bool:
    """As in "1,5 2,5", but not in "Week 1,972" or "1, 5"."""
    if decimal == "," and '"' not in sample:
        return True
    first, last = sample.partition("\n")[0], sample.rpartition("\n")[2].split()
    within = all(looks_numeric(word) and word[-1] != "," for word in sample.split() if "," in word)
    return within and len(last) > 1 and ("," not in first or all(map(looks_numeric, last)))


def _has_decimal_commas(lines: list[str], separator: str) -> bool:
    """Whether this separator leaves a column of numbers such as 1,5 beside some other column."""
    rows = _rows(lines, separator)
    late, (width, numeric) = rows[len(rows) // 2 :], _shape(rows)
    columns = zip(*(row.at(numeric) for row in late), strict=True)
    return width > 1 and any(
        all(map(looks_numeric, cells)) and max(cell.count(",") for cell in cells) == 1
        for cells in columns
    )


def _rows(lines: list[str], separator: str) -> list[Row]:
    comments = [line.startswith("# ") for line in lines]  # numpy.savetxt's header is one
    lines = [line.removeprefix("# ") for line in lines]
    if separator == " ":
        lines = [line.replace("\t", " ") for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, end = [], 0
    try:
        for record in reader:
            cells = unpadded(record)
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(end + 1, reader.line_num, cells, len(record), comments[end]))
            end = reader.line_num
    except csv.Error:  # one enormous cell: this is not the separator
        return [Row(1, 1, ["?"], 1)]
    if not rows:
        raise InputError(f"the first {len(lines)} lines hold no values.")
    return rows


def _shape(rows: list[Row]) -> tuple[int, list[int]]:
    """The usual number of cells, and the columns that hold numbers."""
    late = rows[len(rows) // 2 :]
    width = max(multimode(len(row.cells) for row in late))
    columns = enumerate(zip(*(row.at(range(width)) for row in late), strict=True))
    return width, [k for k, c in columns if any(map(looks_numeric, c)) and mostly_numeric(c)]


def _is_units(row: Row, numeric: list[int]) -> bool:
    return len(numeric) > 1 and row.width > numeric[-1] and only_words(row.at(numeric))


def _names(row: Row, data: list[Row], width: int) -> list[str]:
    """The header's cells. R writes none above its row names."""
    if row.width >= width:
        return row.cells
    firsts = [other.cells[0] for other in data]
    counts = [str(k) for k in range(len(data) + 1)]
    if firsts in (counts[:-1], counts[1:]) or not mostly_numeric(firsts):
        return ["", *row.cells]
    raise InputError(f"line {row.line} has {row.width} names, but the rows have {width} values.")


def _require_even(data: list[Row], width: int, numeric: list[int], how: str) -> None:
    footer = len(list(takewhile(lambda row: is_title(row, width), reversed(data))))
    for row in data[: len(data) - footer]:
        if len(row.cells) > width or row.width <= numeric[-1]:
            raise InputError(
                f"line {row.line}, which starts with {quoted(row.cells[0])}, has "
                f"{counted(len(row.cells), 'cell')}, but the table has {counted(width, 'column')}; "
                "every row must have one value in each column."
                + f" If this is not {how}, give `sep=`."
                * bool(how)
            )


def _require_uncut_numbers(lines: list[str], titles: list[Row], data: list[Row]) -> None:
    """With no header to count the columns, commas may be cutting numbers such as 1,5 in two."""
    line = f"line {data[0].line}, {quoted(lines[data[0].line - 1].strip())},"
    if all(len(row.cells) == 2 and looks_numeric(",".join(row.cells)) for row in data):
        named = titles and titles[-1].end + 1 == data[0].line
        if named or any(re.fullmatch(r"0\d+", row.cells[1]) for row in data):
            raise InputError(
                f'{line} may hold one number or two; give `decimal=","` for one, or `decimal="."` '
                "for two."
            )
    elif _has_decimal_commas(lines, " "):
        raise InputError(f'{line} may be cut at commas or at spaces; give `sep=","` or `sep=" "`.')
