"""What a saved notebook keeps of an explorer: the picture last looked at, and no dead widget.

The notebook's own copy of an output cannot be changed without rebuilding its widgets. So a kernel
leaves each new picture in a folder of its server's, and the server puts it in as it saves.
"""

import base64
import html
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kernelviz.course.cells import WIDGET_VIEW, Notebook

FOLDER = "KERNELVIZ_STILLS"  # the variable by which a server names that folder to its kernels
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"


class Still(NamedTuple):
    """A picture, its alt text, and the position of the explorer that showed it."""

    svg: str
    alt: str
    about: dict[str, object]


def _path(widget: str) -> Path | None:
    folder = os.environ.get(FOLDER)
    return Path(folder, widget) if folder and widget.isalnum() else None


def remember(widget: str, still: Still | None) -> None:
    """In a kernel: this is what the widget now shows. None means what its output already holds."""
    if path := _path(widget):
        with suppress(OSError):  # the kernel may be on another machine
            if still is None:
                path.unlink()
            else:
                path.with_suffix(".new").write_text(json.dumps(still), "ascii")
                path.with_suffix(".new").replace(path)


def settle(nb: Notebook) -> None:
    """In a server: turn each explorer into its still, in place, and leave other widgets alone.

    A view outlives its kernel only as the message "model not found".
    """
    for cell in nb["cells"]:
        for output in cell.get("outputs", []):
            if "kernelviz" in output.get("metadata", {}) and WIDGET_VIEW in output["data"]:
                _recall(output, output["data"].pop(WIDGET_VIEW)["model_id"])
    saved = nb.get("metadata", {}).get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    ours = [id for id, w in saved.items() if "kernelviz" in w["state"].get("_dom_classes", ())]
    while ours:
        ours += re.findall(r'"IPY_MODEL_(\w+)"', json.dumps(saved.pop(ours.pop(), None)))


def _recall(output: dict[str, Any], widget: str) -> None:
    if not (path := _path(widget)):
        return
    try:
        still = Still(*json.loads(path.read_text("ascii")))
    except OSError:
        return
    data, source = output["data"], base64.b64encode(still.svg.encode()).decode()
    page = "".join(data["text/html"])
    for name, value in (("alt", still.alt), ("src", f"data:image/svg+xml;base64,{source}")):
        before, _, rest = page.partition(f' {name}="')
        page = f'{before} {name}="{html.escape(value)}{rest[rest.index(chr(34)) :]}'
    plain = f"<Explorer {still.about['explorer']}>"
    output["data"] = {"text/html": page, "image/svg+xml": still.svg, "text/plain": plain}
    output["metadata"] = {"image/svg+xml": {"alt": still.alt}, "kernelviz": still.about}
