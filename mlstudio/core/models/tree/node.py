"""One node as the student meets it: its question, the alternatives, and how to overrule it."""

from functools import cached_property

import numpy as np

from mlstudio.core.base.blocks import Changes
from mlstudio.core.base.phrases import clipped
from mlstudio.core.learning.trees.nodes import NO_QUESTION
from mlstudio.core.learning.trees.questions import ReadableTree
from mlstudio.core.models.tree.algorithm import DecisionTree
from mlstudio.core.models.tree.overrules import ThresholdHandle, can_be_chosen, with_choice
from mlstudio.core.models.tree.scores import NodeScores, ScoredSplit


class NodeReport:
    def __init__(self, fit: DecisionTree, readable: ReadableTree, node: int, own: str) -> None:
        """`own` is the setting that holds the student's splits."""
        self.fit, self.readable, self.node, self.own = fit, readable, node, own
        self.problem, self.address = fit.growing, fit.tree.address_of(node)
        self.overrule = fit.rules.overrules.get(self.address)

    @cached_property
    def found(self) -> NodeScores:
        return NodeScores(self.problem, self.fit.rules, self.readable.parts_at(self.node))

    @cached_property
    def asked(self) -> ScoredSplit | None:
        """The split that it makes, or would make but for pruning."""
        grown, node = self.fit.grown, self.node
        if not grown.asks[node]:
            return None
        return self.found.scored(int(grown.attribute[node]), float(grown.threshold[node]))

    @property
    def made_a_leaf(self) -> bool:
        return self.overrule is not None and self.overrule.attribute == NO_QUESTION

    @property
    def overruled(self) -> bool:
        if not (self.asked and self.overrule):
            return False
        j, threshold = self.asked.attribute, self.asked.threshold
        return j != self.found.best[0] or abs(threshold - self.found.threshold[j]) > 0

    def has_threshold(self, j: int) -> bool:
        """A word has none to speak of, and nor has one of its indicators."""
        return j not in self.problem.uncoded and self.problem.names[j] == self.readable.name(j)

    def label(self, split: ScoredSplit) -> str:
        j, name = split.attribute, clipped(self.problem.names[split.attribute], 18)
        limit = self.has_threshold(j) and self.readable.limit_text(j, split.threshold)
        return f"{name} ≤ {limit}" if limit else name

    def choosing(self, j: int) -> Changes | None:
        """What makes the node ask about input j, at its best threshold."""
        if not can_be_chosen(self.problem, j):
            return None
        return self.setting(None if j == self.found.best[0] else self.problem.columns[j])

    def setting(self, column: int | None) -> Changes:
        return {"model.splits": with_choice(self.own, self.address, column, None)}

    def handle(self, x: float, y: float | None, axis: int = 0) -> list[ThresholdHandle]:
        """For dragging the node's threshold, if it has one."""
        j = self.fit.grown.attribute[self.node]
        if j == NO_QUESTION or not (self.has_threshold(j) and can_be_chosen(self.problem, j)):
            return []
        values = self.problem.X[self.readable.parts_at(self.node).rows, j]
        features = self.readable.features
        return [ThresholdHandle(
            "model.splits", x, y, style="accent", name="threshold", axis=axis,
            own=self.own, address=self.address, column=self.problem.columns[j],
            limits=(float(np.nanmin(values)), float(np.nanmax(values))),
            shift=float(features.shift[j]), scale=float(features.scale[j]),
        )]  # fmt: skip
