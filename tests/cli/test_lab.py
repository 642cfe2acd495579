"""`kernelviz lab` as a reader runs it: a real server, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import nbformat
import pytest
import requests

from kernelviz import cli, course
from kernelviz.course import server

WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The folder served, the server's address, and the header that lets us in."""
    home = tmp_path_factory.mktemp("lab")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "kernelviz", "lab", "--port", str(port), "--no-browser"]
    private = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    process = subprocess.Popen([*command, "my lessons"], cwd=home, env=os.environ | private)
    try:
        info = wait_for_server(home / "RUNTIME", process)
        assert info["port"] == port
        yield home / "my lessons", info["url"], {"Authorization": f"token {info['token']}"}
    finally:
        process.kill()
        process.wait()


def wait_for_server(runtime, process):
    for _ in range(600):
        assert process.poll() is None
        with suppress(StopIteration, ValueError, requests.ConnectionError):
            info = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
            requests.get(info["url"] + "api", timeout=60)
            return info
        time.sleep(0.1)
    pytest.fail("JupyterLab did not start")


def test_it_opens_on_a_copy_of_the_first_lesson(lab):
    folder, url, token = lab
    first = course.lessons()[0]
    landing = requests.get(url, headers=token, allow_redirects=False)
    assert f"/lab/tree/{first.name}" in landing.headers["Location"]
    assert (folder / first.name).read_bytes() == first.read_bytes()


def test_jupyters_options_are_passed_on_and_stray_words_are_not(tmp_path, monkeypatch, capsys):
    started = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", started.extend)
    assert cli.main(["lab", "--no-browser", str(tmp_path), "--log-level=WARN"]) == 0
    assert started[-2:] == ["--no-browser", "--log-level=WARN"]
    assert cli.main(["lab", str(tmp_path), "another"]) == 2
    assert cli.main(["edition", str(tmp_path), "--no-browser"]) == 2
    assert capsys.readouterr().err.count("unrecognized arguments") == 2


def test_authentication_is_on(lab):
    _, url, token = lab
    assert requests.get(url + "api/contents").status_code == 403
    assert requests.get(url + "api/contents", headers=token).status_code == 200


@pytest.mark.parametrize(("about", "has_widget"), [({"kernelviz": {}}, False), ({}, True)])
def test_saving_keeps_pictures_and_drops_only_our_widgets(lab, about, has_widget):
    folder, url, token = lab
    data = {WIDGET: {"model_id": "0"}, "text/html": '<img alt="a plot">', "image/png": "AAAA"}
    output = nbformat.v4.new_output("display_data", data, metadata=about)
    cell = nbformat.v4.new_code_cell("import kernelviz", outputs=[output])
    model = {"type": "notebook", "content": nbformat.v4.new_notebook(cells=[cell])}
    requests.put(url + "api/contents/saved.ipynb", json=model, headers=token).raise_for_status()
    saved = nbformat.read(folder / "saved.ipynb", as_version=4).cells[0].outputs[0].data
    assert saved["image/png"] == "AAAA"
    assert (WIDGET in saved) == has_widget


@pytest.mark.parametrize(
    ("before", "threads"),
    [
        ({}, None),
        ({"JUPYTERHUB_USER": "a"}, "1"),
        ({"JUPYTERHUB_USER": "a", "OMP_NUM_THREADS": "4"}, None),
    ],
)
def test_only_a_hub_with_no_limit_of_its_own_gets_one_thread(monkeypatch, before, threads):
    monkeypatch.setattr(os, "environ", dict(before))
    server.share_the_cores()
    assert os.environ.get("OPENBLAS_NUM_THREADS") == threads
