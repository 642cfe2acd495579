"""The checks behind the lessons' exercises, one module for each lesson.

A lesson calls `exercises.theorem4.bound.check(my_function)`; the module loads on first use.
"""

from types import ModuleType
from typing import TYPE_CHECKING

from kernelviz import _lazy
from kernelviz.exercises.checking.tally import tally as tally

if TYPE_CHECKING:
    from kernelviz.exercises import chain as chain
    from kernelviz.exercises import conjecture as conjecture
    from kernelviz.exercises import contest as contest
    from kernelviz.exercises import fourier_cost as fourier_cost
    from kernelviz.exercises import lemma1 as lemma1
    from kernelviz.exercises import lemma2 as lemma2
    from kernelviz.exercises import lemma3 as lemma3
    from kernelviz.exercises import lemma4 as lemma4
    from kernelviz.exercises import no_gap as no_gap
    from kernelviz.exercises import overview as overview
    from kernelviz.exercises import own_data as own_data
    from kernelviz.exercises import own_proof as own_proof
    from kernelviz.exercises import proposition1 as proposition1
    from kernelviz.exercises import proposition2 as proposition2
    from kernelviz.exercises import theorem2 as theorem2
    from kernelviz.exercises import theorem3 as theorem3
    from kernelviz.exercises import theorem4 as theorem4
else:

    def __getattr__(name: str) -> ModuleType:
        return _lazy.submodule(__name__, name)


def __dir__() -> list[str]:
    return [*_lazy.submodules(__name__), "tally"]
