"""A solved SVM, by whichever solver, and how b follows from α."""

from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats, Mask
from mlstudio.core.numerics.svm.constraints import Constraints

NEARLY_ALL = 1 - 1e-12  # an α that has gone this share of the way to a bound is at it
LEAST_WIDTH = 1e-100  # of a margin: ‖w‖² = 4 / width² must stay far from overflow


@dataclass(frozen=True, eq=False)
class Solution:
    """f(x) = Σ αᵢyᵢκ(xᵢ, x) + b"""

    alpha: Floats
    b: float
    margins: Floats  # yᵢf(xᵢ); exactly rᵢ wherever the solver cannot tell it from that
    norm: float  # ‖w‖
    dual: float
    converged: bool
    leeway: float = 0.0  # b could be this much larger or smaller, and still be optimal
    w: Floats | None = None  # unless it is known only through α

    def times(self, unit: float) -> "Solution":
        """The solution when r and C are both `unit` times as large."""
        return replace(
            self,
            alpha=unit * self.alpha,
            b=unit * self.b,
            margins=unit * self.margins,
            norm=unit * self.norm,
            dual=unit**2 * self.dual,
            leeway=unit * self.leeway,
            w=None if self.w is None else unit * self.w,
        )


def solution_of(
    alpha: Floats, projections: Floats, constraints: Constraints, tolerance: float
) -> Solution:
    """The SVM with these α, where `projections` are wᵀφ(xᵢ) = Σⱼ αⱼyⱼκ(xⱼ, xᵢ)."""
    y, r, C = constraints[:3]
    b, leeway = bias(projections, alpha, constraints)
    margins = y * (projections + b)
    # Σαᵢyᵢ = 0, so a shift changes nothing but the rounding, which it lessens.
    squared = max(0.0, float(alpha * y @ (projections - projections[0])))
    converged = violation(margins - r, alpha, C) <= tolerance
    if converged:
        margins = np.where(np.abs(margins - r) <= tolerance, r, margins)
    dual = float((alpha * r).sum() - squared / 2)
    return Solution(alpha, b, margins, squared**0.5, dual, converged, leeway)


def rightly_bounded(excess: Floats, alpha: Floats, C: Floats) -> Mask:
    """The rows whose α is at the bound that KKT demands for their excess, yᵢf(xᵢ) − rᵢ."""
    return ((excess > 0) & (alpha <= 0)) | ((excess <= 0) & (alpha >= C))


def violation(excess: Floats, alpha: Floats, C: Floats) -> float:
    """By KKT all other rows lie on the margin. This is how far the worst of them is from it."""
    return float(np.where(rightly_bounded(excess, alpha, C), 0, np.abs(excess)).max())


def bias(projections: Floats, alpha: Floats, constraints: Constraints) -> tuple[float, float]:
    """b for given wᵀxᵢ, and its leeway.

    A free support vector has yᵢf(xᵢ) = rᵢ, so b is the mean of yᵢrᵢ − wᵀxᵢ over those. With none,
    the KKT conditions only confine b to an interval, and this takes its middle.
    """
    y, C, goals = constraints.y, constraints.C, constraints.goals
    biases = goals - projections  # the b that would put each row on its margin
    free = (alpha > 0) & (alpha < C)
    if free.any():
        return float(biases[free].mean()), 0.0
    from_below = (y > 0) == (alpha == 0)
    if from_below.all() or not from_below.any():
        return float(biases.mean()), 0.0
    # Ties go by the projections, which may be too small to show beside the goals.
    low = np.flatnonzero(from_below & (biases == biases[from_below].max()))
    high = np.flatnonzero(~from_below & (biases == biases[~from_below].min()))
    i, j = low[projections[low].argmin()], high[projections[high].argmax()]
    middle = (goals[i] + goals[j]) / 2 - (projections[i] + projections[j]) / 2
    return float(middle), max(0.0, float(biases[j] - biases[i]) / 2)
