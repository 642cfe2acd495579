"""Minimise λ/2 ‖w‖² + mean ℓ(Zw, y) with SciPy: directly, in a trust region, or on the dual.

Nothing here is trusted. The caller certifies the answer by its duality gap.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from kernelviz.inputs import Array, require_room
from kernelviz.numerics.learning.losses import BoxLoss, Hinge, Huber, Loss, Squared
from kernelviz.numerics.linalg.blocks import slices
from kernelviz.numerics.linalg.symmetric import EPS

DIRECT_ROWS = 96  # up to here the whole dual is one dense quadratic program
DUAL_ROWS = 500  # up to here, with many columns, the dual is still the quicker problem
WORKING_ROWS = 1024  # the most dual variables that move in one round
ROUNDS = 30
HESSIAN_ROWS = 4096  # in one block of its sum


def solve(Z: Array, y: Array, loss: Loss, lam: float) -> tuple[Array, Array]:
    """The weights w (one for each column of Z) and the dual variables α (one for each row)."""
    n, k = Z.shape
    if k > n:
        require_room("The features to factor", n, k, copies=4)
        basis, triangle = np.linalg.qr(Z.T)
        w, alpha = solve(triangle.T, y, loss, lam)
        return basis @ w, alpha
    require_room("The matrix of Newton's method", k, k + HESSIAN_ROWS // 3, copies=6)
    if not Z.any():
        return np.zeros(k), loss.slope(np.zeros(n), y)
    if isinstance(loss, Squared):
        w = _solve_ridge(Z, y, n * lam * loss.width)
        return w, loss.slope(Z @ w, y)
    if isinstance(loss, BoxLoss) and n <= DIRECT_ROWS:
        return _solve_dual(Z, y, loss, lam, np.zeros(n), np.arange(n))
    if isinstance(loss, BoxLoss) and n <= DUAL_ROWS and 4 * k > n:
        return _solve_dual(Z, y, loss, lam, *_dual_start(Z, y, loss, lam))
    if isinstance(loss, Hinge):
        return _solve_long_hinge(Z, y, loss, lam)
    start = _huber_start(Z, y, loss, lam) if isinstance(loss, Huber) else np.zeros(k)
    w = _solve_primal(Z, y, loss, lam, start)
    return w, loss.slope(Z @ w, y)


def _solve_ridge(Z: Array, y: Array, ridge: float) -> Array:
    """(ZᵀZ + ridge·I) w = Zᵀy, and one more step to regain the digits that ZᵀZ loses."""
    matrix = Z.T @ Z
    matrix.flat[:: len(matrix) + 1] += max(ridge, 16 * EPS * matrix.trace())
    factor, w, _ = lapack.dposv(matrix, y @ Z)
    return w + lapack.dpotrs(factor, (y - Z @ w) @ Z - ridge * w)[0]


def _huber_start(Z: Array, y: Array, loss: Huber, lam: float) -> Array:
    """Against large targets the loss is nearly |z − y|, so approach it through blunter ones."""
    w = np.zeros(Z.shape[1])
    sharpness = loss.scale * float(np.median(abs(y)))
    for blunt in 8.0 ** np.arange(12, 0, -1):
        if blunt < sharpness and loss.scale / blunt > 1e-12:
            w = _solve_primal(Z, y, Huber(loss.scale / blunt), lam / blunt, w, precision=1e-5)
    return w


def _solve_primal(
    Z: Array, y: Array, loss: Loss, lam: float, start: Array, precision: float = 1e-8
) -> Array:
    """Newton's method in a trust region, for a loss with a continuous slope."""
    from scipy.optimize import minimize

    n, k = Z.shape

    def gradient(w: Array) -> Array:
        return lam * w + loss.slope(Z @ w, y) @ Z / n

    def objective(w: Array) -> float:
        return lam / 2 * (w @ w) + loss(Z @ w, y).sum() / n

    def hessian(w: Array) -> Array:
        bend = np.sqrt(loss.curvature(Z @ w, y) / n)
        bent, matrix = np.flatnonzero(bend), np.zeros((k, k))
        for block in slices(0, len(bent), HESSIAN_ROWS):
            rows = Z[bent[block]] * bend[bent[block], None]
            matrix += rows.T @ rows
        matrix.flat[:: k + 1] += max(lam, 16 * EPS * matrix.trace())
        return matrix

    at_start = objective(start)
    reach = np.sqrt(8 * at_start / lam) + EPS  # no two better fits are further apart
    options = {
        "initial_trust_radius": min(reach, 100 * (1 / loss.C + np.abs(y).max())),
        "max_trust_radius": 2 * reach,
        "gtol": max(precision * np.sqrt(lam * at_start), EPS * loss.C),
        "maxiter": 100,
    }
    found = minimize(
        objective, start, jac=gradient, hess=hessian, method="trust-exact", options=options
    )
    # The objective stops resolving progress at half the digits; the gradient gives the rest.
    polished = found.x - lapack.dposv(found.hess, found.jac)[1]
    better = np.linalg.norm(gradient(polished)) < np.linalg.norm(found.jac)
    return polished if better else found.x


@dataclass(frozen=True)
class _RoundedHinge(Hinge):
    """The hinge with its corner rounded off over this much of the margin."""

    margin: float = 1.0

    def __call__(self, z: Array, y: Array) -> Array:
        short = super().__call__(z, y)
        near = np.minimum(short, self.margin)
        return near * (short - near / 2) / self.margin

    @property
    def width(self) -> float:
        return self.margin / self.scale**2


def _solve_long_hinge(Z: Array, y: Array, loss: Hinge, lam: float) -> tuple[Array, Array]:
    """Find the rows near the corner by rounding it less and less; settle those on the dual."""
    w = np.zeros(Z.shape[1])
    for margin in 2.0 * 8.0 ** -np.arange(6):
        rounded = _RoundedHinge(loss.scale, margin)
        w = _solve_primal(Z, y, rounded, lam, w, precision=1e-3 * margin)
        bent = np.count_nonzero(rounded.curvature(Z @ w, y))
        if bent <= DIRECT_ROWS:
            break
    nearest = np.argsort(abs(Z @ w - loss.corner(y)))
    size = min(WORKING_ROWS, bent + 32)
    return _solve_dual(Z, y, loss, lam, rounded.slope(Z @ w, y), nearest[:size])


def _dual_start(Z: Array, y: Array, loss: BoxLoss, lam: float) -> tuple[Array, np.ndarray]:
    """A rough α from a few quasi-Newton steps, and the rows that it has not pinned to a bound."""
    from scipy.optimize import Bounds, minimize

    corner, (low, high) = loss.corner(y), loss.domain(y)

    def dual(alpha: Array) -> tuple[float, Array]:
        bend = Z @ (alpha @ Z) / (lam * len(y)) + loss.width * alpha
        return float(alpha @ (bend / 2 + corner)), bend + corner

    found = minimize(
        dual, 0 * y, jac=True, method="L-BFGS-B", bounds=Bounds(low, high), options={"maxiter": 25}
    )
    return found.x, np.flatnonzero(np.where(found.jac > 0, found.x > low, found.x < high))


def _solve_dual(
    Z: Array, y: Array, loss: BoxLoss, lam: float, alpha: Array, rows: np.ndarray
) -> tuple[Array, Array]:
    """Minimise ‖Zᵀα‖²/(2λN) + Σ ℓ*(αᵢ) over Ω: first in `rows`, then in those left unsettled."""
    scale, corner, (low, high) = lam * len(y), loss.corner(y), loss.domain(y)
    sizes = np.sqrt(np.einsum("ij,ij->i", Z, Z))
    w = -(alpha @ Z) / scale
    pull = corner + loss.width * alpha - Z @ w
    for _ in range(ROUNDS):
        Q = Z[rows] @ Z[rows].T / scale
        Q.flat[:: len(rows) + 1] += loss.width
        alpha[rows] = _box_step(Q, pull[rows], alpha[rows], low[rows], high[rows])
        w = -(alpha @ Z) / scale
        pull = corner + loss.width * alpha - Z @ w
        noise = 2 * EPS * (sizes * (sizes @ abs(alpha)) / scale + abs(corner))
        unsettled = np.where(pull > 0, alpha > low, alpha < high) & (abs(pull) > noise)
        if not unsettled.any():
            break
        rows = np.flatnonzero(unsettled | ((low < alpha) & (alpha < high)))
        rows = rows[np.argsort(-abs(pull[rows]))[:WORKING_ROWS]]
    return w, alpha


def _box_step(Q: Array, pull: Array, x: Array, low: Array, high: Array) -> Array:
    """x + d for the d that minimises dᵀ(Q + damping·I)d/2 + pullᵀd with x + d in the box.

    With Q + damping·I = RᵀR this asks for the point of a polyhedron nearest the origin, which
    non-negative least squares finds (Lawson and Hanson, chapter 23). The damping makes a singular
    Q definite and vanishes from the answer as the rounds go on.
    """
    from scipy.optimize import nnls

    n = len(x)
    if not pull.any():
        return x
    Q.flat[:: n + 1] += 1e-7 * abs(pull).max() / (high - low).max() + 64 * EPS * Q.trace()
    inverse = lapack.dtrtri(lapack.dpotrf(Q)[0])[0]
    free_step = -inverse @ (pull @ inverse)
    normals = np.vstack([inverse, -inverse])
    offsets = np.concatenate([low - x - free_step, x + free_step - high])
    system = np.column_stack([normals, offsets / np.linalg.norm(pull @ inverse)]).T
    system /= np.linalg.norm(system, axis=0)
    pressure = nnls(system, np.eye(1, n + 1, n)[0], maxiter=50 * n)[0]
    moved = np.where(pressure[:n] > 0, low, np.where(pressure[n:] > 0, high, x))
    free = (pressure[:n] == 0) & (pressure[n:] == 0)
    if free.any():
        rest = pull[free] + Q[free] @ (moved - x)
        moved[free] -= lapack.dposv(Q[np.ix_(free, free)], rest)[1]
    return np.clip(moved, low, high)
