"""Test a conjecture: move a counterexample's points until the claim holds again."""

from functools import lru_cache

import numpy as np

import kernelviz as kv
from kernelviz.counterexamples import Found
from kernelviz.counterexamples.loop.balance import Balance
from kernelviz.explorers import Choice, Explorer, LogSlider, Slider, explorer
from kernelviz.figures import conjecture as figures
from kernelviz.figures.style import number
from kernelviz.inputs import Array, InputError, Rows
from kernelviz.proofs.ledger.checks import Verdict

STOPS = 49  # places at which the curves are computed
MARGIN = 3.0  # how far a point may go beyond the others, in units of σ


@explorer
def mend(found: Found | None = None) -> Explorer[figures.Mend]:
    """The case that `kv.search` found, by default for `lemma3.delta.printed`, with the excess
    of its claim as some of the points slide along the first axis."""
    if found is None:
        found = kv.search("lemma3.delta.printed", trials=400, max_points=4, progress=False)
    if not isinstance(found, Found) or found.X is None:
        raise InputError("mend takes what kv.search returned, and that must hold a case.")
    assert found.sigma is not None and found.landmarks is not None
    points, width, landmarks = found.X, found.sigma, found.landmarks
    groups, low, high = _groups(points, landmarks), points.min(axis=0), points.max(axis=0)
    places = np.linspace(low[0] - MARGIN * width, high[0] + MARGIN * width, STOPS)

    def home(moving: str) -> Array:
        return points[groups[moving][0]]

    def placed(moving: str, place: float) -> Array:
        X = points.copy()
        X[groups[moving], 0] = place
        return X

    @lru_cache(maxsize=8)
    def along(moving: str, sigma: float) -> Array:
        """The excess at each place, and its error."""
        balances = (found.at(placed(moving, place), sigma) for place in places)
        return np.array([(b.excess, b.error) if b else (np.nan, 0) for b in balances]).T

    sizes, errors = abs(along(next(iter(groups)), width))
    reach = max(sizes[(errors < sizes) & (sizes < np.inf)], default=1)

    def compute(moving: str, shift: float, sigma: float) -> figures.Mend:
        X = placed(moving, round(home(moving)[0] + shift, 12))
        here, (excesses, errors) = found.at(X, sigma), along(moving, sigma)
        return figures.Mend(
            claim=found.claim,
            verdict=_verdict(here),
            sites=_sites(X, landmarks),
            moving=moving,
            home=home(moving),
            shift=shift,
            excess=here.excess if here else np.nan,
            places=places,
            excesses=excesses,
            beyond=excesses - errors,
            reach=reach,
            centre=(low + high) / 2,
        )

    controls = {
        "moving": Choice("Move", list(groups)),
        "shift": Slider(
            "by",
            lambda v: places[0] - home(v.moving)[0],
            lambda v: places[-1] - home(v.moving)[0],
            0.0,
            step=0.05,
        ),
        "sigma": LogSlider("σ", width / 10, width * 10, width, step=0.05),
    }
    halfway = round(float(low[0] - high[0]) / 2, 1)
    presets = {"Halfway in": {"shift": halfway}, "Wide kernel": {"sigma": 10**0.5 * width}}
    figure = figures.mend(points.shape[1], len(np.unique(points, axis=0)) + 1)
    return Explorer(figure, compute, controls, presets)


def _sites(X: Array, landmarks: Rows) -> figures.Stacks:
    places, site, points = np.unique(X, axis=0, return_inverse=True, return_counts=True)
    return figures.Stacks(
        places, points, np.bincount(site.ravel()[landmarks], minlength=len(places))
    )


def _verdict(balance: Balance | None) -> str:
    if balance is None:
        return "○ does not apply"
    lhs, rhs = (number(0.0 if abs(side) <= balance.error else side) for side in balance[:2])
    verdict = Verdict.FAILS if balance.violated else Verdict.HOLDS
    return f"{verdict.marked}, with left {lhs} and right {rhs}"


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
