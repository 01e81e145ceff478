"""What a least-squares fit shows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats, mean_filled
from mlstudio.core.base.blocks import Axis, Block, Chart, Formula, SourceLink, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle, Mark, Path, Rings, Segments, Squares
from mlstudio.core.base.numerals import number, percent, tex
from mlstudio.core.learning.linear.gradient_descent import gradient_descent
from mlstudio.core.learning.linear.show_descent import DescentDisplay
from mlstudio.core.learning.linear.surface import doubled
from mlstudio.core.learning.places import CIRCLE
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.least_squares import algorithm, maths
from mlstudio.core.models.least_squares.design import design_matrix
from mlstudio.core.numerics.lasso import active_set_lasso


class LeastSquaresDisplay(DescentDisplay[algorithm.LeastSquaresFit]):
    letter = "E"

    def can_be_watched(self) -> bool:
        return not self.fit.l1

    def summary(self) -> Iterator[Block]:
        fit = self.fit
        symbols, numbers = [r"E = \sum (y_i - f(x_i))^2"], ["{}= " + tex(fit.squared_error(), 4)]
        ridge, lasso = fit.penalties(fit.beta[:-1])
        if fit.l2:
            symbols.append(r"{}+ \lambda_2\|w\|^2")
            numbers.append("{}+ " + tex(ridge, 4))
        if fit.l1:
            symbols.append(r"{}+ \lambda_1\|w\|_1")
            numbers.append("{}+ " + tex(lasso, 4))
        if len(numbers) > 1:
            numbers.append("{}= " + tex(fit.objective, 4))
        yield Formula((*symbols, *numbers))

    def facts(self, row: int) -> Iterator[str]:
        if total := self.fit.squared_error():
            square = (self.problem.y[row] - self.fit.z(self.problem.X[row : row + 1])[0]) ** 2
            words = {"value": number(square), "share": percent(square / total)}
            yield _("squared: {value}, which is {share} of the sum", **words)

    def maths(self) -> Iterator[Block]:
        fit, trained = self.fit, self.trained
        inputs, rank = self.problem.X.shape[1], fit.squares.svd.rank
        simple = inputs == rank == 1 and not (fit.l2 or fit.l1)
        if simple:
            yield from maths.one_attribute(fit, trained.features.rescaled)
        if not simple or any(attribute.levels for attribute in trained.sample.attributes):
            yield from design_matrix(trained)
        if not simple:
            yield from maths.many_attributes(fit, trained)
        if 0 < rank < inputs:
            yield from maths.valley(fit)
        yield from maths.losses(fit)
        if rank:
            yield from maths.penalties(fit)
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
            handle = _LineHandle("view.own", w, b, across=(x0, x1), style="own")
            blocks.append(_bowl(x, y, l2 * unit**2, handle))
        kind = Squares if plane.view["squares"] else Segments
        return blocks, [kind(places, np.column_stack([x, fitted]), style="own")]


@dataclass(frozen=True, eq=False, kw_only=True)
class _LineHandle(Handle):
    """The line y = wx + b as the point (w, b). Its two ends keep their places across."""

    across: tuple[float, float]

    def moved(self, x: float, y: float) -> dict[str, object]:
        left, right = self.across
        return {self.path: (left, x * left + y, right, x * right + y)}


def _bowl(x: Floats, y: Floats, l2: float, handle: _LineHandle) -> Chart:
    """E(w, b) = its minimum + (Σ(xᵢ − x̄)² + l2)(w − w*)² + m(wx̄ + b − ȳ)²: ellipses."""
    m, mean, level = len(x), x.mean(), y.mean()
    spread = np.sum((x - mean) ** 2) + l2
    best, size = (x - mean) @ (y - level) / spread, y.std() or 1.0
    centre = np.array([best, level - best * mean])
    dw = size * np.sqrt(m / spread) * CIRCLE[:, 0]
    ring = np.column_stack([dw, size * CIRCLE[:, 1] - mean * dw])

    w, b = handle.x, handle.y or 0.0
    own = np.hypot((w - best) * np.sqrt(spread / m), w * mean + b - level) / size
    reach = doubled(2 * ring.max(axis=0), (w, b) - centre)
    radii = np.arange(1, 7) * 0.2 * reach[0] / dw.max()
    marks: list[Mark] = [Path(centre + radius * ring, style="guide") for radius in radii]
    marks += [Path(centre + own * ring, style="own"), Rings(centre[None], style="boundary"), handle]
    across, up = (Axis(n, (c - r, c + r)) for n, c, r in zip("wb", centre, reach, strict=True))
    title = _("The bowl E(w, b) of all straight lines")
    return Chart(marks, across, up, title, aspect=0.75, key="bowl")
