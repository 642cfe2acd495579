"""`kernelviz verify --standardize` from start to exit: on made-up tables, or on the named files.

Usage: python -m benchmarks command [FILE ...]
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import scipy.linalg
from sklearn.metrics.pairwise import rbf_kernel

import kernelviz as kv
from benchmarks.measure import duration, header, in_new_process, medians, row, seconds, versus
from kernelviz.numerics.spectrum.passes import one_pass
from tests import dense

COMMAND = sys.executable, "-m", "kernelviz"
SUBSET_ROWS = 5000
DENSE_ROWS = 10_000


def verify(path: Path) -> tuple[dict, float, float]:
    output, time, peak = in_new_process([*COMMAND, "verify", str(path), "--standardize", "--json"])
    return json.loads(output), time, peak


def plain_pass(X: np.ndarray, sigma: float) -> None:
    """K times a vector, from scikit-learn's kernel in blocks of rows."""
    for block in np.array_split(X, -(-len(X) // 256)):
        rbf_kernel(block, X, gamma=0.5 / sigma**2) @ X[:, 0]


def top_eigenvalues(X: np.ndarray, sigma: float) -> None:
    """The least that a dense route must do: form K, and find its top eigenpairs."""
    K = rbf_kernel(X, gamma=0.5 / sigma**2)
    scipy.linalg.eigh(K, subset_by_index=(len(X) - 4, len(X) - 1), overwrite_a=True)


def disagreement(X: np.ndarray, sigma: float, r: int) -> float:
    """The largest relative difference from the dense formulas, on a random subset of the rows."""
    rows = np.random.default_rng(0).permutation(len(X))[:SUBSET_ROWS]
    approx = kv.Sample(X[rows], kv.Gaussian(sigma=sigma)).nystrom(200, r)
    exact = dense.quantities(approx.sample.K, approx.landmarks, r)
    return max(abs(getattr(approx, name) / value - 1) for name, value in exact.items())


def compare(path: Path, found: dict, time: float, peak: float) -> None:
    X, sigma = kv.read(path).standardized().X, found["sigma"]
    plain = seconds(lambda: plain_pass(X, sigma))
    own = seconds(lambda: one_pass(kv.Gaussian(sigma=sigma), X, X[:, :1]))
    against_dense = ["–", "–"]
    if len(X) <= DENSE_ROWS:
        against_dense = versus(time, seconds(lambda: top_eigenvalues(X, sigma)))[1:]
    cells = duration(time), f"{peak:.0f} MB", f"{time / plain:.1f}", f"{time / own:.1f}"
    difference = f"{disagreement(X, sigma, found['r']):.0e}"
    row(path.name, f"{len(X):,} × {X.shape[1]}", *cells, *against_dense, difference)


def made_up(folder: Path, n: int, d: int) -> Path:
    rng, path = np.random.default_rng(n), folder / f"{n}x{d}.csv"
    np.savetxt(path, rng.standard_normal((n, d)) + rng.integers(3, size=(n, 1)), delimiter=",")
    return path


def start_up(folder: Path) -> None:
    commands = {
        "kernelviz --help": [*COMMAND, "--help"],
        "kernelviz verify, 200 × 10": [*COMMAND, "verify", str(made_up(folder, 200, 10))],
    }
    importing = [sys.executable, "-c", "import sklearn.kernel_approximation"]
    header("command", "time", "importing scikit-learn's Nystroem", "ratio")
    for name, command in commands.items():
        runs = (lambda c=c: in_new_process(c) for c in (command, importing))
        row(name, *versus(*medians(*runs)))


def main(files: Sequence[str] = ()) -> None:
    with tempfile.TemporaryDirectory() as name:
        start_up(Path(name))
        print()
        passes = "in scikit-learn's passes", "in its own passes"
        header("file", "size", "time", "peak", *passes, "dense SciPy", "ratio", "difference")
        paths = [Path(file) for file in files] or [made_up(Path(name), 6000, 12)]
        runs = [verify(path) for path in paths]  # first: a child inherits this process's peak
        for path, run in zip(paths, runs, strict=True):
            compare(path, *run)
