"""Figures with alt text: how a lesson declares one, shows it in a notebook and saves it."""

import base64
import functools
import html
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Concatenate, Generic, ParamSpec

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from kernelviz.figures import style
from kernelviz.figures.canvas import svg
from kernelviz.figures.canvas.state import S
from kernelviz.inputs import InputError, as_positive
from kernelviz.saving import save

Arguments = ParamSpec("Arguments")
Update = Callable[[S], str]  # shows a state, and returns the alt text

FORMATS = (".pdf", ".svg", ".png")
SMALLEST = 2 / 3  # of its size on a screen, to which a saved figure's type shrinks: 8 points
INCHES = (2, 40)  # the widths at which a figure can be saved


@dataclass(frozen=True)
class Drawing(Generic[S]):
    """A figure that can move: `build(figure)` lays it out and returns its `update(state)`."""

    build: Callable[[Figure], Update[S]]
    height: int

    def picture(self, state: S) -> "Picture":
        """A still of one state."""
        return Picture(lambda figure: self.build(figure)(state), self.build.__name__, self.height)


def drawing(height: int = 340) -> Callable[[Callable[[Figure], Update[S]]], Drawing[S]]:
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
            return Picture(lambda f: draw(f, *args, **kwargs), draw.__name__, height, width)

        return show

    return decorate


def blank(height: float, width: float = style.WIDTH) -> Figure:
    """An empty figure that pyplot does not know of, so that nothing keeps it alive."""
    figure = Figure((width / style.DPI, height / style.DPI), style.DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure


def lay_out(figure: Figure) -> None:
    """Place the panels, once and for all."""
    with svg.any_letters():
        figure.draw_without_rendering()
    figure.set_layout_engine("none")


def require_alt(alt: object, name: str) -> str:
    """What a figure returned, which must be its alt text."""
    if not isinstance(alt, str) or not alt.strip():
        raise TypeError(f"The figure {name} must return its alt text.")
    return alt


class Picture:
    """A finished figure and its alt text. It shows itself as a cell's last line."""

    def __init__(
        self, draw: Callable[[Figure], str], name: str, height: int, width: int = style.WIDTH
    ) -> None:
        self._draw, self.name, self.height, self.width = draw, name, height, width
        with style.styled():
            self.figure = blank(height, width)
            self.alt = require_alt(draw(self.figure), name)

    def save(self, path: str | Path, width: float | None = None) -> None:
        """Write a PDF, SVG or PNG file, as the name's ending says.

        With `width`, in inches, it is laid out again for that width. The type is then in
        proportion, but never under 8 points.
        """
        path = Path(path).expanduser()
        if path.suffix.lower() not in FORMATS:
            raise InputError(f"The name must end in {', '.join(FORMATS)}; got {path.name!r}.")
        if not path.parent.is_dir():
            raise InputError(f"The folder {str(path.parent)!r} does not exist.")
        if width is None:
            with style.styled():
                _write(self.figure, path)
            return
        if not INCHES[0] <= as_positive(width, "width") <= INCHES[1]:
            raise InputError(f"width is in inches, from {INCHES[0]} to {INCHES[1]}; got {width}.")
        scale = max(width * style.DPI / self.width, SMALLEST)
        with style.styled(scale):
            figure = blank(scale * self.height, width * style.DPI)
            self._draw(figure)
            _write(figure, path)

    def svg(self) -> str:
        """The picture as a page shows it: sharp at any size, and dark on a dark page."""
        with style.styled():
            if self.figure.get_constrained_layout():
                lay_out(self.figure)
            parts = [svg.Renderer(self.width, self.height).markup(self.figure)]
        return svg.document(parts, self.width, self.height)

    def png(self, scale: float = 1.5) -> bytes:
        """A compact PNG, with `scale` pixels for each of the page's."""
        return png(self.figure, scale)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        tag = img_tag(self.svg(), self.alt, self.width, self.height)
        return stored(tag, self.figure, self.alt, repr(self))

    def __repr__(self) -> str:
        return f"<Picture {self.name}>"


def stored(
    page: str, figure: Figure, alt: str, text: str
) -> tuple[dict[str, str], dict[str, object]]:
    """An output: HTML, the one form whose alt text viewers keep, and a PNG for those without."""
    encoded = base64.b64encode(png(figure, 1)).decode()
    return {"text/html": page, "image/png": encoded, "text/plain": text}, {
        "image/png": {"alt": alt}
    }


def png(figure: Figure, scale: float) -> bytes:
    """A compact PNG of any figure."""
    raw = io.BytesIO()
    with style.styled(), svg.any_letters():
        figure.savefig(raw, format="png", dpi=scale * style.DPI, pil_kwargs={"compress_level": 0})
    FigureCanvasAgg(figure)  # in place of one that holds all those pixels
    return _compact(Image.open(raw).convert("RGB"))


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
    kinds, counts = np.unique(np.asarray(pixels).view(np.uint32), return_counts=True)
    rising = kinds[counts.argsort()].view(np.uint8).reshape(-1, 4).tolist()
    colours = {index: bytes(rgb) for *rgb, index in rising}
    return b"".join(colours.get(index, bytes(3)) for index in range(256))


def img_tag(image: str | bytes, alt: str, width: int, height: int) -> str:
    """An SVG's text or a PNG's bytes, with its room on the page known before it is decoded."""
    kind, content = ("png", image) if isinstance(image, bytes) else ("svg+xml", image.encode())
    return (
        f'<img class="kernelviz-picture" alt="{html.escape(alt)}" '
        f'width="{min(100, round(100 * width / style.WIDTH))}%" '
        f'style="display:block;height:auto;aspect-ratio:{width}/{height};max-height:85vh;'
        f'object-fit:contain" src="{svg.data_uri(kind, content)}">'
    )


def _write(figure: Figure, path: Path) -> None:
    content = io.BytesIO()
    figure.savefig(content, format=path.suffix[1:].lower(), dpi=3 * style.DPI)
    save(path, content.getvalue())
