"""A bare `interact` that computes nothing, with a figure labelled as a lesson's is."""

import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact

points = np.random.default_rng(0).standard_normal((600, 2))
matrix = np.exp(-(np.subtract.outer(*2 * [np.linspace(-3, 3, 200)]) ** 2))
curve = 0.8 ** np.arange(20)


@interact(m=(2, 300))
def three_panels(m=100):
    figure, (left, middle, right) = plt.subplots(1, 3, figsize=(10, 4), layout="constrained")
    left.plot(*points.T, ".", label="points")
    left.set_title(f"m = {m}")
    left.legend(loc="upper right")
    figure.colorbar(middle.imshow(matrix))
    middle.set_title(r"$\hat K_r$")
    right.plot(curve, label="eigenvalues")
    right.set(title="The spectrum", xlabel="$i$", ylabel=r"$\lambda_i / N$")
    right.legend(loc="upper right")
    plt.show()
