"""Real JupyterLab, in Chromium. Without Chromium these tests are skipped, unless CI=true."""

import os

import pytest

from benchmarks.lab import CHROMIUM, running_lab


@pytest.fixture(scope="session", autouse=True)
def chromium():
    if not CHROMIUM and os.environ.get("CI") != "true":
        pytest.skip("Chromium is not installed")


@pytest.fixture(scope="package")
def server():
    """One server and one browser for all the tests. `server.page.context.browser` opens more."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONHASHSEED", "0")  # a set then gives a slider's value before its limits
        with running_lab(height=900) as lab:
            yield lab


@pytest.fixture
def lab(server):
    """The tab, with no notebook open. What a test opens is closed after it."""
    server.errors.clear()
    size = server.page.viewport_size
    yield server
    server.line.slow = False
    server.close()
    server.page.set_viewport_size(size)
