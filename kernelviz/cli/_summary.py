"""What `kernelviz verify` says of a study: rows and sentences, as text and as JSON."""

import os
import shlex
import subprocess

from kernelviz.cli import finite
from kernelviz.cli._study import Study, with_flags
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.experiments import suggestions
from kernelviz.proofs.ledger.checks import Check, number
from kernelviz.proofs.ledger.claims import RESULTS
from kernelviz.proofs.ledger.table import Ledger
from kernelviz.proofs.subjects.quantities import gap_is_wide
from kernelviz.words import METHOD_NAMES, counted, listed, percent, quoted

SummaryLine = tuple[str, str, str]  # a symbol, its value and its meaning


def reading(study: Study) -> list[str]:
    """What was read, and what became of each column."""
    data = study.data
    features = f"Features: {listed([quoted(name) for name in data.columns], 12)}."
    return [
        *map(with_flags, data.notes),
        features,
        *([study.targets.note] if study.targets else []),
    ]


def choices(study: Study) -> list[SummaryLine]:
    approx = study.approx

    def why(name: str) -> str:
        return f"chosen: {study.reasons[name]}" if name in study.reasons else "given"

    drawn = "listed" if approx.method == "given" else f"{approx.method}, seed {study.args.seed}"
    rows = [
        ("σ", number(study.sigma), f"{type(study.sample.kernel).__name__} kernel; {why('sigma')}"),
        ("m", f"{approx.m}", f"landmarks, {drawn}; {why('m')}"),
        ("r", f"{approx.r}", f"rank; {why('r')}"),
    ]
    if study.targets:
        rows.append(("λ", number(study.lam), f"regulariser, with the {study.targets.loss} loss"))
    return rows[study.sigma is None :]


def quantities(study: Study) -> list[SummaryLine]:
    approx = study.approx

    def error(symbol: str, value: float, meaning: str) -> SummaryLine:
        return symbol, number(value), f"{meaning}: {percent(value / study.norm, 2)} of ‖K‖₂"

    tilt = "P does not exist" if approx.P_frobenius is None else "the eigenfunctions' tilt"
    floor = float(study.sample.spectrum.values(approx.r + 1)[-1])
    return [
        ("Δ", number(approx.gap), "the eigengap"),
        ("h", number(approx.hs_distance), "the distance from L_m to L_N"),
        ("‖P‖_F", number(approx.P_frobenius), tilt),
        error("‖K_r − K̂_r‖₂", approx.subspace_error, "the subspace error"),
        error("‖K − K̂_r‖₂", approx.error, f"Nyström at rank {approx.r}"),
        error("λ_{r+1}", floor, f"the least error at rank {approx.r}"),
        *(
            error("‖K − ZZᵀ‖₂", rival.error, _rival(name, rival))
            for name, rival in study.rivals.items()
        ),
    ]


def _rival(name: str, rival: Nystrom | Fourier) -> str:
    if isinstance(rival, Nystrom):
        return f"Nyström at the whole rank of K̂, {counted(rival.r, 'column')}"
    return f"{METHOD_NAMES[name]}, {2 * rival.m:,} columns"


def hypothesis(study: Study) -> str:
    """Whether Δ > 3h, and if not, the m that it would take."""
    approx, sample = study.approx, study.sample
    if approx.gap <= 100 * sample.rounding:
        return f"There is no eigengap at rank {approx.r}, so no m meets Δ > 3h."
    if gap_is_wide(approx):
        return "Δ > 3h is met."
    m = suggestions.landmarks_for(sample, approx.gap / 3)
    return f"Δ > 3h is not met; uniform landmarks typically meet it from about m = {m:,}."


def command(study: Study) -> str:
    """The command that repeats the run, with every choice spelled out."""
    args, approx = study.args, study.approx
    listing = None if args.landmarks is None else ",".join(map(str, args.landmarks))
    given = ["label", "header", "decimal", "encoding", "missing"]
    given += ["kernel", "nu", "method", "positive"]
    options = {name: getattr(args, name) for name in given} | {
        "sep": {"\t": "tab", " ": "space"}.get(args.sep, args.sep),
        "sigma": study.sigma,
        "m": approx.m,
        "r": approx.r,
        "landmarks": listing,
        "seed": args.seed,
        "loss": study.targets and study.targets.loss,
        "lam": study.targets and study.lam,
        "error": study.sizes and study.sizes.target,
        "report": args.report and args.report.name,
    }
    name = study.data.name
    words = ["kernelviz", "verify", f"./{name}" if name.startswith("-") else name]
    words += [f"--{flag}" for flag in ("standardize", "fourier", "orthogonal") if vars(args)[flag]]
    words += [f"--{name}={value}" for name, value in options.items() if value is not None]
    words += [f"--ignore={column}" for column in args.ignore]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def opening(study: Study) -> str:
    return "\n  ".join([study.data.summary, *reading(study)])


def results(study: Study) -> Ledger:
    """The results without their steps, except for any step that fails."""
    whole = study.ledger
    return whole.pick(*(c.id for c in whole if c.id in RESULTS or c in whole.failed))


def ledger(study: Study, brief: bool) -> str:
    return str(results(study) if brief else study.ledger)


def closing(study: Study) -> str:
    """The choices and the findings come last, where a terminal leaves them in view."""

    def table(rows: list[SummaryLine]) -> str:
        pad = max(len(symbol) - symbol.count("\u0302") for symbol, _, _ in rows)
        width = max(len(value) for _, value, _ in rows)
        lines = ((s.ljust(pad + s.count("\u0302")), v.ljust(width), why) for s, v, why in rows)
        return "\n".join(f"{symbol} = {value}  {why}" for symbol, value, why in lines)

    parts = [table(choices(study)), table(quantities(study)), hypothesis(study)]
    if study.sizes:
        parts.append(str(study.sizes))
    if study.warning:
        parts.append(f"Warning: {study.warning}")
    return "\n\n".join(parts)


def as_json(study: Study) -> dict[str, object]:
    approx, data = study.approx, study.data
    names = ("gap", "hs_distance", "error", "subspace_error", "P_frobenius")
    found = {name: finite(getattr(approx, name)) for name in names}
    for method in ("whole_rank", "fourier", "orthogonal"):
        found[f"{method}_error"] = study.rivals[method].error if method in study.rivals else None
    return {
        "n": study.sample.n,
        "d": None if study.sigma is None else study.sample.d,
        "kernel": study.args.kernel,
        "sigma": study.sigma,
        "m": approx.m,
        "r": approx.r,
        "seed": study.args.seed,
        "method": approx.method,
        "landmarks": study.landmarks,
        "chosen": study.reasons,
        "columns": data.columns,
        "label": data.label,
        "loss": study.targets and study.targets.loss,
        "lam": study.targets and study.lam,
        "standardized": study.args.standardize,
        "sha256": data.sha256,
        "notes": [*reading(study), *study.ledger.notes],
        "warning": study.warning,
        "quantities": found | {"norm": study.norm},
        "claims": [_claim(check) for check in study.ledger],
        "sizes": _sizes(study),
        "command": command(study),
    }


def _claim(check: Check) -> dict[str, object]:
    sides = {name: finite(getattr(check, name)) for name in ("lhs", "rhs", "slack", "error")}
    words = {name: str(getattr(check, name)) for name in ("verdict", "reason", "statement")}
    return {"id": check.id, **sides, **words}


def _sizes(study: Study) -> dict[str, object] | None:
    sizes = study.sizes
    if sizes is None:
        return None
    best = sizes.best()
    return {
        "target": sizes.target,
        "rows": sizes.rows,
        "draws": sizes.draws,
        "best": best and best._asdict(),
        "confirmed": best and sizes.sure(best),
        "code": sizes.code() or None,
        "error_on_all_rows": sizes.error_on_all_rows,
        "methods": [sizes.smallest(method)._asdict() for method in sizes.errors],
    }
