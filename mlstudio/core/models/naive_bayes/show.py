"""Naive Bayes on show: the product for one case, and the factor that each feature brings to it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Button, Changes, Control, Heading, Text
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Points, Rings
from mlstudio.core.base.parameters import Choice, Integer
from mlstudio.core.learning.bayes.show import BayesDisplay, BayesStep, first_sentence
from mlstudio.core.learning.case import TYPED
from mlstudio.core.learning.display import Turn
from mlstudio.core.learning.places import drawable, gaussian_marks
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.naive_bayes import maths, own
from mlstudio.core.models.naive_bayes.algorithm import Bells, Counts, NaiveBayes
from mlstudio.core.models.naive_bayes.factors import (
    bell_chart,
    count_table,
    edge_bells,
    tallest,
    tally,
)
from mlstudio.core.models.naive_bayes.product import FIGURE, Product, log_terms

FACTOR = Integer("factor", "", 1, 1, 2**31, hidden=True)  # the input that is looked at, from 1
_MOST_LISTED = 200


class NaiveBayesDisplay(BayesDisplay[NaiveBayes]):
    player_title = N_("Add one factor at a time")

    def log_terms(self, x: Floats) -> Floats:
        return log_terms(self.fit, x)

    def marks(self, plane: Plane) -> Iterator[Mark]:
        shown = self.fit
        if attempt := self._attempt(plane):
            shown = attempt[1]
            yield from self.own_boundary(shown, plane)
        yield from edge_bells(shown, plane)
        plotted = np.flatnonzero(plane.layout.directions.any(axis=0))
        if drawable(plane) and all(j in shown.factors for j in plotted):
            for mean, variances, color in zip(*shown.moments(), self.problem.colors, strict=True):
                yield from gaussian_marks(mean, np.diag(variances), color, plane)
        if plane.case and not np.isnan(plane.case.place).any():
            yield Rings(plane.case.place[None], style="accent", halo=True, name="case")
            if self.view["case"] == TYPED:
                yield Points(plane.case.place[None], style="accent", name="case")

    def details(self, plane: Plane) -> Iterator[Block]:
        case, j = plane.case, self._chosen(plane)
        if j is not None and (attempt := self._attempt(plane)):
            yield from self._learning(j, *attempt)
            return
        x = self.trained.features(case.attributes[None])[0] if case else self.problem.X[0]
        product = Product(self.fit, x, self._dates)
        yield from case.chooser if case else ()
        yield product.grid(j)
        if self.trained.features.rescaled:
            yield Text(_("These numbers are for the inputs after centring and scaling."), "muted")
        if j is not None:
            yield from self._factor(j, product, plane)
        yield product.chart()

    def maths(self) -> Iterator[Block]:
        yield from self.rule()
        yield from maths.factors(self.fit, self.settings)
        yield from self.with_your_numbers()
        yield from maths.numbers(self.fit, self._dates)

    def turn(self, plane: Plane) -> Turn | None:
        about = _("Estimate this factor yourself, and compare it with the model’s.")
        if self._attempt(plane):
            return Turn(about, {own.PATH: ()}, taken=True)
        j = self._chosen(plane)
        if j is None or plane.view["step"] >= 0 or (guess := own.first_guess(self.fit, j)) is None:
            return None
        return Turn(about, own.setting(j, guess))

    def steps(self) -> Iterator["Multiplied"]:
        return (Multiplied(self.fit, count) for count in range(len(self.fit.factors) + 1))

    @cached_property
    def _dates(self) -> set[int]:
        features = self.trained.features
        return {
            j for j, c in enumerate(features.columns) if c.attribute.time and not features.rescaled
        }

    def _chosen(self, plane: Plane) -> int | None:
        """The input that is looked at. In the player it is the newest."""
        inputs, asked = list(self.fit.factors), self.view["factor"] - 1
        if not inputs:
            return None
        if plane.view["step"] >= 0:
            return inputs[-1]
        return asked if asked in inputs else inputs[0]

    def _attempt(self, plane: Plane) -> tuple[Floats, NaiveBayes] | None:
        """The student's numbers for the chosen input, and the model that they make."""
        if (j := self._chosen(plane)) is None or plane.view["step"] >= 0:
            return None
        if (rows := own.own_rows(self.fit, j, self.view["own_factor"])) is None:
            return None
        factor = own.own_factor(self.fit.factors[j], rows)
        return rows, self.fit.with_factors({**self.fit.factors, j: factor})

    def _factor(self, j: int, product: Product, plane: Plane) -> Iterator[Block]:
        factor, problem, value = self.fit.factors[j], self.problem, product.x[j]
        yield Heading(_("One feature’s factor"))
        if plane.view["step"] < 0:
            if turn := self.turn(plane):
                yield Button(_("Be the learner"), turn.changes, turn.about, corner=True)
            listed = sorted({j, *islice(self.fit.factors, _MOST_LISTED)})
            names = {str(i + 1): problem.names[i] for i in listed}
            yield Control("view.factor", Choice("", "", "", names, verbatim=True), str(j + 1))
        if isinstance(factor, Bells):
            yield bell_chart(problem, j, factor, 1.2 * tallest(factor), j in self._dates, value)
            return

        def typing(word: str) -> Changes | None:
            if not plane.case or plane.layout.data.column(problem.names[j]).formula:
                return None
            return {**plane.case.typing, f"case.{problem.names[j]}": word}

        yield count_table(problem, j, factor, np.sort(product.leaders), value, typing)
        yield Text(_("Click a word to give it to the case."), "muted", hint=True)

    def _learning(self, j: int, rows: Floats, fit: NaiveBayes) -> Iterator[Block]:
        factor, problem = self.fit.factors[j], self.problem
        yield from (
            Heading(_("You are the learner")),
            Button(_("Done"), {own.PATH: ()}, corner=True),
        )
        if isinstance(factor, Counts):
            advice = _("Drag each bar to the share of its class’s points that have that word.")
            chart = own.own_bars(problem, j, rows)
            yield tally(problem, j)
        else:
            advice = _(
                "Drag each peak until its curve suits the points. A taller curve is narrower."
            )
            chart = own.own_bells(problem, j, factor, rows, j in self._dates)
        yield Text(advice, "muted", hint=True)
        yield replace(chart, title=_("Your factor"), key=FIGURE, main=True, hint=advice)
        yield from self.scoreboard(fit, self.fit)


class Multiplied(BayesStep):
    """The priors times the first `count` factors."""

    def __init__(self, whole: NaiveBayes, count: int) -> None:
        self.whole, self.count = whole, count

    @cached_property
    def fit(self) -> NaiveBayes:  # type: ignore[override]
        return self.whole.with_factors(dict(islice(self.whole.factors.items(), self.count)))

    def sentence(self) -> str:
        if not self.count:
            return first_sentence(self.whole)
        j, factor = list(self.fit.factors.items())[-1]
        name = self.whole.problem.names[j]
        if isinstance(factor, Counts):
            return _(
                "Count the words of “{name}” in each class, and multiply by their shares.",
                name=name,
            )
        return _(
            "Fit a bell curve to “{name}” in each class, and multiply by its height.", name=name
        )

    def formula(self) -> tuple[str, ...]:
        factors = [rf"\, p(x_{{{j + 1}}} \mid c)" for j in self.fit.factors]
        if len(factors) > 3:
            factors[1:-1] = [r"\cdots"]
        return (r"P(c \mid x) \propto P(c)" + "".join(factors),)
