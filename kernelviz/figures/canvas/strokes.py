"""What an artist asks of the renderer, kept so that it can be drawn again without its layout."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase


class _Recorder:
    """Stands in for a renderer: it answers questions as that would, and only notes each stroke."""

    def __init__(self, renderer: RendererBase) -> None:
        self._renderer = renderer
        self.strokes: list[Callable[[], None]] = []

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._renderer, name)
        return functools.partial(self._note, name) if name.startswith("draw_") else found

    def _note(self, name: str, gc: GraphicsContextBase, *args: Any, **kw: Any) -> None:
        kept = self._renderer.new_gc()
        kept.copy_properties(gc)
        stroke = functools.partial(getattr(self._renderer, name), kept, *args, **kw)
        self.strokes.append(_Remembered(stroke, self._renderer) if name == "draw_text" else stroke)


class _Remembered:
    """A slow stroke. Over the same pixels as last time its outcome is the same, and is copied."""

    def __init__(self, stroke: Callable[[], None], renderer: Any) -> None:
        renderer.clear()
        stroke()
        pixels = np.asarray(renderer.buffer_rgba())
        self._stroke, self._pixels = stroke, pixels[inked(pixels[..., 3])]
        self._before: bytes | None = None
        self._after = self._pixels

    def __call__(self) -> None:
        before = self._pixels.tobytes()
        if before == self._before:
            self._pixels[...] = self._after
        else:
            self._stroke()
            self._before, self._after = before, self._pixels.copy()


def inked(alpha: np.ndarray) -> tuple[slice, slice]:
    """The smallest box that holds every nonzero entry, as its rows and its columns."""
    rows = np.flatnonzero(alpha.any(axis=1))
    if not len(rows):
        return np.s_[0:0, 0:0]
    columns = np.flatnonzero(alpha[rows].any(axis=0))
    return np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def strokes(artist: Artist, renderer: RendererBase) -> list[Callable[[], None]]:
    """Calls that together draw `artist` as it now is. Finding them spoils the renderer's pixels."""
    recorder: Any = _Recorder(renderer)
    artist.draw(recorder)
    return recorder.strokes
