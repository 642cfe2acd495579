"""The ledger: every check of one input, as a table for a notebook or a terminal."""

import re
import shutil
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby

from kernelviz.inputs import InputError
from kernelviz.proofs.ledger.checks import Check, Verdict
from kernelviz.proofs.ledger.claims import RESULTS, find

_TINTS = {
    "holds": "#009e7322",
    "fails": "#d55e0044",
    "inapplicable": "#8882",
    "undecided": "#e69f0033",
}
_CELL = "padding:.25em .6em;vertical-align:top;max-width:none;text-align:"


class NoSuchCheck(InputError, KeyError):
    __str__ = InputError.__str__


class Ledger:
    """Checks by id: `ledger["lemma3"].verdict`. Iterating gives every check."""

    def __init__(self, checks: Sequence[Check], notes: Mapping[str, Collection[str]]) -> None:
        """`notes` gives, for each remark on the input, the ids that it bears on."""
        self._checks, self._notes = {check.id: check for check in checks}, notes

    def __getitem__(self, id: str) -> Check:
        if id not in self:
            raise self._missing(id)
        return self._checks[id]

    def __contains__(self, id: object) -> bool:
        return id in self._checks

    def __iter__(self) -> Iterator[Check]:
        return iter(self._checks.values())

    def __len__(self) -> int:
        return len(self._checks)

    def only(self, *ids: str) -> "Ledger":
        """The named claims, each with its steps."""
        for id in ids:
            if not any(_under(check, id) for check in self):
                raise self._missing(id)
        return Ledger([c for c in self if any(_under(c, id) for id in ids)], self._notes)

    def pick(self, *ids: str) -> "Ledger":
        """Just the named claims, in that order."""
        return Ledger([self[id] for id in ids], self._notes)

    @property
    def results(self) -> "Ledger":
        """The results alone, without their steps."""
        return Ledger([check for check in self if check.id in RESULTS], self._notes)

    @property
    def notes(self) -> list[str]:
        """What a reader of these checks should know about the input."""
        return [note for note, ids in self._notes.items() if any(id in self for id in ids)]

    @property
    def failed(self) -> list[Check]:
        """The checks that fail, other than the slips as printed."""
        return [check for check in self if check.verdict == Verdict.FAILS and not check.printed]

    @property
    def summary(self) -> str:
        """How many checks have each verdict."""
        counts = Counter(check.verdict for check in self)
        parts = [f"{verdict}: {counts[verdict]}" for verdict in Verdict if counts[verdict]]
        slips = counts[Verdict.FAILS] - len(self.failed)
        known = f" ({slips} as printed in the appendix, and repaired here)" if slips else ""
        return ", ".join(part + known * part.startswith("fails") for part in parts)

    def __repr__(self) -> str:
        return self.text(100)

    def __str__(self) -> str:
        return self.text(min(max(shutil.get_terminal_size((100, 24)).columns, 80), 140))

    def text(self, width: int) -> str:
        """The table as plain text."""
        ids = max(map(len, self._checks), default=0)

        def row(id: str, lhs: str, rhs: str, slack: str, verdict: str) -> str:
            return f"{id:<{ids}}  {lhs:>10}  {rhs:>10}  {slack:>10}  {verdict}"

        def wrapped(text: str, indent: str = "    ") -> list[str]:
            return textwrap.wrap(text, width, initial_indent=indent, subsequent_indent=indent)

        lines = [row("claim", "left", "right", "slack", "verdict")]
        for title, checks in self._groups():
            lines += ["", f"── {title} ".ljust(len(lines[0]) + 7, "─")]
            for check in checks:
                lhs, rhs, slack = check.shown
                line, reason = row(check.id, lhs, rhs, slack, check.verdict.marked), check.reason
                fits = len(line) + len(reason) + 2 <= width
                lines += [f"{line}: {reason}" if fits else line, *wrapped(check.statement)]
                lines += wrapped(check.formula) + ([] if fits else wrapped(f"({reason})"))
        notes = [line for note in self.notes for line in wrapped(note, "")]
        return "\n".join([*lines, "", *notes, self.summary])

    def _repr_html_(self) -> str:
        names = ("claim", "left"), ("left", "right"), ("right", "right"), ("slack", "right")
        head = "".join(_cell(*name, tag="th") for name in [*names, ("verdict", "left")])
        groups, body = list(self._groups()), ""
        for title, checks in groups:
            if 1 < len(groups) < len(self):
                body += f'<tr><th colspan="5" style="{_CELL}left">{title}</th></tr>\n'
            body += "".join(map(_html_row, checks))
        notes = "".join(f"<p>{typeset(note)}</p>" for note in self.notes)
        return (
            '<div class="kernelviz-ledger tex2jax_ignore" style="overflow-x:auto">'
            f'<table style="table-layout:auto;margin-left:0"><thead><tr>{head}</tr></thead>\n'
            f"<tbody>{body}</tbody></table>{notes}</div>"
        )

    def _groups(self) -> Iterator[tuple[str, list[Check]]]:
        for result, checks in groupby(self, lambda check: check.id.partition(".")[0]):
            yield RESULTS[result], list(checks)

    def _missing(self, id: str) -> NoSuchCheck:
        try:
            find(id)
        except InputError as error:
            return NoSuchCheck(str(error))
        return NoSuchCheck(f"{id} is not in this ledger; claims about learning need labels y.")


def _under(check: Check, id: str) -> bool:
    return check.id == id or check.id.startswith(f"{id}.")


def _cell(content: str, align: str, more: str = "", tag: str = "td") -> str:
    return f'<{tag} style="{_CELL}{align}{more}">{content}</{tag}>'


def _html_row(check: Check) -> str:
    claim = f"{typeset(check.statement)} <code>{check.id}</code><br>{typeset(check.formula)}"
    verdict = f"<b>{check.verdict.marked}</b><br>{typeset(check.reason)}"
    numbers = "".join(_cell(text, "right", ";white-space:nowrap") for text in check.shown)
    tint = f";background:{_TINTS[check.verdict]}"
    return f"<tr>{_cell(claim, 'left')}{numbers}{_cell(verdict, 'left', tint)}</tr>\n"


def typeset(formula: str) -> str:
    """Lower what follows an underscore, and raise what follows a caret."""
    html = re.sub(
        r"_(?:\{(.+?)\}|(HS|\w))", lambda m: f"<sub>{m[1] or m[2]}</sub>", escape(formula)
    )
    return re.sub(r"\^(?:\((.+?)\)|(.))", lambda m: f"<sup>{m[1] or m[2]}</sup>", html)
