"""The mechanism under every explorer: blitting, controls, errors and memory."""

import gc
import io
import tracemalloc
import weakref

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
    Slider,
    Steps,
    Task,
    Toggle,
)
from kernelviz.explorers.machinery import view
from kernelviz.figures import drawing, style
from kernelviz.figures.canvas.picture import Picture, blank
from kernelviz.figures.canvas.strokes import inked
from kernelviz.figures.pieces import Curve, Heatmap, Readout
from kernelviz.figures.pieces.heatmap import SHADES, signed_log
from kernelviz.figures.pieces.label import Label

pytestmark = pytest.mark.filterwarnings("error")
X = np.linspace(0, 1, 30)


@drawing(height=160)
def waves(figure):
    """What blitting must survive: a legend over a line, new limits, artists that come and go."""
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
    return next(w for w in shown.box.children[2].children if w.description == label)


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
def test_blitting_leaves_the_pixels_of_a_full_draw(wavy, moves):
    for k, band in moves:
        wavy.set(k=k, band=band)
        blitted = wavy.canvas.pixels.copy()
    with style.styled():
        wavy.canvas.figure.canvas.draw()
    assert (blitted != wavy.canvas.pixels).sum() == 0


def test_a_stored_png_keeps_the_colour_of_a_flat_area():
    figure = blank(200)
    figure.add_subplot(121, facecolor=style.FAINT)
    figure.add_subplot(122).imshow(np.random.default_rng(0).random((40, 40, 3)))
    stored = Image.open(io.BytesIO(Picture(figure, "Grey, and noise.", "grey").png(1)))
    assert stored.convert("RGB").getpixel((200, 80)) == ImageColor.getrgb(style.FAINT)


def test_the_live_png_is_lossless(wavy):
    with Image.open(io.BytesIO(wavy.canvas.png())) as image:
        assert np.array_equal(image, wavy.canvas.pixels[..., :3])


def test_a_move_does_not_redraw_the_background(monkeypatch):
    explorer = make(waves)
    explorer.set(k=2)
    monkeypatch.setattr(explorer.canvas.figure.canvas, "draw", pytest.fail)
    before = explorer.canvas.pixels.copy()
    explorer.set(k=4)
    assert (explorer.canvas.pixels != before).any()


def written(write, height, width):
    """The red channel of a bare panel, after `write(ax)`."""
    figure = blank(height, width)
    write(figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[]))
    figure.set_layout_engine("none")
    figure.canvas.draw()
    return np.asarray(figure.canvas.buffer_rgba())[..., 0]


@pytest.mark.parametrize("va", ["baseline", "center", "top", "bottom"])
@pytest.mark.parametrize("ha", ["left", "center", "right"])
def test_a_label_lies_where_matplotlib_would_put_it(ha, va):
    def ink(write):
        dark = np.argwhere(written(write, 80, 400) < 128)
        return np.array([dark.min(0), dark.max(0)])

    text = "gap Δ = 1.2×10⁻⁵"
    ours = ink(lambda ax: Label(ax, 0.5, 0.5, ha=ha, va=va).show(text))
    assert abs(ours - ink(lambda ax: ax.text(0.5, 0.5, text, ha=ha, va=va))).max() <= 3


def test_a_label_keeps_the_spacing_of_a_line_set_whole():
    def ink(write):
        cover = 255 - written(write, 40, 500)
        return cover[inked(cover)]

    text = "‖E₂₁‖ = 0.0117, K̂ has 12,345 rows: 8.8×10⁻⁸"
    ours = ink(lambda ax: Label(ax, 0.02, 0.3).show(text))
    whole = ink(lambda ax: ax.text(0.02, 0.3, text))
    assert ours.shape == pytest.approx(whole.shape, abs=3)
    assert ours.sum() / whole.sum() == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("norm", [Normalize(0.9, 1), Normalize(-0.4, 0.4), signed_log(0.01)])
@given(st.floats(-2, 2) | st.sampled_from([np.inf, -np.inf, np.nan]))
def test_a_heatmap_takes_the_colour_of_its_scale(norm, value):
    heatmap = Heatmap(blank(50).add_subplot(), norm=norm, cmap=style.DIVERGING)
    colour = heatmap._coloured(np.array([[value]]), 1, 1)[0, 0].astype(int)
    wanted = heatmap.scale.to_rgba(np.clip([value], norm.vmin, norm.vmax), bytes=True)[0]
    assert abs(colour - wanted).max() <= 1 + 4 * 255 / (SHADES - 1) / 2  # half a shade


def test_a_readers_matplotlib_settings_are_neither_used_nor_changed():
    plain = make(waves).canvas.pixels
    with mpl.rc_context({"axes.facecolor": "black", "font.size": 30}):
        assert (make(waves).canvas.pixels != plain).sum() == 0
        assert mpl.rcParams["font.size"] == 30


def test_limits_follow_and_a_pushed_control_comes_back(shown):
    k, j, size = (shown.widgets[name] for name in ("k", "j", "size"))
    k.value = 2
    assert (j.value, j.max, size.value, shown.explorer.state.j) == (2, 2, 10, 2)
    k.value = 5
    assert (j.value, j.max, size.value, shown.explorer.state.j) == (3, 5, 100, 3)


def test_each_action_sends_one_picture(shown):
    pictures = []
    shown.screen.observe(pictures.append, "value")
    shown.widgets["k"].value = 2
    button(shown, "Slow").click()
    button(shown, "Reset").click()
    assert [f"k is {k}." in p.new for k, p in zip((2, 1, 4), pictures, strict=True)] == [True] * 3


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
    assert 'role="alert">k cannot be &lt;11&gt;.' in shown.screen.value
    shown.widgets["k"].value = 10
    assert shown.error is None and "alert" not in shown.screen.value


def test_a_bug_in_a_callback_is_shown_and_raised(shown):
    with pytest.raises(ZeroDivisionError):
        shown.widgets["k"].value = 12
    assert "ZeroDivisionError" in shown.screen.value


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


def test_frames_leave_the_explorer_as_it_was():
    explorer = make()
    before = explorer.canvas.pixels.copy()
    assert [frame.values["j"] for frame in explorer.frames(3, "j")] == [1, 3, 4]
    assert explorer.frames(2, "loss")[1].values["loss"] == "logistic"
    assert explorer.state.j == 3 and (explorer.canvas.pixels != before).sum() == 0


def test_the_projector_switch_reaches_an_open_explorer(shown):
    small = shown.screen.value
    kv.projector()
    large = shown.screen.value
    kv.projector(False)
    assert large != small == shown.screen.value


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
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    held_after(3)
    tracemalloc.start()
    try:
        first = held_after(6)
        assert held_after(30) - first < 30 * 2000  # one picture is 30 times as large
    finally:
        tracemalloc.stop()
