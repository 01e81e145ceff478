"""Logistic regression."""

import numpy as np

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.parameters import Choice, Number
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.learning.linear.gradient_descent import BATCH, RATE, STEPS, needs_scaling
from mlstudio.core.learning.linear.show_descent import RACE, SOLVERS, START
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import EXACT_NEWTON, LINEAR_MODELS, ScriptDraft, Source
from mlstudio.core.models.logistic.algorithm import fit
from mlstudio.core.models.logistic.levels import LEVELS
from mlstudio.core.models.logistic.likelihood import LIKELIHOOD
from mlstudio.core.models.logistic.show import LogisticDisplay

LEAST_PENALTY = 1e-8  # beside the loss, a penalty this small makes no difference


def recipe(draft: ScriptDraft) -> Source:
    l2 = draft.trained.spec.settings["l2"]
    draft.shows_weights = draft.same_scores = True
    draft.widest_input = (l2 / LEAST_PENALTY) ** 0.5 if l2 else np.inf
    C = 1 / l2 if l2 else Source("np.inf")
    return draft.call(
        LINEAR_MODELS, "LogisticRegression", C=C, **EXACT_NEWTON, **draft.class_weight()
    )


# fmt: off
MODEL = Model(
    id="logistic",
    title=N_("Logistic regression"),
    summary=N_("A linear decision boundary, with a probability for every sample."),
    family=Family.LINEAR,
    rank=1,
    rivals=("",),
    tasks=(CLASSIFICATION,),
    fit=fit,
    display=LogisticDisplay,
    recipe=recipe,
    parameters=(
        Number("l2", N_("Ridge penalty λ₂"), 0.0, 0, 1e6, log=True,
               help=N_("Shrinks the weights, which makes the probabilities less extreme.")),
        Choice("solver", N_("Solver"), "newton", {key: SOLVERS[key] for key in ("newton", "gd")},
               help=N_("Newton’s method uses the curvature too, and so needs far fewer steps.")),
        RATE,
        STEPS,
        BATCH,
    ),
    multiclass=True,
    view_parameters=(START, RACE, LIKELIHOOD, LEVELS),
    coding="reference",
    needs_scaling=needs_scaling,
    inference=True,
)
# fmt: on
