"""Growing a decision tree (Zhou, *Machine Learning*, figure 4.2), one level at a time.

A node is a leaf if its rows agree, or if no attribute can part them. Otherwise it asks about the
attribute with the best score, and each answer leads to a child:

    gain        Ent(D) − Σ |Dᵛ|/|D| Ent(Dᵛ)
    gain-ratio  the gain over IV, among the attributes whose gain is at least the average
    gini        the lowest Σ |Dᵛ|/|D| Gini(Dᵛ)

A regression tree takes the largest fall in the variance.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats, Ints, Mask
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.data.tasks import Task
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.impurity import Contributions, weight_of
from mlstudio.core.learning.trees.nodes import (
    LEAST_PART,
    NO_QUESTION,
    TIE,
    Address,
    Parts,
    Questions,
    Tree,
    totals,
)
from mlstudio.core.learning.trees.splits import BestSplits, SplitSearch

MAX_NUMBERS = 20_000_000  # in a tree's arrays


class Overrule(NamedTuple):
    attribute: int  # NO_QUESTION makes the node a leaf
    threshold: float | None = None  # by default the attribute's best


@dataclass(frozen=True)
class Rules:
    criterion: str = "gain"
    depth: int = 50
    leaf: int = 1  # a split needs two branches with so many rows
    overrules: Mapping[Address, Overrule] = field(default_factory=dict)


def grow(problem: Problem, rules: Rules, ranks: Ints | None = None) -> Tree:
    """Whoever grows many trees on one X can save time by giving `ranks_of(X)`."""
    search = SplitSearch(problem, rules.criterion, rules.leaf, ranks)
    # Within a level, the nodes are numbered from 0.
    parts, count = Parts.at_root(np.flatnonzero(problem.row_weights > 0)), 1
    addresses: dict[Address, int] = {(): 0}  # of this level's nodes that lead to an overrule
    levels, tallies, size = list[Questions](), list[Floats](), 0
    while count:
        _check_size(size := size + count, len(problem.labels))
        tallies.append(Contributions.of(problem, parts).tallies(parts.nodes, count))
        may_split = _mixed(search, parts, count) & (len(levels) < rules.depth)
        parts = parts.take(may_split[parts.nodes])
        levels.append(asked := _questions(search, rules, parts, may_split, addresses))
        parts, count = _at_children(problem, asked, parts), int(asked.branches.sum())
        addresses = _next_addresses(addresses, asked, rules)
    return _assembled(levels, np.hstack(tallies), problem.task)


def candidates(splits: BestSplits, problem: Problem, criterion: str) -> Floats:
    """What is compared: each attribute's score at each node, or −∞ if it cannot be chosen."""
    if criterion != "gain-ratio" or problem.task.predicts_numbers:
        return splits.gain
    able = np.isfinite(splits.gain)
    average = splits.gain.sum(axis=1, where=able) / np.maximum(able.sum(axis=1), 1)
    ratios = splits.gain / np.maximum(splits.intrinsic, TINY)
    return np.where(splits.gain >= average[:, None] - TIE, ratios, -np.inf)


def among_the_best(scores: Floats) -> Mask:
    return np.isfinite(scores) & (scores >= scores.max(axis=-1, keepdims=True) - TIE)


def _questions(
    search: SplitSearch, rules: Rules, parts: Parts, may_split: Mask, addresses: dict[Address, int]
) -> Questions:
    problem, open_nodes = search.problem, may_split.nonzero()[0]
    attribute, threshold = np.full(len(may_split), NO_QUESTION), np.full(len(may_split), np.nan)
    branches = np.zeros(len(may_split), dtype=int)
    if len(open_nodes) and problem.X.shape[1]:
        place = may_split.cumsum() - 1  # among the open nodes
        parts = parts._replace(nodes=place[parts.nodes])
        splits = search.best(parts)
        order = search.in_table_order
        best = among_the_best(candidates(splits, problem, rules.criterion))[:, order]
        chosen = order[best.argmax(axis=1)]  # a tie goes to the earlier column
        for address, node in addresses.items():
            if may_split[node] and (overrule := rules.overrules.get(address)):
                _overrule(overrule, place[node], chosen, splits, problem, parts)
        able = best.any(axis=1) & (chosen != NO_QUESTION)
        nodes, chosen = open_nodes[able], chosen[able]
        attribute[nodes], threshold[nodes] = chosen, splits.threshold[able, chosen]
        branches[nodes] = search.branches[chosen]
    return Questions(attribute, threshold, branches.cumsum() - branches, branches)


def _overrule(
    overrule: Overrule, node: int, chosen: Ints, splits: BestSplits, problem: Problem, parts: Parts
) -> None:
    """It is followed only as far as it still parts the node's rows."""
    j, threshold = overrule
    if j == NO_QUESTION:
        chosen[node] = j
    elif np.isfinite(splits.gain[node, j]):
        chosen[node], values = j, problem.X[parts.rows[parts.nodes == node], j]
        wanted = threshold is not None and j not in problem.uncoded
        if wanted and np.nanmin(values) <= threshold < np.nanmax(values):
            splits.threshold[node, j] = threshold


def _next_addresses(
    known: dict[Address, int], asked: Questions, rules: Rules
) -> dict[Address, int]:
    return {
        wanted[: len(address) + 1]: int(asked.first_child[node]) + wanted[len(address)]
        for address, node in known.items()
        for wanted in rules.overrules
        if len(wanted) > len(address)
        and wanted[: len(address)] == address
        and wanted[len(address)] < asked.branches[node]
    }


def _mixed(search: SplitSearch, parts: Parts, count: int) -> Mask:
    """Whether each node's rows disagree."""
    y, K = search.problem.y[parts.rows], len(search.problem.labels)
    if K and search.has_gaps:  # less than half of a leaf could outvote the others in none
        mix = totals(y * count + parts.nodes, parts.shares, K * count).reshape(K, count)
        return mix.sum(axis=0) - mix.max(axis=0) >= min(search.leaf, 1) / 2
    any_one = np.empty(count, y.dtype)
    any_one[parts.nodes] = y
    return np.bincount(parts.nodes, y != any_one[parts.nodes], count) > 0


def _at_children(problem: Problem, asked: Questions, parts: Parts) -> Parts:
    """A row with a gap is divided as the weight of the other rows is (§4.4.2)."""
    asking = asked.branches[parts.nodes] > 0
    parts, gaps = asked.ask(problem.X, parts if asking.all() else parts.take(asking))
    if not gaps:
        return parts
    parent = np.arange(len(asked.branches)).repeat(asked.branches)
    known = totals(parts.nodes, Contributions.of(problem, parts).weights, len(parent))
    parts = Parts.joined(parts, asked.divide(gaps, _portions(known, parent)))
    return parts.take(parts.shares >= LEAST_PART)


def _assembled(levels: list[Questions], tallies: Floats, task: Task) -> Tree:
    attribute = np.concatenate([level.attribute for level in levels])
    threshold = np.concatenate([level.threshold for level in levels])
    branches = np.concatenate([level.branches for level in levels])
    depth = np.arange(len(levels)).repeat([len(level.branches) for level in levels])
    parent = np.concatenate([[-1], np.arange(len(branches)).repeat(branches)])
    weights = weight_of(tallies, task)
    source = np.where(weights > 0, np.arange(len(parent)), parent)  # for a branch with no rows
    sums = tallies[2:3] if task.predicts_numbers else tallies[1:]
    answer, first_child = (sums[:, source] / weights[source]).T, 1 + branches.cumsum() - branches
    portion = _portions(weights, parent + 1)
    return Tree(
        attribute, threshold, first_child, branches, parent, depth, tallies[0], portion, answer
    )


def _portions(weights: Floats, parent: Ints) -> Floats:
    return weights / np.bincount(parent, weights)[parent]


def _check_size(nodes: int, width: int) -> None:
    if nodes > (limit := MAX_NUMBERS // (8 + width)):
        text = N_(
            "This tree would have more than {limit:,} nodes. Limit its depth, or leave out the "
            "features that have very many different words."
        )
        note = Note("too-many-nodes", text, limit=limit)
        raise Refusal(note.with_remedy(Remedy(N_("Use depth 2"), {"model.depth": 2})))
