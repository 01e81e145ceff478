"""A Bayesian classifier's priors, as scikit-learn takes them."""

from typing import Any

import numpy as np

from mlstudio.core.learning.bayes.rule import priors_of
from mlstudio.core.learning.recipe import ScriptDraft


def priors_argument(draft: ScriptDraft, weights_only_move_priors: bool = False) -> dict[str, Any]:
    """It also carries out any remedy for a rare class that amounts to other priors."""
    problem, settings = draft.trained.problem, draft.trained.spec.settings
    weighted = weights_only_move_priors and draft.take_remedy("weights")
    if draft.take_remedy("threshold") or settings["priors"] == "equal":
        return draft.equal_priors()
    if settings["priors"] == "chosen":
        counts = np.ones(len(problem.labels)) if weighted else np.bincount(problem.y)
        return {"priors": [float(f"{prior:.12g}") for prior in priors_of(counts, settings)]}
    return draft.equal_priors() if weighted else {}
