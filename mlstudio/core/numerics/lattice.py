"""The inputs of a whole picture, described without listing them."""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats


@dataclass(frozen=True, eq=False)
class Lattice:
    """Inputs that equal `base` but for two of them, which run through `xs` and `ys`."""

    base: Floats
    across: int
    xs: Floats
    up: int
    ys: Floats

    def points(self) -> Floats:
        """All of them, with `xs` changing fastest."""
        X = np.empty((len(self.base), len(self.ys), len(self.xs)))
        X[:] = self.base[:, None, None]
        X[self.across], X[self.up] = self.xs, self.ys[:, None]
        return X.reshape(len(self.base), -1).T
