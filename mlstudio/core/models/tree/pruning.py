"""Pruning by the loss on validation rows (Zhou, *Machine Learning*, §4.3).

    pre-pruning   from the root down: a node is split only if that lowers the loss
    post-pruning  from the leaves up: a subtree becomes a leaf unless it has a lower loss

A split does not depend on what is decided elsewhere, so both can work on the fully grown tree.
"""

from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask, Targets
from mlstudio.core.data.tasks import Task
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.nodes import LEAST_PART, TIE, Parts, Tree, totals, verdicts


@dataclass(frozen=True, eq=False)
class Validation:
    """Each node's loss on the validation rows that reach it: mistakes, or squared errors."""

    rows: Ints
    visits: Parts
    weight: float  # of all of them
    as_leaf: Floats
    stranded: Floats  # on the parts of rows that are too small to go further

    def mean_loss(self, tree: Tree) -> float:
        return float(self.at_ends(tree)[tree.alive].sum() / self.weight)

    def at_ends(self, tree: Tree) -> Floats:
        """Each node's loss on the rows that come to rest there."""
        return np.where(tree.asks, self.stranded, self.as_leaf)


def stratified_rows(problem: Problem, share: float, seed: int) -> Mask:
    """The same share of each class, at random. Copies of one row stay together."""
    ids, first = np.unique(problem.ids, return_index=True)
    ids, first = ids[ids >= 0], first[ids >= 0]  # a row that was made up proves nothing
    # Each id has its own lot, so that adding a point changes the choice as little as it can.
    lots = np.random.default_rng(seed).random(ids.max(initial=0) + 1)
    classes = problem.y[first] if problem.labels else np.zeros(len(ids), dtype=int)
    chosen = []
    for k in range(len(problem.labels) or 1):
        members = ids[classes == k]
        count = min(round(share * len(members)), len(members) - 1)
        chosen.append(members[lots[members].argsort()[: max(count, 0)]])
    held_out = np.isin(problem.ids, np.concatenate(chosen))
    if (made_up := problem.ids < 0).any():  # resampling gives its copies no id
        cells = np.ascontiguousarray(np.column_stack([problem.X, problem.y]))
        rows = cells.view(f"V{cells[0].nbytes}").ravel()
        held_out |= made_up & np.isin(rows, rows[held_out])
    return held_out


def losses(said: Targets, y: Targets, task: Task) -> Floats:
    return (said - y) ** 2 if task.predicts_numbers else 1.0 * (said != y)


def validate(tree: Tree, problem: Problem, rows: Ints) -> Validation:
    said, weights = verdicts(tree.answer, problem.task), problem.row_weights

    def by_node(parts: Parts) -> Floats:
        each = losses(said[parts.nodes], problem.y[parts.rows], problem.task)
        return totals(parts.nodes, each * parts.shares * weights[parts.rows], len(said))

    visits = tree.visits(problem.X, rows)
    stranded = visits.take((visits.shares < LEAST_PART) & tree.asks[visits.nodes])
    return Validation(rows, visits, weights[rows].sum(), by_node(visits), by_node(stranded))


def prune_before(tree: Tree, validation: Validation) -> tuple[Mask, Floats]:
    """Which nodes keep their question, and each node's loss with its question."""
    below = totals(tree.parent[1:], validation.as_leaf[1:], len(tree.parent))
    split = validation.stranded + below
    return tree.asks & _lower(split, validation.as_leaf), split


def prune_after(tree: Tree, validation: Validation, keep_ties: bool) -> tuple[Mask, Floats]:
    """The same, where a node's loss with its question is that of its pruned subtree."""
    keep, split = tree.asks.copy(), validation.stranded.copy()
    for level in reversed(tree.levels):
        leaf = validation.as_leaf[level]
        keep[level] &= ~_lower(leaf, split[level]) if keep_ties else _lower(split[level], leaf)
        if level.start:
            np.add.at(split, tree.parent[level], np.where(keep[level], split[level], leaf))
    return keep, split


def _lower(loss: Floats, than: Floats) -> Mask:
    return loss < than * (1 - TIE)
