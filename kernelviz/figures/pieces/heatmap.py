"""A matrix as a picture. It colours only the entries that get a pixel, so size costs nothing."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, Normalize, SymLogNorm

from kernelviz.figures import style

SHADES = 97  # more cannot be told apart, and make the picture slower to send; odd, so 0 is white


class Heatmap(Artist):
    """Fills `ax` with a matrix, on a fixed colour scale: `norm`, by default from 0 to 1.

    Row 0 is at the top. The panel's own coordinates run from 0 to 1, downwards for rows.
    """

    zorder = 0.75  # above the grid, below lines and patches

    def __init__(
        self,
        ax: Axes,
        title: str = "",
        norm: Normalize | None = None,
        cmap: Colormap = style.SEQUENTIAL,
        square: bool = True,
    ) -> None:
        super().__init__()
        self.ax, self.scale = ax, ScalarMappable(norm or Normalize(0, 1), cmap)
        self._colours = cmap(np.linspace(0, 1, SHADES), bytes=True).view(np.uint32).ravel()
        self._matrix: np.ndarray | None = None
        self._cached: np.ndarray = np.empty((0, 0, 4), np.uint8)
        ax.set(title=title, xticks=[], yticks=[], xlim=(0, 1), ylim=(1, 0))
        ax.set_box_aspect(1 if square else None)
        ax.spines[:].set_visible(True)
        ax.add_artist(self)

    def colorbar(
        self, ticks: list[float], location: str = "bottom", ends: bool = False
    ) -> "Heatmap":
        """Add the colour scale, beside the panel. `ends` says that entries may lie beyond it."""
        place = (0.1, -0.075, 0.8, 0.04) if location == "bottom" else (1.04, 0.1, 0.04, 0.8)
        bar = self.ax.figure.colorbar(self.scale, self.ax.inset_axes(place), location=location)
        labels = [style.number(tick) for tick in ticks]
        if ends:
            labels[0], labels[-1] = f"≤{labels[0]}", f"≥{labels[-1]}"
        bar.set_ticks(ticks, labels=labels)
        bar.minorticks_off()
        return self

    def show(self, matrix: np.ndarray | None) -> None:
        """Show `matrix`; None leaves the panel empty, and so does a NaN its cell."""
        unchanged = matrix is self._matrix and matrix is not None and not matrix.flags.writeable
        if not unchanged:
            self._matrix, self._cached = matrix, self._cached[:0]
        self.stale = True

    def draw(self, renderer: Any) -> None:
        if self._matrix is None or self._matrix.size == 0 or not self.get_visible():
            return
        zoom = renderer.get_image_magnification()
        left, bottom, right, top = np.floor(self.ax.bbox.extents * zoom + 0.5).astype(int)
        if self._cached.shape[:2] != (top - bottom, right - left):
            self._cached = self._coloured(self._matrix, top - bottom, right - left)
        gc = renderer.new_gc()
        renderer.draw_image(gc, left / zoom, bottom / zoom, self._cached)
        gc.restore()

    def _coloured(self, matrix: np.ndarray, height: int, width: int) -> np.ndarray:
        """RGBA bytes, bottom row first, from the entry under the middle of each pixel."""
        rows, down = _under(height, matrix.shape[0])
        columns, across = _under(width, matrix.shape[1])
        entries = matrix.take(rows, 0).take(columns, 1)
        colours = self._colours.take(self._shades(entries), mode="clip")
        colours[np.isnan(entries)] = 0
        return colours.take(across, 1).take(down[::-1], 0).view(np.uint8).reshape(height, width, 4)

    def _shades(self, entries: np.ndarray) -> np.ndarray:
        """The nearest shade to each entry. Calling the norm would cost more than all the rest."""
        norm: Any = self.scale.norm
        low, high = norm.vmin, norm.vmax
        if type(norm) is not Normalize:
            return self._edges.searchsorted(entries)
        shades = np.subtract(entries.clip(low, high), low, dtype=float)
        shades *= (SHADES - 1) / (high - low)
        shades += 0.5
        with np.errstate(invalid="ignore"):
            return shades.astype(np.intp)

    @cached_property
    def _edges(self) -> np.ndarray:
        """The values at which one shade gives way to the next."""
        norm: Any = self.scale.norm
        return np.asarray(norm.inverse((np.arange(SHADES - 1) + 0.5) / (SHADES - 1)))


def signed_log(linear_below: float, decades: float = 0.7) -> SymLogNorm:
    """A logarithmic colour scale from −1 to 1, whose linear middle is `decades` wide each way."""
    return SymLogNorm(linear_below, linscale=decades, vmin=-1, vmax=1)


@lru_cache(maxsize=32)
def _under(pixels: int, entries: int) -> tuple[np.ndarray, np.ndarray]:
    """The entries that lie under the middle of some pixel, and which of them each pixel shows."""
    return np.unique((2 * np.arange(pixels) + 1) * entries // (2 * pixels), return_inverse=True)
