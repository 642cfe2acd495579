"""A matplotlib renderer that gives each artist as a piece of SVG that stands alone.

matplotlib's own `RendererSVG` writes one whole file, whose pieces share their clips, markers and
hatches, so that none can be replaced by itself.
"""

import base64
import html
import io
import math
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex, to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform
from matplotlib.typing import ColorType
from PIL import Image

from kernelviz.figures import style

FONTS = "DejaVu Sans,Verdana,sans-serif"  # text is laid out in the first; the second is as wide
ANCHORS = {"left": ("start", 0.0), "center": ("middle", 0.5), "right": ("end", 1.0)}
# What each of a path's vertices becomes, by its code. The points of a curve share one letter.
COMMANDS = {1: "M%g %g", 2: "L%g %g", 3: "Q%g %g %g %g", 4: "C%g %g %g %g %g %g", 79: "z"}
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# An <img> takes its colour scheme from the page around it.
DARK = "@media(prefers-color-scheme:dark){:root>g{filter:invert(.933) hue-rotate(180deg)}}"


def document(parts: Iterable[str], width: float, height: float) -> str:
    """A whole SVG file, which turns dark on a dark page."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        f'font-family="{FONTS}" style="white-space:pre"><style>{DARK}</style>'
        f"<g>{''.join(parts)}</g></svg>"
    )


@contextmanager
def any_letters() -> Iterator[None]:
    """Letters that matplotlib's font lacks are no fault: the browser sets them in another."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not sup")
        yield


def data_uri(kind: str, content: bytes) -> str:
    """An image, as an address that holds it."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


class Renderer(RendererBase):
    """Coordinates come in as matplotlib's pixels, with y upwards, and go out with y downwards."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height, self.dpi = width, height, style.DPI
        self._flip = Affine2D().scale(1, -1).translate(0, height)
        self._written: list[str] = []

    def markup(self, artist: Artist) -> str:
        """The artist as it now is."""
        self._written = []
        artist.draw(self)
        return "".join(self._written)

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: float) -> float:  # type: ignore[override]
        return points * self.dpi / 72

    def get_image_magnification(self) -> float:
        return 1.5

    def option_image_nocomposite(self) -> bool:
        return True

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: bool | str
    ) -> tuple[float, float, float]:
        return _measured(s, prop.copy(), bool(ismath))

    def draw_path(
        self,
        gc: GraphicsContextBase,
        path: Path,
        transform: Transform,
        rgbFace: ColorType | None = None,
    ) -> None:
        hatch = gc.get_hatch_path()
        line = rgbFace is None and hatch is None
        page = (-20, -20, self.width + 20, self.height + 20)
        cleaned = path.cleaned(
            transform + self._flip,
            remove_nans=True,
            clip=page if line else None,
            simplify=line and path.should_simplify,
            curves=True,
        )
        if outline := _outline(cleaned):
            markup = f'<path d="{outline}"{self._paint(gc, rgbFace)}/>'
            if hatch is not None:
                pattern, name = _defined("pattern", self._hatch(gc, hatch))
                markup += f'{pattern}<path d="{outline}" fill="{name}"/>'
            self._write(gc, markup)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: ColorType | None = None,
    ) -> None:
        places = (trans + self._flip).transform(path.vertices)
        places = places[(abs(places) < 10 * self.width).all(axis=1)]
        flipped = marker_trans + Affine2D().scale(1, -1)
        shape = f'd="{_outline(marker_path.cleaned(flipped, curves=True), 2)}"'
        shape += self._paint(gc, rgbFace)
        if len(places) < 3:
            each = (f'<path transform="translate({x:.1f} {y:.1f})" {shape}/>' for x, y in places)
            self._write(gc, "".join(each))
            return
        body = f'markerUnits="userSpaceOnUse" overflow="visible"><path {shape}/>'
        marker, name = _defined("marker", body)
        ends = f'marker-start="{name}" marker-mid="{name}" marker-end="{name}"'
        self._write(gc, f'{marker}<path d="{_polyline(places)}" fill="none" {ends}/>')

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: bool | str = False,
        mtext: Text | None = None,
    ) -> None:
        """Words stay text. A formula becomes outlines, since no other font would fit it."""
        if ismath:
            place = f"translate({x:.1f} {self.height - y:.1f})rotate({-angle:g})"
            fill = _colour("fill", gc.get_rgb())
            self._write(gc, f'<path transform="{place}" d="{_formula(s, prop.copy())}"{fill}/>')
            return
        align = mtext.get_horizontalalignment() if mtext and not angle else "center"
        along = ANCHORS[align][1] * self.get_text_width_height_descent(s, prop, False)[0]
        turn = math.radians(angle)
        x, y = x + along * math.cos(turn), y + along * math.sin(turn)
        self._write(gc, self._text(x, y, s, prop, gc.get_rgb(), align, angle))

    def draw_line_of_text(self, x: float, y: float, text: Text) -> None:
        """One upright line with its baseline at y, which the browser measures and aligns."""
        colour = to_rgba(text.get_color(), text.get_alpha())
        font, align = text.get_fontproperties(), text.get_horizontalalignment()
        self._written.append(self._text(x, y, text.get_text(), font, colour, align, 0))

    def draw_image(  # type: ignore[override]
        self, gc: GraphicsContextBase, x: float, y: float, im: np.ndarray
    ) -> None:
        height, width = np.divide(im.shape[:2], self.get_image_magnification())
        if im.size:
            image = Image.fromarray(im[::-1])
            self._write(gc, self._image(Bbox.from_bounds(x, y, width, height), image, "auto"))

    def draw_cells(self, box: Bbox, image: Image.Image) -> None:
        """Stretch an image over `box`, with sharp edges between its pixels if they are large."""
        large = 2 * min(image.width / box.width, image.height / box.height) < 1
        self._written.append(self._image(box, image, "pixelated" if large else "auto"))

    def draw_gouraud_triangles(  # type: ignore[override]
        self, gc: GraphicsContextBase, corners: np.ndarray, colours: np.ndarray, trans: Transform
    ) -> None:
        gc.set_linewidth(0)
        for triangle, colour in zip(corners, colours.mean(axis=1), strict=True):
            self.draw_path(gc, Path(triangle), trans, tuple(colour))

    def _image(self, box: Bbox, image: Image.Image, rendering: str) -> str:
        encoded = io.BytesIO()
        image.save(encoded, "png", compress_level=3)
        return (
            f'<image {self._place(box)} preserveAspectRatio="none" '
            f'style="image-rendering:{rendering}" href="{data_uri("png", encoded.getvalue())}"/>'
        )

    def _text(
        self,
        x: float,
        y: float,
        words: str,
        font: FontProperties,
        colour: ColorType,
        align: str,
        angle: float,
    ) -> str:
        y = self.height - y
        look = f'font-size="{self.points_to_pixels(font.get_size_in_points()):.1f}"'
        look += f' text-anchor="{ANCHORS[align][0]}"{_colour("fill", colour)}'
        for name, value in (("weight", font.get_weight()), ("style", font.get_style())):
            if value != "normal":
                look += f' font-{name}="{html.escape(str(value))}"'
        if font.get_family()[0] in ("monospace", "serif"):
            look += f' font-family="{font.get_family()[0]}"'
        if angle:
            look += f' transform="rotate({-angle:g} {x:.1f} {y:.1f})"'
        return f'<text x="{x:.1f}" y="{y:.1f}" {look}>{html.escape(NOT_XML.sub("", words))}</text>'

    def _paint(self, gc: GraphicsContextBase, face: ColorType | None) -> str:
        alpha = gc.get_alpha() if gc.get_forced_alpha() else None
        paint = ' fill="none"' if face is None else _colour("fill", to_rgba(face), alpha)
        if not gc.get_antialiased():
            paint += ' shape-rendering="crispEdges"'
        if not gc.get_linewidth() or not gc.get_rgb()[3]:
            return paint
        paint += _colour("stroke", gc.get_rgb())
        paint += f' stroke-width="{self.points_to_pixels(gc.get_linewidth()):.3g}"'
        paint += f' stroke-linejoin="{gc.get_joinstyle()}"'
        if (cap := gc.get_capstyle().replace("projecting", "square")) != "butt":
            paint += f' stroke-linecap="{cap}"'
        offset, dashes = gc.get_dashes()
        if dashes is not None:
            lengths = " ".join(f"{self.points_to_pixels(d):.3g}" for d in np.ravel(dashes))
            paint += f' stroke-dasharray="{lengths}"'
            paint += f' stroke-dashoffset="{self.points_to_pixels(offset):.3g}"' if offset else ""
        return paint

    def _hatch(self, gc: GraphicsContextBase, hatch: Path) -> str:
        side, colour = self.dpi, to_rgba(gc.get_hatch_color())
        tile = hatch.cleaned(Affine2D().scale(side, -side).translate(0, side), curves=True)
        width = self.points_to_pixels(gc.get_hatch_linewidth())
        return (
            f'patternUnits="userSpaceOnUse" width="{side}" height="{side}"><path '
            f'd="{_outline(tile)}" stroke-width="{width:.3g}" stroke-linecap="square"'
            f"{_colour('fill', colour)}{_colour('stroke', colour)}/>"
        )

    def _place(self, box: Bbox) -> str:
        x, y, width, height = self._bounds(box)
        return f'x="{x}" y="{y}" width="{width}" height="{height}"'

    def _bounds(self, box: Bbox) -> list[str]:
        left, bottom, right, top = box.extents
        return [f"{v:.1f}" for v in (left, self.height - top, right - left, top - bottom)]

    def _write(self, gc: GraphicsContextBase, markup: str) -> None:
        """Add `markup`, cut to whatever clips it."""
        if not markup:
            return
        path, transform = gc.get_clip_path()
        if path is not None and transform is not None:
            outline = _outline(cast(Path, path).cleaned(transform + self._flip, curves=True))
            clip, name = _defined("clipPath", f'><path d="{outline}"/>')
            markup = f'{clip}<g clip-path="{name}">{markup}</g>'
        if (box := gc.get_clip_rectangle()) is not None:
            window = " ".join(self._bounds(box))
            markup = f'<svg {self._place(box)} viewBox="{window}">{markup}</svg>'
        self._written.append(markup)


def _defined(tag: str, body: str) -> tuple[str, str]:
    """An element named after its content, and the reference to it."""
    name = f"k{zlib.crc32(body.encode()):x}"
    return f'<{tag} id="{name}" {body}</{tag}>', f"url('#{name}')"


def _colour(what: str, colour: ColorType, alpha: float | None = None) -> str:
    code, opacity = _code(colour, alpha)
    return f' {what}="{code}"' + (f' {what}-opacity="{opacity:.3g}"' if opacity < 1 else "")


@lru_cache(maxsize=256)
def _code(colour: ColorType, alpha: float | None) -> tuple[str, float]:
    return to_hex(colour), to_rgba(colour, alpha)[3]


def _polyline(points: np.ndarray) -> str:
    """Steps from point to point, which are shorter to write than places."""
    steps = np.diff((10 * points).round(), axis=0, prepend=0) / 10 + 0.0
    return ("m" + "%g %g " * len(steps))[:-1] % tuple(steps.ravel().tolist())


def _outline(path: Path, decimals: int = 1) -> str:
    """A cleaned path, as SVG's commands."""
    codes, points = np.asarray(path.codes)[:-1], np.asarray(path.vertices)[:-1]
    if len(codes) > 8 and (codes[1:] == Path.LINETO).all():
        return _polyline(points)
    template, listed, k = [], codes.tolist(), 0
    while k < len(listed):
        template.append(COMMANDS[listed[k]])
        k += listed[k] - 1 if listed[k] in (3, 4) else 1
    numbers = points[codes != Path.CLOSEPOLY].round(decimals) + 0.0
    return "".join(template) % tuple(numbers.ravel().tolist())


@lru_cache(maxsize=2048)
def _measured(text: str, font: FontProperties, ismath: bool) -> tuple[float, float, float]:
    with any_letters():
        width, height, descent = text_to_path.get_text_width_height_descent(text, font, ismath)
    return width * style.DPI / 72, height * style.DPI / 72, descent * style.DPI / 72


@lru_cache(maxsize=256)
def _formula(text: str, font: FontProperties) -> str:
    scale = font.get_size_in_points() * style.DPI / 72 / text_to_path.FONT_SCALE
    vertices, codes = text_to_path.get_text_path(font, text, ismath=True)
    if not len(vertices):
        return ""
    path = Path(vertices, codes)
    return _outline(path.cleaned(Affine2D().scale(scale, -scale), curves=True), 2)
