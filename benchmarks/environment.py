"""The environment for programs that a benchmark starts."""

import os
import sys
from pathlib import Path


def activated() -> dict[str, str]:
    """Ours, with this Python's programs first on the path, as if its environment were activated."""
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
