"""A matrix as a picture. It colours only the entries that get a pixel, so size costs nothing."""

from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import Colormap, Normalize, SymLogNorm
from PIL import Image

from kernelviz.figures import style
from kernelviz.figures.canvas.svg import Renderer
from kernelviz.figures.pieces.touch import Entry, Pointable

SHADES = 41  # more cannot be told apart, and are slower to send; odd, so that 0 has its own


class Heatmap(Pointable):
    """Fills `ax` with a matrix, on a fixed colour scale: `norm`, by default from 0 to 1.

    Row 0 is at the top. The panel's own coordinates run from 0 to 1, downwards for rows.
    Pointing at an entry shows its value.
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
        super().__init__(ax)
        self.norm, self.cmap = norm or Normalize(0, 1), cmap
        shades = cmap(np.linspace(0, 1, SHADES), bytes=True)
        self._palette = np.vstack([shades, np.zeros(4, np.uint8)])  # the last is for NaN
        self._matrix: np.ndarray | None = None
        self._points: tuple[Axes, np.ndarray] | None = None
        self._every = 1
        ax.set(title=title, xticks=[], yticks=[], xlim=(0, 1), ylim=(1, 0))
        ax.set_box_aspect(1 if square else None)
        ax.spines[:].set_visible(True)

    def colorbar(
        self, ticks: list[float], location: str = "bottom", ends: bool = False
    ) -> "Heatmap":
        """Add the colour scale, beside the panel. `ends` says that entries may lie beyond it."""
        level = location == "bottom"
        ax = self.ax.inset_axes((0.1, -0.075, 0.8, 0.04) if level else (1.04, 0.1, 0.04, 0.8))
        bar = Heatmap(ax, cmap=self.cmap, square=False)
        bar.answers = False
        ramp = np.linspace(0, 1, SHADES)
        bar.show(ramp[None] if level else ramp[::-1, None])
        labels = [style.number(tick) for tick in ticks]
        if ends:
            labels[0], labels[-1] = f"≤{labels[0]}", f"≥{labels[-1]}"
        places = np.asarray(self.norm(np.array(ticks, float)))
        ax.yaxis.tick_right()
        (ax.xaxis if level else ax.yaxis).set_ticks(places if level else 1 - places, labels)
        return self

    def show(self, matrix: np.ndarray | None) -> None:
        """Show `matrix`; None leaves the panel empty, and so does a NaN its cell."""
        unchanged = matrix is self._matrix and matrix is not None and not matrix.flags.writeable
        if not unchanged:
            self._matrix, self.stale = matrix, True

    def mark(self, ax: Axes, points: np.ndarray, every: int = 1) -> None:
        """Pointing at the entry (i, j) marks the rows i and j of `points`, on the panel `ax`.

        `every` is 2 if the matrix that is shown holds only every second row and column.
        """
        self._points, self._every = (ax, points), every

    def cells(self) -> tuple[int, int] | None:
        if self._matrix is None or not self._matrix.size:
            return None
        return self._matrix.shape[0], self._matrix.shape[1]

    def entry(self, row: int, column: int) -> Entry | None:
        if self._matrix is None or np.isnan(value := self._matrix[row, column]):
            return None
        i, j = self._every * row, self._every * column
        words = f"row {i + 1}, column {j + 1}: {style.number(value)}"
        if self._points is None:
            return Entry(words, np.empty((0, 2)))
        ax, points = self._points
        return Entry(words, ax.transData.transform(points[[i, j]]))

    def draw(self, renderer: RendererBase) -> None:
        if self._matrix is None or self._matrix.size == 0 or not self.get_visible():
            return
        box, (rows, columns) = self.ax.bbox, self._matrix.shape
        if isinstance(renderer, Renderer):
            height, width = min(rows, round(box.height)), min(columns, round(box.width))
            image = Image.fromarray(self._sampled(self._matrix, max(height, 1), max(width, 1)))
            image.putpalette(self._palette.tobytes(), "RGBA")
            renderer.draw_cells(box, image)
            return
        zoom = renderer.get_image_magnification()
        left, bottom, right, top = np.floor(np.multiply(box.extents, zoom) + 0.5).astype(int)
        shades = self._sampled(self._matrix, top - bottom, right - left)
        gc = renderer.new_gc()
        renderer.draw_image(gc, left / zoom, bottom / zoom, self._palette[shades[::-1]])
        gc.restore()

    def _sampled(self, matrix: np.ndarray, height: int, width: int) -> np.ndarray:
        """The shade of the entry under the middle of each pixel."""
        entries = matrix.take(_under(height, len(matrix)), 0)
        entries = entries.take(_under(width, matrix.shape[1]), 1)
        shades = self._shades(entries)
        shades[np.isnan(entries)] = SHADES
        return shades

    def _shades(self, entries: np.ndarray) -> np.ndarray:
        """The nearest shade to each entry. Calling the norm would cost more than all the rest."""
        low, high = self.norm.vmin, self.norm.vmax
        if type(self.norm) is not Normalize or low is None or high is None:
            return self._edges.searchsorted(entries).astype(np.uint8)
        shades = np.subtract(entries.clip(low, high), low, dtype=float)
        shades *= (SHADES - 1) / (high - low)
        shades += 0.5
        with np.errstate(invalid="ignore"):
            return shades.astype(np.uint8)

    @cached_property
    def _edges(self) -> np.ndarray:
        """The values at which one shade gives way to the next."""
        return np.asarray(self.norm.inverse((np.arange(SHADES - 1) + 0.5) / (SHADES - 1)))


def signed_log(linear_below: float, decades: float = 0.7) -> SymLogNorm:
    """A logarithmic colour scale from −1 to 1, whose linear middle is `decades` wide each way."""
    return SymLogNorm(linear_below, linscale=decades, vmin=-1, vmax=1)


def _under(pixels: int, entries: int) -> np.ndarray:
    """The entry that lies under the middle of each pixel."""
    return (2 * np.arange(pixels) + 1) * entries // (2 * pixels)
