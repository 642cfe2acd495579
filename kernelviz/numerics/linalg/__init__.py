"""Linear algebra that knows no kernels: eigenpairs, factors, and work in blocks."""
