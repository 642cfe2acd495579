"""Explorers as JupyterLab shows them on a 1280×800 laptop, as files in build/looks.

Usage: python -m benchmarks.look NAME ... [--presets] [--dark] [--projector]
A name is an explorer's, such as theorem4.matrices, or a lesson's, such as theorem4.
"""

import argparse
from pathlib import Path

from benchmarks.lab import explorers_named, running_lab

FOLDER = Path("build/looks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+")
    for flag in ("--presets", "--dark", "--projector"):
        parser.add_argument(flag, action="store_true")
    args = parser.parse_args()
    with running_lab(height=800) as lab:
        if args.dark:
            lab.theme("Dark")
        lab.create("", "")
        lab.run(1, f"import kernelviz as kv\nkv.projector({args.projector})")
        for name in explorers_named(args.names):
            box = lab.explorer(name)
            presets = box.locator(".kernelviz-presets button:not(:has(i))").all_inner_texts()
            for preset in ["", *(presets if args.presets else [])]:
                if preset:
                    lab.run(1, f"ex.preset({preset!r})")
                    lab.settle()
                path = FOLDER / f"{name} {preset}".strip().replace(" ", "-").replace("/", "-")
                box.screenshot(path=f"{path}.png")
                print(f"{path}.png")


if __name__ == "__main__":
    main()
