"""Homework for lesson 5: kernel matrices as projections."""

import numpy as np
from numpy.linalg import solve
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    array,
    gaussian,
    number,
    nystrom,
    pick,
    problem,
    reach,
    require,
)
from kernelviz.inputs import Array


@problem(points=2)
def overshoot(rng: Generator) -> Puzzle:
    r"""Shorter shadows, larger product

    A shadow is never longer than its bump, so $\hat K_r$ never exceeds $K$ on the diagonal. A
    friend concludes that it never does off the diagonal either. Refute her: for two points at `a`
    and `b` on a line, return the position of a single landmark that makes the inner product of
    their shadows `factor` times $\kappa(a, b)$.
    """
    a = pick(rng, -5, 5)
    b, factor = round(a + pick(rng, 2.5, 3.5), 3), pick(rng, 1.5, 4)

    def judge(answer: object) -> str:
        shadows = gaussian([a, b], number(answer, "The position"))
        reach(shadows.prod() / gaussian(a, b).item(), factor, "the factor")
        return "Two nearly orthogonal bumps cast their shadows along the same line."

    return {"a": a, "b": b, "factor": factor}, judge


@overshoot.solution
def _overshoot(a: float, b: float, factor: float) -> object:
    return (a + b) / 2 + np.sqrt((a - b) ** 2 / 4 - np.log(factor))


@problem(points=3)
def blind_spot(rng: Generator) -> Puzzle:
    r"""The landmarks' blind spot

    `K` is the kernel matrix of eight points, and `landmarks` lists three of its rows. Return the
    weights `c` of a function $f = \sum_i c_i\,\kappa(x_i,\cdot)$ that is zero at every landmark,
    has $\|f\| \le 1$, and is as large as such a function can be at the point with the number `row`.
    Think of what a shadow leaves behind.
    """
    K = gaussian(rng.permutation(8) * 0.7 + rng.uniform(0, 0.3, 8))
    order = rng.permutation(8)
    landmarks, row = np.sort(order[:3]), int(order[3])
    most = np.sqrt(1 - nystrom(K, landmarks)[row, row])

    def judge(answer: object) -> str:
        c = array(answer, "c", (8,))
        values = K @ c
        require(abs(values[landmarks]).max() <= 1e-4, "Your function is not zero at the landmarks.")
        require(c @ values <= 1.0002, f"Its norm is {np.sqrt(c @ values):.5g}.")
        require(values[row] >= 0.999 * most, f"It reaches {values[row]:.4g}; another reaches more.")
        return f"It reaches {values[row]:.3g}: the root of that point's diagonal entry in K − K̂."

    return {"K": K, "landmarks": landmarks, "row": row}, judge


@blind_spot.solution
def _blind_spot(K: Array, landmarks: list[int], row: int) -> object:
    c = np.eye(len(K))[row]  # the bump, less its shadow
    c[landmarks] = -solve(K[np.ix_(landmarks, landmarks)], K[landmarks, row])
    return c / np.sqrt(c @ K @ c)


proof = Written(
    r"""One more feature

    Keep the landmarks, and let $\hat\lambda_{r+1} > 0$. Prove that $\hat K_{r+1} - \hat K_r$ is
    positive semidefinite of rank one, and deduce that
    $\|K - \hat K_{r+1}\|_2 \le \|K - \hat K_r\|_2$. Say where you use that $K - \hat K_{r+1}$ is
    positive semidefinite.
    """,
    points=4,
    model=r"""$\hat H_{r+1} - \hat H_r$ projects onto $\hat\varphi_{r+1}$, so by Lemma 2 the
    difference is $vv^\top$ with $v_i = \hat\varphi_{r+1}(x_i)$, which is not zero on the landmarks.
    So $u^\top(K - \hat K_{r+1})u \le u^\top(K - \hat K_r)u$ for every $u$. The left side is never
    negative, so its maximum over unit vectors is the norm.""",
)
