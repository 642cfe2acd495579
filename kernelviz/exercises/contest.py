"""Checks for lesson 11: scaling without a leak, leverage, a fair price, a pivot, an upset."""

import numpy as np
from numpy.linalg import eigh, inv, solve
from numpy.random import Generator

from kernelviz.data.scaling import standardize
from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg.symmetric import gram_distance


@exercise(
    mistakes={
        "This scales the test rows by their own statistics. Use those of the training rows.": (
            lambda train, test: standardize(test)
        ),
        "This pools the two sets, so the test rows leak into the scaling.": (
            lambda train, test: standardize(test, like=np.vstack([train, test]))
        ),
        "This uses one mean and one deviation for the whole table. Pass axis=0.": (
            lambda train, test: (test - train.mean()) / train.std()
        ),
        "This divides by the variance. Divide by its square root.": (
            lambda train, test: (test - train.mean(axis=0)) / train.var(axis=0)
        ),
    }
)
def scaled(rng: Generator) -> Case:
    """The test rows, in the training rows' units."""
    N, d = rng.integers([10, 2], [16, 6])
    X = rng.normal(rng.uniform(-20, 20, d), rng.uniform(0.2, 10, d), (N, d))
    train, test = np.split(X, [rng.integers(5, 9)])
    return {"train": train, "test": test}, standardize(test, like=train)


def _kernel_matrix(rng: Generator) -> Array:
    return Gaussian(sigma=1.0)(rng.normal(size=(rng.integers(6, 10), 3)))


def _scores(K: Array, ridge: float) -> Array:
    values, V = eigh(K)
    return V**2 @ (values / (values + ridge))


@exercise(
    mistakes={
        "This adds λ to the diagonal. With a mean loss the ridge is Nλ.": _scores,
        "This multiplies entry by entry. Use @ for the product of the matrices.": (
            lambda K, lam: np.diag(K * inv(K + len(K) * lam * np.eye(len(K))))
        ),
        "This is their sum, the effective dimension. Return one score for each row.": (
            lambda K, lam: _scores(K, len(K) * lam).sum()
        ),
    }
)
def leverage(rng: Generator) -> Case:
    """The diagonal of K(K + NλI)⁻¹, from the eigenvectors."""
    K, lam = _kernel_matrix(rng), rng.uniform(0.01, 0.1)
    return {"K": K, "lam": lam}, _scores(K, len(K) * lam)


@exercise(
    mistakes={
        "This adds up the landmarks' kernel values with w itself. Multiply w by W first.": (
            lambda W, w: w
        ),
        "This has W transposed. The features are kW, so the score is k(Ww).": lambda W, w: W.T @ w,
        "This applies K̂† = WWᵀ. The features contain W only once.": lambda W, w: W @ W.T @ w,
    }
)
def folded(rng: Generator) -> Case:
    """The coefficients of the kernel values, recovered from the scores at m points."""
    m = int(rng.integers(3, 6))
    W, w, k = rng.normal(size=(m, m)), rng.normal(size=m), np.eye(m) + rng.random((m, m)) / m
    return {"W": W, "w": w}, solve(k, (k @ W) @ w)


def _shares(weights: Array) -> Array:
    return weights / weights.sum()


def _left(K: Array, chosen: list[int]) -> Array:
    """The diagonal that remains after eliminating one pivot at a time."""
    for pivot in chosen:
        K = K - np.outer(K[pivot], K[pivot]) / K[pivot, pivot]
    return K.diagonal().clip(min=0)


@exercise(
    mistakes={
        "These are the residuals. Divide by their sum to make them probabilities.": _left,
        "This forgets K̂⁻¹: landmarks that overlap explain the same part twice.": (
            lambda K, chosen: _shares(1 - (K[:, chosen] ** 2).sum(axis=1))
        ),
        "This favours what is already explained. Subtract that from the diagonal of K.": (
            lambda K, chosen: _shares(1 - _left(K, chosen))
        ),
    }
)
def next_pivot(rng: Generator) -> Case:
    """Each row's chance of being the next landmark."""
    K = _kernel_matrix(rng)
    chosen = rng.choice(len(K), rng.integers(1, 5), replace=False).tolist()
    return {"K": K, "chosen": chosen}, _shares(_left(K, chosen))


def _scattered(m: int) -> Array:
    return np.linspace(0, 20 * m, 2 * m, dtype=np.float64).reshape(m, 2)


@challenge(
    mistakes={
        "must be over 0.1": lambda m: (_scattered(m), _scattered(m) + 5),
        "shape": lambda m: (np.zeros(m), np.full(m, 10.0)),
    },
    trials=3,
)
def upset(rng: Generator) -> Puzzle:
    """Landmarks and test points on which Fourier features have much the smaller matrix error."""
    m, seeds = int(rng.integers(20, 41)), rng.integers(2**32, size=9)

    def judge(landmarks: object, test_points: object) -> str:
        sample = Sample(array(landmarks, "The landmarks", (m, 2)), Gaussian(sigma=1.0))
        new = array(test_points, "The test points", (m, 2))

        def error(approx: Nystrom | Fourier) -> float:
            return gram_distance(sample.kernel(new), approx.features(new)) / m

        nystrom = error(sample.nystrom(m))
        fourier = np.median([error(sample.fourier(m, seed)) for seed in seeds])
        found = f"Nyström's matrix error is {nystrom:.2f}, and Fourier's {fourier:.2f}."
        require(nystrom > 0.1, f"{found} Nyström's must be over 0.1.")
        require(nystrom > 2 * fourier, f"{found} Nyström's must be over twice as large.")
        return found

    return {"m": m}, judge
