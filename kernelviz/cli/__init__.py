"""The `kernelviz` command.

Each module of this package is one subcommand. Its `add_parser(subparsers)` adds a parser and sets
`run`, a function from the parsed arguments to an exit code. Slow imports belong inside `run`.
"""

import argparse
import importlib
import io
import math
import os
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from typing import NoReturn

from kernelviz.words import SPELL

BAD_INPUT = 2
CRASHED = 3  # Python's own code for a crash is 1, which here means that a claim fails
INTERRUPTED = 130
PIPE_CLOSED = 141


def finite(value: float | None) -> float | None:
    """A number for `--json`, where there is no NaN or infinity."""
    return float(value) if value is not None and math.isfinite(value) else None


class _Parser(argparse.ArgumentParser):
    """Answers a wrong option with one line, as for any other bad input."""

    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    """Looks the version up only when it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("kernelviz", version("kernelviz"))
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    """The parser, with every subcommand found in this package."""
    parser = _Parser(
        prog="kernelviz",
        description="Why the Nyström method can beat random Fourier features, step by step.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f"{__name__}.{module.name}").add_parser(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit code."""
    _tolerate_any_terminal()
    try:
        code = _run(argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _stop("interrupted.", INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        return PIPE_CLOSED
    except Exception as error:
        return _explain(error)
    return code


def _run(argv: Sequence[str] | None) -> int:
    try:
        args = _parse(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    return args.run(args)


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """Unknown options are an error, unless the subcommand hands them on as `passed_on`."""
    parser = build_parser()
    args, unknown = parser.parse_known_args(argv)
    if unknown and not ("passed_on" in args and all(word.startswith("-") for word in unknown)):
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    args.passed_on = unknown
    return args


def _explain(error: Exception) -> int:
    from kernelviz.inputs import InputError

    if isinstance(error, InputError):
        return _stop(str(error), BAD_INPUT)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return _stop(f"{place}{error.strerror or error}.", BAD_INPUT)
    if isinstance(error, MemoryError):
        return _stop("this needs more memory than the machine has free.", BAD_INPUT)
    traceback.print_exception(error)
    return CRASHED


def _stop(message: str, code: int) -> int:
    print(f"kernelviz: {message}", file=sys.stderr)
    return code


def _tolerate_any_terminal() -> None:
    """Where the terminal's encoding has no σ, print "sigma" instead of crashing."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELL)
