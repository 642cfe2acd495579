"""Homework for lesson 3: the objective gap."""

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from kernelviz.homework import (
    Puzzle,
    Written,
    agree,
    array,
    gaussian,
    nystrom,
    pick,
    problem,
    require,
)
from kernelviz.inputs import Array


@problem(points=4)
def worst_slope(rng: Generator) -> Puzzle:
    r"""How wrong can the printed constant be?

    As printed, Lemma 1 has $C$ where it needs $C^2$. Take `N` points so far apart that $K = I$,
    let `m` of them be landmarks with $r = m$, and train with the regulariser `lam` and the loss
    $\max(0,\, 1 - Cyz)$, for labels $\pm 1$. The training then splits into one problem for each
    point.

    Return `C, ratio`: the slope $C$ at which the objective gap is the largest multiple of the
    printed bound $C\,\|K - \hat K_r\|_2/(2N\lambda)$, and that multiple.
    """
    N, m, lam = int(rng.integers(12, 60)), int(rng.integers(2, 6)), pick(rng, 0.5, 2)
    worst = np.sqrt(1.5 * N * lam)
    gap = (N - m) * (1 / N - lam / (2 * worst**2))

    def judge(C: object, ratio: object) -> str:
        agree(C, worst, "C")
        agree(ratio, gap / (worst / (2 * N * lam)), "The ratio")
        return "The ratio grows like √(Nλ), so no constant factor could repair the printed bound."

    return {"N": N, "m": m, "lam": lam}, judge


@worst_slope.solution
def _worst_slope(N: int, m: int, lam: float) -> object:
    C = np.geomspace(1, 30, 200_000)
    z = np.minimum(C / (N * lam), 1 / C)  # the best value at one point
    gain = C * z / N - lam * z**2 / 2  # which Nyström forgoes, except at a landmark
    ratio = (N - m) * gain / (C / (2 * N * lam))
    return C[ratio.argmax()], ratio.max()


@problem(points=3)
def worst_corner(rng: Generator) -> Puzzle:
    r"""What the last two steps give away

    The proof ends with $\alpha^\top R\,\alpha \le N C^2\,\|R\|_2$, where $R = K - \hat K_r$. It
    forgets that each slope obeys $|\alpha_i| \le C$ by itself. For your $12 \times 12$ matrix `R`,
    return slopes `alpha` that obey this and make $\alpha^\top R\,\alpha$ as large as it can be.
    Where in a box does a convex function have its maximum?
    """
    K, C = gaussian(rng.uniform(0, 3, (12, 2))), pick(rng, 1, 3)
    R = K - nystrom(K, range(6), 3)
    best = np.asarray(_worst_corner(R, C))

    def judge(answer: object) -> str:
        alpha = array(answer, "alpha", (12,))
        require(abs(alpha).max() <= C * (1 + 1e-9), "A slope is steeper than C.")
        value = alpha @ R @ alpha
        require(value >= 0.9999 * best @ R @ best, f"Yours give {value:.5g}; others give more.")
        return f"The worst slopes reach {value / (12 * C**2 * norm(R, 2)):.0%} of the bound."

    return {"R": R, "C": C}, judge


@worst_corner.solution
def _worst_corner(R: Array, C: float) -> object:
    bits = np.arange(2 ** len(R))[:, None] >> np.arange(len(R)) & 1
    corners = C * (2 * bits - 1)
    return corners[(corners @ R * corners).sum(axis=1).argmax()]


proof = Written(
    r"""From objectives to predictions

    Lemma 1 compares two numbers. Use it to compare the two functions: for a convex loss with
    $|\ell'| \le C$ and $\kappa(x,x) \le 1$, prove that at every $x$, in the data or not,
    $$ |f_m^*(x) - f_N^*(x)| \le \frac{C}{\lambda}\sqrt{\frac{\|K - \hat K_r\|_2}{N}} . $$
    """,
    points=4,
    model=r"""$\mathcal{L}$ is $\lambda$-strongly convex and least at $f_N^*$, so
    $\frac\lambda2\|f_m^* - f_N^*\|^2 \le \mathcal{L}(f_m^*) - \mathcal{L}(f_N^*) \le
    C^2\|K - \hat K_r\|_2/(2N\lambda)$. And $|g(x)| = |\langle g, \kappa(x,\cdot)\rangle| \le \|g\|$
    for every $g$, by Cauchy–Schwarz.""",
)
