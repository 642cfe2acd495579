"""How far a sample's mean loss misleads about a pair of functions, and what should limit that."""

import math
from dataclasses import dataclass

import numpy as np

from kernelviz.inputs import Array, Seed, as_count, as_generator, as_positive
from kernelviz.numerics.learning.losses import Hinge

MAX_FREE_PAIR = 20_000


def critical_radius(mu: Array, n: int) -> float:
    """ε: the larger of √(6 ln N / N) and the positive root of ε² = √((2/N) Σ min(ε², μᵢ)).

    The sum is the least over j of jε² + μ_{j+1} + μ_{j+2} + …, so each j gives a quadratic.
    """
    tails = np.append(np.cumsum(mu[::-1])[::-1], 0.0)
    share = np.arange(len(tails)) / n
    root2 = (share + np.sqrt(share**2 + 2 * tails / n)).min()
    return max(float(root2), 6 * math.log(n) / n) ** 0.5


def as_constant(constant: float | None, name: str) -> float | None:
    """A value that the user proposes for a constant that the appendix leaves open."""
    return None if constant is None else as_positive(constant, name)


@dataclass(frozen=True)
class FunctionPair:
    """Two functions f and f′ against a sample of N points.

    `deviation` is (P − P_N)(ℓ̄∘f − ℓ̄∘f′), `distance` is ‖f − f′‖ and `detour` is
    ‖f − f*‖ + ‖f′ − f*‖. `lipschitz` is 2√λ + C, and `C1` the constant to try, if any.
    """

    n: int
    epsilon: float
    lipschitz: float
    deviation: float
    distance: float
    detour: float
    C1: float | None = None

    @property
    def printed_unit(self) -> float:
        """What C₁ multiplies in the printed bound: L(ε‖f − f′‖ + e^(−N))."""
        return self.lipschitz * (self.epsilon * self.distance + math.exp(-self.n))

    @property
    def anchored_unit(self) -> float:
        """The same once each function is compared with f*: L(ε · detour + 2e^(−N))."""
        return self.lipschitz * (self.epsilon * self.detour + 2 * math.exp(-self.n))

    @property
    def printed_constant(self) -> float:
        """The smallest C₁ ≥ 0 with which this pair meets the printed bound."""
        return smallest_constant(self.deviation, self.printed_unit)

    @property
    def anchored_constant(self) -> float:
        """The smallest C₁ ≥ 0 with which this pair meets the anchored bound."""
        return smallest_constant(self.deviation, self.anchored_unit)


def smallest_constant(needed: float, unit: float) -> float:
    """The least c ≥ 0 with needed ≤ c · unit; a unit of 0 means that two functions coincide."""
    return max(needed, 0.0) / unit if unit else 0.0


def free_pair(n: int, seed: Seed = 0, *, C1: float | None = None) -> FunctionPair:
    """A pair at distance 1 whose deviation does not shrink as N grows.

    The population has M = 100N points, K = (I + 11ᵀ)/2, y = 1, hinge loss and λ = 1. f′ is −2 on
    the sample and +2 elsewhere, and f − f′ is constant. Norms come from K⁻¹ = 2(I − 11ᵀ/(M + 1)).
    """
    n = as_count(n, "n", 1, MAX_FREE_PAIR)
    size, loss = 100 * n, Hinge()
    rows = as_generator(seed).integers(size, size=n)

    def norm(values: Array) -> float:
        return math.sqrt(2 * (values @ values - values.sum() ** 2 / (size + 1)))

    ones = np.ones(size)
    other = 2 * ones
    other[rows] = -2
    f = other + 1 / norm(ones)
    f_star = 1 / norm(ones) ** 2  # the constant c that minimises ‖c‖²/2 + 1 − c
    difference = loss(f, ones) - loss(other, ones)
    mu = ones / (2 * size)
    mu[0] += 0.5
    return FunctionPair(
        n=n,
        epsilon=critical_radius(mu, n),
        lipschitz=2 + loss.C,
        deviation=float(difference.mean() - difference[rows].mean()),
        distance=norm(f - other),
        detour=norm(f - f_star) + norm(other - f_star),
        C1=as_constant(C1, "C1"),
    )
