"""The linear SVM in the data's own units: what is done before and after the solver."""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.numerics.svm import working_set
from mlstudio.core.numerics.svm.active_set import CONVERGED_GAP, ROUNDING
from mlstudio.core.numerics.svm.constraints import Constraints
from mlstudio.core.numerics.svm.interior_point import Programme
from mlstudio.core.numerics.svm.solution import NEARLY_ALL, Solution, bias

RIDGE_RANGE = (1e-150, 1e150)  # within which its squares are still numbers
SCORE_NOISE = 1e-11  # what the solver's inexactness may add to a score


def solve(X: Floats, constraints: Constraints) -> Solution:
    if X.shape[1] > len(X):
        return _solve_in_span(X, constraints)
    y, r, C = constraints[:3]
    A, centre, scale = _standardised(X[constraints.rows], y)
    largest_C = C.max()
    c = C / largest_C
    ridge = np.append(np.clip(1 / (largest_C * scale**2), *RIDGE_RANGE), 0)
    beta, alpha, gap = working_set.minimise(Programme(A, r, c, ridge))

    alpha = np.where(alpha > NEARLY_ALL * c, c, alpha)
    v, b, leeway = beta[:-1].copy(), beta[-1], 0.0
    weighted_sum, sizes = A[:-1] @ alpha, np.abs(A)
    sum_noise = ROUNDING * (sizes[:-1] @ alpha)
    # A weight that neither the scores nor Σαᵢaᵢ can tell from 0 is 0.
    unseen = np.abs(v) * sizes[:-1].max(axis=1) < SCORE_NOISE
    v[unseen & (np.abs(v) * ridge[:-1] < sum_noise)] = 0
    projections = v @ A[:-1] * y
    if not ((alpha > 0) & (alpha < c)).any():
        b, leeway = bias(projections, alpha, constraints._replace(C=c))
    margins = y * (projections + b)
    on_margin = np.abs(margins - r) <= 2 * ROUNDING * (np.abs(beta) @ sizes + 1)
    margins[on_margin] = r[on_margin]
    w = v / scale
    # The dual has Σαᵢyᵢxᵢ for w. With large inputs, nearly all of that sum is rounding.
    agrees = np.abs(weighted_sum - ridge[:-1] * v) <= sum_noise
    dual_w = np.where(agrees, w, largest_C * scale * weighted_sum)
    return Solution(
        alpha=np.where(alpha == c, C, alpha * largest_C),
        b=float(b - w @ centre),
        margins=margins,
        norm=float(np.linalg.norm(w)),
        dual=float(largest_C * (alpha * r).sum() - dual_w @ dual_w / 2),
        converged=gap < CONVERGED_GAP,
        leeway=leeway,
        w=w,
    )


def _standardised(X: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """The columns yᵢ(xᵢ; 1) with most inputs brought near [−1, 1], and the centre and scale.

    The ridge makes up for the scale, so the problem stays the same. Quantiles ignore outliers.
    """
    few = np.sort(X[thinned(len(X), 64)], axis=0)
    centre = few[len(few) // 2]
    scale = (few[-1 - len(few) // 8] - few[len(few) // 8]) / 2
    A = np.empty((X.shape[1] + 1, len(X)))
    np.subtract(X.T, centre[:, None], out=A[:-1])
    for j in np.flatnonzero(scale == 0):
        scale[j] = np.abs(A[j]).max() or 1
    A[:-1] /= scale[:, None]
    A[-1] = 1
    A *= y
    return A, centre, scale


def _solve_in_span(X: Floats, constraints: Constraints) -> Solution:
    """With more inputs than rows: w = Σαᵢyᵢxᵢ lies in the rows' span, so solve it there."""
    order = np.argsort(-np.ptp(X, axis=0))  # largest first, or QR would lose the small inputs
    distinct, rows = np.unique((X - X[0])[:, order], axis=0, return_inverse=True)
    Q, R = np.linalg.qr(distinct.T)
    found = solve(R.T[rows.ravel()], constraints)
    w = np.empty(len(order))
    w[order] = Q @ found.w
    return replace(found, w=w, b=float(found.b - w @ X[0]))
