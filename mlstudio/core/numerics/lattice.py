"""The inputs of a whole picture, described without listing them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints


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

    def stepwise(self, scores: Callable[[Floats], Floats], inputs: Ints, cuts: Floats) -> Floats:
        """`scores(points())`, for scores that change only where one of `inputs` passes its cut.

        They are worked out once for each box that the cuts make.
        """
        xs, columns = _between(cuts[inputs == self.across], self.xs)
        ys, rows = _between(cuts[inputs == self.up], self.ys)
        found = scores(replace(self, xs=xs, ys=ys).points())
        boxes = found.reshape(len(ys), len(xs), *found.shape[1:])
        return boxes.take(columns, axis=1).take(rows, axis=0).reshape(-1, *found.shape[1:])


def _between(cuts: Floats, values: Floats) -> tuple[Floats, Ints]:
    """One of the ordered `values` from each gap between the cuts, and each value's gap."""
    gaps = np.sort(cuts).searchsorted(values)  # a value at a cut belongs below it
    first = np.diff(gaps, prepend=-1) != 0
    return values[first], first.cumsum() - 1
