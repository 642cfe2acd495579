"""The two feature maps as scikit-learn transformers."""

import warnings
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from kernelviz.inputs import (
    Array,
    InputError,
    Seed,
    as_choice,
    as_count,
    as_generator,
    as_points,
    require_room,
)
from kernelviz.numerics.approximation.features import sinusoids, triangular_expansion
from kernelviz.numerics.approximation.fourier import MAX_FREQUENCIES, draw_frequencies, far_origin
from kernelviz.numerics.approximation.kernels import Gaussian, Kernel, Stationary
from kernelviz.numerics.approximation.landmarks import MAX_LANDMARKS, choose_landmarks
from kernelviz.numerics.approximation.sample import Sample, as_kernel
from kernelviz.numerics.linalg.cholesky import triangular_weights


class _Features(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    kernel: Kernel | Callable[[Array, Array], ArrayLike] | None
    random_state: Seed | np.random.RandomState

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """The parameters; if `deep`, the kernel's too, such as `kernel__sigma`."""
        own = asdict(self.kernel) if deep and isinstance(self.kernel, Stationary) else {}
        return super().get_params(deep) | {f"kernel__{name}": own[name] for name in own}

    def set_params(self, **params: object) -> Self:
        """Set parameters. Kernels never change, so `kernel__sigma` makes a new one."""
        kernel = params.get("kernel", self.kernel)
        kernel = Gaussian() if kernel is None else kernel
        if isinstance(kernel, Stationary):
            for name in asdict(kernel):
                if (key := f"kernel__{name}") in params:
                    params["kernel"] = kernel = replace(kernel, **{name: params.pop(key)})  # type: ignore[arg-type]
        return super().set_params(**params)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _points(self, X: ArrayLike, *, fitting: bool) -> Array:
        if not fitting:
            check_is_fitted(self)
        fewest = 2 if fitting and self.kernel is None else 1  # a median distance needs two
        try:
            X = validate_data(
                self,
                X,
                reset=fitting,
                accept_sparse="csr",
                ensure_all_finite=False,
                ensure_min_samples=fewest,
            )
        except ValueError as error:
            raise InputError(str(error)) from None
        return as_points(X, copy=False)

    def _generator(self) -> np.random.Generator:
        """A whole number draws what the same `seed` draws from a `Sample`."""
        seed = self.random_state
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = check_random_state(seed).randint(2**31 - 1)
        return as_generator(seed)


class NystromFeatures(_Features):
    """Nyström features from `n_components` landmarks, as `Sample.nystrom` chooses them by `method`.

    Without a `kernel`, it is the Gaussian at the median distance. Fitting sets `kernel_`, the
    landmarks `components_`, their rows `component_indices_` (None for k-means) and `weights_`.
    There is a column for each landmark; those past the rank of K̂ are zero.
    """

    def __init__(
        self,
        kernel: Kernel | Callable[[Array, Array], ArrayLike] | None = None,
        n_components: int = 100,
        method: str = "uniform",
        random_state: Seed | np.random.RandomState = None,
    ) -> None:
        self.kernel, self.n_components = kernel, n_components
        self.method, self.random_state = method, random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Choose the landmarks."""
        X = self._points(X, fitting=True)
        wanted = as_count(self.n_components, "n_components", 1, np.iinfo(np.intp).max)
        m = as_count(min(wanted, len(X)), "n_components", 1, MAX_LANDMARKS)
        if m < wanted:
            message = f"n_components is {wanted:,}, but X has {m:,} rows: every row is a landmark."
            warnings.warn(message, stacklevel=2)
        require_room("K̂", m, m, copies=5)
        kernel = as_kernel(self.kernel, X)
        rows, points = choose_landmarks(self.method, kernel, X, m, self._generator())
        landmarks = Sample(points, kernel)  # which tests a user's own kernel
        order, self.weights_ = triangular_weights(landmarks.K, m**0.5 * landmarks.rounding)
        self.kernel_, self.components_, self._n_features_out = kernel, points[order], m
        self.component_indices_ = None if rows is None else rows[order]
        return self

    def transform(self, X: ArrayLike) -> Array:
        """A row of features for each point."""
        X = self._points(X, fitting=False)
        return triangular_expansion(X, self.kernel_.against(self.components_), self.weights_)


class FourierFeatures(_Features):
    """Random Fourier features in `n_components` columns: a sine and a cosine for each frequency.

    Without a `kernel`, it is the Gaussian at the median distance. Fitting sets `kernel_` and
    `frequencies_`. An odd number of columns ends with one of random phase, `phase_`.
    """

    def __init__(
        self,
        kernel: Kernel | None = None,
        n_components: int = 100,
        orthogonal: bool = False,
        random_state: Seed | np.random.RandomState = None,
    ) -> None:
        self.kernel, self.n_components = kernel, n_components
        self.orthogonal, self.random_state = orthogonal, random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Draw the frequencies."""
        X, rng = self._points(X, fitting=True), self._generator()
        columns = as_count(self.n_components, "n_components", 1, 2 * MAX_FREQUENCIES)
        orthogonal = as_choice(self.orthogonal, "orthogonal", (False, True))
        kernel = as_kernel(self.kernel, X)
        self.frequencies_ = draw_frequencies(kernel, -(-columns // 2), X.shape[1], rng, orthogonal)
        self.phase_ = rng.uniform(0, 2 * np.pi) if columns % 2 else None
        self.origin_ = far_origin(self.frequencies_, X[:100].mean(axis=0))
        self.kernel_, self._n_features_out = kernel, columns
        return self

    def transform(self, X: ArrayLike) -> Array:
        """A row of features for each point."""
        X = self._points(X, fitting=False)
        return sinusoids(X, self.frequencies_, self.origin_, self.phase_)
