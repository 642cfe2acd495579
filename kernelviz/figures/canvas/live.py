"""A figure that stays alive between states, and redraws only what moves.

The picture is a list of parts, one piece of SVG for each artist. matplotlib marks an artist as
stale when it is changed; the others keep the part that they had.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Generic, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.spines import Spine

from kernelviz.figures import style
from kernelviz.figures.canvas.picture import Drawing, blank, lay_out, require_alt
from kernelviz.figures.canvas.state import S
from kernelviz.figures.canvas.svg import Renderer


class _Part(NamedTuple):
    markup: str
    frame: object  # of its panel, when it was drawn
    watched: list[Artist]  # a change to any of these outdates it


class Canvas(Generic[S]):
    """A `Drawing`, built once and laid out for its first state."""

    def __init__(self, drawing: Drawing[S], state: S) -> None:
        self._name = drawing.build.__name__
        self._parts: dict[Artist, _Part] = {}
        self._frames: dict[Axes, object] = {}
        self._listed: dict[Artist, object] = {}
        with style.styled():
            self.figure = blank(drawing.height)
            self._renderer = Renderer(*self.figure.bbox.size)
            self._update = drawing.build(self.figure)
            self._built = set(self.figure.findobj())
            self.show(state)
            lay_out(self.figure)
        self._listed = {}

    def show(self, state: S) -> None:
        """Bring the artists and the alt text up to `state`."""
        with style.styled():
            self._remove_added()
            self._listed = {}
            self.alt = require_alt(self._update(state), self._name)

    def parts(self, afresh: bool = False) -> list[str]:
        """The present picture, from back to front. `afresh` trusts nothing drawn before."""
        if afresh:
            self._parts, self._frames, self._listed = {}, {}, {}
        with style.styled():
            drawn = {a: self._part(a, frame) for a, frame in self.artists().items()}
        self._parts = drawn
        for part in drawn.values():
            for artist in part.watched:
                artist.stale = False
        return [part.markup for part in drawn.values()]

    def artists(self) -> dict[Artist, object]:
        """All that lies directly on a panel, with the frame of that panel."""
        self._listed = self._listed or dict(self._layers(self.figure))
        return self._listed

    def _part(self, artist: Artist, frame: object) -> _Part:
        kept = self._parts.get(artist)
        if kept and kept.frame == frame and not any(a.stale for a in kept.watched):
            return kept
        return _Part(self._renderer.markup(artist), frame, artist.findobj())

    def _remove_added(self) -> None:
        """What the last update added, such as a contour, lasts for one state."""
        for artist in self.artists():
            if artist not in self._built:
                with suppress(NotImplementedError):  # the new frame of a panel that was cleared
                    artist.remove()
        for axes in self.figure.axes:
            axes.containers.clear()

    def _layers(
        self, holder: Figure | SubFigure | Axes, frame: object = None
    ) -> Iterator[tuple[Artist, object]]:
        """Each artist in the order in which matplotlib draws it, with the frame of its panel."""
        if not holder.get_visible():
            return
        children = [child for child in holder.get_children() if child is not holder.patch]
        if isinstance(holder, Axes):
            frame = self._frame(holder, frame)
            framed = holder.axison and holder.get_frame_on()
            hidden = (*(() if holder.axison else (Axis,)), *(() if framed else (Spine,)))
            children = [child for child in children if not isinstance(child, hidden)]
        if not isinstance(holder, Axes) or framed:
            yield holder.patch, frame
        for child in sorted(children, key=Artist.get_zorder):
            if type(child) in (Axes, SubFigure) and child in self._built:
                yield from self._layers(child, frame)  # type: ignore[arg-type]
            else:
                yield child, frame

    def _frame(self, axes: Axes, outer: object) -> object:
        """All that places a panel's artists. When it changes, fit the panel to its aspect."""

        def described() -> object:
            scales = axes.get_xscale(), axes.get_yscale(), axes.get_aspect(), axes.get_box_aspect()
            return (
                outer,
                axes.viewLim.get_points().tolist(),
                axes.bbox.get_points().tolist(),
                scales,
            )

        if self._frames.get(axes) != described():
            locator = axes.get_axes_locator()
            axes.apply_aspect(None if locator is None else locator(axes, self._renderer))
            self._frames[axes] = described()
        return self._frames[axes]
