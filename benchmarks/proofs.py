"""How strong `kv.Proof.search` is: `python -m benchmarks proofs [PART ...]`. All times are CPU.

A part is `false`, `true`, `random`, `hypothesis`, or the name of one statement.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import median

import hypothesis
import numpy as np
from hypothesis import strategies
from hypothesis.extra.numpy import arrays

import kernelviz as kv
from benchmarks.inequalities import FALSE, TRUE
from benchmarks.measure import header, row
from kernelviz.counterexamples.loop.budget import SEARCH_SHARE, Budget
from kernelviz.counterexamples.loop.hunt import Hunt
from kernelviz.counterexamples.own.assignment import Assignment
from kernelviz.counterexamples.own.judging import StepJudge, quietly
from kernelviz.counterexamples.own.spaces import MAX_SIZE
from kernelviz.numerics.linalg.blocks import blas

Method = Callable[[kv.Proof, int, float], bool]  # whether it refutes, for a seed and seconds


class Over(BaseException):
    """Ends a run of Hypothesis, with whether it has refuted the statement."""


def judge_of(proof: kv.Proof) -> StepJudge:
    (step,) = proof.steps.values()
    return StepJudge(step, proof.signature, lenient=True)


def refutes(judge: StepJudge, case: Assignment) -> tuple[bool, float | None]:
    """The rivals' cases are judged as ours are. With the relative excess, if the step applies."""
    if (balance := judge.weigh(case)) is None:
        return False, None
    confirmed = balance.violated and (again := judge.confirm(case)) and again.violated
    return bool(confirmed), balance.excess / (abs(balance.lhs) + abs(balance.rhs) + balance.error)


def typical(proof: kv.Proof, rng: np.random.Generator) -> Assignment:
    signature = proof.signature
    parts = {
        name: space.typical(rng, signature.shape(name, {}), MAX_SIZE)
        for name, space in signature.spaces.items()
    }
    return Assignment(signature, parts)


def by_search(proof: kv.Proof, seed: int, seconds: float) -> bool:
    return (
        proof.survey(None, Budget(seconds, None, False, time.process_time), seed).step is not None
    )


def by_random_sampling(proof: kv.Proof, seed: int, seconds: float) -> bool:
    """Standard normal numbers, as `frequency` draws them."""
    judge, rng, end = judge_of(proof), np.random.default_rng(seed), time.process_time() + seconds
    while time.process_time() < end:
        if refutes(judge, typical(proof, rng))[0]:
            return True
    return False


def by_hypothesis(proof: kv.Proof, seed: int, seconds: float) -> bool:
    """Entries from −10 to 10, with the relative excess as the target. Hypothesis begins to climb
    halfway through its examples, so it is run afresh every 1,000 of them."""
    judge, end = judge_of(proof), time.process_time() + seconds
    case, rng = typical(proof, np.random.default_rng(0)), np.random.default_rng(seed)
    numbers = strategies.floats(-10, 10)
    shapes = {name: part.numbers.shape for name, part in case.parts.items()}
    drawn = {name: arrays(float, shape, elements=numbers) for name, shape in shapes.items()}

    def attempt(entries):
        parts = {name: replace(part, numbers=entries[name]) for name, part in case.parts.items()}
        refuted, excess = refutes(judge, replace(case, parts=parts))
        if refuted or time.process_time() > end:
            raise Over(refuted)
        hypothesis.assume(excess is not None and np.isfinite(excess))
        hypothesis.target(excess)

    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=1000,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    test = settings(hypothesis.given(strategies.fixed_dictionaries(drawn))(attempt))
    try:
        while True:
            with suppress(hypothesis.errors.Unsatisfiable):
                hypothesis.seed(int(rng.integers(2**32)))(test)()
    except Over as over:
        return over.args[0]


METHODS = {"false": by_search, "random": by_random_sampling, "hypothesis": by_hypothesis}


def false_ones(method: Method, names: Sequence[str], seeds: int, seconds: float) -> None:
    """A run that refutes nothing counts as infinitely slow."""
    header("false statement", *(f"seed {seed}" for seed in range(seeds)))
    times = []
    for name in names:
        for seed in range(seeds):
            start = time.process_time()
            refuted = method(FALSE[name], seed, seconds)
            spent = time.process_time() - start
            times.append(spent if refuted and spent <= seconds else np.inf)
        row(name, *(f"{t:.2f} s" if t < np.inf else "not refuted" for t in times[-seeds:]))
    refuted = np.isfinite(times).sum()
    print(f"\nRefuted in {seconds:g} s: {refuted} of {len(times)}; median {median(times):.2f} s.")


def true_ones(names: Sequence[str], seed: int, seconds: float) -> None:
    """All of the time goes on the statement itself, and none on dropping its hypotheses."""
    header("true statement", "trials", "applied", "largest ratio", "dismissed", "reported")
    for name in names:
        budget = Budget(seconds / SEARCH_SHARE, None, False, time.process_time)
        hunt = Hunt(judge_of(TRUE[name]), budget, np.random.default_rng(seed), MAX_SIZE, False)
        hunt.run()
        if hunt.interrupted:
            return
        best = hunt.result and hunt.result.balance
        alarm = f"FALSE ALARM: {hunt.result.case.code()}" if best and best.violated else "nothing"
        ratio = f"{best.ratio:.4f}" if best and not best.identity else "–"
        row(name, f"{hunt.trials:,}", f"{hunt.applicable:,}", ratio, len(hunt.false_alarms), alarm)


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks proofs", description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*METHODS, "true"])
    parser.add_argument("--seconds", type=float, help="for each (default: 10 if false, 30 if true)")
    parser.add_argument("--seeds", type=int, default=1, help="for each false statement")
    parser.add_argument("--seed", type=int, default=0, help="for the true statements")
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - {*METHODS, "true", *TRUE, *FALSE}:
        parser.error(f"there is no part {unknown.pop()!r}")
    false, true = ([name for name in options.parts if name in book] for book in (FALSE, TRUE))
    methods = [part for part in options.parts if part in METHODS] or ["false"] * bool(false)
    with quietly(), blas().limit(limits=1):
        by_search(FALSE["weyl_lowered"], 0, 0.1)  # loads what SciPy imports on first use
        for name in methods:
            print(f"\n### {METHODS[name].__name__.replace('_', ' ')}\n")
            false_ones(METHODS[name], false or [*FALSE], options.seeds, options.seconds or 10)
        if true or "true" in options.parts:
            print("\n### false alarms\n")
            true_ones(true or [*TRUE], options.seed, options.seconds or 30)
