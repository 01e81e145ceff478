"""What a least-squares fit shows."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Floats, mean_filled
from mlstudio.core.base.blocks import Block, Control, Formula, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark, Segments, Squares
from mlstudio.core.base.numerals import number, percent, tex
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.linear.gradient_descent import gradient_descent
from mlstudio.core.learning.linear.show_descent import DescentDisplay
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.least_squares import algorithm, landmarks, maths, weight_space
from mlstudio.core.models.least_squares.bowl import Bowl, LineHandle
from mlstudio.core.models.least_squares.design import design_matrix
from mlstudio.core.models.least_squares.fitted_plane import fitted_plane
from mlstudio.core.models.least_squares.penalties import penalties
from mlstudio.core.numerics.lasso import active_set_lasso


class LeastSquaresDisplay(DescentDisplay[algorithm.LeastSquaresFit]):
    def __init__(self, trained: Trained, view: Settings) -> None:
        super().__init__(trained, view)
        self.letter = "J" if self.fit.l2 or self.fit.l1 else "E"  # J is E plus the penalties

    @property
    def one_feature(self) -> bool:
        """Whether the canvas shows the whole model, as a line or as steps."""
        return len(self.trained.sample.attributes) == self.trained.features.degree == 1

    def marks(self, plane: Plane) -> Iterator[Mark]:
        if not self.one_feature or plane.layout.hidden or plane.view["own"]:
            return
        if self.view["w_and_b"]:
            yield from landmarks.of_fit(self.trained, self.fit.beta, plane)
        if self.view["mean_point"] and not plane.layout.x.names:
            yield from landmarks.mean_point(mean_filled(plane.locate(self.problem.ids)), arms=True)

    def details(self, plane: Plane) -> Iterator[Block]:
        if self.problem.X.shape[1] == 2 and self.trained.features.linear:
            yield from fitted_plane(self.fit, plane, self.view["plane_turn"])

    def can_be_watched(self) -> bool:
        return not self.fit.l1

    def summary(self) -> Iterator[Block]:
        fit = self.fit
        symbols = [f"{self.letter} = {maths.SUM} (y_i - f(x_i))^2"]
        numbers = ["{}= " + tex(fit.squared_error(), 4)]
        ridge, lasso = fit.penalties(fit.beta[:-1])
        if fit.l2:
            symbols.append(r"{}+ \lambda_2\|w\|_2^2")
            numbers.append("{}+ " + tex(ridge, 4))
        if fit.l1:
            symbols.append(r"{}+ \lambda_1\|w\|_1")
            numbers.append("{}+ " + tex(lasso, 4))
        if len(numbers) > 1:
            numbers.append("{}= " + tex(fit.objective, 4))
        yield Formula((*symbols, *numbers))
        half = _("If your course divides the sum by 2m, enter half of its learning rate.")
        yield from self.update_rule(half)

    def facts(self, row: int) -> Iterator[str]:
        if total := self.fit.squared_error():
            square = (self.problem.y[row] - self.fit.z(self.problem.X[row : row + 1])[0]) ** 2
            words = {"value": number(square), "share": percent(square / total)}
            yield _("squared: {value}, which is {share} of the sum", **words)

    def maths(self) -> Iterator[Block]:
        fit, trained = self.fit, self.trained
        inputs, rank = self.problem.X.shape[1], fit.squares.svd.rank
        simple = inputs == rank == 1 and not (fit.l2 or fit.l1)
        if self.one_feature:
            yield Control("view.w_and_b", landmarks.W_AND_B, self.view["w_and_b"])
            if not trained.sample.attributes[0].levels:
                yield Control("view.mean_point", landmarks.MEAN_POINT, self.view["mean_point"])
        if simple:
            yield from maths.one_feature(fit, trained)
        if not simple or any(attribute.levels for attribute in trained.sample.attributes):
            yield from design_matrix(trained)
        if not simple:
            yield from maths.many_features(fit, trained)
        if 0 < rank < inputs:
            yield from weight_space.valley(fit)
        yield from maths.losses(fit)
        if rank:
            yield from penalties(fit)
        if inputs == rank == 2 and self.problem.units is None:
            yield from weight_space.contours(fit)
        if not (simple or fit.l2 or fit.l1):
            yield from maths.projection(fit)
        yield SourceLink.to(algorithm.LeastSquaresFit, _("Read the source of the model"))
        label = _("Read the source of the solver")
        if fit.l1:
            yield SourceLink.to(active_set_lasso, label)
        elif self.settings["solver"] == "gd":
            yield SourceLink.to(gradient_descent, label)
        else:
            yield SourceLink.to(algorithm.ridge if fit.l2 else algorithm.normal_equations, label)

    def challenge(self) -> str:
        return _("Drag your line until the sum of its squared residuals is as small as it can be.")

    def attempt(self, ends: Floats, plane: Plane) -> tuple[list[Block], list[Mark]]:
        (x0, y0), (x1, y1) = ends.tolist()
        if x0 == x1:
            why = _("An upright line predicts no y. Tilt it.")
            return [*self.own_score(None), Text(why, "note")], []
        places, l2, l1 = mean_filled(plane.locate(self.problem.ids)), self.fit.l2, self.fit.l1
        x, y, w = places[:, 0], self.problem.y, (y1 - y0) / (x1 - x0)
        b, fitted = y0 - w * x0, y0 + w * (x - x0)
        # The penalties see standardised weights.
        unit = 1.0 if plane.features.standardized == "nothing" else x.std()
        value = float(np.sum((y - fitted) ** 2) + l2 * (w * unit) ** 2 + l1 * abs(w * unit))
        blocks = [*self.own_score(value), Formula((f"w = {tex(w)},", rf"\quad b = {tex(b)}"))]
        if x.min() < x.max() and not l1:
            handle = LineHandle("view.own", w, b, across=(x0, x1), style="own")
            blocks += Bowl(x, y, l2 * unit**2, self.letter).blocks(handle)
        kind = Squares if plane.view["squares"] else Segments
        marks: list[Mark] = []
        if plane.view["workings"]:
            marks.append(kind(places, np.column_stack([x, fitted]), style="own", name="residual"))
        if self.view["w_and_b"]:
            marks += landmarks.of_line(w, b, plane)
        if self.view["mean_point"]:
            marks += landmarks.mean_point(places, arms=False)
        return blocks, marks
