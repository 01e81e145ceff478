"""The error to beat: that of always guessing the commonest class, or the mean.

Like a model's answer, the guess is learned from each split's training rows alone.
"""

import numpy as np

from mlstudio.core.base.arrays import Targets
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.data.tasks import Task
from mlstudio.core.evaluation.estimates import Evaluation, usable
from mlstudio.core.evaluation.measures import ROUNDING, mean_loss


def constant_guess(task: Task, y: Targets) -> float:
    """The commonest class, which in a tie is the first of them; or else the mean."""
    if task.predicts_classes:
        return int(np.bincount(y).argmax())
    return float(y[0] + (y - y[0]).mean())  # so that a constant target is guessed exactly


@table_cache(maxsize=2)  # a new threshold leaves it as it is
def baseline_loss(evaluation: Evaluation) -> float:
    """Over all splits' test rows together, as `Estimate.loss` is. NaN if none can be tested."""
    task, y = evaluation.sample.task, evaluation.sample.y
    total, tested = 0.0, 0
    for split in filter(usable, evaluation.splits):
        checkpoint()
        guesses = np.full(len(split.test), constant_guess(task, y[split.train]))
        total += len(guesses) * mean_loss(task, y[split.test], guesses)
        tested += len(guesses)
    return total / tested if tested else np.nan


def beats(loss: float, baseline: float) -> bool:
    return loss < baseline * (1 - ROUNDING)
