"""The one table that leads from what a user gives to the subject that a claim is about."""

import math
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, TypeVar, cast

from numpy.typing import ArrayLike

from kernelviz.inputs import InputError
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.learning.labels import as_labels
from kernelviz.numerics.learning.losses import Loss, as_loss
from kernelviz.numerics.learning.machine import as_lam
from kernelviz.numerics.learning.pairs import FunctionPair
from kernelviz.numerics.learning.population import Draw
from kernelviz.numerics.learning.sinusoid import Sinusoid
from kernelviz.numerics.perturbation.tilt import Perturbation
from kernelviz.proofs.ledger.claims import Claim
from kernelviz.proofs.subjects.gapless import Gapless
from kernelviz.proofs.subjects.learning import Deviation, Learning, Risk, WaveLearning, Waves
from kernelviz.proofs.subjects.quantities import Quantities
from kernelviz.proofs.subjects.rivalry import FourierCost

Checkable = Nystrom | Fourier | Perturbation | Sinusoid | Draw | FunctionPair
Subject = TypeVar("Subject")

COSINE = Sinusoid(u=math.pi / 2, waves=3)  # in units of σ, so it stands for every Gaussian kernel


class Input:
    """What a user gave. Each subject is made once, and computes nothing until a claim asks."""

    def __init__(
        self,
        given: Checkable,
        y: ArrayLike | None = None,
        loss: Loss | str | None = None,
        lam: float = 0.1,
    ) -> None:
        self.given, self.lam, self.labels = given, as_lam(lam), None
        loss = None if loss is None else as_loss(loss)
        if y is not None and isinstance(given, Nystrom | Fourier):
            self.labels = as_labels(y, loss, given.sample.n)
        self._made: dict[type, object] = {}

    def lacks(self, on: type) -> str | None:
        """Why this input has no such subject, if it has none."""
        recipe = SUBJECTS[on]
        if self._maker(on) is None:
            return f"is not about a {type(self.given).__name__}"
        if recipe.labelled and self.labels is None and isinstance(self.given, Nystrom | Fourier):
            return "needs labels: give y"
        return None

    def subject(self, on: type[Subject]) -> Subject:
        if on not in self._made:
            make = self._maker(on)
            assert make is not None
            self._made[on] = make(self.given, self)
        return cast(Subject, self._made[on])

    def subject_for(self, claim: Claim) -> object:
        if lack := self.lacks(claim.on):
            raise InputError(f"The claim {claim.id} {lack}.")
        return self.subject(claim.on)

    def _maker(self, on: type) -> Callable[..., object] | None:
        makers = SUBJECTS[on].makers
        return next((makers[kind] for kind in makers if isinstance(self.given, kind)), None)


class Recipe(NamedTuple):
    """`makers` gives, for each type of object, a function (object, its `Input`) -> the subject.

    An approximation needs labels too if `labelled`. `cases` are what the search draws.
    """

    makers: Mapping[type, Callable[..., object]]
    cases: Literal["points", "labelled", "population"] | None
    labelled: bool = False


def _itself(given: object, _: Input) -> object:
    return given


def _risk_of_draw(draw: Draw, _: Input) -> Risk:
    return Risk(Learning(Quantities(draw.approx), draw.labels, draw.lam), draw)


SUBJECTS: dict[type, Recipe] = {
    Quantities: Recipe({Nystrom: lambda approx, _: Quantities(approx)}, "points"),
    Gapless: Recipe({Nystrom: lambda _, i: Gapless(i.subject(Quantities))}, "points"),
    Perturbation: Recipe(
        {Nystrom: lambda _, i: i.subject(Quantities).perturbation, Perturbation: _itself}, "points"
    ),
    Sinusoid: Recipe(
        {Nystrom: lambda *_: COSINE, Fourier: lambda *_: COSINE, Sinusoid: _itself}, None
    ),
    Waves: Recipe(
        {
            Nystrom: lambda approx, _: Waves(approx.sample, approx.m, None),
            Fourier: lambda features, _: Waves(features.sample, features.m, features),
        },
        "points",
    ),
    WaveLearning: Recipe(
        dict.fromkeys(
            (Nystrom, Fourier), lambda _, i: WaveLearning(i.subject(Waves), i.labels, i.lam)
        ),
        "labelled",
        labelled=True,
    ),
    FourierCost: Recipe(
        dict.fromkeys((Nystrom, Fourier), lambda _, i: FourierCost(i.subject(WaveLearning))),
        "labelled",
        labelled=True,
    ),
    Learning: Recipe(
        {Nystrom: lambda _, i: Learning(i.subject(Quantities), i.labels, i.lam)},
        "labelled",
        labelled=True,
    ),
    Risk: Recipe(
        {Nystrom: lambda _, i: Risk(i.subject(Learning)), Draw: _risk_of_draw},
        "population",
        labelled=True,
    ),
    Deviation: Recipe(
        {
            **dict.fromkeys((Nystrom, Draw), lambda _, i: i.subject(Risk)),
            FunctionPair: lambda pair, _: Deviation(pair),
        },
        None,
        labelled=True,
    ),
}
