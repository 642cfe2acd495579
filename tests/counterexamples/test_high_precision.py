"""Rounding is never a counterexample, and the high-precision quantities are right."""

from functools import partial

import numpy as np
import pytest
from numpy.linalg import eigh, eigvalsh, norm

import kernelviz as kv
from kernelviz.counterexamples.judges import FunctionJudge
from kernelviz.counterexamples.kernel_data.points import Sites
from kernelviz.counterexamples.precision import exact
from kernelviz.counterexamples.precision.certified import RecomputedLearning
from kernelviz.counterexamples.precision.recomputed import RecomputedSample
from kernelviz.numerics.approximation.fourier import Fourier
from kernelviz.numerics.approximation.nystrom import Nystrom
from tests import REFERENCE

X = np.random.default_rng(0).normal(size=(6, 2))[[0, 0, 1, 2, 3, 4, 5, 5]]
GIVEN = {"sample", "points", "landmarks", "method", "m", "r"}
GIVEN |= {"X", "n", "d", "kernel", "peak", "rounding", "from_matrix", "nystrom"}
GIVEN |= {"columns", "defect", "frequencies", "orthogonal", "origin"}
#: What the engine computes in float64 from quantities that are recomputed, and loses no digits on.
DERIVED = {
    kv.Sample: {"eigenvalues", "eigenvectors", "times"},
    Nystrom: {"error"},
    Fourier: {"features", "Z", "K_hat"},
}
CALLS = {
    "features": lambda f: [f(X + 0.1), f(X + 0.1, rotated=True)],
    "times": lambda f: f(X),
    "eigenvalues": lambda f: f() if callable(f) else f,
    "eigenvectors": lambda f: f(3),
    "eigenfunctions": lambda f: f(X + 0.1, 3),
    "K_r": lambda f: f(3),
    "gap": lambda f: f(3) if callable(f) else f,
    "fourier": lambda f: [f(4).error, *f(4).K_hat.ravel(), *f(4).features(X + 1).ravel()],
    "frame": lambda frame: frame.landmarks[:, :6],
    "spectrum": lambda spectrum: spectrum.leading(3),
    "error_norm": lambda found: found.value,
    "A": lambda A: A[:6],
    "E": lambda E: E[:6, :6],
}


def recomputed(X, sigma=1.0, shake=None, kind=kv.Gaussian):
    return RecomputedSample(
        exact.ExactSpectrum(np.array(X, float).reshape(len(X), -1), kind(sigma=sigma)), shake
    )


def owners(sample):
    return {"sample": sample, "approx": sample.nystrom(landmarks=[0, 1, 2, 2, 4, 7], r=2)}


PUBLIC = [
    (owner, name)
    for owner, thing in owners(kv.Sample(X, kv.Gaussian())).items()
    for name in dir(thing)
    if not name.startswith("_") and name not in GIVEN
]


@pytest.mark.parametrize(("owner", "name"), PUBLIC)
def test_every_public_quantity_comes_from_mpmath_and_agrees(owner, name):
    def read(sample):
        return CALLS.get(name, np.asarray)(getattr(owners(sample)[owner], name))

    plain, precise = read(kv.Sample(X, kv.Gaussian())), read(recomputed(X))
    np.testing.assert_allclose(precise, plain, atol=1e-10)
    shaken = read(recomputed(X, shake=np.random.default_rng(0)))
    assert not np.array_equal(shaken, precise), "only what passed through mpmath is shaken"


@pytest.mark.parametrize("engine", DERIVED, ids=lambda engine: engine.__name__)
def test_no_quantity_is_inherited_from_the_engine_unnoticed(engine):
    """A new one would stay in float64 under "Confirmed with 100 digits"; a renamed one too."""

    def made(sample):
        return {kv.Sample: sample, Nystrom: sample.nystrom(4, 2), Fourier: sample.fourier(4)}[
            engine
        ]

    plain, precise = made(kv.Sample(X, kv.Gaussian())), made(recomputed(X))
    public = {name for name in dir(plain) if not name.startswith("_")}
    overridden = {name for name in vars(type(precise)) if not name.startswith("__")}
    assert public - overridden - GIVEN == DERIVED[engine], "write it in mpmath, in recomputed.py"
    assert overridden - {"round", "_exact_at"} <= set(dir(plain))


@pytest.mark.parametrize("kind", [kv.Laplacian, kv.Matern, partial(kv.Matern, nu=0.8)], ids=str)
def test_each_of_our_kernels_is_written_in_mpmath(kind):
    np.testing.assert_allclose(recomputed(X, 1.7, kind=kind).K, kind(sigma=1.7)(X), rtol=1e-12)


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["name"])
def test_the_reference_cases_agree_to_their_last_digits(case):
    approx = recomputed(case["X"], case["sigma"]).nystrom(landmarks=case["landmarks"], r=case["r"])
    expected = case["expected"]
    for name in ("gap", "hs_distance", "error", "subspace_error", "P_frobenius"):
        assert getattr(approx, name) == pytest.approx(expected[name], rel=1e-11)


def test_at_the_whole_rank_the_shapes_are_the_engines():
    plain, precise = (s.nystrom(3, 3) for s in (kv.Sample([0, 1, 2]), recomputed([0, 1, 2])))
    assert (precise.A.shape, precise.E.shape) == (plain.A.shape, plain.E.shape)


def test_it_resolves_what_float64_cannot():
    approx = recomputed([0, 1e-10]).nystrom(landmarks=[0], r=1)
    assert approx.error == pytest.approx(1e-20, rel=1e-12, abs=0)
    assert approx.sample.eigenvalues()[1] == pytest.approx(5e-21, rel=1e-12, abs=0)


def test_the_certificates_give_the_known_objective_gap():
    approx = recomputed(100 * np.arange(8)).nystrom(landmarks=[0, 1], r=2)
    gap = RecomputedLearning(approx, np.ones(8), kv.Hinge(2), 1.0).objective_gap
    assert abs(gap.value - 0.1875) <= gap.error < 1e-9


def own_subspace_error(approx):
    values, vectors = eigh(approx.sample.K[::-1, ::-1])
    top = vectors[::-1, -approx.r :]
    return norm((top * values[-approx.r :]) @ top.T - approx.K_hat_r, 2), approx.subspace_error


ONLY_ROUNDING = {
    "a residual, magnified": lambda a: (1e15 * norm(a.K_hat_r - a.Z @ a.Z.T.copy() / 3 * 3), 0),
    "a root of a rounded zero": lambda a: (max(-eigvalsh(a.sample.K - a.K_hat_r)[0], 0) ** 0.5, 0),
    "an equality": lambda a: (1e9 * a.subspace_error, 1e9 * norm(a.sample.K_r(a.r) - a.K_hat_r, 2)),
    "the engine's own noise": lambda a: (1e12 * a.hs_distance, 0) if balanced(a) else None,
    "a tie, settled two ways": own_subspace_error,
}


def balanced(approx):
    return sorted(approx.landmarks) == list(range(approx.sample.n))


@pytest.mark.parametrize("claim", ONLY_ROUNDING.values(), ids=ONLY_ROUNDING)
def test_rounding_raises_alarms_but_is_never_reported(claim):
    found = kv.search(claim, trials=900, max_points=6, progress=False)
    assert found.false_alarms and not found.violated and not found.ratio > 1


def test_a_violation_that_needs_no_particular_tie_break_is_confirmed_at_a_tie():
    case = Sites(np.array([[0.0], [15.0]]), np.ones(2, int), np.ones(2, int), 1.0, 1, 2)
    assert FunctionJudge(lambda a: (a.error, 0.5)).confirm(case).violated
    assert FunctionJudge(own_subspace_error).confirm(case) is None


def test_a_direction_that_float64_drops_from_the_whole_rank_is_no_counterexample():
    def one_more_landmark(a):
        return [a.sample.nystrom(landmarks=[*a.landmarks, *more]).error for more in ([0], [])]

    sites = np.array([6.3, 4.0, 4.81, 4.88299, 4.883, 4.1, 6.29])[:, None]
    case = Sites(sites, np.ones(7, int), np.array([0, 1, 1, 1, 1, 0, 1]), 1.0, 1, 7)
    judge = FunctionJudge(one_more_landmark)
    assert judge.weigh(case).violated and not judge.confirm(case).violated


def test_a_real_violation_of_a_millionth_is_reported():
    found = kv.search(lambda a: (a.error * (1 + 1e-6), norm(a.sample.K - a.K_hat_r, 2)), trials=50)
    assert found.violated and found.ratio == pytest.approx(1 + 1e-6, abs=1e-9)
