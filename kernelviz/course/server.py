"""What the course asks of a Jupyter server. Installing kernelviz turns it on, by server.json."""

import atexit
import os
import shutil
import tempfile
from typing import Any

from kernelviz.course import stills

THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def keep_pictures(model: dict[str, Any], **_: Any) -> None:
    """Before a save, turn each explorer into the picture that it shows."""
    if model["type"] == "notebook":
        stills.settle(model["content"])


def share_the_cores() -> None:
    """Under JupyterHub or Binder, give kernels one BLAS thread, unless a limit is already set.

    BLAS starts a thread for every core of the host, and those of thirty students would spend
    their time waiting for each other.
    """
    if "JUPYTERHUB_USER" in os.environ and not any(name in os.environ for name in THREAD_LIMITS):
        os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))


def without_delay(connection: Any) -> type:
    """A kernel connection of this class that sends each message at once.

    By default TCP holds a small message until the one before is acknowledged, often for 40 ms, and
    a picture's patch is a small message that follows the kernel's "busy".
    """

    class Prompt(connection):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    return Prompt


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_pictures)
    os.environ[stills.FOLDER] = tempfile.mkdtemp(prefix="kernelviz-")
    atexit.register(shutil.rmtree, os.environ[stills.FOLDER], ignore_errors=True)
    share_the_cores()
    settings, name = server.web_app.settings, "kernel_websocket_connection_class"
    settings[name] = without_delay(settings[name])
