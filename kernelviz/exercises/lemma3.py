"""Checks for lesson 08: the sampling error, the mixing O, the landmarks needed, a rigged poll."""

import numpy as np
from numpy.linalg import qr, svd
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, indices, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.perturbation.hs_distance import typical_distances
from kernelviz.numerics.perturbation.tilt import tilted


@exercise(
    mistakes={
        "This counts one spot. What one gains the other loses, so E has two nonzero entries.": (
            lambda share, drawn: abs(share - drawn)
        ),
        "This adds the two entries' sizes. The Frobenius norm adds their squares.": (
            lambda share, drawn: 2 * abs(share - drawn)
        ),
        "This is h². Take the square root.": lambda share, drawn: 2 * (share - drawn) ** 2,
        "This can be negative, and a norm cannot.": lambda share, drawn: 2**0.5 * (share - drawn),
    }
)
def two_spots(rng: Generator) -> Case:
    """h, measured on 20 points in two far spots, with 10 landmarks."""
    first, drawn = 2 * int(rng.integers(1, 9)) + 1, int(rng.integers(1, 10))
    sample = Sample.from_matrix(np.equal.outer(*[np.arange(20) < first] * 2).astype(float))
    approx = sample.nystrom(landmarks=[0] * drawn + [19] * (10 - drawn), r=1)
    return {"share": first / 20, "drawn": drawn / 10}, approx.hs_distance


def _weights(n: int, landmarks: Array) -> Array:
    return np.bincount(landmarks, minlength=n) / len(landmarks) - 1 / n


def _length(matrix: Array, w: Array) -> float:
    return float(w @ matrix @ w) ** 0.5


@exercise(
    mistakes={
        "This uses K itself. Two of the operators have the inner product κ(x,x′)²: square it.": (
            lambda K, landmarks: _length(K, _weights(len(K), landmarks))
        ),
        "This uses the matrix product K @ K. Square each entry instead.": (
            lambda K, landmarks: _length(K @ K, _weights(len(K), landmarks))
        ),
        "This counts a repeated landmark once. It weighs 1/m each time that it is drawn.": (
            lambda K, landmarks: _length(
                K**2, np.isin(range(len(K)), landmarks) / len(landmarks) - 1 / len(K)
            )
        ),
        "This is h². Take the square root.": (
            lambda K, landmarks: _length(K**2, _weights(len(K), landmarks)) ** 2
        ),
    }
)
def sampling_error(rng: Generator) -> Case:
    """h, from the operators."""
    N, m = rng.integers([7, 3], [13, 10])
    sample, landmarks = Sample(rng.normal(size=(N, 2))), rng.integers(N, size=m)
    approx = sample.nystrom(landmarks=landmarks, r=1)
    return {"K": np.array(sample.K), "landmarks": landmarks}, approx.hs_distance


def _polar(Z: Array) -> Array:
    left, _, right = svd(Z[: Z.shape[1]])
    return left @ right


@exercise(
    mistakes={
        "This is A₁, which is not orthogonal: the tilt has shrunk it by (I + PᵀP)^(−1/2).": (
            lambda Z: Z[: Z.shape[1]]
        ),
        "This is Oᵀ, which undoes the mixing. Transpose it.": lambda Z: _polar(Z).T,
        "QR splits off a triangular factor. Here the other factor is symmetric: use the SVD.": (
            lambda Z: qr(Z[: Z.shape[1]])[0]
        ),
    }
)
def mixing(rng: Generator) -> Case:
    """O, drawn first."""
    r = int(rng.integers(2, 5))
    orthogonal = qr(rng.normal(size=(r, r)))[0]
    return {
        "Z": tilted(rng.normal(scale=0.3, size=(rng.integers(2, 6), r))) @ orthogonal
    }, orthogonal


def _least_m(K: Array, h: float) -> int:
    return int(np.argmax(typical_distances(K, np.arange(1.0, len(K) + 1)) < h)) + 1


@exercise(
    mistakes={
        "This asks only for h < Δ. The hypothesis has a factor 3, and m has its square.": (
            lambda K, gap: _least_m(K, gap)
        ),
        "This is one too few: at this m the inequality still fails.": (
            lambda K, gap: _least_m(K, gap / 3) - 1
        ),
        "This leaves out (N − m)/(N − 1), as if landmarks could repeat.": (
            lambda K, gap: int(9 * (1 - np.mean(K**2)) / gap**2) + 1
        ),
        "This uses the rough bound 1/m for the mean of h². Use the exact formula, with K.": (
            lambda K, gap: int(9 / gap**2) + 1
        ),
    }
)
def landmarks_needed(rng: Generator) -> Case:
    """The least m with 3√(E h²) < Δ."""
    sample = Sample(rng.normal(size=(rng.integers(15, 60), 2)))
    K, gap = np.array(sample.K), rng.uniform(0.15, 0.6)
    return {"K": K, "gap": gap}, _least_m(K, gap / 3)


@challenge(
    mistakes={
        "gap is too narrow": lambda c: ([0] * 6 + [100] * 2, [0, 6, 7]),
        "turns by only": lambda c: ([0] * 6 + [100] * 2, [0, 1, 6]),
        "a tie": lambda c: ([0] * 6 + [100] * 2, [0, 6]),
    }
)
def rigged(rng: Generator) -> Puzzle:
    """Points and landmarks with Δ > ch, whose top eigenfunctions are at nearly a right angle."""
    c = rng.uniform(1.2, 1.35)

    def judge(x_given: object, landmarks_given: object) -> str:
        x = array(x_given, "x", (None,))
        rows = indices(landmarks_given, "The landmarks", len(x))
        require(len(x) > 1, "One point has no second eigenvalue, and so no gap.")
        approx = Sample(x, Gaussian(sigma=1.0)).nystrom(landmarks=rows, r=1)
        first, second = approx.eigenvalues
        require(first - second > 1e-9 * first, "The poll is a tie, so it names no one φ̂₁.")
        sides = f"Δ = {approx.gap:.5g} and ch = {c * approx.hs_distance:.5g}"
        require(approx.gap > c * approx.hs_distance + 1e-9, f"The gap is too narrow: {sides}.")
        angle = np.degrees(np.arccos(min(abs(approx.A[0, 0]), 1)))
        require(angle > 80, f"The top eigenfunction turns by only {angle:.0f}°.")
        return f"Here {sides}, and yet the top eigenfunction turns by {angle:.0f}°."

    return {"c": c}, judge
