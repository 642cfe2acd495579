"""`kernelviz lab`: copy the lessons to a folder and open them in JupyterLab."""

import argparse
import os
from pathlib import Path

# Named here so that their values are not taken for FOLDER.
JUPYTER_OPTIONS = ("port", "ip", "browser", "config")


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "lab",
        allow_abbrev=False,
        help="copy the lessons to a folder and open them in JupyterLab",
        description="Copy the lessons to FOLDER and open the first in JupyterLab. A lesson that "
        "you have changed is never overwritten: a newer version of it is put beside yours.",
        epilog="Other options go to JupyterLab: --no-browser, or any --name=value.",
    )
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default="kernelviz-lessons",
        metavar="FOLDER",
        help="where your copies are kept (default: %(default)s)",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    for name in JUPYTER_OPTIONS:
        parser.add_argument(f"--{name}", help=f"JupyterLab's --{name}")
    parser.set_defaults(run=run, passed_on=[])


def run(args: argparse.Namespace) -> int:
    from kernelviz.course.delivery import deliver

    folder = args.folder.expanduser()
    print(*deliver(folder), f"The lessons are in {folder.resolve()}", sep="\n", flush=True)
    if not args.copy_only:
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance(jupyter_arguments(folder, args))
    return 0


def jupyter_arguments(folder: Path, args: argparse.Namespace) -> list[str]:
    """JupyterLab's command line. Its token and its loopback address stay as Jupyter sets them."""
    from kernelviz.course.delivery import lessons_in

    given = {name: getattr(args, name) for name in JUPYTER_OPTIONS}
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{lessons_in(folder)[0].name}",
        *(["--allow-root"] if is_root else []),
        *(f"--{name}={value}" for name, value in given.items() if value is not None),
        *args.passed_on,
    ]
