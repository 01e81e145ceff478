"""Gradient boosting round by round. Step t shows the t-th tree, and what it was fitted to."""

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.numerals import number, tex
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.fit import Fit
from mlstudio.core.models.boosting.algorithm import Boosted, mean_loss
from mlstudio.core.numerics.lattice import Lattice


class SumSoFar(Fit):
    """Fₜ: the model as it stood after the first `size` rounds of the `whole` run."""

    def __init__(self, whole: Boosted, size: int) -> None:
        self.problem, self.whole, self.size, self.notes = whole.problem, whole, size, whole.notes
        self.log_odds, self.score_scale = whole.log_odds, whole.score_scale

    def scores(self, X: Floats) -> Floats:
        return self.whole.scores_after(self.size, X)

    def lattice_scores(self, lattice: Lattice) -> Floats:
        return lattice.stepwise(self.scores, *self.whole.cuts(self.size))

    def report(self) -> dict[str, object]:
        return self.whole.report()


class BoostingStep(Step):
    def __init__(self, whole: Boosted, count: int) -> None:
        self.fit, self.whole, self.count = SumSoFar(whole, count), whole, count

    def sentence(self) -> str:
        problem = self.whole.problem
        if not self.count:
            if problem.task.predicts_numbers:
                return _("The model starts as a constant: the mean of the labels.")
            return _("The model starts as a constant: each class’s share of the points.")
        before, after = (
            number(mean_loss(problem, self.whole.scores_after(count, problem.X)))
            for count in (self.count - 1, self.count)
        )
        text = N_(
            "A tree is fitted to the residuals and added. The training MSE goes from {before} to "
            "{after}."
        )
        if problem.task.predicts_classes:
            text = N_(
                "A tree is fitted to the residuals y − p and added to the log-odds. The "
                "cross-entropy goes from {before} to {after}."
            )
        if len(problem.labels) > 2:
            text = N_(
                "For each class, a tree is fitted to the residuals y − p and added to its score. "
                "The cross-entropy goes from {before} to {after}."
            )
        return _(text, before=before, after=after)

    def formula(self) -> tuple[str, ...]:
        t, start = self.count, self.whole.start
        if not t:
            return () if start.ndim else (f"F_0(x) = {tex(float(start))}",)
        rate = "" if self.whole.rate == 1 else rf"{self.whole.rate:g}\,"
        return f"F_{{{t}}}(x) = F_{{{t - 1}}}(x)", f"+ {rate} h_{{{t}}}(x)"


class StudentsRound(BoostingStep):
    """The same moment, while the student places the next stump."""

    def sentence(self) -> str:
        text = N_("Round {number} is yours. Fit your stump to the residuals that are left.")
        return _(text, number=self.count + 1)

    def formula(self) -> tuple[str, ...]:
        return ()
