"""A figure that stays alive between states, and redraws only what moves.

matplotlib marks an artist as stale when it is changed. Whatever an update has ever made stale is
taken to move; the rest is drawn once and kept as a background.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.legend import Legend
from matplotlib.spines import Spine

from kernelviz.figures import style
from kernelviz.figures.canvas import png
from kernelviz.figures.canvas.picture import Drawing, Picture, blank
from kernelviz.figures.canvas.strokes import strokes


class Canvas:
    """A `Drawing`, built once. `show(state)` leaves the same pixels as a full draw would."""

    def __init__(self, drawing: Drawing, state: Any) -> None:
        self.name = drawing.build.__name__
        with style.styled():
            self.figure = blank(drawing.height)
            self._agg: Any = self.figure.canvas
            self._update = drawing.build(self.figure)
            self._built = set(_artists(self.figure))
            self._moving: set[Artist] = set()
            self._watched = [(part, artist) for artist in self._built for part in _parts(artist)]
            self._in_order = list(self._built)
            self._scene: object = None
            self._settle()
            self._apply(state)
            self.figure.draw_without_rendering()
            self.figure.set_layout_engine("none")
            self._paint()

    def show(self, state: Any) -> None:
        """Bring the pixels and the alt text up to `state`."""
        with style.styled():
            self._apply(state)
            self._paint()

    @property
    def pixels(self) -> np.ndarray:
        """The present picture as RGBA bytes, height × width × 4."""
        return np.asarray(self._renderer.buffer_rgba())

    def png(self) -> bytes:
        """The present picture, losslessly."""
        return png.encode(self.pixels)

    def picture(self) -> Picture:
        """The present picture, to store or to save."""
        return Picture(self.figure, self.alt, self.name)

    def _apply(self, state: Any) -> None:
        self._remove_added()
        self._settle()
        try:
            self.alt = self._update(state)
        finally:  # one that fails may have added artists too
            self._in_order = list(_artists(self.figure))
        self._moving |= {artist for part, artist in self._watched if part.stale}

    def _remove_added(self) -> None:
        """What the last update added, such as a contour, lasts for one state."""
        for artist in self._in_order:
            if artist not in self._built:
                artist.remove()
        for axes in self.figure.axes:
            axes.containers.clear()

    def _settle(self) -> None:
        for part, _ in self._watched:
            part.stale = False

    def _paint(self) -> None:
        artists = self._in_order
        live = self._moving.union(a for a in artists if a not in self._built)
        if self._describe(artists) != self._scene:
            self._draw_background(artists, live)
            self._scene = self._describe(artists)
        self._renderer.restore_region(self._background)
        for artist in artists:
            if artist in live:
                artist.draw(self._renderer)
            for stroke in self._covering.get(artist, ()):
                stroke()

    def _describe(self, artists: list[Artist]) -> object:
        """All that the background depends on."""
        added = {(a.axes, a.get_zorder()) for a in artists if a not in self._built}
        return len(self._moving), added, [_frame(axes) for axes in self.figure.axes]

    def _draw_background(self, artists: list[Artist], live: set[Artist]) -> None:
        self._agg.draw()
        self._renderer = self._agg.get_renderer()
        covering = _covering(artists, live, self._renderer)
        self._covering = {artist: strokes(artist, self._renderer) for artist in covering}
        hidden = [artist for artist in live | covering if artist.get_visible()]
        for artist in hidden:
            artist.set_visible(False)
        self._agg.draw()
        for artist in hidden:
            artist.set_visible(True)
        self._background = self._renderer.copy_from_bbox(self.figure.bbox)


def _artists(figure: Figure | SubFigure) -> Iterator[Artist]:
    """Everything on a figure, in the order in which matplotlib draws it."""
    for child in sorted(figure.get_children(), key=Artist.get_zorder):
        if isinstance(child, SubFigure):
            yield from _artists(child)
        elif isinstance(child, Axes):
            yield from sorted(_drawn_children(child), key=Artist.get_zorder)
        elif child is not figure.patch:
            yield child


def _drawn_children(axes: Axes) -> list[Artist]:
    skipped = () if axes.axison else (Axis, Spine)
    return [a for a in axes.get_children() if a is not axes.patch and not isinstance(a, skipped)]


def _parts(artist: Artist) -> list[Artist]:
    """The artists whose change makes this one move. Changes to a frame are seen by `_frame`."""
    if isinstance(artist, Legend):
        return artist.findobj()
    return [] if isinstance(artist, Axis | Spine) else [artist]


def _frame(axes: Axes) -> list[object]:
    """The limits, ticks and labels of one panel."""
    return [axes.viewLim.bounds, axes.axison] + [
        (axis.get_scale(), axis.get_label_text(), axis.major.locator, axis.major.formatter)
        for axis in (axes.xaxis, axes.yaxis)
    ]


def _covering(artists: list[Artist], live: set[Artist], renderer: Any) -> set[Artist]:
    """The fixed artists that lie over a panel in which something moves beneath them."""
    busy, covering = {}, set()
    for artist in artists:
        if artist in live:
            if artist.axes is not None:
                busy[artist.axes] = artist.axes.bbox
        elif artist.get_visible() and busy:
            box = artist.get_tightbbox(renderer)
            if box is None or any(box.padded(2).overlaps(panel) for panel in busy.values()):
                covering.add(artist)
    return covering
