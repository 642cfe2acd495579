"""Nyström against Fourier features on labelled data, with nothing tuned on the test rows."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from kernelviz.data.bundled import load
from kernelviz.data.dataset import Dataset
from kernelviz.data.scaling import standardize
from kernelviz.data.targets import MOST_CLASSES
from kernelviz.inputs import Array, InputError, Seed, as_choice, as_count, as_generator
from kernelviz.numerics.approximation.features import expansion
from kernelviz.numerics.approximation.kernels import Gaussian, median_distance
from kernelviz.numerics.approximation.methods import LANDMARK_METHODS, METHODS, build
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments import ridge
from kernelviz.numerics.experiments.rates import Rate
from kernelviz.numerics.linalg.symmetric import gram_distance

MOST_TRAINING = 600
WIDTHS = 0.25, 0.5, 1, 2, 4  # the σ that are tried, in median distances
MS = 2, 4, 8, 16, 32, 64, 128
DRAWS = 10

Cost = Callable[[int, int, int], tuple[int, int]]
COSTS: dict[str, Cost] = {  # of Nyström and of Fourier features, in d dimensions with k scores
    "m": lambda m, d, k: (m, m),
    "columns": lambda m, d, k: (m, 2 * m),
    "operations per prediction": lambda m, d, k: (m * (d + 1 + k), m * (d + 2 + 2 * k)),
    "operations per feature row": lambda m, d, k: (m * (d + 1 + m), m * (d + 2)),
}


class Errors(NamedTuple):
    """On the test rows: ‖K − ZZᵀ‖₂ over their number, and the share that are misclassified."""

    matrix: float
    test: float


class Advantage(NamedTuple):
    """At one σ: the training rows' largest gap, its rank and λ_{m+1}/N; and Fourier's matrix
    error over Nyström's, on the test rows.
    """

    width: float
    gap: float
    r: int
    floor: float
    factor: float


class Contest:
    """A data set with classes, split at random: three fifths, at most 600 rows, are for training.

    Those rows alone fix the scaling, then σ (by the exact machine's leave-one-out error), and
    then each machine's own λ. Every error is taken on the other rows, since Nyström is exact at
    its own landmarks; the matrix error on `held_out`, which is at most 600 of them.
    """

    def __init__(self, dataset: Dataset, seed: Seed = 0) -> None:
        Y, n = _targets(dataset), min(3 * len(dataset.X) // 5, MOST_TRAINING)
        self.name, self.credit = dataset.name.replace("_", " "), dataset.credit
        self.train, self.test = np.split(as_generator(seed).permutation(len(Y)), [n])
        X = standardize(dataset.X, like=dataset.X[self.train])
        self.Y, self.X_test, self.Y_test = Y[self.train], X[self.test], Y[self.test]
        self._X = X[self.train]
        self._median = median_distance(self._X)
        fits = {width: ridge.on_kernel(self._at(width).K, self.Y) for width in WIDTHS}
        self.width = min(fits, key=lambda width: fits[width].left_out)
        self.sample, self.exact = self._at(self.width), fits[self.width]
        self.held_out = self._held_out(self.sample)
        self._measured: dict[tuple[str, int], Array] = {}

    @staticmethod
    def bundled(name: str, seed: int = 0) -> "Contest":
        """The contest on `datasets.load(name)`. The last few are kept, with what they measured."""
        return _bundled(name, seed)

    def __repr__(self) -> str:
        return (
            f"{self.name}: {len(self.train)} training and {len(self.test)} test rows, "
            f"d = {self.sample.d}; σ = {self.width:g} × median, λ = {self.exact.lam:g}; "
            f"exact test error {self.exact_error:.1%}"
        )

    def _at(self, width: float) -> Sample:
        return Sample(self._X, Gaussian(sigma=width * self._median))

    def _held_out(self, sample: Sample) -> Sample:
        return Sample(self.X_test[:MOST_TRAINING], sample.kernel)

    @cached_property
    def spectrum(self) -> Array:
        """Every λᵢ/N."""
        return _spectrum(self.sample)

    @cached_property
    def exact_error(self) -> float:
        """The test error of the machine that uses all of K."""
        scores = expansion(self.X_test, self.sample.kernel.against(self._X), self.exact.weights)
        return ridge.error_rate(scores, self.Y_test)

    def errors(self, method: str, m: int, seed: Seed = 0) -> Errors:
        """One draw of m landmarks, whose whole rank is kept, or of m frequencies."""
        approx = build(self.sample, as_choice(method, "method", METHODS), m, seed)
        Z, n = approx.features(self.X_test), self.held_out.n
        scores = Z @ ridge.on_features(approx.Z, self.Y).weights
        matrix = gram_distance(self.held_out.K, Z[:n], rough=True) / n
        return Errors(matrix, ridge.error_rate(scores, self.Y_test))

    def draws(self, method: str, m: int) -> Array:
        """A row of `errors` for each of ten draws."""
        if (method, m) not in self._measured:
            self._measured[method, m] = np.array([self.errors(method, m, k) for k in range(DRAWS)])
        return self._measured[method, m].copy()

    def curves(self, method: str) -> tuple[Rate, Rate]:
        """The matrix error and the test error against m."""
        ms = [m for m in MS if m < self.sample.n or method not in LANDMARK_METHODS]
        matrix, test = np.array([self.draws(method, m) for m in ms]).T
        return Rate(np.array(ms), matrix), Rate(np.array(ms), test)

    def cost(self, method: str, m: int, equal: str) -> int:
        """What the method costs at this m, in the unit `equal`.

        An operation is one multiplication with its addition, or one exp, sin or cos.
        """
        both = COSTS[as_choice(equal, "equal", COSTS)](m, self.sample.d, self.Y.shape[1])
        return both[as_choice(method, "method", METHODS) not in LANDMARK_METHODS]

    def frequencies_for(self, m: int, equal: str) -> int:
        """The number of frequencies whose cost is nearest to that of m landmarks."""
        return max(1, round(self.cost("uniform", m, equal) / self.cost("fourier", 1, equal)))

    def advantage(self, width: float, m: int, draws: int = 5) -> Advantage:
        """With σ at `width` median distances: the two plain methods' medians, at equal m."""
        sample = self._at(width)
        as_count(m, "m", 1, sample.n - 1, "N − 1")
        seeds, values = range(as_count(draws, "draws", 1, 100)), _spectrum(sample)
        held_out = self._held_out(sample)

        def error(method: str, seed: int) -> float:
            return gram_distance(
                held_out.K, build(sample, method, m, seed).features(held_out.X), rough=True
            )

        nystrom, fourier = (
            np.median([error(method, seed) for seed in seeds]) for method in ("uniform", "fourier")
        )
        gaps = -np.diff(values)
        r = int(gaps.argmax()) + 1
        return Advantage(width, float(gaps[r - 1]), r, float(values[m]), float(fourier / nystrom))


@lru_cache(maxsize=8)
def _bundled(name: str, seed: int) -> Contest:
    return Contest(load(name), seed)


def _spectrum(sample: Sample) -> Array:
    return np.linalg.eigvalsh(sample.K)[::-1].clip(min=0) / sample.n


def _targets(dataset: Dataset) -> Array:
    if not isinstance(dataset, Dataset) or dataset.y is None:
        raise InputError("A contest needs a data set with labels, as from read(path, label=...).")
    names, classes = np.unique(dataset.y, return_inverse=True)
    if not 2 <= len(names) <= MOST_CLASSES:
        raise InputError(
            f"A contest needs from 2 to {MOST_CLASSES} classes; {dataset.name} has {len(names)}."
        )
    as_count(len(classes), "The number of rows", 10, 1_000_000)
    return ridge.one_against_rest(classes, len(names))
