"""`kv.measure`, and its advice in words."""

from dataclasses import dataclass, replace

import numpy as np

from kernelviz.data.scaling import standardize
from kernelviz.inputs import InputError, Seed
from kernelviz.numerics.approximation.kernels import Stationary
from kernelviz.numerics.approximation.methods import LANDMARK_METHODS
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments.sizing import (
    CONFIDENCE,
    RELIABILITY,
    Measurements,
    find_sizes,
)
from kernelviz.numerics.linalg.blocks import Progress
from kernelviz.words import METHOD_NAMES, percent


@dataclass(frozen=True, repr=False)
class Sizes(Measurements):
    """The measurements, and what they advise.

    `errors[method][m]` holds the relative error of each draw. `kernel` is None if it is the user's
    own, and `standardized` says whether the columns were. `name` is the table's, if it is known.
    """

    kernel: Stationary | None = None
    standardized: bool = False
    name: str = ""

    def __repr__(self) -> str:
        lines = [f"{method:<36}{m:>12}{error:>14}" for method, m, error in self.table()]
        return "\n\n".join(filter(None, [self.answer(), "\n".join(lines), self.basis, self.code()]))

    def answer(self, error: float | None = None) -> str:
        """The plain answer, in a sentence."""
        best, goal = self.best(error), f"an error of {percent(error or self.target)}"
        if best is None and (error or self.target) < self.target:
            return f"No size tried reached {goal}; measure again with that target."
        if best is None:
            return f"No method reached {goal} with the m tried; allow more error, or widen σ."
        if not self.sure(best):
            name = METHOD_NAMES[best.method]
            return f"For {goal}, {name} needs about m = {best.m:,} (not confirmed)."
        tried = self.rows == self.n or (best.method, best.m) in self.on_all_rows
        caveat = "" if tried else " This was not tried on all the rows."
        return f"For {goal}, use {METHOD_NAMES[best.method]}, with m = {best.m:,}.{caveat}"

    def needs(self, method: str, error: float | None = None) -> str:
        """The m that a method needs, as text."""
        size = self.smallest(method, error)
        if size.error > (error or self.target):
            return f"over {size.m:,}"
        return f"{size.m:,}" if self.sure(size) else f"about {size.m:,}"

    def table(self) -> list[tuple[str, str, str]]:
        """The headings, and then what each method needs, as text."""
        return [("method", "m", "worst error")] + [
            (METHOD_NAMES[method], self.needs(method), percent(self.smallest(method).error, 2))
            for method in self.errors
        ]

    @property
    def assumed(self) -> str:
        """The table, the scaling and the kernel that the answer is for."""
        if self.kernel is None:
            return "the kernel as given"
        scaling = "standardised columns" if self.standardized else "columns as given"
        kernel = f"{type(self.kernel).__name__} kernel, σ = {self.kernel.sigma:.4g}"
        return ", ".join(filter(None, [self.name, scaling, kernel]))

    @property
    def basis(self) -> str:
        """What the answer is about, and how sure it is."""
        lines = [
            f"The error is ‖K − ZZᵀ‖₂/‖K‖₂ on these {self.n:,} rows, which supply the landmarks; "
            "on new rows Nyström's can be larger.",
            f"It is for {self.assumed}.",
        ]
        if self.rows < self.n:
            lines.append(f"Each draw was measured on a random {self.rows:,} of the rows.")
        if (best := self.best()) and self.sure(best):
            lines.append(
                f"The answer met the target in {self.confirmed[best.method, best.m]} fresh draws "
                f"running, so with {CONFIDENCE:.0%} confidence it does in at least "
                f"{RELIABILITY:.0%} of draws."
            )
        if (error := self.error_on_all_rows) is not None:
            lines.append(f"It was then tried on all the rows, and gave {percent(error, 2)}.")
        lines.append(f'A size marked "about" rests on as few as {self.draws} draws, and may miss.')
        lines.append("Nyström keeps the whole rank of K̂; m frequencies make 2m columns.")
        return "\n".join(lines)

    def code(self) -> str:
        """Python that makes the answer's scikit-learn transformer, `features`; or "" if no answer.

        With a kernel of the user's own, it makes the approximation from their `sample` instead.
        """
        if (best := self.best()) is None:
            return ""
        if self.kernel is None:
            return f'approx = sample.nystrom(m={best.m}, method="{best.method}")'
        kernel = replace(self.kernel, sigma=float(f"{self.kernel.sigma:.6g}"))
        kind, option = "Fourier", f"orthogonal={best.method == 'orthogonal'}"
        if best.method in LANDMARK_METHODS:
            kind, option = "Nystrom", f'method="{best.method}"'
        scaler = self.standardized
        lines = [
            "from sklearn.pipeline import make_pipeline",
            *["from sklearn.preprocessing import StandardScaler"] * scaler,
            "import kernelviz as kv",
            "",
            "features = make_pipeline(",
            *["    StandardScaler(),"] * scaler,
            f"    kv.{kind}Features(kv.{kernel!r}, n_components={best.columns}, {option}),",
            ")",
        ]
        return "\n".join(lines)


def measure(
    sample: Sample,
    error: float = 0.01,
    draws: int = 5,
    seed: Seed = 0,
    progress: Progress | None = None,
) -> Sizes:
    """The method and the m that give ‖K − ZZᵀ‖₂ ≤ `error` · ‖K‖₂ in at least 95% of draws.

    Each method's m is raised until `draws` draws meet the target. The size with the fewest
    columns must then meet it in over a hundred fresh draws running, or the search goes on.
    Past 2,000 rows each of those is measured on a new random 2,000, and one more, drawn with
    `seed`, on all the rows.
    """
    if not isinstance(sample, Sample):
        raise InputError("measure starts from a Sample: kv.measure(kv.Sample(X)).")
    return Sizes(
        **vars(find_sizes(sample, error, draws, seed, progress)),
        kernel=sample.kernel if isinstance(sample.kernel, Stationary) else None,
        standardized=np.allclose(standardize(sample.X), sample.X, atol=1e-6),
    )
