"""Running a lesson ready for a commit, and nbval's comparison with what was committed."""

import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from kernelviz.course import refresh
from kernelviz.course.cells import WIDGET_VIEW
from tests import ROOT


def write(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def test_a_refreshed_notebook_has_outputs_and_no_widgets(tmp_path):
    cell = new_code_cell("import ipywidgets\nprint(6 * 7)\nipywidgets.IntSlider()")
    path = write(tmp_path / "a.ipynb", cell)
    assert refresh.main([str(path)]) == 0
    nb = nbformat.read(path, 4)
    printed, slider = nb.cells[0].outputs
    assert printed.text == "42\n" and WIDGET_VIEW not in slider.data
    assert nb.metadata == refresh.METADATA


@pytest.mark.parametrize("code", ["1 / 0", "import warnings; warnings.warn('careful')"])
def test_an_error_or_a_warning_leaves_the_file_as_it_was(tmp_path, capsys, code):
    path = write(tmp_path / "a.ipynb", new_code_cell(code))
    before = path.read_bytes()
    assert refresh.main([str(path)]) == 1
    assert path.read_bytes() == before and code in capsys.readouterr().err


def test_slow_work_leaves_no_progress_bar(tmp_path, monkeypatch):
    monkeypatch.delenv("KERNELVIZ_NO_PROGRESS")
    code = (
        "import itertools, types\n"
        "from kernelviz.numerics.linalg import blocks\n"
        "blocks.time = types.SimpleNamespace(monotonic=itertools.count(0, 60).__next__)\n"
        "print(sum(blocks.progress(range(4), 4, 'A minute each')))"
    )
    path = write(tmp_path / "a.ipynb", new_code_cell(code))
    assert refresh.main([str(path)]) == 0
    assert [output.get("text") for output in nbformat.read(path, 4).cells[0].outputs] == ["6\n"]


def saved(count, text, picture):
    """A cell that shows 42 and the picture AAAA, saved with `text` and `picture` as its output."""

    def bundle(text, picture):
        return {"text/html": f'<img alt="{text}" src="data:image/png;base64,{picture}">'}

    code = f"display({bundle(42, 'AAAA')}, raw=True)"
    output = new_output("display_data", bundle(text, picture))
    return new_code_cell(code, execution_count=count, outputs=[output])


def test_nbval_notices_a_changed_number_and_ignores_changed_pixels(tmp_path):
    printed = new_code_cell(
        "print(42)", execution_count=4, outputs=[new_output("stream", text="43\n")]
    )
    cells = saved(1, 42, "AAAA"), saved(2, 42, "BBBB"), saved(3, 43, "AAAA"), printed
    path, root = write(tmp_path / "a.ipynb", *cells), ROOT
    command = [sys.executable, "-m", "pytest", "-q", "-c", "pyproject.toml", "-pno:cacheprovider"]
    run = subprocess.run([*command, path], cwd=root, capture_output=True, encoding="utf-8")
    assert run.stdout.startswith("..FF"), run.stdout
