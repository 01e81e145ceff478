"""The hard-margin support vector machine (Zhou, *Machine Learning*, §6.1).

With the rows of X (m, d) and labels y = ±1:

    minimise ½‖w‖²   subject to   yᵢ(wᵀxᵢ + b) ≥ 1

This is the soft-margin problem of ../svm/algorithm.py once C exceeds every α. So it is solved with
an enormous C, and any slack that is left shows that the classes cannot be separated.
"""

import numpy as np

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.learning.fit import Problem
from mlstudio.core.models.svm.algorithm import SvmFit
from mlstudio.core.numerics.kernels import Kernel
from mlstudio.core.numerics.svm import linear_svm
from mlstudio.core.numerics.svm.constraints import Constraints
from mlstudio.core.numerics.svm.solution import LEAST_WIDTH, Solution

SOFT_MARGIN = Remedy(N_("Use the soft-margin SVM"), {"model": "svm"})
NARROWEST = 1e-12  # a gap that is a smaller share of the data's spread counts as none


def widest_margin(problem: Problem) -> Solution | None:
    """None if no hyperplane separates the classes."""
    spreads = np.array([np.ptp(column) for column in problem.X.T])
    width = max(NARROWEST * min(spreads[spreads > 0], default=1), LEAST_WIDTH)
    C = np.full(len(problem.y), 4 / width**2)  # no α exceeds Σα = ‖w‖² = 4 / width²
    found = linear_svm.solve(problem.X, Constraints.of_margin(problem.signs, C))
    assert found.w is not None
    # Any overlap leaves some margin at 0 or below. Rounding can fake a gap, but only a narrow one.
    real = found.margins.min() > 0.5 and spreads @ np.abs(found.w) < 2 / NARROWEST
    return found if real else None


def fit(problem: Problem) -> SvmFit:
    if solution := widest_margin(problem):
        return SvmFit(problem, Kernel(), np.inf, solution)
    text = N_(
        "The classes are not separable by any hyperplane: their convex hulls overlap, so no hard "
        "margin exists. Move the points in the overlap, or try the soft-margin SVM."
    )
    raise Refusal(Note("not-separable", text).with_remedy(SOFT_MARGIN))
