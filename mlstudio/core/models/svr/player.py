"""One step of SMO for a regression, in which each point has two multipliers."""

import numpy as np

from mlstudio.core.base.arrays import thinned
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Labels, Mark, Rings, Rule
from mlstudio.core.learning.support_vectors.player import MOST_BARS, SmoStep
from mlstudio.core.learning.support_vectors.smo import PairUpdate
from mlstudio.core.models.svr.algorithm import SvrFit


class SvrStep(SmoStep[SvrFit]):
    opening = N_("SMO starts with every α and α̂ at 0, so f is level. Each step moves two of them.")
    pair_rule = N_(
        "To keep Σ(α̂ − α) = 0, α̂ − α rises by t at point i and falls by t at point j. "
        "E is how far the tube’s edge lies above a point, and η is the pair’s squared distance."
    )
    balance = "Σ(α̂ − α) = 0"

    @property
    def fit(self) -> SvrFit:  # type: ignore[override]
        return SvrFit(self.answer.problem, self.answer.tube, self.solution(), self.state)

    def names(self, update: PairUpdate) -> tuple[str, str]:
        first, second = (
            "α̂" if y > 0 else "α" for y in self.answer.constraints.y[[update.i, update.j]]
        )
        return f"{first}(i)", f"{second}(j)"

    def bars(self) -> Chart:
        """α̂ upwards and α downwards, in the order of the first input."""
        answer, X, pair = self.answer, self.answer.problem.X, self.pair()
        rows = np.union1d(thinned(len(X), MOST_BARS), pair)
        rows = rows[np.argsort(X[rows, :1].sum(axis=1), kind="stable")]
        places, (up, down) = np.arange(1, len(rows) + 1), self.state.alpha.reshape(2, -1)[:, rows]
        marks: list[Mark] = [
            Boxes(xy(places - 0.4, 0), xy(places + 0.4, up), color=0, label="α̂"),
            Boxes(xy(places - 0.4, 0), xy(places + 0.4, -down), color=1, label="α"),
            Rings(xy(places, up - down)[np.isin(rows, pair)], style="accent"),
        ]
        top = max(self.state.alpha.max(), answer.solution.alpha.max()) or answer.C
        if top >= answer.C / 2 and answer.problem.weights is None:
            top = answer.C
            marks += [Rule(y=top, style="margin"), Rule(y=-top, style="margin")]
            marks.append(Labels(xy(0, top), ["C"], (1, 1)))
        x, y = (
            Axis(_("One bar for each point"), (0, len(rows) + 1), hidden=True),
            Axis("", (-1.2 * top, 1.4 * top)),
        )
        return Chart(marks, x, y, aspect=0.55, key="multipliers")
