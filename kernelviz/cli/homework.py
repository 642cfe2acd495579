"""`kernelviz homework`: add an assignment to an nbgrader course, or start the course with it."""

import argparse
from pathlib import Path


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "homework",
        help="set graded homework, for nbgrader",
        description="Add an assignment to the nbgrader course in FOLDER, which is made if need be. "
        "Each student gets numbers of her own. Nothing in the folder is overwritten.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the course's folder")
    parser.add_argument("--name", required=True, help="the assignment's name, such as week3")
    parser.add_argument("--lessons", metavar="LIST", help="their problems: 7,8,9 or 7-9, or all")
    parser.add_argument("--add", type=Path, metavar="FILE", help="a file of your own problems")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from importlib.util import find_spec

    from kernelviz.course.numbering import choose, number_of
    from kernelviz.inputs import InputError

    if find_spec("nbgrader") is None:
        raise InputError(
            "homework needs nbgrader. In the clone, install it with: pip install '.[homework]'"
        )
    from kernelviz.homework.folder import add_assignment

    folder, own = args.folder.expanduser(), args.add and args.add.expanduser()
    lessons = [] if args.lessons is None else list(map(number_of, choose(args.lessons)))
    notebook, problems = add_assignment(folder, args.name, lessons, own)
    for count, problem in enumerate(problems.values(), start=1):
        print(f"{count:3}. {problem.title} ({problem.points:g} points)")
    print(f"The notebook, with model answers, is {notebook.resolve()}")
    print(f"For the students' copy, run in {folder}: nbgrader generate_assignment {args.name}")
    return 0
