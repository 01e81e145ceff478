"""The classes, as chips that count their points and choose the class of new ones."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolTip, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.data.edits import add_class
from mlstudio.core.evaluation.measures import positive_name
from mlstudio.core.scene import analysis
from mlstudio.core.scene.changes import with_edit
from mlstudio.ui import theme
from mlstudio.ui.canvas import tools
from mlstudio.ui.paint.symbols import draw_symbol
from mlstudio.ui.paint.text import CENTRE, draw_line, width_of
from mlstudio.ui.session import NO_ROWS, Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import ARROWS, add_option, icon, tip

MAX_DRAWN_CLASSES = 12


def choose_class(session: Session, number: int) -> None:
    """The class after the last is made on demand. Selected points join the chosen class."""
    scene = session.scene
    count = len(scene.data.labels or ())
    if scene.data.labels is None or number > count or number == count >= MAX_DRAWN_CLASSES:
        return
    gesture = object()
    if number == count:
        session.go(with_edit(scene, add_class(scene.data)), gesture)
    session.point(brush=number)
    tools.relabel(session, session.selection, gesture)


class ClassChips(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._pointed = session, -1
        self._state: tuple[tuple[str, ...], list[int], int] = ((), [], 0)
        self.menu = QMenu(self)
        self.setFixedHeight(px(32))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        session.changed.connect(self._follow)
        session.pointed.connect(self._follow)
        self._follow()

    def chips(self) -> list[tuple[int, str, QRectF]]:
        """Each chip's class, text and place, as wordy as there is room for. The last may be +."""
        labels, counts, brush = self._state
        adding = bool(labels) and len(labels) < MAX_DRAWN_CLASSES
        room = self.width() - 2 - (px(26) if adding else 0)
        font = theme.current().font("small")
        codes = all(len(name) == 1 or (len(name) == 2 and not name.isalpha()) for name in labels)
        names = [_("Class {name}", name=name) if codes else name for name in labels]
        for texts in (
            [f"{name}  {count:,}" for name, count in zip(names, counts, strict=True)],
            [f"{name}  {count:,}" for name, count in zip(labels, counts, strict=True)],
            list(labels),
            [""] * len(labels),
        ):
            sizes = [px(38) + width_of(text, font) if text else px(22) for text in texts]
            gap = px(5) if any(texts) else 0
            if sum(sizes) + gap * len(sizes) <= room:
                break
        most = len(labels) if any(texts) else max(1, room // px(22))
        first = max(0, min(brush - most // 2, len(labels) - most))  # those round the chosen one
        x, chips = 1.0, []
        for k in range(first, min(first + most, len(labels))):
            chips.append((k, texts[k], QRectF(x, px(2), sizes[k], px(28))))
            x += sizes[k] + gap
        if adding:
            chips.append((len(labels), "+", QRectF(x, px(2), px(24), px(28))))
        return chips

    def paintEvent(self, event: QPaintEvent) -> None:
        look, (labels, _counts, brush) = theme.current(), self._state
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for k, text, box in self.chips():
                if k == len(labels):
                    color = "accent" if k == self._pointed else "muted"
                    icon("plus", color).paint(painter, box.adjusted(3, 5, -3, -5).toRect())
                    continue
                edge = look.color("accent" if k == brush else "border", bool(text) or k == brush)
                painter.setPen(QPen(edge, 2 if self.hasFocus() and k == brush else 1.2))
                painter.setBrush(look.color("well" if k == self._pointed else "card"))
                radius = min(box.width(), box.height()) / 2
                painter.drawRoundedRect(box, radius, radius)
                at = QPointF(box.left() + px(15 if text else 11), box.center().y())
                draw_symbol(painter, look, at, k, px(5))
                words = box.adjusted(px(24), 0, -px(10), 0)
                draw_line(painter, words, text, look.font("small"), look.color("ink"), CENTRE)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self._class_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(-1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = self._class_at(event.position())
        if number >= 0 and event.button() == Qt.MouseButton.LeftButton:
            choose_class(self.session, number)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Offers the choice of the positive class, where there are two."""
        sample = analysis.sample(self.session.scene)
        if not self._state[0] or (positive := positive_name(sample)) is None:
            return
        self.menu.clear()
        for k in sorted(sample.classes()):
            name = sample.labels[k]
            choose = partial(self.session.change, {"data.positive": name})
            add_option(self.menu, _("Positive class: {name}", name=name), name == positive, choose)
        self.menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if arrow := ARROWS.get(event.key()):
            choose_class(self.session, max(0, self.session.brush + int(arrow.x() + arrow.y())))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        labels, number = self._state[0], self._class_at(QPointF(event.pos()))
        text = _("Add a class") if number == len(labels) else ""
        if 0 <= number < len(labels):
            text = _("New and selected points join class {name}.", name=labels[number])
        if 0 <= number < 9:
            text += f"  ({number + 1})"
        positive = positive_name(analysis.sample(self.session.scene))
        if positive and 0 <= number < len(labels):
            more = _("The positive class is {name}. Right-click to change it.", name=positive)
            text += f"  {more}"
        QToolTip.showText(event.globalPos(), tip(text), self)
        return True

    def _class_at(self, at: QPointF) -> int:
        return next((k for k, _text, box in self.chips() if box.contains(at)), -1)

    def _point(self, number: int) -> None:
        if number != self._pointed:
            self._pointed, data = number, self.session.scene.data
            self.session.point(lit=data.ids[data.classes() == number] if number >= 0 else NO_ROWS)
            self.update()

    def _follow(self) -> None:
        scene, data = self.session.scene, self.session.scene.data
        # Where the points' colours are not their classes', chips would only mislead.
        labels = data.labels or () if scene.view["labels"] and not scene.task.finds_clusters else ()
        counts = np.bincount(data.classes() + 1, minlength=len(labels) + 1)[1:][: len(labels)]
        if (state := (labels, counts.tolist(), self.session.brush)) != self._state:
            self._state = state
            self.setAccessibleName(
                _("Class {name}", name=labels[state[2]]) if labels else _("Classes")
            )
            self.update()
