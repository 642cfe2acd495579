"""Checks as LaTeX tables that pdflatex compiles with amsmath and amssymb alone."""

import re
import unicodedata
from collections.abc import Sequence

from pylatexenc.latexencode import unicode_to_latex

from kernelviz.proofs.ledger.checks import Check, as_latex

PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath,amssymb}\n"
ROWS = 12  # in one tabular, which cannot be broken across pages

#: What pylatexenc writes with no further package. Any other character is shown by its number.
PLAIN = re.compile(
    "[ -~ßÆØæøŁłŒœ¬±÷Α-ΡΣ-Ωα-ωϑϕϵ–—‘’“”…‖ℓℝℂℕℤℚ←→↦⇒⇔∀∂∃∅∇∈∉∏∑−∘∝∞∩∪∫∼≈≠≡≤≥≪≫≺≻≼≽⊂⊃⊆⊇⊕⊗⊙⊤⊥⋅⟨⟩⪯⪰]"
)
_MATH = {
    **{"|": "|", "*": "*", "′": "{}'", "√": r"\surd", "†": r"\dagger", "·": r"\cdot"},
    **{"×": r"\times", "½": r"\tfrac12", "ℒ": r"\mathcal{L}", "ℋ": r"\mathcal{H}"},
    **{"⌈": r"\lceil", "⌉": r"\rceil", "⌊": r"\lfloor", "⌋": r"\rfloor"},
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u030a\u030c\u0327", "`'^~=.\"rvc", strict=True)
)
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
_LEVELS = {"<sub>": "_", "<super>": "^"}
_COMMANDS = {"_": "textsubscript", "^": "textsuperscript"}
_LETTER = r"(.)([\u0300-\u036f]*)"
_FORMULA = re.compile(
    rf"([_^])(?:\{{(.+?)\}}|\((.+?)\)|(HS|\S))|([A-Z]?[a-z]{{3,}}|\b(?:on|at|of|ln|tr)\b)|{_LETTER}"
)


def text(words: str) -> str:
    """Any text, as text: nothing in it is obeyed."""
    return "".join(_letter(*parts) for parts in re.findall(_LETTER, _decomposed(words)))


def formula(source: str) -> str:
    """LaTeX as it is; Unicode with its letters in italics, and `_` and `^` obeyed."""
    if written := as_latex(source):
        return f"{{{_with_symbols(written)}}}"

    def token(found: re.Match[str]) -> str:
        if found[1]:
            return f"\\{_COMMANDS[found[1]]}{{{formula(found[2] or found[3] or found[4])}}}"
        return found[5] or _letter(found[6], found[7], italic=True)

    return _FORMULA.sub(token, _decomposed(source))


def _with_symbols(source: str) -> str:
    """LaTeX in which a symbol such as ≤ may stand for its command."""
    return re.sub(
        _LETTER, lambda c: c[0] if c[0].isascii() else _letter(c[1], c[2]), _decomposed(source)
    )


def _decomposed(words: str) -> str:
    """On one line, with each accent apart from its letter. A struck-out relation stays whole."""
    spread = (c if c in "≠∉" else unicodedata.normalize("NFD", c) for c in " ".join(words.split()))
    return "".join(spread)


def _letter(base: str, marks: str, italic: bool = False) -> str:
    """One character with its accents."""
    if level := _LEVELS.get(unicodedata.decomposition(base).partition(" ")[0]):
        return f"\\{_COMMANDS[level]}{{{formula(unicodedata.normalize('NFKC', base))}}}"
    if base in _MATH or (italic and base.isascii() and base.isalpha()):
        written = f"\\ensuremath{{{_MATH.get(base, base)}}}"
    elif PLAIN.match(base):
        written = unicode_to_latex(base, unknown_char_warning=False)
    else:
        written = f"\\texttt{{U+{ord(base):04X}}}"
    for mark in marks:
        if mark in _MATH_ACCENTS and written.startswith("\\ensuremath"):
            written = f"\\ensuremath{{\\{_MATH_ACCENTS[mark]}{{{written}}}}}"
        elif mark in _ACCENTS:
            written = f"\\{_ACCENTS[mark]}{{{written}}}"
    return written


def _number(shown: str) -> str:
    if shown == "–":
        return "--"
    shown = re.sub(r"e\+?(-?)0*(\d+)", r"\\cdot10^{\1\2}", shown)
    return "$" + shown.replace("inf", r"\infty") + "$"


def _row(check: Check) -> str:
    said = formula(check.formula) if check.formula else text(check.statement)
    claim = f"\\raggedright\\texttt{{{text(check.id)}}}" + (f"\\newline {said}" if said else "")
    lhs, rhs, _ = map(_number, check.shown)
    return f"{claim} & \\hfill{lhs} & \\hfill{rhs} & {check.verdict} \\\\[2pt]"


def tables(checks: Sequence[Check]) -> str:
    """Ids, formulas, sides and verdicts, as a run of tables with the same columns."""
    columns = "".join(f"p{{{share}\\linewidth}}" for share in (0.43, 0.16, 0.16, 0.14))
    head = [
        f"\\noindent{{\\small\\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
        "\\hline",
        "claim & \\hfill left & \\hfill right & verdict \\\\",
        "\\hline",
    ]
    return "\n".join(
        "\n".join([*head, *map(_row, checks[start : start + ROWS]), "\\hline", "\\end{tabular}}\n"])
        for start in range(0, len(checks) or 1, ROWS)
    )
