"""A solved SVM, by whichever solver, and how b follows from α."""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats, Mask

NEARLY_ALL = 1 - 1e-12  # an α that has gone this share of the way to a bound is at it
LEAST_WIDTH = 1e-100  # of a margin: ‖w‖² = 4 / width² must stay far from overflow


@dataclass(frozen=True, eq=False)
class Solution:
    """f(x) = Σ αᵢyᵢκ(xᵢ, x) + b"""

    alpha: Floats
    b: float
    margins: Floats  # yᵢf(xᵢ); exactly 1 wherever the solver cannot tell it from 1
    norm: float  # ‖w‖
    dual: float
    converged: bool
    leeway: float = 0.0  # b could be this much larger or smaller, and still be optimal
    w: Floats | None = None  # unless it is known only through α


def solution_of(
    alpha: Floats, projections: Floats, y: Floats, C: Floats, tolerance: float
) -> Solution:
    """The SVM with these α, where `projections` are wᵀφ(xᵢ) = Σⱼ αⱼyⱼκ(xⱼ, xᵢ)."""
    b, leeway = bias(projections, y, alpha, C)
    margins = y * (projections + b)
    # Σαᵢyᵢ = 0, so a shift changes nothing but the rounding, which it lessens.
    squared = max(0.0, float(alpha * y @ (projections - projections[0])))
    converged = violation(margins - 1, alpha, C) <= tolerance
    if converged:
        margins[np.abs(margins - 1) <= tolerance] = 1
    dual = float(alpha.sum() - squared / 2)
    return Solution(alpha, b, margins, squared**0.5, dual, converged, leeway)


def rightly_bounded(excess: Floats, alpha: Floats, C: Floats) -> Mask:
    """The rows whose α is at the bound that KKT demands for their excess, yᵢf(xᵢ) − 1."""
    return ((excess > 0) & (alpha <= 0)) | ((excess <= 0) & (alpha >= C))


def violation(excess: Floats, alpha: Floats, C: Floats) -> float:
    """By KKT all other rows lie on the margin. This is how far the worst of them is from it."""
    return float(np.where(rightly_bounded(excess, alpha, C), 0, np.abs(excess)).max())


def bias(projections: Floats, y: Floats, alpha: Floats, C: Floats) -> tuple[float, float]:
    """b for given wᵀxᵢ, and its leeway.

    A free support vector has yᵢf(xᵢ) = 1, so b is the mean of yᵢ − wᵀxᵢ over those. With none,
    the KKT conditions only confine b to an interval, and this takes its middle.
    """
    biases = y - projections  # the b that would put each row on its margin
    free = (alpha > 0) & (alpha < C)
    if free.any():
        return float(biases[free].mean()), 0.0
    from_below = (y > 0) == (alpha == 0)
    if from_below.all() or not from_below.any():
        return float(biases.mean()), 0.0
    # Ties go by the projections, which may be too small to show beside y.
    low = np.flatnonzero(from_below & (biases == biases[from_below].max()))
    high = np.flatnonzero(~from_below & (biases == biases[~from_below].min()))
    i, j = low[projections[low].argmin()], high[projections[high].argmax()]
    middle = (y[i] + y[j]) / 2 - (projections[i] + projections[j]) / 2
    return float(middle), max(0.0, float(biases[j] - biases[i]) / 2)
