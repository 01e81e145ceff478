"""The one problem behind support vector classification and regression.

    minimise ½‖w‖² + Σₖ Cₖξₖ   subject to   yₖf(xₖ) ≥ rₖ − ξₖ,   ξₖ ≥ 0,   where yₖ = ±1

A classifier has one constraint for each row: y is its label, and r = 1. A regression has two for
each row, which keep f(x) from falling more than ε below its target and from rising more than ε
above it.
"""

from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints


class Constraints(NamedTuple):
    y: Floats
    r: Floats
    C: Floats
    rows: Ints | slice  # the row of X that each is about
    epsilon: float | None = None  # for a regression
    unit: float = 1.0  # the usual size of r. A power of 2, so that dividing by it rounds nothing.

    @classmethod
    def of_margin(cls, labels: Floats, C: Floats) -> "Constraints":
        return cls(labels, np.ones(len(labels)), C, slice(None))

    @classmethod
    def of_tube(cls, targets: Floats, epsilon: float, C: Floats, spread: float) -> "Constraints":
        """f(x) ≥ target − ε − ξ for every row, and then −f(x) ≥ −target − ε − ξ for every row."""
        y, rows = np.repeat([1.0, -1.0], len(targets)), np.tile(np.arange(len(targets)), 2)
        unit = 2.0 ** round(np.log2(spread))
        return cls(y, y * targets[rows] - epsilon, C[rows], rows, epsilon, unit)

    @property
    def goals(self) -> Floats:
        """The f(x) at which each holds with equality."""
        return self.y * self.r

    def in_units(self) -> "Constraints":
        """The same problem with r near 1. Its w, b and α are smaller by the factor `unit`."""
        epsilon = self.epsilon and self.epsilon / self.unit
        return self._replace(r=self.r / self.unit, C=self.C / self.unit, epsilon=epsilon, unit=1.0)
