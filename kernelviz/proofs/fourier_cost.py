"""Beyond the appendix: Fourier features too cost 1/m in training, and learning needs less.

α is the exact machine's dual solution, and ℒ_Z the least objective on the features Z. With
w = −Zᵀα/(λN), e is w's predictions less the exact machine's, and S = αᵀ(K − ZZᵀ)α/(2λN²).
ρ is the least number with (1 − ρ)(K + NλI) ⪯ ZZᵀ + NλI ⪯ (1 + ρ)(K + NλI).
"""

import math

from kernelviz.numerics.approximation.leverage import DELTA
from kernelviz.numerics.perturbation.semidefinite import ridge_objective
from kernelviz.proofs.ledger.claims import Inapplicable, Obstacle, Pair, claim
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.learning import (
    PROBED_ROWS,
    Learning,
    Waves,
    objective_scale,
    optimum,
    probes,
    slope_bound,
)
from kernelviz.proofs.subjects.rivalry import FourierCost, relative, require_small


def frequencies_for(n: int, lam: float) -> int:
    """10(1 + 1/λ) ln(2N/δ), the frequencies that the matrix Chernoff bound asks for ρ ≤ ½."""
    return math.ceil(10 * (1 + 1 / lam) * math.log(2 * n / DELTA))


def independent(task: FourierCost) -> Obstacle | None:
    if task.task.waves.fourier.orthogonal:
        return Inapplicable("needs independent frequencies, and orthogonal ones are not")
    return None


def enough(task: FourierCost) -> Obstacle | None:
    if task.m >= (least := frequencies_for(task.n, task.lam)):
        return None
    return Inapplicable(f"needs m ≥ 10(1 + 1/λ) ln(2N/δ) = {least:,}, but m = {task.m:,}")


def _spread(task: FourierCost) -> float:
    """C²/(2λ²m)."""
    return slope_bound(task.labels.loss) ** 2 / (2 * task.lam**2 * task.m)


@claim(
    "fourier_cost",
    "On every draw the cost of training on Z is the stray term S, and a square at most",
    "ℒ_Z − ℒ(f*_N) ≤ S + β/2 · mean eᵢ²",
    scale=objective_scale,
)
def theorem(task: FourierCost) -> Pair:
    ceiling = task.ceiling
    return task.cost, ceiling


@claim(
    "fourier_cost.dual",
    "The exact α, put into the features' dual, shows that the cost is at least S",
    "S = αᵀ(K − ZZᵀ)α/(2λN²) ≤ ℒ_Z − ℒ(f*_N)",
    scale=objective_scale,
)
def dual(task: FourierCost) -> Pair:
    return task.stray, task.cost


@claim(
    "fourier_cost.primal",
    "No weights beat the best, so neither does w = −Zᵀα/(λN)",
    "ℒ_Z ≤ λ/2 ‖w‖² + mean ℓ(wᵀz(xᵢ), yᵢ)",
    scale=objective_scale,
)
def primal(task: FourierCost) -> Pair:
    return optimum(task.restricted), task.transplanted


@claim(
    "fourier_cost.smooth",
    "A smooth loss stays under a parabola; e is w's predictions less the exact ones",
    "λ/2 ‖w‖² + mean ℓ(wᵀz(xᵢ), yᵢ) − ℒ(f*_N) ≤ S + β/2 · mean eᵢ²",
    scale=objective_scale,
)
def smooth(task: FourierCost) -> Pair:
    ceiling = task.ceiling
    return task.transplanted - optimum(task.full), ceiling


@claim(
    "fourier_cost.variance",
    f"One frequency's estimate of κ(x, x′) has a variance of ½ at most (up to {PROBED_ROWS} rows)",
    "(1 + κ(2x, 2x′))/2 − κ(x, x′)² ≤ ½",
)
def variance(waves: Waves) -> Pair:
    kernel, X = waves.fourier.sample.kernel, probes(waves.sample)
    found = (1 + kernel.matrix(2 * X, 2 * X)) / 2 - kernel.matrix(X, X) ** 2
    return Estimate(found.max(), 4 * waves.sample.rounding), 0.5


@claim(
    "fourier_cost.stray",
    "ZZᵀ is K on average, so the stray term has the mean 0",
    "E S = 0",
    identity=True,
    average=True,
    scale=objective_scale,
)
def stray(task: FourierCost) -> Pair:
    return task.stray, 0.0


@claim(
    "fourier_cost.misfit",
    "Each eᵢ is the error of a mean of m independent terms",
    "E mean eᵢ² ≤ C²/(2λ²m)",
    given=[independent],
    average=True,
)
def misfit(task: FourierCost) -> Pair:
    return task.misfit, _spread(task)


@claim(
    "fourier_cost.lower",
    "One draw can beat the exact machine, but the average draw cannot",
    "0 ≤ E ℒ_Z − ℒ(f*_N)",
    average=True,
    scale=objective_scale,
)
def lower(task: FourierCost) -> Pair:
    return 0.0, task.cost


@claim(
    "fourier_cost.rate",
    "For a smooth loss the expected cost falls like 1/m",
    "E ℒ_Z − ℒ(f*_N) ≤ βC²/(4λ²m)",
    given=[independent],
    average=True,
    scale=objective_scale,
)
def rate(task: FourierCost) -> Pair:
    bound = task.beta / 2 * _spread(task)
    return task.cost, bound


@claim(
    "fourier_cost.ridge",
    "Relative error ρ moves the objective R(G) = λ/2 yᵀ(G + NλI)⁻¹y of ridge regression as little",
    "|R(K) − R(ZZᵀ)| ≤ ρ R(ZZᵀ)",
    scale=lambda task: float((task.labels.y**2).mean()),
)
def ridge(task: FourierCost) -> Pair:
    rho, blur = task.rho, Estimate(1.0, 2 * task.noise / task.lam)
    exact, on_features = (
        blur * ridge_objective(G, task.labels.y, task.lam)
        for G in (task.sample.K, task.task.waves.fourier.K_hat)
    )
    return abs(exact - on_features), rho * on_features


@claim(
    "fourier_cost.relative",
    f"With probability {1 - DELTA:g}, enough frequencies bring ρ to ½ (matrix Chernoff)",
    "½(K + NλI) ⪯ ZZᵀ + NλI ⪯ (3/2)(K + NλI)",
    given=[independent, enough],
    chance=True,
)
def relative_half(task: FourierCost) -> Pair:
    return task.rho, 0.5


@claim(
    "fourier_cost.nystrom",
    "K̂_r never overshoots K, so an error of Nλ gives Nyström the same ρ = ½",
    "ρ(K̂_r) ≤ ‖K − K̂_r‖₂/(‖K − K̂_r‖₂ + Nλ)",
)
def nystrom(task: Learning) -> Pair:
    case, ridge = task.case, task.n * task.lam
    require_small(task.n)
    rho = relative(case.sample, case.approx.Z, task.lam, case.operator_noise)
    return rho, 1 - ridge / (case.error + ridge)
