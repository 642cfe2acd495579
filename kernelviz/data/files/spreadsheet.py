"""A workbook's first sheet of data, read by calamine and then taken as a table."""

import io
import re
import warnings
import zipfile
import zlib

import pandas as pd
from python_calamine import CalamineError

from kernelviz.data.dataset import Note
from kernelviz.data.files.delimited import table
from kernelviz.data.files.numerals import decimal_mark, looks_numeric
from kernelviz.data.files.sheet import Sheet
from kernelviz.inputs import InputError, require_bytes, require_room
from kernelviz.words import listed, quoted

FEWEST_ROWS = 3  # with numbers, on a sheet of data
BYTE_COPIES = 8  # of a workbook, unpacked
CELL_COPIES = 25  # a cell on its way from calamine to a table, in float64s


def spreadsheet(content: bytes, header: bool | None, decimal: str | None) -> Sheet:
    try:
        _require_room(content)
        names, name, cells = _first_table(content)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"the workbook is damaged, or has a password ({error}).") from None
    typed = [cell for cell in cells.to_numpy().flat if isinstance(cell, str)]
    mark = decimal or decimal_mark([list(filter(looks_numeric, typed))], ",")
    written = cells.map(lambda v: str(v).replace(".", mark) if isinstance(v, float) else str(v))
    text = written.to_csv(header=False, index=False, lineterminator="\n")
    sheet = table(text, header, ",", mark, f"the sheet {quoted(name)} of a workbook")
    if others := [quoted(other) for other in names if other != name]:
        sheet.notes.append(Note(f"Left out the other sheets: {listed(others)}.", "left out"))
    return sheet


def _first_table(content: bytes) -> tuple[list[str], str, pd.DataFrame]:
    """The sheets' names, and the name and cells of the first that is more than a cover sheet."""
    filled = []
    with pd.ExcelFile(io.BytesIO(content), engine="calamine") as book, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*load_merged_cells")  # calamine's, meant for pandas
        names = [str(name) for name in book.sheet_names]
        for name in names:
            cells = pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
            numeric = (
                any(looks_numeric(str(cell)) for cell in row) for row in cells.to_numpy()[:200]
            )
            if sum(numeric) >= FEWEST_ROWS:
                return names, name, cells
            filled += [(name, cells)] * bool(cells.size)
    if not filled:
        raise InputError("the workbook is empty; it needs a row of numbers for each point.")
    return names, *filled[0]


def _require_room(content: bytes) -> None:
    """A workbook is packed, and one stray cell far away makes a huge block of empty ones."""
    if not content.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        require_bytes("reading it would", BYTE_COPIES * unpacked)
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4000))
            if corner:
                columns = sum((c - 64) * 26**k for k, c in enumerate(corner[1][::-1]))
                require_room("a sheet", int(corner[2]), columns, CELL_COPIES)
