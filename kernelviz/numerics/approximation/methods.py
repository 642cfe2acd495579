"""The six methods by name: four ways to choose landmarks, and two to choose frequencies."""

from kernelviz.inputs import Seed
from kernelviz.numerics.approximation.custom import Precomputed
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.kernels import Laplacian, Stationary
from kernelviz.numerics.approximation.landmarks import LANDMARK_METHODS
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample

METHODS = (*LANDMARK_METHODS, "fourier", "orthogonal")


def methods_for(sample: Sample) -> list[str]:
    """The methods that this sample's kernel allows."""
    kernel = sample.kernel
    barred = {
        "kmeans": isinstance(kernel, Precomputed),
        "fourier": not isinstance(kernel, Stationary),
        "orthogonal": not isinstance(kernel, Stationary) or isinstance(kernel, Laplacian),
    }
    return [method for method in METHODS if not barred.get(method)]


def build(sample: Sample, method: str, m: int, seed: Seed) -> Nystrom | Fourier:
    """One draw of m landmarks, whose whole rank is kept, or of m frequencies."""
    if method in LANDMARK_METHODS:
        return sample.nystrom(m, seed=seed, method=method)
    return sample.fourier(m, seed, orthogonal=method == "orthogonal")
