"""The learning rate against the number of rounds: a smaller step needs more of them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlstudio.core.base.arrays import Floats, Mask, thinned
from mlstudio.core.base.blocks import Axis, Block, Cell, Chart, Grid, Text
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Mark, Path, Points
from mlstudio.core.base.parameters import Settings, Switch
from mlstudio.core.data.distributions import Classes, Curve
from mlstudio.core.learning.ensembles.staged import staged_errors, true_errors
from mlstudio.core.learning.features import Features
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.loss_axis import loss_axis, loss_points
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.wording import wording
from mlstudio.core.learning.wrappers.committee import rows_of
from mlstudio.core.models.boosting.algorithm import Boosted

COMPARE = Switch(
    "compare_rates",
    N_("Compare learning rates"),
    False,
    help=N_("Fits the model at four learning rates, and follows each one’s error round by round."),
)
RATES = (1.0, 0.3, 0.1, 0.03)


def blocks(trained: Trained, truth: Classes | Curve | None) -> Iterator[Block]:
    problem, loss = trained.problem, wording(trained.problem.task)
    if truth is None and not _validation_rows(problem).any():
        yield Text(_("There are too few points to keep some back for validation."), "muted")
        return
    curves = _errors(problem, trained.features, trained.spec.settings, truth)
    up = loss_axis(trained.sample, curves)
    up = replace(up, label=_(loss.true) if truth else _("Validation error"))
    marks: list[Mark] = []
    rows: list[list[Cell | str]] = [["η", _("Best rounds"), up.label]]
    for color, (rate, errors) in enumerate(zip(RATES, curves, strict=True), 2):
        points, best = loss_points(np.arange(1, len(errors) + 1), errors, up), int(errors.argmin())
        marks += [
            Path(points, color=color, label=f"η = {rate:g}"),
            Points(points[[best]], color=color),
        ]
        cells = Cell(f"{rate:g}", value=rate), Cell.count(best + 1), loss.cell(float(errors[best]))
        use = {"model.rate": rate, "model.rounds": best + 1}
        rows.append([replace(cell, changes=use) for cell in cells])
    across = Axis(_("Rounds"), (1, max(len(curves[0]), 2)), log=True)
    yield from (Chart(marks, across, up, aspect=0.75, key="rates"), Grid(rows, "rates"))
    if truth is None:
        yield Text(_("A quarter of the training points are kept back for validation."), "muted")


@table_cache(maxsize=2)
def _errors(
    problem: Problem, features: Features, settings: Settings, truth: Classes | Curve | None
) -> list[Floats]:
    """For each rate, after each round. Test rows have no say, since this guides a choice."""
    tried = [settings.but(rate=rate) for rate in RATES]
    if truth is not None:
        return [true_errors(Boosted(problem, each), features, truth, 0.0) for each in tried]
    kept = _validation_rows(problem)
    rest = rows_of(problem, np.flatnonzero(~kept))
    y = problem.row_colors if problem.task.predicts_classes else problem.y
    return [staged_errors(Boosted(rest, each), problem.X[kept], y[kept], 0.0) for each in tried]


def _validation_rows(problem: Problem) -> Mask:
    kept = np.zeros(len(problem.y), dtype=bool)
    kept[thinned(len(kept), len(kept) // 4)] = True
    if problem.task.predicts_classes:  # every class keeps a row to be learned from
        kept[np.unique(problem.y, return_index=True)[1]] = False
    return kept & (problem.ids >= 0)
