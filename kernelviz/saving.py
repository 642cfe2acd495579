"""Write a file whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path


def save(path: Path, content: bytes) -> None:
    """Write beside the file and rename, so that a full disk or Ctrl-C leaves what was there.

    A link is followed, and a file that is replaced keeps its permissions.
    """
    target = path.resolve()
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)
