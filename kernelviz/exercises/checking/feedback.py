"""What a check tells the student."""

import traceback
from dataclasses import dataclass
from enum import Enum
from html import escape
from typing import Any

import numpy as np


class Outcome(Enum):
    """How an attempt went. The value is the headline, so that colour is never the only sign."""

    CORRECT = "✓ Correct."
    WRONG = "✗ Not yet."
    RAISED = "✗ Your function stopped with an error."
    UNTRIED = "○ Not tried yet."


_RULE_COLOURS = {Outcome.CORRECT: "#009e73", Outcome.UNTRIED: "#999999"}


@dataclass(frozen=True, repr=False)
class Feedback:
    """The result of a check. It shows itself in a notebook and is true only when correct."""

    outcome: Outcome
    message: str

    def __bool__(self) -> bool:
        return self.outcome is Outcome.CORRECT

    def __repr__(self) -> str:
        return f"{self.outcome.value} {self.message}"

    def _repr_html_(self) -> str:
        rule = _RULE_COLOURS.get(self.outcome, "#d55e00")
        return (
            f'<div style="border-left: 4px solid {rule}; padding: 4px 10px; white-space: pre-wrap">'
            f"<b>{self.outcome.value}</b> {escape(self.message)}</div>"
        )


def describe(value: Any) -> str:
    """A value in a few characters: numbers to six digits, a large array by its shape."""
    if isinstance(value, tuple):
        return f"({', '.join(map(describe, value))})"
    if isinstance(value, np.ndarray) and value.size > 6:
        return f"an array of shape {value.shape}"
    if isinstance(value, np.ndarray):
        return np.array2string(value, precision=6, separator=", ").replace("\n", "")
    if isinstance(value, float):
        return f"{value:.6g}"
    return "a function" if callable(value) else str(value)[:80]


def describe_inputs(given: dict[str, Any]) -> str:
    """A sentence that says what the student's function was handed."""
    listed = "; ".join(f"{name} = {describe(value)}" for name, value in given.items())
    return f"It was called with {listed or 'no arguments'}."


def describe_error(error: BaseException) -> str:
    """The exception, and the line of the student's own function at which it arose."""
    said = f"{type(error).__name__}: {error}"
    below_the_check = traceback.extract_tb(error.__traceback__)[1:]
    if not below_the_check or not below_the_check[0].line:
        return said
    return f"{said}\nThe line was: {below_the_check[0].line}"
