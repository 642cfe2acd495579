"""What a figure is given to show."""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

S = TypeVar("S")


@dataclass_transform(kw_only_default=True, eq_default=False)
class State:
    """Subclass it and list the fields that a figure needs, with their types, as in a dataclass.

    An explorer adds the values of its controls and the results of its tasks, by name.
    """

    def __init_subclass__(cls) -> None:
        dataclass(cls, kw_only=True, eq=False, repr=False)  # type: ignore[call-overload]

    def __repr__(self) -> str:
        return f"State({', '.join(f'{k}={brief(v)}' for k, v in vars(self).items())})"


def brief(value: object) -> str:
    """A number or a word as it is, and anything larger by its type."""
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, tuple) and len(value) < 9 and all(type(v) in (int, float) for v in value):
        return f"({', '.join(map(brief, value))})"
    return repr(value) if isinstance(value, int | str | None) else f"<{type(value).__name__}>"
