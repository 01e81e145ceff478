"""Inputs in which Newton's method can see clearly.

The method takes the same steps in any basis, but rounding does not: inputs that are nearly alike,
or far from 0, make the Hessian singular. Such inputs are swapped for uncorrelated ones.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.newton import is_curved
from mlstudio.core.numerics.objective import Objective, Taylor
from mlstudio.core.numerics.orthogonal import SumOfSquares, TruncatedSvd

WELL_CONDITIONED = 1e-5  # a balanced Hessian that curves this much needs no change of basis


@dataclass(frozen=True, eq=False)
class Basis:
    """The inputs (x − centre)ᵀT, or x itself when there is no T."""

    objective: Objective  # in the new inputs
    start: Taylor
    T: Floats | None = None
    back: Floats | None = None  # undoes T
    svd: TruncatedSvd | None = None  # of the original inputs
    centre: Floats | float = 0.0
    row: Floats | float = 0.0  # any one of the original inputs' rows

    @classmethod
    def of(cls, objective: Objective, b: Floats) -> "Basis":
        """Start from w = 0 and this b. The objective's penalty must be diagonal."""
        X, P = objective.X, objective.penalty
        start = objective.at(intercept_only(b, X.shape[1]))
        if is_curved(start.hessian, WELL_CONDITIONED):
            return cls(objective, start)
        squares = SumOfSquares.of(X, objective.y)
        whole = squares.svd if P is None else squares.svd_with(P.diagonal())
        T = whole.inverse
        centre = np.median(X, axis=0)  # unlike the mean, it is not dragged off by one far point
        objective = replace(
            objective, X=(T.T @ (X - centre).T).T, penalty=None if P is None else P @ T
        )
        start = objective.at(intercept_only(b, whole.rank))
        return cls(objective, start, T, whole.rows, squares.svd, centre, X[0])

    @property
    def rank(self) -> int:
        return self.objective.X.shape[1] if self.svd is None else self.svd.rank

    def outward(self, beta: Floats, shortest: bool = True) -> Floats:
        """Weights for the original inputs that give every row the same score."""
        if self.T is None or self.svd is None:
            return beta
        w: Floats = beta[..., :-1] @ self.T.T
        b = beta[..., -1] - w @ self.centre
        if shortest:
            # Sliding along the valley adds one amount to every row's score, which b takes back.
            slid = self.svd.shortest(w.T).T
            w, b = slid, b + (w - slid) @ self.row
        return np.concatenate([w, b[..., None]], axis=-1)

    def inward(self, beta: Floats) -> Floats:
        if self.back is None or self.T is None:
            return beta
        w = beta[..., :-1] @ self.back.T
        b = beta[..., -1] + beta[..., :-1] @ self.row - w @ ((self.row - self.centre) @ self.T)
        return np.concatenate([w, b[..., None]], axis=-1)


def intercept_only(b: Floats, inputs: int) -> Floats:
    """The β whose score is b everywhere."""
    return np.concatenate([np.zeros((*b.shape, inputs)), b[..., None]], axis=-1)
