"""Plain text that changes at every move. matplotlib's own layout would take half of a redraw."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text

from kernelviz.figures.canvas.svg import Renderer

DOWN = {"baseline": 0.0, "center": 0.3, "top": 0.76, "bottom": -0.24}  # to the baseline, in ems


class Label(Text):
    """Takes the keywords of `ax.text`. A single upright line is left to the browser to set."""

    def __init__(self, ax: Axes, x: float, y: float, **look: Any) -> None:
        plain: dict[str, Any] = {"parse_math": False, "in_layout": False, "clip_on": False}
        super().__init__(x, y, "", **plain | look)
        ax.add_artist(self)

    def show(self, text: str) -> None:
        self.set_text(text)

    def draw(self, renderer: RendererBase) -> None:
        if not (isinstance(renderer, Renderer) and self.get_visible() and self._is_simple()):
            super().draw(renderer)
            return
        x, y = self.get_transform().transform(self.get_position())
        em = renderer.points_to_pixels(self.get_fontproperties().get_size_in_points())
        if math.isfinite(x + y):
            renderer.draw_line_of_text(x, y - DOWN[self.get_verticalalignment()] * em, self)

    def _is_simple(self) -> bool:
        text, boxed = self.get_text(), self.get_bbox_patch() or self.get_path_effects()
        unusual = boxed or self.get_rotation() or self.get_parse_math() or self.get_clip_on()
        one_line = bool(text.strip()) and "\n" not in text
        return one_line and not unusual and self.get_verticalalignment() in DOWN
