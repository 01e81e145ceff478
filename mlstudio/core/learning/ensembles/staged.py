"""An ensemble that grows member by member, and its error at each stage."""

from collections.abc import Iterable, Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats, Targets
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.data.distributions import Classes, Curve
from mlstudio.core.data.tasks import Task
from mlstudio.core.learning.features import Features
from mlstudio.core.learning.fit import Fit


class Staged(Fit):
    size: int  # how many members it has

    def staged_scores(self, X: Floats) -> Iterator[Floats]:
        """The `scores` of its first member, of its first two, and so on up to all of them."""
        raise NotImplementedError


def loss_of(task: Task, predicted: Targets, y: Targets) -> float:
    """The error rate, or the mean squared error."""
    return float(np.mean(predicted != y if task.predicts_classes else (predicted - y) ** 2))


def staged_errors(fit: Staged, X: Floats, y: Targets, threshold: float) -> Floats:
    """For inputs X, and targets y as the table has them."""
    stages = _decided(fit, fit.staged_scores(X), threshold)
    return np.array([loss_of(fit.problem.task, predicted, y) for predicted in stages])


@table_cache(maxsize=2)  # the player asks again at every step
def true_errors(
    fit: Staged, features: Features, truth: Classes | Curve, threshold: float
) -> Floats:
    X = truth.quadrature[0] if isinstance(truth, Classes) else truth.quadrature
    stages = _decided(fit, fit.staged_scores(features(X)), threshold)
    return np.array([truth.error(lambda _X: next(stages)) for _stage in range(fit.size)])


def _decided(fit: Fit, stages: Iterable[Floats], threshold: float) -> Iterator[Targets]:
    classes = np.array(fit.problem.colors, dtype=int)
    for scores in stages:
        checkpoint()
        yield fit.problem.task.decide(scores, classes, threshold)
