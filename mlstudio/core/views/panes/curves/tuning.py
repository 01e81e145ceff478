"""Tuning on show: who trains, who validates and who tests, and the value that comes of it."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import (
    Block,
    Button,
    Chart,
    Group,
    Heading,
    Legend,
    Text,
    Tile,
    Tiles,
)
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Mark, Path, Rings
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Settings
from mlstudio.core.base.progress import Versions, in_progress
from mlstudio.core.evaluation.estimates import true_loss
from mlstudio.core.evaluation.sweeps import HeldOutLosses
from mlstudio.core.evaluation.tuning import Tuned, conclude, search_within
from mlstudio.core.learning.loss_axis import loss_axis, loss_points
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.panes.curves import tuning_diagrams
from mlstudio.core.views.panes.curves.parameter import Sweep
from mlstudio.core.views.panes.loss_charts import closing_remarks

VALUES = 19
OUTER_FOLDS, MOST_OUTER_FOLDS = 5, 10


def blocks(scene: Scene, settings: Settings) -> Versions:
    # One point is too small a test set, and the bootstrap's copies would sit on both sides of an
    # inner split, so those methods give way to a hold-out.
    own = scene.testing["method"] in ("holdout", "cv", "own")
    outer = scene.testing if own else scene.testing.but(method="holdout", repeats=1)
    fold = max(0, scene.view["fold"]) if own else 0
    if settings["nested"]:
        if outer["method"] != "cv" or outer["folds"] > MOST_OUTER_FOLDS:
            outer = outer.but(method="cv", folds=OUTER_FOLDS)
        outer, fold = outer.but(repeats=1), max(0, scene.view["fold"]) % outer["folds"]
    inner = outer.but(method=settings["inner"], share=settings["share"], folds=settings["folds"])
    inner = inner.but(repeats=1, seed=outer["seed"] + 1)
    search, test = search_within(scene.data, outer, fold, inner)
    sweep = Sweep.of(scene, settings["parameter"], VALUES, settings["whole"])
    specs, sample, key = sweep.specs(scene.spec), analysis.sample(scene), sweep.parameter.key

    def show(chosen: int | None = None) -> list[Block]:
        losses = search.of(specs)
        axis = loss_axis(sample, [losses])
        points = loss_points(sweep.places, losses, axis)
        marks: list[Mark] = [Path(points, color=1, label=_("validation error"), name="scores")]
        if chosen is not None:
            marks.append(Rings(points[[chosen]], style="accent", label=_("chosen"), name="best"))
        chart = Chart([*marks, sweep.handle(scene.spec)], sweep.axis, axis, key="tuning")
        return [_roles(search, test.ids), chart, *sweep.remarks(scene.spec)]

    yield from in_progress(search.run(specs), len(specs), show)
    tuned = conclude(search, test, scene.spec, key, sweep.values)
    loss = wording(scene.task)
    lucky = _("The lowest of many estimates, so it tends to be too hopeful.")
    honest = _("Measured once, on points that had no say in the choice.")
    tiles = [
        loss.tile("tuned_validation", _("Validation error"), tuned.validation_loss, lucky),
        loss.tile("tuned_test", _("Test error"), tuned.test_loss, honest),
    ]
    if scene.data.origin:
        true = true_loss(scene.data.origin, tuned.trained)
        tiles.append(loss.tile("tuned_true", _("True error"), true))
    value, changes = number(tuned.value), {f"model.{key}": tuned.value}
    story = _(
        "The value {value} did best in validation. The model was then retrained with it on all "
        "{count:,} training and validation points, and tested once.",
        value=value,
        count=len(search.sample),
    )
    (error,) = search.of([scene.spec])  # unknown between the values that were tried
    present = loss.tile("present_validation", _("Validation, present value"), error)
    shown = [
        *show(list(sweep.values).index(tuned.value)),
        Tiles((Tile("tuned_value", _("Chosen value"), tuned.value),)),
        Text(story, "muted"),
        Tiles(tuple(tiles)),
        Tiles((present,)),
        Button(
            _("Use {value}", value=value), changes, _("Set the hyperparameter to the chosen value.")
        ),
        tuning_diagrams.stages(search, test.ids),
        *closing_remarks(scene, tuned.losses, search.refusal(specs)),
    ]
    if settings["nested"]:
        yield from _nested(scene, sweep, outer, inner, fold, shown)
    else:
        yield shown


def _nested(
    scene: Scene, sweep: Sweep, outer: Settings, inner: Settings, fold: int, rest: list[Block]
) -> Versions:
    """Every outer fold has its own search, so the mean of their tests judges the whole method."""
    count, loss, rounds = outer["folds"], wording(scene.task), list[Tuned]()
    searches = [search_within(scene.data, outer, turn, inner) for turn in range(count)]

    def work() -> Iterator[int]:
        for search, test in searches:
            for _done in search.run(sweep.specs(scene.spec)):
                yield len(rounds)
            rounds.append(conclude(search, test, scene.spec, sweep.parameter.key, sweep.values))

    yield from in_progress(work(), count)
    tests = [test.ids for _search, test in searches]
    mean = np.average([each.test_loss for each in rounds], weights=[len(ids) for ids in tests])
    notes = [f"{number(each.value)} → {loss.text(each.test_loss)}" for each in rounds]
    about = _("The mean test error of the outer folds, none of which had a say in its own choice.")
    yield [
        tuning_diagrams.nested(searches[fold][0], tests, fold, notes, loss.text(float(mean))),
        Tiles((loss.tile("nested_error", _("Nested cross-validation"), float(mean), about),)),
        Heading(_("Outer round {number}", number=fold + 1)),
        *rest,
    ]


def _roles(search: HeldOutLosses, tested: Ints) -> Legend:
    ids, first, folds = search.sample.ids, search.splits[0], len(search.splits)
    turn = _("fold 1 of {count}", count=folds) if folds > 1 else ""
    return Legend(
        (
            Group("tuning_train", _("Training"), ids[first.train], turn),
            Group("tuning_validation", _("Validation"), ids[first.test], turn),
            Group("tuning_test", _("Test"), tested, hollow=True),
        )
    )
