"""What can be put round any classifier: multi-class schemes, remedies for imbalance, and costs."""

from functools import partial

from mlstudio.core.base.parameters import Parameter, Settings
from mlstudio.core.data.tasks import CLASSIFICATION
from mlstudio.core.data.tasks import CLUSTERING as CLUSTERING
from mlstudio.core.data.tasks import DENSITY as DENSITY
from mlstudio.core.data.tasks import REGRESSION as REGRESSION
from mlstudio.core.data.tasks import Task as Task
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.model import Model
from mlstudio.core.learning.wrappers import costs, imbalance, multiclass, threshold


def parameters(model: Model) -> tuple[Parameter, ...]:
    if CLASSIFICATION not in model.tasks:
        return ()
    return (*multiclass.PARAMETERS, *imbalance.PARAMETERS)


def fit(model: Model, problem: Problem, settings: Settings) -> Fit:
    """The rows are rebalanced once, then split among learners, each with its own threshold."""
    learn = model.fit
    if not problem.task.predicts_classes:
        return learn(problem, settings)
    if settings["imbalance"] == "threshold":
        learn = partial(threshold.fit, learn)
    if multiclass.scheme_of(model, settings, len(problem.labels)):
        costs.check_scheme(settings)
    learn = partial(costs.fit, learn)
    return imbalance.fit(partial(multiclass.fit, learn, model), problem, settings)
