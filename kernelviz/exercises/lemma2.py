"""Checks for lesson 05: how long a shadow is, what it is made of, and how two shadows meet."""

import numpy as np
from numpy.linalg import eigh, inv, norm, qr, svd
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, number, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.sample import Sample


def unit_bumps(rng: Generator, n: int) -> Array:
    """The coordinates of n independent kernel functions of length 1, one in each row."""
    rows = rng.normal(0.4, 1, size=(n, 2 * n))
    return rows / norm(rows, axis=1, keepdims=True)


def projection(bumps: Array, r: int) -> Array:
    """Onto the first r eigenfunctions of these points, found without their kernel matrix."""
    directions = svd(bumps)[2][:r]
    return directions.T @ directions


@exercise(
    mistakes={
        "This is the length of the shadow. We want the length of what it leaves behind.": (
            lambda z: norm(z)
        ),
        "This is the squared distance. Take the root.": lambda z: 1 - z @ z,
        "This subtracts lengths. By Pythagoras it is their squares that add.": (
            lambda z: 1 - norm(z)
        ),
    }
)
def distance(rng: Generator) -> Case:
    """‖κ(x,·) − Ĥ_r κ(x,·)‖, from the two functions themselves."""
    bump = unit_bumps(rng, 4)[0]
    family = qr(rng.normal(size=(len(bump), rng.integers(2, 5))))[0]
    z = bump @ family
    return {"z": z}, norm(bump - family @ z)


def _powered(K_hat: Array, kept: slice, power: float) -> Array:
    values, vectors = eigh(K_hat)
    return (vectors[:, kept] * values[kept] ** power) @ vectors[:, kept].T


@exercise(
    mistakes={
        "This keeps all m eigenvalues, and so projects onto every bump. Invert only the top r.": (
            lambda K_hat, values, r: inv(K_hat) @ values
        ),
        "This keeps the r smallest eigenvalues: eigh lists them in ascending order.": (
            lambda K_hat, values, r: _powered(K_hat, slice(r), -1) @ values
        ),
        "This divides by the root of λ̂ only once. It comes from both copies of φ̂.": (
            lambda K_hat, values, r: _powered(K_hat, slice(-r, None), -0.5) @ values
        ),
        "This has the appendix's stray 1/λ̂: each eigenvalue should divide once, not twice.": (
            lambda K_hat, values, r: _powered(K_hat, slice(-r, None), -2) @ values
        ),
        "These are the shadow's values at the landmarks. We want its weights on their bumps.": (
            lambda K_hat, values, r: _powered(K_hat, slice(-r, None), 0) @ values
        ),
    }
)
def shadow_weights(rng: Generator) -> Case:
    """The weights of Ĥ_r f on the landmarks' bumps, by projecting f in coordinates."""
    bumps = unit_bumps(rng, int(rng.integers(4, 8)))
    r = int(rng.integers(1, len(bumps)))
    f = rng.normal(size=bumps.shape[1])
    weights = np.linalg.lstsq(bumps.T, projection(bumps, r) @ f, rcond=None)[0]
    return {"K_hat": bumps @ bumps.T, "values": bumps @ f, "r": r}, weights


@exercise(
    mistakes={
        "This is K_r K̂_r, which multiplies values at the data. That is not the RKHS's product.": (
            lambda K, K_hat_r, r: _powered(K, slice(-r, None), 1) @ K_hat_r
        ),
        "This is the transpose. Row i belongs to the data's shadow, column j to the landmarks'.": (
            lambda K, K_hat_r, r: K_hat_r @ _powered(K, slice(-r, None), 0)
        ),
        "This is K̂_r, as if H_r left the landmarks' shadow alone. The two subspaces differ.": (
            lambda K, K_hat_r, r: K_hat_r
        ),
        "This is K_r, the inner products of the data's shadows with each other.": (
            lambda K, K_hat_r, r: _powered(K, slice(-r, None), 1)
        ),
    }
)
def overlaps(rng: Generator) -> Case:
    """⟨H_r κ(xᵢ,·), Ĥ_r κ(xⱼ,·)⟩, from the shadows in coordinates."""
    bumps, r = unit_bumps(rng, int(rng.integers(6, 9))), int(rng.integers(1, 4))
    exact, hat = bumps @ projection(bumps, r), bumps @ projection(bumps[: rng.integers(4, 6)], r)
    return {"K": bumps @ bumps.T, "K_hat_r": hat @ hat.T, "r": r}, exact @ hat.T


def _kept(x: float, landmarks: Array) -> float:
    """The squared length of the shadow of the bump at x, for r = 1."""
    approx = Sample(landmarks, Gaussian(sigma=1.0)).nystrom(landmarks=range(len(landmarks)), r=1)
    first, second = approx.eigenvalues
    require(first - second > 1e-6, "The top two eigenvalues of K̂ tie, so no one shadow is meant.")
    return float(approx.features([x])[0, 0] ** 2)


@challenge(
    mistakes={
        "to begin with": lambda x: ([x + 5], x + 5),
        "still keeps": lambda x: ([x], x + 1),
        "tie": lambda x: ([x], x + 100),
        "at most 20": lambda x: ([x] * 21, x),
    }
)
def lost_shadow(rng: Generator) -> Puzzle:
    """Landmarks that keep nearly all of a bump, and one more with which they lose it."""
    x = round(rng.uniform(-20, 20), 1)

    def judge(landmarks_given: object, extra_given: object) -> str:
        landmarks = array(landmarks_given, "The list of landmarks", (None,))
        extra = number(extra_given, "The extra landmark")
        require(len(landmarks) <= 20, "Use at most 20 landmarks. A handful is enough.")
        before = _kept(x, landmarks)
        require(before > 0.9, f"The shadow's squared length is only {before:.3f} to begin with.")
        after = _kept(x, np.append(landmarks, extra))
        require(after < 0.1, f"With the extra landmark the shadow still keeps {after:.3f}.")
        return f"One more landmark takes the squared length from {before:.3f} to {after:.3f}."

    return {"x": x}, judge
