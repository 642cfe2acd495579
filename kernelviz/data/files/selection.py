"""Take the label and the features from a sheet, and account for every other column and row."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from kernelviz.data.dataset import Dataset, Note
from kernelviz.data.files.numerals import looks_numeric
from kernelviz.data.files.sheet import Column, Sheet
from kernelviz.inputs import MAX_MAGNITUDE, Array, InputError, require_room
from kernelviz.words import counted, listed, quoted

FEW_CLASSES = 10  # a label column of numbers and words is text if it has no more values than this
_ID = re.compile(  # id, Patient ID, id_number and PassengerId, but not acid
    r"(?i:(.*[\W_])?id|id[\W_].*|index|row[\W_]?(id|names?|number|no)?|(no|nr)\.?|#)|.*[a-z]I[dD]"
)


def select(
    name: str,
    sheet: Sheet,
    label: str | int | None,
    ignore: Sequence[str | int],
    missing: str | None,
) -> Dataset:
    target = None if label is None else sheet.labels or _find(sheet, label)
    ignored = [_find(sheet, key) for key in ignore]
    reasons = {c: "as asked" if c in ignored else _unfit(c) for c in sheet.columns if c != target}
    features = [column for column, reason in reasons.items() if not reason]
    notes = [*sheet.notes, *_left_out(reasons)]
    if not features:
        why = [note for note in notes if note.kind == "left out"]
        raise InputError(" ".join(["no column of numbers is left to be a feature.", *why]))
    numeric = target is not None and _is_quantity(target)
    used = features if target is None else [*features, target]
    for column in used if numeric else features:
        _require_numbers(sheet, column)
    rows = _complete_rows(sheet, used, missing, notes)
    X = np.column_stack([np.asarray(column.numbers) for column in features])
    X = X if rows is None else X[rows]
    notes += _advice(features, X)
    names = tuple(column.name for column in features)
    if target is None:
        unused = [c.name for c, reason in reasons.items() if reason == "as text"]
        if sheet.labels:
            unused.append("label")
            text = "The file's labels are not used; ask for them with `label=`."
            notes.append(Note(text, "advice"))
        return Dataset(name, X, names, notes=tuple(notes), unused=tuple(unused), rows=rows)
    y = np.asarray(target.numbers) if numeric else _classes(sheet, target)
    notes += [Note("The labels were read as text.", "read")] * (not numeric)
    y = y if rows is None else y[rows]
    return Dataset(name, X, names, y, target.name, tuple(notes), rows=rows)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def _find(sheet: Sheet, key: str | int) -> Column:
    """The column of that name, in any letter case, or else at that position."""
    key, columns = str(key), sheet.columns
    found = [column for column in columns if column.name == key]
    found = found or [column for column in columns if _folded(column.name) == _folded(key)]
    positions = f"a position from 0 to {len(columns) - 1}"
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {quoted(key)}; give {positions}.")
    if found:
        return found[0]
    if re.fullmatch(r"-?\d{1,9}", key) and -len(columns) <= int(key) < len(columns):
        return columns[int(key)]
    names = listed([quoted(column.name) for column in columns], 30)
    raise InputError(f"there is no column {quoted(key)}; give {positions}, or one of {names}.")


def _unfit(column: Column) -> str:
    """Why a column is no feature, or "" if it is one."""
    if column.numbers is None:
        return "as text"
    if column.gaps().all():
        return "as empty"
    return "as identifiers" if _ID.fullmatch(column.name) and column.is_serial() else ""


def _left_out(reasons: dict[Column, str]) -> list[Note]:
    groups: dict[str, list[str]] = {}
    for column, reason in reasons.items():
        if reason:
            example = reason == "as text" and next(filter(None, column.cells or ()), "")
            such = f" (such as {quoted(example)})" if example else ""
            groups.setdefault(reason, []).append(quoted(column.name) + such)
    return [Note(f"Left out, {k}: {listed(names, 30)}.", "left out") for k, names in groups.items()]


def _advice(features: list[Column], X: Array) -> list[Note]:
    text = "Column {} only counts the rows, yet is a feature; leave it out with `ignore=`."
    return [
        Note(text.format(quoted(column.name)), "advice")
        for column, values in zip(features, X.T, strict=True)
        if len(X) >= 20 and len(features) > 1 and (np.diff(values) == 1).all()
    ]


def _require_numbers(sheet: Sheet, column: Column) -> None:
    """Every cell is a number of moderate size, or is missing."""
    values = np.asarray(column.numbers)
    odd = ~(abs(values) <= MAX_MAGNITUDE)
    bad = np.flatnonzero(odd & ~column.gaps() if odd.any() else odd)
    if not len(bad):
        return
    row = int(bad[0])
    cell = str(values[row]) if column.cells is None else column.cells[row]
    fix = "Correct it, or leave the column out with `ignore=`."
    if row == 0 and sheet.lines is not None and not looks_numeric(cell):
        fix += " If that line holds the names, give `header=True`."
    elif "," in cell and looks_numeric(cell):
        fix += ' If commas mark decimals, give `decimal=","`.'
    others = f" ({len(bad):,} such cells in this column)" if len(bad) > 1 else ""
    wanted = f"at most {MAX_MAGNITUDE:g} in size" if np.isfinite(values[row]) else "a finite number"
    raise InputError(
        f"{sheet.place(row, column)} holds {quoted(cell)}{others}; every value must be {wanted}. "
        + fix
    )


def _complete_rows(
    sheet: Sheet, columns: list[Column], missing: str | None, notes: list[Note]
) -> np.ndarray | None:
    """The rows with a value in each of these columns, or None if all have. Adds its note."""
    gaps = {column: found for column in columns if (found := column.gaps()).any()}
    if not gaps:
        return None
    incomplete = np.logical_or.reduce(list(gaps.values()))
    lost, n = np.flatnonzero(incomplete), len(incomplete)
    worst = sorted(gaps, key=lambda column: -gaps[column].sum())
    where = listed([f"{quoted(column.name)} ({gaps[column].sum():,})" for column in worst])
    if len(lost) == n or missing == "refuse" or (missing is None and 5 * len(lost) > n):
        first = sheet.place(lost[0], next(column for column in gaps if gaps[column][lost[0]]))
        drop = ', or those rows with `missing="drop"`' * (len(lost) < n)
        raise InputError(
            f"{first} has no value. Of {counted(n, 'row')}, {len(lost):,} would be lost to gaps "
            f"in {where}. Fill them in, or leave such columns out with `ignore=`{drop}."
        )
    unit, numbers = ("data row", lost + 1) if sheet.lines is None else ("line", sheet.lines[lost])
    text = f"Left out {len(lost):,} of {n:,} rows, for gaps in {where}: {unit} "
    notes.append(Note(f"{text}{listed([str(number) for number in numbers])}.", "left out"))
    return np.flatnonzero(~incomplete)


def _is_quantity(label: Column) -> bool:
    """Whether the labels are numbers. A few values such as 1, 2 and 3+ are words."""
    if label.numbers is None or label.cells is None:
        return label.numbers is not None
    all_numbers = (np.isfinite(label.numbers) | label.gaps()).all()
    return bool(all_numbers) or len(set(label.cells)) > FEW_CLASSES


def _classes(sheet: Sheet, column: Column) -> np.ndarray:
    words = [unicodedata.normalize("NFC", cell) for cell in column.cells or ()]
    present = [word for word, gap in zip(words, column.gaps(), strict=True) if not gap]
    spellings: dict[str, str] = {}
    for word in () if column.declared else dict.fromkeys(present):
        known = spellings.setdefault(_folded(word).rstrip(".") if len(word) > 1 else word, word)
        if known != word:
            raise InputError(
                f"{sheet.place(words.index(word), column)} holds {quoted(word)} but others "
                f"{quoted(known)}; spell each class one way."
            )
    require_room("the labels", len(words), max(map(len, words)) // 2)
    return np.array(words)
