"""One run of `kernelviz verify`: its data, its choices with their reasons, and its results."""

import argparse
import math
from functools import cached_property

import numpy as np

import kernelviz as kv
from kernelviz.advice import Sizes, measure
from kernelviz.data.dataset import Dataset
from kernelviz.data.files.options import respelled
from kernelviz.data.targets import Targets, targets
from kernelviz.inputs import InputError, Rows, as_count, as_generator, as_positive, as_rows
from kernelviz.numerics.approximation import methods
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.kernels import (
    MEDIAN_ROWS,
    Gaussian,
    Laplacian,
    Matern,
    median_distance,
)
from kernelviz.numerics.approximation.landmarks import MAX_LANDMARKS
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.experiments import sizing, suggestions
from kernelviz.numerics.spectrum.choice import DENSE_ROWS
from kernelviz.proofs.ledger.table import Ledger

KINDS = {"gaussian": Gaussian, "laplacian": Laplacian, "matern": Matern}
USUAL_LANDMARKS = 200
USUAL_LAM = 0.1
USUAL_ERROR = 0.01


class Study:
    """Making one reads the file and checks every option. The long work waits until it is asked for.

    `reasons` says why σ, m or r has its value, for each that the user left open.
    """

    def __init__(self, args: argparse.Namespace) -> None:
        _require_consistent(args)
        as_generator(args.seed)
        self.args, self.reasons = args, dict[str, str]()
        self.lam = as_positive(USUAL_LAM if args.lam is None else args.lam, "lam")
        self.error = None if args.error is None else sizing.as_target(args.error)
        self.data = _read(args)
        self.targets: Targets | None = None
        if self.data.y is not None:
            self.targets = targets(self.data.y, args.loss, args.positive)
        self.sample = self._sample()
        self.sigma: float | None = getattr(self.sample.kernel, "sigma", None)
        self._listed = None if args.landmarks is None else _points(args.landmarks, self.data)
        self._m = self._landmark_count()
        if args.r is not None:
            as_count(args.r, "r", 1, self._m, "N" if "m" in self.reasons else "m")
        for method in self._fourier:
            methods.build(self.sample, method, 1, 0)  # refuses a kernel that has no such features

    def _sample(self) -> Sample:
        args, X = self.args, self.data.X
        if args.kernel == "precomputed":
            return Sample.from_matrix(X)
        kind, sigma = KINDS[args.kernel], args.sigma
        if sigma is None:
            sigma = median_distance(X, "cityblock" if kind is Laplacian else "euclidean")
            among = f" among {MEDIAN_ROWS:,} random rows" * (len(X) > MEDIAN_ROWS)
            self.reasons["sigma"] = f"the median nonzero distance{among}"
        return Sample(X, kind(sigma=sigma, **({} if args.nu is None else {"nu": args.nu})))

    def _landmark_count(self) -> int:
        args, n = self.args, self.sample.n
        most = min(n, MAX_LANDMARKS)
        if self._listed is not None:
            return len(self._listed)
        if args.m is not None:
            return as_count(args.m, "m", 1, most, "N" if most == n else "the limit on landmarks")
        usual = min(math.ceil(n / 2), USUAL_LANDMARKS)
        m = max(usual, min(2 * (args.r or 0), most))
        self.reasons["m"] = f"half the rows, at most {USUAL_LANDMARKS}"
        if m > usual:
            self.reasons["m"] = "twice r, or all the rows"
        return m

    @cached_property
    def approx(self) -> Nystrom:
        args, sample = self.args, self.sample
        how = {"seed": args.seed, "landmarks": self._listed, "method": args.method or "uniform"}
        m = self._m if args.landmarks is None else args.m
        if args.r is None:
            most = min(self._m, suggestions.MAX_RANK)
            r = suggestions.suggest_rank(sample, most)
            approx = suggestions.nystrom_up_to(sample, m, r, **how)
            self.reasons["r"] = "at the largest eigengap"
            if approx.r < r:
                self.reasons["r"] = f"the rank of K̂; the largest eigengap is at {r}"
            return approx
        most = min(sample.n, 10 * USUAL_LANDMARKS)
        while "m" in self.reasons and m < most:
            approx = suggestions.nystrom_up_to(sample, m, args.r, **how)
            if approx.r == args.r:
                return approx
            m, self.reasons["m"] = min(2 * m, most), "doubled until K̂ had rank r"
        return sample.nystrom(m, args.r, **how)

    @property
    def landmarks(self) -> list[int] | None:
        """The landmarks' rows as --landmarks counts them, if they are rows."""
        points, rows = self.approx.landmarks, self.data.rows
        return None if points is None else (points if rows is None else rows[points]).tolist()

    @cached_property
    def ledger(self) -> Ledger:
        if self.targets is None:
            return kv.verify(self.approx)
        return kv.verify(self.approx, self.targets.y, self.targets.loss, self.lam)

    @property
    def warning(self) -> str | None:
        if self.sigma is None or self.data.warning is None:
            return None
        return f"{self.data.warning} Add --standardize to give every column an equal say."

    @property
    def _fourier(self) -> list[str]:
        cheap = self.sample.n <= DENSE_ROWS and self.sigma is not None
        asked = {
            "fourier": cheap or self.args.fourier or self.args.orthogonal,
            "orthogonal": self.args.orthogonal,
        }
        return [method for method in asked if asked[method]]

    @cached_property
    def rivals(self) -> dict[str, Nystrom | Fourier]:
        """Fourier features with m frequencies, and for fairness Nyström at the whole rank of K̂."""
        approx, seed = self.approx, self.args.seed
        found = {name: methods.build(self.sample, name, approx.m, seed) for name in self._fourier}
        if not found:
            return found
        whole = Nystrom(self.sample, approx.landmarks, approx.points, None, approx.method)
        return {"whole_rank": whole} | found

    @cached_property
    def norm(self) -> float:
        """‖K‖₂."""
        return float(self.sample.spectrum.values(self.approx.r + 1)[0])

    @cached_property
    def sizes(self) -> Sizes | None:
        """The measured answer to "which method, and how large an m?", if it was asked for."""
        if self.error is None and not self.args.report:
            return None
        return measure(self.sample, self.error or USUAL_ERROR, seed=self.args.seed)


def with_flags(message: str) -> str:
    """A message from `kv.read`, with its options as the command spells them."""
    return respelled(message, lambda name, value: f"`--{name} {value}".strip() + "`")


def _read(args: argparse.Namespace) -> Dataset:
    try:
        data = kv.read(
            args.file,
            args.label,
            ignore=args.ignore,
            header=None if args.header is None else args.header == "yes",
            sep=args.sep,
            decimal=args.decimal,
            encoding=args.encoding,
            missing=args.missing,
        )
    except InputError as error:
        raise InputError(with_flags(str(error))) from None
    if args.kernel == "precomputed" and data.rows is not None:
        raise InputError(f"{data.name}: a matrix K must have a value in every cell.")
    return data.standardized() if args.standardize else data


def _points(landmarks: list[int], data: Dataset) -> Rows:
    """The points at these rows of the file's data. Incomplete rows count, but are no points."""
    if data.rows is None:
        return as_rows(landmarks, "landmarks", len(data.X))
    if absent := sorted(set(landmarks) - set(data.rows.tolist())):
        raise InputError(
            f"--landmarks counts the file's rows of data from 0, and row {absent[0]} is left out "
            f"as incomplete, or is not in the file; the last row in use is {data.rows[-1]}."
        )
    return as_rows(np.searchsorted(data.rows, landmarks), "landmarks", len(data.X))


def _require_consistent(args: argparse.Namespace) -> None:
    """An option that would have no effect is refused."""
    rules = [
        (args.label is None, ("loss", "lam", "positive"), "needs --label, to say what is learned"),
        (args.kernel != "matern", ("nu",), "needs --kernel matern"),
        (args.kernel == "precomputed", ("sigma", "standardize"), "needs points, not a matrix K"),
        (args.landmarks is not None, ("method",), "chooses landmarks; give it or --landmarks"),
    ]
    for applies, names, why in rules:
        for name in names if applies else ():
            if getattr(args, name) is not None and getattr(args, name) is not False:
                raise InputError(f"--{name} {why}.")
    if args.landmarks and args.m not in (None, len(args.landmarks)):
        raise InputError(f"--m is {args.m}, but --landmarks lists {len(args.landmarks)} rows.")
