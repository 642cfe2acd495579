"""Plain text that changes at every move. matplotlib's own layout would take half of a redraw."""

import math
import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

ACROSS = {"left": 0.0, "center": 0.5, "right": 1.0}  # of the width, left of the anchor
DOWN = {"baseline": 0.0, "center": 0.3, "top": 0.76, "bottom": -0.24}  # to the baseline, in ems
FAR = 3 * " "  # wider than a margin
DIGITS = "0-9⁰¹²³⁴-⁹₀-₉"
PIECES = re.compile(f"[{DIGITS}]|[^{DIGITS}]+")


class Label(Text):
    """Takes the keywords of `ax.text`. A single upright line is put together from stored pieces."""

    def __init__(self, ax: Axes, x: float, y: float, **look: Any) -> None:
        plain: dict[str, Any] = {"parse_math": False, "in_layout": False, "clip_on": False}
        super().__init__(x, y, "", **plain | look)
        ax.add_artist(self)

    def show(self, text: str) -> None:
        self.set_text(text)
        self.stale = True  # it is going to move, even if it has not yet

    def draw(self, renderer: Any) -> None:
        in_pixels = hasattr(renderer, "buffer_rgba")  # Agg, or a stand-in for it
        if not (in_pixels and self.get_visible() and self._is_simple()):
            super().draw(renderer)
            return
        font, dpi = self.get_fontproperties().copy(), renderer.dpi  # a key must not change
        image = _line(self.get_text(), font, dpi, to_rgba(self.get_color(), self.get_alpha()))
        margin = _margin(font, dpi)
        x, y = self.get_transform().transform(self.get_position())
        x -= ACROSS[self.get_horizontalalignment()] * (image.shape[1] - 2 * margin)
        y -= DOWN[self.get_verticalalignment()] * font.get_size_in_points() * dpi / 72
        if math.isfinite(x + y):
            renderer.draw_image(renderer.new_gc(), round(x) - margin, round(y) - margin, image)

    def _is_simple(self) -> bool:
        text, boxed = self.get_text(), self.get_bbox_patch() or self.get_path_effects()
        unusual = boxed or self.get_rotation() or self.get_parse_math() or self.get_clip_on()
        one_line = bool(text.strip()) and "\n" not in text
        return one_line and not unusual and self.get_verticalalignment() in DOWN


class _Piece(NamedTuple):
    cover: np.ndarray  # of each pixel by ink, bottom row first, with a margin all round
    advance: int


def _margin(font: FontProperties, dpi: float) -> int:
    """The pixels that ink may reach to the left of a piece, to its right and below its baseline."""
    return math.ceil(0.6 * font.get_size_in_points() * dpi / 72)


@lru_cache(maxsize=512)
def _piece(text: str, font: FontProperties, dpi: float) -> _Piece:
    """It is set between two far bars, since matplotlib 3.10 places text by its ink."""
    ruler, margin = RendererAgg(1, 1, dpi), _margin(font, dpi)

    def width(line: str) -> float:
        return ruler.get_text_width_height_descent(line, font, False)[0]

    lead, advance = width(f"|{FAR}|") - width("|"), round(width(f"|{text}|") - width("||"))
    page = RendererAgg(advance + 2 * margin, 3 * margin, dpi)
    page.draw_text(page.new_gc(), margin - round(lead), 2 * margin, f"|{FAR}{text}{FAR}|", font, 0)
    return _Piece(np.asarray(page.buffer_rgba())[::-1, :, 3].copy(), advance)


@lru_cache(maxsize=64)
def _line(text: str, font: FontProperties, dpi: float, colour: tuple[float, ...]) -> np.ndarray:
    """RGBA bytes, bottom row first. Each digit, and each phrase between digits, is set once."""
    pieces, margin = [_piece(part, font, dpi) for part in PIECES.findall(text)], _margin(font, dpi)
    cover = np.zeros((3 * margin, sum(piece.advance for piece in pieces) + 2 * margin), np.uint8)
    x = 0
    for piece in pieces:
        place = cover[:, x : x + piece.cover.shape[1]]
        np.maximum(place, piece.cover, out=place)
        x += piece.advance
    return _inks(colour).take(cover, axis=0)


@lru_cache(maxsize=32)
def _inks(colour: tuple[float, ...]) -> np.ndarray:
    """The RGBA bytes of a colour, for each cover from 0 to 255."""
    inks = np.tile(np.multiply(colour, 255), (256, 1))
    inks[:, 3] = np.arange(256) * colour[3]
    return inks.round().astype(np.uint8)
