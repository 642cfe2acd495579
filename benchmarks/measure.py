"""Timing, peak memory and tables, for the benchmarks that need no browser."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from statistics import median


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """The median time of each, after one run that is not counted.

    BLAS threads spin for a moment after one side's work, and would slow the other's. So the sides
    do not take turns, and each starts after a pause.
    """
    times = []
    for work in works:
        time.sleep(0.5)
        times.append(median([seconds(work) for _ in range(repeats + 1)][1:]))
    return times


def in_new_process(command: Sequence[str]) -> tuple[str, float, float]:
    """A command's output, wall-clock seconds and peak resident megabytes (on Linux)."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return output, time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def duration(time: float) -> str:
    return f"{time:.3g} s" if time >= 1 else f"{1000 * time:.3g} ms"


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def versus(ours: float, baseline: float) -> list[str]:
    """Both times and their ratio, as three cells."""
    ratio = baseline / ours
    return [duration(ours), duration(baseline), f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.1f}×"]
