"""What is under the cursor: a prediction, or one row's facts and the fit without that row."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Box, Floats, Ints, Mask, sum_of_squares
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark, Points
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.base.phrases import clipped
from mlstudio.core.data.sample import Sample, sample_of
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.evaluation.new_rows import probabilities
from mlstudio.core.learning import shading
from mlstudio.core.learning.display import facts_of, groups_of
from mlstudio.core.learning.layout import Layout
from mlstudio.core.learning.pipeline import Trained, train
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.scene.player import shown_model
from mlstudio.core.views.canvas.dates import rough_date
from mlstudio.core.views.canvas.frame import Frame, frame_of, plane_of

_MOST_CLASSES = 6  # that are named on a stack's card
_STEPS = 150  # that a coordinate takes, at least, along its axis
_LONGEST = 24  # letters of a name or a word in the coordinates
_UNCHANGED = 1e-7  # scores that differ by a smaller share belong to the same fit


@dataclass(frozen=True, eq=False)
class Readout:
    title: str
    facts: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    remark: str = ""
    stack: "Readout | None" = None  # on all the rows at the same place, if there are others
    place: tuple[str, ...] = ()  # the cursor's coordinates


def read_place(scene: Scene, box: Box, place: Floats) -> Iterator[Readout]:
    """The coordinates, and what the model says there if it is drawn."""
    facts: list[str] = []
    marks: list[Mark] = []
    if scene.view["model"]:
        with suppress(Refusal), np.errstate(all="ignore"):
            facts, marks = _at_place(scene, box, place)
    title, *others = facts or [""]
    where = _coordinates(layout_of(scene), box, place)
    yield Readout(title, tuple(others), tuple(marks), place=where)


def _at_place(scene: Scene, box: Box, place: Floats) -> tuple[list[str], list[Mark]]:
    trained = shown_model(scene)
    plane = plane_of(scene, trained, box)
    attributes = plane.layout.attributes(place[None])
    facts = _prediction(scene, trained, attributes, box) if trained.scores_anywhere else []
    marks: list[Mark] = []
    for display in analysis.displays(scene, trained):
        statements, drawn = display.probe(trained.features(attributes)[0], plane)
        facts += statements
        marks += drawn
    if scene.task.predicts_numbers:
        on_curve = np.array([[place[0], trained.scores(attributes)[0]]])
        marks.append(Points(on_curve, style="accent", size=0.8))
    return facts, marks


def _coordinates(layout: Layout, box: Box, place: Floats) -> tuple[str, ...]:
    said: dict[str, str] = {}
    for axis, value, span in zip((layout.x, layout.y), place, np.diff(box)[::2], strict=True):
        if axis.names:
            text = axis.names[int(np.clip(round(value), 0, len(axis.names) - 1))]
        else:
            text = rough_date(value, span) if axis.time else _rough_number(value, span)
        said.setdefault(axis.label, f"{clipped(axis.label, _LONGEST)} = {clipped(text, _LONGEST)}")
    return tuple(said.values())


def _rough_number(value: float, span: float) -> str:
    """With the digits that a pixel or two can change, on an axis that is `span` long."""
    decimals = math.ceil(-math.log10(span / _STEPS))
    value = round(float(value), decimals)
    return number(value, decimals + 1 + math.floor(math.log10(abs(value)))) if value else "0"


def read_row(scene: Scene, box: Box, row_id: int, ghost: bool = True) -> Iterator[Readout]:
    """The facts at once, and then again with the ghost, which takes a whole fit."""
    rows = scene.data.rows(np.array([row_id]))
    if not len(rows):
        return
    layout, row = layout_of(scene), int(rows[0])
    dates = tuple(f"{c.name} = {c.text(c.values[row])}" for c in layout.columns if c.time)
    stack, told = _stack(scene, layout.stacked_with(row), row), False
    for readout in _of_the_fit(scene, box, row_id, ghost) if scene.view["model"] else ():
        yield replace(readout, facts=(*dates, *readout.facts), stack=stack)
        told = True
    if not told and stack:
        yield replace(stack, facts=(*dates, *stack.facts), remark="")
    elif not told and dates:
        yield Readout(dates[0], dates[1:])


def _stack(scene: Scene, rows: Ints, row: int) -> Readout | None:
    if len(rows) < 2:
        return None
    title, labels = _("{count:,} points at this place", count=len(rows)), scene.data.labels
    if not (labels and scene.view["labels"] and not scene.task.finds_clusters):
        return Readout(title, remark=_("One of them:"))
    classes = scene.data.classes()
    names = [*(_("Class {name}", name=label) for label in labels), _("No label")]  # which is −1
    counts = Counter(classes[rows].tolist()).most_common(_MOST_CLASSES)
    mix = [_("{name}: {count:,}", name=names[k], count=count) for k, count in counts]
    if rest := len(rows) - sum(count for _k, count in counts):
        mix.append(_("Others: {count:,}", count=rest))
    return Readout(title, tuple(mix), remark=_("One of them ({name}):", name=names[classes[row]]))


def _of_the_fit(scene: Scene, box: Box, row_id: int, ghost: bool) -> Iterator[Readout]:
    row = sample_of(scene.data, CLUSTERING).take(scene.data.rows(np.array([row_id])))
    with suppress(Refusal), np.errstate(all="ignore"):
        trained = shown_model(scene)
        predicted, *facts = _row_prediction(scene, trained, row, box)
        trains = trained.sample.ids == row_id
        if not trains.any():
            yield Readout(_("Not a training point"), (predicted, *facts))
            return
        displays = analysis.displays(scene, trained)
        role = next((g.label for g in groups_of(displays) if row_id in g.ids), None)
        if own := list(facts_of(displays, row_id)):
            facts = [fact for fact in facts if not fact.startswith("f(x)")] + own
        readout = Readout(role or predicted, tuple(dict.fromkeys(facts)))
        yield readout
        has_line = trained.scores_anywhere and not scene.task.estimates_density
        if ghost and scene.view["step"] < 0 and has_line:
            yield _with_ghost(readout, scene, box, trained, trains)


def _row_prediction(scene: Scene, trained: Trained, row: Sample, box: Box) -> list[str]:
    if trained.fit.assignments is not None:
        (cluster,) = trained.predict_rows(row)
        noise = np.isnan(cluster)
        return [_("In no cluster") if noise else _("Cluster {number}", number=int(cluster) + 1)]
    if not trained.scores_anywhere:
        return [f"({', '.join(map(number, trained.transform(row.X)[0, :2]))})"]
    said = _prediction(scene, trained, row.X, box)
    if scene.task.predicts_numbers:
        y = scene.data.column(str(scene.data.target)).values[scene.data.rows(row.ids)]
        residual, fitted_to = y - trained.scores(row.X), trained.sample.y
        rounding = sum_of_squares(residual, fitted_to - fitted_to[0]) == 0
        said.append(_("residual = {value}", value=number(0 if rounding else residual[0])))
    return said


def _with_ghost(
    readout: Readout, scene: Scene, box: Box, trained: Trained, left_out: Mask
) -> Readout:
    try:
        without = train(trained.sample.take(~left_out), trained.spec)
    except Refusal:
        return replace(readout, remark=_("Without this point there would be no fit."))
    marks = tuple(shading.boundary(without, plane_of(scene, without, box, (160, 120)), "ghost"))
    before, after = (model.scores(trained.sample.X[:500]) for model in (trained, without))
    if before.shape == after.shape and np.allclose(
        before, after, 0, _UNCHANGED * np.abs(before).max()
    ):
        return replace(readout, remark=_("Without this point, the fit would be the same."))
    return replace(readout, marks=marks, remark=_("The dotted line is the fit without this point."))


def _prediction(scene: Scene, trained: Trained, attributes: Floats, box: Box) -> list[str]:
    """The answer in words, and then the score or the probabilities behind it."""
    scores = trained.scores(attributes)
    answer, score = trained.decide(scores, scene.view["threshold"])[0], scores[0]
    if scene.task.predicts_numbers:
        dated = layout_of(scene).y.time
        value = rough_date(answer, box[3] - box[2]) if dated else number(answer)
        return [_("Predicts {value}", value=value)]
    if scene.task.finds_clusters:
        return [_("Cluster {number}", number=answer + 1)]
    if scene.task.estimates_density:
        return [_("Density {value}", value=number(answer))]
    title, two = _("Predicts {value}", value=trained.sample.labels[answer]), scores.ndim == 1
    said = [title, f"f(x) = {number(score)}"] if two and not trained.fit.log_odds else [title]
    if (found := probabilities(trained, scores)) is None:
        return said
    shown = [1] if two else np.argsort(-found[0])[:3]
    return [*said, *(f"P({trained.problem.labels[k]}) = {percent(found[0, k])}" for k in shown)]


def frame_and_row(
    scene: Scene, box: Box, shape: tuple[int, int], row_id: int | None
) -> Iterator[Frame | Readout]:
    """A frame, and the facts on the row that is being dragged, if one is."""
    yield frame_of(scene, box, shape)
    if row_id is not None:
        yield from read_row(scene, box, row_id, ghost=False)
