"""A throwaway JupyterLab on loopback, open in Chromium. The browser tests use it too."""

import json
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import Locator, Page, expect, sync_playwright

from benchmarks.environment import activated
from benchmarks.line import Line, running_line

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 180  # seconds, for any one step
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}
PANEL = "jupyterapp.shell.currentWidget"
PICTURE = "svg.kernelviz-picture"


def explorers_named(names: list[str]) -> list[str]:
    """The explorers with these names, or of these lessons; all of them if none is given."""
    import kernelviz as kv

    known = kv.explorers.catalogue()
    found = [n for n in known if not names or n in names or n.partition(".")[0] in names]
    if not found:
        raise SystemExit(f"The explorers are {', '.join(known)}.")
    return found


class Lab:
    """One browser tab, with one notebook open at a time. `folder` is the server's root.

    It reaches the server through `line`, which has no delay until `line.slow` is set.
    """

    def __init__(self, page: Page, folder: Path, line: Line) -> None:
        self.page, self.folder, self.line = page, folder, line
        self.errors: list[str] = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def command(self, name: str, **arguments: object) -> None:
        run = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(run, [name, arguments])

    def create(self, *sources: str) -> str:
        """Open a new notebook with these code cells, and return its name."""
        name = f"{secrets.token_hex(4)}.ipynb"
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        self.open(name)
        return name

    def open(self, name: str) -> None:
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(f"name => {PANEL}?.context?.path === name", arg=name)
        self.wait_for_kernel()

    def close(self) -> None:
        """Close the notebook without saving it, and end its kernel."""
        self.page.evaluate(f"""async () => {{
            const panel = {PANEL};
            await panel?.sessionContext?.shutdown();
            panel?.dispose();
        }}""")

    def wait_for_kernel(self) -> None:
        self.page.wait_for_function(f"{PANEL}.sessionContext.session?.kernel?.status === 'idle'")

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")
        self.wait_for_kernel()

    def start(self, index: int, source: str | None = None) -> None:
        """Set one cell running, with new code if there is any."""
        self.page.evaluate(
            f"""([index, source]) => {{
                const notebook = {PANEL}.content;
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                if (source !== null) notebook.activeCell.model.sharedModel.setSource(source);
                window.running = jupyterapp.commands.execute("notebook:run-cell");
            }}""",
            [index, source],
        )

    def run(self, index: int, source: str | None = None) -> Locator:
        """Run one cell to its end, and return its output."""
        self.start(index, source)
        self.page.evaluate("async () => { await running }")
        self.wait_for_kernel()
        return self.output(index)

    def explorer(self, name: str) -> Locator:
        """Open an explorer of the catalogue in the first cell, as `ex`, and return its box."""
        output = self.run(0, f"import kernelviz as kv\nex = kv.explorers.{name}()\nex")
        output.locator(f"{PICTURE}, [data-mime-type$='stderr']").first.wait_for()
        if not output.locator(PICTURE).count():
            raise RuntimeError(output.inner_text())
        return output.locator(".kernelviz")

    def theme(self, name: str) -> None:
        """Change to "Dark" or "Light"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_selector(f"[data-jp-theme-name$={name}]", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def settle(self) -> None:
        """Wait until no explorer is waiting for a picture."""
        self.page.evaluate("new Promise(r => requestAnimationFrame(() => setTimeout(r, 50)))")
        expect(self.page.locator(".kernelviz-screen[aria-busy=true]")).to_have_count(0)

    def output(self, index: int) -> Locator:
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-Cell-outputArea")


@contextmanager
def _server(home: Path, root: Path) -> Iterator[tuple[int, str]]:
    """Start JupyterLab with settings of its own, and give its port and its token."""
    for name, settings in SETTINGS.items():
        path = home / "settings" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    token = secrets.token_hex()
    environment = activated() | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with (home / "log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        process = subprocess.Popen(command, cwd=root, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE
        while not list(home.glob("runtime/jpserver-*-open.html")):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
            time.sleep(0.1)
        port = json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())["port"]
        yield port, token
    finally:
        process.terminate()
        process.wait()


@contextmanager
def running_lab(width: int = 1280, height: int = 720) -> Iterator[Lab]:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        root = Path(name, "notebooks")
        root.mkdir()
        with (
            _server(Path(name), root) as (port, token),
            running_line(port) as line,
            playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET) as browser,
        ):
            page = browser.new_page(viewport={"width": width, "height": height})
            page.set_default_timeout(1000 * PATIENCE)
            expect.set_options(timeout=1000 * PATIENCE / 3)
            page.goto(f"http://127.0.0.1:{line.port}/lab?token={token}")
            page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
            page.evaluate("jupyterapp.shell.collapseLeft()")
            yield Lab(page, root, line)
