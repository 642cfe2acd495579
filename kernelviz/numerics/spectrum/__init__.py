"""The eigenvalues and eigenvectors of a sample's K, for data of any size."""
