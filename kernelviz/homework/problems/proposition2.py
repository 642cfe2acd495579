"""Homework for lesson 2: Nyström's features."""

import numpy as np
from numpy.linalg import eigh, eigvalsh
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    gaussian,
    indices,
    number,
    nystrom,
    pick,
    problem,
    reach,
    require,
)
from kernelviz.inputs import Array


@problem(points=3)
def landmarks_on_a_budget(rng: Generator) -> Puzzle:
    r"""Landmarks on a budget

    The 80 points `x` lie on a line; plot them first. Return the row numbers of at most `budget`
    landmarks whose features, at the whole rank, bring $\|K - ZZ^\top\|_2$ down to `target`.
    Landmarks drawn at random will hardly ever do it.
    """
    sizes = rng.permutation([28, 18, 11, 7, 5, 4, 4, 3])
    x = rng.permutation(np.repeat(5.0 * np.arange(8), sizes) + rng.normal(0, 0.25, 80)).round(3)
    K = gaussian(x)
    greedy = np.asarray(_landmarks_on_a_budget(x, 8, 0))
    target = float(f"{1.02 * eigvalsh(K - nystrom(K, greedy))[-1]:.4g}")

    def judge(answer: object) -> str:
        rows = indices(answer, "The landmarks", len(x))
        require(len(rows) <= 8, "That is over the budget.")
        error = eigvalsh(K - nystrom(K, rows))[-1]
        require(error <= target, f"Your landmarks leave an error of {error:.4g}.")
        return f"Your landmarks leave an error of {error:.4g}."

    return {"x": x, "budget": 8, "target": target}, judge


@landmarks_on_a_budget.solution
def _landmarks_on_a_budget(x: Array, budget: int, target: float) -> object:
    left, rows = gaussian(x), []
    for _ in range(budget):  # take the point that explains most of what is left
        row = np.argmax((left**2).sum(axis=0) / (left.diagonal() + 1e-9))
        left = left - np.outer(left[row], left[row]) / left[row, row]
        rows.append(row)
    return rows


@problem(points=2)
def twin(rng: Generator) -> Puzzle:
    r"""Two points that one feature cannot tell apart

    Build the first Nyström feature $\hat\varphi_1$ from the four `landmarks`, which are positions
    on a line. Return a position, at least 1 away from `point`, that has the same feature as
    `point`. With $r = 1$, no labels could ever teach a machine to separate the two.
    """
    centre = pick(rng, -5, 5)
    landmarks = (centre + np.array([-0.6, -0.5, -0.3, 0.9]) + rng.uniform(0, 0.2, 4)).round(3)
    point = round(centre + pick(rng, 1.5, 2.5), 3)
    v = abs(eigh(gaussian(landmarks))[1][:, -1])

    def judge(answer: object) -> str:
        other = number(answer, "The position")
        require(abs(other - point) >= 1, "That is too near the point.")
        hers, its = gaussian([other, point], landmarks) @ v
        reach(hers / its, 1, "the ratio of the two features")
        return f"The features agree, though the points are {abs(other - point):.2f} apart."

    return {"landmarks": landmarks, "point": point}, judge


@twin.solution
def _twin(landmarks: Array, point: float) -> object:
    v = abs(eigh(gaussian(landmarks))[1][:, -1])
    left = np.linspace(landmarks.min() - 5, landmarks.min(), 20_000)  # the feature rises here
    return np.interp(gaussian(point, landmarks)[0] @ v, gaussian(left, landmarks) @ v, left)


proof = Written(
    r"""What the features do far away

    For the Gaussian kernel, prove that $\|z_n(x)\| \le 1$ at every $x$, and that $z_n(x) \to 0$ as
    $x$ moves away from all the landmarks. What does the trained machine predict there? Is the same
    true of the Fourier features $z_f(x)$?
    """,
    points=4,
    model=r"""The entries of $z_n(x)$ are the inner products of the unit function $\kappa(x,\cdot)$
    with an orthonormal family, so Bessel's inequality gives $\|z_n(x)\| \le 1$. Each is a fixed
    finite sum of bumps at the landmarks, so it tends to 0, and so does $w^\top z_n(x)$. Since
    $\sin^2 + \cos^2 = 1$, $\|z_f(x)\| = 1$ everywhere: the bound holds, but $z_f$ never fades.""",
)
