"""Run lessons in place, ready to commit: `python -m kernelviz.course.refresh [NOTEBOOK ...]`."""

import argparse
import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from kernelviz.course.cells import WIDGET_VIEW, Notebook
from kernelviz.inputs import InputError
from kernelviz.saving import save

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    """Run a notebook and save it. If a cell raises or writes to stderr, save nothing."""
    nb = nbformat.read(path, as_version=4)
    client = NotebookClient(nb, kernel_name="python3", record_timing=False, coalesce_streams=True)
    client.execute(cwd=path.parent, env=os.environ | {"KERNELVIZ_NO_PROGRESS": "1"})
    _refuse_stderr(nb)
    _forget_this_machine(nb)
    save(path, f"{nbformat.writes(nb)}\n".encode())


def _refuse_stderr(nb: Notebook) -> None:
    for cell in nb["cells"]:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise InputError(
                    f"This cell wrote to stderr:\n{cell['source']}\n\n{output['text']}"
                )


def _forget_this_machine(nb: Notebook) -> None:
    """A widget's view outlives its kernel only as "model not found", so keep only its picture."""
    nb["metadata"] = nbformat.from_dict(METADATA)
    for cell in nb["cells"]:
        cell["metadata"].pop("execution", None)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)


def main(arguments: list[str] | None = None) -> int:
    """Refresh each notebook; the exit status is 1 if any was left as it was."""
    parser = argparse.ArgumentParser(prog="python -m kernelviz.course.refresh")
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: notebooks/*.ipynb")
    paths = parser.parse_args(arguments).notebooks or sorted(Path("notebooks").glob("*.ipynb"))
    if not paths:
        parser.error("there are no notebooks in notebooks/; name one, or run from the checkout")
    status = 0
    for path in paths:
        try:
            refresh(path)
            print(f"{path}: refreshed")
        except (CellExecutionError, OSError, ValueError) as error:
            print(f"{path}: left unchanged. {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
