"""The part of the Results tab that follows the frame: errors on unseen points, and slow charts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.blocks import Block, Heading, Progress, Stale, Text, Tile, Tiles
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.numerals import number, percent
from mlstudio.core.data.generators import truth_of
from mlstudio.core.evaluation.estimates import estimate, true_loss
from mlstudio.core.scene import Scene, analysis, remedies
from mlstudio.core.scene.layout import box_of
from mlstudio.core.scene.player import shown_model
from mlstudio.core.views.canvas.frame import Frame, plane_of
from mlstudio.core.views.panes import testing
from mlstudio.core.views.panes.loss_charts import cross_validated
from mlstudio.core.views.panes.results import watches_one_learner


@dataclass(frozen=True, eq=False)
class SlowResults:
    """What is known so far. None stands for a part that is still to come."""

    true: Tile | None = None
    held_out: Tile | None = None
    remarks: tuple[Block, ...] | None = None
    details: tuple[Block, ...] | None = None
    testing: tuple[Block, ...] | None = None
    sweep: tuple[Block, ...] | None = None


def slow_results(scene: Scene) -> Iterator[SlowResults]:
    from mlstudio.core.views.panes.curves import sweep_blocks

    try:
        trained = shown_model(scene)
    except Refusal:
        return
    known, threshold = SlowResults(), scene.view["threshold"]
    supervised = scene.task.supervised
    if watches_one_learner(scene, trained):
        known = replace(known, true=_true_tile(scene))
    elif supervised and scene.data.origin:
        loss = true_loss(scene.data.origin, trained, threshold)
        known = replace(known, true=replace(_true_tile(scene), value=loss))
    with np.errstate(all="ignore"):
        plane, displays = plane_of(scene, trained, box_of(scene)), analysis.displays(scene, trained)
        details = tuple(block for display in displays for block in display.details(plane))
    yield (known := replace(known, details=details))
    if not supervised:
        yield replace(known, remarks=(), testing=(), sweep=())
        return
    blocks: list[Block] = []
    if scene.testing["method"] != "none":
        for blocks in testing.details(scene):
            yield (known := replace(known, testing=tuple(blocks)))
    remarks = tuple(_lowest(scene))
    try:
        found = estimate(scene.data, scene.spec, scene.testing, threshold)
        value = found.loss
    except Refusal as refusal:
        value, remarks = None, (*remarks, *remedies.remarks(scene, [refusal.note], "muted"))
    held_out = replace(_held_out_tile(scene), value=value)
    yield (known := replace(known, held_out=held_out, remarks=remarks, testing=tuple(blocks)))
    blocks = []
    for blocks in sweep_blocks(scene):
        if not any(isinstance(block, Progress) for block in blocks):
            break
    yield replace(known, sweep=tuple(blocks))


def results_blocks(scene: Scene, frame: Frame, fresh: SlowResults, old: SlowResults) -> list[Block]:
    """The whole tab. Where `fresh` lacks a part, the `old` one holds its place, dimmed."""
    if frame.result is None:
        model = scene.spec.model
        return (
            [Heading(_(model.title)), Text(_(model.summary), "muted")]
            if frame.refusal
            else frame.blocks
        )

    def tile(new: Tile | None, earlier: Tile | None, blank: Tile) -> Tile:
        return new or replace(blank, value=earlier.value if earlier else None, stale=True)

    def part(name: str) -> tuple[Block, ...]:
        if (blocks := getattr(fresh, name)) is not None:
            return blocks
        return tuple(map(Stale, getattr(old, name) or ()))

    head: list[Block] = []
    if frame.training:
        tiles = [frame.training]
        if scene.view["step"] < 0:  # the estimate is of the finished fit, and not of a step
            tiles.append(tile(fresh.held_out, old.held_out, _held_out_tile(scene)))
        if scene.data.origin:
            tiles.append(tile(fresh.true, old.true, _true_tile(scene)))
        head = [Tiles(tuple(tiles)), *part("remarks")]
    return [*head, *frame.blocks, *part("details"), *part("testing"), *part("sweep")]


def _lowest(scene: Scene) -> Iterator[Block]:
    if scene.data.origin:
        lowest = truth_of(scene.data.origin).lowest_error()
        text = percent(lowest) if scene.task.predicts_classes else number(lowest)
        yield Text(_("Lowest possible true error: {value}", value=text), "muted")
        if scene.data.edited:
            yield Text(_("True errors refer to the distribution before your edits."), "muted")


def _held_out_tile(scene: Scene) -> Tile:
    classes = scene.task.predicts_classes
    if scene.testing["method"] == "loo":
        label = _("LOO error") if classes else _("LOO MSE")
        about = _("Leave-one-out: each point is tested by a model trained on all the others.")
    elif not cross_validated(scene):
        label = _("Test error") if classes else _("Test MSE")
        about = _("Measured on points that the model never saw.")
    else:
        label = _("CV error") if classes else _("CV MSE")
        about = _("Cross-validated: each point is tested by a model that was trained without it.")
    return Tile("test_error", label, None, classes, about)


def _true_tile(scene: Scene) -> Tile:
    classes = scene.task.predicts_classes
    about = _("The error on endless fresh points from the distribution that made the data.")
    return Tile("true_error", _("True error") if classes else _("True MSE"), None, classes, about)
