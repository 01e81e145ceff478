"""The scores at one node: of each attribute, and of each threshold."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.blocks import Axis, Cell, Chart, Grid
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Labels, Mark, Path, Pick, Points
from mlstudio.core.base.numerals import number
from mlstudio.core.base.phrases import clipped
from mlstudio.core.models.tree.node import NodeReport
from mlstudio.core.models.tree.scores import ScoredSplit

MOST_BARS, MOST_DOTS = 12, 60
SCORES = {
    "gain": N_("Information gain"),
    "gain-ratio": N_("Gain ratio"),
    "gini": N_("Gini index"),
    "variance": N_("Fall in variance"),
}
_TITLES = {
    "gain": N_("Each feature’s information gain"),
    "gain-ratio": N_("Each feature’s gain ratio"),
    "gini": N_("Each feature’s Gini index: the lowest wins"),
    "variance": N_("How far each feature lowers the variance"),
}


def listed(report: NodeReport, asked: ScoredSplit) -> list[ScoredSplit]:
    """The split that is made, and the best of the other inputs, in the table's order."""
    found, able = report.found, report.found.able
    ranked = able[np.lexsort((-found.gain[able], -found.compared[able]))].tolist()
    kept = list(dict.fromkeys([asked.attribute, *ranked]))[:MOST_BARS]
    return [asked if j == asked.attribute else found.at_best(j) for j in able.tolist() if j in kept]


def bars(report: NodeReport, asked: ScoredSplit) -> Chart:
    splits = listed(report, asked)[::-1]
    scores, places = np.array([split.score for split in splits]), np.arange(len(splits))
    made, width = np.array([split is asked for split in splits]), 1.3 * (scores.max() or 1)
    picks = [
        Pick(f"input {j}", tip=report.problem.names[j], changes=report.choosing(j))
        for j, *_rest in splits
    ]
    starts, ends = xy(0, places - 0.32), xy(scores, places + 0.32)
    marks: list[Mark] = [
        # Unseen and of full width, so that the shortest bar can be clicked too.
        Boxes(starts, xy(width, places + 0.32), opacity=0, picks=picks),
        Boxes(starts[~made], ends[~made], opacity=0.45, style="guide", name="scores"),
        Boxes(starts[made], ends[made], opacity=1, style="accent", name="scores"),
        Labels(xy(scores, places), [number(score) for score in scores], (1, 0)),
    ]
    x = Axis(range=(0, width), hidden=True)
    y = Axis(names=tuple(map(report.label, splits)), ruled=False)
    title = _(_TITLES[report.found.criterion])
    return Chart(marks, x, y, title, aspect=0.03 + 0.075 * len(splits), key="scores")


def table(report: NodeReport, asked: ScoredSplit) -> Grid:
    criterion = report.found.criterion
    ratio = criterion == "gain-ratio"
    rows: list[list[Cell | str]] = [
        [_("Feature"), *([_("Gain"), "IV"] if ratio else []), _(SCORES[criterion])]
    ]
    for split in listed(report, asked):
        name = Cell(report.label(split), changes=report.choosing(split.attribute))
        numbers = [*([split.gain, split.intrinsic] if ratio else []), split.score]
        rows.append([name, *map(Cell.number, numbers)])
    return Grid(rows, "scores")


def threshold_curve(report: NodeReport, asked: ScoredSplit) -> Iterator[Chart]:
    j, found, readable = asked.attribute, report.found, report.readable
    if not report.has_threshold(j):
        return
    criterion = found.criterion.removesuffix("-ratio")  # which sets its threshold by the gain
    thresholds, gains = found.gain_curve(j)
    points = xy(np.append(thresholds, asked.threshold), np.append(gains, asked.gain))
    points[:, 0] = readable.in_table_units(j, points[:, 0])
    if criterion == "gini":
        points[:, 1] = found.impurity - points[:, 1]
    marks: list[Mark] = [Path(points[:-1], color=0, name="curve")]
    if len(points) <= MOST_DOTS:
        marks.append(Points(points[:-1], color=0, size=0.7, name="candidates"))
    marks += [Points(points[-1:], style="accent"), *report.handle(points[-1, 0], None)]
    dated = j < len(report.problem.columns) and readable.features.columns[j].attribute.time
    x = Axis(_("Threshold on {name}", name=clipped(report.problem.names[j], 24)), time=dated)
    title, hint = _("The score of each threshold"), _("Drag the line to move the threshold.")
    y = Axis(_(SCORES[criterion]))
    yield Chart(marks, x, y, title, aspect=0.5, key="thresholds", hint=hint)
