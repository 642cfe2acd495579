"""Checks for lesson 02: Nyström features, and the way between weights and bumps."""

import numpy as np
from numpy.linalg import eigh, lstsq, norm
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, indices, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample


def _approximation(rng: Generator) -> Nystrom:
    sample = Sample(rng.normal(size=(rng.integers(8, 13), 3)), Gaussian(sigma=1.5))
    m = int(rng.integers(4, 8))
    return sample.nystrom(m, int(rng.integers(1, m)), rng)


def _scaled(K_b: Array, K_hat: Array, kept: slice, power: float = -0.5) -> Array:
    values, vectors = eigh(K_hat)
    return K_b @ vectors[:, kept] * values[kept] ** power


@exercise(
    mistakes={
        "This keeps all m eigenvalues. Keep only the top r.": (
            lambda K_b, K_hat, r: _scaled(K_b, K_hat, np.s_[:])
        ),
        "These are the r smallest eigenvalues: eigh puts the largest last.": (
            lambda K_b, K_hat, r: _scaled(K_b, K_hat, np.s_[:r])
        ),
        "This divides by each eigenvalue. Unit length needs its square root.": (
            lambda K_b, K_hat, r: _scaled(K_b, K_hat, np.s_[-r:], -1)
        ),
        "These are perpendicular, but not of unit length. Divide each by its eigenvalue's root.": (
            lambda K_b, K_hat, r: _scaled(K_b, K_hat, np.s_[-r:], 0)
        ),
    },
    view=lambda Z, *_: Z @ Z.T,
    shape=lambda K_b, K_hat, r: (len(K_b), r),
)
def features(rng: Generator) -> Case:
    """Any Z with ZZᵀ = K̂_r."""
    approx = _approximation(rng)
    return {"K_b": approx.K_b, "K_hat": approx.K_hat, "r": approx.r}, approx.K_hat_r


@challenge(
    mistakes={
        "cosine of only": lambda cosine: ([0, 1], [0, 1]),
        "so close together": lambda cosine: ([0, 0, 1], [0, 1]),
        "so far apart": lambda cosine: ([0, 0, 50], [0, 2]),
        "exactly two": lambda cosine: ([0, 1, 2], [0, 1, 2]),
    }
)
def parallel(rng: Generator) -> Puzzle:
    """Data on which the two orthonormal φ̂ⱼ have nearly parallel columns of values."""
    cosine = rng.uniform(0.9, 0.99)

    def judge(points: object, landmarks: object) -> str:
        x = array(points, "The points", (None,))
        rows = indices(landmarks, "The landmarks", len(x))
        require(len(rows) == 2, "Choose exactly two landmarks.")
        K_b = Gaussian(sigma=1.0)(x, x[rows])
        overlap = K_b[rows[0], 1]
        require(overlap < 1 - 1e-9, "The landmarks are so close together that φ̂₂ is lost.")
        require(
            overlap > 1e-9,
            "The landmarks are so far apart that the eigenvalues of K̂ tie, and any axes would do. "
            "Keep them within 6 of each other.",
        )
        first, second = _scaled(K_b, K_b[rows], np.s_[:]).T
        found = abs(first @ second) / (norm(first) * norm(second))
        require(
            found >= cosine, f"The columns have a cosine of only {found:.3f}, not {cosine:.3f}."
        )
        return f"The functions are perpendicular, and their columns have the cosine {found:.3f}."

    return {"cosine": cosine}, judge


@exercise(
    mistakes={
        "This is the squared distance. Take its root.": lambda w, v: norm(w - v) ** 2,
        "This compares the two lengths. Subtract the weights first.": (
            lambda w, v: abs(norm(w) - norm(v))
        ),
        "This adds up the differences' sizes. In an orthonormal basis, use Pythagoras.": (
            lambda w, v: norm(w - v, 1)
        ),
    }
)
def distance(rng: Generator) -> Case:
    """‖f − g‖, measured through K̂."""
    approx = _approximation(rng)
    w, v = rng.normal(size=(2, approx.r))
    c = approx.weights @ (w - v)
    return {"w": w, "v": v}, (c @ approx.K_hat @ c) ** 0.5


@exercise(
    mistakes={
        "This takes dot products of coefficients. The bumps overlap, so K̂ goes in between.": (
            lambda K_hat, W, c: W.T @ c
        ),
        "These are the projection's coefficients on the bumps. Return its r weights.": (
            lambda K_hat, W, c: W @ W.T @ K_hat @ c
        ),
        "These are the values of g at the landmarks. One product remains.": (
            lambda K_hat, W, c: K_hat @ c
        ),
    }
)
def weights(rng: Generator) -> Case:
    """The weights of the projection, by least squares in coordinates for the bumps."""
    approx = _approximation(rng)
    c = rng.normal(size=approx.m)
    bumps = np.linalg.cholesky(approx.K_hat).T
    w = lstsq(bumps @ approx.weights, bumps @ c, rcond=None)[0]
    return {"K_hat": approx.K_hat, "W": approx.weights, "c": c}, w
