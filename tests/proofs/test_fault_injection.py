"""Each claim says `fails` when a quantity that it rests on is wrong."""

from dataclasses import replace
from operator import attrgetter

import numpy as np
import pytest

import kernelviz as kv
from kernelviz.numerics.approximation import fourier
from kernelviz.numerics.learning import fitting
from kernelviz.proofs import chain, theorem4
from kernelviz.proofs.ledger.claims import catalogue
from kernelviz.proofs.subjects.gapless import Gapless
from kernelviz.proofs.subjects.learning import Learning, Risk
from kernelviz.proofs.subjects.matrices import routes
from kernelviz.proofs.subjects.quantities import Quantities
from kernelviz.proofs.subjects.rivalry import FourierCost
from kernelviz.proofs.subjects.routing import Input
from tests import ROOT

X, Y = kv.datasets.clusters(n=120, r=2, gap=0.35)
ALGEBRA = {"theorem2.young", "theorem2.absorb", "davis_kahan.constant"}  # true of any numbers


def sample():
    return kv.Sample(X, kv.Gaussian())


def labelled():
    return Input(sample().nystrom(m=60, r=2), Y)


def whole_rank():
    return Input(sample().nystrom(m=110))


def by_scores():
    return Input(kv.Leverage(sample()).nystrom(m=250))


def many_frequencies():
    return Input(sample().fourier(200), Y, lam=1.0)


def drawn(n=60, m=5, r=2):
    def make():
        points, y = kv.datasets.moons(n=150, seed=0)
        population = kv.Population(kv.Sample(points, kv.Gaussian(sigma=0.5)), y, lam=0.05)
        return Input(population.draw(n, m=m, r=r, C1=1.0, C2=1.0))

    return make


def changed(on, path, change):
    """A fault: the attribute at `path` of the subject `on` becomes `change` of itself."""

    def spoil(given, _):
        owner, _, name = path.rpartition(".")
        target = attrgetter(owner)(given.subject(on)) if owner else given.subject(on)
        vars(target)[name] = change(getattr(target, name))

    return spoil


def scaled(path, factor, on=Quantities):
    return changed(on, path, lambda value: value * factor)


def shifted(on, path, by):
    return changed(on, path, lambda value: value + by)


def scrambled(path):
    def noise(value):
        found = np.random.default_rng(0).normal(size=value.shape) * value.std()
        return found + found.T if found.shape == found.T.shape else found

    return changed(Quantities, path, noise)


def patched(owner, name, value):
    return lambda _, monkeypatch: monkeypatch.setattr(owner, name, value)


def block(name, factor):
    def spoil(given, _):
        case = given.subject(Quantities)
        found = theorem4.blocks_of(case)
        theorem4._blocks[case] = found._replace(**{name: getattr(found, name) * factor})

    return spoil


def long_vector(given, _):
    routes(given.subject(Quantities)).attaining *= 1.0001


def overstated_gap(given, _):
    found = given.subject(Quantities).perturbation
    found.eigenpairs  # noqa: B018  (cached now, from the true values)
    found.values = found.values * 3


def wrong_optimum(by):
    def move(machine):
        copy = replace(machine)
        vars(copy).update(
            mean_loss=machine.mean_loss + by, mean_conjugate=machine.mean_conjugate - by
        )
        return copy

    return move


def wrong_f_star(given, _):
    population = given.given.population
    population.f_star = population.member(0.5 * population.machine.weights)


def understated_norm(given, _):
    draw = given.given
    draw.f_m = replace(draw.f_m, norm2=draw.f_m.norm2 - draw.pair.distance**2)


def wrong_frequencies(X, frequencies, origin, right=fourier.sinusoids):
    return right(X, 1.0001 * frequencies, origin)


def wrong_conjugate(loss, alpha, y, right=kv.Logistic._conjugate):
    return 1.001 * right(loss, alpha, y)


def too_large(kernel, X, Y, right=kv.Gaussian.matrix):
    return right(kernel, X, Y) + 0.01


wrong_eigenvalues = changed(Quantities, "approx.frame", lambda f: f._replace(values=f.values * 3))
swapped = changed(Quantities, "perturbation.eigenpairs", lambda e: (e[0], np.roll(e[1], 1, 1)))
wrong_features = changed(Quantities, "approx.features", lambda right: lambda X: right(X + 1e-6))

FAULTS = {
    labelled: [
        (patched(kv.Sinusoid, "gamma", property(lambda wave: 1.0)), "proposition1.norm"),
        (patched(kv.Sinusoid, "interpolant", lambda *_: (1.0, 0.0)), "proposition1.norm.line"),
        (
            patched(fitting, "log_gamma", lambda f: np.zeros(2 * f.m)),
            "proposition1 proposition1.fit",
        ),
        (patched(fourier, "sinusoids", wrong_frequencies), "proposition1.values"),
        (scaled("approx.weights", 1.001), "proposition2 proposition2.fit proposition2.norm"),
        (scaled("approx.weights", 1.001), "proposition2.orthonormal lemma1.split"),
        (wrong_features, "proposition2.values proposition2.eigenfunctions"),
        (scrambled("approx.weights"), "lemma2 theorem3 theorem3.entries proposition2.values"),
        (scaled("error", 1e-6), "lemma1 lemma1.spectral fourier_cost.nystrom"),
        (patched(chain, "error_bound", lambda case: 1e-6 * case.error), "chain.objective"),
        (changed(Learning, "full", wrong_optimum(-0.1)), "lemma1.feasible lemma1.remainder"),
        (changed(Learning, "full", wrong_optimum(0.1)), "lemma1.lower"),
        (patched(kv.Logistic, "_conjugate", wrong_conjugate), "lemma1.conjugate lemma1.dual"),
        (patched(kv.Logistic, "_conjugate", wrong_conjugate), "lemma1.dual_nystrom"),
        (scaled("C", 0.1, Learning), "lemma1.slope lemma1.alpha"),
        (scaled("approx.weights", 1.0001), "lemma2 theorem3 theorem3.entries theorem3.square"),
        (scaled("approx.P", 1.0001), "lemma3.top theorem4.blocks theorem4.quadratic"),
        (scaled("approx.P", 50), "lemma3 theorem4.substitute"),
        (scaled("approx.P", 0.01), "theorem4.tilt theorem4.gapless"),
        (scaled("approx.A", 1.0001), "lemma3.expansion lemma3.basis"),
        (scaled("approx.A", 50), "theorem4 davis_kahan davis_kahan.gap"),
        (scaled("approx.E", 1.0001), "lemma3.distance lemma3.eigenvectors"),
        (scrambled("approx.E"), "lemma3.blocks"),
        (scaled("approx.Z", 1.0001), "theorem3.reproducing no_gap.projection"),
        (scaled("approx.operator_error", 1.0001), "theorem3.operator theorem4.maximum"),
        (scaled("approx.hs_distance", 0.01), "lemma3.gamma lemma3.delta lemma3.room lemma3.ratio"),
        (scaled("approx.hs_distance", 0.01), "lemma3.weyl davis_kahan.reflection"),
        (scaled("approx.hs_distance", 0.01), "davis_kahan.double davis_kahan.sharp"),
        (scaled("sample.K", 1.0001), "lemma2.exact theorem3.expansion theorem3.root no_gap.score"),
        (long_vector, "theorem3.unit"),
        (scaled("perturbation.P", 1.0001), "lemma4.invariant lemma4.complement lemma4.riccati"),
        (scaled("perturbation.P", 50), "lemma4 lemma4.contraction"),
        (scaled("perturbation.P", 3), "lemma4.ball"),
        (overstated_gap, "lemma4.stretch lemma4.top"),
        (swapped, "lemma4.unique"),
        (scaled("p", 0.5), "lemma3.constant"),
        (scaled("error", 50), "chain chain.triangle no_gap no_gap.cover"),
        (scaled("error", 1e4), "no_gap.rate"),
        (scaled("error", 0.5), "chain.floor"),
        (shifted(Quantities, "error", -100), "no_gap.lower"),
        (scaled("P_spectral", 0.1), "theorem4.diagonal theorem4.cross theorem4.largest"),
        (scaled("P_spectral", 1000), "davis_kahan.acute"),
        (block("three_terms", 0.5), "theorem4.split"),
        (block("u_a", 3), "theorem4.two"),
        (wrong_eigenvalues, "theorem4.trace"),
        (shifted(Quantities, "h", 9), "chain.sampling"),
        (scaled("next_hat", 3, Gapless), "no_gap.eigenvalue"),
        (scaled("leverage._squares", 100, Gapless), "no_gap.largest"),
        (scaled("leverage._squares", 0.01, Gapless), "no_gap.dimension"),
        (
            changed(FourierCost, "restricted", wrong_optimum(0.01)),
            "fourier_cost fourier_cost.primal",
        ),
        (changed(FourierCost, "restricted", wrong_optimum(-0.01)), "fourier_cost.dual"),
        (scaled("beta", 0.1, FourierCost), "fourier_cost.smooth"),
        (patched(kv.Gaussian, "matrix", too_large), "fourier_cost.variance"),
        (scaled("rho", 1e-3, FourierCost), "fourier_cost.ridge"),
    ],
    whole_rank: [
        (shifted(Gapless, "missed", 9), "no_gap.chernoff"),
        (shifted(Quantities, "error", 1000), "no_gap.whole"),
    ],
    by_scores: [(shifted(Quantities, "error", 100), "no_gap.leverage")],
    many_frequencies: [(scaled("task.waves.fourier.Z", 2, FourierCost), "fourier_cost.relative")],
    drawn(18): [
        (
            changed(Risk, "draw.f_m", lambda f: replace(f, norm2=1e18)),
            "theorem2 theorem2.split theorem2.norm theorem2.radius theorem2.range "
            "theorem2.lipschitz theorem2.lemma1 theorem2.assembly",
        )
    ],
    drawn(): [
        (understated_norm, "theorem2.l2"),
        (
            changed(Risk, "draw.f_N", lambda f: replace(f, coefficients=-f.coefficients)),
            "theorem2.triangle",
        ),
        (changed(Risk, "draw.deviation", lambda _: lambda f, other: 99.0), "theorem2.pairs"),
        (scaled("learning.case.error", 1e-6, Risk), "theorem2.lemma1"),
    ],
    drawn(200, 30, None): [(wrong_f_star, "theorem2.convexity theorem2.convexity_full")],
}
CASES = [
    pytest.param(make, spoil, id, id=id)
    for make, faults in FAULTS.items()
    for spoil, ids in faults
    for id in ids.split()
]
BIASES = {  # of the features, or of the machine trained on them
    "fourier_cost.stray": (fourier, "sinusoids", lambda *a, f=fourier.sinusoids: 0.8 * f(*a)),
    "fourier_cost.misfit": (fourier, "sinusoids", lambda *a, f=fourier.sinusoids: 2 * f(*a)),
    "fourier_cost.lower": (fourier, "sinusoids", lambda *a, f=fourier.sinusoids: 2 * f(*a)),
    "fourier_cost.rate": (fourier, "sinusoids", lambda *a, f=fourier.sinusoids: 0.1 * f(*a)),
}


@pytest.mark.parametrize(("make", "spoil", "id"), CASES)
def test_a_wrong_quantity_is_caught(make, spoil, id, monkeypatch):
    claim, given = catalogue()[id], make()
    assert claim.on_one_draw(make().subject_for(claim)).verdict == "holds"
    spoil(given, monkeypatch)
    assert claim.on_one_draw(given.subject_for(claim)).verdict == "fails"


@pytest.mark.parametrize("id", BIASES)
def test_a_bias_moves_a_mean_by_many_standard_errors(id, monkeypatch):
    def excess():
        points = sample()
        found = kv.expectation(id, lambda rng: points.fourier(16, rng), 40, y=Y, lam=1.0)
        error = found.lhs.standard_error + found.rhs.standard_error
        return (found.lhs.value - found.rhs.value) / error

    assert excess() < 3
    monkeypatch.setattr(*BIASES[id])
    assert excess() > 6


def test_no_claim_is_left_out():
    covered = {case.id for case in CASES} | set(BIASES) | ALGEBRA
    assert {id for id in catalogue() if not id.endswith(".printed")} == covered


def test_the_manual_names_the_steps_that_are_only_algebra():
    section = (ROOT / "docs/claims.md").read_text("utf-8").split("**Only algebra.**")[1]
    assert all(f"`{id}`" in section.split("\n\n")[0] for id in ALGEBRA)
