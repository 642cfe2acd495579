"""Nyström against Fourier features on real data, with a choice of what is held equal."""

from kernelviz.explorers import Choice, Explorer, NewDraw, Slider, Task, Toggle, explorer
from kernelviz.figures import contest as figures
from kernelviz.numerics.approximation.methods import LANDMARK_METHODS
from kernelviz.numerics.experiments.contest import COSTS, DRAWS, Contest
from kernelviz.numerics.linalg.blocks import Progress

DATA = "iris", "wine", "breast_cancer", "digits"
PRESETS: dict[str, dict[str, object]] = {
    "Wins by far": {"data": "iris", "m": 32},
    "Hardly wins": {"data": "digits", "m": 32},
    "Equal columns": {"data": "digits", "equal": "columns"},
    "Fourier ahead": {"data": "iris", "equal": "operations per feature row", "m": 4},
}


@explorer
def race() -> Explorer[figures.Race]:
    """The spectrum, and both errors against a cost: one draw at once, and bands on request."""

    def compute(
        m: int, data: str, equal: str, landmarks: str, orthogonal: bool, split: int
    ) -> figures.Race:
        contest = Contest.bundled(data, split)
        methods = landmarks, "orthogonal" if orthogonal else "fourier"
        sizes = m, contest.frequencies_for(m, equal)
        errors = [contest.errors(*entry) for entry in zip(methods, sizes, strict=True)]
        return figures.Race(
            data=data,
            equal=equal,
            contest=contest,
            methods=methods,
            sizes=sizes,
            errors=errors,
            split=split,
        )

    def measure(state: figures.Race, progress: Progress) -> dict[tuple[str, str], figures.Curves]:
        entries = [(data, method) for data in DATA for method in state.methods]
        return {
            (data, method): Contest.bundled(data, state.split).curves(method)
            for data, method in progress(entries)
        }

    controls = {
        "m": Slider("m", 2, 64, 16),
        "data": Choice("Data", DATA, "breast_cancer"),
        "equal": Choice("Equal", list(COSTS)),
        "landmarks": Choice("Landmarks", list(LANDMARK_METHODS)),
        "orthogonal": Toggle("Orthogonal"),
        "split": NewDraw("New split"),
    }
    tasks = {"measured": Task(f"Measure {DRAWS} draws", measure, ignores=("m", "data", "equal"))}
    return Explorer(figures.race, compute, controls, PRESETS, tasks)
