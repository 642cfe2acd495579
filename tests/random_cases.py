"""Random and awkward Nyström cases: duplicates, ties, far offsets and extreme σ among them.

`python -m tests.random_cases 10000` runs the whole ledger on that many, and counts the verdicts.
"""

import sys
from collections import Counter

import numpy as np

import kernelviz as kv
from kernelviz.proofs.ledger.claims import catalogue


def points(rng, n):
    d, kind = int(rng.choice([1, 1, 2, 2, 3, 8])), rng.integers(6)
    if kind == 0:
        return rng.standard_normal((n, d))
    if kind == 1:  # on a small lattice, so with duplicates and ties
        return rng.integers(0, 3, (n, d)) * rng.choice([0.5, 2.0, 100.0])
    if kind == 2:
        return kv.datasets.ring(n, rng.uniform(0.2, 4))
    centres = rng.standard_normal((rng.integers(1, 5), d)) * rng.choice([1.0, 3.0, 30.0])
    spread = [0.0, 10 ** rng.uniform(-9, -1), rng.uniform(0.05, 0.5)][kind - 3]
    return centres[rng.integers(len(centres), size=n)] + spread * rng.standard_normal((n, d))


def kernel(rng):
    sigma = 10 ** (rng.uniform(-6, 6) if rng.random() < 0.15 else rng.uniform(-0.3, 0.5))
    return rng.choice([kv.Gaussian] * 4 + [kv.Laplacian, kv.Matern])(sigma=sigma)


def random_case(seed):
    """A Nyström approximation; every other one has enough landmarks to meet Δ > 3h."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(161, 260) if rng.random() < 0.03 else rng.integers(2, 41))
    sample = kv.Sample(points(rng, n) + (1e8 if rng.random() < 0.03 else 0), kernel(rng))
    m = int(rng.integers(max(1, 3 * n // 4) if rng.random() < 0.5 else 1, n + 1))
    if rng.random() < 0.3:
        how = {"landmarks": rng.integers(n, size=m)}
    else:
        method = rng.choice(["uniform"] * 8 + ["rpcholesky", "leverage"])
        how = {"m": m, "seed": seed, "method": str(method)}
    rank = sample.nystrom(**how).r
    return sample.nystrom(
        r=rank if rng.random() < 0.1 else min(rank, int(rng.integers(1, 5))), **how
    )


def random_learning(seed, n):
    """Labels, a loss and λ, as keywords for `kv.verify`."""
    rng = np.random.default_rng([seed, 1])
    scale = 10 ** rng.uniform(-1, 1) if rng.random() < 0.5 else 1.0
    loss = rng.choice([kv.Logistic, kv.Hinge, kv.Huber, kv.Squared])(scale)
    y = rng.choice([-1.0, 1.0], n) if loss.classifies else rng.standard_normal(n)
    lam = 10 ** (rng.uniform(-8, 6) if rng.random() < 0.15 else rng.uniform(-3, 0))
    return {"y": y, "loss": loss, "lam": lam}


def tally(seeds, labelled=True):
    """The verdicts on true claims that are not about chance, and each failure with its seed."""
    verdicts, failures = Counter(), []
    for seed in seeds:
        approx = random_case(seed)
        ledger = kv.verify(approx, **(random_learning(seed, approx.sample.n) if labelled else {}))
        failures += [(seed, check) for check in ledger.failed]
        certain = (c for c in ledger if not c.printed and not catalogue()[c.id].chance)
        verdicts.update(str(check.verdict) for check in certain)
    return verdicts, failures


if __name__ == "__main__":
    verdicts, failures = tally(range(int(sys.argv[1])))
    print(dict(verdicts), *failures, sep="\n")
    sys.exit(bool(failures))
