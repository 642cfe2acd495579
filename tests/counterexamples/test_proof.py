"""A user's own proof: its ledger, its frequencies, its search and its messages."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import eigvalsh, inv, norm

import kernelviz as kv
from kernelviz.counterexamples import ConjectureError, NothingTested
from kernelviz.counterexamples.loop import budget
from kernelviz.counterexamples.own.assignment import Assignment
from kernelviz.counterexamples.own.parts import Entries
from kernelviz.spaces import PSD, Integer, Matrix, Nystrom, Orthonormal, Real, Symmetric, Vector
from tests.counterexamples import one_step

A, E = np.diag([2.0, 1.0]), np.array([[0, 0.5], [0.5, 0]])


def weyl():
    proof = kv.Proof("Weyl", n=Integer(2, 6), A=Symmetric("n"), E=Symmetric("n"))

    @proof.step(formula=r"\lambda_1(A + E) \le \lambda_1(A) + \|E\|")
    def top(A, E):
        """The top eigenvalue moves by at most ‖E‖₂"""
        return eigvalsh(A + E)[-1], eigvalsh(A)[-1] + norm(E, 2)

    @proof.given
    def small(E):
        """‖E‖₂ < 1"""
        return norm(E, 2) < 1

    @proof.given
    def idle(A):
        return A[0, 0] > 0

    @proof.step(relation="psd")
    def below(A, E, n):
        return A + E, A + np.eye(n)

    return proof


def search(proof, *step, trials=1000, **options):
    return proof.search(*step, trials=trials, progress=False, **options)


def test_a_hypothesis_governs_only_the_steps_below_it():
    assert all(weyl().verify(A=A, E=E))
    ledger = weyl().verify(A=A, E=4 * E)
    assert [check.verdict for check in ledger] == ["holds", "inapplicable"]
    assert "small (‖E‖₂ < 1)" in ledger["below"].reason and "Weyl" in str(ledger)
    assert ledger["top"].rhs == 4 and ledger["top"].statement.startswith("The top")


def test_a_proof_disturbs_neither_another_nor_the_course():
    weyl()
    approx = kv.Sample([0, 0, 0, 4], kv.Gaussian()).nystrom(landmarks=[0, 1, 3], r=1)
    assert one_step(lambda x: (x, 0), x=Real(0, 1)).verify(x=1)["step"].verdict == "fails"
    assert kv.check("lemma3", approx) and "top" not in kv.verify(approx)


def test_a_step_may_write_into_its_arrays():
    def doubled(x):
        before = x.sum()
        x *= 2
        return x.sum(), 2 * before

    x = np.ones(3)
    assert all(one_step(doubled, "==", x=Vector(3)).verify(x=x)) and x.sum() == 3


def test_a_size_beyond_the_search_is_verified_with_a_note():
    ledger = weyl().verify(A=np.eye(9), E=np.zeros((9, 9)))
    assert all(ledger) and ledger.notes == ["n = 9 lies beyond Integer(2, 6)."]


def test_a_survivor_says_how_tight_it_is_and_which_hypotheses_it_needs():
    found = search(weyl(), trials=3000)
    assert not found.violated and found.step is None and found.trials < 3000
    assert found.ratio == pytest.approx(1, abs=1e-3) and weyl().verify(**found.inputs)["top"]
    without = found.steps["below"].without
    assert without["small"].violated and not without["idle"].violated
    top, below = str(found).split("below survived")
    assert "hypotheses" not in top and "met its hypotheses" in below and "no proof" in top


def test_the_first_step_that_breaks_is_named_with_a_small_round_case_as_code():
    proof = weyl()

    @proof.step
    def wrong(A, E):
        return norm(A + E, 2), eigvalsh(A)[-1] + eigvalsh(E)[-1]

    @proof.step
    def worse(A):
        return 1, 0

    found = search(proof, trials=2000)
    assert found.violated and found.step == "wrong" and found.ratio > 1 and found.inputs["n"] == 2
    assert all(np.array_equal(value, np.round(value, 1)) for value in found.inputs.values())
    exec(found.code, built := {})
    assert proof.verify(A=built["A"], E=built["E"])["wrong"].verdict == "fails"
    assert found.code in str(found) and str(found) == str(search(proof, trials=2000))
    assert search(proof, "worse").step == "worse"


def test_a_semidefinite_matrix_shrinks_to_a_principal_submatrix():
    space, factor = PSD("n"), np.random.default_rng(0).normal(size=(3, 3))
    smaller = space.value(space.without(Entries(factor), "n", 0), (2, 2))
    assert np.allclose(smaller, (factor @ factor.T)[1:, 1:])


def test_a_later_counterexample_is_tried_on_the_earlier_steps():
    proof = kv.Proof("Needle", x=Real(0, 1000))

    @proof.step
    def flat(x):
        return float(abs(x - 700) < 0.5), 0.5

    @proof.step
    def sloped(x):
        return 0.4, abs(x - 700)

    assert not search(proof, "flat", trials=10, seed=1).violated
    assert search(proof, trials=400, seed=1).step == "flat"


def test_a_result_has_no_truth_value_and_an_untested_one_no_verdict():
    proof = kv.Proof("Never", x=Real(0, 1))
    proof.given(lambda x: x > 2)
    with pytest.raises(kv.InputError, match="no steps"):
        search(proof)

    @proof.step
    def step(x):
        return x, 0

    found = search(proof, trials=50)
    with pytest.raises(NothingTested, match="never met"):
        _ = found.violated
    with pytest.raises(TypeError, match="found.violated"):
        bool(found)
    assert found.inputs is None and "Nothing was tested" in str(found)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: (x[7], 1), "raised IndexError"),
        (lambda x: (1 / int(x[0] > 9), 1), "raised ZeroDivisionError"),
        (lambda x: (np.log(-1 - x @ x), 1), "returned NaN"),
        (lambda x: (x, x[:, None]), r"different shapes, \(3,\) and \(3, 1\)"),
        (lambda x: x[0] < 1, "must return two sides"),
        (lambda x: None, "must return two sides"),
        (lambda x: ("one", 1), "must return numbers"),
        (lambda x: (1j + x, 1), "complex"),
    ],
)
def test_a_step_at_fault_is_named_with_its_inputs(function, message):
    proof = one_step(function, x=Vector(3), unasked=Vector(2))
    for run in (lambda: proof.verify(x=[1, 2, 3]), lambda: search(proof)):
        with pytest.raises(ConjectureError, match=message) as caught:
            run()
        text = str(caught.value)
        assert text.startswith("The step step") and "x = " in text and "unasked" not in text
        assert len(text) < 400 and caught.value.inputs["x"].shape == (3,)


def test_a_fault_on_extreme_cases_alone_is_passed_over_and_said():
    found = search(one_step(lambda M: (1, norm(M) * norm(inv(M))), M=Matrix(3, 3)))
    assert not found.violated and "Passed over" in str(found) and "LinAlgError" in str(found)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: one_step(lambda B: (0, 0), A=Symmetric(2)), "step step asks for B.*inputs are A"),
        (lambda: one_step(lambda: (0, 0), "<"), "relation must be"),
        (lambda: kv.Proof("", A=Symmetric("n")), "size 'n'"),
        (lambda: kv.Proof("", n=Integer(0, 3), x=Vector("n")), "least value"),
        (lambda: kv.Proof("", A=np.eye(2)), "must be a space"),
        (lambda: kv.Proof("", Q=Orthonormal(2, 3)), "No sizes"),
        (lambda: kv.Proof("", A=Symmetric(5000)), "limit is 1,000,000"),
        (lambda: search(one_step(lambda: (0, 0), A=PSD(101))), "limit for a search"),
        (lambda: Real(0, np.inf), "finite"),
        (lambda: Nystrom(kernel="rbf"), "kv.Gaussian"),
        (lambda: weyl().step(probability=2), "probability"),
        (lambda: weyl().step(weyl().steps["top"].comparer.function), "already has"),
        (lambda: weyl().verify(A=A), "top needs E"),
        (lambda: weyl().verify(A=A, E=E, F=E), "no input F"),
        (lambda: weyl().verify(A=A, E=np.eye(3)), "A makes n = 2"),
        (lambda: weyl().verify(n=3, A=A, E=E), "n = 3"),
        (lambda: weyl().verify(A=A, E=np.triu(E)), "E is not a Symmetric"),
        (lambda: weyl().verify(A=A, E=[1, 2]), "E must be a Symmetric"),
        (lambda: weyl().verify(A=A, E=E * np.nan), "finite"),
        (lambda: one_step(lambda: (0, 0), A=PSD(2)).verify(A=E), "not a PSD"),
        (lambda: one_step(lambda: (0, 0), x=Real(0, 1)).verify(x=2), "from 0 to 1"),
        (lambda: one_step(lambda A: (A, 1), "psd", A=PSD(2)).verify(A=A), "square matrices"),
        (lambda: one_step(lambda: (0, 0), given=lambda A: A > 0, A=PSD(2)).verify(A=A), "True or"),
        (lambda: weyl().search("tip"), "try top, below"),
    ],
)
def test_bad_input_is_refused(mistake, message):
    with pytest.raises(kv.InputError, match=message):
        mistake()


def within(bound, probability):
    proof = kv.Proof("Chance", n=Integer(2, 4), x=Vector("n"))

    @proof.step(probability=probability)
    def first(x):
        return abs(x[0]), bound

    return proof


def test_a_step_about_chance_is_judged_by_its_frequency_alone():
    proof = within(1.96, 0.9)
    assert proof.verify(x=[3, 0])["first"].verdict == "undecided"
    odds = proof.frequency("first", draws=600)
    assert odds.draws == 600 and odds.interval[0] < 0.95 < odds.interval[1]
    assert odds.verdict == "holds" and within(1, 0.9).frequency("first").verdict == "fails"
    assert proof.frequency("first", 20, x=lambda rng: 5 + rng.random(3)).met == 0
    with pytest.raises(kv.InputError, match="frequency"):
        search(proof)


def test_a_step_about_chance_may_draw_for_itself():
    proof, rng = kv.Proof("Coin"), np.random.default_rng(0)
    proof.step(lambda: (rng.random(), 0.5), probability=0.4)
    odds = proof.frequency("<lambda>")
    assert odds.draws == 200 and odds.interval[0] < 0.5 < odds.interval[1]


@pytest.mark.parametrize("again", [False, True])
def test_ctrl_c_returns_the_best_so_far(again):
    proof, calls = kv.Proof("Slow", x=Real(0, 1)), []

    @proof.step
    def first(x):
        calls.append(x)
        if len(calls) == 30 or (again and len(calls) > 30):
            raise KeyboardInterrupt
        return x, 2

    proof.step(lambda: (1, 0))
    found = search(proof, trials=10**6)
    assert found.interrupted and not found.violated and [*found.steps] == ["first"]
    assert found.ratio == pytest.approx(max(calls[:29]) / 2, rel=1e-3)


def test_the_steps_share_the_seconds(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(budget.time, "monotonic", lambda: now[0])
    proof = weyl()

    @proof.step
    def slow(E):
        now[0] += 0.01
        return norm(E, 2), 1

    assert not proof.search("slow", seconds=10, progress=False).violated
    assert 7 < now[0] < 12


KERNELS = [None, kv.Gaussian(sigma=50), kv.Laplacian, kv.Matern(sigma=0.5, nu=2.5)]


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_a_kernel_proof_is_searched_with_the_kernel_it_names(kernel):
    proof = kv.Proof("Ridge", approx=Nystrom(kernel, 8), y=Vector("approx"), lam=Real(1e-3, 10))

    def fitted(K, y, lam):
        return y @ K @ np.linalg.solve(K + lam * np.eye(len(y)), y)

    @proof.step
    def less(approx, y, lam):
        return fitted(approx.K_hat_r, y, lam), fitted(approx.sample.K, y, lam)

    @proof.step
    def half(approx, y, lam):
        return fitted(approx.sample.K, y, lam) / 2, fitted(approx.K_hat_r, y, lam)

    found = search(proof, trials=600)
    exec(found.code, built := {})
    ledger = proof.verify(**{name: built[name] for name in found.inputs})
    assert found.step == "half" and [check.verdict for check in ledger] == ["holds", "fails"]
    if kernel:
        assert built["approx"].sample.kernel == Nystrom(kernel).kernel
    assert proof.frequency("less", 10).met == 10


class Stochastic(Matrix):
    def member(self, array):
        return abs(array) / abs(array).sum(axis=1, keepdims=True)


def test_a_space_of_ones_own():
    def bound(order):
        return one_step(lambda P: (norm(P, order), 1), P=Stochastic(3, 3))

    assert not search(bound(np.inf)).violated
    assert np.allclose(search(bound(2)).inputs["P"].sum(axis=1), 1)
    with pytest.raises(kv.InputError, match="not a Stochastic"):
        bound(2).verify(P=2 * np.eye(3))


EVERY_SPACE = kv.Proof(
    "",
    n=Integer(1, 5),
    k=Integer(1, 5),
    i=Integer(-9, 9),
    t=Real(1e-6, 3),
    x=Vector("n"),
    M=Matrix("k", 2),
    S=Symmetric("n"),
    P=PSD("k"),
    Q=Orthonormal("n", "k"),
).signature


@given(st.integers(0, 10**6))
def test_every_case_that_the_search_makes_lies_in_its_spaces(seed):
    rng, names = np.random.default_rng(seed), [*EVERY_SPACE.spaces]
    drawn = Assignment.draw(EVERY_SPACE, names, rng, 9)
    box = drawn.box()
    others = drawn.nearby(rng), drawn.at(rng.uniform(box.low, box.high)), next(drawn.rounder())
    for case in drawn, *others, *drawn.smaller():
        exec("\n".join(case.code()), built := {"np": np})
        inputs, _ = EVERY_SPACE.accept({name: built[name] for name in names})
        assert all(np.array_equal(inputs[name], v) for name, v in case.inputs(names).items())
