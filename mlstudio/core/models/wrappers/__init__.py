"""What can be put round any classifier: multi-class schemes and remedies for imbalance."""

from mlstudio.core.models.base import Fit, Model, Problem
from mlstudio.core.models.wrappers import multiclass
from mlstudio.core.parameters import Parameter, Settings


def parameters(model: Model) -> tuple[Parameter, ...]:
    return multiclass.PARAMETERS if "classification" in model.tasks else ()


def fit(model: Model, problem: Problem, settings: Settings) -> Fit:
    if problem.task != "classification":
        return model.fit(problem, settings)
    return multiclass.fit(model.fit, model.multiclass, problem, settings)
