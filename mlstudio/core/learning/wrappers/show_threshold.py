"""A moved threshold on show, after the model whose threshold it is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.blocks import Block, Formula, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.display import Display
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.learning.wrappers import threshold, threshold_charts
from mlstudio.core.learning.wrappers.costs import Cheapest
from mlstudio.core.learning.wrappers.show_costs import CheapestDisplay


def displays(trained: Trained, view: Settings) -> list[Display]:
    display = trained.spec.model.display or Display
    if isinstance(trained.fit, Cheapest):
        inner = displays(replace(trained, fit=trained.fit.inner), view)
        return [*inner, CheapestDisplay(trained, view)]
    if isinstance(trained.fit, threshold.Moved):
        return [display(replace(trained, fit=trained.fit.inner), view), MovedDisplay(trained, view)]
    return [display(trained, view)]


class MovedDisplay(Display[threshold.Moved]):
    def marks(self, plane: Plane) -> Iterator[Mark]:
        if self.fit.two:
            yield plane.contour(self.fit.inner, 0, "guide")

    def summary(self) -> Iterator[Block]:
        if self.fit.two:
            text = _(
                "The threshold moved from 0 to {value}. The grey line is the old boundary.",
                value=number(float(self.fit.shift)),
            )
            yield Text(text, "muted")

    def details(self, plane: Plane) -> Iterator[Block]:
        if self.fit.two:
            yield threshold_charts.scores(self.fit)

    def maths(self) -> Iterator[Block]:
        yield Heading(_("Threshold moving"))
        if self.fit.prior_terms is not None:
            yield Text(_("Take the priors out of the scores, so that the classes count alike."))
        elif not self.fit.log_odds:
            yield Text(_("This model gives no odds, so the threshold t is found by search."))
            yield Text(_("It makes the mean of the two classes' training error rates least."))
            yield Formula(f"t = {tex(float(self.fit.shift))}")
        elif self.fit.two:
            negatives, positives = np.bincount(self.problem.y)
            yield Text(_("Predict positive when the odds exceed those in the training set."))
            odds = r"\frac{p'}{1 - p'} = \frac{p}{1 - p} \times \frac{m^-}{m^+}"
            yield Formula(
                (odds, rf"= \frac{{p}}{{1 - p}} \times \frac{{{negatives}}}{{{positives}}}")
            )
            yield Formula(rf"t = \ln \frac{{m^+}}{{m^-}} = {tex(float(self.fit.shift))}")
            yield threshold_charts.rescaling(self.problem)
            yield Text(
                _("The same rule has the least expected cost, if the costs are in this ratio:")
            )
            yield Formula(r"\frac{c_{\text{FN}}}{c_{\text{FP}}} = \frac{m^-}{m^+}")
            yield threshold_charts.expected_costs(self.problem, negatives / positives)
        else:
            yield Text(_("Divide each class's probability by its number of training samples."))
            yield Formula(r"p'_k \propto p_k / m_k")
        yield SourceLink.to(threshold.fit, _("Read the code that moves it"))
