"""Two costs that must not grow too fast: with the rank r, and with the number of labelled rows."""

import numpy as np

import kernelviz as kv
from benchmarks.engine import KERNEL, quantities
from benchmarks.measure import duration, header, row, seconds, versus


def high_rank() -> None:
    X = np.random.default_rng(0).standard_normal((4000, 20))
    K = kv.Sample(X).K
    dense = seconds(lambda: np.linalg.eigh(K))
    header("4,000 × 20", "kernelviz", "a dense `eigh`", "ratio")
    for name, work in {"show": repr, "Δ, h, P and both errors of": quantities}.items():
        time = seconds(lambda work=work: work(kv.Sample(X).nystrom(1000)))
        row(f"{name} `nystrom(1000)`", *versus(time, dense))


def verifying(n: int) -> float:
    X, y = kv.datasets.moons(n)
    return seconds(lambda: kv.verify(kv.Sample(X, KERNEL).nystrom(50, 2), y=y))


def main() -> None:
    high_rank()
    print()
    _, small, large = map(verifying, (200, 20_000, 200_000))  # the first loads the claims
    header("moons", "20,000 rows", "200,000 rows", "growth")
    row("`kv.verify(approx, y=y)`", duration(small), duration(large), f"{large / small:.1f}×")
