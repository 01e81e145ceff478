"""A grown tree, and how rows go down it (Zhou, *Machine Learning*, §4.1 and §4.4.2)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask, Targets
from mlstudio.core.data.tasks import Task

ROOT, NO_QUESTION = 0, -1
TIE = 1e-9  # shares or scores that are closer than this differ only by rounding
LEAST_PART = 0.01  # of a row. Dividing it further would take time without end, and change little.
LEAST_BRANCH = 0.1  # of a row, where the user lets a leaf hold less than a whole one
Address: TypeAlias = tuple[int, ...]  # the branches that lead to a node; () is the root


class Parts(NamedTuple):
    """Rows at nodes. A row with a gap goes down every branch, so it can be at several in parts."""

    rows: Ints
    nodes: Ints
    shares: Floats  # 1 is the whole row

    @classmethod
    def at_root(cls, rows: Ints) -> "Parts":
        return cls(rows, np.zeros(len(rows), dtype=int), np.ones(len(rows)))

    @classmethod
    def joined(cls, *several: "Parts") -> "Parts":
        return cls(*map(np.concatenate, zip(*several, strict=True)))

    def take(self, chosen: Ints | Mask | slice) -> "Parts":
        return Parts(self.rows[chosen], self.nodes[chosen], self.shares[chosen])


@dataclass(frozen=True, eq=False)
class Questions:
    """What each of some nodes asks. A node's children have consecutive numbers."""

    attribute: Ints  # NO_QUESTION at a leaf
    threshold: Floats  # branch 0 is x ≤ t and branch 1 is x > t; NaN gives a branch to each word
    first_child: Ints
    branches: Ints

    def ask(self, X: Floats, parts: Parts) -> tuple[Parts, Parts | None]:
        """The parts that have an answer, at the children; and any with a gap, where they were."""
        values, thresholds = X[parts.rows, self.attribute[parts.nodes]], self.threshold[parts.nodes]
        gaps = None
        if np.isnan(values.sum()):
            known = ~np.isnan(values)
            gaps, parts = parts.take(~known), parts.take(known)
            values, thresholds = values[known], thresholds[known]
        branch = np.where(np.isnan(thresholds), values, values > thresholds).astype(int)
        return parts._replace(nodes=self.first_child[parts.nodes] + branch), gaps

    def divide(self, gaps: Parts, portions: Floats) -> Parts:
        """Each goes to every child, in the portion of the training weight that went there."""
        counts = self.branches[gaps.nodes]
        copies = gaps.take(np.repeat(np.arange(len(counts)), counts))
        branch = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        children = self.first_child[copies.nodes] + branch
        return Parts(copies.rows, children, copies.shares * portions[children])


@dataclass(frozen=True, eq=False)
class Tree(Questions):
    """Each array has an entry for each node. They are numbered level by level, from the root."""

    parent: Ints  # −1 at the root
    depth: Ints
    points: Floats  # how many training rows it holds
    portion: Floats  # of its parent's weight
    answer: Floats  # (nodes, K): each class's share; or (nodes, 1): the mean target

    def children(self, node: int) -> range:
        first = self.first_child.item(node)
        return range(first, first + self.branches.item(node) * self.asks.item(node))

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root to this one."""
        path = [node]
        while path[-1] != ROOT:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def address_of(self, node: int) -> Address:
        return tuple(int(n - self.first_child[self.parent[n]]) for n in self.path_to(node)[1:])

    def node_at(self, address: Address) -> int:
        """Or the last node on the way there, if the tree does not go so far."""
        node = ROOT
        for branch in address:
            if branch >= len(self.children(node)):
                break
            node = self.children(node)[branch]
        return node

    def cut_back(self, asking: Mask) -> "Tree":
        """Only these nodes keep their questions. Every node keeps its number."""
        return replace(self, attribute=np.where(asking, self.attribute, NO_QUESTION))

    @cached_property
    def asks(self) -> Mask:
        return self.attribute != NO_QUESTION

    @cached_property
    def levels(self) -> list[slice]:
        ends = np.bincount(self.depth).cumsum().tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    @cached_property
    def alive(self) -> Mask:
        """The nodes that have not been cut off."""
        alive = np.ones(len(self.parent), dtype=bool)
        if (self.asks != (self.branches > 0)).any():
            for level in self.levels[1:]:
                alive[level] = alive[self.parent[level]] & self.asks[self.parent[level]]
        return alive

    @property
    def leaves(self) -> int:
        return int(np.count_nonzero(self.alive & ~self.asks))

    @property
    def height(self) -> int:
        return int(self.depth[self.alive].max())

    def descend(self, X: Floats) -> Iterator[tuple[Parts, Mask]]:
        """The rows of X at each level in turn, and which of them go no further."""
        parts = Parts.at_root(np.arange(len(X)))
        while True:
            going = self.asks[parts.nodes] & (parts.shares >= LEAST_PART)
            yield parts, ~going
            if not going.any():
                return
            parts, gaps = self.ask(X, parts.take(going))
            if gaps:
                parts = Parts.joined(parts, self.divide(gaps, self.portion))
                parts = parts.take(parts.shares > 0)

    def visits(self, X: Floats, rows: Ints) -> Parts:
        """These rows of X at every node that they pass."""
        visits = Parts.joined(*(parts for parts, _ended in self.descend(X[rows])))
        return visits._replace(rows=rows[visits.rows])

    def ends(self, X: Floats) -> Parts:
        """Where the rows of X come to rest."""
        return Parts.joined(*(parts.take(ended) for parts, ended in self.descend(X)))

    def answers(self, X: Floats) -> Floats:
        """Each row's leaf's `answer`, or the weighted mean over its leaves if it has gaps."""
        rows, nodes, shares = self.ends(X)
        totals = [np.bincount(rows, shares * column[nodes], len(X)) for column in self.answer.T]
        return np.column_stack(totals)


def verdicts(answers: Floats, task: Task) -> Targets:
    """The class or the number for each row of `answers`.

    Of two classes that tie, the positive one wins, as in the textbook.
    """
    if task.predicts_numbers:
        return answers[:, 0]
    return answers.argmax(axis=1) if answers.shape[1] > 2 else 1 * (answers[:, 1] > 0.5 - TIE)


def totals(sets: Ints, values: Floats, count: int) -> Floats:
    """The sum of the values in each of `count` sets."""
    return np.bincount(sets, values, count).astype(float, copy=False)  # with no values, it is whole
