"""Every attribute's best split, at all the nodes of one level at once.

The textbook scores one node and one attribute at a time, which in Python would take a hundred
times as long. Here one sort puts the rows in order of node, attribute and value. A running sum of
their tallies then gives the two sides of every possible threshold.
"""

from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.impurity import Contributions, measure_for, weight_of, x_log_x
from mlstudio.core.learning.trees.nodes import LEAST_BRANCH, TIE, Parts

_CELLS_AT_ONCE = 90_000  # few enough to stay in the processor's cache


class BestSplits(NamedTuple):
    """Each array has a row for each node, and a column for each attribute."""

    gain: Floats  # the fall in impurity, after `near_one`; −∞ where the attribute cannot split
    threshold: Floats  # NaN for words
    intrinsic: Floats  # for the gain ratio only: the entropy of the branches' sizes


class Runs(NamedTuple):
    """A run is some rows of one node that no threshold on one attribute should part.

    A group is one node's runs for one attribute, in order of value.
    """

    tally: Floats  # of each run
    last: Ints  # where each run ends in `order`
    order: Ints  # the sorted cells, as attribute × parts + part
    starts: Ints  # each group's first run
    sizes: Ints  # and how many it has


class SplitSearch:
    def __init__(self, problem: Problem, criterion: str, leaf: int, ranks: Ints | None = None):
        self.problem, self.leaf = problem, (leaf or LEAST_BRANCH) - TIE
        self.impurity = measure_for(problem.task, criterion)
        self.ranks = ranks_of(problem.X) if ranks is None else ranks
        self.has_gaps = bool(np.isnan(problem.X.sum()))
        self.wants_ratio, self.in_table_order = criterion == "gain-ratio", problem.in_table_order
        self.words = np.array(list(problem.uncoded), dtype=int)
        self.numbers = np.delete(np.arange(problem.X.shape[1]), self.words)
        self.branches = np.full(problem.X.shape[1], 2)  # of a split on each attribute
        self.branches[self.words] = [len(levels) for levels in problem.uncoded.values()]
        # Unless small leaves are barred, the best threshold never lies between two rows of one
        # class (Fayyad and Irani, 1992). That saves scoring most of them.
        self.skips = problem.task.predicts_classes and leaf <= 1 and not self.has_gaps

    def best(self, parts: Parts) -> BestSplits:
        """The `parts` are at nodes that are numbered from 0, with none left out."""
        added = Contributions.of(self.problem, parts).near_one(parts.nodes)[0]
        weights = np.bincount(parts.nodes, added.weights)
        best = BestSplits(*np.empty((3, len(weights), self.problem.X.shape[1])))
        best.gain[:], best.threshold[:], best.intrinsic[:] = -np.inf, np.nan, 1
        step = max(1, _CELLS_AT_ONCE // (len(parts.rows) * (2 + added.K)))
        for attributes in (self.numbers, self.words):
            for start in range(0, len(attributes), step):
                checkpoint()
                self._fill(best, parts, added, attributes[start : start + step])
        # The rows with a gap count here alone, which multiplies the gain by the textbook's ρ.
        best.gain[:] /= weights[:, None]
        return best

    def runs(self, parts: Parts, added: Contributions, attributes: Ints, skip: bool) -> Runs:
        ranks = self.ranks[attributes].take(parts.rows, axis=1)
        groups = parts.nodes * len(attributes) + np.arange(len(attributes))[:, None]
        keys = (groups * len(self.problem.y) + ranks).ravel()
        order = keys.argsort()
        if self.has_gaps:
            order = order[ranks.ravel()[order] >= 0]
        added = added.take(order - order // ranks.shape[1] * ranks.shape[1])  # quicker than %
        ends_group, ends_run = _changes(groups.ravel()[order]), _changes(keys[order])
        if skip:
            tied = ~ends_run  # with the next row; and so one of several at one value
            tied[1:] |= ~ends_run[:-1]
            tied[:-1] |= tied[1:]
            ends_run &= ends_group | tied | _changes(added.y)
        last = ends_run.nonzero()[0]
        tally = added.tallies(ends_run.cumsum() - ends_run, len(last))
        ends = ends_group[last].nonzero()[0] + 1
        starts = np.concatenate([[0], ends])[:-1]
        return Runs(tally, last, order, starts, ends - starts)

    def threshold_gains(self, runs: Runs) -> tuple[Floats, Floats]:
        """For a threshold after each run: its gain times the weight, and the sides' tallies."""
        whole = np.add.reduceat(runs.tally, runs.starts, axis=1)
        steps = runs.tally.copy()
        steps[:, runs.starts[1:]] -= whole[:, :-1]  # so the sum starts afresh in each group
        sides = np.empty((len(steps), 2, steps.shape[1]))
        sides[:, 0] = steps.cumsum(axis=1)
        sides[:, 1] = whole.repeat(runs.sizes, axis=1) - sides[:, 0]
        below, above = self.impurity(sides)
        lasts = runs.starts + runs.sizes - 1  # with all of the group below them
        gains = self._worth_splitting(below[lasts]).repeat(runs.sizes) - below - above
        gains[np.minimum(*sides[0]) < self.leaf] = -np.inf
        return gains, sides

    def _worth_splitting(self, impurities: Floats) -> Floats:
        """A node may be mixed only by rows with a gap, which this attribute cannot part."""
        return np.where(impurities > TIE, impurities, -np.inf) if self.has_gaps else impurities

    def _fill(self, best: BestSplits, parts: Parts, added: Contributions, attributes: Ints) -> None:
        worded = attributes[0] in self.problem.uncoded
        runs = self.runs(parts, added, attributes, self.skips and not worded)
        if not len(runs.starts):
            return
        column, part = np.divmod(runs.order[runs.last[runs.starts]], len(parts.rows))
        j = attributes[column]
        cells = parts.nodes[part], j
        if worded:
            best.gain[cells], best.intrinsic[cells] = self._word_gains(runs)
            return
        gains, sides = self.threshold_gains(runs)
        enough = np.maximum.reduceat(gains, runs.starts) - TIE
        good = (gains >= enough.repeat(runs.sizes)).nonzero()[0]
        run = good[good.searchsorted(runs.starts)]  # of equally good thresholds, the lowest
        best.gain[cells], best.threshold[cells] = gains[run], self.thresholds(parts, runs, run, j)
        if self.wants_ratio:
            weights = weight_of(sides[..., run], self.problem.task)
            best.intrinsic[cells] = -x_log_x(weights / weights.sum(axis=0)).sum(axis=0)

    def thresholds(self, parts: Parts, runs: Runs, run: Ints, j: Ints | int) -> Floats:
        """Halfway from each of these runs to the next, on the attribute j."""
        either_side = runs.order.take(np.array([runs.last[run], runs.last[run] + 1]), mode="clip")
        low, high = self.problem.X[parts.rows[either_side % len(parts.rows)], j]
        middle = (low + high) / 2
        return np.where(middle < high, middle, low)  # there may be no number between the two

    def _word_gains(self, runs: Runs) -> tuple[Floats, Floats]:
        def total(values: Floats) -> Floats:
            return np.add.reduceat(values, runs.starts, axis=-1)

        gains = self._worth_splitting(self.impurity(total(runs.tally)))
        gains -= total(self.impurity(runs.tally))
        gains[total(1.0 * (runs.tally[0] >= self.leaf)) < 2] = -np.inf
        weights = weight_of(runs.tally, self.problem.task)
        return gains, -total(x_log_x(weights / total(weights).repeat(runs.sizes)))


def ranks_of(X: Floats) -> Ints:
    """For each column: each row's place among its different values, or −1 for a gap."""
    order = X.T.argsort(axis=1)
    ordered = np.take_along_axis(X.T, order, axis=1)
    places = np.zeros(order.shape, dtype=int)
    places[:, 1:] = (ordered[:, 1:] != ordered[:, :-1]).cumsum(axis=1)
    places[np.isnan(ordered)] = -1
    ranks = np.empty_like(places)
    np.put_along_axis(ranks, order, places, axis=1)
    return ranks


def _changes(values: Ints) -> Mask:
    """Whether each is the last of a stretch of equal values."""
    last = np.empty(len(values), dtype=bool)
    last[:-1], last[-1:] = values[1:] != values[:-1], True
    return last
