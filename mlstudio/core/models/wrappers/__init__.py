"""What can be put round any classifier: multi-class schemes and remedies for imbalance."""

from functools import partial

from mlstudio.core.models.base import Fit, Model, Problem
from mlstudio.core.models.wrappers import imbalance, multiclass, threshold
from mlstudio.core.parameters import Parameter, Settings


def parameters(model: Model) -> tuple[Parameter, ...]:
    if "classification" not in model.tasks:
        return ()
    return (*multiclass.PARAMETERS, *imbalance.PARAMETERS)


def fit(model: Model, problem: Problem, settings: Settings) -> Fit:
    """The rows are rebalanced once, then split among learners, each with its own threshold."""
    learn = model.fit
    if problem.task != "classification":
        return learn(problem, settings)
    if settings["imbalance"] == "threshold":
        learn = partial(threshold.fit, learn)
    return imbalance.fit(partial(multiclass.fit, learn, model), problem, settings)
