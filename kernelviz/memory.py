"""How much more memory this process may take before it is stopped."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

ROOT = Path("/")
SPARED = 0.1  # the share of a limit that is left for work too small to ask about
#: For each version of cgroups: its controller, its limit's file, and its count of memory in use.
CGROUPS = {"": ("memory.max", "anon"), "memory": ("memory.limit_in_bytes", "total_rss")}


def room() -> tuple[float, int]:
    """The bytes that may still be taken, and the limit that leaves the fewest."""
    return min((max((1 - SPARED) * limit - used, 0), limit) for limit, used in _limits())


def _limits() -> Iterator[tuple[int, int]]:
    """Each limit in bytes, with how much of it is in use."""
    import psutil

    own = psutil.Process().memory_info()
    yield psutil.virtual_memory().total, own.rss
    if (promised := os.environ.get("MEM_LIMIT", "")).isdecimal() and int(promised):
        yield int(promised), own.rss  # JupyterHub and Binder set it
    if sys.platform == "linux":
        import resource

        for kind, used in (resource.RLIMIT_AS, own.vms), (resource.RLIMIT_DATA, own.data):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield limit, used
    with suppress(OSError):
        yield from _cgroup_limits()


def _cgroup_limits() -> Iterator[tuple[int, int]]:
    """Of our group and those above it. A group's use includes the server and the other kernels."""
    for line in (ROOT / "proc/self/cgroup").read_text().splitlines():
        _, controller, path = line.split(":", 2)
        if controller not in CGROUPS:
            continue
        (limit, in_use), group = CGROUPS[controller], Path(path.lstrip("/"))
        for name in group, *group.parents:
            folder = ROOT / "sys/fs/cgroup" / controller / name
            with suppress(OSError, ValueError, KeyError):  # not mounted here, or "max"
                counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield int((folder / limit).read_text()), int(counts[in_use])
