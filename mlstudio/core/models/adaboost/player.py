"""AdaBoost round by round. Step t shows the t-th tree, and the weights that it was grown on."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Labels, Mark, Path
from mlstudio.core.base.numerals import number, subscripted, tex
from mlstudio.core.learning.display import Step
from mlstudio.core.learning.ensembles.charts import member_lines
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.models.adaboost.algorithm import AdaBoost
from mlstudio.core.models.adaboost.maths import alpha_formula


class VoteSoFar(AdaBoost):
    """The vote as it stood after the first `count` rounds of the `whole` run."""

    def __init__(self, whole: AdaBoost, count: int) -> None:
        notes = whole.notes if count == whole.size else ()
        super().__init__(whole.problem, whole.rounds[:count], *notes)
        self.whole = whole


class AdaBoostStep(Step):
    def __init__(self, trained: Trained, whole: AdaBoost, count: int) -> None:
        self.trained, self.whole, self.count = trained, whole, count

    @property
    def fit(self) -> VoteSoFar:  # type: ignore[override]
        """Made afresh, so that a run that has been played through is no larger than before."""
        return VoteSoFar(self.whole, self.count)

    def sentence(self) -> str:
        if not self.count:
            if self.whole.problem.weights is not None:
                return _("The points start with the weights of their classes. No tree votes yet.")
            return _("Every point starts with the same weight. No tree votes yet.")
        latest = self.whole.rounds[self.count - 1]
        if not latest.error:
            return _("This tree makes no mistakes, so it decides alone.")
        text = N_(
            "This round’s tree gets the ringed points wrong. After dividing by Z, their weights "
            "will be {up} times what they are now, and the others’ {down} times."
        )
        before, after = map(self.whole.weights_after, (self.count - 1, self.count))
        up, down = (
            after[rows].sum() / before[rows].sum() for rows in (latest.wrong, ~latest.wrong)
        )
        return _(text, up=number(up), down=number(down))

    def formula(self) -> tuple[str, ...]:
        problem = self.whole.problem
        if not self.count:
            equal = (rf"D_1(i) = 1/m = 1/{len(problem.y)}",)
            return equal if problem.weights is None else ()
        latest = self.whole.rounds[self.count - 1]
        if not latest.error:
            return (rf"\varepsilon_{{{self.count}}} = 0",)
        error = rf"\varepsilon_{{{self.count}}} = {tex(latest.error)}, \quad"
        return error, *alpha_formula(latest, self.count, len(problem.labels))

    def marks(self, plane: Plane) -> Iterator[Mark]:
        """The tree's own boundary, and its name."""
        alone = AdaBoost(self.whole.problem, self.whole.rounds[: self.count][-1:])
        for line in member_lines(self.trained, [alone], plane, "accent"):
            yield line
            if isinstance(line, Path) and len(points := line.points[~np.isnan(line.points[:, 0])]):
                place, name = points[[len(points) // 8]], subscripted(f"h{self.count}")
                yield Labels(place, [name], boxed=True, style="accent", name="member")


class OwnTurn(AdaBoostStep):
    """The same moment, while the student places the next stump."""

    def sentence(self) -> str:
        return _(
            "The points now have their weights for round {number}, which is yours. Your stump "
            "gets the ringed points wrong.",
            number=self.count + 1,
        )

    def formula(self) -> tuple[str, ...]:
        return ()

    def marks(self, plane: Plane) -> Iterator[Mark]:
        return iter(())
