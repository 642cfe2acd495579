"""`kernelviz verify`: check every step of the proofs on a user's file."""

import argparse
import json
from pathlib import Path

KERNELS = ("gaussian", "laplacian", "matern", "precomputed")
METHODS = ("uniform", "rpcholesky", "leverage", "kmeans")
LOSSES = ("logistic", "hinge", "huber", "squared")
SPELLED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "verify",
        help="check every step of the proofs on your own data",
        description="Check every step of the proofs on FILE. No option is needed: the output says "
        "what was read, and which σ, m and r were chosen.",
        epilog="Exit code: 0; 1 if a claim fails (.printed ones aside); 2 for bad input.",
    )
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, .xlsx, .npy, LIBSVM or ARFF")
    _reading_options(parser.add_argument_group("reading the file"))
    _approximation_options(parser.add_argument_group("the approximation"))
    _learning_options(parser.add_argument_group("learning, with --label"))
    _output_options(parser.add_argument_group("output"))
    parser.set_defaults(run=run)


def _reading_options(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add(
        "--label",
        metavar="COLUMN",
        nargs="?",
        const="-1",
        help="the label's name, or position from 0; alone, the last column or LIBSVM's labels",
    )
    add("--ignore", metavar="COLUMN", action="append", default=[], help="leave out; repeatable")
    add(
        "--standardize",
        "--standardise",
        action="store_true",
        help="give each feature mean 0 and standard deviation 1",
    )
    add("--header", choices=("yes", "no"), help="whether a table has a line of names")
    add(
        "--sep",
        type=lambda text: SPELLED_SEPARATORS.get(text, text),
        help="a table's separator: , ; | tab or space",
    )
    add("--decimal", choices=(".", ","), metavar="MARK", help="a table's decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="if not UTF-8, UTF-16 or Windows-1252; such as gbk")
    add(
        "--missing",
        choices=("drop", "refuse"),
        help="what to do with incomplete rows (default: drop them, if they are at most a fifth)",
    )


def _approximation_options(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add(
        "--kernel",
        type=str.lower,
        choices=KERNELS,
        default="gaussian",
        help="with precomputed, FILE is the matrix K (default: gaussian)",
    )
    add("--sigma", metavar="S", type=float, help="the width σ (default: the median distance)")
    add("--nu", type=float, help="the Matérn kernel's smoothness (default: 1.5)")
    add("--r", type=int, help="the rank (default: at the largest eigengap)")
    add("--m", type=int, help="the number of landmarks (default: half the rows, at most 200)")
    add("--method", type=str.lower, choices=METHODS, help="of choosing them (default: uniform)")
    add("--landmarks", metavar="0,3,5", type=_rows, help="or their rows of data in FILE, from 0")
    add("--seed", metavar="K", type=int, default=0, help="for every random draw (default: 0)")


def _learning_options(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add(
        "--loss",
        type=str.lower,
        choices=LOSSES,
        help="(default: logistic for classes, huber for a quantity)",
    )
    add("--lam", metavar="L", type=float, help="the regulariser λ (default: 0.1)")
    add("--positive", metavar="CLASS", help="set against the rest (default: the commonest)")


def _output_options(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add(
        "--fourier",
        action="store_true",
        help="also measure m random Fourier features (the default up to 2,000 rows)",
    )
    add("--orthogonal", action="store_true", help="also measure m orthogonal Fourier features")
    add(
        "--error",
        metavar="E",
        type=_share,
        help="measure which method and m bring the error to this share of ‖K‖₂, such as 1%%",
    )
    add("--brief", action="store_true", help="list the results without the steps of their proofs")
    add("--json", action="store_true", help="print one JSON object and nothing else")
    add("--report", metavar="OUT.html", type=Path, help="also write one self-contained page")


def _rows(text: str) -> list[int]:
    try:
        return [int(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"give row numbers such as 0,3,5; got {text!r}") from None


def _share(text: str) -> float:
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"give a share such as 0.01 or 1%; got {text!r}") from None


def run(args: argparse.Namespace) -> int:
    from kernelviz.cli import _summary
    from kernelviz.cli._destination import require_free
    from kernelviz.cli._study import Study
    from kernelviz.saving import save

    if args.report:
        args.report = args.report.expanduser()
        require_free(args.report)
    study = Study(args)
    if args.json:
        print(json.dumps(_summary.as_json(study), indent=2, allow_nan=False))
    else:
        print(_summary.opening(study), end="\n\n", flush=True)
        print(_summary.ledger(study, args.brief), _summary.closing(study), sep="\n\n")
    if args.report:
        from kernelviz.cli._report import page

        content = page(study).encode(errors="replace")
        require_free(args.report)  # again, since the work may have taken minutes
        save(args.report, content)
        if not args.json:
            print(f"\nThe report is in {args.report}")
    return 1 if study.ledger.failed else 0
