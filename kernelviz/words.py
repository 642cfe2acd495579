"""Counts, shares, lists and a user's text, as a message gives them."""

import codecs
import re
import sys
import unicodedata
from collections.abc import Sequence

METHOD_NAMES = {
    "uniform": "Nyström, uniform landmarks",
    "rpcholesky": "Nyström, randomly pivoted Cholesky",
    "leverage": "Nyström, leverage scores",
    "kmeans": "Nyström, k-means",
    "fourier": "random Fourier features",
    "orthogonal": "orthogonal Fourier features",
}


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "2,000 rows"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float, digits: int = 3) -> str:
    """A share as a percentage; what is only rounding shows as 0%."""
    return f"{float(f'{round(100 * share, 7):.{digits}g}'):g}%"


def quoted(text: str) -> str:
    """A user's text for a message: short, and with control characters spelled out."""
    return repr(text if len(text) <= 60 else text[:59] + "…")


def listed(items: Sequence[str], most: int = 8) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


SPELL = "kernelviz.spell"
"""The `errors` of a stream or an encoding that spells out each symbol that it cannot hold."""

_SPELLED = {
    **{"✓": "+", "✗": "x", "○": "o", "─": "-", "−": "-", "–": "-", "·": "*", "×": "x", "∘": "o"},
    **{"≤": "<=", "≥": ">=", "⪯": "<=", "⪰": ">=", "≠": "!=", "≈": "~", "±": "+-", "→": "->"},
    **{"‖": "||", "⟨": "<", "⟩": ">", "√": "sqrt", "∞": "inf", "†": "^+", "′": "'", "⁄": "/"},
    **{"\u0302": "_hat", "\u0304": "_bar", "Ĥ": "H_hat"},
}


def _spelled(symbol: str) -> str:
    if symbol.isascii() or symbol in _SPELLED:
        return _SPELLED.get(symbol, symbol)
    if greek := re.fullmatch(r"GREEK (\w+) LETTER (\w+)", unicodedata.name(symbol, "")):
        name = greek[2].replace("LAMDA", "LAMBDA")
        return name.title() if greek[1] == "CAPITAL" else name.lower()
    plain = unicodedata.normalize("NFKC", symbol)
    if plain == symbol:
        return symbol.encode("ascii", "backslashreplace").decode()
    level = {"<sub>": "_", "<super>": "^"}.get(unicodedata.decomposition(symbol).split()[0], "")
    return level + "".join(map(_spelled, plain))


def _spell(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spelled, error.object[error.start : error.end])), error.end


codecs.register_error(SPELL, _spell)


def printable(text: str) -> str:
    """Text that `print` can write, whatever the encoding of the terminal or the pipe."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, SPELL).decode(encoding)
