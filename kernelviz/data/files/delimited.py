"""CSV, TSV and their relatives, read by pandas once `layout` has found their shape."""

import io
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from kernelviz.data.dataset import Note
from kernelviz.data.files import margins, numerals
from kernelviz.data.files.layout import Layout, find_layout, unpadded
from kernelviz.data.files.sheet import Column, Sheet
from kernelviz.inputs import InputError, require_bytes

# Before 3.1, pandas' usual converter keeps only a number's first 17 digits, zeros included.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACTLY = {"float_precision": "round_trip"} if _OLD_PANDAS else {}
NUMBER_BYTES, TEXT_BYTES = 40, 130  # what a cell takes at most, beside its characters


def table(
    text: str, header: bool | None, sep: str | None, decimal: str | None, what: str = ""
) -> Sheet:
    """`what` names the source in the notes, if it was not a text file."""
    layout = find_layout(text, header, sep, decimal, what)
    body = text.split("\n", layout.skip)[-1].rstrip().encode()
    head = [cell for row in layout.head for cell in row.at(layout.numeric)]
    unsure = decimal is None and b"." in body and not numerals.shows_point(head)
    columns = _columns(body, layout, as_text=unsure or decimal == ",")
    written = _written_numbers(columns)
    if decimal is None and (unsure or any("," in "".join(c) for c in written.values())):
        if not unsure:
            written = _written_numbers(columns := _columns(body, layout, as_text=True))
        decimal = numerals.decimal_mark(list(written.values()), layout.separator)
    for column, cells in written.items():
        column.numbers = numerals.to_numbers(cells, decimal or ".")
    notes = layout.notes + [Note("Commas are decimal marks.", "read")] * (decimal == ",")
    sheet = Sheet(columns, notes)
    margins.trim(sheet, layout, gaps=layout.width == 1 and b'""' in body.split())
    return sheet


def _columns(body: bytes, layout: Layout, as_text: bool) -> list[Column]:
    gapped = any(mark in body for mark in (b"NA", b"N/A", b"NaN", b"nan", b"null", b"?"))
    numbers = 0 if as_text or gapped else len(layout.numeric)
    row = NUMBER_BYTES * numbers + TEXT_BYTES * (layout.width - numbers)
    require_bytes("reading it would", (body.count(b"\n") + 1) * row + 2 * len(body))
    try:
        frame = pd.read_csv(
            io.BytesIO(body),
            sep=r"\s+" if layout.separator == " " else layout.separator,
            names=range(layout.width),
            dtype=str if as_text else None,
            na_values=[""],
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            **_EXACTLY,
        )
    except pd.errors.ParserError as error:
        raise InputError(_explained(str(error), layout.skip)) from None
    return [_column(str(k), frame[k]) for k in frame]


def _explained(message: str, skip: int) -> str:
    """pandas' complaint, with lines counted from the top of the file."""
    if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", message):
        width, line, cells = map(int, found.groups())
        return f"line {line + skip} has {cells} cells, but the table has {width} columns."
    if found := re.search(r"EOF inside string starting at row (\d+)", message):
        return f"a quotation mark in line {int(found[1]) + skip + 1} is never closed."
    return message.strip()


def _column(name: str, series: pd.Series) -> Column:
    if series.dtype.kind in "iuf":
        return Column(name, series.to_numpy(np.float64))
    return Column(name, None, unpadded(map(str, series.to_numpy(object, na_value=""))))


def _written_numbers(columns: list[Column]) -> dict[Column, Sequence[str]]:
    """The numeric columns that pandas left as text, with their cells."""
    return {c: c.cells for c in columns if c.cells and numerals.mostly_numeric(c.cells)}
