"""Draw computed values, in one visual style. Each lesson has a module: `figures.theorem4`."""

from typing import Any

from kernelviz import _lazy
from kernelviz.figures.canvas.picture import Picture, drawing, still


def __getattr__(name: str) -> Any:
    return _lazy.submodule(__name__, name)


def __dir__() -> list[str]:
    return sorted({*__all__, *_lazy.submodules(__name__)})


__all__ = ["Picture", "drawing", "still"]
