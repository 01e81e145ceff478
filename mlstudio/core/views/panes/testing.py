"""Testing in Explore: its controls, the canvas's caption, and the estimate split by split."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import (
    Axis,
    Block,
    Button,
    Chart,
    Control,
    Formula,
    Heading,
    Row,
    Text,
    Tile,
    Tiles,
    Versions,
    in_progress,
)
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Handle, Mark, Points, Rule, Style
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.numerals import tex
from mlstudio.core.base.parameters import Settings
from mlstudio.core.evaluation import testing
from mlstudio.core.evaluation.estimates import Estimate, SplitResult, trial_of, true_loss
from mlstudio.core.evaluation.splits import splits_of
from mlstudio.core.evaluation.wording import wording
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.remedies import remarks
from mlstudio.core.views.panes.confusion import confusion
from mlstudio.core.views.panes.loss_charts import (
    loss_axis,
    loss_points,
)
from mlstudio.core.views.panes.positive import positive_blocks

MAX_DOTS = 2_000
MAX_CELLS = 40
_STEPS = {
    "cv": N_("Fold {number} of {count}"),
    "loo": N_("Point {number:,} of {count:,} is left out"),
    "": N_("Split {number} of {count}"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class SplitHandle(Handle):
    """Marks the shown split on an axis that counts from 1."""

    count: int

    def moved(self, x: float, y: float) -> dict[str, Any]:
        return {self.path: min(max(round(x), 1), self.count) - 1}


def controls(scene: Scene) -> list[Block]:
    settings, fold = scene.testing, scene.view["fold"]
    shown: list[Block] = [Control("testing.method", testing.METHOD, settings["method"])]
    if settings["method"] == "none":
        return shown
    for parameter in testing.PARAMETERS:
        if parameter.when and parameter.applies(settings):
            if parameter is testing.FOLDS:
                parameter = replace(testing.FOLDS, high=max(3, len(analysis.sample(scene))))
            shown.append(Control(f"testing.{parameter.key}", parameter, settings[parameter.key]))
    try:
        count = len(splits_of(scene.data, settings))  # splits are lazy, so nothing is dealt here
    except Refusal:
        count = 0
    if count > 1 and fold >= 0:
        shown.append(_stepper(settings, min(fold, count - 1), count))
    buttons = []
    if settings["method"] != "loo":
        again = {"testing.seed": (settings["seed"] + 1) % 2**31}
        buttons.append(Button(_("Split again"), again, _("Deal every point a new role at random.")))
    if fold >= 0:
        about = _(
            "Testing is only for the estimate. The model you deliver learns from every point."
        )
        buttons.append(Button(_("Train on all"), {"view.fold": -1}, about))
    else:
        about = _("Draw the model that learns from the training points only.")
        buttons.append(Button(_("Show the split"), {"view.fold": 0}, about))
    return [*shown, Row(tuple(buttons))]


def _stepper(settings: Settings, at: int, count: int) -> Chart:
    """A slider that is also the picture of the method: a cell for each split, the shown one lit."""
    title = _(_STEPS.get(settings["method"], _STEPS[""]), number=at + 1, count=count)
    if settings["method"] == "cv" and settings["repeats"] > 1:
        repeat, fold = divmod(at, settings["folds"])
        title = _("Repeat {repeat}, fold {fold}", repeat=repeat + 1, fold=fold + 1)

    def cells(firsts: Floats, lasts: Floats, style: Style, opacity: float) -> Boxes:
        starts = np.column_stack([firsts - 0.45, np.zeros(len(firsts))])
        return Boxes(
            starts, np.column_stack([lasts + 0.45, starts[:, 1] + 1]), opacity, style=style
        )

    ends = (np.arange(1, count + 1),) * 2 if count <= MAX_CELLS else np.array([[1], [count]])
    marks = [
        cells(ends[0], ends[1], "guide", 0.3),
        cells(np.array([at + 1]), np.array([at + 1]), "accent", 0.9),
        SplitHandle("view.fold", at + 1, 0.5, count=count),
    ]
    across, up = Axis(range=(0.5, count + 0.5), hidden=True), Axis(range=(0, 1), hidden=True)
    return Chart(marks, across, up, title, aspect=0.1)


def caption(scene: Scene) -> str:
    """Which rows the drawn model was trained on."""
    method, repeats = scene.testing["method"], scene.testing["repeats"]
    if method == "none" or not scene.task.supervised:
        return ""
    try:
        split = analysis.shown_split(scene)
    except Refusal:
        return ""
    rows = len(analysis.sample(scene))
    if split is None:
        return _("Trained on all {rows:,} points", rows=rows)
    words = {"train": rows - len(split.test), "test": len(split.test), "rows": rows}
    words |= {"fold": split.fold + 1, "repeat": split.repeat + 1, "repeats": repeats}
    words |= {"folds": scene.testing["folds"]}
    if method == "bootstrap":
        return _("Points drawn for training: {train:,}. Out of bag: {test:,}", **words)
    if method == "cv" and repeats > 1:
        text = N_("Repeat {repeat}, fold {fold}: trained on {train:,} points, tested on {test:,}")
    elif method == "cv":
        text = N_("Fold {fold} of {folds}: trained on {train:,} points, tested on {test:,}")
    elif method == "holdout" and repeats > 1:
        text = N_("Split {repeat} of {repeats}: trained on {train:,} points, tested on {test:,}")
    else:
        text = N_("Trained on {train:,} points, tested on {test:,}")
    return _(text, **words)


def details(scene: Scene) -> Versions:
    """The estimate, split by split."""
    if scene.testing["method"] == "none" or not scene.task.supervised:
        yield []
        return
    trial = trial_of(scene.data, scene.spec, scene.testing)
    true = delivered_loss(scene) if len(trial.splits) > 1 else None

    def show() -> list[Block]:
        return list(_estimate_blocks(scene, trial, true))

    yield from in_progress(trial.run(), len(trial.splits), lambda: show() if trial.parts else [])
    yield show()


def delivered_loss(scene: Scene) -> float | None:
    """The true loss of the model trained on every row: the one that an estimate speaks for."""
    if scene.data.origin is None:
        return None
    try:
        delivered = analysis.trained(scene.with_view(fold=-1))
    except Refusal:
        return None
    return true_loss(scene.data.origin, delivered, scene.view["threshold"])


def _estimate_blocks(scene: Scene, trial: SplitResult, true: float | None) -> Iterator[Block]:
    found, sample = trial.estimate(scene.view["threshold"]), trial.sample
    loss = wording(sample.task)
    yield Heading(_("Over all splits") if len(trial.splits) > 1 else _("On the test points"))
    yield _measure_tiles(found)
    yield from positive_blocks(sample)
    yield from remarks(scene, found.notes)
    if len(trial.splits) > 1:
        yield _chart(scene, found, len(trial.splits), true)
        with np.errstate(all="ignore"):
            spread = found.losses.std(ddof=1) if len(found.losses) > 1 else None
        tiles = [
            loss.tile("split_mean", _("Mean"), found.loss, _("Over all tested points.")),
            loss.tile("split_spread", _("Spread"), spread, _("The standard deviation.")),
        ]
        if true is not None:
            about = _("The true error of the model that is trained on every point.")
            tiles.append(loss.tile("delivered_error", _("True, on all"), true, about))
        yield Tiles(tuple(tiles))
    elif found.measures.confusion is not None:
        count = len(found.parts[0].rows)
        words = {"count": count, "step": loss.text(1 / count)}
        yield Text(
            _("Test points: {count:,}. One more mistake would add {step}.", **words), "muted"
        )
    if scene.testing["method"] == "bootstrap":
        yield from _out_of_bag(found)
    elif scene.testing["method"] in ("cv", "loo") and sample.task.predicts_classes:
        rows, predicted = np.concatenate(found.tests), np.concatenate(found.predictions)
        tested = replace(sample, y=sample.y[rows], ids=sample.ids[rows])  # X is not read
        yield from confusion(_("Confusion matrix: all splits"), sample, tested, predicted)


def _measure_tiles(found: Estimate) -> Tiles:
    values = found.measures.values
    if found.measures.confusion is None:
        root = Tile("test_rmse", _("Root MSE"), found.loss**0.5)
        return Tiles((root, Tile("test_r2", "R²", values["r2"])))
    names = {"precision": _("Precision"), "recall": _("Recall"), "f1": "F1"}
    return Tiles(tuple(Tile(f"test_{key}", names[key], values[key], True) for key in names))


def _chart(scene: Scene, found: Estimate, count: int, true: float | None) -> Chart:
    step = -(-len(found.parts) // MAX_DOTS)
    parts, losses = found.parts[::step], found.losses[::step]
    axis = loss_axis(found.sample, [losses, np.array([found.loss]), np.array([true or 0.0])])
    dots = loss_points([part.number + 1 for part in parts], losses, axis)
    singly = scene.testing["method"] == "loo"
    ids = found.sample.ids[[part.rows[0] for part in parts]] if singly else None
    marks: list[Mark] = [
        Points(dots, ids=ids, size=1.0 if count <= 30 else 0.6),
        Rule(y=found.loss, color=1, label=_("mean")),
    ]
    if true is not None and np.isfinite(true):
        marks.append(Rule(y=true, style="accent", label=_("true, trained on all")))
    if scene.view["fold"] >= 0:
        marks.append(SplitHandle("view.fold", min(scene.view["fold"] + 1, count), count=count))
    across = Axis(_("Split"), (0.5, count + 0.5), whole=True)
    return Chart(marks, across, axis, _("Error on each split"), key="splits")


def _out_of_bag(found: Estimate) -> Iterator[Block]:
    m = len(found.sample)
    share, expected = float(np.mean([len(rows) for rows in found.tests])) / m, (1 - 1 / m) ** m
    yield Heading(_("Out of bag"))
    about = _("The share of points that were never drawn. They are the test set.")
    yield Tiles(
        (
            Tile("out_of_bag", _("Never drawn"), share, True, about),
            Tile("out_of_bag_expected", _("In theory"), expected, True),
        )
    )
    yield Formula(
        (rf"(1 - 1/m)^m = (1 - 1/{m})^{{{m}}}", f"= {tex(expected)}", r"\to 1/e \approx 0.368")
    )
    if found.measures.confusion is not None:
        text = _(
            "Each class is drawn on its own, which leaves out slightly fewer in small classes."
        )
        yield Text(text, "muted")
