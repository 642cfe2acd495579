"""From a slider's move to new pixels, for every explorer, beside a bare `interact`.

Usage: python -m benchmarks.sliders [NAME ...] [--projector] [--no-browser]
"""

import argparse
import io
import runpy
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from unittest import mock

import kernelviz as kv

BASELINES = [Path(__file__).with_name(f"{name}.py") for name in ("baseline", "baseline_labelled")]
MOVE = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
MOVES, BASELINE_MOVES = 21, 9

Row = tuple[str, str, list[float], list[float]]  # explorer, slider, its times, each baseline's time


def in_browser(names: list[str], projector: bool) -> Iterator[Row]:
    """Wall-clock time in JupyterLab. The baselines are timed anew before each explorer."""
    from benchmarks.lab import running_lab

    with running_lab() as lab:
        setup = f"import kernelviz as kv\nkv.projector({projector})"
        lab.create(setup, "")
        lab.run_all()
        for name in names:
            baseline = []
            for path in BASELINES:
                output = lab.run(1, path.read_text(encoding="utf-8"))
                output.locator("img").wait_for()
                baseline.append(median(output.evaluate(MOVE, [0, BASELINE_MOVES])))
            output = lab.run(1, f"ex = kv.explorers.{name}(); ex")
            output.locator(".kernelviz img").wait_for()
            for index, label in enumerate(
                output.locator(".widget-hslider label").all_inner_texts()
            ):
                yield name, label, output.evaluate(MOVE, [index, MOVES]), baseline
                output.get_by_role("button", name="Reset").click()
                lab.page.wait_for_timeout(300)
                lab.wait_for_kernel()


def _cpu_ms(work: Callable[..., object], *args: object) -> float:
    start = time.process_time()
    work(*args)
    return 1000 * (time.process_time() - start)


def _baseline_ms(path: Path) -> float:
    """The baseline's cell, with figures turned into PNG as a notebook does it."""
    import matplotlib.pyplot as plt

    def show() -> None:
        plt.savefig(io.BytesIO(), format="png", bbox_inches="tight")
        plt.close()

    plt.switch_backend("agg")
    with (
        mock.patch("ipywidgets.interact", lambda **_: lambda f: f),
        mock.patch.object(plt, "show", show),
    ):
        draw = runpy.run_path(str(path))["three_panels"]
        return median(_cpu_ms(draw, m) for m in range(5))


def in_process(names: list[str], projector: bool) -> Iterator[Row]:
    """CPU time from a value to the widget's new HTML, which a busy machine hardly changes."""
    from kernelviz.explorers.machinery.view import View

    kv.projector(projector)
    baseline = [_baseline_ms(path) for path in BASELINES]
    for name in names:
        explorer = kv.explorers.catalogue()[name]()
        view = View(explorer)
        for slider in explorer.sliders:
            values = [v for v in explorer.positions(slider, MOVES) if v != explorer.values[slider]]
            times = [_cpu_ms(explorer.move, slider, value) for value in values]
            yield name, explorer.controls[slider].label, times, baseline
            explorer.reset()
        view.close()


def print_table(rows: Iterator[Row]) -> None:
    print("| explorer | slider | median ms | slowest ms | plain baseline | labelled baseline |")
    print("|---|---|--:|--:|--:|--:|")
    for name, label, times, baseline in rows:
        if not times:
            print(f"| {name} | {label} | no new picture | | | |")
            continue
        ours = median(times)
        ratios = " | ".join(f"{theirs / ours:.1f}× ({theirs:.0f} ms)" for theirs in baseline)
        cells = f"{ours:.0f} | {max(times):.0f} | {ratios}"
        print(f"| {name} | {label} | {cells} |", flush=True)


def main(argv: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sliders", description=__doc__)
    parser.add_argument("names", nargs="*", help="how explorers' names begin, such as theorem4")
    parser.add_argument("--projector", action="store_true", help="with kv.projector() on")
    parser.add_argument("--no-browser", action="store_true", help="CPU time in Python alone")
    args = parser.parse_args(argv)
    known = kv.explorers.catalogue()
    names = [name for name in known if name.startswith(tuple(args.names) or "")]
    if not names:
        parser.error(f"no explorer's name begins so; they are {', '.join(known)}")
    if args.no_browser:
        print(
            "CPU time in Python. A browser adds its own to both sides, which lowers the ratios.\n"
        )
        print_table(in_process(names, args.projector))
        return
    from benchmarks.lab import CHROMIUM

    if CHROMIUM:
        print_table(in_browser(names, args.projector))
    else:
        print("Not measured: this needs Chromium on the path. Try --no-browser.")


if __name__ == "__main__":
    main(sys.argv[1:])
