"""Opening and saving."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from mlstudio.core.changes import plotted_only, scene_of
from mlstudio.core.i18n import _
from mlstudio.core.notes import StudioError
from mlstudio.ui.widgets import action, tool_button

if TYPE_CHECKING:
    from mlstudio.ui.window import Window


class Documents(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window

    def buttons(self, bar: QWidget) -> list[QToolButton]:
        return [tool_button(action(bar, _("Open…"), self._ask, "Ctrl+O", "open"))]

    def open(self, path: Path) -> None:
        from mlstudio.core.files.tables import read_table

        try:
            self.window.session.go(plotted_only(scene_of(read_table(path))))
        except StudioError as error:
            self.window.say(str(error))

    def may_close(self) -> bool:
        return True

    def retitle(self) -> None:
        self.window.setWindowTitle("ML Studio")

    def _ask(self) -> None:
        if name := QFileDialog.getOpenFileName(self.window)[0]:
            self.open(Path(name))
