"""Kernels, samples, and the two approximations of K: Nyström's and Fourier's."""
