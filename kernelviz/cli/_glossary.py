"""What the report explains to a reader who has taken no lesson."""

INTRODUCTION = (
    "A kernel method works with the matrix K of similarities between every two rows of a table, "
    "which soon grows too large. The Nyström method approximates K from m chosen rows, the "
    "landmarks; random Fourier features approximate it from m random frequencies. This page "
    "measures both on one table. It also tests there, step by step, the proofs of Yang, Li, "
    "Mahdavi, Jin and Zhou (NIPS 2012) that Nyström does well when the eigenvalues of K have a "
    "wide gap. The symbols are listed near the end."
)

LEDGER = (
    "Each claim is an equation or an inequality from the proofs, and both of its sides were "
    "computed on this data. The slack is the room to spare: the right side less the left."
)

VERDICTS = [
    ("holds", "true on this data, which tests the claim but does not prove it"),
    ("fails", "false on this data, by more than rounding can explain"),
    ("inapplicable", "not tested, since the data does not meet a hypothesis of the claim"),
    ("undecided", "the numbers cannot settle it, as when a claim holds only with some probability"),
    (
        ".printed",
        "ends the id of a slip: a misprint or small error in the paper's appendix, tested as it "
        "was printed. It may fail, and its repaired form is tested beside it",
    ),
]

SYMBOLS = [
    ("N, xᵢ", "the number of rows, and row i"),
    ("κ, σ", "the kernel, which scores the similarity of two rows, and its width"),
    ("K, λᵢ", "the N × N matrix of κ(xᵢ, xⱼ), and its eigenvalues, largest first"),
    ("m", "the number of landmarks, or of Fourier frequencies"),
    ("K̂, λ̂ᵢ", "the m × m matrix of κ between the landmarks, and its eigenvalues"),
    ("r, K_r", "the rank, or number of eigenvalues kept, and the best approximation of that rank"),
    ("K̂_r", "the Nyström approximation of K at rank r, made from the landmarks"),
    ("Z", "a method's features, a row for each row of data; ZZᵀ approximates K"),
    ("‖·‖₂, ‖·‖_F", "a matrix's largest singular value, and the root of its sum of squares"),
    ("Δ", "the eigengap (λ_r − λ_{r+1})/N"),
    ("L_N, L_m", "K/N and K̂/m as operators on functions, where the two can be compared"),
    ("h", "the Hilbert–Schmidt distance from L_m to L_N, which shrinks as m grows"),
    ("φᵢ, φ̂ᵢ", "the eigenfunctions of L_N and of L_m"),
    ("H_r, Ĥ_r, ΔH", "the projections onto the first r of each, and their difference"),
    ("P, θ, p", "how far the one subspace tilts from the other, its angles, and 2h/(Δ − h)"),
    ("M, E, γ, δ", "in Lemma 4: a matrix, a change to it, its coupling, and the gap that is left"),
]

LEARNING_SYMBOLS = [
    ("yᵢ, ℓ, C", "the label of row i, the loss of a prediction, and a bound on the loss's slope"),
    ("λ, ℒ", "the weight of the penalty on ‖f‖², and the mean loss plus that penalty"),
    ("f*_N, f*_m", "the predictors that minimise ℒ: with all of K, and with Nyström's features"),
    ("z_n, z_f, w", "a row's Nyström features, its Fourier features, and weights on them"),
    ("w∘γ", "in Proposition 1: those weights, each times a scale of its own"),
    ("ℒ_Z, β", "the least ℒ on Fourier features, and a bound on the loss's curvature"),
    ("S, eᵢ", "the part of their cost that averages to 0, and their change to prediction i"),
    ("Λ, ε, C₂", "in Theorem 2: the excess risk, a rate of learning, and a constant left open"),
]
