"""One step of SMO for a classifier."""

from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import thinned
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Labels, Mark, Rings, Rule
from mlstudio.core.learning.support_vectors.player import MOST_BARS, SmoStep
from mlstudio.core.models.svm.algorithm import SvmFit


class SvmStep(SmoStep[SvmFit]):
    opening = N_("SMO starts with every α at 0, so w = 0. Each step will move two of them.")
    pair_rule = N_(
        "To keep Σαy = 0, αᵢ changes by yᵢt and αⱼ by −yⱼt. "
        "E = f(x) − y is a point’s error, and η is the pair’s squared distance."
    )
    balance = "Σαy = 0"

    @property
    def fit(self) -> SvmFit:  # type: ignore[override]
        answer = self.answer
        return SvmFit(answer.problem, answer.kernel, answer.C, self.solution(), self.state)

    @cached_property
    def objectives(self) -> tuple[float, float]:
        """A hard margin has a primal value only once w separates the classes."""
        if not self.answer.hard:
            return super().objectives
        fit = self.fit
        least = fit.functional.min()
        return (fit.solution.norm / least) ** 2 / 2 if least > 0 else np.nan, fit.solution.dual

    def bars(self) -> Chart:
        """One class after the other. Of many points, the pair and a fixed sample are shown."""
        problem, alpha, pair = self.answer.problem, self.state.alpha, self.pair()
        rows = np.union1d(thinned(len(alpha), MOST_BARS), pair)
        rows = rows[np.argsort(problem.y[rows], kind="stable")]
        tops = np.column_stack([np.arange(1, len(rows) + 1), alpha[rows]])
        colors = problem.row_colors[rows]
        marks: list[Mark] = [
            Boxes(tops * (1, 0) - (0.4, 0), tops + np.array([0.4, 0]), colors=colors),
            Rings(tops[np.isin(rows, pair)], style="accent"),
        ]
        top = max(alpha.max(), self.answer.solution.alpha.max())
        if top >= self.answer.C / 2 and problem.weights is None:
            top = self.answer.C
            marks += [Rule(y=top, style="margin"), Labels(np.array([[0, top]]), ["C"], (1, 1))]
        x = Axis(_("Points"), (0, len(rows) + 1), hidden=True)
        return Chart(marks, x, Axis("α", (0, 1.2 * top)), aspect=0.4, key="multipliers")
