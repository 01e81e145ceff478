"""A decision by cost on show, after the model whose probabilities it weighs."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.blocks import Block, Formula, Heading, SourceLink, Text, Tile, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.numerals import number, percent, tex
from mlstudio.core.learning import shading
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.fit import Fit
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wrappers import threshold_charts
from mlstudio.core.learning.wrappers.costs import Cheapest


class CheapestDisplay(Display[Cheapest]):
    def marks(self, plane: Plane) -> Iterator[Mark]:
        return shading.boundary(replace(self.trained, fit=self.fit.inner), plane, "guide")

    def captions(self, plane: Plane) -> Iterator[str]:
        yield _("The grey line is the boundary for equal costs.")

    def summary(self) -> Iterator[Block]:
        name, miss = self.problem.labels[-1], self.fit.miss
        if self.fit.two:
            text = _(
                "With these costs, class {name} is predicted wherever its probability is above "
                "{share}. The probabilities themselves do not change.",
                name=name,
                share=percent(1 / (1 + miss)),
            )
        else:
            text = _(
                "With these costs, the probability of class {name} counts {times} times in the "
                "decision. The probabilities themselves do not change.",
                name=name,
                times=number(miss),
            )
        yield Text(text, "muted")
        about = _("The mean cost of the mistakes on the training points.")
        now, before = self._mean_cost(self.fit), self._mean_cost(self.fit.inner)
        yield Tiles(
            (
                Tile("mean_cost", _("Mean cost"), now, help=about),
                Tile("plain_cost", _("If costs were ignored"), before, help=about),
            )
        )

    def maths(self) -> Iterator[Block]:
        yield Heading(_("Deciding by cost"))
        yield Text(
            _(
                "The risk of a prediction is its expected cost, and the least risky class is "
                "predicted. Missing the positive class costs C, and any other mistake costs 1."
            )
        )
        miss = tex(self.fit.miss)
        if self.fit.two:
            yield Formula((r"R(- \mid x) = C \, p, \quad", r"R(+ \mid x) = 1 - p"))
            yield Text(_("So positive is predicted where its probability p passes this threshold:"))
            cut = rf"= \frac{{1}}{{1 + {miss}}}", f"= {tex(1 / (1 + self.fit.miss))}"
            yield Formula((r"\frac{1}{1 + C}", *cut))
            yield threshold_charts.expected_costs(self.problem, self.fit.miss)
        else:
            yield Text(_("So multiply the positive class’s posterior by C, and take the largest."))
            yield Formula(f"C = {miss}")
        yield SourceLink.to(Cheapest, _("Read the code that moves it"))

    def _mean_cost(self, fit: Fit) -> float:
        problem, classes = self.problem, np.arange(len(self.problem.labels))
        wrong = problem.task.decide(fit.scores(problem.X), classes, 0) != problem.y
        return float(np.where(problem.y == classes[-1], self.fit.miss, 1)[wrong].sum() / len(wrong))
