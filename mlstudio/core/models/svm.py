"""The soft-margin support vector machine."""

import numpy as np

from mlstudio.core.i18n import N_
from mlstudio.core.models.base import Fit, Model, Problem
from mlstudio.core.models.explain.svm import SvmFit
from mlstudio.core.models.solvers import linear_svm
from mlstudio.core.parameters import Choice, Integer, Number, Settings


def fit(problem: Problem, settings: Settings) -> Fit:
    C = settings["C"] * (np.ones(len(problem.y)) if problem.weights is None else problem.weights)
    return SvmFit(problem, settings["C"], linear_svm.solve(problem.X, 2.0 * problem.y - 1, C))


MODEL = Model(
    "svm",
    N_("Soft-margin SVM"),
    N_("The widest margin, where each point inside it or beyond it pays a price."),
    ("classification",),
    fit,
    (
        Number(
            "C",
            N_("Penalty C"),
            1.0,
            1e-3,
            1e6,
            log=True,
            help=N_("Larger C: fewer violations, narrower margin."),
        ),
    ),
)
