"""What a fitted SVM shows: every point's case, its slack, and the objective."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.arrays import Floats, Ints
from mlstudio.core.blocks import Block, Formula, Group, Text
from mlstudio.core.i18n import N_, _
from mlstudio.core.marks import Mark, Segments, Style
from mlstudio.core.models.base import Fit, Problem
from mlstudio.core.models.solvers.linear_svm import Solution
from mlstudio.core.numerals import number, tex

if TYPE_CHECKING:
    from mlstudio.core.canvas.plane import Plane

OUTSIDE, ON_MARGIN, INSIDE, ON_BOUNDARY, WRONG = range(5)
CASES: tuple[tuple[str, str, str, Style | None], ...] = (
    ("outside", N_("Outside the margin"), "α = 0", None),
    ("support", N_("On the margin"), "0 < α < C", "support"),
    ("slack", N_("Inside the margin"), "α = C, ξ < 1", "slack"),
    ("edge", N_("On the boundary"), "α = C, ξ = 1", "edge"),
    ("wrong", N_("Wrong side"), "α = C, ξ > 1", "wrong"),
)


class SvmFit(Fit):
    margins = (-1.0, 1.0)
    straight = True

    def __init__(self, problem: Problem, C: float, solution: Solution) -> None:
        self.problem, self.C, self.solution = problem, C, solution
        self.y = 2.0 * problem.y - 1
        self.functional = self.y * solution.scores
        shortfall = 1 - self.functional
        self.slack = shortfall * (shortfall > solution.tolerance) + 0.0
        self.total_slack = float(
            self.slack.sum() if problem.weights is None else problem.weights @ self.slack
        )
        self.objective = solution.norm**2 / 2 + (C * self.total_slack if self.total_slack else 0)
        self.converged = solution.converged
        self.linear = (solution.w, solution.b)

    def scores(self, X: Floats) -> Floats:
        return X @ self.solution.w + self.solution.b

    @cached_property
    def cases(self) -> Ints:
        z, near = self.functional, self.solution.tolerance
        return (z <= 1 + near).astype(np.int8) + (z < 1 - near) + (z <= near) + (z < -near)

    def groups(self) -> Iterator[Group]:
        for case, (key, label, detail, ring) in enumerate(CASES):
            ids = self.problem.ids[self.cases == case]
            if len(ids) or case != ON_BOUNDARY:
                yield Group(key, _(label), ids[ids >= 0], detail, ring)

    def marks(self, plane: "Plane") -> Iterator[Mark]:
        if plane.geometric and self.solution.norm:
            for style, rows in (("slack", (self.cases == INSIDE)), ("wrong", self.cases > INSIDE)):
                X = self.problem.X[rows]
                way = np.outer(
                    self.y[rows] * self.slack[rows], self.solution.w / self.solution.norm**2
                )
                yield Segments(plane.draw(X), plane.draw(X + way), style=style)

    def summary(self) -> Iterable[Block]:
        yield Formula(rf"\frac{{1}}{{2}}\|w\|^2 + C\sum\xi_i = {tex(self.objective)}")

    def report(self) -> dict[str, Any]:
        return {
            "alpha": self.solution.alpha,
            "slack": self.slack,
            "dual_objective": self.solution.dual,
        }
