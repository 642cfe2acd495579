"""Products with K that take no pass over it, where a large K has a form of low rank."""

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.spectrum.choice import FACTORED_ROWS
from kernelviz.numerics.spectrum.spectra import Complete


def times(sample: Sample, v: Array) -> Array:
    """Kv."""
    form = _low_rank_form(sample)
    return sample.times(v) if form is None else form.times(v)


def times_rounding(sample: Sample, v: Array) -> float:
    """An e such that `times` is within e‖v‖₁ of Kv in the mean, and within e‖v‖₁² in vᵀKv.

    The form leaves out an R with |vᵀRv| ≤ ‖R‖₂‖v‖², and mean |Rv| ≤ ‖R‖₂‖v‖/√N ≤ ‖R‖₂‖v‖²/‖v‖₁.
    """
    form, mass = _low_rank_form(sample), float(abs(v).sum())
    if form is None or mass == 0:
        return sample.rounding
    return sample.rounding + form.remainder * float(((v / mass) ** 2).sum())


def _low_rank_form(sample: Sample) -> Complete | None:
    spectrum = sample.spectrum if sample.n > FACTORED_ROWS else None
    return spectrum if isinstance(spectrum, Complete) else None
