"""The window's side of the course."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

if TYPE_CHECKING:
    from mlstudio.ui.window import Window


class Course(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.browsing, self.active = window, False, False

    def browse(self, shown: bool) -> None:
        """Show the catalogue in `window.pages`, or go back to the workspace."""

    def rebuild(self) -> None:
        """The window has new contents."""

    def show_glossary(self) -> None:
        pass
