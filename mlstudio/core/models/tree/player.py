"""The tree grows node by node, level by level. Then post-pruning goes back up it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import _
from mlstudio.core.base.numerals import number
from mlstudio.core.base.phrases import paragraph
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.features import Features
from mlstudio.core.learning.trees.diagram import point_count
from mlstudio.core.learning.trees.nodes import ROOT, TIE
from mlstudio.core.learning.trees.questions import ReadableTree
from mlstudio.core.models.tree import show_pruning
from mlstudio.core.models.tree.algorithm import DecisionTree
from mlstudio.core.models.tree.node import NodeReport
from mlstudio.core.models.tree.score_charts import SCORES
from mlstudio.core.models.tree.show_pruning import Decision


@dataclass(eq=False)
class Timeline:
    """The step at which each node gets its question, and the step at which it loses it."""

    finished: DecisionTree
    readable: ReadableTree  # of the tree before pruning
    opens: Floats
    closes: Floats


def steps(fit: DecisionTree, features: Features, prune: str) -> Iterator[Step]:
    readable, never = (
        ReadableTree(fit.grown, fit.growing, features),
        np.full(len(fit.grown.asks), np.inf),
    )
    timeline = Timeline(fit, readable, never, never.copy())
    prune = prune if fit.validation else "none"
    run = [TreeStep(timeline, 0, ROOT)]
    if prune != "pre":
        order = readable.reading_order(fit.grown)
        for node in order[fit.grown.asks[order]].tolist():
            timeline.opens[node] = len(run)
            run.append(SplitStep(timeline, len(run), node))
    for decision in show_pruning.decisions(fit, readable, prune) if prune != "none" else ():
        if prune == "pre" and decision.kept:
            timeline.opens[decision.node] = len(run)
        elif not decision.kept:
            timeline.closes[decision.node] = len(run)
        run.append(Judgement(timeline, len(run), decision))
    return iter(run)


class TreeStep(Step):
    """By itself, the start: the root is a leaf."""

    def __init__(self, timeline: Timeline, time: int, node: int) -> None:
        self.timeline, self.time, self.node = timeline, time, node
        self.size = len(timeline.opens)

    @cached_property
    def fit(self) -> DecisionTree:  # type: ignore[override]
        timeline = self.timeline
        asking = (timeline.opens <= self.time) & (self.time < timeline.closes)
        return replace(
            timeline.finished, tree=timeline.finished.grown.cut_back(asking), focus=self.node
        )

    def sentence(self) -> str:
        return _(
            "The root node holds {points} and asks nothing yet, so it always answers “{answer}”.",
            points=point_count(self.fit.tree.points[ROOT]),
            answer=self.timeline.readable.verdict(ROOT),
        )

    def place(self) -> str:
        conditions = self.timeline.readable.conditions(self.node)
        if not conditions:
            return _("At the root node")
        nearest = conditions[-3:] if len(conditions) <= 3 else ["…", *conditions[-2:]]
        return _("Where {conditions}", conditions=_(" and ").join(nearest))


class SplitStep(TreeStep):
    def sentence(self) -> str:
        readable = self.timeline.readable
        report = NodeReport(self.fit, readable, self.node, "")
        found, j = report.found, int(readable.tree.attribute[self.node])
        words = {"place": self.place(), "name": readable.name(j)}
        if report.overruled:
            return _("{place}, you chose to ask about “{name}”.", **words)
        said = _(
            "{place}, “{name}” has the best score, so the node asks about it. {score}: {value}.",
            score=_(SCORES[found.criterion]),
            value=number(found.at_best(j).score),
            **words,
        )
        tie = _("It ties with others, and is the earliest column.")
        return paragraph([said, tie]) if len(found.best) > 1 else said


class Judgement(TreeStep):
    def __init__(self, timeline: Timeline, time: int, decision: Decision) -> None:
        super().__init__(timeline, time, decision.node)
        self.decision = decision

    def sentence(self) -> str:
        fit, decision = self.timeline.finished, self.decision
        said = _(
            "{place}, is it worth asking about “{name}”? {measure}: {leaf} as a leaf, and {split} "
            "if split.",
            place=self.place(),
            name=self.timeline.readable.asked_at(self.node),
            measure=show_pruning.measure_name(fit),
            leaf=show_pruning.cell(fit, decision.as_leaf).text,
            split=show_pruning.cell(fit, decision.as_split).text,
        )
        if not decision.kept:
            return paragraph([said, _("The split does not help, so it is pruned.")])
        if decision.as_leaf <= decision.as_split * (1 + TIE):
            return paragraph([said, _("It is a tie, so the split is kept.")])
        return paragraph([said, _("The split helps, so it is kept.")])
