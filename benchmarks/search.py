"""The search for counterexamples: `python -m benchmarks search [TABLE ...]`. All times are CPU."""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import numpy as np

import kernelviz as kv
from benchmarks.measure import header, row
from kernelviz.counterexamples.found import Found
from kernelviz.counterexamples.judges import judge_of, unsearchable
from kernelviz.counterexamples.kernel_data.points import Sites
from kernelviz.counterexamples.loop.budget import SEARCH_SHARE, Budget
from kernelviz.counterexamples.loop.hunt import Hunt
from kernelviz.proofs.ledger.claims import RESULTS, Claim, catalogue
from kernelviz.proofs.subjects.routing import SUBJECTS

SLIPS = "lemma1.printed", "lemma3.delta.printed", "lemma3.basis.printed"
LOWERED = [  # a true bound, and the least rank r for which it is claimed
    ("lemma3", 1),
    ("lemma3", 3),
    ("theorem4", 1),
    ("theorem4", 2),
    ("lemma3.constant", 1),
    ("lemma3.weyl", 1),
]
FALSE_BY = 0.02
LONG_RUN = 10_000  # trials


class PlainSampling(Hunt):
    """The baseline: normal points, with N, d, σ, m, r and the landmarks at random; no optimiser."""

    def _round(self) -> None:
        rng = self.rng
        n = int(rng.integers(2, self.limit + 1))
        m, X = int(rng.integers(1, n + 1)), rng.normal(size=(n, rng.integers(1, 4)))
        picks, r = rng.permutation(np.arange(n) < m).astype(int), min(int(rng.geometric(0.45)), m)
        self._try(Sites(X, np.ones(n, int), picks, 10 ** rng.uniform(-1, 1), r, self.limit))


def timed(claim: object, seed: int, seconds: float, kind: type[Hunt] = Hunt) -> tuple[Found, float]:
    """A search with a budget of CPU time, and the time that it took."""
    budget = Budget(seconds, None, False, time.process_time)
    hunt = kind(judge_of(claim), budget, np.random.default_rng(seed), 40, False)
    hunt.run()
    return Found(hunt), budget.elapsed


def refuted(found: Found) -> bool:
    return found.applicable > 0 and found.violated


def slips(_: argparse.Namespace) -> None:
    header("claim", "refuted in 10 s", "median", "slowest", "most points")
    for id in SLIPS:
        runs = [timed(id, seed, 10) for seed in range(10)]
        times = [spent for found, spent in runs if refuted(found)]
        points = max(len(found.X) for found, _ in runs)
        row(id, f"{len(times)} of 10", f"{median(times):.1f} s", f"{max(times):.1f} s", points)


def scaled(id: str, least_rank: int, factor: float) -> Callable:
    """The claim `id` with its right side multiplied by `factor`."""

    def conjecture(approx):
        if approx.r < least_rank or (found := kv.check(id, approx)).verdict != "holds":
            return None
        return found.lhs - found.error, factor * found.rhs

    return conjecture


def lowered(_: argparse.Namespace, seeds: int = 3) -> None:
    names = "search", "slowest", "most points", "random, equal time", "random, 30 s"
    header("bound", "best ratio", *names)
    for id, rank in LOWERED:
        long = kv.search(scaled(id, rank, 1.0), seed=100, trials=LONG_RUN, progress=False)
        claim = scaled(id, rank, long.ratio / (1 + FALSE_BY))
        runs = [timed(claim, seed, 30) for seed in range(seeds)]
        plain = [timed(claim, seed, runs[seed][1], PlainSampling)[0] for seed in range(seeds)]
        patient, spent = timed(claim, seeds, 30, PlainSampling)
        row(
            f"{id}, r ≥ {rank}",
            f"{long.ratio:.4f}",
            f"{sum(refuted(found) for found, _ in runs)} of {seeds}",
            f"{max(spent for _, spent in runs):.1f} s",
            max(len(found.X) for found, _ in runs),
            f"{sum(refuted(found) for found in plain)} of {seeds}",
            f"refuted in {spent:.1f} s" if refuted(patient) else "not refuted",
        )


def speed(_: argparse.Namespace) -> None:
    def triangle(approx):
        return approx.error, approx.sample.n * approx.hs_distance + approx.sample.n

    header("claim", "cases a second, optimisers included")
    for claim in ("lemma3", "theorem4", "theorem3", triangle, "lemma1"):
        found, spent = timed(claim, 0, 4)
        row(
            "a function of the error and h" if callable(claim) else claim,
            f"{found.trials / spent:,.0f}",
        )


def searchable() -> list[Claim]:
    """The results first, then the other inequalities, then the other identities."""
    claims = [claim for claim in catalogue().values() if not unsearchable(claim)]
    return sorted(claims, key=lambda claim: (claim.id not in RESULTS, claim.identity))


def ratios(_: argparse.Namespace) -> None:
    header("claim", "inequality", "largest ratio", "trials")
    for claim in catalogue().values():
        if not claim.identity and not unsearchable(claim):
            trials = 3000 if SUBJECTS[claim.on].cases == "points" else 1000  # training is slower
            found = kv.search(claim.id, trials=trials, keep_going=True, progress=False)
            row(f"`{claim.id}`", claim.formula.replace("|", r"\|"), f"{found.ratio:.3f}", trials)


def sweep(options: argparse.Namespace) -> None:
    """Every true claim in turn. With --log, a sweep that was stopped goes on where it was."""
    log = options.log
    done = json.loads(log.read_text()) if log and log.exists() else {}
    header("claim", "trials", "hypotheses met", "largest ratio", "false alarms", "counterexample")
    for id in [claim.id for claim in searchable() if not claim.id.endswith(".printed")]:
        if id not in done:
            found, _ = timed(id, 0, options.seconds / SEARCH_SHARE)
            if found.interrupted:
                return
            verdict = repr(found.code) if refuted(found) else "none"
            done[id] = (
                found.trials,
                found.applicable,
                f"{found.ratio:.4g}",
                found.false_alarms,
                verdict,
            )
            if log:
                log.write_text(json.dumps(done, indent=1))
        row(id, *done[id])


TABLES = {table.__name__: table for table in (slips, lowered, speed, ratios, sweep)}


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks search")
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(TABLES)} (default: all)")
    parser.add_argument("--seconds", type=float, default=60, help="for each claim of the sweep")
    parser.add_argument("--log", type=Path, help="a file in which the sweep keeps its results")
    options = parser.parse_args(arguments)
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table {unknown.pop()!r}")
    timed("lemma1", 0, 0.1)  # loads what SciPy imports on first use
    for name in options.tables or TABLES:
        print(f"\n### {name}\n")
        TABLES[name](options)
