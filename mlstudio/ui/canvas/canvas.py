"""The canvas: it draws the scene's points at once, and the fit as soon as its loader has one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Changes
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle, Mark, Rings
from mlstudio.core.base.notes import Note
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.canvas.frame import own_line
from mlstudio.ui import theme
from mlstudio.ui.canvas import keyboard, overlay, tools
from mlstudio.ui.canvas.layers import Layers
from mlstudio.ui.canvas.loader import FrameLoader
from mlstudio.ui.canvas.remedies import RemedyButtons
from mlstudio.ui.paint import symbols
from mlstudio.ui.paint.canvas import paint_canvas, viewport_of
from mlstudio.ui.paint.painter import MarkPainter, Sizes, handle_pixel
from mlstudio.ui.paint.text import width_of
from mlstudio.ui.session import NO_ROWS, Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import countdown

_FINE = 2.5  # pixels between the samples of a field at rest
_QUICK, _WAIT = 0.06, 22  # seconds for a fit; milliseconds to wait for one
_MOST_NOTES = 2
_CURSORS = {"pan": Qt.CursorShape.OpenHandCursor, "select": Qt.CursorShape.ArrowCursor}


class Canvas(QWidget):
    def __init__(self, session: Session, index: int, layers: Layers) -> None:
        """Canvas 0 shows the active model, and in Compare each shows model number `index`."""
        super().__init__()
        self.session, self.index, self.layers = session, index, layers
        self.loader = FrameLoader(session, index, self)
        self.scene = session.scene
        self.view = viewport_of(self.scene, QRectF(self.rect()))
        self.gesture: tools.Gesture | None = None
        self.pointer: QPointF | None = None
        self._show_notes = False
        self.remedies = RemedyButtons(self, self._remedy)
        self.painted: object = None  # the frame that is on the screen
        self._keyed, self._sizes = False, Sizes(symbols.RADIUS)
        self._picture, self._pictured = QPixmap(), tuple[Any, ...]()
        self._pixels: Floats | None = None
        self._soon = countdown(self, 0, self.update)
        self._holding = QTimer(self, interval=70)
        self._holding.timeout.connect(self._hold)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(_("Canvas"))
        self.setMinimumSize(px(120), px(100))
        self.loader.framed.connect(self._refresh)
        self.loader.updated.connect(self._refresh)
        layers.updated.connect(self.update)
        session.pointed.connect(self.update)

    @property
    def show_notes(self) -> bool:
        """Whether the notes are written here, as they are when the pane beside it is folded."""
        return self._show_notes

    @show_notes.setter
    def show_notes(self, shown: bool) -> None:
        self._show_notes = shown
        self._refresh()

    def show_scene(self, scene: Scene) -> None:
        self.scene, self._pixels = scene, None
        self.view = viewport_of(scene, QRectF(self.rect()))
        step = max(_FINE, self.width() / 360)
        fine = (max(8, int(self.width() / step)), max(8, int(self.height() / step)))
        if self.index == 0:
            self.layers.want(scene, self.view.box, fine)
        if not self.loader.want(scene, self.view.box, fine):
            self.update()
        else:
            self._update_soon()

    def pixels(self) -> Floats:
        """Where each row is drawn."""
        if self._pixels is None:
            self._pixels = self.view.pixels(layout_of(self.scene).points)
        return self._pixels

    def row_at(self, at: QPointF) -> int | None:
        pixels, reach = self.pixels(), max(px(4), 1.8 * self._sizes.radius)
        widest = self._sizes.stack_radii.max(initial=reach)
        near = np.flatnonzero(np.abs(pixels[:, 0] - at.x()) <= widest)
        distances = np.hypot(*(pixels[near] - at.toTuple()).T)
        hit = distances <= np.maximum(reach, self._sizes.at(pixels[near]))
        if not hit.any():
            return None
        return int(self.scene.data.ids[near[hit][distances[hit].argmin()]])

    def handles(self) -> list[Handle]:
        marks = (*own_line(self.scene), *self.loader.frame.marks)
        return [mark for mark in marks if isinstance(mark, Handle)]

    def handle_at(self, at: QPointF) -> Handle | None:
        near = (
            h
            for h in self.handles()
            if (handle_pixel(h, self.view) - at).manhattanLength() < px(14)
        )
        return next(near, None)

    def zoom(self, at: QPointF, factor: float) -> None:
        centre = np.repeat(self.view.data(at), 2)
        box = centre + (self.view.box - centre) * factor
        spans = box[1::2] - box[::2]
        if (spans > 1e-11 * np.abs(centre[::2]) + 1e-110).all() and (spans < 1e110).all():
            self.session.change({"view.box": box})

    def point_at(self, at: QPointF | None, keyed: bool = False) -> None:
        self.pointer, self._keyed = at, keyed
        if self.gesture and at is not None:
            self.gesture.move(at)
            self._update_soon()
            return
        brushing = self.session.tool in tools.BRUSHES
        row_id = None if at is None or brushing else self.row_at(at)
        self.loader.aim(row_id if row_id is not None or at is None else self.view.data(at))
        if row_id is not None or len(self.session.lit):
            self.session.point(lit=NO_ROWS if row_id is None else np.array([row_id]))
        grabs = row_id is not None or (at is not None and self.handle_at(at))
        usual = _CURSORS.get(self.session.tool, Qt.CursorShape.CrossCursor)
        self.setCursor(Qt.CursorShape.OpenHandCursor if grabs else usual)

    def start_gesture(self, gesture: tools.Gesture) -> None:
        self.gesture, self.loader.dragged = gesture, gesture.row_id
        self.loader.aim(gesture.row_id)
        self._holding.start()

    def end_gesture(self, at: QPointF | None) -> None:
        gesture, self.gesture, self.loader.dragged = self.gesture, None, None
        self._holding.stop()
        if gesture and at is not None:
            self.loader.aim(None)
            gesture.release(at)
            self.point_at(at if self.view.rect.contains(at) else None, self._keyed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, button = event.position(), event.button()
        if self.gesture:
            return
        self.pointer = at
        if self.session.scene.view["page"] == "compare":
            self.session.change({"view.active": self.index})
        if button == Qt.MouseButton.LeftButton:
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.start_gesture(tools.begin(self, at, extend))
        else:
            right = button == Qt.MouseButton.RightButton
            self.start_gesture((tools.PanOrErase if right else tools.Pan)(self, at))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point_at(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.end_gesture(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        if not self.gesture:
            self.point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.gesture:
            self.zoom(event.position(), 0.85 ** np.clip(event.angleDelta().y() / 120, -5, 5))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not keyboard.press(self, event):
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift and self._keyed:
            self.end_gesture(self.pointer)

    def focusOutEvent(self, event: QEvent) -> None:
        self.end_gesture(None)
        if self._keyed:
            self.point_at(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_scene(self.scene)
        self._refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._soon.stop()
        loader, look, ratio = self.loader, theme.current(), self.devicePixelRatioF()
        self.painted = loader.frame
        # Pointing changes only what lies on top, so the picture under it is kept.
        contents = (self.scene, loader.frame, self.layers.marks, loader.overdue, self.view, ratio)
        if contents != self._pictured:
            self._pictured = contents
            if self._picture.size() != self.size() * ratio:
                self._picture = QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            with QPainter(self._picture) as painter:
                self._sizes = paint_canvas(
                    painter,
                    self.view,
                    self.scene,
                    loader.frame,
                    look,
                    self.layers.marks,
                    loader.overdue,
                )
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            artist = MarkPainter(painter, self.view, look)
            artist.sizes = replace(self._sizes, radius=max(self._sizes.radius, px(3)))
            artist.draw(self._pointer_marks())
            self._paint_words(painter)
            self._paint_cursor(painter)

    def _update_soon(self) -> None:
        """If fits are quick, wait a moment, so that one repaint shows the point and its fit."""
        if not self._soon.isActive():
            self._soon.start(_WAIT if not self.loader.fresh and self.loader.latency < _QUICK else 0)

    def _pointer_marks(self) -> Iterator[Mark]:
        layout = layout_of(self.scene)
        yield from self.loader.reading.marks if self.loader.reading else ()
        for ids in (self.session.selection, self.session.lit):
            if len(ids):
                yield Rings(layout.locate(ids), style="accent", halo=True)

    def _notes(self) -> list[Note]:
        frame = self.loader.frame
        return frame.messages[:_MOST_NOTES] if frame.refusal or self.show_notes else []

    def _words(self) -> tuple[list[str], list[str]]:
        captions = [_("Fitting…")] if self.loader.overdue else self.loader.frame.captions
        one_line = ["  ·  ".join(captions)] if captions else []  # so that it covers no points
        return one_line, [note.text for note in self._notes()]

    def _room_for_words(self) -> QRectF:
        """Clear of the upright axis's name. The overlay's own margin allows for a short one."""
        name = width_of(layout_of(self.scene).y.label, theme.current().font("small", bold=True))
        return self.view.rect.adjusted(max(0, min(name, self.width() / 3) - px(42)), 0, 0, 0)

    def _refresh(self) -> None:
        room = self._room_for_words()
        boxes = overlay.caption_boxes(room, *self._words(), theme.current())
        top = max((box.bottom() for box in boxes), default=0) + px(6)
        remedies = [remedy for note in self._notes() for remedy in note.remedies]
        self.remedies.show(remedies, room.center().x(), top)
        self.update()

    def _remedy(self, changes: Changes) -> None:
        self.session.change({"view.active": self.scene.active, **changes})

    def _paint_words(self, painter: QPainter) -> None:
        reading, look = self.loader.reading, theme.current()
        overlay.draw_captions(painter, self._room_for_words(), *self._words(), look)
        if reading and self.pointer is not None:
            row_id = self.gesture.row_id if self.gesture else self.loader.aimed_row
            if row_id is None:
                across = layout_of(self.scene).x
                lift = px(16) if across.names or across.whole else 0  # as the axis's name is
                room = self.view.rect.adjusted(0, 0, 0, -lift)
                overlay.draw_tag(painter, room, self.pointer, reading, look)
            elif len(place := layout_of(self.scene).locate(np.array([row_id]))):
                overlay.draw_card(
                    painter, self.view.rect, self.view.pixel(*place[0]), reading, look
                )

    def _paint_cursor(self, painter: QPainter) -> None:
        look, at = theme.current(), self.pointer
        pen = QPen(look.color("accent"), 1.2 * look.scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        if self.gesture and self.gesture.box is not None:
            painter.setBrush(look.color("accent", 0.08))
            painter.drawRect(self.gesture.box)
        if at is not None and self.session.tool in tools.BRUSHES:
            symbols.draw_ring(painter, pen, at, px(tools.BRUSHES[self.session.tool]))
        if at is not None and self._keyed:
            for arm in (QPointF(px(14), 0), QPointF(0, px(14))):
                painter.drawLine(at - arm, at + arm)

    def _hold(self) -> None:
        if self.gesture and self.pointer is not None and not self._keyed:
            self.gesture.hold(self.pointer)
