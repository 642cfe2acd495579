"""A study as one page, which needs no network and runs no script."""

import platform
from collections.abc import Iterable
from html import escape
from importlib.metadata import version

from kernelviz.cli import _glossary, _summary
from kernelviz.cli._study import Study
from kernelviz.data.scaling import distance_shares
from kernelviz.figures import own_data, style
from kernelviz.figures.canvas.picture import Picture, img_tag
from kernelviz.numerics.experiments.suggestions import largest_gaps
from kernelviz.proofs.ledger.table import typeset
from kernelviz.words import counted

PACKAGES = ("kernelviz", "numpy", "scipy", "pandas", "scikit-learn")
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
CSS = f"""
body {{ max-width: {style.WIDTH}px; margin: 2em auto; padding: 0 1em; color: {style.INK};
  background: white; font: 16px/1.5 system-ui, sans-serif; }}
h1, li, p, code {{ overflow-wrap: anywhere; }}
h1 {{ margin-bottom: 0; }}
h2 {{ margin-top: 1.8em; border-bottom: 1px solid {style.FAINT}; }}
table {{ border-collapse: collapse; margin: 1em 0; }}
td, th {{ vertical-align: baseline; padding: .2em 1.2em .2em 0; text-align: left;
  border-bottom: 1px solid {style.FAINT}; }}
.kernelviz-ledger table {{ width: 100%; font-size: 14px; }}
.kernelviz-ledger code {{ color: {style.MUTED}; }}
.answer, .warning {{ padding: .6em 1em; border-left: 4px solid; background: #f4f6f8; }}
.answer {{ border-color: {style.NYSTROM.color}; }}
.answer p {{ margin: .4em 0; }}
.bar {{ height: .8em; min-width: 1px; background: {style.POSITIVE.color}; }}
.warning {{ border-color: {style.PRINTED.color}; }}
pre {{ padding: .8em 1em; background: #f4f6f8; white-space: pre-wrap; }}
summary {{ cursor: pointer; font-weight: 600; }}
"""


def page(study: Study) -> str:
    title = escape(f"The Nyström proofs on {study.data.name}")
    sections = {
        "What was read": _reading(study),
        "Which method, and how large an m?": _sizes(study),
        "The approximation on which the proofs were tested": _spectrum(study),
        "The claims": _ledger(study),
        "The symbols": _symbols(study),
        "To repeat this run": _repeating(study),
    }
    body = "\n".join(f"<h2>{name}</h2>\n{content}" for name, content in sections.items())
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        f"<title>{title}</title><style>{CSS}</style></head>\n"
        f"<body><h1>{title}</h1>\n{_verdict(study)}\n{body}\n</body></html>\n"
    )


def _verdict(study: Study) -> str:
    ledger, approx = study.ledger, study.approx
    failed = ", ".join(check.id for check in ledger.failed)
    findings = {
        "What to use.": f"{study.sizes and study.sizes.answer()} The error is the size of what "
        "the approximation misses, as a share of the size of K.",
        "The proofs.": f"They were tested with m = {approx.m:,} landmarks at rank r = {approx.r}. "
        + f"{ledger.summary}."
        + f" These fail: {failed}." * bool(failed),
        "The gap.": "The main bounds apply only if the eigengap Δ is over three times h, the error "
        f"of letting the landmarks stand for all the rows. {_summary.hypothesis(study)}",
    }
    answer = "".join(f"<p><b>{name}</b> {escape(text)}</p>" for name, text in findings.items())
    warning = _text(f"Warning: {study.warning}", "warning") if study.warning else ""
    opening = _text(study.data.summary) + _text(_glossary.INTRODUCTION)
    return f'{opening}<div class="answer">{answer}</div>{warning}'


def _reading(study: Study) -> str:
    notes = "".join(f"<li>{escape(note)}</li>" for note in _summary.reading(study))
    return f"<ul>{notes}</ul>" + ("" if study.sigma is None else _shares(study))


def _shares(study: Study) -> str:
    """In HTML, so that the reader's own fonts draw the names, in any script."""
    shares, names = distance_shares(study.data.X), study.data.columns
    order = (-shares.round(12)).argsort(kind="stable")
    bars = [(names[k], shares[k]) for k in order[: own_data.SHOWN_COLUMNS]]
    if len(rest := order[own_data.SHOWN_COLUMNS :]):
        bars.append((counted(len(rest), "other"), shares[rest].sum()))
    rows = "".join(
        f"<tr><td>{escape(name)}</td><td>{share:.1%}</td>"
        f'<td><div class="bar" style="width:{300 * share:.0f}px"></div></td></tr>'
        for name, share in bars
    )
    caption = "Each column's share of the squared distances between rows, which the kernel sees:"
    return f"{_text(caption)}<table>{rows}</table>"


def _spectrum(study: Study) -> str:
    sample, approx = study.sample, study.approx
    values = sample.eigenvalues(min(sample.n, own_data.SHOWN_EIGENVALUES)) / sample.n
    gaps = largest_gaps(sample, own_data.SHOWN_EIGENVALUES - 1)
    picture = own_data.spectrum(values, gaps, approx.r)
    why = (
        f"The m = {approx.m:,} here is a setting for the test, and not the advice above. The "
        f"proofs keep only {counted(approx.r, 'eigenvalue')} of the landmarks' matrix K̂, whereas "
        "the advice keeps them all, so the errors differ too."
    )
    rows = [*_summary.choices(study), *_summary.quantities(study)]
    return _text(why) + _image(picture) + _table(rows)


def _sizes(study: Study) -> str:
    sizes = study.sizes
    assert sizes is not None
    head, *rows = sizes.table()
    code = sizes.code() and _text("In scikit-learn:") + _code(sizes.code())
    return _image(own_data.measured(sizes)) + _table(rows, head) + _text(sizes.basis) + code


def _ledger(study: Study) -> str:
    ledger = study.ledger
    return (
        _text(_glossary.LEDGER)
        + _table(_glossary.VERDICTS)
        + _summary.results(study).html()
        + f"<details><summary>Every step of the proofs ({counted(len(ledger), 'claim')})</summary>"
        + f"{ledger.html()}</details>"
    )


def _symbols(study: Study) -> str:
    return _table(_glossary.SYMBOLS + _glossary.LEARNING_SYMBOLS * bool(study.targets))


def _repeating(study: Study) -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return (
        _code(_summary.command(study))
        + f"<p>SHA-256 of the file, unpacked: <code>{study.data.sha256}</code></p>"
        + _text(f"Python {platform.python_version()}, {versions}.")
    )


def _text(words: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(words)}</p>' if kind else f"<p>{escape(words)}</p>"


def _code(source: str) -> str:
    return f"<pre><code>{escape(source)}</code></pre>"


def _table(rows: Iterable[Iterable[str]], head: Iterable[str] = ()) -> str:
    top = "".join(f"<th>{escape(cell)}</th>" for cell in head)
    body = ("".join(f"<td>{typeset(cell)}</td>" for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in [top, *body] if row)}</table>"


def _image(picture: Picture) -> str:
    return img_tag(picture.png(), picture.alt, *picture.figure.canvas.get_width_height())
