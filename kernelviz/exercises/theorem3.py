"""Checks for lesson 06: what L_N^½ measures, the function behind a vector, and a short cut."""

import numpy as np
from numpy.linalg import eigvals, eigvalsh, norm, qr, svd
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, challenge, exercise, number, require
from kernelviz.exercises.lemma2 import projection, unit_bumps


@exercise(
    mistakes={
        "This is the RKHS norm of f itself. The operator looks only at f's values at the data.": (
            lambda K, c: (c @ K @ c) ** 0.5
        ),
        "This sums over the data, but L_N is a mean: divide the sum of squares by N.": (
            lambda K, c: norm(K @ c)
        ),
        "This divides the length by N. It is the squared length that is divided by N.": (
            lambda K, c: norm(K @ c) / len(K)
        ),
        "This is the squared length, ⟨f, L_N f⟩. Take the root.": (
            lambda K, c: norm(K @ c) ** 2 / len(K)
        ),
        "This scales ‖f‖. Use f's values at the data, Kc, in which K appears once more.": (
            lambda K, c: (c @ K @ c / len(K)) ** 0.5
        ),
    }
)
def damped_length(rng: Generator) -> Case:
    """‖L_N^½ f‖, by applying the operator's root in coordinates."""
    bumps = unit_bumps(rng, n := int(rng.integers(4, 8)))
    _, roots, phi = svd(bumps / n**0.5, full_matrices=False)
    c = rng.normal(size=n)
    return {"K": bumps @ bumps.T, "c": c}, norm(roots * (phi @ (c @ bumps)))


@exercise(
    mistakes={
        "These are the values of f = Σ uᵢ κ(xᵢ,·). In g each eigenvalue enters by its root.": (
            lambda K, u: K @ u
        ),
        "This takes the root of each entry of K. Take the roots of its eigenvalues.": (
            lambda K, u: np.sqrt(abs(K)) @ u
        ),
        "This takes φⱼ(xᵢ) to be Vᵢⱼ, which gives u back. It is √λⱼ Vᵢⱼ.": lambda K, u: u,
    }
)
def g_at_data(rng: Generator) -> Case:
    """The values of g = Σ (Vᵀu)ⱼ φⱼ, from its coordinates."""
    points = rng.uniform(0, 4, size=(rng.integers(4, 7), 3))
    K = np.exp(-((points[:, None] - points) ** 2).sum(2) / 8)
    bumps = np.linalg.cholesky(K)
    V, _, phi = svd(bumps)
    u = rng.normal(size=len(K))
    u /= norm(u)
    return {"K": K, "u": u}, bumps @ (u @ V @ phi)


@exercise(
    mistakes={
        "This subtracts the small matrices UᵀU and ZᵀZ, and so misses how U and Z overlap.": (
            lambda G, r: norm(G[:r, :r] - G[r:, r:], 2)
        ),
        "This is ‖K_r + K̂_r‖₂. Give Z's half a minus sign, then take eigenvalues, not a norm.": (
            lambda G, r: eigvalsh(G)[-1]
        ),
        "With the signs in, the matrix is not symmetric. Use eigvals: eigvalsh reads only half.": (
            lambda G, r: abs(eigvalsh(np.repeat([1, -1], r)[:, None] * G)).max()
        ),
        "This takes the first eigenvalue, but eigvals promises no order. Take the largest size.": (
            lambda G, r: abs(eigvals(np.repeat([1, -1], r)[:, None] * G)[0])
        ),
    }
)
def error_from_gram(rng: Generator) -> Case:
    """‖K_r − K̂_r‖₂, from the N × N matrices."""
    bumps, r = unit_bumps(rng, 12), int(rng.integers(2, 4))
    U, Z = (
        bumps @ svd(rows)[2][:r].T @ qr(rng.normal(size=(r, r)))[0] for rows in (bumps, bumps[:5])
    )
    both, moved = np.hstack([U, Z]), projection(bumps, r) - projection(bumps[:5], r)
    return {"G": both.T @ both, "r": r}, norm(bumps @ moved @ bumps.T, 2)


@challenge(
    mistakes={
        "Equality 1 holds": lambda factor: (1, 0.1, 0.01),
        "Equality 2 holds": lambda factor: (2, 0.1, 0.01),
        "a factor of only": lambda factor: (3, 30, 0.6),
        "1, 2 or 3": lambda factor: (4, 0.1, 0.01),
        "too small to trust": lambda factor: (3, 180, 0),
        "width from 0": lambda factor: (3, 1, 1000),
    }
)
def false_equality(rng: Generator) -> Puzzle:
    """The step at which L_N^½ ΔH L_N^½ wrongly becomes L_N ΔH, and a cloud that shows it."""
    factor = int(rng.integers(10, 50))

    def judge(which_given: object, angle_given: object, width_given: object) -> str:
        which, width = number(which_given, "The equality"), number(width_given, "The width")
        turn = np.radians(number(angle_given, "The angle"))
        require(which in (1, 2, 3), "Name equality 1, 2 or 3.")
        require(0 <= width < 1, "Give a width from 0 up to, but not including, 1.")
        sine, cosine = np.sin(turn), np.cos(turn)
        require(abs(sine) > 1e-6, "The angle between the lines is 0, or too small to trust.")
        moved, root = sine * np.array([[sine, -cosine], [-cosine, -sine]]), np.diag([1, width])
        T, merged = root @ moved @ root, root @ root @ moved
        chain = norm(T, 2), abs(eigvalsh(T)).max(), abs(eigvals(merged)).max(), norm(merged, 2)
        left, right = chain[int(which) - 1 : int(which) + 1]
        ratio = max(left / right, right / left)
        require(ratio > 1 + 1e-6, f"Equality {which:.0f} holds here: both sides are {left:.3g}.")
        require(ratio > factor, f"It is false, but by a factor of only {ratio:.3g}, not {factor}.")
        return f"Equality {which:.0f} would say that {left:.3g} = {right:.3g}."

    return {"factor": factor}, judge
