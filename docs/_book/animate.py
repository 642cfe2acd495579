"""Film the README's animation in JupyterLab: `python -m docs._book.animate`."""

import io
from pathlib import Path

from PIL import Image

from benchmarks.lab import running_lab

SET = "(slider, value) => slider.noUiSlider.set(value)"
M, R, GAP = range(3)
MOVES = [
    *((M, m) for m in (35, 12, 35, 100, 240)),
    *((GAP, gap) for gap in (0.48, 0.35, 0.2, 0.08, 0.01, 0.22)),
    *((R, r) for r in (3, 4)),
]

with running_lab() as lab:
    lab.create("import kernelviz as kv\nkv.explorers.theorem4.matrices()")
    explorer = lab.run(0).locator(".kernelviz")
    explorer.locator(".kernelviz-picture").wait_for()
    shots = [explorer.screenshot()]
    for slider, value in MOVES:
        explorer.locator(".noUi-target").nth(slider).evaluate(SET, value)
        lab.page.wait_for_timeout(700)
        lab.wait_for_kernel()
        shots.append(explorer.screenshot())

first, *rest = (Image.open(io.BytesIO(shot)).convert("RGB") for shot in shots)
durations = [1500] + [700] * len(rest)
path = Path(__file__).parents[1] / "explorer.gif"
first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
