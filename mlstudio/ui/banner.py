"""A calm strip for news that has no place of its own: never a modal box."""

from collections.abc import Callable, Mapping
from typing import Literal, TypeAlias

from PySide6.QtCore import QEvent, QObject, QRect, Qt, SignalInstance
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import (
    Command,
    action,
    countdown,
    discard,
    label,
    push_button,
    restyle,
    row,
    tool_button,
)

Choices: TypeAlias = Mapping[str, Command | QMenu]  # what each button does, by its label
_LONGEST = 600  # characters


class Banner(QFrame):
    """It covers no points: it stands in the top bar's `gap`, or else at the top of `pages`."""

    def __init__(self, parent: QWidget, gap: QWidget, pages: QWidget) -> None:
        super().__init__(parent)
        self._gap, self._pages = gap, pages
        self.text, self.buttons = label(wrap=True), list[QPushButton]()
        close = tool_button(action(self, _("Dismiss"), self.dismiss, "", "close"))
        self._row = row(self.text, close, grow=self.text)
        self._row.setContentsMargins(px(12), px(2), px(2), px(2))
        self.setLayout(self._row)
        self._expiry = countdown(self, 9000, self.dismiss)
        self._holds: Callable[[], bool] | None = None
        self.again: Command | None = None  # says what it is showing in a rebuilt window
        gap.installEventFilter(self)
        self.hide()

    def say(
        self, text: str, choices: Choices | None, tone: Literal["news", "warning"], again: Command
    ) -> None:
        """With `choices` it stays until one is taken; without, it goes by itself."""
        self._holds, self.again = None, again
        while self.buttons:
            discard(self.buttons.pop())
        for title, run in (choices or {}).items():
            self.buttons.append(self._button(title, run))
            self._row.insertWidget(len(self.buttons), self.buttons[-1])
            self.buttons[-1].show()
        self.text.setText(text if len(text) < _LONGEST else text[:_LONGEST] + "…")
        self._expiry.stop()
        if not choices:
            self._expiry.start()
        restyle(self, tone)
        self._place()
        self.show()
        self.raise_()

    def dismiss(self) -> None:
        self._holds = self.again = None
        self._pages.setContentsMargins(0, 0, 0, 0)
        self.hide()

    def while_true(self, changed: SignalInstance, holds: Callable[[], bool]) -> None:
        """What has just been said goes when a change makes it pointless."""
        self._holds = holds
        changed.connect(self._check, Qt.ConnectionType.UniqueConnection)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.again:
            self._place()
        return False

    def _button(self, title: str, run: Command | QMenu) -> QPushButton:
        button = push_button(title, self.dismiss)
        if isinstance(run, QMenu):
            run.setParent(button, run.windowFlags())
            button.setMenu(run)
        else:
            button.clicked.connect(lambda: run())
        return button

    def _check(self) -> None:
        if self._holds and not self._holds():
            self.dismiss()

    def _place(self) -> None:
        """Under the top bar, passing news lies over the tools, so that nothing moves as it comes
        and goes. A question stays, so the pages make room for it."""
        gap, bar = self._gap.geometry(), self._gap.parentWidget()
        assert bar
        box, room = self._box_within(gap.width()), 0
        if self._row.totalMinimumSize().width() <= gap.width() and box.height() <= bar.height():
            box.moveCenter(gap.center())
        else:
            box = self._box_within(min(px(900), bar.width() - px(24)))
            box.moveTo((bar.width() - box.width()) // 2, bar.height() + px(9))
            room = box.height() + px(9) if self.buttons else 0
        self._pages.setContentsMargins(0, room, 0, 0)
        self.setGeometry(box)

    def _box_within(self, widest: int) -> QRect:
        words = self.text.fontMetrics().horizontalAdvance(self.text.text())
        rest = self._row.sizeHint().width() - self.text.sizeHint().width()
        width = min(words + rest + px(8), widest)
        return QRect(0, 0, width, self._row.totalHeightForWidth(width))
