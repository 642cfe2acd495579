"""Propositions 1 and 2 from the other side: learning among functions, with no feature map.

Each machine here has a basis of its own and takes its norm from the functions themselves, so its
optimum can be compared with that of the linear machine on the features.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from kernelviz.inputs import Array, as_points, by_name, require_room
from kernelviz.numerics.approximation.features import expansion
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.learning.fitting import (
    fit_linear,
    kernel_features,
    log_gamma,
    with_landmark_noise,
)
from kernelviz.numerics.learning.labels import Labels
from kernelviz.numerics.learning.machine import Machine
from kernelviz.numerics.linalg.symmetric import EPS


def fit_eigenfunctions(approx: Nystrom, labels: Labels, lam: float) -> Machine:
    """The best f in span(φ̂₁, …, φ̂_r), with `weights` on the landmarks' κ(x̂ₛ,·).

    Nothing is assumed of the φ̂ⱼ: Gram–Schmidt, with inner products measured through K̂, gives
    the basis.
    """
    sample, spanning = approx.sample, approx.weights / np.linalg.norm(approx.weights, axis=0)
    triangle = np.linalg.cholesky(spanning.T @ approx.K_hat @ spanning)
    basis = solve_triangular(triangle, spanning.T, lower=True).T
    machine = fit_linear(
        expansion(sample.X, sample.kernel.against(approx.points), basis),
        labels,
        lam,
        partial(kernel_features, sample.kernel, approx.points, sample.columns, basis),
    )
    weights = basis @ machine.weights
    return with_landmark_noise(replace(machine, weights=weights), approx, weights)


def fit_waves(fourier: Fourier, labels: Labels, lam: float) -> Machine:
    """The best f = Re Σ aₖ exp(i uₖᵀ(x − x̄))/√m with ‖f‖² = Σ γₖ|aₖ|²; x̄ is the mean point."""
    return fit_linear(_waves(fourier, fourier.sample.X), labels, lam, partial(_waves, fourier))


def _waves(fourier: Fourier, X_new: ArrayLike) -> Array:
    sample, m = fourier.sample, fourier.m
    X = as_points(by_name(X_new, sample.columns), "X_new", columns=sample.d, copy=False)
    require_room("The waves", len(X), 2 * m, copies=1.5)
    exponents = 1j * ((X - sample.X.mean(axis=0)) @ fourier.frequencies.T)
    exponents -= log_gamma(fourier)[:m] / 2 + np.log(m) / 2
    return np.exp(exponents, out=exponents).view(np.float64)


def phase_rounding(fourier: Fourier) -> float:
    """What rounding may do to a phase uₖᵀx, and so to a sinusoid."""
    X = fourier.sample.X
    reach = np.ptp(X, axis=0) if fourier.origin is not None else 2 * abs(X).max(axis=0)
    return 4 * EPS * (8 + float((abs(fourier.frequencies) @ reach).max()))
