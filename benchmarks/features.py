"""Fitting and applying each feature map beside scikit-learn: float64, equal columns, all cores."""

import numpy as np
from sklearn.kernel_approximation import Nystroem, RBFSampler

import kernelviz as kv
from benchmarks.measure import header, medians, row, versus

SIZES = [  # rows, dimensions, columns
    (100, 5, 20),
    (1000, 10, 100),
    (10_000, 10, 200),
    (10_000, 100, 200),
    (30_000, 30, 1000),
    (100_000, 10, 200),
    (100_000, 100, 500),
]


def compare(n: int, d: int, columns: int) -> None:
    X = np.random.default_rng(d).standard_normal((n, d))
    kernel, theirs = kv.Gaussian(sigma=d**0.5), {"gamma": 0.5 / d, "n_components": columns}
    repeats = 3 if n * columns > 10**7 else 15
    sampler, fourier, nystroem, *nystrom = medians(
        lambda: RBFSampler(**theirs, random_state=0).fit(X).transform(X),
        lambda: kv.FourierFeatures(kernel, columns, random_state=0).fit(X).transform(X),
        lambda: Nystroem(**theirs, random_state=0).fit(X).transform(X),
        lambda: kv.NystromFeatures(kernel, columns, random_state=0).fit(X).transform(X),
        lambda: kv.Sample(X, kernel).nystrom(columns).features(X),
        repeats=repeats,
    )
    cells = [*against(fourier, sampler), *against(nystrom[0], nystroem)]
    row(f"{n:,} × {d}", columns, *cells, against(nystrom[1], nystroem)[1])


def against(ours: float, theirs: float) -> list[str]:
    """Their time, and ours with the ratio."""
    time, baseline, ratio = versus(ours, theirs)
    return [baseline, f"{time}, {ratio}"]


def main() -> None:
    sides = "RBFSampler", "FourierFeatures", "Nystroem", "NystromFeatures", "`approx.features`"
    header("data", "columns", *sides)
    for size in SIZES:
        compare(*size)
