"""Log-linear regression (Zhou, *Machine Learning*, §3.2): least squares on ln y.

    minimise  Σ(ln yᵢ − wᵀxᵢ − b)²,  and predict exp(wᵀx + b)

The log-link model in glm.py has the same curve but measures its errors in y, so the two differ.
"""

from dataclasses import replace

import numpy as np

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.data.tasks import CLASSIFICATION as CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.linear.fit import rank_notes
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import EXACT_NEWTON as EXACT_NEWTON
from mlstudio.core.learning.recipe import LINEAR_MODELS as LINEAR_MODELS
from mlstudio.core.learning.recipe import NoEquivalent as NoEquivalent
from mlstudio.core.learning.recipe import (
    ScriptDraft,
    Source,
)
from mlstudio.core.models.glm.show import LogLinearFit, require
from mlstudio.core.models.least_squares import SumOfSquares
from mlstudio.core.models.least_squares.recipe import least_squares


def fit(problem: Problem, settings: Settings) -> Fit:
    require(
        problem,
        problem.y > 0,
        N_(
            "Only a y above 0 has a logarithm, but row {row} has {value} (such rows: {count}). "
            "Move those points, or try the generalised linear model with a log link."
        ),
        Remedy(N_("Use a log link"), {"model": "glm:link=log"}),
    )
    squares = SumOfSquares.of(replace(problem, y=np.log(problem.y)))
    w, rescaled = squares.solve(l2=0, l1=0)
    beta, value = np.append(w, squares.reduced.intercept(w)), squares.reduced.squares(w)
    return LogLinearFit(problem, beta, value, rank_notes(problem, squares.spectrum.rank, rescaled))


def recipe(draft: ScriptDraft) -> Source:
    ways = {"func": Source("np.log"), "inverse_func": Source("np.exp")}
    return draft.call("sklearn.compose", "TransformedTargetRegressor", least_squares(draft), **ways)


MODEL = Model(
    id="log-linear",
    title=N_("Log-linear regression"),
    summary=N_("A straight line through ln y, which is an exponential curve through y."),
    recipe=recipe,
    family=Family.LINEAR,
    rank=4,
    tasks=(REGRESSION,),
    fit=fit,
    coding="reference",
    stable_basis=True,
)
