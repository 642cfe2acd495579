"""The lessons as files: finding them, handing them out, and keeping saved copies readable."""

from pathlib import Path

_HERE = Path(__file__).resolve().parent
_IN_WHEEL = _HERE / "notebooks"

#: The folder of lessons: inside the package when installed from a wheel, else in the checkout.
LESSONS = _IN_WHEEL if _IN_WHEEL.is_dir() else _HERE.parents[1] / "notebooks"

#: The look of the slides. The presenter reads it from the folder of the notebook on show.
DECK_STYLE = LESSONS / "sliveshow.css"


def lessons() -> list[Path]:
    """The lessons' notebooks, in reading order."""
    return sorted(LESSONS.glob("[0-9][0-9]-*.ipynb"))
