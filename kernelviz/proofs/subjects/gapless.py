"""The subject of the bound that needs no gap: how far L_m is from covering L_N, and back."""

from functools import cached_property

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation import leverage
from kernelviz.numerics.linalg.symmetric import spectral_norm
from kernelviz.numerics.perturbation.semidefinite import shortfall
from kernelviz.proofs.ledger.claims import Inapplicable, Undecided
from kernelviz.proofs.ledger.estimate import Estimate
from kernelviz.proofs.subjects.quantities import Quantities

LEVEL_ROUNDING = 1e-9  # relative; of the root finder


class Gapless:
    def __init__(self, case: Quantities) -> None:
        self.case, self.n, self.m = case, case.n, case.m

    @cached_property
    def _operators(self) -> tuple[Array, Array]:
        """L_N and L_m, in the coordinates of the φᵢ."""
        L_N = np.diag(self.case.whole_spectrum)
        return L_N, L_N + self.case.E

    @cached_property
    def missed(self) -> Estimate:
        """τ₁, the least τ ≥ 0 with L_N ⪯ 2L_m + τ."""
        L_N, L_m = self._operators
        return Estimate(shortfall(L_N, 2 * L_m), 3 * self.case.noise)

    @cached_property
    def overdrawn(self) -> Estimate:
        """τ₂, the least τ ≥ 0 with L_m ⪯ 2L_N + τ."""
        L_N, L_m = self._operators
        return Estimate(shortfall(L_m, 2 * L_N), 3 * self.case.noise)

    @cached_property
    def left_out(self) -> Estimate:
        """‖(I − Ĥ_r) L_N (I − Ĥ_r)‖₂."""
        A, root = self.case.A, np.sqrt(self.case.whole_spectrum)
        outside = np.diag(root) - A @ (A.T * root)
        error = self.case.operator_noise + 2 * self.case.skew * root[0] ** 2
        return Estimate(spectral_norm(outside @ outside.T), error)

    @cached_property
    def next_hat(self) -> Estimate:
        """λ̂_{r+1}/m."""
        return Estimate(self.case.mu_hat[-1], self.case.noise)

    @cached_property
    def leverage(self) -> leverage.Leverage:
        if not leverage.has_scores(self.case.sample):
            raise Undecided(
                f"needs all the eigenvectors of K, held up to {leverage.MAX_ENTRIES:,} entries"
            )
        return leverage.Leverage(self.case.sample)

    def level(self, *, by_scores: bool = False) -> Estimate:
        """τ_m, the least τ for which m landmarks are enough."""
        if self.m <= (least := leverage.chernoff_factor(self.n)):
            raise Inapplicable(f"needs m > 8 ln(N/δ) = {least:.0f}, but m = {self.m}")
        tau = self.leverage.level(self.m, by_scores=by_scores)
        assert tau is not None
        return Estimate(tau, self.case.noise + LEVEL_ROUNDING * tau)
