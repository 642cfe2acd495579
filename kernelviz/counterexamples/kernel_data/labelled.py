"""Cases with what learning needs: labels, a loss and λ; and for Theorem 2, a population."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from kernelviz.counterexamples.kernel_data.points import Arguments, Sites
from kernelviz.counterexamples.kernel_data.tunable import Range
from kernelviz.counterexamples.precision.recomputed import recomputed_sample
from kernelviz.counterexamples.precision.rounding import Shake
from kernelviz.inputs import Array, InputError
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.learning.losses import LOSSES
from kernelviz.numerics.learning.population import Draw, Population


@dataclass(frozen=True, eq=False)
class Labelled(Sites):
    """Each site has a target; a loss that classifies reads only its sign."""

    targets: Array
    loss: str
    scale: float
    lam: float

    RANGES: ClassVar = Sites.RANGES | {
        "targets": Range(-10, 10),
        "scale": Range(0.1, 10, logarithmic=True),
        "lam": Range(1e-4, 1e3, logarithmic=True),
    }
    PER_SITE: ClassVar = (*Sites.PER_SITE, "targets")

    @property
    def _labels(self) -> Array:
        return (
            np.where(self.targets < 0, -1.0, 1.0) if LOSSES[self.loss].classifies else self.targets
        )

    def _on(self, sample: Sample) -> Arguments:
        y, loss = self._labels.repeat(self.counts), LOSSES[self.loss](self.scale)
        return super()._on(sample) | {"y": y, "loss": loss, "lam": self.lam}

    @property
    def niche(self) -> tuple:
        return *super().niche, self.loss

    def nearby(self, rng: np.random.Generator) -> Self:
        return replace(
            super().nearby(rng),
            targets=self.targets + 0.5 * rng.normal(size=self.targets.shape),
            scale=self.scale * 2 ** rng.uniform(-1, 1),
            lam=self.lam * 4 ** rng.uniform(-1, 1),
        )

    def smaller(self) -> Iterator[Self]:
        yield from super().smaller()
        yield replace(self, targets=np.ones_like(self.targets))

    def code(self) -> list[str]:
        return [*super().code(), *self._label_code()]

    def _label_code(self) -> list[str]:
        return [
            f"y = {self._repeated(self._labels)}",
            f"loss, lam = kv.{LOSSES[self.loss].__name__}(scale={self.scale!r}), {self.lam!r}",
        ]


@dataclass(frozen=True, eq=False)
class Populated(Labelled):
    """The data is a population, and `seed` draws `limit` of its points; the picks give only m."""

    seed: int

    def _on(self, sample: Sample) -> Arguments:
        y, loss = self._labels.repeat(self.counts), LOSSES[self.loss](self.scale)
        population = Population(sample, y, loss, self.lam)
        return {"draw": population.draw(self.limit, self.picks.sum(), self.r, self.seed)}

    def recomputed(self, shake: Shake | None = None) -> Arguments:
        draw = super().recomputed(shake)["draw"]
        sample = recomputed_sample(draw.sample.X, self.kernel, shake)
        approx = sample.nystrom(landmarks=draw.approx.landmarks, r=draw.approx.r)
        return {"draw": Draw(draw.population, draw.rows, approx)}

    def moved(self, X: Array, sigma: float) -> Self:
        raise InputError("These points were drawn from a population, so they cannot be moved.")

    def code(self) -> list[str]:
        sizes = f"n={self.limit}, m={self.picks.sum()}, r={self.r}, seed={self.seed}"
        draw = f"draw = kv.Population(sample, y, loss, lam).draw({sizes})"
        return [*self._sample_code(), *self._label_code(), draw]
