"""What a logistic regression shows."""

from collections.abc import Iterable, Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats, mean_filled
from mlstudio.core.base.blocks import Block, Cell, Control, Formula, Grid, Heading, SourceLink, Text
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.marks import Field, Mark, Rings
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.learning.equations import digits_needed
from mlstudio.core.learning.linear.gradient_descent import gradient_descent
from mlstudio.core.learning.linear.show_descent import DescentDisplay
from mlstudio.core.learning.places import places_of
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.logistic import algorithm, maths
from mlstudio.core.models.logistic.levels import LEVELS, level_marks
from mlstudio.core.models.logistic.likelihood import LIKELIHOOD, point_labels, product_blocks
from mlstudio.core.models.logistic.one_feature import line_and_curve
from mlstudio.core.numerics.lattice import Lattice
from mlstudio.core.numerics.quasi_newton import quasi_newton

_INPUTS_ACROSS = 3  # what a narrow pane has room for


class LogisticDisplay(DescentDisplay[algorithm.LogisticFit]):
    letter = "ℓ"
    symbol = r"\ln\frac{p}{1-p}"

    def marks(self, plane: Plane) -> Iterator[Mark]:
        if self.view["levels"] and self.fit.straight:
            yield from level_marks(self.fit, plane)
        # Beside a line of the student's own, the numbers at the points are that line's.
        if self.view["likelihood"] and not (plane.view["own"] and self.fit.straight):
            yield from point_labels(self.problem, self.fit.row_losses(), plane)

    def summary(self) -> Iterator[Block]:
        fit, total = self.fit, maths.sum_over(self.problem)
        parts = [rf"\ell = -{total} \ln P(y_i \mid x_i)"]
        if fit.l2:
            loss, penalty = tex(-fit.log_likelihood(), 4), tex(fit.loss.penalty_at(fit.beta), 4)
            parts += [r"{}+ \frac{1}{2}\lambda_2\|w\|^2", "{}= " + loss, "{}+ " + penalty]
        if not fit.straight:
            yield Formula(r"P(k \mid x) \propto \exp(w_k^\top x + b_k)")
        yield Formula((*parts, "{}= " + tex(fit.objective, 4)))
        yield from self.update_rule()

    def details(self, plane: Plane) -> Iterator[Block]:
        if not self.fit.straight:
            yield from self._class_weights()
        yield Heading(_("Probabilities"))
        if self.fit.straight:
            yield Control("view.levels", LEVELS, self.view["levels"])
        yield Control("view.likelihood", LIKELIHOOD, self.view["likelihood"])
        if self.view["likelihood"]:
            yield from product_blocks(self.problem, self.fit.row_losses())
        if self.fit.straight:
            yield from line_and_curve(self.fit, plane)

    def _class_weights(self) -> Iterator[Block]:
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
        (loss,) = self.fit.row_losses(slice(row, row + 1))
        yield _("probability of its own label = {value}", value=number(np.exp(-loss)))
        yield _("loss = {value}", value=number(loss))

    def maths(self) -> Iterator[Block]:
        fit = self.fit
        yield from maths.step_to_curve(fit) if fit.straight else maths.softmax()
        yield from maths.likelihood(fit)
        yield from maths.objective(fit)
        yield from maths.solution(fit, self.trained)
        if fit.straight:
            yield from maths.pictures(fit)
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
            blocks, marks = self._own_likelihood(np.zeros(len(margins)), plane)
            return [*self.own_score(0.0), Text(why, "muted"), *blocks], marks
        steepness, value = algorithm.best_steepness(problem, distances, l2)
        blocks, marks = self._own_likelihood(np.logaddexp(0, -steepness * margins), plane)
        wrong = problem.ids[(steepness * margins < 0) & (problem.ids >= 0)]
        marks.append(Rings(plane.locate(wrong), style="own"))
        if plane.view["shading"] and not plane.view["model"]:
            xs, ys = plane.grid()
            places = Lattice(np.zeros(2), 0, xs, 1, ys).points()
            z = (steepness * (places - ends[0]) @ normal).reshape(len(ys), len(xs))
            sides = np.array(problem.colors)[(z > 0).astype(int)]
            marks.append(Field(plane.box, np.tanh(np.abs(z) / 2), sides))
        text = Text(_("Your line is given its best steepness."), "muted")
        return [*self.own_score(value), text, *blocks], marks

    def _own_likelihood(self, losses: Floats, plane: Plane) -> tuple[list[Block], list[Mark]]:
        switch = Control("view.likelihood", LIKELIHOOD, self.view["likelihood"])
        # With the model in sight, the switch is among its details.
        blocks: list[Block] = [] if plane.view["model"] else [switch]
        if not self.view["likelihood"]:
            return blocks, []
        blocks += product_blocks(self.problem, losses, "own_")
        return blocks, list(point_labels(self.problem, losses, plane))
