"""The Export menu."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from mlstudio.core.i18n import _
from mlstudio.ui.widgets import menu_button

if TYPE_CHECKING:
    from mlstudio.ui.window import Window


class Exports(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window

    def button(self, bar: QWidget) -> QToolButton:
        return menu_button(bar, _("Export"), "export", QMenu(bar))
