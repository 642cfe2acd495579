"""The tests mirror the package; those in `browser` drive it in Chromium."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
REFERENCE = json.loads((ROOT / "tests" / "reference-cases.json").read_text("utf-8"))

#: A warning fails the test, unless it says that SciPy's own code calls something deprecated.
warnings_are_errors = pytest.mark.filterwarnings("error", r"ignore::DeprecationWarning:scipy\.")
