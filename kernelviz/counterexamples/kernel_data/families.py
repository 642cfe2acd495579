"""Where the search starts: random cases from a few structured families."""

import numpy as np
from numpy.random import Generator

from kernelviz.counterexamples.kernel_data.labelled import Labelled, Populated
from kernelviz.counterexamples.kernel_data.points import Sites
from kernelviz.inputs import Array, Rows
from kernelviz.numerics.learning.losses import LOSSES

Placement = tuple[Array, Rows]  # sites in units of σ, and how many copies each holds
MOST_SITES = 40  # mpmath's time grows as the cube of this


def multiplicities(rng: Generator, n: int) -> Placement:
    """A few points, each repeated."""
    k = min(int(rng.choice([2, 2, 2, 3, 3, 3, 4, 4, 5, 6])), n)
    return _spacing(rng) * rng.normal(size=(k, rng.integers(1, 3))), 1 + _split(rng, n - k, k)


def clusters(rng: Generator, n: int) -> Placement:
    """Up to six groups of distinct points, tight or loose."""
    centres = 2 * _spacing(rng) * rng.normal(size=(rng.integers(1, 7), rng.integers(1, 4)))
    k = min(n, MOST_SITES)
    sites = centres[rng.integers(len(centres), size=k)]
    return sites + 10 ** rng.uniform(-2, 0) * rng.normal(size=sites.shape), np.full(k, n // k)


def ring(rng: Generator, n: int) -> Placement:
    """Nearly even points on a circle, whose eigenvalues come in pairs."""
    k = min(int(rng.integers(3, 13)), n)
    angles = 2 * np.pi * (np.arange(k) + _flaw(rng, k)) / k
    return _spacing(rng) * np.column_stack([np.cos(angles), np.sin(angles)]), np.full(k, n // k)


def near_ties(rng: Generator, n: int) -> Placement:
    """Nearly equal groups at nearly equal distances, so that eigenvalues almost coincide."""
    k = min(int(rng.integers(2, 6)), n)
    sites = _spacing(rng) * (np.eye(k, k - 1) if k > 3 else _TRIANGLE[:k, : k - 1])
    return sites + _flaw(rng, sites.shape), np.full(k, n // k) + _split(rng, n % k, k)


_TRIANGLE = np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])
LAYOUTS = (multiplicities, multiplicities, multiplicities, clusters, ring, near_ties)


def draw_points(rng: Generator, limit: int) -> Sites:
    """Data from one of the families, with at most `limit` points; landmarks, σ and r."""
    n = limit if rng.random() < 0.3 else round(2 * (limit / 2) ** rng.random())
    sites, counts = LAYOUTS[rng.integers(len(LAYOUTS))](rng, n)
    picks = _picks(rng, counts)
    r = min(int(rng.geometric(0.45)), int(np.count_nonzero(picks)))
    sigma = 2 ** rng.uniform(-2, 2)
    return Sites(sites * sigma, counts, picks, sigma, r, limit)


def draw_labelled(rng: Generator, limit: int) -> Labelled:
    """The same, with a label for each site, a loss, its scale and λ."""
    points = draw_points(rng, limit)
    return Labelled(
        **vars(points),
        targets=rng.normal(size=len(points.sites)) + rng.normal(),
        loss=str(rng.choice(list(LOSSES))),
        scale=2 ** rng.uniform(-2, 2),
        lam=10 ** rng.uniform(-3, 1.5),
    )


def draw_from_population(rng: Generator, limit: int) -> Populated:
    """The same as a population, with a training set drawn from it."""
    return Populated(**vars(draw_labelled(rng, limit)), seed=int(rng.integers(100)))


def _picks(rng: Generator, counts: Rows) -> Rows:
    """Landmarks in one of five ways, the last two of which may repeat a row."""
    n, k, way = counts.sum(), len(counts), rng.random()
    m = int(rng.integers(1, n))
    if way < 0.25:  # uniformly
        return rng.multivariate_hypergeometric(counts, m)
    if way < 0.5:  # all the points but a few
        return rng.multivariate_hypergeometric(counts, max(n - rng.geometric(0.5), 1))
    if way < 0.7:  # nearly in proportion to the data
        return (counts * m / n).round().astype(int) + _split(rng, 1, k)
    if way < 0.9:  # nearly equally, so that K̂ almost has a tie
        return m // k + _split(rng, 1, k)
    return _split(rng, m, k)


def _spacing(rng: Generator) -> float:
    return 10 ** rng.uniform(-0.7, 0.8)


def _flaw(rng: Generator, shape: int | tuple[int, ...]) -> Array:
    return 10 ** rng.uniform(-4, -0.5) * rng.normal(size=shape)


def _split(rng: Generator, total: int, parts: int) -> Rows:
    return rng.multinomial(total, rng.dirichlet(np.ones(parts)))
