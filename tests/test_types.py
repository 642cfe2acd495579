"""The public names have their types, so that mypy catches a wrong call in a user's script."""

import re
import subprocess
import sys

import pytest

import kernelviz as kv
from tests import ROOT

SCRIPT = """
import kernelviz as kv

sample = kv.Sample([0.0, 1.0], kv.Gaussian(sigma=1.0))
approx = sample.nystrom(m=2, r=1)
gap: float = kv.explorers.theorem4.matrices().state.approx.gap
kv.Gaussian(2.0)  # wrong
kv.check(4, approx)  # wrong
kv.verify(approx).no_such_thing  # wrong
kv.no_such_name  # wrong
kv.explorers.theorem4.matrices().state.approx.no_such_thing  # wrong
kv.exercises.theorem4.bound.chekc  # wrong
kv.search("lemma3", seconds="ten")  # wrong
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    script = tmp_path_factory.mktemp("user") / "script.py"
    script.write_text(SCRIPT + "".join(f"reveal_type(kv.{name})\n" for name in kv.__all__))
    command = [sys.executable, "-m", "mypy", script]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout


def test_mypy_finds_the_wrong_lines_and_no_others(report):
    wrong = {k for k, line in enumerate(SCRIPT.splitlines(), 1) if line.endswith("# wrong")}
    assert {int(k) for k in re.findall(r"script.py:(\d+): error", report)} == wrong


def test_no_public_name_is_any(report):
    types = re.findall(r'Revealed type is "(.*)"', report)
    assert len(types) == len(kv.__all__) and "Any" not in types


def test_the_package_says_that_it_is_typed():
    assert (ROOT / "kernelviz" / "py.typed").exists()
