"""The one way in to scikit-learn, which is imported on the first fit.

A model that uses it describes its `Estimator` once. That builds it here, and prints it in a script.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import HUGE, Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note
from mlstudio.core.learning.fit import Fit, Problem

LEAST_SHARE = 1e-4  # a share of 0 has no logarithm, and this one still reads as 0.0%
LEAST_SPREAD = 1e-3  # beside a column's size: single precision keeps only four digits of less
LARGEST_SIZE = 1e15  # whose square single precision can still hold
# scikit-learn refuses inputs that overflow, and these of its modules work in single precision.
LARGEST_SINGLE = 1e30
SINGLE_PRECISION = ("sklearn.tree", "sklearn.ensemble")


@dataclass(frozen=True)
class Estimator:
    module: str
    name: str
    arguments: Mapping[str, Any]
    # For methods that ignore units in theory, but whose tolerances assume numbers near 1.
    scale_inputs: bool = False
    scale_target: bool = False


def kind(problem: Problem) -> str:
    """How the name of an estimator for this problem ends."""
    return "Regressor" if problem.task.predicts_numbers else "Classifier"


def badly_scaled(values: Floats) -> bool:
    """Whether some column's differences would drown in single precision or a fixed tolerance."""
    spread, size = values.std(axis=0), np.abs(values).max(axis=0)
    varies = values.min(axis=0) < values.max(axis=0)
    narrow = varies & (spread < LEAST_SPREAD * np.maximum(size, 1))
    return bool(narrow.any() or (size > LARGEST_SIZE).any())


def from_logs(logs: Floats) -> Floats:
    """Scores from each class's log-probability (m, K)."""
    return logs[:, 1] - logs[:, 0] if logs.shape[1] == 2 else logs


def from_shares(shares: Floats) -> Floats:
    """Scores from each class's share of a vote (m, K)."""
    return from_logs(np.log(np.maximum(shares, LEAST_SHARE)))


class Adapted(Fit):
    """An estimator, fitted. It sees `inputs(X)`, and a regression's `targets`."""

    least_share = LEAST_SHARE

    def __init__(self, problem: Problem, recipe: Estimator) -> None:
        self.problem, self.recipe = problem, recipe
        self.shift, self.scale = _scaling(_some_input(problem.X), recipe.scale_inputs)
        self.y_shift, self.y_scale = _scaling(problem.y, recipe.scale_target)
        if problem.task.predicts_classes:
            self.log_odds, self.score_scale = True, 3.0
        self.estimator = getattr(import_module(recipe.module), recipe.name)(**recipe.arguments)
        self._learn()

    def inputs(self, X: Floats) -> Floats:
        limit = LARGEST_SINGLE if self.recipe.module in SINGLE_PRECISION else HUGE
        return ((_some_input(X) - self.shift) / self.scale).clip(-limit, limit)

    def scores(self, X: Floats) -> Floats:
        if not len(X):
            return self.scores(self.problem.X[:1])[:0]
        return self.answers(self.inputs(X))

    def answers(self, Z: Floats) -> Floats:
        """The scores for the estimator's own inputs `Z`."""
        if self.problem.task.predicts_numbers:
            return self.estimator.predict(Z) * self.y_scale + self.y_shift
        return from_shares(self.estimator.predict_proba(Z))

    def _learn(self) -> None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.utils.validation import has_fit_parameter

        y, weighting = self.problem.y, {}
        if self.recipe.scale_target:
            y = (y - self.y_shift) / self.y_scale
        if self.problem.weights is not None and has_fit_parameter(self.estimator, "sample_weight"):
            weighting = {"sample_weight": self.problem.weights}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self.estimator.fit(self.inputs(self.problem.X), y, **weighting)
        if any(issubclass(warning.category, ConvergenceWarning) for warning in caught):
            text = N_(
                "Training stopped before it had settled, so this is the best fit found so far. "
                "Try a simpler model or another seed."
            )
            self.converged, self.notes = False, (Note("not-converged", text),)


def _some_input(X: Floats) -> Floats:
    """Degree 0 leaves no inputs, and scikit-learn wants one: a constant tells it as little."""
    return X if X.shape[1] else np.zeros((len(X), 1))


def _scaling(values: Floats, wanted: bool) -> tuple[Floats, Floats]:
    """Not `mean_and_spread`: its last digit differs, which sends saved networks to other minima."""
    if not wanted:
        return np.zeros(values.shape[1:]), np.ones(values.shape[1:])
    varies = np.ptp(values, axis=0) > 0
    span = np.where(varies, np.ptp(values, axis=0), 1)  # in these units no square rounds to 0
    spread = (values / span).std(axis=0) * span
    return np.where(varies, values.mean(axis=0), values[0]), np.where(varies, spread, 1)
