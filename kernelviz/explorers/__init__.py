"""Controls bound to a figure. Each lesson has a module: `explorers.theorem4.matrices()`."""

from collections.abc import Callable
from typing import Any

from kernelviz import _lazy
from kernelviz.explorers.machinery.controls import (
    Choice,
    LogSlider,
    NewDraw,
    Slider,
    Steps,
    Task,
    Text,
    Toggle,
    Upload,
)
from kernelviz.explorers.machinery.core import REGISTRY, Explorer, explorer
from kernelviz.explorers.machinery.view import projector


def catalogue() -> dict[str, Callable[..., Explorer]]:
    """Every explorer of the course, by a name such as "theorem4.matrices"."""
    for name in _lazy.submodules(__name__):
        _lazy.submodule(__name__, name)
    return dict(sorted(REGISTRY.items()))


def __getattr__(name: str) -> Any:
    return _lazy.submodule(__name__, name)


def __dir__() -> list[str]:
    return sorted({*__all__, *_lazy.submodules(__name__)})


__all__ = [
    "Choice",
    "Explorer",
    "LogSlider",
    "NewDraw",
    "Slider",
    "Steps",
    "Task",
    "Text",
    "Toggle",
    "Upload",
    "catalogue",
    "explorer",
    "projector",
]
