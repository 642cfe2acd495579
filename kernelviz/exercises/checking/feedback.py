"""What a check tells the student."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from html import escape

import numpy as np

Given = Mapping[str, object]  # the arguments of a call by name, in order


class Outcome(Enum):
    """How an attempt went. The value is the headline, so that colour is never the only sign."""

    CORRECT = "✓ Correct."
    WRONG = "✗ Not yet."
    RAISED = "✗ Your function stopped with an error."
    STOPPED = "✗ Your function was stopped."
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
        return panel(self.outcome, self.outcome.value, f" {self.message}")


def panel(outcome: Outcome, headline: str, text: str) -> str:
    """HTML for some plain text, beside a rule in the outcome's colour."""
    rule = _RULE_COLOURS.get(outcome, "#d55e00")
    return (
        f'<div style="border-left: 4px solid {rule}; padding: 4px 10px; white-space: pre-wrap">'
        f"<b>{escape(headline)}</b>{escape(text)}</div>"
    )


def describe(value: object) -> str:
    """A value in a few characters: numbers to six digits, a large array by its shape."""
    if isinstance(value, tuple | list):
        listed = ", ".join([*map(describe, value[:6]), *["…"] * (len(value) > 6)])
        return f"({listed})" if isinstance(value, tuple) else f"[{listed}]"
    if isinstance(value, np.ndarray) and value.size > 6:
        return f"an array of shape {value.shape}"
    if isinstance(value, np.ndarray):
        return np.array2string(value, precision=6, separator=", ").replace("\n", "")
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int) and value.bit_length() > 256:
        return "a huge number"
    if isinstance(value, str):
        return repr(value[:80])
    return "a function" if callable(value) else str(value)[:80]


def describe_inputs(given: Given) -> str:
    """A sentence that says what the student's function was handed, if anything."""
    listed = "; ".join(f"{name} = {describe(value)}" for name, value in given.items())
    return f"It was called with {listed}." if given else ""


def describe_error(error: BaseException) -> str:
    """The exception, as Python's last line gives it."""
    return f"{type(error).__name__}: {error}"


def line_at_fault(error: BaseException, attempt: object) -> str:
    """A new line of text that quotes the innermost line of the student's own code.

    Her helpers may stand in other cells, which have other file names but the same globals.
    """
    hers = getattr(getattr(attempt, "func", attempt), "__globals__", None)
    frames = (at for at in traceback.walk_tb(error.__traceback__) if at[0].f_globals is hers)
    quoted = [frame for frame in traceback.StackSummary.extract(frames) if frame.line]
    return f"\nThe line, in {quoted[-1].name}, was: {quoted[-1].line}" if quoted else ""
