"""Small pieces that every part of the window uses."""

from collections.abc import Callable
from functools import cache
from html import escape
from typing import Any

from PySide6.QtCore import QObject, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from mlstudio.core.base.paths import RESOURCES
from mlstudio.ui import theme
from mlstudio.ui.theme import Theme, px

STRETCH = None  # in a `row` or a `column`, takes up the spare room
ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


def icon(name: str, color: str = "ink") -> QIcon:
    return _icon(name, color, theme.current())


@cache
def _icon(name: str, color: str, look: Theme) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    ratio = max(screen.devicePixelRatio() for screen in QApplication.screens())
    made = QIcon()
    for ink, mode, state in (
        (color, QIcon.Mode.Normal, QIcon.State.Off),
        ("accent", QIcon.Mode.Normal, QIcon.State.On),
        ("idle", QIcon.Mode.Disabled, QIcon.State.Off),
    ):
        pixmap = QPixmap(QSize(look.px(20), look.px(20)) * ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(drawing.replace("currentColor", look.color(ink).name()).encode()).render(
                painter
            )
        made.addPixmap(pixmap, mode, state)
    return made


def tip(text: str) -> str:
    """A tooltip that wraps, and that shows markup in a user's words as it was typed."""
    return f"<p>{escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", name: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setObjectName(name)
    made.setWordWrap(wrap)
    return made


def action(
    owner: QWidget,
    text: str,
    run: Callable[[], Any],
    keys: str = "",
    picture: str = "",
    about: str = "",
) -> QAction:
    """An action whose `keys`, separated by "; ", work anywhere in `owner`'s window."""
    made = QAction(literal(text), owner)
    made.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    heading = f"<nobr><b>{escape(text)}</b>&nbsp;&nbsp;{escape(shortcut)}</nobr>"
    made.setToolTip(heading + tip(about))
    if picture:
        made.setIcon(icon(picture))
        made.setIconVisibleInMenu(False)
    made.triggered.connect(lambda: run())
    owner.addAction(made)
    return made


def tool_button(source: QAction, name: str = "") -> QToolButton:
    button = QToolButton()
    button.setObjectName(name)
    button.setDefaultAction(source)
    button.setAccessibleName(source.text())
    button.setIconSize(QSize(px(20), px(20)))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def push_button(text: str, run: Callable[[], Any], name: str = "") -> QPushButton:
    button = QPushButton(literal(text))
    button.setObjectName(name)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setIconSize(QSize(px(13), px(13)))
    button.clicked.connect(lambda: run())
    return button


def menu_button(
    owner: QWidget, text: str, picture: str, menu: QMenu, keys: str = ""
) -> QToolButton:
    button: QToolButton = tool_button(action(owner, text, lambda: button.showMenu(), keys, picture))
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def frame(name: str, layout: QBoxLayout) -> QFrame:
    """A container that style.qss draws by its name, such as "card"."""
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def rule(upright: bool = False) -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedSize(1, px(22)) if upright else line.setFixedHeight(1)
    return line


def row(
    *items: QWidget | QBoxLayout | None, gap: int = 6, pad: tuple[int, int] = (0, 0)
) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap, pad)


def column(
    *items: QWidget | QBoxLayout | None, gap: int = 6, pad: tuple[int, int] = (0, 0)
) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, pad)


def _filled(
    layout: QBoxLayout, items: tuple[Any, ...], gap: int, pad: tuple[int, int]
) -> QBoxLayout:
    layout.setSpacing(px(gap))
    layout.setContentsMargins(px(pad[0]), px(pad[1]), px(pad[0]), px(pad[1]))
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def countdown(owner: QObject, milliseconds: int, run: Callable[[], Any]) -> QTimer:
    """A timer that, each time it is started, calls `run` once."""
    timer = QTimer(owner, singleShot=True, interval=milliseconds)
    timer.timeout.connect(run)
    return timer
