"""The Nyström approximation, and every quantity that the proof attaches to it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.inputs import Array, InputError, Rows, as_count, by_name, frozen, require_room
from kernelviz.numerics.approximation.features import expansion, gram, triangular_expansion
from kernelviz.numerics.approximation.frame import Frame, eigenframe, landmark_frame
from kernelviz.numerics.linalg.blocks import threads_for
from kernelviz.numerics.linalg.symmetric import (
    EIGH_COPIES,
    EPS,
    Factored,
    gram_distance,
    signs,
    spectral_norm,
    top_eigenpairs,
    triangular,
)
from kernelviz.numerics.perturbation.tilt import tangents
from kernelviz.numerics.spectrum.spectra import Complete, Norm, padded

if TYPE_CHECKING:
    from kernelviz.numerics.approximation.sample import Sample

#: Showing an approximation computes its quantities only within one of these limits on N and r.
SHOWN = (1000, 1000), (5000, 20)


class Nystrom:
    """The approximation K̂_r = K_b K̂† K_bᵀ from m landmarks. See `Sample.nystrom`.

    `landmarks` holds their row numbers (None for k-means) and `points` the landmarks themselves.
    `K_hat` is their m × m matrix, `eigenvalues` its λ̂₁, …, λ̂_{r+1}, and `weights` the m × r
    matrix V̂_r diag(λ̂^(−1/2)) that expands each φ̂ⱼ in the κ(x̂ₛ,·).
    """

    def __init__(
        self, sample: "Sample", landmarks: Rows | None, points: Array, r: int | None, method: str
    ) -> None:
        self.sample, self.points, self.method = sample, frozen(points), method
        self.landmarks = None if landmarks is None else frozen(landmarks)
        self.m = m = len(points)
        wanted = m if r is None else as_count(r, "r", 1, m, "m")
        require_room("K̂", m, m, copies=2.2 if 6 * wanted < m else 1 + EIGH_COPIES)
        self.K_hat = frozen(sample.kernel.whole("K̂", points, points))
        with threads_for(m):
            values, vectors = top_eigenpairs(self.K_hat, min(wanted + 1, m))
        relative = max(max(m, 8) * EPS, 2 * sample.kernel.precision)
        rank = int(np.count_nonzero(values > max(relative * values[0], 4 * m**0.5 * sample.defect)))
        if rank == 0:
            raise InputError("The kernel is 0 at every landmark, so K̂ has rank 0.")
        if r is not None and r > rank:
            raise InputError(
                f"r must be at most {rank}, because the landmarks' matrix K̂ has rank {rank} "
                f"(some landmarks coincide, or nearly so for this σ); got {r}."
            )
        self.r = r = min(wanted, rank)
        self.eigenvalues = frozen(np.maximum(padded(values, r + 1), 0))
        self.weights = frozen(vectors[:, :r] * (signs(vectors[:, :r]) / np.sqrt(values[:r])))

    def __repr__(self) -> str:
        head = f"Nyström approximation: N = {self.sample.n:,}, m = {self.m:,}, r = {self.r:,}"
        if not any(self.sample.n <= n and self.r <= r for n, r in SHOWN):
            return head
        P = "P does not exist: A₁ is singular"
        if self.P_frobenius is not None:
            P = f"‖P‖_F = {self.P_frobenius:.3g}"
        return (
            f"{head}\n  Δ = {self.gap:.3g}, h = {self.hs_distance:.3g}, {P}\n"
            f"  ‖K − K̂_r‖₂ = {self.error:.3g}, ‖K_r − K̂_r‖₂ = {self.subspace_error:.3g}"
        )

    def features(self, X_new: ArrayLike, *, rotated: bool = False) -> Array:
        """The eigenfunctions φ̂₁(x), …, φ̂_r(x): a row for each point.

        `rotated` gives another orthonormal basis of their span, as scikit-learn does. The inner
        products of rows are the same, and where r is near m they take about half the work.
        """
        X_new = by_name(X_new, self.sample.columns)
        X, against = self.sample.kernel.at_new_points(X_new, self.points)
        if rotated:
            return triangular_expansion(X, against, self._rotated_weights)
        return expansion(X, against, self.weights)

    @cached_property
    def _rotated_weights(self) -> Array:
        """`weights` times the orthogonal matrix that makes it zero above its diagonal."""
        with threads_for(self.m):
            return frozen(triangular([self.weights.T]).T)

    def _features_of(self, rows: slice) -> Array:
        against = self.sample.kernel.against(self.points)
        return expansion(self.sample.X[rows], against, self.weights)

    @cached_property
    def K_b(self) -> Array:
        """The N × m matrix between the data and the landmarks."""
        return frozen(self.sample.kernel.whole("K_b", self.sample.X, self.points))

    @cached_property
    def Z(self) -> Array:
        """The N × r features of the sample, so that K̂_r = ZZᵀ."""
        if self.sample.n * self.m <= 10_000:
            return frozen(self.K_b @ self.weights)
        return frozen(self._features_of(slice(None)))

    @cached_property
    def K_hat_r(self) -> Array:
        """The N × N matrix K̂_r."""
        return frozen(gram("K̂_r", self.sample.n, lambda: self.Z))

    @cached_property
    def frame(self) -> Frame:
        """The functions φ₁, φ₂, … in which `A` and `E` are written."""
        spectrum = self.sample.spectrum
        if self.landmarks is not None and isinstance(spectrum, Complete):
            return eigenframe(self.sample, spectrum, self.landmarks, self.r)
        return landmark_frame(self.sample, self.points, self.K_hat, self.r)

    @property
    def _k(self) -> int:
        """The frame's size, less the zero function that stands for λ_{N+1}."""
        beyond = 0 if self.landmarks is not None else self.m
        return min(len(self.frame.values), self.sample.n + beyond)

    @cached_property
    def A(self) -> Array:
        """Aᵢⱼ = ⟨φᵢ, φ̂ⱼ⟩, k × r with r ≤ k ≤ N. Rows k + 1 to N would be zero, and are left out.

        k-means centres lie outside the span of the data, so with them k can reach N + m.
        """
        return frozen(self.frame.landmarks[:, : self._k].T @ self.weights)

    @cached_property
    def E(self) -> Array:
        """Eᵢⱼ = ⟨φᵢ, (L_m − L_N) φⱼ⟩, k × k for the k of `A`."""
        landmarks = self.frame.landmarks[:, : self._k]
        E = landmarks.T @ landmarks
        E /= self.m
        E.flat[:: len(E) + 1] -= self.frame.values[: self._k]
        return frozen(E)

    @cached_property
    def gap(self) -> float:
        """The eigengap Δ = (λ_r − λ_{r+1})/N."""
        values = self.sample.spectrum.values(self.r + 1)
        return float(values[-2] - values[-1]) / self.sample.n

    @cached_property
    def hs_distance(self) -> float:
        """h = ‖L_N − L_m‖_HS."""
        return float(np.vdot(self.E, self.E) + self.frame.outside) ** 0.5

    @cached_property
    def P(self) -> Array | None:
        """P = A₂A₁⁻¹, (N − r) × r; None if A₁ is singular, so that P does not exist."""
        if (rows := tangents(self.A)) is None:
            return None
        size = max(self.sample.n - self.r, 0 if self.frame.complete else len(rows))
        require_room("P", size, self.r)
        P = np.zeros((size, self.r))
        P[: len(rows)] = rows[:size]
        return frozen(P)

    @property
    def P_frobenius(self) -> float | None:
        """‖P‖_F, or None."""
        return None if self.P is None else float(np.linalg.norm(self.P[: len(self.A)]))

    @property
    def P_spectral(self) -> float | None:
        """‖P‖₂, the tangent of the largest angle between the two subspaces, or None."""
        if self.P is None:
            return None
        rows = self.P[: len(self.A)]
        return spectral_norm(rows.T @ rows) ** 0.5

    @property
    def _frame_resolves(self) -> bool:
        """Whether the frame's noise is negligible even after dividing by λ̂_r."""
        return bool(self.frame.noise < 1e-7 * self.eigenvalues[self.r - 1] / self.m)

    @cached_property
    def operator_error(self) -> float:
        """‖L_N^½ ΔH L_N^½‖₂."""
        root = np.sqrt(self.frame.values[: len(self.A)])[:, None]
        return gram_distance(Factored(root * np.eye(len(root), self.r)), root * self.A)

    @cached_property
    def subspace_error(self) -> float:
        """‖K_r − K̂_r‖₂."""
        if self._frame_resolves:
            return self.sample.n * self.operator_error
        return gram_distance(Factored(self.sample.spectrum.leading(self.r)), self.Z)

    @cached_property
    def error_norm(self) -> Norm:
        """‖K − K̂_r‖₂, with the residual that its route left."""
        spectrum = self.sample.spectrum
        if self.landmarks is None or not isinstance(spectrum, Complete) or not self._frame_resolves:
            return spectrum.distance(self._features_of)
        values = self.frame.values[: len(self.A)]
        missed = gram_distance(np.diag(values), np.sqrt(values)[:, None] * self.A)
        return Norm(self.sample.n * missed, spectrum.remainder)

    @property
    def error(self) -> float:
        """‖K − K̂_r‖₂."""
        return self.error_norm.value
