"""The canvas: it draws the scene's points at once, and the fit as soon as its loader has one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.blocks import Block, Button, note_blocks
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Handle, Mark, Pick, Rings
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import box_of, layout_of
from mlstudio.core.views.canvas.frame import Frame, own_line
from mlstudio.core.views.canvas.layers import shows_slow_layers
from mlstudio.ui.blocks.view import BlockView
from mlstudio.ui.canvas import keyboard, overlay, tools
from mlstudio.ui.canvas.layers import Layers
from mlstudio.ui.canvas.loader import FrameLoader
from mlstudio.ui.figure.figure import Figure
from mlstudio.ui.figure.gestures import DragHandle, Gesture
from mlstudio.ui.paint import symbols
from mlstudio.ui.paint.canvas import axes_of, canvas_painter, paint_scene, rows_of
from mlstudio.ui.paint.chart import Page
from mlstudio.ui.paint.painter import MarkPainter, Sizes, handle_pixel
from mlstudio.ui.paint.pixels import inside
from mlstudio.ui.paint.text import CENTRE, draw_line
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import countdown

_FINE = 2.5  # pixels between the samples of a field at rest
_QUICK, _WAIT = 0.06, 22  # seconds for a fit; milliseconds to wait for one
_PACE = 15  # milliseconds between the edits of a drag
_MOST_NOTES = 2
_CURSORS = {"pan": Qt.CursorShape.OpenHandCursor, "select": Qt.CursorShape.ArrowCursor}


class Canvas(Figure):
    def __init__(self, session: Session, index: int, layers: Layers) -> None:
        """Canvas 0 shows the active model, and in Compare each shows model number `index`."""
        super().__init__(session)
        self.index, self.layers, self.shown = index, layers, session.scene
        self.loader = FrameLoader(session, index, self)
        self.notes, self._noted = BlockView(session, self.viewport()), list[Block]()
        self.painted: Frame | None = None  # the frame that is on the screen
        self._show_notes, self._sizes = False, Sizes(symbols.RADIUS)
        self._pixels: Floats | None = None
        self._soon = countdown(self, 0, self.redraw)
        self._pace, self._behind = countdown(self, _PACE, self._catch_up), False
        self._pace.setTimerType(Qt.TimerType.PreciseTimer)
        self._holding = QTimer(self, interval=70)
        self._holding.timeout.connect(self._hold)
        self.setAccessibleName(_("Canvas"))
        self.setMinimumSize(px(120), px(100))
        self.loader.framed.connect(self._refresh)
        self.loader.updated.connect(self.redraw)
        layers.updated.connect(self.redraw)
        session.pointed.connect(self.redraw)

    def show_notes(self, shown: bool) -> None:
        """The notes are written here when the pane beside it is folded."""
        self._show_notes = shown
        self._refresh()

    def show_scene(self, scene: Scene) -> None:
        self.shown, self._pixels = scene, None
        self._page = Page(axes_of(scene), QRectF(self.rect()).adjusted(px(4), 0, 0, 0), self.look)
        self.plot.arrange(self._page.room, self._page.chart, box_of(scene))
        step = max(_FINE, self.width() / 360)
        fine = (max(8, int(self.width() / step)), max(8, int(self.height() / step)))
        if self.index == 0:
            self.layers.want(scene, self.view.box, fine)
        if self.loader.want(scene, self.view.box, fine):
            self._redraw_soon()
        else:
            self.redraw()

    def arrange(self) -> None:
        self.show_scene(self.shown)
        self._refresh()

    def look_at(self, box: Box | None) -> None:
        self.session.change({"view.box": box or layout_of(self.session.scene).extent()})

    def marks(self) -> Sequence[Mark]:
        return (*own_line(self.shown), *self.loader.frame.marks)

    def pixels(self) -> Floats:
        """Where each row is drawn."""
        if self._pixels is None:
            self._pixels = self.view.pixels(layout_of(self.shown).points)
        return self._pixels

    def row_at(self, at: QPointF | None) -> int | None:
        if at is None:
            return None
        pixels, reach = self.pixels(), max(px(4), 1.8 * self._sizes.radius)
        widest = self._sizes.stack_radii.max(initial=reach)
        near = np.flatnonzero(np.abs(pixels[:, 0] - at.x()) <= widest)
        near = near[self.view.visible(pixels[near])]
        distances = np.hypot(*(pixels[near] - at.toTuple()).T)
        hit = distances <= np.maximum(reach, self._sizes.at(pixels[near]))
        if not hit.any():
            return None
        return int(self.shown.data.ids[near[hit][distances[hit].argmin()]])

    def handle_at(self, at: QPointF) -> Handle | None:
        for handle in self.handles():
            if (handle_pixel(handle, self.view) - at).manhattanLength() < px(14):
                return handle
        return None

    def pick_at(self, at: QPointF) -> Pick | None:
        if self.session.tool in tools.BRUSHES:
            return None
        row_id = self.row_at(at)
        return super().pick_at(at) if row_id is None else Pick("", np.array([row_id]))

    def point_at(self, at: QPointF | None, keyed: bool = False) -> None:
        super().point_at(at, keyed)
        if self.gesture:
            self._redraw_soon()
        elif self.pick and not self.pick.key and self.pick.ids is not None:
            self.loader.aim(int(self.pick.ids[0]))
        else:
            self.loader.aim(self.view.data(at) if at and self.view.rect.contains(at) else None)

    def cursor_at(self, at: QPointF | None) -> Qt.CursorShape:
        if self.pick or (at is not None and self.handle_at(at)):
            return Qt.CursorShape.OpenHandCursor
        return _CURSORS.get(self.session.tool, Qt.CursorShape.CrossCursor)

    def stops(self) -> Floats:
        return np.vstack([self.pixels(), super().stops()])

    def begin(self, at: QPointF, extend: bool = False) -> Gesture | None:
        handle, pick = self.handle_at(at), self.pick_at(at)
        if handle:
            return DragHandle(self.session, self.view, at, handle)
        if pick and pick.changes:
            return None
        return tools.begin(self.session, self.view, at, self.row_at(at), extend)

    def set_gesture(self, gesture: Gesture | None) -> None:
        if gesture is not self.gesture:
            self._catch_up()
            self._pace.stop()
            self.gesture, self.loader.dragged = gesture, gesture.row_id if gesture else None
            self.loader.aim(self.loader.dragged)
            if gesture:
                self._holding.start()
            else:
                self._holding.stop()

    def right_click(self, at: QPointF) -> None:
        row_id = self.row_at(at)
        if row_id is None:
            super().right_click(at)
        else:
            tools.erase(self.session, np.array([row_id]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.session.scene.view["page"] == "compare":
            self.session.change({"view.active": self.index})
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A mouse reports up to 1,000 times a second. So many edits would starve the fit."""
        if self.loader.dragged is None:
            super().mouseMoveEvent(event)
            return
        self.pointer, self._behind = event.position(), True
        if not self._pace.isActive():
            self._catch_up()

    def _catch_up(self) -> None:
        if self._behind:
            self._behind = False
            self._pace.start()
            self.point_at(self.pointer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not keyboard.press(self, event, self.row_at(self.pointer)):
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift and self.keyed:
            self.set_gesture(None)
            self.point_at(self.pointer, keyed=True)

    def contents(self) -> tuple[object, ...]:
        return self.shown, self.loader.frame, self.layers.marks, self.loader.overdue

    def paint_picture(self, painter: QPainter) -> None:
        self.painted, stale = self.loader.frame, self.loader.overdue
        self._page.paint(painter, self.plot)
        layers = self._slow_marks()
        self._sizes = paint_scene(painter, self.plot, self.shown, self.painted, layers, stale)
        if stale:
            line = self.view.rect.adjusted(0, 0, 0, px(30) - self.view.rect.height())
            font, muted = self.look.font("small"), self.look.color("muted")
            draw_line(painter, line, _("Fitting…"), font, muted, CENTRE)

    def painted_marks(self) -> Sequence[Mark]:
        return (*self.marks(), *self._slow_marks(), rows_of(self.shown, self.loader.frame))

    def mark_painter(self, painter: QPainter) -> MarkPainter:
        return canvas_painter(painter, self.plot)

    def paint_pointer(self, painter: QPainter) -> None:
        self._soon.stop()
        super().paint_pointer(painter)
        artist = MarkPainter(painter, self.view, self.look)
        artist.sizes = replace(self._sizes, radius=max(self._sizes.radius, px(3)))
        artist.draw(self._pointer_marks())
        self._paint_reading(painter)
        self._paint_cursor(painter)

    def _slow_marks(self) -> list[Mark]:
        return self.layers.marks if shows_slow_layers(self.shown) else []

    def _redraw_soon(self) -> None:
        """If fits are quick, wait a moment, so that one repaint shows the point and its fit."""
        if not self._soon.isActive():
            self._soon.start(_WAIT if not self.loader.fresh and self.loader.latency < _QUICK else 0)

    def _pointer_marks(self) -> Iterator[Mark]:
        if self.loader.reading:
            yield from self.loader.reading.marks
        for ids in (self.session.selection, self.session.lit):
            if len(ids):
                yield Rings(layout_of(self.shown).locate(ids), style="accent", halo=True)

    def _refresh(self) -> None:
        frame, blocks = self.loader.frame, list[Block]()
        notes = [note for note in frame.messages if note.code not in self.session.muted]
        for note in notes[:_MOST_NOTES] if frame.refusal or self._show_notes else ():
            blocks += map(self._for_this_model, note_blocks(note))
        if blocks != self._noted:
            self._noted = blocks
            self.notes.set_blocks(blocks)
            self._place_notes()
        elif blocks and not self.gesture:  # they hold still under the hand
            self._place_notes()
        self.redraw()

    def _place_notes(self) -> None:
        """At the top, unless that hides points. The bottom right is left to the cursor's tag."""
        rect = self.view.rect
        width = min(round(rect.width()) - px(16), px(440))
        size = QSizeF(width, self.notes.arrange(width))
        box = QRectF(QPointF(rect.center().x() - width / 2, rect.top() + px(8)), size)
        if inside(box, self.pixels()).any():
            box = overlay.clearest_place(size, rect, rect.bottomRight(), self.pixels(), self.look)
        self.notes.setGeometry(box.toRect())

    def _for_this_model(self, block: Block) -> Block:
        if isinstance(block, Button):
            return replace(block, changes={"view.active": self.shown.active, **block.changes})
        return block

    def _paint_reading(self, painter: QPainter) -> None:
        reading, row_id = self.loader.reading, self.loader.aimed_row
        if reading is None or self.pointer is None:
            return
        rect, rows = self.view.rect, self.pixels()
        if row_id is None:
            overlay.draw_tag(painter, rect, self.pointer, reading, rows, self.look)
            return
        for x, y in rows[self.shown.data.rows(np.array([row_id]))]:  # none, once it is erased
            overlay.draw_card(painter, rect, QPointF(x, y), reading, rows, self.look)

    def _paint_cursor(self, painter: QPainter) -> None:
        at, pen = self.pointer, QPen(self.look.color("accent"), 1.2 * self.look.scale)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        if isinstance(self.gesture, tools.SelectBox):
            painter.setBrush(self.look.color("accent", 0.08))
            painter.drawRect(self.gesture.box)
        if at is not None and self.session.tool in tools.BRUSHES:
            symbols.draw_ring(painter, pen, at, px(tools.BRUSHES[self.session.tool]))
        if at is not None and self.keyed:
            for arm in (QPointF(px(14), 0), QPointF(0, px(14))):
                painter.drawLine(at - arm, at + arm)

    def _hold(self) -> None:
        if self.gesture and self.pointer is not None and not self.keyed:
            self.gesture.hold(self.pointer)
