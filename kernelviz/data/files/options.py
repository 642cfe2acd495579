"""How a message offers an option of `read`: as Python, in backticks, such as `header=True`.

The command and the explorer put each offer in their own terms with `respelled`.
"""

import re
from collections.abc import Callable

OPTIONS = ("label", "ignore", "header", "sep", "decimal", "encoding", "missing")
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_OFFER = re.compile(rf"`({'|'.join(OPTIONS)})=([^`]*)`")
_PLAIN = {"True": "yes", "False": "no"}


def respelled(message: str, spell: Callable[[str, str], str]) -> str:
    """The message with `spell(option, value)` for each offer.

    The value is bare text: "yes" or "no" for `header`, and "" where the user must supply one.
    """
    return _OFFER.sub(lambda m: spell(m[1], _PLAIN.get(m[2], m[2].strip('"'))), message)
