"""A CART decision tree (Zhou, *Machine Learning*, §4): each node asks about one input.

A node with the rows D takes the question "is xⱼ ≤ t?" that parts them into the purest D₁ and D₂:

    minimise  |D₁|/|D| · I(D₁) + |D₂|/|D| · I(D₂)

The impurity I is the Gini index of the classes, or the variance of the targets. scikit-learn grows
the tree. It numbers the nodes depth first, from 0 at the root.
"""

from functools import cached_property
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import Adapted, Estimator, badly_scaled, kind
from mlstudio.core.learning.fit import Problem

ROOT = 0


def estimator(problem: Problem, settings: Settings) -> Estimator:
    arguments = {
        "max_depth": settings["depth"],
        "min_samples_leaf": settings["leaf"],
        "random_state": problem.seed % 2**32,  # it settles ties between equally good splits
    }
    scale_target = problem.task.predicts_numbers and badly_scaled(problem.y)
    name = f"DecisionTree{kind(problem)}"
    return Estimator("sklearn.tree", name, arguments, badly_scaled(problem.X), scale_target)


class Tree(Adapted):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        super().__init__(problem, estimator(problem, settings))
        self.nodes = self.estimator.tree_

    def question(self, node: int) -> tuple[int, float]:
        """The j and the t of the node's question."""
        j = self.nodes.feature[node]
        return j, float(self.nodes.threshold[node] * self.scale[j] + self.shift[j])

    def children(self, node: int) -> list[int]:
        """The node for xⱼ ≤ t, and then the one for xⱼ > t. A leaf has none."""
        below, above = self.nodes.children_left[node], self.nodes.children_right[node]
        return [int(below), int(above)] if below >= 0 else []

    def path_of(self, x: Floats) -> list[int]:
        """The nodes that the input x passes, from the root to its leaf."""
        return self.estimator.decision_path(self.inputs(x[None])).indices.tolist()

    def rows(self, node: int) -> Ints:
        """The training rows that reach the node."""
        order, leaves = self._rows_by_leaf
        first = leaves.searchsorted(node)  # a node's leaves follow it in the numbering
        return order[first : first + self.nodes.n_node_samples[node]]

    def answer(self, node: int) -> float:
        """The commonest class of its rows, or their mean target."""
        value = self.nodes.value[node, 0]
        if self.problem.task.predicts_classes:
            return int(value.argmax())
        return float(value[0] * self.y_scale + self.y_shift)

    def impurity(self, node: int) -> float:
        return float(self.nodes.impurity[node] * self.y_scale**2)

    def report(self) -> dict[str, Any]:
        return {"leaves": int(self.nodes.n_leaves), "depth": int(self.nodes.max_depth)}

    @cached_property
    def _rows_by_leaf(self) -> tuple[Ints, Ints]:
        leaves = self.estimator.apply(self.inputs(self.problem.X))
        order = np.argsort(leaves, kind="stable")
        return order, leaves[order]
