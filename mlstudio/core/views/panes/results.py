"""The Results tab. Part of it comes with the frame (`fitted.py`), and two jobs bring the rest."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, chain

import numpy as np

from mlstudio.core.base.blocks import (
    Block,
    Chart,
    Heading,
    Legend,
    Stale,
    Text,
    Tile,
    Tiles,
    flattened,
)
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.progress import Versions
from mlstudio.core.data.generators import truth_of
from mlstudio.core.evaluation.estimates import evaluation_of, true_loss
from mlstudio.core.learning.display import Unseen
from mlstudio.core.learning.wording import wording
from mlstudio.core.scene import Scene, analysis, remedies
from mlstudio.core.scene.layout import box_of
from mlstudio.core.scene.player import shown_model
from mlstudio.core.views.canvas import fresh_points
from mlstudio.core.views.canvas.frame import Frame, frame_of, plane_of
from mlstudio.core.views.panes import testing
from mlstudio.core.views.panes.fitted import watches_one_learner
from mlstudio.core.views.panes.loss_charts import cross_validated
from mlstudio.core.views.registry import Pane

_ESTIMATED = ("tile.test_error", "tile.baseline", "chart.sweep")  # with no way of testing chosen


@dataclass(frozen=True, eq=False)
class SlowResults:
    """What is known so far. None stands for a part that is still to come."""

    true: Tile | None = None
    held_out: Tile | None = None
    baseline: Tile | None = None
    remarks: tuple[Block, ...] | None = None
    details: tuple[Block, ...] | None = None
    testing: tuple[Block, ...] | None = None
    sweep: tuple[Block, ...] | None = None

    @classmethod
    def failed(cls, reason: str) -> "SlowResults":
        return cls(remarks=(Text(reason, "muted"),), details=(), testing=(), sweep=())

    def updated(self, newer: "SlowResults | None") -> "SlowResults":
        parts = vars(newer or SlowResults())
        return replace(self, **{name: part for name, part in parts.items() if part is not None})


def details(scene: Scene) -> Iterator[SlowResults]:
    """What depends on how the model is looked at: its own figures, and its true error."""
    try:
        trained = shown_model(scene)
    except Refusal:
        return
    loss, unseen, origin = None, Unseen(), scene.data.origin
    if scene.task.supervised and not watches_one_learner(scene, trained):
        unseen = Unseen(analysis.test_rows(scene), truth_of(origin) if origin else None)
        loss = _true_loss(origin, trained, scene.view["threshold"]) if origin else None
    with np.errstate(all="ignore"):
        plane, displays = plane_of(scene, trained, box_of(scene)), analysis.displays(scene, trained)
        displays[0].unseen = unseen
        blocks = tuple(block for display in displays for block in display.details(plane))
        if loss is not None and fresh_points.wanted(scene):
            blocks += tuple(fresh_points.settling(scene, fresh_points.tested(scene, trained), loss))
    yield SlowResults(true=_true_tile(scene, loss), details=blocks)


def estimates(scene: Scene) -> Iterator[SlowResults]:
    """What takes many fits. It reads only `what_is_tested`."""
    # These two are kept out of the start.
    from mlstudio.core.evaluation.baseline import baseline_loss, beats
    from mlstudio.core.views.panes.curves.parameter import sweep_blocks

    try:
        analysis.trained(scene)
    except Refusal:
        return
    if not scene.task.supervised:
        yield SlowResults(remarks=(), testing=(), sweep=())
        return
    known, remarks, baseline = SlowResults(), tuple(_lowest(scene)), None
    try:
        for blocks in testing.details(scene):
            known = SlowResults(testing=tuple(blocks))
            yield known
        evaluation = evaluation_of(scene.data, scene.spec, scene.testing)
        found = evaluation.finish(scene.view["threshold"])
        loss = found.loss
        if scene.data.title:
            baseline = baseline_loss(evaluation)
            if not (found.failure or beats(loss, baseline)):
                text = _("The model does no better than {guessing}.", guessing=guessing(scene))
                remarks += (Text(text, "bad"),)
    except Refusal as refusal:
        loss, known = None, SlowResults(testing=())
        unasked = scene.testing["method"] == "none"
        remarks += tuple(remedies.remarks(scene, [refusal.note], "muted" if unasked else "note"))
    known = replace(known, held_out=_held_out_tile(scene, loss), remarks=remarks)
    if scene.data.title:
        known = replace(known, baseline=_baseline_tile(scene, baseline))
    yield known
    yield replace(known, sweep=tuple(sweep_blocks(scene)))


def shows_estimates(scene: Scene, names: Collection[str] | None) -> bool:
    """Whether the tab may hold anything from `estimates`, once it is cut down to these `names`."""
    if not names or scene.testing["method"] != "none":
        return True
    # The sweep stands under whichever heading is last.
    return any(name in _ESTIMATED or name.startswith("heading.") for name in names)


def slow_results(scene: Scene) -> Iterator[SlowResults]:
    """Both jobs in turn."""
    return accumulate(chain(details(scene), estimates(scene)), SlowResults.updated)


def blocks(scene: Scene) -> Versions:
    """The whole tab, for whoever has no frame at hand."""
    frame, nothing = frame_of(scene, box_of(scene), (8, 8)), SlowResults()
    notes = [Text(note.text, "note") for note in frame.messages]
    for known in chain([nothing], slow_results(scene)):
        yield [*notes, *results_blocks(scene, frame, known, nothing)]


def results_blocks(scene: Scene, frame: Frame, fresh: SlowResults, old: SlowResults) -> list[Block]:
    """The whole tab. Where `fresh` lacks a part, the `old` one holds its place, dimmed."""
    if frame.refusal:
        return [Heading(_(scene.spec.model.title)), Text(_(scene.spec.model.summary), "muted")]
    if frame.result is None or frame.drawing:
        return frame.blocks

    def tile(new: Tile | None, earlier: Tile | None, make: Callable[..., Tile]) -> Tile:
        return new or replace(make(scene, earlier.value if earlier else None), stale=True)

    def part(name: str) -> tuple[Block, ...]:
        if (blocks := getattr(fresh, name)) is not None:
            return blocks
        return tuple(map(Stale, getattr(old, name) or ()))

    head: list[Block] = []
    if frame.training and frame.one_learner:
        head = [Tiles((frame.training, *frame.headline))]
    elif frame.training:
        tiles = [frame.training]
        if scene.view["step"] < 0:  # the estimate is of the finished fit, and not of a step
            tiles.append(tile(fresh.held_out, old.held_out, _held_out_tile))
            if scene.data.title and scene.task.supervised:
                tiles.append(tile(fresh.baseline, old.baseline, _baseline_tile))
        if scene.data.origin:
            tiles.append(tile(fresh.true, old.true, _true_tile))
        head = [Tiles((*tiles, *frame.headline)), *part("remarks")]
    at = _place_of_details(scene, frame, part("details"))
    above, below = frame.blocks[:at], frame.blocks[at:]
    return [*head, *above, *part("details"), *below, *part("testing"), *part("sweep")]


def _place_of_details(scene: Scene, frame: Frame, details: Iterable[Block]) -> int:
    """How many of the frame's blocks come before them."""
    if holds_main_chart(details):  # the model's own figure goes where it is seen whole
        return 0
    blocks = (block.block if isinstance(block, Stale) else block for block in frame.blocks)
    legends = [n for n, block in enumerate(blocks) if isinstance(block, Legend)]
    if scene.spec.model.members and legends:  # its growth matters more than the points' roles
        return legends[-1] - 1
    return len(frame.blocks)


def holds_main_chart(blocks: Iterable[Block]) -> bool:
    return any(isinstance(block, Chart) and block.main for block in flattened(blocks))


def _lowest(scene: Scene) -> Iterator[Block]:
    if scene.data.origin:
        loss = wording(scene.task)
        name, value = _(loss.lowest), loss.text(truth_of(scene.data.origin).lowest_error())
        yield Text(_("Lowest possible ({name}): {value}", name=name, value=value), "muted")
        if scene.data.edited:
            yield Text(_("True errors refer to the distribution before your edits."), "muted")


def _held_out_tile(scene: Scene, value: float | None) -> Tile:
    loss, method = wording(scene.task), scene.testing["method"]
    if method == "loo":
        about = _("Leave-one-out: each point is tested by a model trained on all the others.")
    elif method == "bootstrap":
        about = _("The out-of-bag estimate: measured on the points that were never drawn.")
    elif cross_validated(scene) and method != "own":
        about = _("Cross-validated: each point is tested by a model that was trained without it.")
    else:
        about = _("Measured on points that the model never saw.")
    return loss.tile("test_error", _(loss.held_out(method)), value, about)


def guessing(scene: Scene) -> str:
    """What the baseline does, as part of a sentence."""
    if scene.data.task.predicts_classes:
        return _("always guessing the commonest class")
    return _("always guessing the mean")


def _baseline_tile(scene: Scene, value: float | None) -> Tile:
    about = _(
        "The error of {guessing}. The guess comes from the training rows, and is tested on the "
        "same rows as the model.",
        guessing=guessing(scene),
    )
    return wording(scene.task).tile("baseline", _("Baseline"), value, about)


def _true_tile(scene: Scene, value: float | None) -> Tile:
    loss = wording(scene.task)
    about = _("The error on endless fresh points from the distribution that made the data.")
    return Tile("true_error", _(loss.true), value, loss.share, about)


_true_loss = table_cache(maxsize=2)(true_loss)  # a click in a figure leaves the model as it is

PANE = Pane(blocks)
