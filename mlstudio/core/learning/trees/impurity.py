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
from mlstudio.core.learning.trees.nodes import Parts, totals

_ROUNDING = 1e-12  # a tally is a difference of running sums, so an empty one is not exactly 0


class Contributions(NamedTuple):
    """What each of some parts adds to a tally."""

    y: Targets
    weights: Floats  # the very same array as `points`, unless the rows have weights
    points: Floats
    K: int  # classes; 0 for a regression

    @classmethod
    def of(cls, problem: Problem, parts: Parts) -> "Contributions":
        rows, _nodes, shares = parts
        weights = shares if problem.weights is None else shares * problem.weights[rows]
        return cls(problem.y[rows], weights, shares, len(problem.labels))

    def take(self, chosen: Ints) -> "Contributions":
        points = self.points[chosen]
        weights = points if self.weights is self.points else self.weights[chosen]
        return Contributions(self.y[chosen], weights, points, self.K)

    def tallies(self, sets: Ints, count: int) -> Floats:
        """One for each of `count` sets. `sets` says which of them each part is in."""
        y, weights, points, K = self
        if not K:
            terms = points, weights, weights * y, weights * y * y
            return np.array([np.bincount(sets, term, count) for term in terms])
        tallies = totals((y + 1) * count + sets, weights, (K + 1) * count).reshape(K + 1, count)
        tallies[0] = tallies.sum(axis=0) if weights is points else np.bincount(sets, points, count)
        return tallies

    def near_one(self, nodes: Ints) -> tuple["Contributions", Floats | float]:
        """Scaled at each node, so that one running sum suits all; and each node's unit of y."""

        def mean(values: Floats) -> Floats:
            return np.bincount(nodes, values) / np.bincount(nodes)

        y, weights, points, K = self
        unit: Floats | float = 1.0
        if weights is not points:
            weights = weights / mean(weights)[nodes]
        if not K:
            y = y - mean(y)[nodes]
            unit = units = np.maximum(mean(np.abs(y)), TINY)
            y /= units[nodes]
        return Contributions(y, weights, points, K), unit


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
