"""`kernelviz claims`: list the ledger's claims by id."""

import argparse
import json
import shutil
import textwrap
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kernelviz.proofs.ledger.claims import Claim


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "claims",
        help="list the claims that can be checked and searched",
        description="List every claim's id and formula; or, with ID, that claim and its steps in "
        "words too.",
    )
    parser.add_argument("id", metavar="ID", nargs="?", help="such as lemma3")
    parser.add_argument("--json", action="store_true", help="print one JSON list and nothing else")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from kernelviz.proofs.ledger.claims import catalogue, find

    prefix = "" if args.id is None else f"{find(args.id).id}."
    rows = [_row(claim) for id, claim in catalogue().items() if f"{id}.".startswith(prefix)]
    if args.json:
        print(json.dumps(rows, indent=2))
        return 0
    column = max(len(row["id"]) for row in rows) + 3
    for row in rows:
        _print(
            f"{row['id']}{'*' * bool(row['unsearchable']):<{column - len(row['id'])}}",
            row["formula"],
        )
        if args.id:
            _print(" " * column, f"{row['statement']}.")
    if any(row["unsearchable"] for row in rows):
        print("\n* Not for `kernelviz search`, which says why.")
    return 0


def _row(claim: "Claim") -> dict[str, Any]:
    from kernelviz.counterexamples.judges import unsearchable

    names = "id", "statement", "formula", "identity", "chance"
    return {name: getattr(claim, name) for name in names} | {"unsearchable": unsearchable(claim)}


def _print(head: str, text: str) -> None:
    width = max(shutil.get_terminal_size((120, 24)).columns, 80)
    print(textwrap.fill(text, width, initial_indent=head, subsequent_indent=" " * len(head)))
