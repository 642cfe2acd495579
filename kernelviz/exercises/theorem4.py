"""Checks for lesson 09: two steps of the proof, the bound both ways, and a counterexample."""

import numpy as np
from numpy.linalg import eigvalsh, norm, qr
from numpy.random import Generator

from kernelviz.exercises.checking import Case, Puzzle, array, challenge, exercise, indices, require
from kernelviz.inputs import Array
from kernelviz.numerics.approximation.kernels import Gaussian
from kernelviz.numerics.approximation.sample import Sample


def _sine(tangent: float) -> float:
    return tangent / np.hypot(1, tangent)


def _projections_apart(P: Array) -> Array:
    r = P.shape[1]
    A = qr(np.vstack([np.eye(r), P]))[0]
    return np.diag(np.arange(len(A)) < r) - A @ A.T


@exercise(
    mistakes={
        "This is the tangent of the largest angle. The norm of B is its sine.": (
            lambda P: norm(P, 2)
        ),
        "This is the squared sine, the norm of the top-left block alone.": (
            lambda P: _sine(float(norm(P, 2))) ** 2
        ),
        "This starts from the Frobenius norm, NumPy's default. Ask for norm(P, 2).": (
            lambda P: _sine(float(norm(P)))
        ),
        "This is the cosine of the largest angle, which is 1 when there is no tilt at all.": (
            lambda P: 1 / np.hypot(1, norm(P, 2))
        ),
        "This is sine times cosine, from the cross block alone. The diagonal blocks add to it.": (
            lambda P: norm(P, 2) / (1 + norm(P, 2) ** 2)
        ),
    }
)
def unweighted_norm(rng: Generator) -> Case:
    """‖B‖₂, from the two projections themselves."""
    P = rng.normal(scale=rng.uniform(0.05, 1), size=rng.integers(2, [9, 5]))
    return {"P": P}, norm(_projections_apart(P), 2)


@exercise(
    mistakes={
        "This is Step 6's own bound. It is valid, but no unit vector reaches it.": (
            lambda top, bottom, cross: 2 * max(top, bottom, cross)
        ),
        "This sets s = t = 1, but s² + t² must be 1.": (
            lambda top, bottom, cross: top + bottom + 2 * cross
        ),
        "This is the value at s = t, which is best only when top = bottom.": (
            lambda top, bottom, cross: (top + bottom) / 2 + cross
        ),
        "This counts the cross term twice. Each corner of the matrix holds cross, not 2·cross.": (
            lambda top, bottom, cross: eigvalsh([[top, 2 * cross], [2 * cross, bottom]])[-1]
        ),
        "This maximises the squares and the cross term apart. One vector u must serve both.": (
            lambda top, bottom, cross: max(top, bottom) + cross
        ),
    }
)
def sharper(rng: Generator) -> Case:
    """The largest value of top·s² + bottom·t² + 2·cross·st on the unit circle."""
    top, bottom, cross = rng.uniform(0.01, 0.2, 3)
    largest = (top + bottom) / 2 + np.hypot((top - bottom) / 2, cross)
    return {"top": top, "bottom": bottom, "cross": cross}, largest


def _p(gap: float, h: float) -> float:
    return 2 * h / (gap - h)


def _bound(p: float, root: float) -> float:
    return 2 * max(p * p, p * root)


def _setting(rng: Generator) -> tuple[float, float, float]:
    """Δ, h and a tail whose root is so near p that either may be the larger."""
    gap = rng.uniform(0.2, 0.5)
    h = gap * rng.uniform(0.02, 0.1)
    return gap, h, _p(gap, h) ** 2 * 3 ** rng.uniform(-1, 1)


@exercise(
    mistakes={
        "This is 2p², right only when p is the larger. Compare p with the tail's square root.": (
            lambda gap, h, tail: _bound(_p(gap, h), 0)
        ),
        "This is 2p√tail, right only when the root is the larger. Take the maximum.": (
            lambda gap, h, tail: 2 * _p(gap, h) * tail**0.5
        ),
        "This takes p = 2h/Δ. Sampling also narrows the gap: the denominator is Δ − h.": (
            lambda gap, h, tail: _bound(2 * h / gap, tail**0.5)
        ),
        "This is half the bound: the factor 2 from Step 6 is missing.": (
            lambda gap, h, tail: _bound(_p(gap, h), tail**0.5) / 2
        ),
        "This is p, the bound on the tilt. Put it into 2p·max(p, √tail).": (
            lambda gap, h, tail: _p(gap, h)
        ),
    }
)
def bound(rng: Generator) -> Case:
    """2p·max(p, √tail)."""
    gap, h, tail = _setting(rng)
    return {"gap": gap, "h": h, "tail": tail}, _bound(_p(gap, h), tail**0.5)


def _limits_on_p(tail: float, target: float) -> tuple[float, float]:
    return (target / 2) ** 0.5, target / (2 * tail**0.5)


def _h(gap: float, p: float) -> float:
    return p * gap / (2 + p)


@exercise(
    mistakes={
        "This meets 2p² ≤ target but forgets the tail: 2p√tail ≤ target must hold too.": (
            lambda gap, tail, target: _h(gap, _limits_on_p(tail, target)[0])
        ),
        "This takes the larger of the two limits on p. Both must hold, so take the smaller.": (
            lambda gap, tail, target: _h(gap, max(_limits_on_p(tail, target)))
        ),
        "This solves p = 2h/Δ. Solve p = 2h/(Δ − h) for h.": (
            lambda gap, tail, target: gap * min(_limits_on_p(tail, target)) / 2
        ),
        "This is the largest p. One step remains: turn it into h.": (
            lambda gap, tail, target: min(_limits_on_p(tail, target))
        ),
    }
)
def largest_h(rng: Generator) -> Case:
    """The h at which the bound equals the target, found by drawing h first."""
    gap, h, tail = _setting(rng)
    return {"gap": gap, "tail": tail, "target": _bound(_p(gap, h), tail**0.5)}, h


def _two_spots(distance: float, n: int, dropped: int) -> tuple[list[float], range]:
    return [0.0] * n + [distance] * n, range(dropped, 2 * n)


@challenge(
    mistakes={
        "times ‖P‖₂²": lambda factor: _two_spots(0.01, 20, 1),
        "only": lambda factor: _two_spots(1, 200, 60),
        "too small to trust": lambda factor: _two_spots(1, 200, 0),
        "no gap": lambda factor: _two_spots(100, 200, 1),
    },
    trials=3,
)
def no_squaring(rng: Generator) -> Puzzle:
    """Points and landmarks with a wide gap, whose error is many times ‖P‖₂²."""
    factor = int(rng.integers(20, 60))

    def judge(x_given: object, landmarks_given: object) -> str:
        x = array(x_given, "The points", (None,))
        require(len(x) >= 2, "Give at least two points.")
        landmarks = indices(landmarks_given, "The landmarks", len(x))
        approx = Sample(x, Gaussian(sigma=1.0)).nystrom(landmarks=landmarks, r=1)
        gap, h = approx.gap, approx.hs_distance
        require(gap > 3 * h + 1e-9, f"There is no gap to speak of: Δ = {gap:.3g}, h = {h:.3g}.")
        error, tilt = approx.subspace_error / len(x), approx.P_spectral or 0.0
        require(tilt > 1e-7, "The tilt is 0, or too small to trust. Unbalance the landmarks.")
        ratio = error / tilt**2
        require(ratio > factor, f"The error is only {ratio:.3g} times ‖P‖₂², and not {factor}.")
        return f"The error, {error:.3g}, is {ratio:.0f} times ‖P‖₂²."

    return {"factor": factor}, judge
