"""The hard-margin support vector machine (Zhou, §6.1). With labels y = ±1:

    minimise ½‖w‖²   subject to   yᵢ(wᵀxᵢ + b) ≥ 1

This is the soft-margin problem once C exceeds every α. So it is solved with an enormous C, and
any slack that is left shows that the classes cannot be separated.
"""

from functools import partial

import numpy as np

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION as REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import EXACT_NEWTON as EXACT_NEWTON
from mlstudio.core.learning.recipe import LINEAR_MODELS as LINEAR_MODELS
from mlstudio.core.learning.recipe import NoEquivalent as NoEquivalent
from mlstudio.core.learning.recipe import (
    ScriptDraft,
    Source,
)
from mlstudio.core.models.hard_svm.show import hulls
from mlstudio.core.models.svm.recipe import LEAST_PENALTY
from mlstudio.core.models.svm.show import SvmFit
from mlstudio.core.numerics.kernels import Kernel
from mlstudio.core.numerics.svm import linear_svm
from mlstudio.core.numerics.svm.solution import Solution

SOFT_MARGIN = Remedy(N_("Use the soft-margin SVM"), {"model": "svm"})
NARROWEST = 1e-12  # a gap that is a smaller share of the data's spread counts as none


def widest_margin(problem: Problem) -> Solution | None:
    """None if no hyperplane separates the classes."""
    spreads = np.array([np.ptp(column) for column in problem.X.T])
    gap = NARROWEST * min(spreads[spreads > 0], default=1)
    C = np.full(len(problem.y), 1 / max(gap, 1e-100) ** 2)  # since Σα = ‖w‖² = 4 / width²
    found = linear_svm.solve(problem.X, 2.0 * problem.y - 1, 4 * C)
    assert found.w is not None
    # Any overlap leaves some margin at 0 or below. Rounding can fake a gap, but only a narrow one.
    real = found.margins.min() > 0.5 and spreads @ np.abs(found.w) < 2 / NARROWEST
    return found if real else None


def fit(problem: Problem, settings: Settings) -> Fit:
    if solution := widest_margin(problem):
        return SvmFit(problem, Kernel(), np.inf, solution)
    note = Note(
        "not-separable",
        "The classes are not separable: their hulls overlap, so no hard margin exists. "
        "Move the points in the overlap, or try the soft-margin SVM.",
    ).with_remedy(SOFT_MARGIN)
    raise Refusal(note, partial(hulls, problem.ids, problem.y, problem.colors))


def recipe(draft: ScriptDraft) -> Source:
    draft.shows_weights = draft.same_scores = draft.narrowing_matters = True
    draft.widest_input = LEAST_PENALTY**-0.5
    arguments = {"C": Source("1e10"), "kernel": "linear", "tol": 1e-6, **draft.class_weight()}
    return draft.call("sklearn.svm", "SVC", **arguments)


MODEL = Model(
    id="hard-svm",
    title=N_("Hard-margin SVM"),
    summary=N_("The widest empty band between two classes."),
    recipe=recipe,
    family=Family.SUPPORT_VECTORS,
    rank=2,
    tasks=(CLASSIFICATION,),
    fit=fit,
    scheme="ovo",
)
