"""What a random forest shows."""

from collections.abc import Iterable, Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.numerals import number
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.forest.algorithm import Forest, estimator


class ForestDisplay(Display[Forest]):
    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        answers = self.fit.answers_of_trees(x)
        if self.problem.task.predicts_numbers:
            low, high = number(answers.min()), number(answers.max())
            return [_("The trees answer from {low} to {high}.", low=low, high=high)], ()
        votes = np.bincount(answers.argmax(axis=1))
        return [
            _("Trees for class {name}: {count}", name=self.problem.labels[k], count=votes[k])
            for k in np.argsort(-votes, kind="stable")[: min(4, np.count_nonzero(votes))]
        ], ()

    def details(self, plane: Plane) -> Iterator[Block]:
        shares = self.fit.report()["importances"]
        if len(shares) > 1:
            rows: list[list[Cell | str]] = [[_("Input"), _("Share of the impurity removed")]]
            order = np.argsort(-shares, kind="stable")[:8]
            yield Grid(rows + [[self.problem.names[j], Cell.percent(shares[j])] for j in order])

    def maths(self) -> Iterator[Block]:
        count = len(self.fit.trees)
        yield Heading(_("The rule"))
        yield Text(_("Each tree h learns from its own bootstrap sample of the training points."))
        if self.problem.task.predicts_classes:
            yield Text(_("Each of its nodes chooses among a few inputs, drawn at random."))
        yield Text(_("The trees make different mistakes, so their mean varies less than any one."))
        yield Formula(rf"H(x) = \frac{{1}}{{{count}}} \sum_{{t=1}}^{{{count}}} h_t(x)")
        yield SourceLink.to(estimator, _("Read the code"))
