"""A calm strip for news that has no place of its own: never a modal box."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from mlstudio.core.i18n import _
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
        self.hide()

    def say(self, text: str, choices: dict[str, Callable[[], object]] | None = None) -> None:
        """With `choices` it stays until one is taken; without, it goes by itself."""
        while self.buttons:
            self.buttons[-1].hide()
            self.buttons.pop().deleteLater()
        for title, run in (choices or {}).items():
            self.buttons.append(push_button(title, self.hide))
            self.buttons[-1].clicked.connect(lambda _checked=False, run=run: run())
            self._row.insertWidget(len(self.buttons), self.buttons[-1])
            self.buttons[-1].show()
        self.text.setText(text if len(text) < 600 else text[:600] + "…")
        self._expiry.stop() if choices else self._expiry.start()
        self.place()
        self.show()
        self.raise_()

    def place(self) -> None:
        parent = self.parentWidget()
        assert parent
        width = min(px(720), parent.width() - px(24))
        height = self._row.totalHeightForWidth(width)
        top = parent.height() - height - px(96)  # clear of the tool bar, and of the player
        self.setGeometry((parent.width() - width) // 2, top, width, height)
