"""Points and heights on a line, where a function of the RKHS can be drawn as a curve."""

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, Seed, as_generator, as_points

SIZES, CENTRES, SPREADS = (54, 40, 26), (-4.5, 0.0, 4.0), (0.7, 0.5, 0.4)


def three_groups(seed: Seed = 0) -> Array:
    """120 points on a line, from left to right, in groups of 54, 40 and 26."""
    x = as_generator(seed).normal(np.repeat(CENTRES, SIZES), np.repeat(SPREADS, SIZES))
    return np.sort(x)[:, None]


def ripples(x: ArrayLike, seed: Seed = 0) -> Array:
    """Noisy heights at the points x of a line: a slow swell and a quick ripple, about a level of 3.

    The machines have no intercept, so subtract the mean before fitting.
    """
    x = as_points(x, "x", columns=1)[:, 0]
    noise = 0.1 * as_generator(seed).standard_normal(len(x))
    return 3 + 0.6 * np.sin(0.6 * x) + 0.4 * np.cos(2.2 * x) + noise
