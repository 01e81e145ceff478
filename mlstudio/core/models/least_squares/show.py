"""What a least-squares fit shows."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Block, Formula
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.numerals import number, percent, tex
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.features import STANDARDISE
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.linear import own_line
from mlstudio.core.learning.linear.descent import DescentFit
from mlstudio.core.learning.linear.fit import rank_notes
from mlstudio.core.learning.linear.gradient_descent import Stride
from mlstudio.core.models.least_squares import maths as least_squares_maths
from mlstudio.core.numerics import families
from mlstudio.core.numerics.objective import Objective
from mlstudio.core.numerics.orthogonal import lengths

if TYPE_CHECKING:
    from mlstudio.core.learning.pipeline import Trained
    from mlstudio.core.learning.plane import Plane
    from mlstudio.core.models.least_squares import SumOfSquares


class LeastSquaresFit(DescentFit):
    straight = exact = True
    letter = "E"
    challenge = N_(
        "Drag your line until the sum of its squared residuals is as small as it can be."
    )

    def __init__(self, problem: Problem, settings: Settings, squares: "SumOfSquares") -> None:
        self.squares, self.l2, self.l1 = squares, settings["l2"], settings["l1"]
        w, rescaled = squares.solve(self.l2, self.l1)
        beta = np.append(w, squares.reduced.intercept(w))
        super().__init__(problem, settings, beta, squares.value(w, self.l2, self.l1))
        if not (self.l2 or self.l1):
            self.notes = rank_notes(problem, squares.spectrum.rank, rescaled)
        elif rescaled:
            self.notes = (_beyond_precision(),)
        if self.l1:
            self.solver = ""
        penalty = None
        if self.l2:
            penalty = (2 * self.l2) ** 0.5 * (
                np.eye(len(w)) if problem.units is None else problem.units
            )
        self.landscape = Objective(families.squared, problem.X, problem.y, None, penalty)

    def by_gradient_descent(self) -> Self:
        if not self.l1:
            return super().by_gradient_descent()
        self.notes += (
            Note(
                "no-gradient",
                "The lasso penalty has corners with no gradient, so the exact solution is shown. "
                "Set it to 0 to use gradient descent.",
            ).with_remedy(Remedy(N_("Remove the lasso penalty"), {"model.l1": 0})),
        )
        return self

    def newton_strides(self, start: Floats) -> Iterator[Stride]:
        """E is its own parabola, so from anywhere Newton's first step is the exact solution."""
        here = self.landscape.at(start, curved=False)
        yield Stride(start, here.value, here.gradient)
        yield Stride(self.best, self.lowest, here.gradient)

    def squared_error(self) -> float:
        reduced, w = self.squares.reduced, self.beta[:-1]
        return reduced.squares(w) + reduced.rows * (self.beta[-1] - reduced.intercept(w)) ** 2

    def summary(self) -> Iterator[Block]:
        v = self.squares.plain(self.beta[:-1])
        symbols, numbers = [r"E = \sum (y_i - f(x_i))^2"], ["{}= " + tex(self.squared_error(), 4)]
        if self.l2:
            symbols.append(r"{}+ \lambda_2\|w\|^2")
            numbers.append("{}+ " + tex(np.sum((self.l2**0.5 * v) ** 2), 4))
        if self.l1:
            symbols.append(r"{}+ \lambda_1\|w\|_1")
            numbers.append("{}+ " + tex(self.l1 * np.abs(v).sum(), 4))
        if len(numbers) > 1:
            numbers.append("{}= " + tex(self.objective, 4))
        yield Formula((*symbols, *numbers))

    def facts(self, row_id: int) -> Iterator[str]:
        if (row := self.row_of(row_id)) is not None and (total := self.squared_error()):
            square = (self.problem.y[row] - self.z(self.problem.X[row : row + 1])[0]) ** 2
            yield _(
                "squared: {value}, which is {share} of the sum",
                value=number(square),
                share=percent(square / total),
            )

    def report(self) -> dict[str, Any]:
        v = self.squares.plain(self.beta[:-1])
        return {
            "squared_error": float(self.squared_error()),
            "rank": self.squares.spectrum.rank + 1,
            "weight_norm": float(lengths(v)),
            "zero_weights": int(np.sum(v == 0)),
            "steps": self.steps_taken,
        }

    def maths(self, trained: "Trained") -> Iterable[Block]:
        return least_squares_maths.blocks(self, trained)

    def attempt(self, ends: Floats, plane: "Plane") -> tuple[Iterable[Block], Iterable[Mark]]:
        return own_line.for_regression(self, ends, plane)


def _beyond_precision() -> Note:
    return Note(
        "beyond-precision",
        "The exact answer swings too far for a computer’s numbers to hold, so a calmer curve that "
        "fits as well is shown. Standardise, or lower the degree.",
    ).with_remedy(STANDARDISE)
