"""How far sampling moves an operator, and how far that tilts its eigenvectors."""
