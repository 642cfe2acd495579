"""Read a user's file into a `Dataset`, and say what was read.

Each format gives a `Sheet` of named columns; `selection` then takes the label and the features.
"""

import codecs
import gzip
import hashlib
import io
import math
import os
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from kernelviz.data.dataset import Dataset, Note
from kernelviz.data.files import formats
from kernelviz.data.files.arff import arff
from kernelviz.data.files.options import SEPARATORS
from kernelviz.data.files.selection import select
from kernelviz.data.files.sheet import Sheet
from kernelviz.inputs import InputError, as_choice, require_bytes

MAX_FILE_BYTES = 500 * 10**6
PIECE_BYTES = 2**23

_FORMATS = "CSV, TSV, .xlsx, .npy, LIBSVM or ARFF"
_UNREAD = {".pkl", ".pickle", ".joblib", ".npz", ".parquet", ".json", ".jsonl", ".mat", ".h5"}
_UNREAD |= {".zip", ".bz2", ".xz"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods begin, and how .xls does
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_LIBSVM = re.compile(r"^[-+.\de]+([ \t]+(qid|\d+):[-+.\w]+)+[ \t]*(#.*)?$", re.MULTILINE)
_ARFF = re.compile(r"^[ \t]*@(relation|attribute)\s", re.MULTILINE | re.IGNORECASE)


def read(
    file: str | os.PathLike | tuple[str, bytes],
    label: str | int | None = None,
    *,
    ignore: Sequence[str | int] = (),
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: str | None = None,
) -> Dataset:
    """Read CSV, TSV, .xlsx, .npy, LIBSVM or ARFF, gzipped or not, from a path or (name, bytes).

    Every numeric column is a feature, except `label` and those in `ignore`; each is a column's
    name, or its position from 0. A LIBSVM file's labels are used if `label` is anything but None.
    `header`, `sep`, `decimal` ("." or ",") and `encoding` settle what a table leaves ambiguous.
    Incomplete rows are left out if they are at most a fifth; `missing` may be "drop" or "refuse"
    instead. The result's `notes` say what was read and what was left out.
    """
    if not isinstance(file, str | os.PathLike | tuple):
        raise InputError(f"file must be a path or a pair (name, bytes); got {type(file).__name__}.")
    as_choice(header, "header", (None, True, False))
    as_choice(sep, "sep", (None, *SEPARATORS))
    as_choice(decimal, "decimal", (None, ".", ","))
    as_choice(missing, "missing", (None, "drop", "refuse"))
    name = file[0] if isinstance(file, tuple) else os.fspath(file)
    try:
        content = _content(file)
        sheet = _parse(content, _suffix(name), header, sep, decimal, encoding)
        ignored = [ignore] if isinstance(ignore, str | int) else ignore
        data = select(Path(name).name, sheet, label, ignored, missing)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return replace(data, sha256=hashlib.sha256(content).hexdigest())


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _content(file: str | os.PathLike | tuple[str, bytes]) -> bytes:
    try:
        if isinstance(file, tuple):
            content = _limited(io.BytesIO(file[1]))
        else:
            with open(os.path.expanduser(file), "rb") as stream:
                _require_size(os.fstat(stream.fileno()).st_size)
                content = _limited(stream)
        if content.startswith(b"\x1f\x8b"):
            return _limited(gzip.open(io.BytesIO(content)))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged or cut short ({error}).") from None
    except OSError as error:
        raise InputError(f"{error.strerror}; give the path of a {_FORMATS} file.") from None
    return content


def _limited(stream: BinaryIO | gzip.GzipFile) -> bytes:
    content = io.BytesIO()
    while piece := stream.read(PIECE_BYTES):
        content.write(piece)
        _require_size(content.tell())
    return content.getvalue()


def _require_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the limit for a file, unpacked, is {MAX_FILE_BYTES / 1e6:g} MB.")
    require_bytes("reading it would", size)


def _parse(
    content: bytes,
    suffix: str,
    header: bool | None,
    sep: str | None,
    decimal: str | None,
    encoding: str | None,
) -> Sheet:
    if suffix in _UNREAD:
        raise InputError(f"{suffix} files are not read; save the data as {_FORMATS}.")
    if suffix == ".npy" or content.startswith(b"\x93NUMPY"):
        return formats.npy(content)
    if content.startswith(_WORKBOOKS):
        from kernelviz.data.files.spreadsheet import spreadsheet

        return spreadsheet(content, header, decimal)
    # The text and two working copies. One emoji makes every character take 4 bytes.
    require_bytes("reading it would", len(content) * (3 if content.isascii() else 9))
    encoding = encoding or _encoding(content)
    text = _text(content, encoding)
    start = text[:100_000]
    if suffix == ".arff" or _ARFF.search(start):
        sheet = arff(text)
    elif suffix in (".libsvm", ".svm", ".svmlight") or _LIBSVM.search(start):
        sheet = formats.libsvm(text)
    else:
        from kernelviz.data.files.delimited import table

        sheet = table(text, header, sep, decimal)
    if not codecs.lookup(encoding).name.startswith("utf-8"):
        sheet.notes.append(Note(f"The text was read as {encoding}.", "read"))
    return sheet


def _encoding(content: bytes) -> str:
    """The first of our encodings that fits. No table is too unlike prose, hence the threshold."""
    from charset_normalizer import from_bytes

    found = from_bytes(content, cp_isolation=list(_ENCODINGS), threshold=math.inf)
    fitting = {name for match in found for name in match.could_be_from_charset}
    return next((_ENCODINGS[name] for name in _ENCODINGS if name in fitting), "UTF-8")


def _text(content: bytes, encoding: str) -> str:
    not_text = InputError(
        f"this is not {encoding} text. Save it as {_FORMATS} in UTF-8, or name its encoding, "
        'as in `encoding="gbk"` or `encoding="utf-16-le"`.'
    )
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except UnicodeError:
        raise not_text from None
    except LookupError:
        raise InputError(f"{encoding!r} is no encoding; try utf-8, cp1252 or utf-16.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"line {line} holds a NUL byte, so {not_text}")
    if not text or text.isspace():
        raise InputError("the file is empty; it needs a row of numbers for each point.")
    return text
