"""How nearly one positive semidefinite matrix stays below another."""

import numpy as np
import scipy.linalg

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg.symmetric import triangular
from kernelviz.numerics.spectrum.spectra import Complete


def shortfall(lower: Array, upper: Array) -> float:
    """The least τ ≥ 0 with lower ⪯ upper + τI."""
    return max(float(np.linalg.eigvalsh(lower - upper)[-1]), 0.0)


def relative_error(sample: Sample, Z: Array, lam: float) -> float:
    """The least ρ with (1 − ρ)(K + NλI) ⪯ ZZᵀ + NλI ⪯ (1 + ρ)(K + NλI)."""
    spectrum = sample.spectrum
    if isinstance(spectrum, Complete) and 2 * (spectrum.rank + Z.shape[1]) < sample.n:
        both = triangular([np.hstack([spectrum.leading(spectrum.rank), Z])])
        F, Z = np.hsplit(both, [spectrum.rank])  # the same two matrices, in a basis of their range
        K = F @ F.T
    else:
        K = sample.K
    ratios = scipy.linalg.eigvalsh(K - Z @ Z.T, K + sample.n * lam * np.eye(len(K)))
    return float(abs(ratios).max())


def ridge_objective(G: Array, y: Array, lam: float) -> float:
    """The least λ/2 ‖f‖² + mean (f(xᵢ) − yᵢ)²/2 for the kernel matrix G: λ/2 yᵀ(G + NλI)⁻¹y."""
    return lam / 2 * float(y @ np.linalg.solve(G + len(y) * lam * np.eye(len(y)), y))
