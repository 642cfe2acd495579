"""`kernelviz check`: put the proofs in a Python file to the test."""

import argparse
import json
import runpy
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from kernelviz.cli import INTERRUPTED, finite

if TYPE_CHECKING:
    from kernelviz.counterexamples.own.audit import Audit
    from kernelviz.counterexamples.own.findings import Finding
    from kernelviz.counterexamples.own.proof import Proof


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "check",
        help="look for counterexamples to the proofs in your own file",
        description="Run FILE, and search every step of each kv.Proof that it names. A step that "
        "holds with some probability is tried on 1,000 draws.",
        epilog="Exit code: 0; 1 if a step fails; 2 for bad input, or a step that was never tested.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a Python file; it is run, so trust it")
    add("--seconds", metavar="S", type=float, help="the time budget for each proof (default: 10)")
    add("--trials", metavar="T", type=int, help="a budget that makes the result repeatable")
    add("--seed", metavar="K", type=int, default=0, help="(default: 0)")
    add("--json", action="store_true", help="print one JSON object and nothing else")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from kernelviz.inputs import InputError
    from kernelviz.words import listed

    seconds = 10.0 if args.seconds is None and args.trials is None else args.seconds
    audits: list[Audit] = []
    out = sys.stdout
    with redirect_stdout(sys.stderr):  # whatever the file prints is not the result
        for proof in _proofs_in(args.file):
            audits.append(proof.audit(args.seed, seconds, trials=args.trials))
            if not args.json:
                print("\n" * (len(audits) > 1) + repr(audits[-1]), file=out, flush=True)
            if audits[-1].interrupted:
                break
    failed = any(audit.failed for audit in audits)
    if args.json:
        print(json.dumps({"violated": failed, "proofs": [*map(_as_json, audits)]}))
    if audits[-1].interrupted:
        return INTERRUPTED
    if not failed and (untested := [name for audit in audits for name in audit.untested]):
        raise InputError(f"no case applied to {listed(untested)}, so nothing was tested there.")
    return int(failed)


def _proofs_in(file: Path) -> list["Proof"]:
    """Those that the file names, or keeps in a list or dict. It can import its neighbours."""
    from kernelviz.counterexamples.own.proof import Proof
    from kernelviz.inputs import InputError

    file.open().close()  # says why, if it cannot be read
    sys.path.insert(0, str(file.resolve().parent))
    try:
        names = runpy.run_path(str(file), run_name=file.stem.replace("__main__", "main"))
    except (Exception, SystemExit) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)]
        where = f"{file}, line {frames[-1].lineno}" if frames else file
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{where}: {kind}{error}") from None
    values = [[*v.values()] if isinstance(v, dict) else v for v in names.values()]
    held = (item for v in values for item in (v if isinstance(v, list | tuple) else [v]))
    if not (proofs := [*dict.fromkeys(item for item in held if isinstance(item, Proof))]):
        raise InputError(f"{file} names no proof; write `proof = kv.Proof(…)` at its top level.")
    return proofs


def _as_json(audit: "Audit") -> dict[str, object]:
    searched = [] if audit.findings is None else audit.findings.steps.values()
    return {
        "title": audit.title,
        "violated": bool(audit.failed),
        "step": next(iter(audit.failed), None),
        "untested": audit.untested,
        "interrupted": audit.interrupted,
        "steps": [*map(_finding_as_json, searched)],
        "frequencies": [
            odds._asdict()
            | {"interval": odds.interval, "probability": odds.probability, "verdict": odds.verdict}
            for odds in audit.odds
        ],
    }


def _finding_as_json(finding: "Finding") -> dict[str, object]:
    return {
        "id": finding.claim,
        "violated": finding.violated if finding.applicable else None,
        **{name: finite(getattr(finding, name)) for name in ("lhs", "rhs", "ratio")},
        "trials": finding.trials,
        "applicable": finding.applicable,
        "inputs": finding.inputs and {name: _plain(v) for name, v in finding.inputs.items()},
        "code": finding.code,
        "without": {name: _finding_as_json(other) for name, other in finding.without.items()},
    }


def _plain(value: object) -> object:
    import numpy as np

    from kernelviz.numerics.approximation.nystrom import Nystrom

    if isinstance(value, Nystrom):
        X, kernel = value.sample.X.tolist(), repr(value.sample.kernel)
        return {"X": X, "kernel": kernel, "landmarks": _plain(value.landmarks), "r": value.r}
    return value.tolist() if isinstance(value, np.ndarray) else value
