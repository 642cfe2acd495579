"""Lesson 12's explorers: the reader's file, its options, and the answer that follows them."""

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.data.files import options
from kernelviz.explorers import own_data_reading as reading
from kernelviz.explorers.machinery.view import View
from tests import ROOT, warnings_are_errors

pytestmark = warnings_are_errors
INPUTS = ROOT / "tests/data/inputs"
TABLE = "$\\bad{$,<b>辰,kind\n" + "".join(f"{99 * k * k},{k % 4},{'ab'[k % 2]}\n" for k in range(9))
UNMARKED = "高,重\n1,5\n2,9\n4,7\n".encode("utf-16-le")


@pytest.fixture
def view():
    view = View(kv.explorers.own_data.overview())
    yield view
    view.close()


def upload(view, name="mine.csv", content=None):
    view.act(view.explorer.move, "upload", (name, content or TABLE.encode()))


def test_her_file_and_its_label_stay_through_presets_reset_and_a_look_at_an_example(view):
    explorer = view.explorer
    upload(view)
    view.widgets["label"].value = "kind"
    assert explorer.state.checks["Lemma 1"].verdict == "holds" and explorer.state.approx.m == 9
    for preset in explorer.presets:
        explorer.preset(preset)
        assert explorer.state.data.name == "mine.csv"
    explorer.reset()
    view.widgets["source"].value = "iris"
    assert explorer.state.data.label == "species"
    view.widgets["source"].value = "mine.csv (uploaded)"
    assert explorer.state.data.summary == "mine.csv: 9 rows, 2 features, label 'kind'"


def test_the_heading_says_when_every_row_of_a_small_table_is_a_landmark(view):
    upload(view)
    assert view.explorer.state.heading.endswith("every row is a landmark")
    view.widgets["m"].value = 5
    assert "landmark" not in view.explorer.state.heading


def test_her_names_stay_text_in_any_script(view):
    upload(view)
    assert "&lt;b&gt;辰" in view.explorer.scene().svg() and "$\\bad{$" in view.explorer.alt
    assert view.output()[0]["image/png"]


def test_a_path_is_read_once_its_file_is_there(view, tmp_path):
    view.widgets["path"].value = str(path := tmp_path / "later.csv")
    assert "No such file" in view.error
    path.write_text(TABLE, encoding="utf-8")
    view.widgets["standardize"].value = True
    assert not view.error and view.explorer.state.data.name == "later.csv"
    opened = kv.explorers.own_data.overview(path=str(path), label="kind")
    assert opened.state.data.label == "kind"


def test_every_option_of_the_reader_has_a_control(view):
    assert set(options.OPTIONS) == set(reading.OPTIONS) <= set(view.widgets)


@pytest.mark.parametrize(
    ("content", "option", "value", "shape"),
    [
        ((INPUTS / "thousands.csv").read_bytes(), "decimal", ",", (30, 2)),
        (b"a,b\n1,2\n3,\n5,\n7,1\n9,4\n", "missing", "drop", (3, 2)),
        (b"a,b,c d\n1,2,\n3,9,\n5,4,\n7,1,2\n", "ignore", " c d, ", (4, 2)),
        (UNMARKED, "encoding", "utf-16-le", (3, 2)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_control_that_settles_it(view, content, option, value, shape):
    upload(view, "hard.csv", content)
    assert f"“{reading.OPTIONS[option].label}" in view.error and "`" not in view.error
    view.widgets[option].value = value
    assert not view.error and view.explorer.state.data.X.shape == shape
    upload(view)
    assert view.widgets[option].value == reading.OPTIONS[option].value and not view.error


def test_the_answer_follows_the_explorer_or_refuses(view):
    sizes = kv.explorers.own_data.sizes(view.explorer, error=0.2)
    upload(view)
    view.explorer.set(standardize=True, width=2.0)
    sizes.run()
    sigma = 2 * kv.median_distance(kv.read(("mine.csv", TABLE.encode())).standardized().X)
    about = f"mine.csv, standardised columns, Gaussian kernel, σ = {sigma:.4g}"
    assert about in sizes.alt and about in repr(sizes.state.sizes)
    view.explorer.set(m=3)
    assert sizes.state.sizes
    upload(view, "bad.csv", b"only,words\nhere,too\n")
    assert sizes.state.sizes is None
    with pytest.raises(kv.InputError, match=r"bad\.csv"):
        sizes.run()


def test_a_large_table_is_shown_in_part_and_measured_whole(view):
    rows = "\n".join(f"{x},{y}" for x, y in np.random.default_rng(0).normal(size=(1200, 2)))
    upload(view, "large.csv", rows.encode())
    assert view.explorer.state.sample.n == 1000 and "a random 1,000 rows" in view.explorer.alt
    assert view.explorer.whole()[0].n == 1200


def test_the_predictions_of_the_lesson():
    explorer = kv.explorers.own_data.overview(r=2)
    before = explorer.state.approx.gap
    explorer.set(standardize=True)
    assert 2.5 < before / explorer.state.approx.gap < 3.5
    for width in explorer.positions("width", 41):
        explorer.set(r=3, width=width)
        assert explorer.state.checks["Theorem 4"].verdict == "inapplicable"
    sizes = kv.explorers.own_data.sizes(kv.explorers.own_data.overview())
    sizes.run()
    fine, rough = (sizes.state.sizes.smallest("fourier", error).m for error in (0.02, 0.2))
    assert fine / rough > 30
