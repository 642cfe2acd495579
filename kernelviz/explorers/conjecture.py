"""Test a conjecture: move a counterexample's points until the claim holds again."""

from functools import lru_cache
from typing import Any

import numpy as np

import kernelviz as kv
from kernelviz.counterexamples import Found
from kernelviz.explorers.machinery.controls import Choice, LogSlider, Slider
from kernelviz.explorers.machinery.core import Explorer, explorer
from kernelviz.figures import conjecture as figures
from kernelviz.inputs import Array, InputError, Rows

STOPS = 49  # places at which the curves are computed
MARGIN = 3.0  # how far a point may go beyond the others, in units of σ


@explorer
def mend(found: Found | None = None) -> Explorer:
    """The case that `kv.search` found, by default for `lemma3.delta.printed`, with the excess
    of its claim as some of the points slide along the first axis."""
    case = _with_points(found)
    assert case.X is not None and case.sigma is not None and case.landmarks is not None
    points, width = case.X, case.sigma
    groups, home = _groups(points, case.landmarks), points[:, 0]
    window = home.min() - MARGIN * width, home.max() + MARGIN * width
    places = np.linspace(*window, STOPS)

    def start(moving: str) -> float:
        return float(home[groups[moving][0]])

    def placed(moving: str, place: float) -> Array:
        X = points.copy()
        X[groups[moving], 0] = place
        return X

    @lru_cache(maxsize=8)
    def along(moving: str, sigma: float) -> list[Any]:
        return [case.at(placed(moving, place), sigma) for place in places]

    opening = along(next(iter(groups)), width)
    reach = max(
        (abs(m.excess) for m in opening if m and m.error < abs(m.excess) < np.inf), default=1
    )

    def compute(moving: str, shift: float, sigma: float) -> dict[str, Any]:
        place = start(moving) + shift
        X = placed(moving, place)
        here = {"X": X, "rows": groups[moving], "place": place, "balance": case.at(X, sigma)}
        return here | {
            "found": case,
            "reach": reach,
            "places": places,
            "balances": along(moving, sigma),
        }

    controls = {
        "moving": Choice("Move", list(groups)),
        "shift": Slider(
            "by",
            lambda v: window[0] - start(v.moving),
            lambda v: window[1] - start(v.moving),
            0.0,
            step=0.05,
        ),
        "sigma": LogSlider("σ", width / 10, width * 10, width, step=0.05),
    }
    halfway = round(float(home.min() - home.max()) / 2, 1)
    presets = {"Halfway in": {"shift": halfway}, "Wide kernel": {"sigma": 3 * width}}
    return Explorer(figures.mend, compute, controls, presets)


def _with_points(found: Any) -> Found:
    if found is None:
        return kv.search("lemma3.delta.printed", trials=400, max_points=4, progress=False)
    if not isinstance(found, Found) or found.X is None:
        raise InputError("mend takes what kv.search returned, and that must hold a case.")
    return found


def _groups(X: Array, landmarks: Rows) -> dict[str, list[int]]:
    """The rows that can move, by name, from the right: each stack, and one of each kind in it."""
    groups = {}
    for site in np.unique(X, axis=0)[::-1]:
        rows = np.flatnonzero((site == X).all(axis=1)).tolist()
        where = ", ".join(f"{x:g}" for x in site)
        groups[f"the {'point' if len(rows) == 1 else f'{len(rows)} points'} at {where}"] = rows
        for row in rows if len(rows) > 1 else []:
            kind = "landmark" if row in landmarks else "non-landmark"
            groups.setdefault(f"one {kind} at {where}", [row])
    return groups
