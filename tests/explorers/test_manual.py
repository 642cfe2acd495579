"""The examples in the author's manual run as written, with their types and without."""

import json
import re

import kernelviz as kv
from kernelviz.explorers import Explorer, LogSlider, explorer
from kernelviz.figures import drawing
from kernelviz.figures.pieces import Readout
from tests import ROOT


def test_the_examples_run():
    page = (ROOT / "docs/writing-explorers.md").read_text("utf-8")
    names = {"__name__": __name__}
    exec("\n".join(re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)), names)
    assert names["spectrum"](sigma=2).alt.endswith("σ = 2.")
    kinds = [json.loads(touch)["kind"] for touch in names["touchable"]().scene().touches]
    assert sorted(kinds) == ["cells", "handle", "handle", "handle", "picks"]


def test_an_explorer_needs_no_types():
    @drawing(height=100)
    def top(figure):
        title = Readout.title(figure.subplots())

        def update(state):
            title.show(f"σ = {state.sigma}")
            return f"For σ = {state.sigma} the top eigenvalue is {state.top:.1f}."

        return update

    @explorer
    def spectrum():
        def compute(sigma):
            return {"top": kv.Sample([[0], [0]], kv.Gaussian(sigma=sigma)).eigenvalues(1)[0]}

        return Explorer(top, compute, {"sigma": LogSlider("σ", 0.1, 10, 1.0)})

    assert spectrum(sigma=2).alt == "For σ = 2.0 the top eigenvalue is 2.0."
