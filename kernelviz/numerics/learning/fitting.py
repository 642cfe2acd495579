"""Regularised learning over the whole RKHS, the Nyström span and the Fourier span."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack, solve_triangular

from kernelviz.inputs import Array, InputError, Names, as_points, by_name, column_names, frozen
from kernelviz.numerics.approximation.features import expansion
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.kernels import Gaussian, Kernel
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning import products
from kernelviz.numerics.learning.labels import Labels, as_labels
from kernelviz.numerics.learning.losses import Loss
from kernelviz.numerics.learning.machine import Machine, as_lam
from kernelviz.numerics.learning.solvers import solve
from kernelviz.numerics.linalg.cholesky import SPENT, Factor, pivoted_cholesky
from kernelviz.numerics.linalg.symmetric import EPS
from kernelviz.numerics.spectrum.choice import DENSE_ROWS

FACTOR_RANK, FACTOR_ENTRIES = 1000, 30_000_000  # the limits on the factor of a K not held
BLOCK_ROUNDING = 1e-13  # what `Kernel.against` may lose of κ
REMEMBERED = 8  # machines kept for each sample

_factors: WeakKeyDictionary[Sample, Factor] = WeakKeyDictionary()
_machines: WeakKeyDictionary[Sample, dict[tuple, Machine]] = WeakKeyDictionary()


def fit(
    space: Sample | Nystrom | Fourier | ArrayLike,
    y: ArrayLike,
    loss: Loss | str | None = None,
    lam: float = 0.1,
    *,
    gamma: bool = False,
) -> Machine:
    """Minimise λ/2 ‖f‖² + mean ℓ(f(xᵢ), yᵢ), with no intercept.

    `space` is a `Sample` (its whole RKHS), a Nyström or Fourier approximation (the span of its
    features), or a table of features. With `gamma`, the penalty on Fourier features is wᵀ(w∘γ).
    """
    lam = as_lam(lam)
    if gamma and not isinstance(space, Fourier):
        raise InputError("gamma=True weights frequencies, so it needs Fourier features.")
    if isinstance(space, Sample):
        return fit_kernel(space, as_labels(y, loss, space.n), lam)
    if isinstance(space, Nystrom):
        return fit_nystrom(space, as_labels(y, loss, space.sample.n), lam)
    if isinstance(space, Fourier):
        return fit_fourier(space, as_labels(y, loss, space.sample.n), lam, gamma)
    Z = as_points(space, "The features", copy=False)
    as_features = partial(_as_features, column_names(space), Z.shape[1])
    return fit_linear(Z, as_labels(y, loss, len(Z)), lam, as_features)


def _as_features(names: Names, columns: int, X_new: ArrayLike) -> Array:
    return as_points(by_name(X_new, names), "X_new", columns=columns, copy=False)


def kernel_features(
    kernel: Kernel, X: Array, names: Names, weights: Array, X_new: ArrayLike
) -> Array:
    """Σᵢ κ(xᵢ, x) weights[i], for each new row x. It needs no sample, which may then be freed."""
    return expansion(*kernel.at_new_points(by_name(X_new, names), X), weights)


def fit_linear(
    Z: Array, labels: Labels, lam: float, features: Callable[[ArrayLike], Array]
) -> Machine:
    """The machine f(x) = features(x) @ w with ‖f‖ = ‖w‖, where Z holds the sample's features."""
    w, alpha = map(frozen, solve(Z, labels.y, labels.loss, lam))
    pulled = alpha @ Z
    longest = np.einsum("ij,ij->i", Z, Z).max() ** 0.5
    noise = 32 * EPS * float(longest * np.linalg.norm(w) * abs(alpha).mean())
    return Machine(
        labels=labels,
        lam=lam,
        weights=w,
        values=frozen(Z @ w),
        norm2=float(w @ w),
        alpha=alpha,
        quadratic=float(pulled @ pulled),
        noise=noise,
        features=features,
        combination=w,
    )


def fit_nystrom(approx: Nystrom, labels: Labels, lam: float) -> Machine:
    """f*_m, as the linear machine on z_n(x) = (φ̂₁(x), …, φ̂_r(x))."""
    machine = fit_linear(approx.Z, labels, lam, approx.features)
    return with_landmark_noise(machine, approx, approx.weights @ machine.weights)


def with_landmark_noise(machine: Machine, approx: Nystrom, coefficients: Array) -> Machine:
    """Count what rounding in K̂, its eigenvectors and K_b does to f = Σ cₛ κ(x̂ₛ,·)."""
    in_values, in_norm2 = expansion_rounding(approx, coefficients)
    added = machine.lam / 2 * in_norm2 + float(abs(machine.alpha).mean()) * in_values
    return replace(machine, noise=machine.noise + added)


def expansion_rounding(approx: Nystrom, coefficients: Array) -> tuple[float, float]:
    """What rounding may do to a value of Σ cₛ κ(x̂ₛ,·), and to its squared norm."""
    mass, rounding = float(abs(coefficients).sum()), approx.sample.rounding
    from_eigh = 8 * EPS * float(approx.eigenvalues[0] * (coefficients @ coefficients))
    return (rounding + BLOCK_ROUNDING * approx.sample.peak) * mass, rounding * mass**2 + from_eigh


def log_gamma(fourier: Fourier) -> Array:
    """ln γ = σ²‖u‖²/2 for each of the 2m columns. γ itself overflows in high dimension."""
    kernel = fourier.sample.kernel
    if not isinstance(kernel, Gaussian):
        raise InputError(f"The weights γ belong to the Gaussian kernel, not to {kernel!r}.")
    return np.tile(((kernel.sigma * fourier.frequencies) ** 2).sum(axis=1) / 2, 2)


def fit_fourier(fourier: Fourier, labels: Labels, lam: float, gamma: bool) -> Machine:
    """The linear machine on the sinusoids; with `gamma`, solved for w√γ so nothing overflows."""
    if not gamma:
        return fit_linear(fourier.Z, labels, lam, fourier.features)
    shrink = np.exp(-log_gamma(fourier) / 2)
    Z = fourier.features(fourier.sample.X)
    machine = fit_linear(np.multiply(Z, shrink, out=Z), labels, lam, fourier.features)
    weights = frozen(machine.weights * shrink)
    return replace(machine, weights=weights, combination=weights)


def fit_kernel(sample: Sample, labels: Labels, lam: float) -> Machine:
    """f*_N = Σ weights[i] κ(xᵢ,·). The last few are remembered, so a new m or r costs nothing."""
    recent = _machines.setdefault(sample, {})
    key = labels.loss, lam, labels.y.tobytes(), repr(labels.classes)
    recent[key] = recent.pop(key) if key in recent else _fit_kernel(sample, labels, lam)
    if len(recent) > REMEMBERED:
        del recent[next(iter(recent))]
    return recent[key]


def _fit_kernel(sample: Sample, labels: Labels, lam: float) -> Machine:
    """Train on a factor of K, then certify against K itself.

    Two functions come out of it: the factor's own, and −Σ αᵢ κ(xᵢ,·)/(λN). The better is kept.
    """
    (F, pivots, residual), n = _factor(sample), sample.n
    w, alpha = map(frozen, solve(F, labels.y, labels.loss, lam))
    rounding = sample.rounding + SPENT * sample.peak
    exact = n > DENSE_ROWS and residual.max() <= 2 * rounding  # no pass over K is needed
    pulled = F @ (alpha @ F) if exact else products.times(sample, alpha)
    if not exact:
        rounding = products.times_rounding(sample, alpha) + SPENT * sample.peak
    quadratic = max(float(alpha @ pulled), 0.0)
    slope = float(abs(alpha).mean())

    def machine(weights: Array, values: Array, norm2: float) -> Machine:
        f = partial(kernel_features, sample.kernel, sample.X, sample.columns, weights[:, None])
        noise = rounding * (lam * float(abs(weights).sum()) ** 2 + slope**2 / lam)
        weights, values = frozen(weights), frozen(values)
        return Machine(labels, lam, weights, values, norm2, alpha, quadratic, noise, f, np.ones(1))

    step = -1 / (lam * n)
    from_dual = machine(step * alpha, step * pulled, step**2 * quadratic)
    on_pivots = np.zeros(n)
    on_pivots[pivots] = solve_triangular(F[pivots], w, trans="T", lower=True, check_finite=False)
    from_factor = machine(on_pivots, F @ w, float(w @ w))
    return from_factor if 2 * from_factor.gap < from_dual.gap else from_dual


def _factor(sample: Sample) -> Factor:
    if sample not in _factors:
        rank = min(FACTOR_RANK, FACTOR_ENTRIES // sample.n)
        dense = sample.n <= DENSE_ROWS
        _factors[sample] = (
            _whole_factor(sample.K) if dense else pivoted_cholesky(sample.kernel, sample.X, rank)
        )
    return _factors[sample]


def _whole_factor(K: Array) -> Factor:
    """The same pivoted Cholesky factor, by LAPACK, for a K that is held."""
    lower, order, rank, _ = lapack.dpstrf(K, tol=SPENT * K.diagonal().max(), lower=1)
    F = np.empty((len(K), rank))
    F[order - 1] = np.tril(lower[:, :rank])
    return Factor(F, order[:rank] - 1, np.maximum(K.diagonal() - np.einsum("ij,ij->i", F, F), 0))
