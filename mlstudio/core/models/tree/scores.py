"""What every attribute would achieve at one node: the numbers behind the tree's choice."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.growth import Rules, among_the_best, candidates
from mlstudio.core.learning.trees.impurity import Contributions, weight_of, x_log_x
from mlstudio.core.learning.trees.nodes import Parts
from mlstudio.core.learning.trees.splits import SplitSearch


class ScoredSplit(NamedTuple):
    attribute: int
    threshold: float  # NaN for a word
    gain: float  # the fall in impurity
    intrinsic: float
    score: float  # as the textbook states it. The Gini index is what is left, so the lowest wins.


class NodeScores:
    """Impurities and gains are in the units of the table's target."""

    def __init__(self, problem: Problem, rules: Rules, parts: Parts) -> None:
        self.problem, self.parts = problem, parts._replace(nodes=np.zeros_like(parts.nodes))
        self.criterion = rules.criterion if problem.labels else "variance"
        self.search = SplitSearch(problem, rules.criterion, rules.leaf)
        self._added, unit = Contributions.of(problem, self.parts).near_one(self.parts.nodes)
        self._squared_unit = float(np.max(unit)) ** 2
        splits = self.search.best(self.parts)
        self.gain, self.intrinsic = splits.gain[0] * self._squared_unit, splits.intrinsic[0]
        self.threshold = splits.threshold[0]
        self.compared = candidates(splits, problem, rules.criterion)[0]
        self.tally = self._added.tallies(self.parts.nodes, 1)
        self.impurity = float(self.impurities(self.tally)[0])

    @cached_property
    def able(self) -> Ints:
        """The attributes that can split the node, in the table's order."""
        order = self.problem.in_table_order
        return order[np.isfinite(self.gain[order])]

    @cached_property
    def best(self) -> Ints:
        """Those that tie for the best score. The tree takes the first."""
        return self.able[among_the_best(self.compared[self.able])] if len(self.able) else self.able

    def at_best(self, j: int) -> ScoredSplit:
        """The best split on an input that is `able`."""
        return self._scored(j, self.threshold[j], self.gain[j], self.intrinsic[j])

    def scored(self, j: int, threshold: float) -> ScoredSplit:
        """Any split, such as one whose threshold was dragged."""
        branches = self.branch_tallies(j, threshold)
        weights, before = self.weights(branches), self.impurities(branches.sum(axis=1)[:, None])[0]
        gain = weights @ (before - self.impurities(branches)) / self.tally[0, 0]
        return self._scored(j, threshold, gain, -x_log_x(weights / weights.sum()).sum())

    def left_by(self, split: ScoredSplit) -> float:
        return float(_tidied(self.impurity - split.gain, self.impurity))

    def _scored(self, j: int, threshold: float, gain: float, intrinsic: float) -> ScoredSplit:
        score = gain = float(_tidied(gain, self.impurity))
        if self.criterion == "gini":
            score = float(_tidied(self.impurity - gain, 1))
        elif self.criterion == "gain-ratio":
            score = gain / float(intrinsic)
        return ScoredSplit(int(j), float(threshold), gain, float(intrinsic), score)

    def weights(self, tallies: Floats) -> Floats:
        """Scaled so that the node's is its count of rows."""
        task = self.problem.task
        return weight_of(tallies, task) * self.tally[0] / weight_of(self.tally, task)

    def impurities(self, tallies: Floats) -> Floats:
        weights = weight_of(tallies, self.problem.task)
        each = self.search.impurity(tallies) / np.where(weights > 0, weights, 1)
        return _tidied(each, 1) * self._squared_unit

    def branch_of_each(self, j: int, threshold: float) -> Ints:
        """For each of the node's parts; −1 if it has a gap there."""
        values = self.problem.X[self.parts.rows, j]
        branch = values if j in self.problem.uncoded else values > threshold
        return np.where(np.isnan(values), -1, branch).astype(int)

    def branch_tallies(self, j: int, threshold: float) -> Floats:
        branch = self.branch_of_each(j, threshold)
        known = np.flatnonzero(branch >= 0)
        return self._added.take(known).tallies(branch[known], self.search.branches[j])

    def gain_curve(self, j: int) -> tuple[Floats, Floats]:
        """Every threshold that is allowed on the numeric input j, and its gain."""
        runs = self.search.runs(self.parts, self._added, np.array([j]), skip=False)
        gains = self.search.threshold_gains(runs)[0] / self._added.weights.sum()
        allowed = np.flatnonzero(np.isfinite(gains))
        thresholds = self.search.thresholds(self.parts, runs, allowed, j)
        return thresholds, gains[allowed] * self._squared_unit


def _tidied(values: Floats | float, size: float) -> Floats:
    """What is only rounding beside `size` becomes 0."""
    return np.where(values > 1e-12 * size, values, 0)
