"""The hard-margin support vector machine."""

import numpy as np

from mlstudio.core.i18n import N_
from mlstudio.core.models.base import Fit, Model, Problem
from mlstudio.core.models.explain.svm import SvmFit
from mlstudio.core.models.solvers import linear_svm
from mlstudio.core.notes import Note, Refusal
from mlstudio.core.parameters import Settings


def fit(problem: Problem, settings: Settings) -> Fit:
    C = np.full(len(problem.y), 1e24 / (np.ptp(problem.X) or 1) ** 2)
    found = SvmFit(problem, np.inf, linear_svm.solve(problem.X, 2.0 * problem.y - 1, C))
    if found.total_slack:
        raise Refusal(Note("not-separable", "No straight line separates these classes."))
    return found


MODEL = Model(
    "hard-svm",
    N_("Hard-margin SVM"),
    N_("The widest empty band between two classes."),
    ("classification",),
    fit,
)
