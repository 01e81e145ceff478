"""What can be put round any classifier: multi-class schemes and remedies for imbalance."""

from mlstudio.core.models.base import Fit, Model, Problem
from mlstudio.core.parameters import Parameter, Settings


def parameters(model: Model) -> tuple[Parameter, ...]:
    return ()


def fit(model: Model, problem: Problem, settings: Settings) -> Fit:
    return model.fit(problem, settings)
