"""How closely ridge regression on either kind of features imitates the exact kernel's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kernelviz.inputs import Array, Seed, as_generator
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg.symmetric import eigh


class _Path(NamedTuple):
    """A ridge regression's predictions for every λ: `parts` weighted by 1/(`values` + λ)."""

    values: Array
    parts: Array

    @classmethod
    def of(cls, gram: Array, target: Array, to_new: Array, n: int) -> "_Path":
        values, V = eigh(gram / n)
        return cls(np.maximum(values, 0), to_new @ V * (target @ V / n))

    def at(self, lam: float) -> Array:
        return self.parts @ (1 / (self.values + lam))


class Imitation:
    """Both methods, with the same numbers of `columns`, judged at points that neither has seen."""

    def __init__(
        self, sample: Sample, y: Array, X_new: Array, columns: Sequence[int], draws: int, seed: Seed
    ) -> None:
        rng, n = as_generator(seed), sample.n

        def path(approx: Nystrom | Fourier) -> _Path:
            return _Path.of(approx.Z.T @ approx.Z, y @ approx.Z, approx.features(X_new), n)

        self._exact = _Path.of(sample.K, y, sample.kernel.matrix(X_new, sample.X), n)
        self._paths = [
            [[path(sample.nystrom(c, seed=rng)) for _ in range(draws)] for c in columns],
            [[path(sample.fourier(c // 2, rng)) for _ in range(draws)] for c in columns],
        ]

    def distances(self, lam: float) -> Array:
        """A row for Nyström and one for Fourier: the root mean square distance from the exact
        predictions, over all draws, as a share of their own size."""
        exact = self._exact.at(lam)
        found = np.array([[[p.at(lam) for p in row] for row in rows] for rows in self._paths])
        return np.sqrt(((found - exact) ** 2).mean(axis=(2, 3)) / (exact**2).mean())
