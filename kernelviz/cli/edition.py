"""`kernelviz edition`: write the student edition, which is the lessons without their solutions."""

import argparse
from pathlib import Path


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "edition",
        help="write the lessons without their solutions",
        description="Write the student edition to FOLDER: the lessons with their exercises, "
        "checks and hints, and no solutions or answers. A lesson changed there is never "
        "overwritten.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write it")
    parser.add_argument(
        "--lessons",
        metavar="LIST",
        help="only these, as in 7,8,9 or 7-9, or all; the folder keeps its last choice",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from kernelviz.course.delivery import deliver, giveaways
    from kernelviz.course.numbering import choose

    folder = args.folder.expanduser()
    changes = deliver(
        folder, student=True, only=None if args.lessons is None else choose(args.lessons)
    )
    warnings = (f"Before you hand it out: {found}" for found in giveaways(folder))
    print(*changes, *warnings, f"The student edition is in {folder.resolve()}", sep="\n")
    return 0
