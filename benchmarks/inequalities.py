"""Statements of matrix analysis, true and false, each as a `kv.Proof` of one step.

The true ones have sizes that vary. The false ones have fixed sizes, with 10 to 50 unknowns: they
are well-known traps, and sharp bounds lowered by 2%.
"""

import numpy as np
from numpy import log, sqrt, trace
from numpy.linalg import cond, det, eigh, eigvals, eigvalsh, inv, norm, pinv, solve, svdvals
from scipy.linalg import expm

import kernelviz as kv
from kernelviz.spaces import PSD, Integer, Matrix, Orthonormal, Real, Symmetric, Vector

TRUE: dict[str, kv.Proof] = {}
FALSE: dict[str, kv.Proof] = {}
LOWERED = 0.98


def entry(book, *given, relation="<=", **spaces):
    def enter(step):
        proof = book[step.__name__] = kv.Proof(step.__name__, **spaces)
        for hypothesis in given:
            proof.given(hypothesis)
        proof.step(step, relation=relation)

    return enter


def true(*given, **options):
    return entry(TRUE, *given, n=Integer(2, 6), **options)


def false(*given, **options):
    return entry(FALSE, *given, **options)


def of(function, A):
    """A function of a symmetric matrix."""
    values, vectors = eigh(A)
    return (vectors * function(values)) @ vectors.T


def root(A):
    return of(lambda values: sqrt(values.clip(0)), A)


def gap(A):
    return np.diff(eigvalsh(A))[-1]


def sine(A, B):
    """Of the angle between their top eigenvectors. The root turns 1e-16 into 1e-8."""
    return sqrt(max(1 - (eigh(A)[1][:, -1] @ eigh(B)[1][:, -1]) ** 2, 0))


def ordered(A, B):
    return eigvalsh(B - A)[0] >= 0


def definite(A):
    return eigvalsh(A)[0] > 0


def inside_the_gap(A, E):
    return norm(E, 2) < gap(A) / 2


def contraction(M):
    return norm(M, 2) < 1


def positive(M):
    return (M > 0).all()


def dominant(M):
    return (2 * abs(M.diagonal()) > abs(M).sum(axis=1)).all()


def increasing(x, y):
    return (np.diff(x) >= 0).all() and (np.diff(y) >= 0).all()


def between_1_and_4(A):
    return eigvalsh(A)[0] >= 1 and eigvalsh(A)[-1] <= 4


S, P, M, V = Symmetric("n"), PSD("n"), Matrix("n", "n"), Vector("n")


@true(A=S, E=S)
def weyl(A, E):
    return abs(eigvalsh(A + E) - eigvalsh(A)), norm(E, 2)


@true(A=S, B=S)
def hoffman_wielandt(A, B):
    return norm(eigvalsh(A) - eigvalsh(B)), norm(A - B)


@true(A=S)
def interlacing(A):
    whole, part = eigvalsh(A), eigvalsh(A[1:, 1:])
    return np.append(whole[:-1], part), np.append(part, whole[1:])


@true(A=S)
def schur_horn(A):
    return eigvalsh(A).cumsum(), np.sort(A.diagonal()).cumsum()


@true(A=S, Q=Orthonormal("n", 2))
def ky_fan(A, Q):
    return trace(Q.T @ A @ Q), eigvalsh(A)[-2:].sum()


@true(relation="psd", A=P, B=P)
def schur_product(A, B):
    return 0, A * B


@true(A=P, B=P)
def oppenheim(A, B):
    return det(A) * B.diagonal().prod(), det(A * B)


@true(A=P)
def hadamard(A):
    return det(A), A.diagonal().prod()


@true(A=P, B=P)
def minkowski(A, B, n):
    return abs(det(A)) ** (1 / n) + abs(det(B)) ** (1 / n), abs(det(A + B)) ** (1 / n)


@true(A=P)
def log_det_and_trace(A, n):
    return log(det(np.eye(n) + A)), trace(A)


@true(A=M, B=M)
def von_neumann(A, B):
    return abs(trace(A @ B)), svdvals(A) @ svdvals(B)


@true(A=S, B=S)
def golden_thompson(A, B):
    return trace(expm(A + B)), trace(expm(A) @ expm(B))


@true(A=P, B=P)
def powers_stormer(A, B):
    return norm(root(A) - root(B)) ** 2, norm(A - B, "nuc")


@true(ordered, relation="psd", A=P, B=P)
def loewner_heinz(A, B):
    return root(A), root(B)


@true(definite, ordered, relation="psd", A=P, B=P)
def inverse_reverses_order(A, B):
    return inv(B), inv(A)


@true(definite, relation="==", A=P, U=Matrix("n", 2))
def woodbury(A, U):
    W = solve(A, U)
    return inv(A + U @ U.T), inv(A) - W @ solve(np.eye(2) + U.T @ W, W.T)


@true(relation="==", X=Matrix("n", 3), lam=Real(1e-8, 10))
def push_through(X, lam, n):
    return solve(X.T @ X + lam * np.eye(3), X.T), X.T @ inv(X @ X.T + lam * np.eye(n))


@true(relation="==", X=Matrix("n", 3), Y=Matrix(3, "n"))
def sylvester(X, Y, n):
    return det(np.eye(n) + X @ Y), det(np.eye(3) + Y @ X)


@true(relation="==", X=Matrix("n", 3))
def pseudoinverse_of_gram(X):
    return pinv(X), pinv(X.T @ X) @ X.T


@true(inside_the_gap, A=S, E=S)
def sin_theta(A, E):
    return sine(A, A + E), norm(E, 2) / (gap(A) - norm(E, 2))


@true(inside_the_gap, A=S, E=S)
def sin_2_theta(A, E):
    s = sine(A, A + E)
    return s * sqrt(1 - s**2) * gap(A), norm(E, 2)


@true(contraction, M=M)
def neumann_series(M, n):
    return norm(inv(np.eye(n) - M), 2), 1 / (1 - norm(M, 2))


@true(definite, A=P, x=V)
def kantorovich(A, x):
    return (x @ A @ x) * (x @ solve(A, x)), (2 + cond(A) + 1 / cond(A)) / 4 * (x @ x) ** 2


@true(relation="psd", K=P)
def nystrom_is_below(K):
    return K[:, :2] @ pinv(K[:2, :2], hermitian=True) @ K[:2], K


@false(A=Symmetric(4), E=Symmetric(4))
def norm_by_top_eigenvalues(A, E):
    return norm(A + E, 2), eigvalsh(A)[-1] + eigvalsh(E)[-1]


@false(ordered, relation="psd", A=PSD(4), B=PSD(4))
def square_is_monotone(A, B):
    return A @ A, B @ B


@false(ordered, relation="psd", A=Symmetric(4), B=Symmetric(4))
def exponential_is_monotone(A, B):
    return expm(A), expm(B)


@false(relation="psd", A=PSD(3), B=PSD(3))
def cube_is_convex(A, B):
    return (A + B) @ (A + B) @ (A + B) / 8, (A @ A @ A + B @ B @ B) / 2


@false(relation="psd", A=Symmetric(3), B=Symmetric(3))
def absolute_value_is_subadditive(A, B):
    return of(abs, A + B), of(abs, A) + of(abs, B)


@false(A=PSD(4), B=PSD(4), C=PSD(4))
def trace_of_three_is_positive(A, B, C):
    return 0, trace(A @ B @ C)


@false(A=Symmetric(3), B=Symmetric(3), C=Symmetric(3))
def golden_thompson_for_three(A, B, C):
    return trace(expm(A + B + C)), abs(trace(expm(A) @ expm(B) @ expm(C)))


@false(relation="psd", A=PSD(5))
def entrywise_absolute_value_is_psd(A):
    return 0, abs(A)


@false(A=Symmetric(4), B=Symmetric(4))
def absolute_value_is_lipschitz(A, B):
    return norm(of(abs, A) - of(abs, B), 2), norm(A - B, 2)


@false(positive, M=Matrix(4, 4), N=Matrix(4, 4))
def spectral_radius_is_subadditive(M, N):
    return abs(eigvals(M + abs(N))).max(), abs(eigvals(M)).max() + abs(eigvals(abs(N))).max()


@false(relation="==", X=Matrix(3, 4), Y=Matrix(4, 3))
def pseudoinverse_of_a_product(X, Y):
    return pinv(X @ Y), pinv(Y) @ pinv(X)


@false(A=Symmetric(6), E=Symmetric(6))
def weyl_lowered(A, E):
    return eigvalsh(A + E)[2], eigvalsh(A)[2] + LOWERED * norm(E)


@false(A=Symmetric(6), B=Symmetric(6))
def hoffman_wielandt_lowered(A, B):
    return norm(eigvalsh(A) - eigvalsh(B)), LOWERED * norm(A - B)


@false(A=Matrix(5, 5), B=Matrix(5, 5))
def boettcher_wenzel_lowered(A, B):
    return norm(A @ B - B @ A), LOWERED * sqrt(2) * norm(A) * norm(B)


@false(A=Matrix(5, 5), B=Matrix(5, 5))
def von_neumann_lowered(A, B):
    return trace(A @ B), LOWERED * svdvals(A) @ svdvals(B)


@false(A=Matrix(7, 7))
def hadamard_lowered(A):
    return det(A), LOWERED * norm(A, axis=0).prod()


@false(A=Symmetric(6), Q=Orthonormal(6, 3))
def ky_fan_lowered(A, Q):
    return norm(Q.T @ A @ Q, "nuc"), LOWERED * svdvals(A)[:3].sum()


@false(A=PSD(5), B=PSD(5))
def commutator_of_psd_lowered(A, B):
    return norm(A @ B - B @ A, 2), LOWERED * norm(A, 2) * norm(B, 2) / 2


@false(x=Vector(30))
def wirtinger_lowered(x):
    return 4 * np.sin(np.pi / 62) ** 2 * (x @ x), LOWERED * norm(np.diff(np.pad(x, 1))) ** 2


@false(inside_the_gap, A=Symmetric(5), E=Symmetric(5))
def sin_2_theta_lowered(A, E):
    s = sine(A, A + E)
    return s * sqrt(1 - s**2) * gap(A), LOWERED * norm(E) / sqrt(2)


@false(inside_the_gap, A=Symmetric(4), E=Symmetric(4))
def angle_under_45_degrees_lowered(A, E):
    return sine(A, A + E), LOWERED * sqrt(0.5)


@false(between_1_and_4, A=Symmetric(5), x=Vector(5))
def kantorovich_lowered(A, x):
    return (x @ A @ x) * (x @ solve(A, x)), LOWERED * 25 / 16 * (x @ x) ** 2


@false(dominant, M=Matrix(5, 5))
def varah_lowered(M):
    return norm(inv(M), np.inf) * (2 * abs(M.diagonal()) - abs(M).sum(axis=1)).min(), LOWERED


@false(increasing, x=Vector(8), y=Vector(8))
def chebyshev_lowered(x, y):
    return np.std(x) * np.std(y) / 7, LOWERED * np.cov(x, y, bias=True)[0, 1]


@false(between_1_and_4, A=Symmetric(5), Q=Orthonormal(5, 2))
def wielandt_lowered(A, Q):
    return norm(A @ Q - Q @ (Q.T @ A @ Q)), LOWERED * 1.5 * sqrt(2)
