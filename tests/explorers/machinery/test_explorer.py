"""The mechanism under every explorer: patches, controls, errors and memory."""

import gc
import io
import json
import re
import tracemalloc
import weakref
import zlib

import ipywidgets
import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import Normalize
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image, ImageColor

import kernelviz as kv
from kernelviz.explorers import (
    Choice,
    Explorer,
    LogSlider,
    NewDraw,
    Picks,
    Point,
    Slider,
    Steps,
    Task,
    Toggle,
    Upload,
)
from kernelviz.explorers.machinery import view
from kernelviz.figures import drawing, style
from kernelviz.figures.canvas.picture import Picture, blank
from kernelviz.figures.canvas.svg import Renderer
from kernelviz.figures.pieces import Curve, Handle, Heatmap, Readout
from kernelviz.figures.pieces.heatmap import SHADES, signed_log
from kernelviz.figures.pieces.label import Label
from tests import warnings_are_errors

pytestmark = warnings_are_errors
X = np.linspace(0, 1, 30)


@drawing(height=160)
def waves(figure):
    """What patching must survive: a legend over a line, new limits, artists that come and go."""
    left, middle, right = figure.subplots(1, 3)
    left.set(xlim=(0, 1), ylim=(-1, 1))
    curve, heatmap, title = Curve(left, style.EXACT, "wave"), Heatmap(right), Readout.title(left)
    left.legend(loc="center", frameon=True)
    Label(left, 0.1, 0.5).show("fixed")
    middle.set(xlim=(0, 1), ylim=(0, 1))

    def update(state):
        curve.show(X, state.y, (state.y - 0.2, state.y + 0.2) if state.band else None)
        left.set_ylim(-1, 3 if state.k > 6 else 1)
        if state.k % 2:
            middle.contour(X, X, np.outer(state.y, state.y))
        heatmap.show(np.outer(state.y, state.y))
        title.show(f"k = {state.k}")
        return f'A <b>"wave"</b> with k = {state.k}.'

    return update


@drawing(height=60)
def caption(figure):
    readout = Readout.strip(figure, 111)

    def update(state):
        readout.show(f"k = {state.k}")
        return f"k is {state.k}."

    return update


def compute(k, j, **_):
    if k == 11:
        raise kv.InputError("k cannot be <11>.")
    return {"y": np.sin(k * X), "ratio": j / (12 - k)}


def make(figure=caption):
    controls = {
        "k": Slider("k", 1, 12, 4),
        "j": Slider("j", 1, lambda v: v.k, 3),
        "band": Toggle("band"),
        "lam": LogSlider("λ", 1e-3, 10, 0.1),
        "size": Steps("size", lambda v: [1, 10, 100][: v.k], 100),
        "loss": Choice("loss", ["hinge", "logistic"]),
        "seed": NewDraw(),
    }
    total = Task("Add up", lambda state, progress: sum(progress(range(state.k))), ignores=["band"])
    return Explorer(figure, compute, controls, {"Slow": {"k": 1}}, {"total": total})


@pytest.fixture(autouse=True)
def close_views():
    before = list(view.OPEN)
    yield
    for shown in [shown for shown in view.OPEN if shown not in before]:
        shown.close()


@pytest.fixture
def shown():
    return view.View(make())


def button(shown, label):
    return next(w for w in shown.box.children[1].children if w.description == label)


@drawing(height=160)
def halves(figure):
    """The same in a subfigure, beside another."""
    left, right = figure.subfigures(1, 2, width_ratios=(4, 1))
    right.suptitle("Fixed")
    right.subplots().plot(X, X)
    return waves.build(left)


@pytest.fixture(scope="module", params=[waves, halves], ids=["panels", "subfigures"])
def wavy(request):
    return make(request.param)


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(1, 10), st.booleans()), min_size=1, max_size=2))
def test_patching_leaves_the_picture_of_a_full_draw(wavy, moves):
    for k, band in moves:
        wavy.set(k=k, band=band)
        patched = "".join(wavy.scene().parts)
    with style.styled():
        assert patched == Renderer(1000, 160).markup(wavy.canvas.figure)


def test_a_stored_png_keeps_the_colour_of_a_flat_area():
    def draw(figure):
        figure.add_subplot(121, facecolor=style.FAINT)
        figure.add_subplot(122).imshow(np.random.default_rng(0).random((40, 40, 3)))
        return "Grey, and noise."

    stored = Image.open(io.BytesIO(Picture(draw, "grey", 200).png(1)))
    assert stored.convert("RGB").getpixel((200, 80)) == ImageColor.getrgb(style.FAINT)


def test_a_move_redraws_no_axis(monkeypatch):
    explorer = kv.explorers.theorem4.bound()
    before = explorer.scene()
    monkeypatch.setattr(mpl.axis.Axis, "draw", None)
    explorer.set(m=4)
    assert explorer.scene().parts != before.parts


@pytest.mark.parametrize("va", ["baseline", "center", "top", "bottom"])
@pytest.mark.parametrize("ha", ["left", "center", "right"])
def test_a_label_lies_where_matplotlib_would_put_it(ha, va):
    def place(text):
        found = re.search(r'x="(.*?)" y="(.*?)".*anchor="(.*?)"', Renderer(400, 80).markup(text))
        return float(found[1]), float(found[2]), found[3]

    ax, words = blank(80, 400).add_subplot(), "gap Δ = 1.2×10⁻⁵"
    label = Label(ax, 0.5, 0.5, ha=ha, va=va)
    label.show(words)
    assert place(label) == pytest.approx(place(ax.text(0.5, 0.5, words, ha=ha, va=va)), abs=3)


def test_the_sign_of_a_diverging_heatmap_survives_in_grey():
    colours = style.DIVERGING(np.linspace(0, 1, 17), bytes=True)[None]
    assert (np.diff(np.asarray(Image.fromarray(colours).convert("L"), int)) < -3).all()


@pytest.mark.parametrize("norm", [Normalize(0.9, 1), Normalize(-0.4, 0.4), signed_log(0.01)])
@given(st.floats(-2, 2) | st.sampled_from([np.inf, -np.inf, np.nan]))
def test_a_heatmap_takes_the_colour_of_its_scale(norm, value):
    heatmap = Heatmap(blank(50).add_subplot(), norm=norm, cmap=style.DIVERGING)
    colour = heatmap._palette[heatmap._sampled(np.array([[value]]), 1, 1)[0, 0]].astype(int)
    wanted = heatmap.cmap(norm(np.clip([value], norm.vmin, norm.vmax)), bytes=True)[0]
    assert abs(colour - wanted).max() <= 1 + 4 * 255 / (SHADES - 1) / 2  # half a shade


def test_a_readers_matplotlib_settings_are_neither_used_nor_changed():
    plain = make(waves).scene()
    with mpl.rc_context({"axes.facecolor": "black", "font.size": 30}):
        assert make(waves).scene() == plain
        assert mpl.rcParams["font.size"] == 30


def test_limits_follow_and_a_pushed_control_comes_back(shown):
    k, j, size = (shown.widgets[name] for name in ("k", "j", "size"))
    k.value = 2
    assert (j.value, j.max, size.value, shown.explorer.state.j) == (2, 2, 10, 2)
    k.value = 5
    assert (j.value, j.max, size.value, shown.explorer.state.j) == (3, 5, 100, 3)


@pytest.fixture
def heard(shown):
    """The messages that the browser gets."""
    messages = []
    shown.screen.send = lambda _, buffers: messages.append(json.loads(zlib.decompress(*buffers)))
    return messages


def test_a_button_sends_one_picture_and_a_slider_waits_to_be_asked(shown, heard):
    shown.widgets["k"].value = 2
    button(shown, "Slow").click()
    button(shown, "Reset").click()
    assert [m["at"]["k"] for m in heard] == [2, 1, 4] and "scene" not in heard[0]
    assert [m["scene"]["alt"] for m in heard[1:]] == ["k is 1.", "k is 4."]
    assert [len(m["scene"]["new"]) for m in heard[1:]] == [1, 0], "no part is sent twice"


def test_asking_for_a_picture_moves_nothing(shown, heard):
    shown.explorer.run()
    shown.screen.answer({"ask": 1, "at": heard[0]["at"] | {"k": 7}})
    assert heard[-1]["scene"]["alt"] == "k is 7."
    assert (shown.explorer.alt, shown.explorer.state.total) == ("k is 4.", 6)


@drawing(height=100)
def dragged(figure):
    figure.set_layout_engine("none")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 10), ylim=(0, 1))
    Handle(ax, "spot", "Drag it")
    return lambda state: f"It is at {state.spot}."


def handled():
    controls = {
        "spot": Point("spot", (0, 10), (0, 1), (2, 0.5), step=0.5),
        "picked": Picks("picked", 5, (1,), least=1),
        "file": Upload(),
    }
    return Explorer(dragged, lambda **_: {}, controls, {"Far": {"spot": (10, 1)}})


def test_a_handle_is_a_control_like_any_other():
    def place():
        return json.loads(explorer.scene().touches[0])["place"]

    explorer = handled()
    explorer.set(spot=np.array([5, 0.25]), picked=[3, 0])
    assert (place(), explorer.state.picked) == ([500, 75], (0, 3))
    explorer.preset("Far")
    assert place() == [1000, 0]
    explorer.reset()
    assert (place(), explorer.state.picked) == ([200, 50], (1,))


@pytest.mark.parametrize(
    "values", [{"spot": 3}, {"spot": (11, 0)}, {"spot": "ab"}, {"picked": [5]}, {"picked": []}]
)
def test_a_bad_place_or_pick_is_refused(values):
    with pytest.raises(kv.InputError, match=next(iter(values))):
        handled().set(**values)


def test_an_upload_stays_through_presets_reset_and_a_new_run():
    first = view.View(handled())
    first.widgets["file"].received(("a.csv", b"1"))
    button(first, "Far").click()
    button(first, "Reset").click()
    (again := handled())._repr_mimebundle_()
    assert again.state.file == ("a.csv", b"1")


@pytest.mark.parametrize(("width", "points"), [(3.3, 8), (6.5, 8), (20, 24)])
def test_a_figure_saves_at_a_width_with_type_to_match(tmp_path, width, points):
    with mpl.rc_context({"svg.fonttype": "none"}):
        make().save(tmp_path / "a.svg", width=width)
    saved = (tmp_path / "a.svg").read_text("utf-8")
    assert f'width="{72 * width:g}pt"' in saved and re.search(rf"font[^;]* {points}px", saved)


def test_every_kind_of_widget_reaches_the_state(shown):
    values = {"band": True, "lam": 1.0, "size": 10, "loss": "logistic"}
    for name, value in values.items():
        shown.widgets[name].value = value
    shown.widgets["seed"].click()
    assert vars(shown.explorer.state).items() >= (values | {"seed": 1}).items()


def test_a_task_lasts_until_a_control_that_matters_moves(shown):
    explorer = shown.explorer
    button(shown, "Add up").click()
    shown.widgets["band"].value = True
    assert (explorer.state.total, shown.progress.value) == (6, 1)
    shown.widgets["k"].value = 5
    assert explorer.state.total is None


def test_a_refusal_is_shown_as_text_until_the_next_move(shown):
    shown.widgets["k"].value = 11
    assert shown.error == "k cannot be <11>."
    shown.widgets["k"].value = 10
    assert not shown.error


def test_a_bug_in_a_callback_is_shown_and_raised(shown, heard):
    shown.widgets["k"].value = 12
    with pytest.raises(ZeroDivisionError):
        shown.screen.answer({"ask": 1, "at": heard[0]["at"]})
    assert "ZeroDivisionError" in heard[-1]["scene"]["error"]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"k": 13}, "from 1 to 12"),
        ({"k": 2, "j": 3}, "from 1 to 2"),
        ({"lam": float("nan")}, "from 0.001 to 10"),
        ({"loss": "square"}, "'hinge', 'logistic'"),
        ({"band": "no"}, "True or False"),
        ({"n": 1}, "The controls are k, j"),
        ({"k": 11}, "cannot be"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(values, words):
    explorer = make()
    with pytest.raises(kv.InputError, match=words):
        explorer.set(**values)
    assert explorer.values == make().values and explorer.state.k == 4


@pytest.mark.parametrize(("name", "words"), [("a.jpg", ".pdf, .svg"), ("no/a.pdf", "not exist")])
def test_a_bad_file_name_is_refused(tmp_path, name, words):
    with pytest.raises(kv.InputError, match=words):
        make().save(tmp_path / name)


def test_the_output_holds_a_widget_and_a_picture_with_alt_text(wavy):
    data, _ = wavy._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} < set(data)
    assert 'alt="A &lt;b&gt;&quot;wave&quot;' in data["text/html"]


def test_the_projector_switch_reaches_an_open_explorer(shown):
    small = shown.screen.present()
    kv.projector()
    large = shown.screen.present()
    kv.projector(False)
    assert large != small == shown.screen.present()


def test_running_a_cell_again_frees_its_widgets_and_its_figure(monkeypatch):
    def run(number):
        monkeypatch.setattr(view, "_running_cell", lambda: ("cell", number))
        explorer = make()
        explorer._repr_mimebundle_()
        return explorer, weakref.ref(explorer.canvas.figure)

    def widgets():
        return len(ipywidgets.Widget.get_manager_state()["state"])

    history = [run(0)]  # a notebook keeps every output, as Out[n]
    count = widgets()
    history += [run(number) for number in range(1, 4)]
    gc.collect()
    assert widgets() == count
    assert [figure() is None for _, figure in history] == [True, True, True, False]


def test_a_kernel_keeps_one_picture_of_a_cell_that_is_run_again():
    cell = "import kernelviz as kv\nkv.explorers.theorem4.weights()"
    count = """kept = getattr(get_ipython().history_manager, "outputs", {0: [None]})
print(len(kv.explorers.machinery.view.OPEN), sum(map(len, kept.values())))"""
    notebook = new_notebook(cells=[new_code_cell(source) for source in (cell, cell, cell, count)])
    NotebookClient(notebook, store_widget_state=False).execute()
    assert notebook.cells[-1].outputs[0].text == "1 1\n"


def test_moving_a_slider_does_not_grow_memory():
    shown = view.View(make(waves))

    def held_after(moves):
        for move in range(moves):
            shown.widgets["k"].value = (1, 3, 5)[move % 3]
            shown.refresh()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    held_after(3)
    tracemalloc.start()
    try:
        first = held_after(6)
        assert held_after(30) - first < 30 * 2000
    finally:
        tracemalloc.stop()


def test_a_full_disk_leaves_the_earlier_picture(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.svg"
    path.write_text("earlier")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        make().save(path)
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]
