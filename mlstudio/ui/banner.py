"""A calm strip for news that has no place of its own: never a modal box."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import action, countdown, label, push_button, row, tool_button


class Banner(QFrame):
    """It floats over its parent, so that nothing moves when it comes and goes."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self.text, self.buttons = label(wrap=True), list[QPushButton]()
        close = tool_button(action(self, _("Dismiss"), self.hide, "", "close"))
        self._row = row(self.text, close, gap=8, pad=(12, 6))
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self._expiry = countdown(self, 9000, self.hide)
        self._holds: Callable[[], bool] | None = None
        self.hide()

    def say(
        self, text: str, choices: Mapping[str, Callable[[], object] | QMenu] | None = None
    ) -> None:
        """With `choices` it stays until one is taken; without, it goes by itself."""
        self._holds = None
        while self.buttons:
            self.buttons[-1].hide()
            self.buttons.pop().deleteLater()
        for title, run in (choices or {}).items():
            button = push_button(title, self.hide)
            if isinstance(run, QMenu):
                run.setParent(button, run.windowFlags())
                button.setMenu(run)
            else:
                button.clicked.connect(lambda _checked=False, run=run: run())
            self.buttons.append(button)
            self._row.insertWidget(len(self.buttons), button)
            button.show()
        self.text.setText(text if len(text) < 600 else text[:600] + "…")
        self._expiry.stop() if choices else self._expiry.start()
        self.place()
        self.show()
        self.raise_()

    def while_true(self, changed: SignalInstance, holds: Callable[[], bool]) -> None:
        """What has just been said goes when a change makes it pointless."""
        self._holds = holds
        changed.connect(self._check, Qt.ConnectionType.UniqueConnection)

    def _check(self) -> None:
        if self._holds and not self._holds():
            self.hide()

    def place(self) -> None:
        parent = self.parentWidget()
        assert parent
        words = self.text.fontMetrics().horizontalAdvance(self.text.text())
        rest = self._row.sizeHint().width() - self.text.sizeHint().width()
        width = min(words + rest + px(16), px(720), parent.width() - px(24))
        height = self._row.totalHeightForWidth(width)
        top = parent.height() - height - px(116)  # clear of the player, and of the axis above it
        self.setGeometry((parent.width() - width) // 2, top, width, height)
