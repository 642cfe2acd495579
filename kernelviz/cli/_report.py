"""A study as one page, which needs no network and runs no script."""

import platform
from collections.abc import Iterable
from html import escape
from importlib.metadata import version

from kernelviz.cli import _summary
from kernelviz.cli._study import Study
from kernelviz.data.scaling import distance_shares
from kernelviz.figures import own_data, style
from kernelviz.figures.canvas.picture import Picture, img_tag
from kernelviz.numerics.approximation.methods import NAMES
from kernelviz.numerics.experiments.advice import largest_gaps
from kernelviz.proofs.ledger.table import typeset
from kernelviz.words import percent

PACKAGES = ("kernelviz", "numpy", "scipy", "pandas", "scikit-learn")
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
CSS = f"""
body {{ max-width: {style.WIDTH}px; margin: 2em auto; padding: 0 1em; color: {style.INK};
  background: white; font: 16px/1.5 system-ui, sans-serif; }}
h1, li, p, code {{ overflow-wrap: anywhere; }}
h1 {{ margin-bottom: 0; }}
h2 {{ margin-top: 1.8em; border-bottom: 1px solid {style.FAINT}; }}
table {{ border-collapse: collapse; margin: 1em 0; }}
td, th {{ padding: .2em 1.2em .2em 0; text-align: left; border-bottom: 1px solid {style.FAINT}; }}
.kernelviz-ledger table {{ width: 100%; font-size: 14px; }}
.kernelviz-ledger code {{ color: {style.MUTED}; }}
.answer, .warning {{ padding: .6em 1em; border-left: 4px solid; background: #f4f6f8; }}
.answer {{ border-color: {style.NYSTROM.color}; font-weight: 600; }}
.warning {{ border-color: {style.PRINTED.color}; }}
pre {{ padding: .8em 1em; background: #f4f6f8; white-space: pre-wrap; }}
summary {{ cursor: pointer; font-weight: 600; }}
"""


def page(study: Study) -> str:
    title = escape(f"The Nyström proofs on {study.data.name}")
    sections = {
        "What was read": _reading(study),
        "The spectrum, and the choices": _spectrum(study),
        "Which method, and how large an m?": _sizes(study),
        "The ledger": _ledger(study),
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
    failed = ", ".join(check.id for check in study.ledger.failed)
    outcome = f"These claims fail: {failed}." if failed else "No claim fails, slips in print aside."
    lines = [outcome, _summary.hypothesis(study), study.sizes.answer() if study.sizes else ""]
    warning = _text(f"Warning: {study.warning}", "warning") if study.warning else ""
    return _text(study.data.summary) + _text(" ".join(lines), "answer") + warning


def _reading(study: Study) -> str:
    return f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in _summary.reading(study))}</ul>"


def _spectrum(study: Study) -> str:
    sample, data = study.sample, study.data
    values = sample.eigenvalues(min(sample.n, own_data.SHOWN_EIGENVALUES)) / sample.n
    gaps = largest_gaps(sample, own_data.SHOWN_EIGENVALUES - 1)
    shares = None if study.sigma is None else distance_shares(data.X)
    picture = own_data.profile(data.columns, shares, values, gaps, study.approx.r)
    return _image(picture) + _table([*_summary.choices(study), *_summary.quantities(study)])


def _sizes(study: Study) -> str:
    sizes = study.sizes
    assert sizes is not None
    rows = [
        (NAMES[method], sizes.needs(method), percent(sizes.smallest(method).error, 2))
        for method in sizes.errors
    ]
    table = _table(rows, head=("method", "m", "worst error"))
    return _image(own_data.measured(sizes)) + table + _text(sizes.basis)


def _ledger(study: Study) -> str:
    ledger = study.ledger
    return (
        _text("The results of the appendix of Yang, Li, Mahdavi, Jin and Zhou (NIPS 2012).")
        + _summary.results(study)._repr_html_()
        + f"<details><summary>Every step ({escape(ledger.summary)})</summary>"
        + f"{ledger._repr_html_()}</details>"
    )


def _repeating(study: Study) -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return (
        f"<pre><code>{escape(_summary.command(study))}</code></pre>"
        + f"<p>SHA-256 of the file, unpacked: <code>{study.data.sha256}</code></p>"
        + _text(f"Python {platform.python_version()}, {versions}.")
    )


def _text(words: str, kind: str = "") -> str:
    return f'<p class="{kind}">{escape(words)}</p>' if kind else f"<p>{escape(words)}</p>"


def _table(rows: Iterable[Iterable[str]], head: Iterable[str] = ()) -> str:
    top = "".join(f"<th>{escape(cell)}</th>" for cell in head)
    body = ("".join(f"<td>{typeset(cell)}</td>" for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in [top, *body] if row)}</table>"


def _image(picture: Picture) -> str:
    return img_tag(picture.png(), picture.alt, *picture.figure.canvas.get_width_height())
