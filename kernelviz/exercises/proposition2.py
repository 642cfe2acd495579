"""Checks for lesson 02: Nyström features, and the way between weights and bumps."""

import numpy as np
from numpy.linalg import eigh, lstsq, norm
from numpy.random import Generator

from kernelviz.exercises.checking import Case, exercise
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample


def _approximation(rng: Generator) -> Nystrom:
    sample = Sample(rng.normal(size=(rng.integers(8, 13), 3)), Gaussian(sigma=1.5))
    m = int(rng.integers(4, 8))
    return sample.nystrom(m, int(rng.integers(1, m)), rng)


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
