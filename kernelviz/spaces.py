"""The sets from which the inputs of a `kv.Proof` come.

A size is a number, or the name of an `Integer`. For a space of your own, subclass `Vector` or
`Matrix` and override `member`.
"""

from kernelviz.counterexamples.own.nystrom import Nystrom
from kernelviz.counterexamples.own.spaces import (
    PSD,
    Integer,
    Matrix,
    Orthonormal,
    Real,
    Symmetric,
    Vector,
)

__all__ = ["PSD", "Integer", "Matrix", "Nystrom", "Orthonormal", "Real", "Symmetric", "Vector"]
