"""The function that Newton's method and gradient descent go down: Σ loss(βᵀx̂ᵢ, yᵢ) + ½‖Pw‖².

β = (w; b) and x̂ = (x; 1). For softmax, β has one such row for each class.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Targets
from mlstudio.core.base.cancel import checkpoint

# From the rows' scores z and targets y: each row's loss, its slope in z, and its curvature in z.
Losses: TypeAlias = tuple[Floats, Floats, Floats]
RowLoss: TypeAlias = Callable[[Floats, Targets], Losses]
_CELLS_AT_ONCE = 65_000  # few enough that a piece of X is still cached when it is next needed


@dataclass(frozen=True, eq=False)
class Taylor:
    """The objective and its derivatives at one β."""

    beta: Floats
    value: float
    gradient: Floats  # shaped like β
    hessian: Floats  # square, for β read row by row; empty if it was not asked for


@dataclass(frozen=True, eq=False)
class Objective:
    row_loss: RowLoss
    X: Floats
    y: Targets
    weights: Floats | None = None
    penalty: Floats | None = None  # P

    def scores(self, beta: Floats, rows: slice = slice(None)) -> Floats:
        z = beta[..., :-1] @ self.X[rows].T
        z += beta[..., -1:]
        return z

    def penalty_at(self, beta: Floats) -> float:
        if self.penalty is None:
            return 0.0
        return float(np.sum((beta[..., :-1] @ self.penalty.T) ** 2) / 2)

    def value(self, beta: Floats) -> float:
        return self.at(beta, curved=False).value

    def at(self, beta: Floats, curved: bool = True) -> Taylor:
        (m, d), count = self.X.shape, beta.size if curved else 0
        value, gradient = 0.0, np.zeros(beta.shape)
        hessian: Floats = np.zeros((count, count))
        size = max(_CELLS_AT_ONCE // (beta.size + 5), 1_024 if curved else 5_000)
        for start in range(0, m, size):
            checkpoint()
            rows = slice(start, start + size)
            X, c = self.X[rows], None if self.weights is None else self.weights[rows]
            loss, slope, curvature = self.row_loss(self.scores(beta, rows), self.y[rows])
            if c is not None:
                loss, slope = c * loss, c * slope
            value += loss.sum()
            gradient[..., :-1] += slope @ X
            gradient[..., -1] += slope.sum(axis=-1)
            if curved:
                root = curvature if beta.ndim == 2 else np.sqrt(curvature)
                hessian += _gram(X, root if c is None else root * np.sqrt(c))
        if curved and beta.ndim == 2:
            hessian = _softmax_hessian(hessian, len(beta), self.penalty is not None)
        if self.penalty is not None:
            gradient[..., :-1] += beta[..., :-1] @ self.penalty.T @ self.penalty
            for k in range(0, count, d + 1):
                hessian[k : k + d, k : k + d] += self.penalty.T @ self.penalty
        return Taylor(beta, float(value) + self.penalty_at(beta), gradient, hessian)

    def sampled(self, rows: Ints) -> "Objective":
        """An estimate of this objective from some rows, each of which stands for several."""
        weights = np.full(len(rows), len(self.y) / len(rows))
        if self.weights is not None:
            weights *= self.weights[rows]
        X = self.X.T.take(rows, axis=1).T if self.X.flags.f_contiguous else self.X[rows]
        return replace(self, X=X, y=self.y[rows], weights=weights)


def _gram(X: Floats, factors: Floats) -> Floats:
    """Σ aᵢaᵢᵀ, where aᵢ is x̂ᵢ times its factor, or times each of its K factors in turn."""
    order: Literal["C", "F"] = "F" if factors.ndim == 1 and X.flags.c_contiguous else "C"
    A = np.empty((*factors.shape[:-1], X.shape[1] + 1, len(X)), order=order)  # laid out as X.T is
    np.multiply(X.T, factors[..., None, :], out=A[..., :-1, :])
    A[..., -1, :] = factors
    A = A.reshape(-1, len(X))
    return A @ A.T


def _softmax_hessian(gram: Floats, classes: int, penalised: bool) -> Floats:
    """Block (k, l) is −Σ pₖpₗx̂x̂ᵀ, and each row of blocks adds up to 0."""
    k, size = np.arange(classes), len(gram) // classes
    blocks = -gram.reshape(classes, size, classes, size)
    blocks[k, :, k] = 0
    blocks[k, :, k] = -blocks.sum(axis=2)
    # Adding one vector to every class changes no probability. Curvature in that direction makes
    # the Hessian invertible and keeps the classes' sum at 0; a penalty gives it to all but b.
    common = blocks[k, :, k].sum(axis=0) / classes**2
    if penalised:
        common[:-1], common[:, :-1] = 0, 0
    return (blocks + common[:, None]).reshape(gram.shape)
