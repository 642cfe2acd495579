"""The check of the printed notes finds each kind of fault. `make pdf` runs it on the real ones."""

from collections import Counter

import pypdfium2
import pytest

from tests import ROOT

CLIPPED = '<div style="width: 2em; overflow: hidden; white-space: nowrap">{}</div>'


@pytest.fixture
def faults(server, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs/_book")
    import pdf
    import pdf_check

    def of(body, typed="", listed="One"):
        contents = f'<h1>Notes</h1><nav><a href="#one">{listed}<span class="page"></span></a></nav>'
        chapter = f'<article id="one"><h1>One</h1>{body}</article>'
        source = tmp_path / "notes.html"
        source.write_text(f'<meta charset="utf-8"><style>{pdf.STYLE}</style>{contents}{chapter}')
        printed = pypdfium2.PdfDocument(pdf.printed(page, source))
        return "\n".join(pdf_check.faults(page, printed, Counter(typed)))

    size = {"width": pdf_check.TEXT_WIDTH, "height": 500}
    with server.page.context.browser.new_page(viewport=size) as page:
        page.emulate_media(media="print")
        yield of


def test_sound_notes_have_none(faults):
    assert faults("<p>‖K − K̂‖₂ ≤ Δ</p><pre>" + "long = 1; " * 40 + "</pre>", typed="≤Δ") == ""


@pytest.mark.parametrize(
    ("planted", "found"),
    [
        ({"body": "<details><summary>Shut</summary>≤</details>"}, "≤ (U+2264) is lost"),
        ({"body": CLIPPED.format("word " * 20 + "<b>≤</b>")}, "≤ (U+2264) is lost"),
        ({"body": "<p>\U00016e61</p>"}, "(U+16E61) is lost"),  # in no font that we install
        ({"body": "<p>≤</p>", "typed": "≤≤"}, "lost 1 of 2 times"),
        ({"body": '<p style="white-space: nowrap; float: left">' + "word " * 40}, "too wide"),
        ({"body": "<style>@page { margin-left: 5mm }</style>"}, "passes its margin"),
        ({"body": "", "listed": "Two"}, "the contents give page 2 for Two"),
    ],
)
def test_a_planted_fault_is_found(faults, planted, found):
    assert found in faults(**planted)
