"""Finding the problems: ours by their lesson, and a lecturer's in her own file."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from kernelviz.homework.setting import Problem, Written

#: The module in `problems/` of each lesson from 1 on.
MODULES = dict(
    enumerate(
        [
            *["proposition1", "proposition2", "lemma1", "theorem2", "lemma2", "theorem3"],
            *["lemma4", "lemma3", "theorem4", "chain", "contest", "own_data", "conjecture"],
            *["no_gap", "fourier_cost"],
        ],
        start=1,
    )
)
OWN = "own_problems"  # the module beside the notebook that holds a lecturer's problems

Problems = dict[str, Problem | Written]  # by keys such as "lemma4.largest_tilt", in order


def of_module(module: str) -> Problems:
    """The problems of one lesson."""
    return _among(vars(import_module(f"kernelviz.homework.problems.{module}")), module)


def of_file(path: Path) -> Problems:
    """The problems that a lecturer's file defines."""
    names: dict[str, object] = {"__name__": OWN, "__file__": str(path)}
    exec(compile(path.read_bytes(), path, "exec"), names)
    return _among(names, OWN)


def _among(names: Mapping[str, object], module: str) -> Problems:
    return {f"{module}.{name}": p for name, p in names.items() if isinstance(p, Problem | Written)}
