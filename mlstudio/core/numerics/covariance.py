"""The covariance of fitted weights β = (w; b), which is the inverse of the Fisher information.

It is kept as a root L, with covariance LLᵀ. Then the standard error of any aᵀβ is the length of
aᵀL, and X̂ᵀWX̂, which would lose half of the digits, is never formed.
"""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.numerics.objective import Objective

_CELLS_AT_ONCE = 16_000  # few enough to stay in the processor's cache


def covariance_root(X: Floats, weights: Floats) -> Floats:
    """L (d + 1, d + 1) with LLᵀ = (X̂ᵀWX̂)⁻¹, where the rows' `weights` are the diagonal of W."""
    total, d = weights.sum(), X.shape[1]
    centre, size = weights @ X / total, max(_CELLS_AT_ONCE // (d + 1), 8 * d)
    R: Floats = np.empty((0, d))
    for start in range(0, len(X), size):
        checkpoint()
        rows = slice(start, start + size)
        A = np.sqrt(weights[rows, None]) * (X[rows] - centre)
        R = np.asarray(np.linalg.qr(np.vstack([R, A]), mode="r"))
    # The score at the centre is uncorrelated with w, and b is that score less wᵀcentre.
    T = np.linalg.inv(R)
    return np.block([[T, np.zeros((d, 1))], [-centre @ T, total**-0.5]])


def contrast_roots(softmax: Objective, beta: Floats, weights: Floats) -> Floats:
    """A root for each βₖ − β₀, as only such differences change a probability.

    The Hessian is formed in inputs that are uncorrelated under `weights`, where it rounds well.
    """
    L = covariance_root(softmax.X, weights)
    L[-1, -1] = 1  # so that the last of the new inputs is still the constant 1
    whitened = replace(softmax, X=softmax.X @ L[:-1, :-1] + L[-1, :-1])
    hessian = whitened.at(np.linalg.solve(L, beta.T).T).hessian
    roots = np.linalg.inv(np.linalg.cholesky(hessian).T).reshape(*beta.shape, -1)
    return L @ (roots[1:] - roots[0])
