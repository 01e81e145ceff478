"""The canvas's tools, and the gesture that a press starts with each."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.data import edits
from mlstudio.core.data.generators import MAX_POINTS
from mlstudio.core.scene.changes import with_edit
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.scene.snapping import derived_axes, moved, snapped
from mlstudio.ui.figure.gestures import Gesture
from mlstudio.ui.paint.pixels import PixelMap, inside
from mlstudio.ui.session import NO_ROWS, Session
from mlstudio.ui.theme import px

# name: label, key, help
TOOLS = {
    "place": (
        N_("Place"),
        "P",
        N_("Click to place a point. Drag one to move it. Right-click one to erase it."),
    ),
    "spray": (N_("Spray"), "S", N_("Hold and move to scatter points.")),
    "select": (
        N_("Select"),
        "V",
        N_("Drag a box round points. Then move them, delete them or pick their class."),
    ),
    "relabel": (N_("Relabel"), "R", N_("Brush points into the chosen class.")),
    "erase": (N_("Erase"), "E", N_("Brush points away.")),
    "pan": (
        N_("Pan"),
        "H",
        N_("Drag the view; the right button does this with any tool. The wheel zooms."),
    ),
}
BRUSHES = {"spray": 34, "relabel": 18, "erase": 18}  # radii


def begin(
    session: Session, view: PixelMap, at: QPointF, row_id: int | None, extend: bool
) -> Gesture | None:
    """What a press on that row, or on none, starts. None pans. `extend` adds to the selection."""
    if session.tool == "select" and (row_id is None or not editable(session)):
        return SelectBox(session, view, at, session.selection if extend else NO_ROWS)
    if session.tool == "pan" or (session.tool in ("place", "spray") and not editable(session)):
        return None
    if row_id is None and not view.rect.contains(at):  # among the ticks
        return None
    adds = session.tool == "spray" or (session.tool == "place" and row_id is None)
    if adds and (axes := derived_axes(session.scene)):
        text = _(
            "“{name}” is computed from a formula, so points cannot be placed on this view. Put "
            "other columns on the axes, or add a row in the Table tab.",
            name=axes[0],
        )
        session.said.emit(text)
        return None
    if session.tool in BRUSHES:
        brush = (Spray if session.tool == "spray" else Brush)(session, view, at)
        brush.move(at)
        return brush
    drag = DragRows(session, view, at)
    if row_id is None:
        drag.take(add_points(session, view.data(at)[None], drag))
    elif row_id in session.selection:
        drag.take(session.selection)
    else:
        ids = np.union1d(session.selection if extend else NO_ROWS, [row_id])
        session.point(selection=ids if session.tool == "select" else NO_ROWS)
        drag.take(ids)
    return drag


def editable(session: Session) -> bool:
    """A place in a projection stands for no one row, so there points cannot be placed or moved."""
    return bool(layout_of(session.scene).columns)


def add_points(session: Session, places: Floats, gesture: object) -> Ints:
    scene = session.scene
    if len(scene.data) + len(places) > 2 * MAX_POINTS:
        session.said.emit(_("The canvas is full: no more points can be added."))
        return NO_ROWS
    label = {scene.data.target: session.brush} if scene.data.target and scene.data.labels else {}
    data = edits.add_rows(scene.data, {**label, **layout_of(scene).cells(places)})
    session.point(selection=NO_ROWS)
    session.go(with_edit(scene, data), gesture)
    return data.ids[-len(places) :]


def erase(session: Session, ids: Ints, gesture: object = None) -> None:
    session.go(with_edit(session.scene, edits.erase_rows(session.scene.data, ids)), gesture)


def relabel(session: Session, ids: Ints, gesture: object = None) -> None:
    data = session.scene.data
    if not (
        data.target and data.labels and (data.classes()[data.rows(ids)] != session.brush).any()
    ):
        return
    if data.column(data.target).formula:
        text = _(
            "“{name}” is computed from a formula, so a point’s class follows from its values.",
            name=data.target,
        )
        session.said.emit(text)
    else:
        changed = edits.set_cells(data, ids, {data.target: session.brush})
        session.go(with_edit(session.scene, changed), gesture)


class DragRows(Gesture):
    def take(self, ids: Ints) -> None:
        self.ids, self.places = ids, layout_of(self.session.scene).locate(ids)
        self.row_id = int(ids[0]) if len(ids) == 1 else None
        self._moved = False
        self.session.choose_case(ids, self)

    def move(self, at: QPointF) -> None:
        scene = self.session.scene
        if not self._moved and (at - self.start).manhattanLength() > 2:  # a click is rarely still
            self._moved = True
            if axes := derived_axes(scene):
                text = _(
                    "“{name}” is computed from a formula, so points cannot move along its axis.",
                    name=axes[0],
                )
                self.session.said.emit(text)
        if not self._moved or not len(self.ids) or len(scene.data.rows(self.ids)) != len(self.ids):
            return
        places = self.places + self.view.data(at) - self.view.data(self.start)
        if self.row_id is not None and scene.view["snap"]:
            reach = (self.view.data(at + QPointF(px(6), 0)) - self.view.data(at))[0]
            data = snapped(scene, self.row_id, places[0], reach).data
        else:
            data = moved(scene, self.ids, places).data
        self.session.go(with_edit(scene, data), self)


class Spray(Gesture):
    def __init__(self, session: Session, view: PixelMap, start: QPointF) -> None:
        super().__init__(session, view, start)
        self._random = np.random.default_rng(len(self.session.scene.data.strata))
        self._last: QPointF | None = None

    def move(self, at: QPointF) -> None:
        if self._last is None or (at - self._last).manhattanLength() > px(14):
            self.hold(at)

    def hold(self, at: QPointF) -> None:
        self._last = at
        offsets = self._random.normal(0, px(BRUSHES["spray"]) / 2, (2, 2))
        add_points(
            self.session, np.array([self.view.data(at + QPointF(*o)) for o in offsets]), self
        )


class Brush(Gesture):
    def move(self, at: QPointF) -> None:
        """It covers the whole way from where it last was, so a quick stroke misses nothing."""
        start, stroke = np.array(self.start.toTuple()), np.array((at - self.start).toTuple())
        offsets = self.view.pixels(layout_of(self.session.scene).points) - start
        along = np.clip(offsets @ stroke / max(stroke @ stroke, 1), 0, 1)
        tool, self.start = self.session.tool, at
        touched = np.hypot(*(offsets - along[:, None] * stroke).T) <= px(BRUSHES.get(tool, 0))
        apply = erase if tool == "erase" else relabel
        apply(self.session, self.session.scene.data.ids[touched], self)


class SelectBox(Gesture):
    def __init__(self, session: Session, view: PixelMap, start: QPointF, kept: Ints) -> None:
        super().__init__(session, view, start)
        self.kept = kept
        self.move(start)

    def move(self, at: QPointF) -> None:
        self.box, scene = QRectF(self.start, at).normalized(), self.session.scene
        ids = scene.data.ids[inside(self.box, self.view.pixels(layout_of(scene).points))]
        self.session.point(selection=np.union1d(self.kept, ids) if len(self.kept) else ids)
