"""Least squares in scikit-learn, for the Code tab."""

import numpy as np

from mlstudio.core.learning.recipe import LINEAR_MODELS, ScriptDraft, Source

_RANK_TOLERANCE = 1e-14  # scikit-learn's own would drop inputs that the studio keeps
# Its lasso cannot prove a tight tolerance for a penalty that is lost in the gradient's rounding.
_TIGHT, _LOOSE, _LOST = 1e-10, 1e-5, 1e-9


def recipe(draft: ScriptDraft) -> Source:
    settings = draft.trained.spec.settings
    draft.shows_weights, draft.needs_input = True, False
    return least_squares(draft, settings["l1"], settings["l2"])


def least_squares(draft: ScriptDraft, l1: float = 0, l2: float = 0) -> Source:
    if not l1:
        if l2:
            return draft.call(LINEAR_MODELS, "Ridge", alpha=l2, solver="svd")
        return draft.call(LINEAR_MODELS, "LinearRegression", tol=_RANK_TOLERANCE)
    # scikit-learn's lasso halves the mean of the squares, where the textbook sums them.
    problem = draft.trained.problem
    gradient = np.abs((problem.y - problem.y.mean()) @ problem.X).max(initial=0)
    tolerance = _TIGHT if l1 > _LOST * gradient else _LOOSE
    rows, exact = len(problem.y), {"tol": tolerance, "max_iter": 1_000_000}
    if not l2:
        return draft.call(LINEAR_MODELS, "Lasso", alpha=Source(f"{l1!r} / (2 * {rows})"), **exact)
    alpha = Source(f"({l1!r} / 2 + {l2!r}) / {rows}")
    return draft.call(
        LINEAR_MODELS, "ElasticNet", alpha=alpha, l1_ratio=l1 / (l1 + 2 * l2), **exact
    )
