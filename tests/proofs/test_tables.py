"""A ledger in a notebook, in a pipe, as a DataFrame and as LaTeX."""

import io
import os
import pickle
import shutil
import subprocess
import sys
from contextlib import redirect_stdout

import pytest

import kernelviz as kv
from kernelviz.proofs.ledger import latex
from kernelviz.proofs.ledger.checks import Check, Verdict
from kernelviz.proofs.ledger.table import Ledger

HOSTILE = r"50% of a_b & #1 {x} ~^ \input{missing} \end{document} $5 <b>é ą 中 ✓ 🙂"


@pytest.fixture(scope="module")
def ledger():
    X, y = kv.datasets.clusters(n=120, r=2, gap=0.35)
    approx = kv.Sample(X, kv.Gaussian()).nystrom(landmarks=[10, 20, 30, 40, 70, 110], r=2)
    return kv.verify(approx, y=y)


def step(id, formula="", statement="", verdict=Verdict.HOLDS, lhs=1.5e-7):
    return Check(id, statement, formula, lhs, float("inf"), 1.0, 0.0, 1.0, verdict, "why")


def test_folded_it_shows_the_totals_and_each_failure(ledger):
    line, table = ledger._repr_html_().split("</summary>")
    assert ledger.summary in line and " open" not in line
    for check in ledger:
        assert (f">{check.id}<" in line) == (check.verdict == "fails")
        assert f">{check.id}<" in table


def test_the_totals_set_apart_what_was_not_confirmed():
    verdicts = ["holds", "fails", "inapplicable", "inapplicable", "undecided"]
    found = Ledger([step(f"s{i}", verdict=Verdict(v)) for i, v in enumerate(verdicts)])
    assert found.summary == (
        "5 claims: 1 holds, 1 fails, 2 are not tested (a hypothesis is not met), 1 is undecided"
    )


def test_a_users_text_stays_text_in_html():
    html = Ledger([step("<i>", HOSTILE, HOSTILE, Verdict.FAILS)], title="<u>")._repr_html_()
    assert not any(tag in html for tag in ("<b>é", "<i>", "<u>"))


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_in_a_narrow_encoding_each_verdict_keeps_its_meaning(ledger, encoding):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    with redirect_stdout(pipe):
        print(ledger, *ledger, ledger.failed, sep="\n")
    printed = pipe.buffer.getvalue().decode(encoding)
    assert all(f"{mark} " in printed for mark in ("+ holds:", "x fails:", "o inapplicable:"))
    assert printed.count("?") == printed.count("? undecided") and "\\u" not in printed
    assert "||P||_F <= 2h/(Delta - h)" in printed


def test_as_a_dataframe(ledger):
    table = ledger.to_frame()
    assert list(table.index) == [check.id for check in ledger]
    assert table.loc["lemma3", "lhs"] == ledger["lemma3"].lhs
    assert table.loc["lemma3", "verdict"] == "inapplicable"
    assert table["rhs"].dtype == float and table["rhs"].isna()["theorem2"]
    assert ledger.pick().to_frame().empty


def test_a_ledger_survives_pickling(ledger):
    assert str(pickle.loads(pickle.dumps(ledger))) == str(ledger)


def test_in_latex_text_is_escaped_and_a_formula_is_kept():
    source = Ledger([step("a_b", statement=HOSTILE), step("c", r"\|E\|_2 \le 1")]).to_latex()
    assert r"a\_b" in source and r"\input" not in source and r"50\%" in source
    assert r"${\|E\|_2 \le 1}$" in source and r"$1.5\cdot10^{-7}$" in source


@pytest.mark.skipif(not shutil.which("pdflatex") and not os.environ.get("CI"), reason="no pdflatex")
def test_latex_compiles(ledger, tmp_path):
    symbols = " ".join(c for c in map(chr, range(sys.maxunicode // 80)) if c.isprintable())
    plain = " ".join(latex.PLAIN.findall(symbols))
    formulas = [
        r"\lambda_{\max}(A + E) \le \|E\|_2 % always",
        r"for all $x$: $x^\top A x ≥ 0$",
        r"\begin{pmatrix} a & b \\ b & c \end{pmatrix} \succeq 0",
        "‖A + E‖₂ ≤ λ_max(A) + ‖E‖₂² for 100% & a^ b_ {c $",
        "x_a_b^c^d ᵀ̂ \u0302",
        plain.replace("\\", "").replace("$", ""),
    ]
    mine = [step(f"[step_{i}]", formula) for i, formula in enumerate(formulas)]
    texts = [HOSTILE, plain, *(symbols[i : i + 400] for i in range(0, 1600, 400))]
    mine += [step(HOSTILE + str(i), statement=text, lhs=None) for i, text in enumerate(texts)]
    (tmp_path / "t.tex").write_text(Ledger([*ledger, *mine]).to_latex(document=True), "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    assert "U+" not in ledger.to_latex()
