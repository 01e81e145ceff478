"""The main window. All state is in its session, so its contents can be rebuilt at any time."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

import mlstudio.ui.blocks.summary  # noqa: F401  # it adds the sidebar's last kind of widget
from mlstudio.core.base.caches import turn_to_table
from mlstudio.core.base.paths import RESOURCES
from mlstudio.core.scene import Scene
from mlstudio.ui import application, process, theme
from mlstudio.ui.banner import Banner
from mlstudio.ui.files.documents import Documents
from mlstudio.ui.files.exports import Exports
from mlstudio.ui.files.file_tasks import FileTaskQueue
from mlstudio.ui.lessons.course import Course
from mlstudio.ui.shell import Shell
from mlstudio.ui.spotlight import Spotlight
from mlstudio.ui.topbar import TopBar
from mlstudio.ui.widgets import column
from mlstudio.ui.workspace import Workspace

if TYPE_CHECKING:
    from mlstudio.ui.files.second_files import SecondFiles

_SMALLEST = (920, 520)  # what the contents need at scale 1


class Window(Shell):
    def __init__(self, scene: Scene, language: str | None = None) -> None:
        super().__init__(scene, language)
        process.window_opened(self)
        self.session.changed.connect(self._follow_table)
        self.session.commanded.connect(self._obey)
        # Queued, since the change comes from inside a menu that is about to go.
        self.look_changed.connect(self._rebuild, Qt.ConnectionType.QueuedConnection)
        file_tasks = FileTaskQueue(self)
        self.course = Course(self, file_tasks)
        self.documents = Documents(self, self.course, file_tasks)
        self.exports = Exports(self, file_tasks, self.documents.scene_writer)
        self.documents.opener.opened_table.connect(lambda *news: self.second_files.offer(*news))
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
        self._follow_table()
        self._build()
        room = self.screen().availableSize()
        self.resize(min(theme.px(1366), room.width()), min(theme.px(768), room.height() - 32))

    @cached_property
    def second_files(self) -> "SecondFiles":
        from mlstudio.ui.files.second_files import SecondFiles  # kept out of the start

        return SecondFiles(self, self.exports.file_tasks, self.exports.write)

    def stop(self) -> None:
        """End its jobs, and undo what it has changed in the process."""
        self.session.close()
        process.window_closed(self)

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self.typing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.presenting:
            self.toggle_presenting()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.documents.may_close():
            event.ignore()
            return
        if self.course.active:
            self.course.keep()
        self._retire()
        self.stop()

    def _follow_table(self) -> None:
        turn_to_table(self.session.scene.data)

    def _obey(self, command: str) -> None:
        if command.startswith("derive"):
            from mlstudio.ui.table.deriving import ask_for_formula

            ask_for_formula(self, self.session, command.partition(":")[2])
        else:
            self.second_files.run(command)

    def _scale(self) -> float:
        """The chosen scale, or a larger one to present, as far as the screen has room."""
        room = self.screen().size()
        wanted = self.preferences.scale
        if self.presenting:
            wanted = max(wanted, room.height() / 560)
        most = min(room.width() / _SMALLEST[0], room.height() / _SMALLEST[1])
        return round(min(wanted, max(most, 1.0)), 2)

    def _rebuild(self) -> None:
        self.typing.finish()
        say_again = self.banner.again
        self._retire()
        self._build()
        if say_again:
            say_again()

    def _build(self) -> None:
        look = theme.Theme(self.preferences.dark, self._scale(), self.presenting)
        application.dress(self.preferences.language, look)
        # From the outside in, since Qt styles all of a widget afresh when it gets a new parent.
        contents, self.pages = QWidget(), QStackedWidget()
        self.setCentralWidget(contents)
        files = [*self.documents.buttons(contents), self.exports.button(contents)]
        self.topbar = TopBar(self, files, self.course.show_glossary)
        contents.setLayout(column(self.topbar, self.pages, gap=0))
        self.workspace = Workspace(self.session, self.pages)
        self.pages.addWidget(self.workspace)
        self.banner = Banner(contents, self.topbar.gap, self.pages)
        if self.presenting:
            Spotlight(contents)
        self.course.rebuild()
        self.documents.retitle()
        self.arrange_panels()
        contents.show()
        self.workspace.canvas.setFocus()

    def _retire(self) -> None:
        """The old contents must hear nothing more, from the session or from a job."""
        for name, runner in self.session.runners.items():
            if name != "files":
                runner.cancel()
        if contents := self.centralWidget():
            contents.hide()
            contents.deleteLater()
            QApplication.sendPostedEvents(contents, QEvent.Type.DeferredDelete)
