"""A tree's questions and answers, in the table's own words and units."""

from functools import cached_property
from itertools import pairwise
from math import isclose

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.numerals import number
from mlstudio.core.data.dataset import date_text
from mlstudio.core.learning.features import Features
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.trees.nodes import LEAST_PART, ROOT, Parts, Tree, totals, verdicts

MOST_DIGITS = 9


class ReadableTree:
    """A tree, with the rows that it grew from and the meaning of its inputs."""

    def __init__(self, tree: Tree, problem: Problem, features: Features) -> None:
        self.tree, self.problem, self.features = tree, problem, features
        self._word_orders: dict[int, list[int]] = {}

    def parts_at(self, node: int) -> Parts:
        """The training rows that reach the node."""
        start, end = self._visits.nodes.searchsorted([node, node + 1])
        return self._visits.take(slice(start, end))

    def ids_at(self, node: int) -> Ints:
        ids = self.problem.ids[self.parts_at(node).rows]
        return ids[ids >= 0]

    def mix_at(self, node: int) -> Floats:
        """How many rows of each class reach the node."""
        rows, _nodes, shares = self.parts_at(node)
        return totals(self.problem.y[rows], shares, len(self.problem.labels))

    def verdict(self, node: int) -> str:
        """What the node would answer as a leaf."""
        answer = verdicts(self.tree.answer[[node]], self.problem.task)[0]
        return self.problem.labels[answer] if self.problem.labels else number(answer)

    def name(self, j: int) -> str:
        """The attribute that a question on input j asks about."""
        coded = self.features.columns
        return coded[j].attribute.name if j < len(coded) else self.problem.names[j]

    def asked_at(self, node: int) -> str:
        return self.name(int(self.tree.attribute[node]))

    def branches(self, node: int) -> dict[int, str]:
        """The answer that leads to each child, such as "≤ 0.35" or a word, in reading order."""
        if not (children := self.tree.children(node)):
            return {}
        j, threshold = int(self.tree.attribute[node]), float(self.tree.threshold[node])
        return {children[k]: said for k, said in self.answers(j, threshold).items()}

    def answers(self, j: int, threshold: float) -> dict[int, str]:
        """The same by the branch's number, for any question."""
        if j in self.problem.uncoded:
            return {k: self.problem.uncoded[j][k] for k in self.word_order(j)}
        if j < len(self.features.columns) and (word := self.features.columns[j].word) is not None:
            return {1: f"= {word}", 0: f"≠ {word}"}  # having the word is the greater value
        limit = self.limit_text(j, threshold)
        return {0: f"≤ {limit}", 1: f"> {limit}"}

    def in_table_units(self, j: int, values: Floats | float) -> Floats:
        features, first_power = self.features, j < len(self.features.columns)
        return np.asarray(values * features.scale[j] + features.shift[j] if first_power else values)

    def limit_text(self, j: int, threshold: float) -> str:
        if j >= len(self.features.columns):
            return number(threshold)
        attribute = self.features.columns[j].attribute
        value = float(self.in_table_units(j, threshold))
        if attribute.levels:
            return attribute.levels[int(value)]
        if attribute.time:
            return date_text(value)
        # Halfway between two typed values, it is given in full: 1991.5 must not read as 1992.
        for digits in range(3, MOST_DIGITS + 1):
            if isclose(float(f"{value:.{digits}g}"), value, rel_tol=1e-12):
                return number(value, digits)
        span = self.features.extent[1][j] - self.features.extent[0][j]
        return number(value, 3 + int(np.log10(max(abs(value) / (span or 1), 1)) + 0.5))

    def conditions(self, node: int) -> list[str]:
        """What holds at the node. A later limit on one side implies the earlier."""
        said: dict[int, dict[str, str]] = {}  # by input, and then by its sign
        for above, child in pairwise(self.tree.path_to(node)):
            j, answer = int(self.tree.attribute[above]), self.branches(above)[child]
            answer = f"= {answer}" if j in self.problem.uncoded else answer
            said.setdefault(j, {})[answer[0]] = answer[2:]
        return [
            f"{limits['>']} < {self.name(j)} ≤ {limits['≤']}"
            if len(limits) == 2
            else " ".join([self.name(j), *limits, *limits.values()])
            for j, limits in said.items()
        ]

    def word_order(self, j: int) -> list[int]:
        """In the order of their first rows, as in the textbook, unless they have their own."""
        if j not in self._word_orders:
            values, levels = self.problem.X[:, j], range(len(self.problem.uncoded[j]))
            met = values[~np.isnan(values)].astype(int).tolist()
            own = self.features.columns[j].attribute.ordered
            self._word_orders[j] = list(levels if own else dict.fromkeys([*met, *levels]))
        return self._word_orders[j]

    def reading_order(self, tree: Tree) -> Ints:
        """The nodes of a tree on these inputs, level by level and from left to right."""
        order = [ROOT]
        for node in order:
            children, j = tree.children(node), tree.attribute.item(node)
            worded = children and j in self.problem.uncoded
            order += [children[k] for k in self.word_order(j)] if worded else children
        return np.array(order)

    @cached_property
    def _visits(self) -> Parts:
        visits = self.tree.visits(self.problem.X, np.flatnonzero(self.problem.row_weights > 0))
        visits = visits.take(visits.shares >= LEAST_PART)
        return visits.take(visits.nodes.argsort(kind="stable"))
