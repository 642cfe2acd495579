"""The tests mirror the package; those in `browser` drive it in Chromium."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[1]
REFERENCE = json.loads((ROOT / "tests" / "reference-cases.json").read_text("utf-8"))
