"""Sphinx extension: make each lesson fit to be read without a kernel."""

import base64
import hashlib
import json
import re
from fnmatch import fnmatch
from importlib.resources import files
from inspect import signature
from pathlib import Path

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger
from stored import Asked, Stored, opened

from kernelviz.course import cells
from kernelviz.course.cells import Cell, Notebook, source, tags
from kernelviz.course.edition import make_student_edition
from kernelviz.explorers import catalogue
from kernelviz.figures.canvas.picture import img_tag

NUMBER = re.compile(r"\b(Predict|Exercise) \d+")
SVG = re.compile(r'src="data:image/svg\+xml;base64,([^"]*)"')
COVER = {"explorer": "overview.side_by_side", "values": {}, "tasks": []}
NOTE = (
    '<p class="no-kernel"><b role="status"></b> Computed in advance: press a round button, then '
    'move one control. Rings to drag and points to click are in <a href="../docs/install.html">the '
    "notebook</a>.</p>"
)


def label_folds(lesson: list[Cell]) -> None:
    """Say of each reply, hint and solution what it is and whose, for pdf.py to move it."""
    owner = ""
    for cell in lesson:
        if {"prediction", "exercise"} & set(tags(cell)) and (named := NUMBER.search(source(cell))):
            owner = named[0]
        for role in {"prediction", *cells.FOLDS} & set(tags(cell)):
            labelled = f'<details data-role="{role}" data-of="{owner}">'
            cell["source"] = source(cell).replace("<details>", labelled)


def blank_attempts(notebook: Notebook) -> None:
    """Leave out the tally, and any answers that a lecturer has saved. The solutions stay."""
    solutions = {exercise.task["id"]: exercise.solution for exercise in cells.exercises(notebook)}
    make_student_edition(notebook)
    for exercise in cells.exercises(notebook):
        last = exercise.hint or exercise.attempt or exercise.task
        if solution := solutions[exercise.task["id"]]:
            notebook["cells"].insert(notebook["cells"].index(last) + 1, solution)
    notebook["cells"] = [cell for cell in notebook["cells"] if "tally" not in tags(cell)]


def explorers_of(lesson: list[Cell]) -> list[tuple[dict, Asked]]:
    """Each output that shows an explorer, with what the predictions below it ask."""
    found, code = [], ""
    for cell in lesson:
        if cell["cell_type"] == "code" and "attempt" not in tags(cell):
            code += source(cell) + "\n"
        for output in cell.get("outputs", []):
            if about := output.get("metadata", {}).get("kernelviz"):
                if signature(catalogue()[about["explorer"]]).parameters:
                    about["code"] = code
                found.append((output, Asked()))
        if route := cell["metadata"].get("kernelviz", {}).get("route"):
            found[-1][1].routes[f"Follow {NUMBER.search(source(cell))[0]}"] = route
        if found and "prediction" in tags(cell):
            numbers = re.findall(r"-?\d+(?:\.\d+)?", NUMBER.sub("", source(cell)))
            found[-1][1].numbers.update(map(float, numbers))
    return found


def in_files(html: str, site: Path) -> str:
    """Move the pictures to files, which load when the reader scrolls near them."""

    def moved(match: re.Match[str]) -> str:
        svg = base64.b64decode(match[1])
        path = f"_figures/{hashlib.sha256(svg).hexdigest()[:16]}.svg"
        (site / "_figures").mkdir(exist_ok=True)
        (site / path).write_bytes(svg)
        return f'loading="lazy" src="../{path}"'

    return SVG.sub(moved, html)


def explorer_html(app: Sphinx, page: str, name: str, still: str, about: dict, asked: Asked) -> str:
    """The still picture, under controls if this page is one of those that get them."""
    picture = BeautifulSoup(still, "html.parser").img
    if not fnmatch(Path(page).name, app.config.pages_with_controls):
        return f"<div>{picture}</div>"  # MyST would take a bare <img> for a file of the source
    stored = Stored(about, asked)
    if stored.alt != picture["alt"]:
        stale = f"{about['explorer']} is not as the notebook shows it: run `make notebooks`"
        getLogger(__name__).warning(stale, location=page)
    return f'<div class="explorer">{stored.write(app.outdir, name)}{picture}{NOTE}</div>'


def cover(app: Sphinx, page: str) -> str:
    scene = opened(COVER).scene()
    still = img_tag(scene.svg(), scene.alt, *scene.size)
    return in_files(explorer_html(app, page, "cover", still, COVER, Asked()), app.outdir)


def lesson(app: Sphinx, page: str, notebook: Notebook) -> Notebook:
    blank_attempts(notebook)
    label_folds(notebook["cells"])
    for number, (output, asked) in enumerate(explorers_of(notebook["cells"])):
        name, about = f"{Path(page).name[:2]}-{number}", output["metadata"]["kernelviz"]
        still = "".join(output["data"]["text/html"])
        output["data"]["text/html"] = explorer_html(app, page, name, still, about, asked)
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if html := output.get("data", {}).get("text/html"):
                output["data"] = {"text/html": in_files("".join(html), app.outdir)}
    return notebook


def on_source_read(app: Sphinx, page: str, text: list[str]) -> None:
    if page == app.config.root_doc:
        text[0] = text[0].replace("<!-- cover -->", cover(app, page))
    elif page.startswith("notebooks/"):
        text[0] = json.dumps(lesson(app, page, json.loads(text[0])))


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("pages_with_controls", "*", "env")
    view = files("kernelviz.explorers.machinery") / "browser"
    app.config.html_static_path += [str(view / "screen.js"), str(view / "screen.css")]
    app.add_css_file("screen.css")
    for script in ("screen.js", "stored.js"):
        app.add_js_file(script, loading_method="defer")
    app.connect("source-read", on_source_read)
    return {"parallel_read_safe": True}
