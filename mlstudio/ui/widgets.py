"""Small pieces that every part of the window uses."""

from collections.abc import Callable, Iterable
from functools import cache
from html import escape
from itertools import pairwise
from typing import TypeAlias, TypeVar

from PySide6.QtCore import QObject, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from mlstudio.core.base.paths import RESOURCES
from mlstudio.ui import theme
from mlstudio.ui.theme import Theme, px

Command: TypeAlias = Callable[[], object]
Item: TypeAlias = QWidget | QBoxLayout | None  # of a `row` or a `column`; None is the spare room
_Widget = TypeVar("_Widget", bound=QWidget)

ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)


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
        inked = drawing.replace("currentColor", look.color(ink).name())
        with QPainter(pixmap) as painter:
            QSvgRenderer(inked.encode()).render(painter)
        made.addPixmap(pixmap, mode, state)
    return made


def tip(text: str) -> str:
    """A tooltip that wraps, and that shows markup in a user's words as it was typed."""
    return f"<p>{escape(text)}</p>".replace("\n", "<br>") if text else ""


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
    run: Command,
    keys: str = "",
    picture: str = "",
    about: str = "",
    checkable: bool = False,
) -> QAction:
    """An action whose `keys`, separated by "; ", work anywhere in `owner`'s window."""
    made = QAction(literal(text), owner, checkable=checkable)
    made.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
    describe(made, text, about)
    if picture:
        made.setIcon(icon(picture))
        made.setIconVisibleInMenu(False)
    made.triggered.connect(lambda: run())
    owner.addAction(made)
    return made


def describe(command: QAction, text: str, about: str) -> None:
    shortcut = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    heading = f"<nobr><b>{escape(text)}</b>&nbsp;&nbsp;{escape(shortcut)}</nobr>"
    command.setToolTip(heading + tip(about))


def add_option(menu: QMenu, text: str, chosen: bool, run: Command) -> QAction:
    """An entry that is ticked if it is the `chosen` one."""
    entry = menu.addAction(literal(text), run)
    entry.setCheckable(True)
    entry.setChecked(chosen)
    return entry


def search_box(hint: str) -> QLineEdit:
    box = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
    box.setAccessibleName(hint)
    box.setTextMargins(px(4), px(3), px(4), px(3))
    return box


def tool_button(source: QAction, name: str = "") -> QToolButton:
    button = QToolButton()
    button.setObjectName(name)
    button.setDefaultAction(source)
    button.setAccessibleName(source.text())
    button.setIconSize(QSize(px(20), px(20)))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def push_button(text: str, run: Command, name: str = "") -> QPushButton:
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
    if upright:
        line.setFixedSize(1, px(22))
    else:
        line.setFixedHeight(1)
    return line


def row(*items: Item, gap: int = 6, pad: tuple[int, int] = (0, 0), grow: Item = None) -> QBoxLayout:
    """`grow` is the item that takes the spare room."""
    return _filled(QHBoxLayout(), items, gap, pad, grow)


def column(
    *items: Item, gap: int = 6, pad: tuple[int, int] = (0, 0), grow: Item = None
) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, pad, grow)


def _filled(
    layout: QBoxLayout, items: Iterable[Item], gap: int, pad: tuple[int, int], grow: Item
) -> QBoxLayout:
    layout.setSpacing(px(gap))
    layout.setContentsMargins(px(pad[0]), px(pad[1]), px(pad[0]), px(pad[1]))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, 1 if item is grow else 0)
        else:
            layout.addLayout(item)
    return layout


def restyle(widget: QWidget, name: str) -> None:
    """Give it another of the names that style.qss knows."""
    if name != widget.objectName():
        widget.setObjectName(name)
        widget.style().polish(widget)


def discard(widget: QWidget) -> None:
    focus, parent = widget.window().focusWidget(), widget.parentWidget()
    if parent and focus and widget.isAncestorOf(focus):
        parent.setFocus()  # or Space would press whichever button Qt came to next
    widget.hide()
    widget.deleteLater()  # not at once, since it may be the one that was clicked


def set_count(widgets: list[_Widget], count: int, make: Callable[[int], _Widget]) -> None:
    """Shorten the list to `count`, or lengthen it with `make(place)`."""
    while len(widgets) > count:
        discard(widgets.pop())
    while len(widgets) < count:
        widgets.append(make(len(widgets)))
        widgets[-1].show()


def set_tab_order(*widgets: QWidget) -> None:
    for first, second in pairwise(widgets):
        QWidget.setTabOrder(first, second)


def countdown(owner: QObject, milliseconds: int, run: Command) -> QTimer:
    """A timer that, each time it is started, calls `run` once."""
    timer = QTimer(owner, singleShot=True, interval=milliseconds)
    timer.timeout.connect(run)
    return timer
