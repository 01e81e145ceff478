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
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.nodes import (
    LEAST_PART,
    NO_QUESTION,
    TIE,
    Address,
    Parts,
    Questions,
    Tree,
)
from mlstudio.core.learning.trees.splits import Splits, SplitSearch

MAX_NUMBERS = 40_000_000  # in a tree's arrays


class Overrule(NamedTuple):
    attribute: int
    threshold: float | None = None  # by default the attribute's best


@dataclass(frozen=True)
class Rules:
    criterion: str = "gain"
    depth: int = 50
    leaf: int = 1  # a split needs two branches with so many rows
    overrules: Mapping[Address, Overrule] = field(default_factory=dict)


def grow(problem: Problem, rules: Rules, ranks: Ints | None = None) -> Tree:
    """Whoever grows many trees on one X can save time by giving `ranks_of(X)`."""
    search, weights = SplitSearch(problem, rules.criterion, rules.leaf, ranks), problem.row_weights
    parts = Parts.at_root(np.flatnonzero(weights > 0))
    parent, portion = np.array([-1]), np.ones(1)  # within a level, nodes are numbered from 0
    answer = np.zeros((1, len(problem.labels) or 1))
    addresses: dict[Address, int] = {(): 0}  # of this level's nodes that lead to an overrule
    levels: list[tuple[Ints | Floats, ...]] = []
    first = 0  # the number, in the whole tree, of this level's first node
    while count := len(parent):
        points = np.bincount(parts.nodes, parts.shares, count)
        inherited = answer[parent]  # by a branch that no row takes
        answer = np.where(points[:, None] > 0, _answers(problem, parts, count), inherited)
        may_split = _mixed(problem, parts, count) & (len(levels) < rules.depth)
        asked = _questions(search, rules, parts.take(may_split[parts.nodes]), may_split, addresses)
        levels.append((
            asked.attribute, asked.threshold, asked.first_child + first + count, asked.branches,
            np.full(count, len(levels)), points, portion, answer,
        ))  # fmt: skip
        first += count
        _check_size(first + int(asked.branches.sum()), answer.shape[1])

        parent = np.repeat(np.arange(count), asked.branches)
        parts, gaps = asked.ask(problem.X, parts.take(asked.branches[parts.nodes] > 0))
        known = np.bincount(parts.nodes, parts.shares * weights[parts.rows], len(parent))
        portion = known / np.bincount(parent, known)[parent]
        if gaps:
            parts = Parts.joined(parts, asked.divide(gaps, portion))
            parts = parts.take(parts.shares >= LEAST_PART)
        addresses = _next_addresses(addresses, asked, rules)
    attribute, threshold, first_child, branches, *rest = map(
        np.concatenate, zip(*levels, strict=True)
    )
    parents = np.concatenate([[-1], np.repeat(np.arange(first), branches)])
    return Tree(attribute, threshold, first_child, branches, parents, *rest)


def candidates(splits: Splits, problem: Problem, criterion: str) -> Floats:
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
        order = problem.in_table_order
        best = among_the_best(candidates(splits, problem, rules.criterion))[:, order]
        chosen = order[best.argmax(axis=1)]  # a tie goes to the earlier column
        for address, node in addresses.items():
            if may_split[node] and (overrule := rules.overrules.get(address)):
                _overrule(overrule, place[node], chosen, splits, problem, parts)
        able = best.any(axis=1)
        nodes, chosen = open_nodes[able], chosen[able]
        attribute[nodes], threshold[nodes] = chosen, splits.threshold[able, chosen]
        branches[nodes] = search.branches[chosen]
    return Questions(attribute, threshold, branches.cumsum() - branches, branches)


def _overrule(
    overrule: Overrule, node: int, chosen: Ints, splits: Splits, problem: Problem, parts: Parts
) -> None:
    """It is followed only as far as it still parts the node's rows."""
    j, threshold = overrule
    if np.isfinite(splits.gain[node, j]):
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


def _answers(problem: Problem, parts: Parts, count: int) -> Floats:
    """Each node's class shares, or its mean target."""
    y, weights = problem.y[parts.rows], parts.shares * problem.row_weights[parts.rows]
    totals = np.maximum(np.bincount(parts.nodes, weights, count), TINY)[:, None]
    if problem.task.predicts_numbers:
        return np.bincount(parts.nodes, weights * y, count)[:, None] / totals
    K = len(problem.labels)
    return np.bincount(parts.nodes * K + y, weights, count * K).reshape(count, K) / totals


def _mixed(problem: Problem, parts: Parts, count: int) -> Mask:
    y, any_one = problem.y[parts.rows], np.zeros(count)
    any_one[parts.nodes] = y
    return np.bincount(parts.nodes, y != any_one[parts.nodes], count) > 0


def _check_size(nodes: int, width: int) -> None:
    if nodes > (limit := MAX_NUMBERS // (8 + width)):
        text = N_(
            "This tree would have more than {limit:,} nodes. Limit its depth, or leave out the "
            "features that have very many different words."
        )
        note = Note("too-many-nodes", text, limit=limit)
        raise Refusal(note.with_remedy(Remedy(N_("Use depth 2"), {"model.depth": 2})))
