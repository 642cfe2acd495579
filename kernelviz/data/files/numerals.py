"""Numbers as people write them: 1234.5, 1,234.5, 1234,5, 1.234,5 or 1 234,5."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from kernelviz.data.files.sheet import is_missing
from kernelviz.inputs import Array, InputError
from kernelviz.words import quoted


def _grammar(mark: str, group: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)"
    return rf"[-+]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"


_NUMBER = {".": re.compile(_grammar(".", ",")), ",": re.compile(_grammar(",", "."))}
_NUMERIC = re.compile(  # with the ornaments that mark a cell as meant to be a number
    rf"[-($€£ ]*(?:{_NUMBER['.'].pattern}|{_NUMBER[','].pattern}|[-+]?[iI]nf(?:inity)?)[-)%€ ]*"
)


def plain(cell: str) -> str:
    """A cell with ordinary digits, spaces and minus signs."""
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")


def looks_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(plain(cell)))


def mostly_numeric(cells: Iterable[str]) -> bool:
    """Whether numbers fill at least half of the cells that are not missing."""
    votes = [looks_numeric(cell) for cell in cells if not is_missing(cell)]
    return 2 * sum(votes) >= len(votes)


def _fits(cell: str) -> tuple[bool, bool]:
    """Whether a cell is a number if points mark decimals, and whether it is if commas do."""
    return bool(_NUMBER["."].fullmatch(cell)), bool(_NUMBER[","].fullmatch(cell))


def shows_point(cells: Iterable[str]) -> bool:
    """Whether a cell, such as 0.5, can only have a decimal point."""
    return any("." in cell and _fits(plain(cell)) == (True, False) for cell in cells)


def decimal_mark(columns: Sequence[Sequence[str]], separator: str) -> str:
    """The one mark under which the cells of these numeric columns are numbers."""
    witnesses: dict[tuple[bool, bool], str] = {}
    for cells in columns:
        marked = [cell for cell in map(plain, cells) if "," in cell or "." in cell]
        # 30.174 is suspect where commas may mark decimals, or where 559 stands beside it.
        mixed = any(map(str.isdecimal, cells)) and len(marked) >= (3 if separator in ", " else 1)
        for cell in dict.fromkeys(marked):
            fits = _fits(cell)
            if fits != (True, True) or "," in cell or separator == ";" or mixed:
                witnesses.setdefault(fits, cell)
    point, comma, either = map(witnesses.get, [(True, False), (False, True), (True, True)])
    if point and comma:
        raise InputError(
            f"{quoted(point)} has a decimal point but {quoted(comma)} a decimal comma; "
            "use one of the two throughout."
        )
    if either and not point and not comma:
        raise InputError(
            f"the {'comma' if ',' in either else 'point'} in {quoted(either)} may mark decimals or "
            'thousands; give the decimal mark, with `decimal="."` or `decimal=","`.'
        )
    return "," if comma else "."


def roughly(cells: Sequence[str]) -> Array:
    """The cells' values before the decimal mark is known."""
    return to_numbers(cells, "." if shows_point(cells) or "," not in "".join(cells) else ",")


def to_numbers(cells: Sequence[str], mark: str) -> Array:
    """The cells' values, with NaN for each that is no number."""
    is_number = _NUMBER[mark].fullmatch
    spelling = str.maketrans(dict.fromkeys(".,' ") | {mark: "."})
    values = (float(c.translate(spelling)) if is_number(c) else np.nan for c in map(plain, cells))
    return np.fromiter(values, np.float64, len(cells))
