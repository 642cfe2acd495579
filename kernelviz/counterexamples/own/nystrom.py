"""The space of Nyström approximations."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from kernelviz.counterexamples.kernel_data.families import draw_points
from kernelviz.counterexamples.kernel_data.points import MAX_POINTS, Sites
from kernelviz.counterexamples.own.parts import Shape
from kernelviz.counterexamples.own.spaces import Part, Space, described
from kernelviz.counterexamples.precision.exact import KERNELS
from kernelviz.counterexamples.precision.recomputed import RecomputedNystrom, recomputed_sample
from kernelviz.counterexamples.precision.rounding import Shake
from kernelviz.inputs import InputError, as_count
from kernelviz.numerics.approximation import nystrom
from kernelviz.numerics.approximation.custom import Precomputed
from kernelviz.numerics.approximation.kernels import Stationary
from kernelviz.numerics.approximation.sample import Sample

EXACT_ROWS, EXACT_SITES = 300, 40  # the most rows, and distinct ones, that mpmath is given


class Nystrom(Space[Sites, nystrom.Nystrom]):
    """An `approx`: from 2 to `max_points` points, landmarks among them, which may repeat, and r.

    `kernel` is a `Gaussian`, `Laplacian` or `Matern`; by default the Gaussian, of any σ from 0.1 to
    10. As a size, the input's name stands for its number of points. `frequency` draws standard
    normal points in the plane, σ = 1 by default, and N, m, r and distinct landmarks uniformly.
    """

    def __init__(
        self, kernel: Stationary | type[Stationary] | None = None, max_points: int = 40
    ) -> None:
        kernel = kernel() if isinstance(kernel, type) and issubclass(kernel, KERNELS) else kernel
        if kernel is not None and not isinstance(kernel, KERNELS):
            raise InputError(
                f"kernel must be a kv.Gaussian, kv.Laplacian or kv.Matern; got {described(kernel)}."
            )
        self.kernel, self.max_points = kernel, as_count(max_points, "max_points", 2, MAX_POINTS)

    def __repr__(self) -> str:
        return f"Nystrom({self.kernel or ''})"

    def plain(self, shape: Shape) -> Sites:
        counts, picks = np.array([1, 1]), np.array([1, 0])
        return Sites(np.array([[0.0], [1.0]]), counts, picks, 1.0, 1, 2, fixed=self.kernel)

    def typical(self, rng: Generator, shape: Shape, limit: int) -> Sites:
        n = int(rng.integers(2, min(limit, self.max_points), endpoint=True))
        m = int(rng.integers(1, n, endpoint=True))
        picks, r = rng.permutation(np.arange(n) < m).astype(int), int(rng.integers(m)) + 1
        return Sites(rng.normal(size=(n, 2)), np.ones(n, int), picks, 1.0, r, n, fixed=self.kernel)

    def extreme(self, rng: Generator, shape: Shape, limit: int, earlier: Sequence[Part]) -> Sites:
        points = draw_points(rng, min(limit, self.max_points))
        if self.kernel is None:
            return points
        return replace(points, sites=points.sites / points.sigma, fixed=self.kernel)

    def value(self, part: Sites, shape: Shape) -> nystrom.Nystrom:
        return part.arguments()["approx"]

    def accept(self, name: str, given: object) -> nystrom.Nystrom:
        if not isinstance(given, nystrom.Nystrom):
            wanted = "an approximation, such as sample.nystrom(m=50, r=2)"
            raise InputError(f"{name} must be {wanted}; got {described(given)}.")
        if self.kernel and not isinstance(given.sample.kernel, type(self.kernel)):
            wanted = type(self.kernel).__name__
            raise InputError(f"{name} must have a {wanted} kernel; got {given.sample.kernel!r}.")
        return given

    def shaken(
        self, value: nystrom.Nystrom, shake: Shake, rng: Generator, size: float
    ) -> nystrom.Nystrom:
        """One from mpmath has its quantities shaken; any other, its points or its matrix."""
        if isinstance(value, RecomputedNystrom):
            return recomputed(value, shake)
        kernel, X = value.sample.kernel, value.sample.X
        if isinstance(kernel, Precomputed):
            factors = 1 + shake.step * rng.normal(size=len(X))
            sample = Sample.from_matrix(factors[:, None] * kernel.K * factors)
        else:
            reach = max(abs(X).max(), getattr(kernel, "sigma", 0))
            sample = Sample(X + shake.step * reach * rng.normal(size=X.shape), kernel)
        points = value.points if value.landmarks is None else sample.X[value.landmarks]
        return nystrom.Nystrom(sample, value.landmarks, points, value.r, value.method)

    def expression(self, part: Sites, value: nystrom.Nystrom) -> str:
        return part.expression()


def recomputed(approx: nystrom.Nystrom, shake: Shake | None = None) -> nystrom.Nystrom:
    """With its quantities from mpmath; or as it is, if that cannot be done in a few seconds."""
    kernel, X = approx.sample.kernel, approx.sample.X
    if not isinstance(kernel, KERNELS) or approx.landmarks is None or len(X) > EXACT_ROWS:
        return approx
    if len(np.unique(X, axis=0)) > EXACT_SITES:
        return approx
    return recomputed_sample(X, kernel, shake).nystrom(landmarks=approx.landmarks, r=approx.r)
