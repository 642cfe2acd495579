"""Sphinx extension: make each lesson fit to be read without a kernel."""

import json
import re

from sphinx.application import Sphinx

from kernelviz.course import cells
from kernelviz.course.cells import Cell, source, tags

NUMBER = re.compile(r"\b(Predict|Exercise) \d+")


def label_folds(lesson: list[Cell]) -> None:
    """Say of each reply, hint and solution what it is and whose, for pdf.py to move it."""
    owner = ""
    for cell in lesson:
        if {"prediction", "exercise"} & set(tags(cell)) and (named := NUMBER.search(source(cell))):
            owner = named[0]
        for role in {"prediction", *cells.FOLDS} & set(tags(cell)):
            labelled = f'<details data-role="{role}" data-of="{owner}">'
            cell["source"] = source(cell).replace("<details>", labelled)


def on_source_read(app: Sphinx, page: str, text: list[str]) -> None:
    if page.startswith("notebooks/"):
        notebook = json.loads(text[0])
        notebook["cells"] = [cell for cell in notebook["cells"] if "tally" not in tags(cell)]
        for cell in cells.tagged(notebook, "attempt"):
            cell["outputs"] = []
        label_folds(notebook["cells"])
        text[0] = json.dumps(notebook)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", on_source_read)
    return {"parallel_read_safe": True}
