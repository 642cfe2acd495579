"""The ledger: every check of one input, as a table for a notebook or a terminal."""

import re
import shutil
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, NoReturn

from kernelviz.inputs import InputError
from kernelviz.proofs.ledger.checks import Check, NoTruthValue, Verdict, as_latex
from kernelviz.words import counted, listed, printable

if TYPE_CHECKING:
    import pandas

_TINTS = {
    "holds": "#009e7322",
    "fails": "#d55e0044",
    "inapplicable": "#8882",
    "undecided": "#e69f0033",
}
_NO_MATH = "tex2jax_ignore mathjax_ignore"  # as MathJax 2 and MathJax 3 name it
_CELL = "padding:.25em .6em;vertical-align:top;max-width:none;text-align:"


class NoSuchCheck(InputError, KeyError):
    __str__ = InputError.__str__


@dataclass(frozen=True, eq=False, repr=False)
class Ledger:
    """Checks by id: `ledger["lemma3"].verdict`. Iterating gives every check.

    `titles` names the result that each id begins with, and `title` all the others. `remarks` gives
    the ids that each note on the input bears on, and `absent` says why a known id has no check.
    """

    checks: Sequence[Check]
    title: str = ""
    titles: Mapping[str, str] = field(default_factory=dict)
    remarks: Mapping[str, Collection[str]] = field(default_factory=dict)
    absent: Mapping[str, str] = field(default_factory=dict)

    def __getitem__(self, id: str) -> Check:
        for check in self:
            if check.id == id:
                return check
        raise self._missing(id)

    def __contains__(self, id: object) -> bool:
        return any(check.id == id for check in self)

    def __iter__(self) -> Iterator[Check]:
        return iter(self.checks)

    def __len__(self) -> int:
        return len(self.checks)

    def __bool__(self) -> NoReturn:
        raise NoTruthValue(
            "A ledger is neither true nor false. Ask `not ledger.failed` for whether no step "
            "fails, `all(ledger)` for whether every step holds, or `ledger[id]` for one step."
        )

    def only(self, *ids: str) -> "Ledger":
        """The named claims, each with its steps."""
        for id in ids:
            if not any(_under(check, id) for check in self):
                raise self._missing(id)
        return replace(self, checks=[c for c in self if any(_under(c, id) for id in ids)])

    def pick(self, *ids: str) -> "Ledger":
        """Just the named claims, in that order."""
        return replace(self, checks=[self[id] for id in dict.fromkeys(ids)])

    @property
    def results(self) -> "Ledger":
        """The results alone, without their steps."""
        return replace(self, checks=[check for check in self if "." not in check.id])

    @property
    def notes(self) -> list[str]:
        """What a reader of these checks should know about the input."""
        return [note for note, ids in self.remarks.items() if any(c.id in ids for c in self)]

    @property
    def failed(self) -> list[Check]:
        """The checks that fail, other than the slips as printed."""
        return [check for check in self if check.verdict == Verdict.FAILS and not check.printed]

    @property
    def summary(self) -> str:
        """How many checks have each verdict. Those that were not confirmed are set apart."""
        counts = Counter(check.verdict for check in self)

        def part(count: int, one: str, many: str) -> list[str]:
            return [f"{count} {one if count == 1 else many}"] if count else []

        slip = "as printed in the appendix (repaired here)"
        untested = "not tested (a hypothesis is not met)"
        parts = [
            *part(counts[Verdict.HOLDS], "holds", "hold"),
            *part(len(self.failed), "fails", "fail"),
            *part(counts[Verdict.FAILS] - len(self.failed), f"fails {slip}", f"fail {slip}"),
            *part(counts[Verdict.INAPPLICABLE], f"is {untested}", f"are {untested}"),
            *part(counts[Verdict.UNDECIDED], "is undecided", "are undecided"),
        ]
        return f"{counted(len(self), 'claim')}{': ' * bool(parts)}{', '.join(parts)}"

    def __repr__(self) -> str:
        return printable(self.text(100))

    def __str__(self) -> str:
        width = min(max(shutil.get_terminal_size((100, 24)).columns, 80), 140)
        return printable(self.text(width))

    def text(self, width: int) -> str:
        """The table as plain text."""
        ids = max((len(check.id) for check in self), default=0)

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
        """One line of totals and any failure, which unfolds into the table."""
        titles = {title for title, _ in self._groups()}
        name = f"<b>{escape(titles.pop())}</b> · " if len(titles) == 1 and any(titles) else ""
        failures = "".join(_failure(check) for check in self if check.verdict == Verdict.FAILS)
        return (
            f'<details class="{_NO_MATH}"><summary style="display:list-item;cursor:pointer">'
            f"{name}{self.summary}{failures}</summary>\n{self.html()}</details>"
        )

    def html(self) -> str:
        """The whole table."""
        names = ("claim", "left"), ("left", "right"), ("right", "right"), ("slack", "right")
        head = "".join(_cell(*name, tag="th") for name in [*names, ("verdict", "left")])
        groups, body = list(self._groups()), ""
        for title, checks in groups:
            if 1 < len(groups) < len(self):
                body += f'<tr><th colspan="5" style="{_CELL}left">{escape(title)}</th></tr>\n'
            body += "".join(map(_html_row, checks))
        notes = "".join(f"<p>{typeset(note)}</p>" for note in self.notes)
        return (
            f'<div class="kernelviz-ledger {_NO_MATH}" style="overflow-x:auto">'
            f'<table style="table-layout:auto;margin-left:0"><thead><tr>{head}</tr></thead>\n'
            f"<tbody>{body}</tbody></table>{notes}</div>"
        )

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each check, indexed by id. A side that does not exist is NaN."""
        import pandas

        table = pandas.DataFrame(list(self), columns=list(Check._fields))
        numbers = dict.fromkeys(("lhs", "rhs", "slack", "error", "scale"), float)
        return table.astype(numbers).assign(verdict=[str(c.verdict) for c in self]).set_index("id")

    def to_latex(self, *, document: bool = False) -> str:
        """Tables of ids, formulas, sides and verdicts, which need amsmath and amssymb.

        With `document`, a whole file for pdflatex.
        """
        from kernelviz.proofs.ledger import latex

        body = latex.tables(self.checks)
        whole = f"{latex.PREAMBLE}\\begin{{document}}\n{body}\\end{{document}}\n"
        return whole if document else body

    def _groups(self) -> Iterator[tuple[str, list[Check]]]:
        def title(check: Check) -> str:
            return self.titles.get(check.id.partition(".")[0], self.title)

        return ((name, list(checks)) for name, checks in groupby(self, title))

    def _missing(self, id: str) -> NoSuchCheck:
        if id in self.absent:
            return NoSuchCheck(f"{id} is not in this ledger: it {self.absent[id]}.")
        ids = [check.id for check in self]
        near = get_close_matches(str(id).lower(), ids, n=3) or ids
        return NoSuchCheck(f"There is no claim {id!r} in this ledger; try {listed(near)}.")


def _under(check: Check, id: str) -> bool:
    return check.id == id or check.id.startswith(f"{id}.")


def _cell(content: str, align: str, more: str = "", tag: str = "td") -> str:
    return f'<{tag} style="{_CELL}{align}{more}">{content}</{tag}>'


def _formula(check: Check) -> str:
    if source := as_latex(check.formula):
        return f'<span class="tex2jax_process mathjax_process">{escape(source)}</span>'
    return typeset(check.formula)


def _failure(check: Check) -> str:
    lhs, rhs, _ = check.shown
    return (
        f'<span style="display:block;{_CELL}left;background:{_TINTS[check.verdict]}">'
        f"<b>{check.verdict.marked}</b> <code>{escape(check.id)}</code> {_formula(check)}: "
        f"left {lhs}, right {rhs}</span>"
    )


def _html_row(check: Check) -> str:
    claim = f"{typeset(check.statement)} <code>{escape(check.id)}</code><br>{_formula(check)}"
    verdict = f"<b>{check.verdict.marked}</b><br>{typeset(check.reason)}"
    numbers = "".join(_cell(text, "right", ";white-space:nowrap") for text in check.shown)
    tint = f";background:{_TINTS[check.verdict]}"
    return f"<tr>{_cell(claim, 'left')}{numbers}{_cell(verdict, 'left', tint)}</tr>\n"


def typeset(formula: str) -> str:
    """Lower what follows an underscore, and raise what follows a caret."""
    html = re.sub(
        r"_(?:\{(.+?)\}|(HS|\w))", lambda m: f"<sub>{m[1] or m[2]}</sub>", escape(formula)
    )
    return re.sub(r"\^(?:\((.+?)\)|(&#?\w+;|.))", lambda m: f"<sup>{m[1] or m[2]}</sup>", html)
