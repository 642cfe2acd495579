"""Figures with alt text: how a lesson declares one, shows it in a notebook and saves it."""

import base64
import functools
import html
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from kernelviz.figures import style
from kernelviz.inputs import InputError

Arguments = ParamSpec("Arguments")
Update = Callable[[Any], str]  # shows a state, and returns the alt text

FORMATS = (".pdf", ".svg", ".png")
SHARP = 1.5  # pixels in a stored picture for each pixel on the page


@dataclass(frozen=True)
class Drawing:
    """A figure that can move: `build(figure)` lays it out and returns its `update(state)`."""

    build: Callable[[Figure], Update]
    height: int


def drawing(height: int = 340) -> Callable[[Callable[[Figure], Update]], Drawing]:
    """Declare an explorer's figure, `height` pixels tall."""
    if height > style.MAX_HEIGHT:
        raise InputError(f"height must be at most {style.MAX_HEIGHT}, to fit a slide.")
    return lambda build: Drawing(build, height)


def still(
    height: int = 320, width: int = style.WIDTH
) -> Callable[[Callable[Concatenate[Figure, Arguments], str]], Callable[Arguments, "Picture"]]:
    """Turn `draw(figure, ...) -> alt text` into a function `(...) -> Picture`."""

    def decorate(
        draw: Callable[Concatenate[Figure, Arguments], str],
    ) -> Callable[Arguments, Picture]:
        @functools.wraps(draw)
        def show(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
            with style.styled():
                figure = blank(height, width)
                return Picture(figure, draw(figure, *args, **kwargs), draw.__name__)

        return show

    return decorate


def blank(height: int, width: int = style.WIDTH) -> Figure:
    """An empty figure that pyplot does not know of, so that nothing keeps it alive."""
    figure = Figure((width / style.DPI, height / style.DPI), style.DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


class Picture:
    """A finished figure and its alt text. It shows itself as a cell's last line."""

    def __init__(self, figure: Figure, alt: str, name: str) -> None:
        if not isinstance(alt, str) or not alt.strip():
            raise TypeError(f"The figure {name} must return its alt text.")
        self.figure, self.alt, self.name = figure, alt, name

    def save(self, path: str | Path) -> None:
        """Write a PDF, SVG or PNG file, as the name's ending says."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"The name must end in {', '.join(FORMATS)}; got {path.name!r}.")
        if not path.parent.is_dir():
            raise InputError(f"The folder {str(path.parent)!r} does not exist.")
        with style.styled():
            self.figure.savefig(path, dpi=3 * style.DPI)

    def png(self, scale: float = SHARP) -> bytes:
        """A compact PNG for a notebook or a page to store."""
        return _compact(self._image(scale))

    def _image(self, scale: float) -> Image.Image:
        raw = io.BytesIO()
        with style.styled():
            self.figure.savefig(
                raw, format="png", dpi=scale * style.DPI, pil_kwargs={"compress_level": 0}
            )
        return Image.open(raw).convert("RGB")

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """HTML, the one form whose alt text viewers keep, and a PNG for those without HTML."""
        width, height = map(round, self.figure.bbox.size)
        data = {
            "text/html": img_tag(self.png(), self.alt, width, height),
            "image/png": base64.b64encode(self.png(1)).decode(),
            "text/plain": repr(self),
        }
        return data, {"image/png": {"alt": self.alt}}

    def __repr__(self) -> str:
        return f"<Picture {self.name}>"


def _compact(image: Image.Image) -> bytes:
    """256 colours, at under half the size of full colour."""
    encoded = io.BytesIO()
    indexed = image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    indexed.putpalette(_commonest(image, indexed))
    indexed.save(encoded, "png")
    return encoded.getvalue()


def _commonest(image: Image.Image, indexed: Image.Image) -> bytes:
    """For each index, the commonest colour that it stands for, so that flat areas keep theirs."""
    pixels = Image.merge("RGBA", [*image.split(), Image.fromarray(np.asarray(indexed))])
    counted: Any = pixels.getcolors(image.width * image.height)
    colours = {index: bytes(rgb) for _, (*rgb, index) in sorted(counted)}
    return b"".join(colours.get(index, bytes(3)) for index in range(256))


def img_tag(png: bytes, alt: str, width: int, height: int) -> str:
    """An image whose room on the page is known before it is decoded, so the page never jumps."""
    return (
        f'<img class="kernelviz-picture" alt="{html.escape(alt)}" width="{width}" decoding="sync" '
        f'style="display:block;max-width:100%;height:auto;aspect-ratio:{width}/{height}" '
        f'src="data:image/png;base64,{base64.b64encode(png).decode()}">'
    )
