"""With no tolerance from the user: rounding never fails a step, and a millionth does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import exp, log, sqrt
from numpy.linalg import det, eigvalsh, inv, norm, qr, solve
from scipy.linalg import hilbert, sqrtm

import kernelviz as kv
from benchmarks.inequalities import FALSE, TRUE, root
from kernelviz.counterexamples.own.assignment import Assignment
from kernelviz.counterexamples.own.judging import StepJudge
from kernelviz.counterexamples.own.parts import Entries
from kernelviz.spaces import PSD, Matrix, Nystrom, Orthonormal, Real, Symmetric, Vector
from tests.counterexamples import one_step

RNG = np.random.default_rng(0)
Q, F = qr(RNG.normal(size=(8, 8)))[0], RNG.normal(size=(8, 2))
GOOD, SINGULAR, ILL = Q @ np.diag(np.linspace(1, 2, 8)) @ Q.T, F @ F.T, hilbert(8)
EYE = np.eye(8)


def verdict(function, relation="<=", **inputs):
    kinds = {0: lambda: Real(-1e20, 1e20), 1: Vector, 2: lambda n, _: PSD(n)}
    spaces = {name: kinds[np.ndim(value)](*np.shape(value)) for name, value in inputs.items()}
    return one_step(function, relation, **spaces).verify(**inputs)["step"].verdict


AT_EQUALITY = [
    (lambda A: (np.trace(A), eigvalsh(A).sum()), "<="),
    (lambda A: (eigvalsh(A).sum(), np.trace(A)), "<="),
    (lambda A: (A @ inv(A), EYE), "=="),
    (lambda A: (norm(A @ inv(A) - EYE), 0), "<="),
    (lambda A: (root(A) @ root(A), A), "psd"),
    (lambda A: (sqrtm(A), root(A)), "=="),
    (lambda A: (det(A @ A), det(A) ** 2), "=="),
    (lambda A: (A @ solve(A, A) - A, 0), "psd"),
    (lambda A: (sqrt(eigvalsh(A @ A)), eigvalsh(A)), "<="),
]


@pytest.mark.parametrize("scale", [1e-12, 1, 1e9])
@pytest.mark.parametrize(("function", "relation"), AT_EQUALITY)
def test_equality_holds_if_well_conditioned_and_never_fails(function, relation, scale):
    assert verdict(function, relation, A=scale * GOOD) == "holds"
    for A in SINGULAR, ILL, np.diag([1.0] + [0] * 7), np.ones((8, 8)):
        assert verdict(function, relation, A=scale * A) in ("holds", "undecided")


@pytest.mark.parametrize("scale", [1e-12, 1e-3, 1, 1e9])
@pytest.mark.parametrize("A", [GOOD, EYE], ids=["turned", "identity"])
@pytest.mark.parametrize(
    ("function", "relation"),
    [
        (lambda A: (np.trace(A) * (1 + 1e-6), eigvalsh(A).sum()), "<="),
        (lambda A: (norm(A + A, 2), (2 - 2e-6) * norm(A, 2)), "<="),
        (lambda A: (A @ inv(A), EYE * (1 + 1e-6)), "=="),
        (lambda A: (A, A - 1e-6 * A[0, 0] * np.outer(Q[0], Q[0])), "psd"),
        (lambda A: (0, eigvalsh(A)[0] * (1 - 1e-6) - 1 / norm(inv(A), 2)), "<="),
        (lambda A: ([1e10, 1 + 1e-6], [1e10, A[0, 0] / A[0, 0]]), "<="),
    ],
)
def test_a_millionth_fails_at_any_scale(function, relation, A, scale):
    assert verdict(function, relation, A=scale * A) == "fails"


@pytest.mark.parametrize("x", 10.0 ** np.arange(-20, -3, 0.7))
@pytest.mark.parametrize(
    "function",
    [
        lambda x: (log(1 + x), x),
        lambda x: (x / 2, log(1 + x)),
        lambda x: (x**2 / 4, 1 - exp(-(x**2) / 2)),
        lambda x: (x / 2, sqrt(1 - np.cos(x) ** 2)),
        lambda x: (sqrt(1 - np.cos(x) ** 2), x),
    ],
)
def test_a_small_input_that_a_1_absorbs_fails_nothing(function, x):
    assert verdict(function, x=x) != "fails"


def test_inputs_of_unlike_sizes():
    assert verdict(lambda x, y: (x, (y + x) - y), x=1e-9, y=1e9) != "fails"
    assert verdict(lambda A, E: (norm(E), norm((A + E) - A)), A=GOOD, E=1e-20 * EYE) != "fails"
    assert verdict(lambda A, E: (norm((A + E) - A), norm(E) / 2), A=GOOD, E=1e-9 * EYE) == "fails"


def test_a_large_error_never_gives_holds():
    assert verdict(lambda A: (2 * det(A), det(A)), A=hilbert(14)) == "undecided"
    assert verdict(lambda A: (inv(A), 1.001 * inv(A)), "==", A=hilbert(12)) == "undecided"


def test_single_precision_is_rounding_too():
    proof = one_step(lambda Q: (Q.T @ Q, EYE), "==", Q=Orthonormal(8, 8))
    assert all(proof.verify(Q=Q.astype(np.float32)))


def test_a_product_that_is_not_symmetric_is_not_semidefinite():
    assert verdict(lambda A, B: (0, A @ B), "psd", A=GOOD, B=np.diag(1 + F[:, 0] ** 2)) == "fails"


@pytest.mark.parametrize("name", TRUE)
@settings(max_examples=15)
@given(seed=st.integers(0, 10**6))
def test_no_true_statement_fails_on_a_case_with_a_pattern(name, seed):
    proof = TRUE[name]
    names = [*proof.signature.spaces]
    inputs = Assignment.draw(proof.signature, names, np.random.default_rng(seed), 6).inputs(names)
    assert not proof.verify(**inputs).failed


@pytest.mark.parametrize("name", ["woodbury", "sin_2_theta", "pseudoinverse_of_gram", "minkowski"])
def test_the_search_raises_no_false_alarm(name):
    assert not TRUE[name].search(trials=3000, progress=False).violated


@pytest.mark.parametrize(
    "name", ["square_is_monotone", "boettcher_wenzel_lowered", "kantorovich_lowered"]
)
def test_the_search_refutes_and_the_ledger_agrees(name):
    found = FALSE[name].search(trials=40_000, progress=False)
    assert found.violated and FALSE[name].verify(**found.inputs).failed


def test_the_search_finds_a_millionth():
    proof = one_step(lambda M: (norm(M, 2), (1 - 1e-6) * norm(M)), M=Matrix(3, 3))
    assert proof.search(trials=2000, progress=False).violated


def test_a_hypothesis_with_a_tolerance_is_not_exploited():
    proof = one_step(
        lambda A, B: ((A + B) @ (A - B), A @ A - B @ B),
        "==",
        given=lambda A, B: np.allclose(A @ B, B @ A, rtol=0, atol=1e-12),
        A=Symmetric(2),
        B=Symmetric(2),
    )
    assert not proof.search(trials=3000, progress=False).violated


def test_a_hypothesis_that_only_rounding_meets_gives_no_counterexample():
    def minors_positive(A):
        return all(det(A[:k, :k]) > 0 for k in (1, 2, 3))

    sylvester = one_step(lambda A: (0, eigvalsh(A)[0]), given=minors_positive, A=Symmetric(3))
    judge, fooled = StepJudge(sylvester.steps["step"], sylvester.signature), 0
    for v in np.random.default_rng(0).random((200, 3)):
        A = np.outer(v, v) - np.diag([0, 0, 1])
        case = Assignment(sylvester.signature, {"A": Entries(A, triangular=True)})
        fooled += minors_positive(A)
        assert judge.confirm(case) is None
    assert fooled


X = RNG.normal(size=(60, 2))
SAMPLES = {
    "small": kv.Sample(X[:12]),
    "stacks": kv.Sample([0] * 5 + [50] * 5, kv.Gaussian()),
    "wide": kv.Sample(X, kv.Gaussian(sigma=30)),
    "Laplacian": kv.Sample(X, kv.Laplacian()),
    "matrix": kv.Sample.from_matrix(X @ X.T),
}


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_an_approximation_of_any_kind_has_its_rounding_found(sample):
    def verdict(function, relation="<="):
        proof = one_step(function, relation, approx=Nystrom())
        return proof.verify(approx=sample.nystrom(landmarks=[0, 1, 7, 7], r=1))["step"].verdict

    assert verdict(lambda approx: (approx.K_hat_r, approx.sample.K), "psd") == "holds"
    assert (
        verdict(lambda approx: (approx.error, norm(sample.K - approx.K_hat_r, 2)), "==") != "fails"
    )
    assert verdict(lambda approx: (approx.sample.K * (1 + 1e-6), approx.sample.K), "psd") == "fails"
