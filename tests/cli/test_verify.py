"""`kernelviz verify`: its numbers, its choices, its exit codes and its report."""

import io
import json
import os
import shlex
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import kernelviz as kv
from kernelviz.cli import main, verify
from kernelviz.numerics.approximation import methods
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.experiments import sizing
from kernelviz.numerics.learning import losses
from tests import warnings_are_errors

pytestmark = warnings_are_errors
WINE = kv.datasets.load("wine")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(WINE.X, columns=WINE.columns).assign(kind=WINE.y).to_csv("wine.csv", index=False)


@pytest.fixture
def run(capsys):
    def as_json(line, points=None):
        if points is not None:
            np.save("points.npy", points)
        assert main(["verify", *shlex.split(line), "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return as_json


def verdicts(result):
    return {claim["id"]: claim["verdict"] for claim in result["claims"]}


def test_a_real_table_needs_no_option(capsys):
    assert main(["verify", "wine.csv"]) == 0
    out = capsys.readouterr().out
    for words in (
        "178 rows, 14 features, no label",
        "median nonzero",
        "m = 89",
        "r = 1",
        "'proline' makes up",
        "lemma3.delta",
        "Δ > 3h is met",
    ):
        assert words in out


def test_the_numbers_are_those_of_the_dense_formulas(run):
    result = run("wine.csv --label KIND --standardize --sigma 3 --r 2 --landmarks 0,3,5,70,140,3")
    X, rows = (WINE.X - WINE.X.mean(0)) / WINE.X.std(0), [0, 3, 5, 70, 140, 3]
    K = np.exp(-((X[:, None] - X) ** 2).sum(2) / 18)
    small, V = np.linalg.eigh(K[np.ix_(rows, rows)])
    Z, values = K[:, rows] @ V[:, -2:] / small[-2:] ** 0.5, np.linalg.eigvalsh(K)
    assert (result["n"], result["d"], result["sigma"], result["chosen"]) == (178, 13, 3, {})
    assert result["quantities"]["gap"] == pytest.approx((values[-2] - values[-3]) / 178)
    assert result["quantities"]["error"] == pytest.approx(np.linalg.norm(K - Z @ Z.T, 2))
    assert verdicts(result)["lemma1"] == "holds" and "against the other 2" in str(result["notes"])


@pytest.mark.parametrize(
    "options",
    [
        "--kernel laplacian --method rpcholesky --seed 4",
        "--kernel matern --nu 2.5 --method leverage --orthogonal --ignore ash",
        "--method kmeans --label --loss hinge --lam 0.5 --positive 2",
        "--label alcohol",
        "--label alcohol --loss squared --sep , --missing refuse",
    ],
)
def test_the_printed_command_repeats_the_run(run, options):
    first = run(f"wine.csv --m 12 {options}")
    again = run(first["command"].removeprefix("kernelviz verify"))
    assert again["chosen"] == {} and again["quantities"] == pytest.approx(first["quantities"])
    assert verdicts(again) == verdicts(first)


def test_the_choices_offered_are_those_of_the_engine():
    assert tuple(methods.LANDMARK_METHODS) == verify.METHODS
    assert set(verify.LOSSES) == set(losses.ALL_LOSSES)


def test_a_precomputed_matrix_gives_the_result_of_its_points(run):
    direct = run("points.npy --sigma 300 --m 9", WINE.X[:40])["quantities"]
    result = run("points.npy --kernel precomputed --m 9", kv.Gaussian(sigma=300)(WINE.X[:40]))
    assert result["sigma"] is None and result["quantities"]["fourier_error"] is None
    assert result["quantities"]["error"] == pytest.approx(direct["error"])


def test_defaults_survive_duplicates(run):
    assert run("points.npy", [0, 0, 0, 0, 1])["sigma"] == 1
    assert run("points.npy --r 2", [0] * 40 + [1])["r"] == 2
    lowered = run("points.npy --sigma 1 --landmarks 0,1", [0, 0, 100, 100])
    assert lowered["r"] == 1 and "largest eigengap is at 2" in lowered["chosen"]["r"]


def test_what_is_undefined_is_null(run):
    result = run("points.npy --sigma 1 --r 2 --landmarks 0,1", [0, 0.5, 0.2, 100, 100.1, 100.2])
    assert result["quantities"]["P_frobenius"] is None
    assert verdicts(run("points.npy --sigma 1", [0, 100, 200]))["lemma3"] == "inapplicable"


def test_a_failing_claim_gives_exit_code_1(monkeypatch, capsys):
    monkeypatch.setattr(Nystrom, "P_frobenius", 50.0)
    assert main(["verify", "wine.csv", "--brief"]) == 1
    assert "✗ fails" in capsys.readouterr().out


@pytest.mark.parametrize(
    "line, words",
    [
        ("absent.csv", "No such file"),
        ("wine.csv --m 500", "from 1 to 178"),
        ("wine.csv --m 5 --r 6", "from 1 to 5"),
        ("wine.csv --sigma nan", "greater than 0"),
        ("wine.csv --seed -1", "seed must"),
        ("wine.csv --landmarks 0,178", "from 0 to 177"),
        ("wine.csv --landmarks 0,0 --r 2", "has rank 1"),
        ("wine.csv --landmarks x", "such as 0,3,5"),
        ("wine.csv --landmarks 1,2 --m 3", "lists 2"),
        ("wine.csv --label colour", "no column 'colour'"),
        ("wine.csv --loss hinge", "needs --label"),
        ("wine.csv --kernel precomputed", "square"),
        ("wine.csv --kernel laplacian --orthogonal", "not Laplacian"),
        ("wine.csv --error 5", "below 1"),
        ("wine.csv --report wine.csv", "not an earlier report"),
        ("wine.csv --report other.csv", "ends in .html"),
        ("wine.csv --report absent/out.html", "folder that exists"),
    ],
)
def test_bad_input_gets_one_line_and_exit_code_2(capsys, line, words):
    assert main(["verify", *line.split(), "--json"]) == 2
    out, err = capsys.readouterr()
    assert out == "" and words in err and err.count("\n") == 1


def test_a_report_does_not_overwrite_the_input_under_another_name():
    os.link("wine.csv", "same.html")
    before = Path("wine.csv").read_bytes()
    assert main(["verify", "wine.csv", "--report", "same.html"]) == 2
    assert Path("wine.csv").read_bytes() == before


OLD_REPORT = (
    '<!DOCTYPE html>\r\n<html lang="en"><head><meta charset="utf-8">\r\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\r\n'
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'">\r\n'
    "<title>The Nyström proofs on t.csv</title>"
).encode()
REPORTING = ["verify", "points.npy", "--error", "50%", "--report", "out.html"]


def test_only_an_earlier_report_is_replaced(capsys):
    np.save("points.npy", WINE.X[:8])
    notes, out = Path("notes.html"), Path("out.html")
    notes.write_text("<title>My notes</title>")
    out.symlink_to(notes)
    assert main(REPORTING) == main([*REPORTING[:-1], "notes.html"]) == 2
    assert notes.read_text() == "<title>My notes</title>"
    notes.write_bytes(OLD_REPORT)  # as 0.1.0 began one, on Windows
    notes.chmod(0o600)
    assert main(REPORTING) == main(REPORTING) == 0
    assert out.is_symlink() and b"points.npy" in notes.read_bytes()
    assert notes.stat().st_mode & 0o777 == 0o600


def test_a_full_disk_leaves_the_earlier_report(monkeypatch, capsys):
    def full(_):
        raise OSError(28, "No space left on device")

    np.save("points.npy", WINE.X[:8])
    Path("out.html").write_bytes(OLD_REPORT)
    before = set(os.listdir())
    monkeypatch.setattr(os, "fsync", full)
    assert main(REPORTING) == 2 and "out.html: No space" in capsys.readouterr().err
    assert Path("out.html").read_bytes() == OLD_REPORT and set(os.listdir()) == before


def test_landmarks_count_the_rows_of_the_file(run, capsys):
    Path("t.csv").write_text("x\n0\nNA\n1\n3\n7\n12\n")
    result = run("t.csv --sigma 2 --r 2 --landmarks 2,5")
    clean = run("points.npy --sigma 2 --r 2 --landmarks 1,4", [0, 1, 3, 7, 12])
    assert result["landmarks"] == [2, 5] and result["quantities"] == clean["quantities"]
    assert main(["verify", "t.csv", "--landmarks", "0,1"]) == 2
    assert "row 1 is left out" in capsys.readouterr().err
    assert main(["verify", "t.csv", "--missing", "refuse"]) == 2
    assert "with `--ignore`, or those rows with `--missing drop`" in capsys.readouterr().err


def test_verdicts_keep_their_meaning_in_a_cp1252_pipe(monkeypatch):
    monkeypatch.setattr(Nystrom, "P_frobenius", 50.0)
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["verify", "wine.csv"]) == 1
    out = pipe.buffer.getvalue().decode("cp1252")
    assert "+ holds" in out and "x fails" in out and "sigma =" in out
    assert "?" not in out.replace("? undecided", "")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_report_is_self_contained_and_names_stay_text(run):
    rows = "".join(f"{99 * k},{k % 4},<i>{k % 2}\n" for k in range(20))
    Path("t.csv").write_text("<script>$x^$,辰,<u>\n" + rows, encoding="utf-8")
    result = run("t.csv --label '<u>' --error 20% --report out.html")
    page = Page(Path("out.html").read_text(encoding="utf-8"))
    assert not {"script", "i", "u", "link", "a"} & {tag for tag, _ in page.tags}
    images = [attributes for tag, attributes in page.tags if tag == "img"]
    assert len(images) == 2 and all(i["src"].startswith("data:") and i["alt"] for i in images)
    answer = f"m = {result['sizes']['best']['m']}."
    for words in ("<script>$x^$", "<i>1", result["command"], result["sha256"], answer):
        assert words in page.text
    assert result["command"].endswith("--report=out.html") and "辰" in page.text
    assert result["sizes"]["code"] in page.text and "not the advice above" in page.text


def test_an_answer_from_some_rows_is_tried_on_all(run, monkeypatch):
    monkeypatch.setattr(sizing, "MEASURED_ROWS", 60)
    sizes = run("wine.csv --sigma 300 --error 0.3")["sizes"]
    sample, best = kv.Sample(np.c_[WINE.X, WINE.y], kv.Gaussian(sigma=300)), sizes["best"]
    error = sample.nystrom(best["m"], method=best["method"]).error / sample.eigenvalues(1)[0]
    assert (sizes["rows"], sizes["error_on_all_rows"]) == (60, pytest.approx(error))
    assert error <= 0.3


def test_an_array_is_checked_without_the_slow_imports():
    np.save("points.npy", WINE.X[:20])
    script = (
        "import sys; from kernelviz.cli import main; assert main(['verify', 'points.npy']) == 0; "
        "assert not {'pandas', 'sklearn', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
