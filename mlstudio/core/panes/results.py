"""The part of the Results tab that comes with every frame."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core import analysis
from mlstudio.core.arrays import Floats
from mlstudio.core.blocks import Block, Cell, Grid, Group, Heading, Legend, Text, Tile, Tone
from mlstudio.core.data.sample import Sample
from mlstudio.core.i18n import _
from mlstudio.core.numerals import number
from mlstudio.core.outcome import Outcome
from mlstudio.core.panes.equation import equation
from mlstudio.core.scene import Scene

MAX_MATRIX = 12


def training_tile(outcome: Outcome) -> Tile | None:
    if outcome.measures is None:
        return None
    classes = outcome.trained.sample.task == "classification"
    label = _("Training error") if classes else _("Training MSE")
    about = _("Measured on the points that the model learned from, so it flatters the model.")
    return Tile("training_error", label, outcome.measures.loss, classes, about)


def fit_blocks(scene: Scene, outcome: Outcome, groups: tuple[Group, ...]) -> Iterator[Block]:
    trained = outcome.trained
    if summary := [*equation(trained), *trained.fit.summary()]:
        yield from (Heading(_("Fitted model")), *summary)
    if scene.task == "regression" and outcome.measures:
        yield Text(f"R² = {number(outcome.measures.values['r2'])}", "muted")
    groups = groups or _plain_groups(outcome)
    split, sample, predicted = analysis.shown_split(scene), trained.sample, outcome.predicted
    title = _("Confusion matrix: training points")
    if split is not None and len(split.test):
        sample, title = analysis.sample(scene).take(split.test), _("Confusion matrix: test points")
        predicted = trained.predict(sample.X, scene.view["threshold"])
        groups += (Group("held_out", _("Kept back for the test"), sample.ids, hollow=True),)
    if groups:
        yield from (Heading(_("Every point’s role")), Legend(groups))
    if scene.task == "classification":
        yield from _confusion(title, sample, predicted)


def _plain_groups(outcome: Outcome) -> tuple[Group, ...]:
    sample = outcome.trained.sample
    if sample.task != "classification":
        return ()
    wrong = outcome.predicted != sample.y
    return (
        Group("right", _("Classified correctly"), sample.ids[~wrong]),
        Group("wrong", _("Misclassified"), sample.ids[wrong], ring="wrong"),
    )


def _confusion(title: str, sample: Sample, predicted: Floats) -> Iterator[Block]:
    count = len(sample.labels)
    classes = np.flatnonzero(
        np.bincount(sample.y, None, count) + np.bincount(predicted, None, count)
    )
    if len(classes) > MAX_MATRIX:
        return
    # With many classes there is room only for their symbols.
    names = sample.labels if len(classes) <= 4 else [""] * count
    pairs = sample.y * count + predicted
    corner = Cell(_("true ↓  predicted →") if len(classes) <= 2 else _("true ↓"), "muted")
    rows = [[corner, *(Cell(names[k], color=int(k)) for k in classes)]]
    for k in classes:
        rows.append([Cell(names[k], color=int(k))])
        for j in classes:
            ids = sample.ids[pairs == k * count + j]
            rows[-1].append(Cell(str(len(ids)), _tone(k == j, len(ids)), ids=ids))
    yield from (Heading(title), Grid(rows))


def _tone(right: bool, count: int) -> Tone:
    return "muted" if not count else "good" if right else "bad"
