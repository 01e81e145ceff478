"""Testing in Explore: its controls, the canvas's caption, and the estimate split by split."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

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
)
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _, ngettext
from mlstudio.core.base.marks import Boxes, Handle, Mark, Points, Rule, Style
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.numerals import tex
from mlstudio.core.base.parameters import Integer, Settings
from mlstudio.core.base.progress import Versions, in_progress
from mlstudio.core.evaluation import testing
from mlstudio.core.evaluation.estimates import Estimate, Evaluation, evaluation_of, true_loss
from mlstudio.core.evaluation.splits import Splits, splits_of
from mlstudio.core.learning.loss_axis import loss_axis, loss_points
from mlstudio.core.learning.pipeline import usable_rows
from mlstudio.core.learning.wording import share_tiles, wording
from mlstudio.core.scene import Scene, analysis, view
from mlstudio.core.scene.remedies import remarks
from mlstudio.core.views.panes import split_diagrams
from mlstudio.core.views.panes.confusion import confusion
from mlstudio.core.views.panes.positive import positive_blocks

MAX_DOTS = 2_000
MAX_CELLS = 40
_WITHOUT_OWN = replace(
    testing.METHOD, options={k: v for k, v in testing.METHOD.options.items() if k != "own"}
)
_STEPS = {
    "cv": N_("Fold {number} of {count}"),
    "loo": N_("Point {number:,} of {count:,} is left out"),
    "": N_("Split {number} of {count}"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class SplitHandle(Handle):
    """Marks the shown split on an axis that counts from 1."""

    count: int

    def moved(self, x: float, y: float) -> dict[str, object]:
        return {self.path: min(max(round(x), 1), self.count) - 1}


def controls(scene: Scene) -> list[Block]:
    settings, fold = scene.testing, scene.view["fold"]
    offered = scene.data.title or scene.data.test_set is not None
    menu = testing.METHOD if offered else _WITHOUT_OWN
    shown: list[Block] = [Control("testing.method", menu, settings["method"])]
    if scene.data.test_set is not None and settings["method"] != "own":
        count = len(scene.data.test_set)
        text = ngettext(
            "{count:,} test row is locked away.", "{count:,} test rows are locked away.", count
        )
        shown.append(Text(text, "muted"))
    if settings["method"] in ("none", "own"):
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
    shown.append(Row(tuple(buttons)))
    if settings["method"] == "bootstrap" and count and fold >= 0:
        shown.append(Control("view.watch_draws", view.WATCH_DRAWS, scene.view["watch_draws"]))
        if scene.view["watch_draws"]:
            shown += _draw_controls(scene.view["draws"], len(analysis.sample(scene)))
    return shown


def _draw_controls(made: int, m: int) -> Iterator[Block]:
    about = _("How many of the bootstrap’s m draws have been made.")
    yield Control("view.draws", Integer("draws", N_("Draws t"), m, 0, m, help=about), min(made, m))
    if made < m:
        yield Button(_("Draw one"), {"view.draws": made + 1})
    else:
        yield Button(_("Start again"), {"view.draws": 0})


def _split_name(settings: Settings, at: int, count: int) -> str:
    if settings["method"] == "cv" and settings["repeats"] > 1:
        repeat, fold = divmod(at, settings["folds"])
        return _("Repeat {repeat}, fold {fold}", repeat=repeat + 1, fold=fold + 1)
    return _(_STEPS.get(settings["method"], _STEPS[""]), number=at + 1, count=count)


def _stepper(settings: Settings, at: int, count: int) -> Chart:
    """A slider that is also the picture of the method: a cell for each split, the shown one lit."""

    def cells(firsts: ArrayLike, lasts: ArrayLike, style: Style, opacity: float) -> Boxes:
        starts, ends = xy(np.subtract(firsts, 0.45), 0), xy(np.add(lasts, 0.45), 1)
        return Boxes(starts, ends, opacity, style=style)

    each = np.arange(1, count + 1)
    marks = [
        cells(each, each, "guide", 0.3) if count <= MAX_CELLS else cells(1, count, "guide", 0.3),
        cells(at + 1, at + 1, "accent", 0.9),
        SplitHandle("view.fold", at + 1, 0.5, count=count),
    ]
    across, up = Axis(range=(0.5, count + 0.5), hidden=True), Axis(range=(0, 1), hidden=True)
    return Chart(marks, across, up, _split_name(settings, at, count), aspect=0.1)


def caption(scene: Scene) -> str:
    """Which rows the drawn model was trained on."""
    method = scene.testing["method"]
    if method == "none" or not scene.task.supervised:
        return ""
    try:
        split = analysis.shown_split(scene)
    except Refusal:
        return ""
    rows = len(analysis.sample(scene))
    used = len(analysis.training_sample(scene))
    with suppress(Refusal):
        used = len(usable_rows(analysis.training_sample(scene), scene.spec))
    if method == "own" and (tested := analysis.test_rows(scene)) is not None:
        return _counts(used, len(tested)).capitalize()
    if split is None and used < rows:
        return _("Trained on {count:,} of the {rows:,} rows.", count=used, rows=rows).rstrip(".。")
    if split is None:
        return ngettext("Trained on its {count:,} point", "Trained on all {count:,} points", rows)
    test = len(split.test)
    if method == "bootstrap":
        return ngettext(
            "{count:,} point drawn for training, {test:,} out of bag",
            "{count:,} different points drawn for training, {test:,} out of bag",
            rows - test,
            test=test,
        )
    counts = _counts(used, test)
    splits = splits_of(scene.data, scene.testing)
    if method == "loo" or len(splits) == 1:
        return counts.capitalize()
    name = _split_name(scene.testing, split.repeat * splits.folds + split.fold, len(splits))
    return _("{split}: {counts}", split=name, counts=counts)


def _counts(training: int, test: int) -> str:
    return ngettext(
        "trained on {count:,} point, tested on {test:,}",
        "trained on {count:,} points, tested on {test:,}",
        training,
        test=test,
    )


def details(scene: Scene) -> Versions:
    """The estimate, split by split."""
    if scene.testing["method"] == "none" or not scene.task.supervised:
        yield []
        return
    evaluation = evaluation_of(scene.data, scene.spec, scene.testing)
    true = delivered_loss(scene) if len(evaluation.splits) > 1 else None

    def show() -> list[Block]:
        return list(_estimate_blocks(scene, evaluation, true))

    yield from in_progress(
        evaluation.run(), len(evaluation.splits), lambda: show() if evaluation.parts else []
    )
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


def _estimate_blocks(scene: Scene, evaluation: Evaluation, true: float | None) -> Iterator[Block]:
    found, sample = evaluation.estimate(scene.view["threshold"]), evaluation.sample
    loss = wording(sample.task)
    yield Heading(_("Over all splits") if len(evaluation.splits) > 1 else _("On the test points"))
    yield measure_tiles(found)
    yield from positive_blocks(sample)
    undefined = found.measures.notes  # they only explain a dash in the tiles above
    yield from remarks(scene, [note for note in found.notes if note in undefined], "muted")
    yield from remarks(scene, [note for note in found.notes if note not in undefined])
    if len(evaluation.splits) > 1:
        yield _chart(scene, found, len(evaluation.splits), true)
        with np.errstate(all="ignore"):
            spread = found.losses.std(ddof=1) if len(found.losses) > 1 else None
        tiles = [
            loss.tile("split_mean", _("Mean"), found.loss, _("Over all tested points.")),
            loss.tile("split_spread", _("Standard deviation"), spread),
        ]
        yield Tiles(tuple(tiles))
        if true is not None:
            about = _("The true error of the model that is trained on every point.")
            yield Tiles(
                (loss.tile("delivered_error", _("True error, trained on all"), true, about),)
            )
    elif found.measures.confusion is not None:
        count = len(found.parts[0].rows)
        text = ngettext(
            "With {count:,} test point, one more mistake would add {step}.",
            "With {count:,} test points, one more mistake would add {step}.",
            count,
            step=loss.text(1 / count),
        )
        yield Text(text, "muted")
    yield from _diagram(scene, evaluation, found)
    if scene.testing["method"] == "bootstrap":
        yield from _out_of_bag(found)
    elif scene.testing["method"] in ("cv", "loo") and sample.task.predicts_classes:
        rows, predicted = np.concatenate(found.tests), np.concatenate(found.predictions)
        tested = replace(sample, y=sample.y[rows], ids=sample.ids[rows])  # X is not read
        yield from confusion(_("Confusion matrix: all splits"), sample, tested, predicted, "pooled")


def _diagram(scene: Scene, evaluation: Evaluation, found: Estimate) -> Iterator[Chart]:
    splits, shown = evaluation.splits, min(scene.view["fold"], len(evaluation.splits) - 1)
    assert isinstance(splits, Splits)
    if splits.method == "holdout":
        yield split_diagrams.hold_out(found.sample, splits[max(shown, 0)])
    elif splits.method in ("cv", "loo"):
        yield from split_diagrams.folds(splits, found, shown)


def measure_tiles(found: Estimate) -> Tiles:
    values = found.measures.values
    if found.measures.confusion is None:
        root = Tile("test_rmse", _("RMSE"), found.loss**0.5)
        return Tiles((root, Tile("test_r2", "R²", values["r2"])))
    return share_tiles(values, "precision", "recall", "f1", prefix="test_")


def _chart(scene: Scene, found: Estimate, count: int, true: float | None) -> Chart:
    step = math.ceil(len(found.parts) / MAX_DOTS)
    parts, losses = found.parts[::step], found.losses[::step]
    axis = loss_axis(found.sample, [losses, np.array([found.loss]), np.array([true or 0.0])])
    dots = loss_points([part.number + 1 for part in parts], losses, axis)
    singly = scene.testing["method"] == "loo"
    ids = found.sample.ids[[part.rows[0] for part in parts]] if singly else None
    marks: list[Mark] = [
        Points(dots, ids=ids, size=1.0 if count <= 30 else 0.6, name="errors"),
        Rule(y=found.loss, color=1, label=_("mean"), name="mean"),
    ]
    if true is not None and np.isfinite(true):
        marks.append(Rule(y=true, style="accent", label=_("true error, trained on all")))
    if scene.view["fold"] >= 0:
        marks.append(SplitHandle("view.fold", min(scene.view["fold"] + 1, count), count=count))
    across = Axis(_("Split"), (0.5, count + 0.5), whole=True)
    return Chart(marks, across, axis, _("Error on each split"), key="splits")


def _out_of_bag(found: Estimate) -> Iterator[Block]:
    m = len(found.sample)
    share, expected = float(np.mean([len(rows) for rows in found.tests])) / m, (1 - 1 / m) ** m
    yield Heading(_("Out of bag"))
    about = _("The share of points that were never drawn. They are the test set.")
    seen = Tile("out_of_bag", _("Never drawn"), share, True, about)
    yield Tiles((seen, Tile("out_of_bag_expected", _("In theory"), expected, True)))
    chance = rf"(1 - 1/m)^m = (1 - 1/{m})^{{{m}}}"
    yield Formula((chance, f"= {tex(expected)}", r"\to 1/e \approx 0.368"))
    yield split_diagrams.out_of_bag_limit(m)
    if found.measures.confusion is not None:
        text = _(
            "Each class is drawn on its own, which leaves out slightly fewer in small classes."
        )
        yield Text(text, "muted")
