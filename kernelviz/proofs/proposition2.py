"""Proposition 2: learning in the span of the φ̂ⱼ is a linear problem with the plain penalty."""

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.custom import Precomputed
from kernelviz.numerics.learning.fitting import expansion_rounding
from kernelviz.proofs.ledger.checks import Sides, entries
from kernelviz.proofs.ledger.claims import Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.learning import (
    PROBED_ROWS,
    Learning,
    disagreement,
    objective_scale,
    optimum,
    probes,
)
from kernelviz.proofs.subjects.quantities import Quantities


def _fixed_function(case: Quantities) -> tuple[Array, Array]:
    """Weights w with no zero among them, and Σ wⱼφ̂ⱼ as coefficients on the κ(x̂ₛ,·)."""
    w = np.linspace(1, 2, case.r) / case.r**0.5
    return w, case.approx.weights @ w


def _rounding(case: Quantities) -> tuple[float, float]:
    """The most that rounding does to a value of some φ̂ⱼ, and to its squared norm."""
    return np.max([expansion_rounding(case.approx, c) for c in case.approx.weights.T], axis=0)


def _both_ways(case: Quantities) -> tuple[Array, Array]:
    """K_b and the features z_n, at the probed rows."""
    sample, approx, X = case.sample, case.approx, probes(case.sample)
    K_b = sample.kernel.matrix(X, approx.points)
    if isinstance(sample.kernel, Precomputed):  # whose new points are rows of kernel values
        X = sample.kernel.K[X[:, 0].astype(int)]
    return K_b, approx.features(X)


def _value_scale(case: Quantities) -> float:
    return case.sample.peak**0.5


@claim(
    "proposition2",
    "Learning in the span of the φ̂ⱼ is the linear problem in z_n",
    "min_f ℒ(f) = min_w λ/2 ‖w‖² + mean ℓ(wᵀz_n(xᵢ), yᵢ)",
    identity=True,
    scale=objective_scale,
)
def proposition(task: Learning) -> Pair:
    return optimum(task.among_functions), optimum(task.restricted)


@claim(
    "proposition2.eigenfunctions",
    f"The features z_n are eigenfunctions of L_m (up to {PROBED_ROWS} rows)",
    "mean κ(x, x̂ₛ) φ̂ⱼ(x̂ₛ) = (λ̂ⱼ/m) φ̂ⱼ(x)",
    identity=True,
    scale=lambda case: case.sample.peak**1.5,
)
def eigenfunctions(case: Quantities) -> Sides:
    (K_b, Z), approx = _both_ways(case), case.approx
    error = 4 * case.sample.peak * _rounding(case)[0]
    return entries(K_b @ (approx.K_hat @ approx.weights) / case.m, Z * case.mu_hat[:-1], error)


@claim(
    "proposition2.values",
    f"A sum of the φ̂ⱼ is linear in the features (one fixed w, up to {PROBED_ROWS} rows)",
    "Σ wⱼφ̂ⱼ(xᵢ) = wᵀz_n(xᵢ)",
    identity=True,
    scale=_value_scale,
)
def values(case: Quantities) -> Sides:
    (K_b, Z), (w, _) = _both_ways(case), _fixed_function(case)
    V_hat = case.approx.weights / np.linalg.norm(case.approx.weights, axis=0)
    by_definition = K_b @ (V_hat @ (w / np.sqrt(case.approx.eigenvalues[:-1])))
    return entries(by_definition, Z @ w, w.sum() * _rounding(case)[0])


@claim("proposition2.orthonormal", "The φ̂ⱼ are orthonormal", "⟨φ̂ᵢ, φ̂ⱼ⟩ = δᵢⱼ", identity=True)
def orthonormal(case: Quantities) -> Sides:
    weights = case.approx.weights
    return entries(weights.T @ case.approx.K_hat @ weights, np.eye(case.r), _rounding(case)[1])


@claim(
    "proposition2.norm",
    "So a function's norm is the length of its weights (one fixed w)",
    "‖Σ wⱼφ̂ⱼ‖² = ‖w‖²",
    identity=True,
)
def norm(case: Quantities) -> Pair:
    w, c = _fixed_function(case)
    return Estimate(c @ case.approx.K_hat @ c, expansion_rounding(case.approx, c)[1]), float(w @ w)


@claim(
    "proposition2.fit",
    "The two problems give one fit",
    "λ/2 · mean (f(xᵢ) − wᵀz_n(xᵢ))² = 0",
    identity=True,
    scale=objective_scale,
)
def fit(task: Learning) -> Pair:
    return disagreement(task.among_functions, task.restricted, task.case.sample.peak), 0.0
