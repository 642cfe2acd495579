"""Small shapes in the plane, and the two discs hidden in noise."""

import numpy as np

from kernelviz.data.dial import MAX_POINTS
from kernelviz.inputs import Array, Seed, as_count, as_generator, require_room


def _two_classes(n: int) -> Array:
    n = as_count(n, "n", 2, MAX_POINTS)
    return np.where(np.arange(n) < n // 2, 1.0, -1.0)


def ring(n: int = 300, radius: float = 2.0) -> Array:
    """n evenly spaced points on a circle. After the first, K's eigenvalues tie in pairs."""
    angles = np.linspace(0, 2 * np.pi, as_count(n, "n", 1, MAX_POINTS), endpoint=False)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def moons(n: int = 200, noise: float = 0.3, seed: Seed = 0) -> tuple[Array, Array]:
    """Two interlocking half circles of radius 2, with labels ±1."""
    y, rng = _two_classes(n), as_generator(seed)
    angles = rng.uniform(0, np.pi, n)
    arcs = np.column_stack([2 * np.cos(angles) - 1, 2 * np.sin(angles) - 0.5])
    return y[:, None] * arcs + noise * rng.standard_normal((n, 2)), y


def discs(n: int = 10_000, noise_columns: int = 100, seed: Seed = 0) -> tuple[Array, Array]:
    """Two classes, uniform in discs of radius ½ at (±½, ½), then columns uniform on [0, 1]."""
    y, rng = _two_classes(n), as_generator(seed)
    require_room("X", n, as_count(noise_columns, "noise_columns", 0, 10_000) + 2, copies=2)
    radii, angles = np.sqrt(rng.random(n)) / 2, rng.uniform(0, 2 * np.pi, n)
    plane = [y / 2 + radii * np.cos(angles), 0.5 + radii * np.sin(angles)]
    return np.column_stack([*plane, rng.random((n, noise_columns))]), y
