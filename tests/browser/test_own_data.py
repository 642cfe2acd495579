"""Lesson 12 with a reader's own files, in real JupyterLab."""

import re
import shutil

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

from tests import ROOT

LESSON = ROOT / "notebooks/12-your-own-data.ipynb"
CODE = [cell.source for cell in nbformat.read(LESSON, as_version=4).cells]
OVERVIEW, SIZES, ANSWER = (
    next(index for index, source in enumerate(CODE) if words in source)
    for words in ("own_data.overview()", "own_data.sizes(", "sizes.state.sizes")
)
GAPPY = "a,b\n1,2\n3,\n5,\n7,1\n9,4\n"


def table(rows):
    return "x,y,kind\n" + "".join(f"{k * k},{k % 5},{'ab'[k % 2]}\n" for k in range(rows))


class Reader:
    """What a reader does with the lesson's two explorers."""

    def __init__(self, lab, folder, overview, sizes):
        self.lab, self.folder = lab, folder
        self.overview, self.sizes = lab.output(overview), lab.output(sizes)

    def upload(self, name, text):
        (path := self.folder / name).write_text(text, encoding="utf-8")
        with self.lab.page.expect_file_chooser() as chooser:
            press(self.overview, "Upload")
        chooser.value.set_files(path)

    def choose(self, label, option):
        self.overview.get_by_label(label, exact=True).select_option(label=option)


def press(output, name):
    output.get_by_role("button", name=re.compile(f"{name}$")).click()


def shows(output, words):
    picture = output.locator(".kernelviz-picture")
    expect(picture).to_have_accessible_name(re.compile(re.escape(words)))
    expect(output.locator(".kernelviz-error")).to_be_hidden()


def refuses(output, words):
    expect(output.locator(".kernelviz-error")).to_contain_text(words)


@pytest.fixture
def reader(lab, tmp_path):
    """With only the lesson's two explorers."""
    lab.create(f"import kernelviz as kv\n{CODE[OVERVIEW]}", CODE[SIZES], "")
    lab.run_all()
    reader = Reader(lab, tmp_path, 0, 1)
    shows(reader.sizes, "For wine, columns as given")
    return reader


def test_a_large_file_the_same_file_twice_and_bad_then_good(reader):
    rows = np.random.default_rng(0).normal(size=(32_000, 20)).tolist()
    large = "\n".join(",".join(map(repr, row)) for row in rows)
    assert len(large) > 12e6
    reader.upload("large.csv", large)
    shows(reader.overview, "large.csv: 32,000 rows, 20 features")
    shows(reader.sizes, "Press Measure")

    for count in (12, 15):
        reader.upload("mine.csv", table(count))
        shows(reader.overview, f"mine.csv: {count} rows")
    reader.choose("Data", "iris")
    shows(reader.overview, "iris: 150 rows")
    reader.upload("mine.csv", table(15))
    shows(reader.overview, "mine.csv: 15 rows")

    reader.upload("bad.csv", "only,words\nhere,too\n")
    refuses(reader.overview, "bad.csv")
    press(reader.sizes, "Measure")
    refuses(reader.sizes, "bad.csv")
    reader.upload("good.csv", table(20))
    shows(reader.sizes, "Press Measure")
    press(reader.sizes, "Measure")
    shows(reader.sizes, "For good.csv, columns as given, Gaussian kernel, σ = ")


def test_a_file_that_needs_an_option_waits_for_it_even_through_run_all(reader, lab):
    reader.upload("gappy.csv", GAPPY)
    refuses(reader.overview, "“Incomplete rows: drop”")
    lab.run_all()
    expect(reader.sizes).to_contain_text("gappy.csv")
    refuses(reader.overview, "gappy.csv")
    reader.overview.get_by_text("How to read the file", exact=True).click()
    reader.choose("Incomplete rows", "drop")
    shows(reader.overview, "gappy.csv: 3 rows, 2 features")


def test_measure_refuses_once_only_the_first_explorer_was_run_again(reader, lab):
    lab.run(0)
    reader.upload("mine.csv", table(12))
    shows(reader.overview, "mine.csv: 12 rows")
    press(reader.sizes, "Measure")
    refuses(reader.sizes, "Run this cell again")
    shows(lab.run(1), "For mine.csv")


def test_in_the_lesson_her_file_stays_and_the_last_cell_gives_code_for_it(lab, tmp_path):
    shutil.copy(LESSON, lab.folder / "own.ipynb")
    lab.open("own.ipynb")
    lab.run_all()
    reader = Reader(lab, tmp_path, OVERVIEW, SIZES)
    reader.upload("mine.csv", table(30))
    shows(reader.overview, "mine.csv: 30 rows, 2 features, no label")
    reader.choose("Label", "kind")
    labelled = "mine.csv: 30 rows, 2 features, label 'kind'"
    shows(reader.overview, labelled)

    press(reader.overview, "Standardised")
    shows(reader.overview, "holds 50.0% of the squared distances")
    shows(reader.overview, labelled)
    answer = lab.run(ANSWER)
    expect(answer).to_contain_text("mine.csv, standardised columns, Gaussian kernel, σ = ")
    expect(answer).to_contain_text("StandardScaler(),")

    press(reader.overview, "Reset")
    shows(reader.overview, f"{labelled}; every row is a landmark. Warning")
    lab.run_all()
    expect(answer).to_contain_text("mine.csv, columns as given")
    shows(reader.overview, labelled)
    assert not lab.errors
