"""The checks behind the lessons' exercises, one module for each lesson.

A lesson calls `exercises.theorem4.bound.check(my_function)`; the module loads on first use.
"""

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"{__name__} has no {name!r}; it has {', '.join(__all__)}.")
    return _load(name)
