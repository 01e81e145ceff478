"""For the Table tab: what the drawn model says of each row, and rows for the clipboard."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, sum_of_squares
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.evaluation.new_rows import probabilities
from mlstudio.core.files.predictions import answers, as_text, cell_texts
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.wrappers.per_row import learner_names, row_values
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.fitted import model_of_the_table
from mlstudio.core.views.registry import Pane

PANE = Pane()  # its cells can be edited, so the window has a widget of its own for it
MOST_COLUMNS = 6  # for the classes' probabilities, or for the classifiers of a multi-class scheme
# By key in `Fit.per_row`: symbol, caption, help, and whether a row's copies share it out.
_PER_ROW = {
    "alpha": (
        "α",
        N_("multiplier"),
        N_(
            "The row’s Lagrange multiplier, which is above 0 for a support vector. A row that was "
            "drawn several times has the sum over its copies."
        ),
        True,
    ),
    "slack": (
        "ξ",
        N_("slack"),
        N_("The row’s slack: above 0 inside the margin, and above 1 on the wrong side."),
        False,
    ),
    "alpha_below": ("α", N_("multiplier"), N_("The row’s pull downwards on the tube."), True),
    "alpha_above": ("α̂", N_("multiplier"), N_("The row’s pull upwards on the tube."), True),
    "slack_below": ("ξ", N_("slack"), N_("How far the row lies below the tube."), False),
    "slack_above": ("ξˆ", N_("slack"), N_("How far the row lies above the tube."), False),
}


@dataclass(frozen=True, eq=False)
class ResultColumn(Column):
    key: str = field(kw_only=True)  # its kind, such as "probability", "residual" or "alpha"
    caption: str = field(default="", kw_only=True)  # under its name
    help: str = field(default="", kw_only=True)

    @cached_property
    def decimals(self) -> int | None:
        """Enough for three digits of its larger values, if those are of everyday size."""
        sizes = np.abs(self.values[np.isfinite(self.values) & (self.values != 0)])
        usual = np.sort(sizes)[len(sizes) * 9 // 10] if len(sizes) else 1
        return max(0, 2 - math.floor(math.log10(usual))) if 1e-3 <= usual < 1e6 else None

    def shown(self, value: float) -> str:
        """Rounded alike all the way down. Only an exact zero is a bare 0."""
        if self.key == "probability":
            return percent(value)
        if self.key == "answer":
            return number(value, 4)
        rounded = "" if self.decimals is None else f"{value:.{self.decimals}f}"
        plain = rounded not in ("", "0", "-0") and 0 < abs(value) < 1e6
        return rounded.replace("-", "−") if plain else number(value)


def result_columns(scene: Scene) -> Iterator[list[ResultColumn]]:
    trained = model_of_the_table(scene)
    columns = [
        ResultColumn(c.name.capitalize(), c.levels, time=c.time, values=c.values, key="answer")
        for c in answers(scene, trained)
    ]
    if scene.task.predicts_numbers:
        columns.append(_residuals(scene.data, columns[0]))
    elif scene.task.predicts_classes:
        columns += _confidence(scene.data, trained)
    for key in trained.fit.per_row:
        columns += _of_training_rows(scene.data, trained, key)
    yield columns


def carried_over(columns: Sequence[ResultColumn], old: Dataset, new: Dataset) -> list[ResultColumn]:
    """The results of `old` beside the rows of `new`, to stand in until the next ones come."""
    kept = np.intersect1d(old.ids, new.ids, assume_unique=True)
    before, after = old.rows(kept), new.rows(kept)
    values = np.full((len(columns), len(new)), np.nan)
    for cells, column in zip(values, columns, strict=True):
        cells[after] = column.values[before]
    return [replace(column, values=cells) for column, cells in zip(columns, values, strict=True)]


def copied(columns: Sequence[Column], rows: Ints) -> str:
    """Cells as a spreadsheet takes them, under their columns' names unless there is just one."""
    texts = [cell_texts(c, rows, c.levels and [*map(as_text, c.levels), ""]) for c in columns]
    lines = list(zip(*texts, strict=True))
    if len(rows) * len(columns) > 1:
        lines.insert(0, tuple(as_text(column.name) for column in columns))
    return "\n".join(map("\t".join, lines))


def _residuals(data: Dataset, predicted: Column) -> ResultColumn:
    y = data.column(str(data.target)).values
    residuals = y - predicted.values
    known = np.isfinite(residuals)
    if known.any() and sum_of_squares(residuals[known], y[known] - y[known][0]) == 0:
        residuals[known] = 0  # an exact fit leaves only rounding
    caption = _("days") if predicted.time else "y − ŷ"
    about = _("The target minus the prediction.")
    return ResultColumn(
        _("Residual"), values=residuals, key="residual", caption=caption, help=about
    )


def _confidence(data: Dataset, trained: Trained) -> Iterator[ResultColumn]:
    """The probabilities behind each prediction, or its score if the model has none."""
    labels, scores = trained.problem.labels, trained.scores(sample_of(data, CLUSTERING).X)
    chances = probabilities(trained, scores)
    if chances is None:
        if scores.ndim == 1:
            about = _("The higher the score, the more it favours “{name}”.", name=labels[-1])
            yield ResultColumn("f(x)", values=scores, key="score", caption=_("score"), help=about)
        else:
            about = _("How far the predicted class’s score is above that of the next best class.")
            second, best = np.sort(scores)[:, -2:].T
            lead = best - second
            yield ResultColumn(_("Lead"), values=lead, key="lead", caption=_("score"), help=about)
    elif len(labels) > MOST_COLUMNS:
        about = _("The model’s probability of the class that it predicts.")
        yield _probability("ŷ", chances.max(axis=1), about)
    else:
        for k in [1] if len(labels) == 2 else np.argsort(trained.classes):
            about = _("The model’s probability that the class is “{name}”.", name=labels[k])
            yield _probability(labels[k], chances[:, k], about)


def _probability(of: str, values: Floats, about: str) -> ResultColumn:
    caption = _("probability")
    return ResultColumn(f"P({of})", values=values, key="probability", caption=caption, help=about)


def _of_training_rows(data: Dataset, trained: Trained, key: str) -> Iterator[ResultColumn]:
    symbol, caption, about, shared = _PER_ROW.get(key, (key, "", "", False))
    caption, about = caption and _(caption), about and _(about)
    about += "\n" + _("It is empty for a row that was not trained on.")
    values = row_values(trained.fit, key, shared)
    headings = {symbol: about}
    if len(values) > MOST_COLUMNS:
        summed = _("This is the sum over all {count} classifiers.", count=len(values))
        headings = {f"Σ{symbol}": f"{about}\n{summed}"}
        values = np.where(np.isnan(values).all(axis=0), np.nan, np.nansum(values, axis=0))[None]
    elif learners := learner_names(trained.fit):
        headings = {}
        for name, (negative, positive) in learners.items():
            sides = {"name": name, "positive": positive, "negative": negative}
            task = _("{name} separates “{positive}” from “{negative}”.", **sides)
            headings[f"{symbol} ({name})"] = f"{task}\n{about}"
    real = trained.problem.ids >= 0  # the player may show a fit with its made-up rows
    rows = data.rows(trained.problem.ids[real])
    for (name, explanation), own in zip(headings.items(), values[:, real], strict=True):
        cells = np.full(len(data), np.nan)
        cells[rows] = np.bincount(rows, own)[rows] if shared else own  # the bootstrap repeats rows
        yield ResultColumn(name, values=cells, key=key, caption=caption, help=explanation)
