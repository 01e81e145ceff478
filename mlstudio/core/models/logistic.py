"""Logistic regression (Zhou, *Machine Learning*, §3.3).

The log-odds are linear: ln(p / (1 − p)) = βᵀx̂, with β = (w; b) and x̂ = (x; 1). For labels 0 and 1,

    minimise  ℓ(β) = Σ(−yᵢβᵀx̂ᵢ + ln(1 + exp βᵀx̂ᵢ)) + ½ l2‖w‖²

With more classes each has a β of its own, and the probabilities are the softmax of the scores.
"""

import numpy as np

from mlstudio.core.i18n import N_
from mlstudio.core.models.base import Fit, Model, Problem
from mlstudio.core.models.explain.logistic import LogisticFit
from mlstudio.core.models.solvers import families, gradient_descent
from mlstudio.core.models.solvers.likelihood import estimate, moderate
from mlstudio.core.models.solvers.objective import Objective
from mlstudio.core.models.wrappers.multiclass import ONE_VS_REST
from mlstudio.core.notes import Note, Refusal
from mlstudio.core.parameters import Choice, Number, Settings

MAX_WEIGHTS = 3_000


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


# fmt: off
MODEL = Model(
    "logistic",
    N_("Logistic regression"),
    N_("A straight boundary, with a probability for every point."),
    ("classification",),
    fit,
    (
        Number("l2", N_("Ridge penalty λ₂"), 0.0, 0, 1e6, log=True,
               help=N_("Shrinks the weights, which makes the probabilities less extreme.")),
        Choice("solver", N_("Solver"), "newton",
               {"newton": N_("Newton’s method"), "gd": N_("Gradient descent")},
               help=N_("Newton’s method uses the curvature too, and so needs far fewer steps.")),
        *gradient_descent.PARAMETERS,
    ),
    multiclass=True,
    coding="reference",
    needs_scaling=gradient_descent.needs_scaling,
)
# fmt: on
