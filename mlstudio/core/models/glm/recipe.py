"""The generalised linear model in scikit-learn, for the Code tab."""

import numpy as np

from mlstudio.core.base.i18n import _
from mlstudio.core.learning.recipe import (
    EXACT_NEWTON,
    LINEAR_MODELS,
    NoEquivalent,
    ScriptDraft,
    Source,
)
from mlstudio.core.models.least_squares.recipe import least_squares


def recipe(draft: ScriptDraft) -> Source:
    family, link = (draft.trained.spec.settings[key] for key in ("family", "link"))
    draft.shows_weights, draft.widest_input = True, np.inf
    if family == "gaussian" and link != "log":
        return least_squares(draft)
    if family == "binomial" or link == "identity":
        raise NoEquivalent(
            _("scikit-learn lacks this family and link. The statsmodels package has them.")
        )
    if family == "poisson":
        # Its tolerance is on the gradient, which grows with y.
        tolerance = float(f"{EXACT_NEWTON['tol'] * max(1, draft.trained.problem.y.mean()):.0e}")
        return draft.call(
            LINEAR_MODELS, "PoissonRegressor", alpha=0, **{**EXACT_NEWTON, "tol": tolerance}
        )
    exact = {"tol": EXACT_NEWTON["tol"], "max_iter": 10_000}
    return draft.call(LINEAR_MODELS, "TweedieRegressor", power=0, link="log", alpha=0, **exact)
