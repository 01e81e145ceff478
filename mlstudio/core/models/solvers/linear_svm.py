"""The linear SVM in the data's own units: what is done before and after the solver."""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.arrays import Floats
from mlstudio.core.models.solvers import working_set
from mlstudio.core.models.solvers.active_set import ROUNDING
from mlstudio.core.models.solvers.interior_point import Programme


@dataclass(frozen=True, eq=False)
class Solution:
    """An SVM, by whichever solver: f(x) = Σ αᵢyᵢκ(xᵢ, x) + b."""

    alpha: Floats
    b: float
    scores: Floats  # f(xᵢ)
    norm: float  # ‖w‖
    dual: float
    tolerance: float  # scores this close to each other count as equal
    converged: bool
    leeway: float = 0.0  # b could be this much larger or smaller, and still be optimal
    w: Floats | None = None


def solve(X: Floats, y: Floats, C: Floats) -> Solution:
    """Minimise ½‖w‖² + Σ Cᵢξᵢ for labels y = ±1."""
    centre = np.median(X[:: 1 + len(X) // 64], axis=0)
    A = np.empty((X.shape[1] + 1, len(X)))
    np.subtract(X.T, centre[:, None], out=A[:-1])
    # Each input is brought into [−1, 1] and the costs to at most 1. The ridge makes up for both.
    scale = np.maximum(A[:-1].max(axis=1), -A[:-1].min(axis=1))
    scale[scale == 0] = 1
    A[:-1] /= scale[:, None]
    A[-1] = 1
    A *= y
    top = C.max()
    c, ridge = C / top, np.append(np.clip(1 / (top * scale**2), 1e-150, 1e150), 0)
    beta, alpha, gap = working_set.minimise(Programme(A, c, ridge))

    alpha = np.where(alpha > c * (1 - 1e-12), c, alpha * (alpha > 1e-13 * alpha.max()))
    v, b, leeway = beta[:-1].copy(), beta[-1], 0.0
    tolerance = 10 * ROUNDING * max(1, np.abs(beta).sum())
    v[(np.abs(v) < tolerance) & (np.abs(v) * ridge[:-1] < ROUNDING * alpha.sum())] = 0
    projections = v @ A[:-1] * y
    if not ((alpha > 0) & (alpha < c)).any():
        b, leeway = bias(projections, y, alpha, c)
    w = v / scale
    return Solution(
        alpha=np.where(alpha == c, C, alpha * top),
        b=float(b - w @ centre),
        scores=projections + b,
        norm=float(np.linalg.norm(w)),
        dual=float(top * alpha.sum() - w @ w / 2),
        tolerance=float(tolerance),
        converged=gap < 1e-8,
        leeway=leeway,
        w=w,
    )


def bias(projections: Floats, y: Floats, alpha: Floats, C: Floats) -> tuple[float, float]:
    """b for given wᵀxᵢ, and its leeway.

    A free support vector has yᵢf(xᵢ) = 1, so b is the mean of yᵢ − wᵀxᵢ over those. With none,
    the KKT conditions only confine b to an interval, and this takes its middle.
    """
    wishes, free = y - projections, (alpha > 0) & (alpha < C)
    if free.any():
        return float(wishes[free].mean()), 0.0
    from_below = (y > 0) == (alpha == 0)
    if from_below.all() or not from_below.any():
        return float(wishes.mean()), 0.0
    # Ties go by the projections, which may be too small to show beside y.
    low = np.flatnonzero(from_below & (wishes == wishes[from_below].max()))
    high = np.flatnonzero(~from_below & (wishes == wishes[~from_below].min()))
    i, j = low[projections[low].argmin()], high[projections[high].argmax()]
    middle = (y[i] + y[j]) / 2 - (projections[i] + projections[j]) / 2
    return float(middle), max(0.0, float(wishes[j] - wishes[i]) / 2)
