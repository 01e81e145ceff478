"""One frame: everything that the window shows of a fit, worked out away from the window."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from mlstudio.core.base.arrays import Box, Ints
from mlstudio.core.base.blocks import Block, Group, Tile
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import (
    Labels,
    Line,
    Mark,
    PointHandle,
    Points,
    Rings,
)
from mlstudio.core.base.notes import Note, Refusal
from mlstudio.core.base.parameters import Switch
from mlstudio.core.evaluation.outcome import Result, outcome_of
from mlstudio.core.learning import shading
from mlstudio.core.learning.case import CASE
from mlstudio.core.learning.display import Turn, groups_of
from mlstudio.core.learning.layout import Layout
from mlstudio.core.learning.linear.show import bands
from mlstudio.core.learning.pipeline import Trained
from mlstudio.core.learning.plane import Plane
from mlstudio.core.scene import Scene, analysis, player, remedies
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.canvas import draws, fresh_points, overlays, test_points
from mlstudio.core.views.panes import fitted, testing

COARSE = (96, 72)
_MOST_COUNTED = 80  # rows that the bootstrap drew again, and that are labelled ×2, ×3, …


@dataclass(frozen=True)
class Playback:
    title: str
    index: int = -1  # among the kept steps; −1 is the answer
    count: int = 0  # of kept steps, once they are known
    number: int = 0  # among all the steps that were made
    last: int = 0
    sentence: str = ""
    formula: tuple[str, ...] = ()


@dataclass(eq=False)
class Frame:
    marks: list[Mark] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)  # on what the picture shows
    refusal: Note | None = None
    result: Result | None = None
    training: Tile | None = None
    headline: tuple[Tile, ...] = ()  # the model's own
    blocks: list[Block] = field(default_factory=list)
    layers: list[Switch] = field(default_factory=list)  # the model's own
    playback: Playback | None = None
    challenge: str = ""
    turn: Turn | None = None
    held_out: Ints | None = None  # ids of the rows to draw hollow
    to_stack: Points | None = None  # a test set's, where they are counted with the table's
    colors: tuple[Ints, Ints] | None = None  # ids, and each one's cluster or side; others are grey
    one_learner: bool = False  # it shows one part of a multi-class scheme
    drawing: bool = False  # the bootstrap's draws are watched, and the pane shows only them
    exact: bool = True  # a finer grid would draw the same
    preview: int = 0  # it shows only so many of an ensemble's members: see `previews.py`

    @property
    def messages(self) -> list[Note]:
        """Why there is no fit, or else the notes on it."""
        return [self.refusal] if self.refusal else self.notes


def plane_of(scene: Scene, trained: Trained, box: Box, shape: tuple[int, int] = COARSE) -> Plane:
    case = None
    if CASE in scene.spec.model.view_parameters:
        from mlstudio.core.views.panes.chosen_case import case_of  # kept out of the start

        case = case_of(scene)
    return Plane(layout_of(scene), trained.features, scene.view, box, shape, case)


def frame_of(scene: Scene, box: Box, shape: tuple[int, int] = COARSE) -> Frame:
    frame = Frame()
    with np.errstate(all="ignore"):  # far from the data scores may overflow, and are not drawn
        try:
            drawing = draws.watched(scene)
            _add_split(frame, scene, drawing)
            if scene.view["model"] and (drawing is None or drawing.finished):
                _add_fit(frame, scene, box, shape)  # a bootstrap has no model until its last draw
            elif scene.view["own"]:  # with the answer hidden, a student can still try to find it
                _add_attempt(frame, scene, box)
            if drawing:
                frame.blocks, frame.drawing = list(draws.blocks(drawing)), True
        except Refusal as refusal:
            evidence = refusal.evidence(layout_of(scene)) if refusal.evidence else ()
            note = remedies.offered(scene, refusal.note)
            frame = Frame(list(evidence), refusal=note, held_out=frame.held_out)
        frame.captions += _layout_captions(layout_of(scene))
        if scene.view["truth"]:
            frame.marks += overlays.best_answer(scene, box, shape)
            frame.exact = False
    return frame


def points_of(scene: Scene, frame: Frame | None = None) -> Points:
    """The rows themselves. They are drawn at once, with whichever frame is the latest."""
    data = scene.data
    classes = data.classes() if scene.view["labels"] else np.full(len(data), -1)
    hollow = None
    if frame and frame.colors is not None:
        ids, colors = frame.colors
        classes = np.full(len(data), -1)
        classes[data.rows(ids)] = colors[np.isin(ids, data.ids)]
    if frame and frame.held_out is not None:
        hollow = np.zeros(len(data), dtype=bool)
        hollow[data.rows(frame.held_out)] = True
    return Points(layout_of(scene).points, classes, data.ids, hollow, name="points")


def _layout_captions(layout: Layout) -> Iterator[str]:
    if layout.standardized:
        yield _("Principal components of the standardised features")
    if layout.undrawn and layout.columns:
        gappy = [c.name for c in dict.fromkeys(layout.columns) if np.isnan(c.values).any()]
        yield _(
            "{count:,} of {rows:,} rows not drawn: {names} is missing",
            count=layout.undrawn,
            rows=len(layout.points),
            names=gappy[0] if len(gappy) == 1 else _("{x} or {y}", x=gappy[0], y=gappy[1]),
        )


def _add_split(frame: Frame, scene: Scene, drawing: draws.Draws | None) -> None:
    if drawing:
        frame.captions.append(draws.caption(drawing))
    elif scene.task == scene.data.task and (caption := testing.caption(scene)):
        frame.captions.append(caption)
    if (split := analysis.shown_split(scene)) is None:
        return
    ids = analysis.sample(scene).ids
    frame.held_out = ids[split.test]
    copies: Ints = np.bincount(split.train, minlength=len(ids))
    if drawing:
        copies, latest = drawing.copies, ids[drawing.so_far[-1:]]
        frame.held_out = ids[copies == 0]
        if not drawing.finished:
            frame.marks.append(Rings(layout_of(scene).locate(latest), style="accent"))
    repeated = np.flatnonzero(copies > 1)
    if 0 < len(repeated) <= _MOST_COUNTED:
        texts = [f"×{count}" for count in copies[repeated]]
        frame.marks.append(Labels(layout_of(scene).locate(ids[repeated]), texts, (1, 1)))


def _add_fit(frame: Frame, scene: Scene, box: Box, shape: tuple[int, int]) -> None:
    trained = player.shown_model(scene)
    displays = analysis.displays(scene, trained)
    plane, fit, view = plane_of(scene, trained, box, shape), trained.fit, scene.view
    outcome = outcome_of(trained, view["threshold"], len(scene.data) - len(analysis.sample(scene)))
    groups, tested = tuple(groups_of(displays)), fitted.tested_by(scene, trained)
    frame.result, frame.training = outcome.report(), fitted.training_tile(outcome)
    frame.headline = tuple(displays[0].headline(view["threshold"]))
    frame.turn = displays[0].turn(plane)
    frame.notes += [remedies.offered(scene, note) for note in outcome.notes]
    if view["workings"]:  # first, so that they lie under the boundary
        _add_hollow(frame, groups)
        frame.marks += [mark for display in displays for mark in display.marks(plane)]
        frame.layers += [layer for display in displays for layer in display.layers()]
        frame.captions += [text for display in displays for text in display.captions(plane)]
        frame.marks += overlays.residuals(
            scene, outcome, tested, plane, displays[0].draws_residuals
        )
    if trained.scores_anywhere:
        straight = fit.straight and plane.affine and shape == COARSE
        frame.exact = scene.task.predicts_numbers or straight
        band_marks, band_captions = bands(trained, plane)
        frame.marks += [*band_marks, *shading.picture(trained, plane)]
        frame.captions += band_captions
    frame.marks += overlays.rings(scene, outcome, groups, tested, plane)
    if apart := tested and test_points.of_test_set(scene, tested.rows):
        if plane.layout.crowded:
            frame.to_stack = apart
        else:
            frame.marks.append(apart)
    if scene.task.finds_clusters:
        frame.colors = (trained.sample.ids, outcome.predicted)
    if (hidden := plane.layout.held) and trained.scores_anywhere:
        names = _(", ").join([*hidden[:3], "…"] if len(hidden) > 3 else hidden)
        frame.captions.append(_("A slice, with typical values for: {names}", names=names))
    if fitted.watches_one_learner(scene, trained) and frame.training:
        frame.one_learner = True
        frame.colors = (trained.sample.ids, trained.sample.y) if view["labels"] else None
        frame.training = replace(frame.training, label=_("This learner’s training error"))
    if fresh_points.wanted(scene) and not fitted.watches_one_learner(scene, trained):
        fresh = fresh_points.tested(scene, trained)
        frame.marks += fresh_points.marks(scene, fresh)
        frame.captions.append(fresh_points.caption(fresh))
        frame.blocks.append(fresh_points.tiles(scene, fresh))
    _add_player(frame, scene, plane)
    _add_attempt(frame, scene, box)
    frame.blocks += fitted.fit_blocks(scene, outcome, displays, groups, tested)


def _add_player(frame: Frame, scene: Scene, plane: Plane) -> None:
    if not (title := analysis.displays(scene, analysis.trained(scene))[0].player_title):
        return
    frame.playback = Playback(_(title))
    if step := player.shown_step(scene):
        run = player.run_of(scene)
        index, formula = min(scene.view["step"], len(run) - 1), tuple(step.formula())
        frame.playback = Playback(
            _(title), index, len(run), step.number, run[-1].number, step.sentence(), formula
        )
        frame.marks += step.marks(plane)
        frame.blocks += step.blocks(run, plane)


def _add_attempt(frame: Frame, scene: Scene, box: Box) -> None:
    trained, ends = analysis.trained(scene), scene.view["own"]
    display = analysis.displays(scene, trained)[0]
    frame.challenge = display.challenge()
    if frame.challenge and len(ends) == 4:
        blocks, marks = display.attempt(np.reshape(ends, (2, 2)), plane_of(scene, trained, box))
        frame.blocks += blocks
        frame.marks += marks
        if not scene.view["model"]:
            _add_hollow(frame, groups_of([display]))


def _add_hollow(frame: Frame, groups: Iterable[Group]) -> None:
    for ids in (group.ids for group in groups if group.hollow):
        frame.held_out = ids if frame.held_out is None else np.append(frame.held_out, ids)


def own_line(scene: Scene) -> Iterator[Mark]:
    """The student's line with its two handles. Like the points, it never waits for a fit."""
    ends = scene.view["own"]
    if len(ends) == 4:
        yield Line(ends[:2], ends[2:], style="own")
        for index in (0, 1):
            x, y = ends[2 * index : 2 * index + 2]
            yield PointHandle("view.own", x, y, values=ends, index=index, style="own")
