"""ARFF, read by SciPy.

SciPy takes its quoting and padding from the first row, and only ASCII. So it is handed a copy
with no quotes, comments or padding, where each awkward character is its number between tildes.
"""

import csv
import io
import re

import numpy as np

from kernelviz.data.dataset import Note
from kernelviz.data.files.sheet import Column, Sheet
from kernelviz.inputs import InputError, require_bytes

_QUOTED_OR_COMMENT = r"""(?<![^\s,{])(?:(['"])((?:\\.|[^\\\n])*?)\1|%.*)"""
_FOREIGN = r"""[^\s -}]|['"]"""
_TOKEN = re.compile(f"{_QUOTED_OR_COMMENT}|({_FOREIGN})")
_AWKWARD = re.compile(rf"[\s,%{{}}]|{_FOREIGN}")


def arff(text: str) -> Sheet:
    from scipy.io.arff import ArffError, loadarff

    rows, cells = text.count("\n"), sum(map(text.count, ",\t\n"))
    require_bytes("reading it would", 8 * len(text) + 200 * rows + 60 * cells)
    lines = [line for line in map(str.strip, _TOKEN.sub(_masked, text).split("\n")) if line]
    start = next((k + 1 for k, line in enumerate(lines) if line.lower() == "@data"), None)
    if start is None or start == len(lines):
        raise InputError("an ARFF file needs a line '@data', with its rows below it.")
    head = [re.sub(r"\s*([{},])\s*", r"\1", line).replace("{", " {") for line in lines[:start]]
    width = sum(line.lower().startswith("@attribute") for line in head)
    body = [_row(line, number, width) for number, line in enumerate(lines[start:], 1)]
    try:
        records, about = loadarff(io.StringIO("\n".join(head + body)))
    except (ArffError, ValueError, NotImplementedError, IndexError, csv.Error) as error:
        raise InputError(f"SciPy cannot read this ARFF file: {_unmasked(str(error))}") from None
    columns = [_column(name, records[name]) for name in about.names()]
    return Sheet(columns, [Note("Read as ARFF.", "read")])


def _masked(token: re.Match[str]) -> str:
    text = token[3] or re.sub(r"\\(.)", r"\1", token[2] or "")
    return _AWKWARD.sub(lambda character: f"~{ord(character[0])}~", text)


def _unmasked(text: str) -> str:
    return re.sub(r"~(\d{1,7})~", lambda number: chr(int(number[1])), text)


def _row(line: str, number: int, width: int) -> str:
    """SciPy would drop a row's surplus values without a word."""
    if line.startswith("{"):
        raise InputError("sparse ARFF is not read; save it as dense ARFF or as LIBSVM.")
    values = line.removesuffix(",").split("," if "," in line else None)
    if len(values) != width:
        raise InputError(f"data row {number} has {len(values)} values for {width} attributes.")
    return ",".join(map(str.strip, values))


def _column(name: str, values: np.ndarray) -> Column:
    if values.dtype.kind == "f":
        return Column(_unmasked(name), values)
    return Column(_unmasked(name), None, list(map(_unmasked, values.astype(str))), declared=True)
