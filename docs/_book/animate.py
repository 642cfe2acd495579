"""Film the README's animation in JupyterLab: `python -m docs._book.animate`."""

import io
from pathlib import Path

from PIL import Image

from benchmarks.lab import running_lab

SET = "(slider, value) => slider.noUiSlider.set(value)"
M, GAP = 0, 2  # the sliders' places
DRAG = [(17, -2)] * 6 + [(-17, 2)] * 6  # pixels for each frame: towards the other cluster, and back
MOVES = [
    *((M, m) for m in (35, 12, 35, 100, 240)),
    *((GAP, gap) for gap in (0.48, 0.35, 0.2, 0.08, 0.01, 0.35)),
]

with running_lab() as lab:
    lab.create("import kernelviz as kv\nkv.explorers.theorem4.matrices()")
    explorer = lab.run(0).locator(".kernelviz")
    explorer.locator(".kernelviz-picture").wait_for()
    shots = [explorer.screenshot()]
    ring = explorer.locator(".kernelviz-handle[aria-label*=cluster]").first.bounding_box()
    x, y = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    for right, down in DRAG:
        lab.page.mouse.move(x := x + right, y := y + down)
        lab.settle()
        shots.append(explorer.screenshot())
    lab.page.mouse.up()
    for slider, value in MOVES:
        explorer.locator(".noUi-target").nth(slider).evaluate(SET, value)
        lab.settle()
        shots.append(explorer.screenshot())

first, *rest = (Image.open(io.BytesIO(shot)).convert("RGB") for shot in shots)
durations = [1500] + [300] * len(DRAG) + [700] * len(MOVES)
path = Path(__file__).parents[1] / "explorer.gif"
first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
