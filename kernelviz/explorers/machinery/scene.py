"""All that a browser needs to show one state, and how scenes are sent without repeating a part."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from kernelviz.explorers.machinery.controls import Control, Picks
from kernelviz.figures.canvas import svg
from kernelviz.figures.canvas.live import Canvas
from kernelviz.figures.pieces.touch import Handle, Pickable, Pointable, Touchable
from kernelviz.inputs import InputError

Json = dict[str, object]


class Scene(NamedTuple):
    """`parts` are pieces of SVG, from back to front. Each of `touches` is a JSON object."""

    size: tuple[float, float]
    parts: list[str]
    touches: list[str]
    alt: str
    error: str = ""  # a scene that could not be made has this, and nothing else

    @classmethod
    def of_error(cls, error: Exception) -> "Scene":
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return cls((0, 0), [], [], "", kind + str(error))

    def svg(self) -> str:
        """The picture as one file."""
        return svg.document(self.parts, *self.size)


class Packer:
    """Writes scenes for one `Unpacker` of screen.js: each part once, and after that its number."""

    def __init__(self) -> None:
        self.numbers: dict[bytes, int] = {}
        self._last: dict[str, int] = {}

    def pack(self, scene: Scene) -> Json:
        """The scene, with the parts that no earlier one had under "new"."""
        new, numbers = {}, {}
        for text in (*scene.parts, *scene.touches):
            if (number := self._last.get(text)) is None:
                digest = hashlib.sha1(text.encode(), usedforsecurity=False).digest()
                if digest not in self.numbers:
                    new[self.numbers.setdefault(digest, len(self.numbers))] = text
                number = self.numbers[digest]
            numbers[text] = number
        self._last = numbers
        parts, touches = ([numbers[t] for t in texts] for texts in (scene.parts, scene.touches))
        return scene._asdict() | {"parts": parts, "touches": touches, "new": new}


def scene_of(
    canvas: Canvas, controls: Mapping[str, Control], values: Mapping[str, object], afresh: bool
) -> Scene:
    """What `canvas` now shows, for these values of its controls."""
    parts, (width, height) = canvas.parts(afresh), map(float, canvas.figure.bbox.size)
    touches = [
        json.dumps(touch | {"id": k, "box": _box(artist, height)}, separators=(",", ":"))
        for k, artist in enumerate(touchables(canvas))
        if artist.get_visible() and (touch := _touch(artist, controls, values, height))
    ]
    return Scene((width, height), parts, touches, canvas.alt)


def touchables(canvas: Canvas) -> Iterator[Touchable]:
    """In the order of their ids."""
    return (artist for artist in canvas.artists() if isinstance(artist, Touchable))


def on_page(pixels: np.ndarray, height: float) -> list[list[float]]:
    """matplotlib's pixels as the browser's, with y downwards. What is nowhere goes far away."""
    flipped = np.reshape(pixels, (-1, 2)) * [1, -1] + [0, height]
    return np.nan_to_num(flipped, nan=-1e4).clip(-1e4, 1e4).round(1).tolist()


def _box(artist: Touchable, height: float) -> list[float]:
    (left, bottom), (right, top) = on_page(artist.ax.bbox.get_points(), height)
    return [left, top, right, bottom]


def _touch(
    artist: Touchable, controls: Mapping[str, Control], values: Mapping[str, object], height: float
) -> Json | None:
    if isinstance(artist, Handle):
        return _handle(artist, controls, values, height)
    if isinstance(artist, Pickable):
        if not isinstance(controls.get(artist.control), Picks):
            raise InputError(f"{artist.label!r} needs a Picks control named {artist.control!r}.")
        places = on_page(artist.ax.transData.transform(artist.points), height)
        return {"kind": "picks", "label": artist.label, "control": artist.control, "places": places}
    if isinstance(artist, Pointable) and artist.answers and (cells := artist.cells()):
        return {"kind": "cells", "label": "The entries of a matrix", "cells": cells}
    return None


def _handle(
    handle: Handle, controls: Mapping[str, Control], values: Mapping[str, object], height: float
) -> Json | None:
    """One track for each number that it moves: the stops, and where each would put the handle."""
    if not all(name in controls for name in handle.controls):
        raise InputError(f"{handle.label!r} moves {handle.controls}; there are {list(controls)}.")
    earlier = SimpleNamespace(**values)
    found = [
        (name, part if len(lists) > 1 else None, stops)
        for name in handle.controls
        for lists in [controls[name].stops(earlier)]
        for part, stops in enumerate(lists)
    ]
    now = [
        number for name in handle.controls for number in np.ravel(getattr(earlier, name)).tolist()
    ]
    if len(found) != len(now) or len(now) > 2:
        raise InputError(f"{handle.label!r} must move one slider, two sliders or a Point.")

    def placed(numbers: list[list[float]]) -> list[list[float]]:
        data = np.array([handle.at(*each) for each in numbers], float).reshape(-1, 2)
        return on_page(handle.ax.transData.transform(data), height)

    tracks = [
        {"control": name, "part": part, "stops": stops, "value": now[k]}
        | {"places": placed([[*now[:k], stop, *now[k + 1 :]] for stop in stops])}
        for k, (name, part, stops) in enumerate(found)
    ]
    return {"kind": "handle", "label": handle.label, "place": placed([now])[0], "tracks": tracks}
