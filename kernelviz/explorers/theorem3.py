"""Theorem 3: a matrix and an operator with one norm, and the function that attains it."""

from functools import cache, lru_cache

import numpy as np
from numpy.linalg import eigvalsh, norm

import kernelviz as kv
from kernelviz.explorers import Choice, Explorer, Slider, Steps, explorer, lemma2, theorem4
from kernelviz.figures import theorem3 as figures
from kernelviz.inputs import Array, frozen
from kernelviz.numerics.approximation.nystrom import Nystrom
from kernelviz.numerics.approximation.sample import Sample
from kernelviz.numerics.perturbation import error_operator

WORST = "the worst"
FUNCTIONS = [WORST, "φ₁", "φ₂", "φ₃", "φ₄", "φ₅", "φ₆"]
RESOLVED = 24  # this many eigenvalues of the line's K stand clear of rounding


@lru_cache(maxsize=2)
def _sunflower(n: int, width: float) -> Sample:
    """Points that fill an ellipse, in order round it. For the kernel x·y, L_N = diag(1, width²)."""
    k = np.arange(n) + 0.5
    angles = k * 180 * (3 - 5**0.5) % 360
    disc = (np.sqrt(k) * figures.direction(angles)).T[angles.argsort()]
    U, _, Vt = np.linalg.svd(disc, full_matrices=False)
    return Sample(n**0.5 * U @ Vt * [1, width], lambda X, Y: X @ Y.T)


@explorer
def cloud() -> Explorer[figures.Cloud]:
    """With the kernel x·y the RKHS is the plane: an N × N error, and the 2 × 2 operator in it."""

    def compute(angle: int, width: float, n: int) -> figures.Cloud:
        sample, landmark = _sunflower(n, width), figures.direction(angle)
        approx = Nystrom(sample, None, landmark[None], 1, "given")
        H, H_hat, root = np.diag([1, 0]), np.outer(landmark, landmark), np.diag([1, width])
        difference = sample.K_r(1) - approx.K_hat_r
        return figures.Cloud(
            angle=angle,
            width=width,
            X=sample.X,
            shadows=(sample.X @ H, sample.X @ H_hat),
            difference=difference,
            norm=float(abs(eigvalsh(difference)).max()),
            unweighted=float(norm(H - H_hat, 2)),
            weighted=float(norm(root @ (H - H_hat) @ root, 2)),
            theorem=kv.check("theorem3", approx),
        )

    controls = {
        "angle": Slider("angle in degrees", 0, 90, 30),
        "width": Slider("width", 0, 0.96, 0.6, step=0.02),
        "n": Steps("N", [10, 20, 40, 80, 160], 40),
    }
    presets: dict[str, dict[str, float]] = {
        "Flat cloud": {"width": 0.0},
        "Nearly round": {"width": 0.96},
        "More points": {"n": 160},
    }
    return Explorer(figures.cloud, compute, controls, presets)


@explorer
def dictionary() -> Explorer[figures.Dictionary]:
    """Two points and one landmark: a unit vector u, and the unit function g that plays its part."""

    def compute(angle: int, kappa: float) -> figures.Dictionary:
        sample = Sample([0, np.sqrt(-2 * np.log(kappa))], kv.Gaussian(sigma=1.0))
        approx, V = sample.nystrom(landmarks=[0], r=1), sample.eigenvectors(2)
        signs = np.sign(V[0])  # so that the landmark has positive coordinates
        matrix = sample.K_r(1) - approx.K_hat_r
        operator = 2 * np.outer(signs, signs) * error_operator.in_eigenbasis(approx)
        u = figures.direction(angle)
        g = u @ V * signs
        return figures.Dictionary(
            angle=angle,
            maps=(matrix, operator),
            units=(u, g),
            images=(matrix @ u, operator @ g),
            stretches=(float(norm(matrix @ u)), float(norm(operator @ g))),
            V=V * signs,
        )

    controls = {
        "angle": Slider("angle of u", -180, 180, 120, step=3),
        "kappa": Slider("κ(x₁, x₂)", 0.05, 0.95, 0.6, step=0.05),
    }
    presets: dict[str, dict[str, float]] = {
        "First eigenvector": {"angle": 45},
        "Second eigenvector": {"angle": -45},
        "Distant points": {"kappa": 0.1},
    }
    return Explorer(figures.dictionary, compute, controls, presets)


@explorer
def routes() -> Explorer[figures.BothSides]:
    """(K_r − K̂_r)/N and the operator L_N^½ ΔH L_N^½, with the eigenvalues of each."""

    def compute(m: int, r: int, gap: float, seed: int) -> figures.BothSides:
        sample = theorem4.clustered(r, gap)
        approx = sample.nystrom(m, r, seed)
        T = error_operator.in_eigenbasis(approx)
        U, Z = sample.spectrum.leading(r), approx.Z
        return figures.BothSides(
            gap=gap,
            approx=approx,
            difference=np.hstack([U, Z]) @ np.hstack([U, -Z]).T,
            T=T,
            by_matrix=error_operator.matrix_eigenvalues(approx) / sample.n,
            by_operator=error_operator.outermost(eigvalsh(T), r),
            theorem=kv.check("theorem3", approx),
        )

    presets: dict[str, dict[str, float]] = {
        "Rank one": {"r": 1},
        "Few landmarks": {"m": 8},
        "Almost no gap": {"gap": 0.01},
        "Five clusters": {"r": 5, "gap": 0.05},
    }
    return Explorer(figures.routes, compute, theorem4.dials(), presets)


@cache
def _bases() -> tuple[Array, Array]:
    """The first eigenvectors of the line's K, and its eigenfunctions on the grid."""
    sample = lemma2.line()
    V, phi = sample.eigenvectors(RESOLVED), sample.eigenfunctions(lemma2.GRID, RESOLVED)
    return frozen(V), frozen(phi)


@explorer
def attaining() -> Explorer[figures.Attaining]:
    """A unit vector u through the matrix, and its unit function g through the operator."""

    def compute(m: int, seed: int, r: int, g: str) -> figures.Attaining:
        sample, (V, phi) = lemma2.line(), _bases()
        approx, n = sample.nystrom(m, r, seed), sample.n
        T = error_operator.in_eigenbasis(approx)[:RESOLVED, :RESOLVED]
        worst = np.linalg.eigh(T)[1][:, -1]
        worst *= np.sign(max(phi @ worst, key=abs))
        c = worst if g == WORST else np.eye(RESOLVED)[FUNCTIONS.index(g) - 1]
        u, damped = V @ c, np.sqrt(sample.eigenvalues(RESOLVED) / n) * c
        shadow = phi[:, :r] @ damped[:r]
        shadow_hat = approx.features(lemma2.GRID) @ (damped @ approx.A[:RESOLVED])
        image = (sample.K_r(r) - approx.K_hat_r) @ u
        return figures.Attaining(
            approx=approx,
            grid=lemma2.GRID,
            g=g,
            u=u,
            curve=phi @ c,
            damped=phi @ damped,
            shadow=shadow,
            shadow_hat=shadow_hat,
            moved=shadow - shadow_hat,
            image=image / n**0.5,
            by_matrix=float(norm(image)) / n,
            by_operator=float(norm(T @ c)),
        )

    controls = lemma2.dials() | {"g": Choice("g", FUNCTIONS)}
    presets: dict[str, dict[str, int | str]] = {
        "Top eigenfunction": {"g": "φ₁"},
        "Many landmarks": {"m": 80},
        "A group missed": {"m": 2},
    }
    return Explorer(figures.attaining, compute, controls, presets)
