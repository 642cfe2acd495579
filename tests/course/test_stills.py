"""What the server does to a notebook as it is saved."""

import copy
import json

import ipywidgets.embed
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import kernelviz as kv
from kernelviz.course import server, stills


def saved(nb):
    model = {"type": "notebook", "content": copy.deepcopy(nb)}
    server.keep_pictures(model)
    nbformat.validate(nbformat.from_dict(model["content"]))
    return model["content"]


@pytest.fixture
def explorer(monkeypatch, tmp_path):
    monkeypatch.setenv(stills.FOLDER, str(tmp_path))
    made = kv.explorers.theorem4.plane()
    yield made
    made.views[0].close()


def notebook(explorer, *others):
    data, metadata = explorer._repr_mimebundle_()
    outputs = [new_output("display_data", data, metadata=metadata), *others]
    return new_notebook(cells=[new_code_cell("import kernelviz", outputs=outputs)])


def test_only_an_explorers_view_and_state_go(explorer):
    own = ipywidgets.Output()
    own.append_stdout("my results")
    nb = notebook(explorer, new_output("display_data", own._repr_mimebundle_()))
    state = ipywidgets.embed.dependency_state([own, explorer.views[0].box], drop_defaults=False)
    del state[explorer.views[0].screen.model_id]["buffers"]
    state = json.loads(json.dumps(state))
    nb.metadata.widgets = {stills.WIDGET_STATE: {"state": state}}
    after = saved(nb)
    ours, theirs = after.cells[0].outputs
    assert stills.WIDGET_VIEW not in ours.data and theirs == nb.cells[0].outputs[1]
    left = after.metadata.widgets[stills.WIDGET_STATE]["state"]
    assert left == {id: state[id] for id in (own.model_id, own.layout.model_id)}


def test_the_picture_last_looked_at_is_the_one_kept(explorer):
    nb = notebook(explorer)
    explorer.set(angle=45)
    (output,) = saved(nb).cells[0].outputs
    assert "a tilt of P = 1." in output["data"]["text/html"]
    assert output["data"]["image/svg+xml"] == explorer.scene().svg()
    assert output["metadata"]["kernelviz"]["values"]["angle"] == 45
    explorer.reset()
    assert (
        saved(nb).cells[0].outputs[0].data["text/html"] == nb.cells[0].outputs[0].data["text/html"]
    )
