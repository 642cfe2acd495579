"""ipywidgets' sliders, list and file button, without their traps."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

MOST_UPLOADED = 100_000_000  # bytes


def browser_file(*names: str) -> str:
    """The text of files in the folder `browser`, one after another."""
    return "\n".join((Path(__file__).with_name("browser") / n).read_text("utf-8") for n in names)


class _LimitsFirst(ipywidgets.Widget):
    """The browser applies a message key by key, and cuts a value down to the limits that it has.

    ipywidgets sends the keys in the order of a set, which differs from kernel to kernel.
    """

    def get_state(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        state = super().get_state(*args, **kwargs)
        return {key: state[key] for key in sorted(state, key=("value", "index").__contains__)}


class IntSlider(_LimitsFirst, ipywidgets.IntSlider):
    pass


class FloatSlider(_LimitsFirst, ipywidgets.FloatSlider):
    pass


class FloatLogSlider(_LimitsFirst, ipywidgets.FloatLogSlider):
    pass


class SelectionSlider(_LimitsFirst, ipywidgets.SelectionSlider):
    pass


class Dropdown(_LimitsFirst, ipywidgets.Dropdown):
    pass


class FileButton(anywidget.AnyWidget):
    """Sends a file in pieces: a Jupyter server drops the connection at a message of 10 MB."""

    _esm = browser_file("upload.js")
    description = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int(MOST_UPLOADED).tag(sync=True)
    received: Callable[[tuple[str, bytes]], None]

    def __init__(self, description: str) -> None:
        super().__init__(description=description)
        self._content = bytearray()
        self.on_msg(self._piece)

    def _piece(self, _: object, piece: dict[str, Any], buffers: list[memoryview]) -> None:
        del self._content[piece["start"] :]
        self._content += b"".join(buffers)
        self.send({"have": len(self._content)})
        if len(self._content) == piece["size"]:
            content, self._content = bytes(self._content), bytearray()
            self.received((piece["name"], content))
