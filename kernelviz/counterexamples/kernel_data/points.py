"""A case of data: a few sites, each holding some copies of a point and some landmarks."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from scipy.spatial.distance import pdist

from kernelviz.counterexamples.kernel_data.tunable import Range, Tunable
from kernelviz.counterexamples.precision.recomputed import recomputed_sample
from kernelviz.counterexamples.precision.rounding import Shake
from kernelviz.inputs import Array, Rows
from kernelviz.numerics.approximation.kernels import Gaussian, Stationary
from kernelviz.numerics.approximation.sample import Sample

Arguments = dict[str, Any]  # by name; their types depend on the kind of case

MAX_POINTS = 100
EASY_SITES = 4  # with more, the optimisers crawl


@dataclass(frozen=True, eq=False)
class Sites(Tunable):
    """Row i of `sites` appears `counts[i]` times in the data, and `picks[i]` times as a landmark.

    Counts are scaled down to keep N ≤ `limit`, and picks to keep m ≤ N. The kernel is the Gaussian
    of width `sigma`, unless one is `fixed`: then the sites are in units of its σ.
    """

    sites: Array
    counts: Rows
    picks: Rows
    sigma: float
    r: int
    limit: int
    fixed: Stationary | None = field(default=None, kw_only=True)

    RANGES: ClassVar = {
        "sigma": Range(0.1, 10, logarithmic=True),
        "sites": Range(-20, 20),
        "counts": Range(1, MAX_POINTS, whole=True),
        "picks": Range(0, MAX_POINTS, whole=True),
    }
    small_enough: ClassVar = 4
    PER_SITE: ClassVar[tuple[str, ...]] = ("sites", "counts", "picks")

    def __post_init__(self) -> None:
        if self.fixed:
            object.__setattr__(self, "sigma", 1.0)
        if self.counts.sum() > self.limit:
            spare = _shared(self.counts - 1, self.limit - len(self.counts))
            object.__setattr__(self, "counts", 1 + spare)
        if self.picks.sum() > self.counts.sum():
            object.__setattr__(self, "picks", _shared(self.picks, self.counts.sum()))

    @property
    def X(self) -> Array:
        return self._places.repeat(self.counts, axis=0)

    @property
    def _places(self) -> Array:
        return self.sites * self.fixed.sigma if self.fixed else self.sites

    @property
    def kernel(self) -> Stationary:
        return self.fixed or Gaussian(sigma=self.sigma)

    @property
    def landmarks(self) -> list[int]:
        """Each site's first rows. A row repeats only where a site has more picks than copies."""
        rows, first = [], 0
        for count, picks in zip(self.counts.tolist(), self.picks.tolist(), strict=True):
            rows += [first + pick % count for pick in range(picks)]
            first += count
        return rows

    def arguments(self) -> Arguments:
        """What a claim is called with. An `InputError` means that these numbers make no case."""
        return self._on(Sample(self.X, self.kernel))

    def recomputed(self, shake: Shake | None = None) -> Arguments:
        """The same arguments, with their quantities from mpmath."""
        return self._on(recomputed_sample(self.X, self.kernel, shake))

    @property
    def cheap(self) -> bool:
        return len(self.sites) <= 8

    @property
    def extent(self) -> int:
        return int(self.counts.sum())

    def _on(self, sample: Sample) -> Arguments:
        return {"approx": sample.nystrom(landmarks=self.landmarks, r=self.r)}

    def moved(self, X: Array, sigma: float) -> Self:
        """This case with each row at a place of its own."""
        fields = {name: getattr(self, name).repeat(self.counts, axis=0) for name in self.PER_SITE}
        picks = np.bincount(self.landmarks, minlength=len(X))
        fields |= {"sites": X, "counts": np.ones(len(X), int), "picks": picks, "sigma": sigma}
        return replace(self, **fields)

    @property
    def niche(self) -> tuple:
        return self.r, min(len(self.sites) - self.r, 2)

    def nearby(self, rng: np.random.Generator) -> Self:
        k, step = len(self.sites), self.sigma * 10 ** rng.uniform(-2, 0.3)
        sites = self.sites + step * rng.normal(size=self.sites.shape) * (rng.random((k, 1)) < 0.7)
        grown = 2 ** rng.uniform(-0.5, 1.5) if rng.random() < 0.4 else 1
        both = rng.integers(-1, 2, k) * rng.integers(0, 4)
        counts = (self.counts * grown).round().astype(int) + both + _nudges(rng, k)
        picks = (self.picks * grown).round().astype(int) + both + _nudges(rng, k)
        sigma = self.sigma * float(np.exp(0.1 * rng.normal()))
        return replace(self, sites=sites, counts=counts.clip(1), picks=picks.clip(0), sigma=sigma)

    @cached_property
    def complexity(self) -> tuple[float, ...]:
        repeats = np.maximum(self.picks - self.counts, 0).sum()
        size = self.counts.sum(), *self.sites.shape, repeats, self.picks.sum(), self.r
        unsorted = self.sites.tolist() != sorted(self.sites.tolist())
        return *size, self.digits, abs(self.X).sum(), unsorted

    def smaller(self) -> Iterator[Self]:
        yield from self._fewer_sites()
        yield from self._fewer_copies()
        yield replace(self, r=max(self.r - 1, 1))
        centred = self.sites - self.sites.mean(axis=0)
        turned = centred @ np.linalg.svd(centred)[2].T
        for d in range(1, turned.shape[1]):
            yield replace(self, sites=turned[:, :d] - turned[:, :d].min(axis=0))
        yield replace(self, sites=self.sites / self.sigma, sigma=1.0)
        yield replace(self, sites=self.sites - self.sites.min(axis=0))
        yield replace(self, sites=self.sites.max(axis=0) - self.sites)
        yield self._only(np.lexsort(self.sites.T[::-1]))
        yield from self._closer()

    def _closer(self) -> Iterator[Self]:
        """With the group beyond the widest gap moved, as one, to a whole number nearer by."""
        x = np.sort(self.sites[:, 0])
        first = np.diff(x, prepend=x[0]).argmax()
        for place in np.ceil(x[first - 1]) + np.array([4, 8]):
            sites = self.sites.copy()
            sites[sites[:, 0] >= x[first], 0] += place - x[first]
            yield replace(self, sites=sites.round(12))

    def _fewer_sites(self) -> Iterator[Self]:
        every = np.arange(len(self.sites))
        for site in every if len(every) > 1 else []:
            yield self._only(every != site)
        yield from self._merged()

    def leaner(self) -> Iterator[Self]:
        return self._merged() if len(self.sites) > EASY_SITES else iter(())

    def _merged(self) -> Iterator[Self]:
        """With one site's copies moved to another, the nearest pairs first."""
        every = np.arange(len(self.sites))
        pairs = np.transpose(np.triu_indices(len(every), 1))
        for stays, goes in pairs[pdist(self.sites).argsort(kind="stable")[: len(every)]]:
            counts, picks = self.counts.copy(), self.picks.copy()
            counts[stays] += counts[goes]
            picks[stays] += picks[goes]
            yield self._only(every != goes, counts=counts, picks=picks)

    def _only(self, kept: np.ndarray, **changed: Rows) -> Self:
        fields = vars(self) | changed
        return replace(self, **{name: fields[name][kept] for name in self.PER_SITE})

    def _fewer_copies(self) -> Iterator[Self]:
        n, m, k = self.counts.sum(), self.picks.sum(), len(self.sites)
        for fewer in range(k, n):
            counts = _shared(self.counts, fewer).clip(1)
            yield replace(self, counts=counts)
            yield replace(self, counts=counts, picks=_shared(self.picks, round(m * fewer / n)))
        for fewer in range(1, m):
            yield replace(self, picks=_shared(self.picks, fewer))
        for one in np.eye(k, dtype=int):
            counts, picks = (self.counts - one).clip(1), (self.picks - one).clip(0)
            yield replace(self, counts=counts, picks=picks)
            yield replace(self, counts=counts)
            yield replace(self, picks=picks)

    def code(self) -> list[str]:
        return [
            *self._sample_code(),
            f"approx = sample.nystrom(landmarks={self.landmarks}, r={self.r})",
        ]

    def _sample_code(self) -> list[str]:
        return [f"X = {self._repeated(self._places)}", f"sample = kv.Sample(X, kv.{self.kernel!r})"]

    def expression(self) -> str:
        """The approximation as one expression of Python."""
        sample = f"kv.Sample({self._repeated(self._places)}, kv.{self.kernel!r})"
        return f"{sample}.nystrom(landmarks={self.landmarks}, r={self.r})"

    def _repeated(self, values: Array) -> str:
        """A list with each site's value once for each copy, as `[0.0] * 3 + [2.5]`."""
        items = np.squeeze(values, 1) if values.shape[1:] == (1,) else values
        if self.counts.max() == 1:
            return str(items.tolist())
        parts = zip(items.tolist(), self.counts, strict=True)
        return " + ".join(f"[{item}]" + f" * {count}" * int(count > 1) for item, count in parts)


def _shared(weights: Rows, total: int) -> Rows:
    """Whole numbers with this sum, in nearly the proportions of `weights`."""
    ends = (weights.cumsum() * (total / max(weights.sum(), 1))).round().astype(int)
    ends[1:] -= ends[:-1].copy()
    return ends


def _nudges(rng: np.random.Generator, k: int) -> Rows:
    return rng.integers(-1, 2, k) * (rng.random(k) < 0.5)
