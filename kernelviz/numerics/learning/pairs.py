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
    ‖f − f*‖ + ‖f′ − f*‖. `norms` are ‖f‖ and ‖f′‖, `lipschitz` is 2√λ + C, and `C1` the constant
    to try, if any.
    """

    n: int
    epsilon: float
    lipschitz: float
    deviation: float
    distance: float
    detour: float
    norms: tuple[float, float]
    C1: float | None = None

    @property
    def deviation_per_distance(self) -> float:
        """What the printed bound would hold to about C₁Lε; 0 if the two functions coincide."""
        return self.deviation / self.distance if self.distance else 0.0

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
    """A pair inside the ball ‖f‖ ≤ 2/√λ whose deviation stays in proportion to its distance.

    The population has M = 100N points, K = (I + 11ᵀ)/2, y = 1, hinge loss and λ = 0.1. With
    η = 1/√N, f′ is 1 − η on the sample and 1 + η elsewhere, and f = f′ + η. So f gains η on the
    sample and nothing elsewhere. Norms come from K⁻¹ = 2(I − 11ᵀ/(M + 1)).
    """
    n = as_count(n, "n", 1, MAX_FREE_PAIR)
    size, loss, lam, eta = 100 * n, Hinge(), 0.1, n**-0.5
    rows = as_generator(seed).integers(size, size=n)

    def norm(values: Array) -> float:
        mean = values.mean()
        return math.sqrt(2 * size * (values.var() + mean**2 / (size + 1)))

    f_star = y = np.ones(size)  # a constant c costs about λc² + max(0, 1 − c), least at c = 1
    other = f_star + eta
    other[rows] = 1 - eta
    f = other + eta
    difference = loss(f, y) - loss(other, y)
    mu = y / (2 * size)
    mu[0] += 0.5
    return FunctionPair(
        n=n,
        epsilon=critical_radius(mu, n),
        lipschitz=2 * math.sqrt(lam) + loss.C,
        deviation=float(difference.mean() - difference[rows].mean()),
        distance=norm(f - other),
        detour=norm(f - f_star) + norm(other - f_star),
        norms=(norm(f), norm(other)),
        C1=as_constant(C1, "C1"),
    )
