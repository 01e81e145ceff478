"""Logistic regression (Zhou, *Machine Learning*, §3.3).

The log-odds are linear: ln(p / (1 − p)) = βᵀx̂, with β = (w; b) and x̂ = (x; 1). For labels 0 and 1,

    minimise  ℓ(β) = Σ(−yᵢβᵀx̂ᵢ + ln(1 + exp βᵀx̂ᵢ)) + ½ l2‖w‖²

With more classes each has a β of its own, and the probabilities are the softmax of the scores.
"""

import numpy as np

from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Choice, Number, Settings
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION as REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.linear import gradient_descent
from mlstudio.core.learning.linear.descent import RACE, START
from mlstudio.core.learning.model import Family, Model
from mlstudio.core.learning.recipe import (
    EXACT_NEWTON,
    LINEAR_MODELS,
    ScriptDraft,
    Source,
)
from mlstudio.core.learning.recipe import NoEquivalent as NoEquivalent
from mlstudio.core.learning.wrappers.multiclass import ONE_VS_REST
from mlstudio.core.models.logistic.show import LogisticFit
from mlstudio.core.numerics import families
from mlstudio.core.numerics.likelihood import estimate, moderate
from mlstudio.core.numerics.objective import Objective

MAX_WEIGHTS = 3_000
LEAST_PENALTY = 1e-8  # beside the loss, a penalty this small makes no difference


def fit(problem: Problem, settings: Settings) -> Fit:
    objective = negative_log_likelihood(problem, settings["l2"])
    # Start from the best guess that ignores x: each class as likely as it is common.
    shares = np.log(np.bincount(problem.y, problem.weights))
    level = np.array(shares[1] - shares[0]) if len(shares) == 2 else shares - shares.mean()
    # A misclassified row costs at least ln 2, so a lower ℓ proves the classes separable.
    lightest = 1.0 if problem.weights is None else float(problem.weights.min())
    found = estimate(objective, level, perfect=lightest * np.log(2))
    beta, value = found.beta, found.value
    if found.verdict in ("separable", "unbounded"):
        beta = moderate(objective, level, found, slack=0.4 * lightest)
        value = objective.at(beta, curved=False).value
    result = LogisticFit(problem, settings, objective, found, beta, value)
    return result.by_gradient_descent() if settings["solver"] == "gd" else result


def negative_log_likelihood(problem: Problem, l2: float) -> Objective:
    classes, inputs = len(problem.labels), problem.X.shape[1]
    penalty = l2**0.5 * np.eye(inputs) if l2 else None
    if classes == 2:
        y = problem.y.astype(float)
        return Objective(families.logistic, problem.X, y, problem.weights, penalty)
    if (count := classes * (inputs + 1)) > MAX_WEIGHTS:
        raise Refusal(
            Note(
                "too-many-weights",
                "Softmax would need {count:,} weights, and the limit is {limit:,}. Use fewer "
                "inputs, or one-vs-rest.",
                count=count,
                limit=MAX_WEIGHTS,
            ).with_remedy(ONE_VS_REST)
        )
    return Objective(families.softmax, problem.X, problem.y, problem.weights, penalty)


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
    summary=N_("A straight boundary, with a probability for every point."),
    recipe=recipe,
    family=Family.LINEAR,
    rank=1,
    rivals=("",),
    tasks=(CLASSIFICATION,),
    fit=fit,
    parameters=(
        Number("l2", N_("Ridge penalty λ₂"), 0.0, 0, 1e6, log=True,
               help=N_("Shrinks the weights, which makes the probabilities less extreme.")),
        Choice("solver", N_("Solver"), "newton",
               {"newton": N_("Newton’s method"), "gd": N_("Gradient descent")},
               help=N_("Newton’s method uses the curvature too, and so needs far fewer steps.")),
        *gradient_descent.PARAMETERS,
    ),
    multiclass=True,
    view_parameters=(START, RACE),
    coding="reference",
    needs_scaling=gradient_descent.needs_scaling,
)
# fmt: on
