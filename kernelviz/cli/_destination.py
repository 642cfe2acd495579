"""Where a report may be written: under a new name, or over an earlier report."""

import os
import re
from pathlib import Path

from kernelviz.inputs import InputError

# How every report has begun, since 0.1.0.
_OPENING = re.compile(
    rb'<!DOCTYPE html>\s*<html lang="en"><head>(<meta [^>]*>\s*)+'
    rb"<title>The Nystr\xc3\xb6m proofs on "
)


def require_free(report: Path) -> None:
    if os.path.lexists(report) and not _is_report(report):
        raise InputError(
            f"--report would overwrite {report}, which is not an earlier report; give another name."
        )
    if report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report needs a file name that ends in .html; got {str(report)!r}.")
    folder = report.resolve().parent
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"--report needs a folder that exists and is writable: {report.parent}")
    if report.exists() and not os.access(report, os.W_OK):
        raise InputError(f"the earlier report {report} is read-only; give another name.")


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return bool(_OPENING.match(stream.read(1000)))
