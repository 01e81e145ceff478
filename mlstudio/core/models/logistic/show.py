"""What a logistic regression shows."""

from collections.abc import Iterable, Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats, mean_filled
from mlstudio.core.base.blocks import Block, Cell, Formula, Grid, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.marks import Mark, Rings
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.learning.equations import digits_needed
from mlstudio.core.learning.linear.gradient_descent import gradient_descent
from mlstudio.core.learning.linear.show_descent import DescentDisplay
from mlstudio.core.learning.places import places_of
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.logistic import algorithm, maths
from mlstudio.core.numerics.quasi_newton import quasi_newton

_INPUTS_ACROSS = 3  # what a narrow pane has room for


class LogisticDisplay(DescentDisplay[algorithm.LogisticFit]):
    letter = "ℓ"
    symbol = r"\ln\frac{p}{1-p}"

    def summary(self) -> Iterator[Block]:
        fit, total = self.fit, r"\sum" if self.problem.weights is None else r"\sum c_i"
        parts = [rf"\ell = -{total} \ln P(y_i \mid x_i)"]
        if fit.l2:
            loss, penalty = tex(-fit.log_likelihood(), 4), tex(fit.loss.penalty_at(fit.beta), 4)
            parts += [r"{}+ \frac{1}{2}\lambda_2\|w\|^2", "{}= " + loss, "{}+ " + penalty]
        if not fit.straight:
            yield Formula(r"P(k \mid x) \propto \exp(w_k^{\mathsf{T}} x + b_k)")
        yield Formula((*parts, "{}= " + tex(fit.objective, 4)))

    def details(self, plane: Plane) -> Iterator[Block]:
        if self.fit.straight:
            return
        beta, problem = self.fit.beta, self.problem
        w, b = self.trained.features.in_table_units(beta[:, :-1], beta[:, -1])
        digits = digits_needed(self.trained, beta[:, :-1], beta[:, -1])
        rows: list[list[Cell | str]] = [["", *problem.names[:_INPUTS_ACROSS], "b"]]
        for k, (label, color) in enumerate(zip(problem.labels, problem.colors, strict=True)):
            weights = (Cell.number(v, digits=digits) for v in (*w[k, :_INPUTS_ACROSS], b[k]))
            rows.append([Cell(label, color=color), *weights])
        yield from (Heading(_("Each class’s weights")), Grid(rows, key="weights"))
        more = len(problem.names) - _INPUTS_ACROSS
        if more > 0:
            text = ngettext(
                "{count} more input is not shown.", "{count} more inputs are not shown.", more
            )
            yield Text(text, "muted")

    def probe(self, x: Floats, plane: Plane) -> tuple[Iterable[str], Iterable[Mark]]:
        z, labels = self.fit.z(x[None])[0], self.problem.labels
        against, towards = 0, 1
        if not self.fit.straight:
            against, towards = np.argsort(z)[-2:]
            z = z[towards] - z[against]
        words = {"first": labels[towards], "second": labels[against]}
        odds = _("odds of {first} against {second} = {value}", value=number(np.exp(z)), **words)
        return (odds, _("log-odds = {value}", value=number(z))), ()

    def facts(self, row: int) -> Iterator[str]:
        yield _("loss = {value}", value=number(self.fit.row_losses(slice(row, row + 1))[0]))

    def maths(self) -> Iterator[Block]:
        fit = self.fit
        yield from maths.step_to_curve(fit) if fit.straight else maths.softmax()
        yield from maths.likelihood(fit)
        yield from maths.objective(fit)
        yield from maths.solution(fit, self.trained)
        loss = algorithm.logistic_loss if fit.straight else algorithm.softmax_loss
        yield SourceLink.to(loss, _("Read the source of the model"))
        label = _("Read the source of the solver")
        if self.settings["solver"] == "gd":
            yield SourceLink.to(gradient_descent, label)
        elif fit.maximum.quasi:
            text = _(
                "With this many points, a quasi-Newton method reached the same optimum sooner. The "
                "player shows Newton’s own steps."
            )
            yield from (Text(text, "muted"), SourceLink.to(quasi_newton, label))
        else:
            yield SourceLink.to(algorithm.newtons_method, label)

    def challenge(self) -> str:
        if not self.fit.straight:
            return ""
        return _("Drag your line until the labels are as likely as they can be.")

    def attempt(self, ends: Floats, plane: Plane) -> tuple[list[Block], list[Mark]]:
        """A line fixes where p = ½ but not how fast p changes, so it gets its best steepness."""
        along, problem, l2 = ends[1] - ends[0], self.problem, self.fit.l2
        if not along.any():
            why = _("Pull the two handles apart to make a line.")
            return [*self.own_score(None), Text(why, "note")], []
        normal = np.array([along[1], -along[0]]) / np.hypot(*along)
        distances = (mean_filled(places_of(problem, plane)) - ends[0]) @ normal
        if plane.geometric:  # the penalty measures w in the inputs' units, not the canvas's
            w = (plane.draw(np.eye(2)) - plane.draw(np.zeros((1, 2)))) @ normal
            l2 *= float(w @ w)
        margins = problem.signs * distances
        if not l2 and (margins.min() > 0 or margins.max() < 0):
            why = _("Your line separates the classes, so making it ever steeper takes ℓ towards 0.")
            return [*self.own_score(0.0), Text(why, "muted")], []
        steepness, value = algorithm.best_steepness(problem, distances, l2)
        wrong = problem.ids[(steepness * margins < 0) & (problem.ids >= 0)]
        text = Text(_("Your line is given its best steepness."), "muted")
        return [*self.own_score(value), text], [Rings(plane.locate(wrong), style="own")]
