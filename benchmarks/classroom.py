"""A class on one JupyterHub: memory and response for a lesson, beside a bare `interact`.

Usage: python -m benchmarks.classroom [--students 30] [--seconds 10]. Linux only; docs/classroom.md
lists what to install, and explains the columns.
"""

import argparse
import importlib.util
import json
import random
import shutil
import sys
import time
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
import numpy as np

from benchmarks.hub import Student, running_hub
from kernelviz import course

LESSON = course.LESSONS / "09-theorem-4-eigengap.ipynb"
BASELINE = Path(__file__).with_name("baseline_labelled.py")
EXPLORER = "theorem4.matrices("  # the heaviest of the lesson's
AHEAD = (1, -1, 2)  # as in browser/live.js
KEYS = 5  # presses of one arrow key, after each jump
PAUSES = {"flat out": 0.0, "2 s apart": 2.0}  # mean seconds from a picture to the next move
PRINT_THREADS = """import numpy, threadpoolctl
print(max(pool["num_threads"] for pool in threadpoolctl.threadpool_info()), end="")"""


def blas_threads(student: Student) -> str:
    student.start_kernel()
    answers = student.run(PRINT_THREADS)
    student.stop_kernel()
    return "".join(a["content"]["text"] for a in answers if a["content"].get("name") == "stdout")


class Reader:
    """A browser's part in moving the first slider of one cell: a jump, then a few arrow keys."""

    def __init__(self, student: Student, cells: list[str], explorer: str) -> None:
        answers = {cell: student.run(cell) for cell in cells}
        widgets: dict[str, dict] = {}
        for content in (answer["content"] for answer in answers[explorer]):
            if "comm_id" in content:
                state = widgets.setdefault(content["comm_id"], {"id": content["comm_id"]})
                state.update(content["data"].get("state", {}))
        self.student, self.rng = student, random.Random(student.name)
        self.slider = next(w for w in widgets.values() if w.get("_model_name") == "IntSliderModel")
        self.screen = next((w["id"] for w in widgets.values() if "sliders" in w), None)
        self.stops = range(self.slider["min"], self.slider["max"] + 1)
        self.value, self.direction, self.moves = self.slider["value"], 1, 0
        self.fetched = {self.value}
        if self.screen:
            self.at = self._tell({"hello": -1})["at"]

    def drag(self, until: float, pause: float) -> list[float]:
        """The seconds from each move to its picture. Between moves, it fetches ahead."""
        responses, due = [], time.monotonic() + self.rng.uniform(0, 2 * pause)
        while due < until:
            time.sleep(max(0, due - time.monotonic()))
            responses.append(self._move() - due)
            due = time.monotonic() + self.rng.uniform(0, 2 * pause)
            for step in AHEAD if self.screen else ():  # the first goes before any move can come
                if self._fetch(self.value + step * self.direction) and time.monotonic() > due:
                    break
        return responses

    def _move(self) -> float:
        """Make the next move, and return the time at which its picture was there."""
        if self.moves % (KEYS + 1) and self.value + self.direction in self.stops:
            self.value += self.direction
        else:
            value = self.rng.choice([stop for stop in self.stops if stop != self.value])
            self.value, self.direction = value, 1 if value > self.value else -1
            self.fetched = set()  # so that a long run does not end with every stop at hand
        self.moves += 1
        if self.screen:
            self._fetch(self.value)
        shown = time.monotonic()
        update = {"method": "update", "state": {"value": self.value}, "buffer_paths": []}
        answers = self.student.ask("comm_msg", {"comm_id": self.slider["id"], "data": update})
        if not self.screen and not any("image/png" in str(a["content"]) for a in answers):
            raise RuntimeError(f"{self.student.name} got no picture at {self.value}")
        return shown if self.screen else time.monotonic()

    def _fetch(self, m: int) -> bool:
        if m in self.fetched or m not in self.stops:
            return False
        scene = self._tell({"ask": self.moves, "at": self.at | {"m": m}})["scene"]
        if f"m = {m} " not in scene["alt"]:
            raise RuntimeError(f"{self.student.name} got no picture at {m}: {scene['error']}")
        self.fetched.add(m)
        return True

    def _tell(self, content: dict) -> dict:
        message = {"comm_id": self.screen, "data": {"method": "custom", "content": content}}
        (answer,) = (a for a in self.student.ask("comm_msg", message) if a.get("buffers"))
        return json.loads(zlib.decompress(answer["buffers"][0]))


def megabytes(student: Student) -> tuple[float, float]:
    """Server plus kernel: with shared pages divided among their users (PSS), and in full (RSS)."""
    memory = [process.memory_full_info() for process in student.processes()]
    return sum(m.pss for m in memory) / 1e6, sum(m.rss for m in memory) / 1e6


def measure(title: str, students: list[Student], cells: list[str], explorer: str, seconds: float):
    """Print one workload's rows, and return its moves a second when flat out."""
    rates = []
    for student in students:  # in turn: kernels that start together can choose the same port
        student.start_kernel()
        student.run("pass")
    with ThreadPoolExecutor(len(students)) as pool:
        readers = list(pool.map(partial(Reader, cells=cells, explorer=explorer), students))
        for pace, pause in PAUSES.items():
            start = time.monotonic()
            each = pool.map(partial(Reader.drag, until=start + seconds, pause=pause), readers)
            responses = np.concatenate(list(each))
            rates.append(len(responses) / (time.monotonic() - start))
            median, p95 = 1000 * np.percentile(responses, [50, 95])
            pss, rss = np.mean([megabytes(student) for student in students], axis=0)
            print(
                f"{title:<11}{pace:<10}{len(responses):6}{rates[-1]:9.1f}"
                f"{median:11.0f}{p95:9.0f}{pss:8.0f}{rss:8.0f}",
                flush=True,
            )
        list(pool.map(Student.stop_kernel, students))
    return rates[0]


def compare(count: int, seconds: float) -> None:
    lesson = nbformat.read(LESSON, as_version=4)
    cells = [cell.source for cell in lesson.cells if cell.cell_type == "code"]
    explorer = next(cell for cell in cells if EXPLORER in cell)
    baseline = BASELINE.read_text(encoding="utf-8")
    print(f"{count} students on one hub, dragging for {seconds:g} s at each pace")
    print(f"{'':21} moves  moves/s  median ms   p95 ms  PSS MB  RSS MB", flush=True)
    with running_hub() as hub:
        with ThreadPoolExecutor(4) as pool:
            students = list(pool.map(partial(Student, hub), (f"student{i}" for i in range(count))))
        theirs = measure("interact", students, [baseline], baseline, seconds)
        ours = measure("lesson 09", students, cells, explorer, seconds)
        print(f"BLAS threads in a student's kernel: {blas_threads(students[0])}")
    print(f"Throughput, flat out: {ours / theirs:.1f} times that of interact")


def main(argv: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30, help="from 1 to 100")
    parser.add_argument("--seconds", type=float, default=10, help="at each pace, from 5 to 300")
    args = parser.parse_args(argv)
    if not (1 <= args.students <= 100 and 5 <= args.seconds <= 300):
        parser.error("--students must be from 1 to 100, and --seconds from 5 to 300")
    has_hub = importlib.util.find_spec("jupyterhub") and shutil.which("configurable-http-proxy")
    if has_hub and sys.platform == "linux":
        compare(args.students, args.seconds)
    else:
        print("Not measured: this needs Linux and JupyterHub; see docs/classroom.md.")


if __name__ == "__main__":
    main(sys.argv[1:])
