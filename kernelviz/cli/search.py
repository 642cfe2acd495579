"""`kernelviz search`: try to break one claim of the ledger."""

import argparse
import json
from typing import TYPE_CHECKING

from kernelviz.cli import INTERRUPTED, finite

if TYPE_CHECKING:
    from kernelviz.counterexamples import Found


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "search",
        help="look for a counterexample to a claim",
        description="Look for data, landmarks, σ and r on which the claim ID fails. Ctrl-C prints "
        "the best case so far.",
        epilog="Exit code: 0; 1 if a claim fails (.printed ones aside); 2 for bad input, or if "
        "no case applied.",
    )
    add = parser.add_argument
    add("id", metavar="ID", help="such as lemma3; `kernelviz claims` lists them")
    add("--seconds", metavar="S", type=float, help="the time budget (default: 30)")
    add("--trials", metavar="T", type=int, help="a budget that makes the result repeatable")
    add("--seed", metavar="K", type=int, default=0, help="(default: 0)")
    add("--max-points", metavar="N", type=int, default=40, help="from 2 to 100 (default: 40)")
    add("--keep-going", action="store_true", help="past a counterexample, to the largest ratio")
    add("--json", action="store_true", help="print one JSON object and nothing else")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from kernelviz.counterexamples import search

    options = {"trials": args.trials, "max_points": args.max_points, "keep_going": args.keep_going}
    found = search(args.id, args.seed, args.seconds, **options)
    print(json.dumps(_as_json(found), default=lambda array: array.tolist()) if args.json else found)
    if found.interrupted:
        return INTERRUPTED
    return int(found.violated and not args.id.endswith(".printed"))


def _as_json(found: "Found") -> dict[str, object]:
    names = "claim interrupted trials applicable false_alarms lhs rhs residual X sigma landmarks r"
    return {name: getattr(found, name) for name in [*names.split(), "y", "lam", "code"]} | {
        "violated": found.violated if found.applicable else None,
        "loss": found.loss and {"name": found.loss.name, "scale": found.loss.scale},
        "ratio": finite(found.ratio),
    }
