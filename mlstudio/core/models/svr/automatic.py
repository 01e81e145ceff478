"""What “auto” stands for. Both values follow the units of the data, and ignore far outliers."""

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.learning.fit import Fit
from mlstudio.core.numerics.kernels import Kernel
from mlstudio.core.numerics.orthogonal import SumOfSquares

# In spreads of the target.
USUAL_C, OUTLYING, LEAST_EPSILON, KERNEL_EPSILON = 3.0, 3.0, 0.01, 0.1
_ROWS_MEASURED = 2_000


class LeastSquares(Fit):
    def __init__(self, X: Floats, y: Floats) -> None:
        squares = SumOfSquares.of(X, y)
        self.w = squares.svd.shortest(squares.svd.inverse @ squares.svd.z)
        self.b = squares.intercept(self.w)

    def scores(self, X: Floats) -> Floats:
        return X @ self.w + self.b


def automatic_epsilon(X: Floats, centred: Floats, kernel: Kernel, spread: float) -> float:
    """The median size of least squares' residuals, so that about half of the points are inside.

    A kernel may explain much of what that line leaves, so its tube is kept narrow.
    """
    rows = thinned(len(X), _ROWS_MEASURED)
    X, y = X[rows], np.clip(centred[rows] / spread, -OUTLYING, OUTLYING)
    sizes = np.sort(np.abs(y - LeastSquares(X, y).scores(X)))
    share = max(LEAST_EPSILON, sizes[len(sizes) // 2])
    return rounded(spread * (share if kernel.linear else min(share, KERNEL_EPSILON)))


def automatic_penalty(X: Floats, kernel: Kernel, spread: float) -> float:
    """The narrowest input needs the largest weight, and C must be able to pay for that."""
    variances = [float((column - column[0]).var()) for column in X.T] if kernel.linear else []
    return rounded(USUAL_C * spread / min(filter(None, variances), default=1))


def rounded(value: float) -> float:
    """To the digits that are shown, so that typing them in gives the same fit."""
    return float(f"{value:.3g}")
