"""Products with K that take no pass over it, where a large K has a form of low rank."""

import numpy as np

from kernelviz.inputs import Array
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.linalg.blocks import block_size, map_blocks
from kernelviz.numerics.spectrum.choice import FACTORED_ROWS
from kernelviz.numerics.spectrum.spectra import Complete


def times(sample: Sample, v: Array) -> Array:
    """Kv."""
    form = _low_rank_form(sample)
    if form is None:
        return sample.times(v)

    def part(rows: slice) -> Array:
        return v[rows] @ form.coordinates(rows, form.rank)

    pulled = np.sum(list(map_blocks(part, sample.n, 4 * block_size(form.rank), "Product")), axis=0)
    return form.combine(pulled[:, None])[:, 0]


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
