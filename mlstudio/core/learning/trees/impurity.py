"""How mixed a set of rows is (Zhou, *Machine Learning*, §4.2).

A set is summed up in a tally, which is a column of numbers that add when sets are joined:

    classes     points, and the weight of each class
    regression  points, Σw, Σwy and Σwy²

Each measure here takes many tallies side by side. It gives the impurity times the set's weight,
which can be added over the branches of a split.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats, Ints, Targets
from mlstudio.core.data.tasks import Task
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.nodes import Parts

_ROUNDING = 1e-12  # a tally is a difference of running sums, so an empty one is not exactly 0


class Contributions(NamedTuple):
    """What each of some parts adds to a tally."""

    y: Targets
    weights: Floats
    points: Floats
    classes: int  # 0 for a regression

    @classmethod
    def of(cls, problem: Problem, parts: Parts) -> "Contributions":
        rows, _nodes, shares = parts
        weights = shares if problem.weights is None else shares * problem.weights[rows]
        return cls(problem.y[rows], weights, shares, len(problem.labels))

    def near_one(self, nodes: Ints) -> tuple["Contributions", Floats]:
        """Scaled at each node, so that one running sum suits all; and each node's unit of y."""

        def mean(values: Floats) -> Floats:
            return np.maximum(np.bincount(nodes, values) / sizes, TINY)

        sizes, y = np.bincount(nodes), self.y
        unit: Floats = np.ones(len(sizes))
        if not self.classes:
            y = y - (np.bincount(nodes, y) / sizes)[nodes]
            unit = mean(np.abs(y))
            y /= unit[nodes]
        return self._replace(y=y, weights=self.weights / mean(self.weights)[nodes]), unit

    def take(self, chosen: Ints) -> "Contributions":
        return Contributions(
            self.y[chosen], self.weights[chosen], self.points[chosen], self.classes
        )

    def tallies(self, sets: Ints, count: int) -> Floats:
        """One for each of `count` sets. `sets` says which of them each part is in."""
        y, weights, points, K = self
        if K:
            by_class = np.bincount(y * count + sets, weights, K * count).reshape(K, count)
            return np.concatenate([np.bincount(sets, points, count)[None], by_class])
        terms = points, weights, weights * y, weights * y * y
        return np.array([np.bincount(sets, term, count) for term in terms])


def x_log_x(x: Floats) -> Floats:
    return x * np.log2(np.maximum(x, TINY))


def entropy(tallies: Floats) -> Floats:
    """|D| Ent(D), where Ent(D) = −Σ pₖ log₂ pₖ."""
    classes = tallies[1:]
    return x_log_x(classes.sum(axis=0)) - x_log_x(classes).sum(axis=0)


def gini(tallies: Floats) -> Floats:
    """|D| Gini(D), where Gini(D) = 1 − Σ pₖ²."""
    classes = tallies[1:]
    weight = classes.sum(axis=0)
    return weight - (classes * classes).sum(axis=0) / np.maximum(weight, _ROUNDING)


def variance(tallies: Floats) -> Floats:
    """|D| Var(D), where Var(D) is the mean of y² less the square of the mean of y."""
    _points, weight, total, squares = tallies
    return squares - total * total / np.maximum(weight, _ROUNDING)


def measure_for(task: Task, criterion: str) -> Callable[[Floats], Floats]:
    if task.predicts_numbers:
        return variance
    return gini if criterion == "gini" else entropy


def weight_of(tallies: Floats, task: Task) -> Floats:
    return tallies[1] if task.predicts_numbers else tallies[1:].sum(axis=0)
