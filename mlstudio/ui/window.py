"""The main window. All state is in its session, so its contents can be rebuilt at any time."""

import logging
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QIcon, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from mlstudio.core.base.caches import turn_to_table
from mlstudio.core.base.i18n import _
from mlstudio.core.base.paths import RESOURCES
from mlstudio.core.scene import Scene
from mlstudio.ui import application, preferences, process, theme
from mlstudio.ui.banner import Banner
from mlstudio.ui.files.documents import Documents
from mlstudio.ui.files.exports import Exports
from mlstudio.ui.half_typed import Typing
from mlstudio.ui.lessons.course import Course
from mlstudio.ui.session import Session
from mlstudio.ui.spotlight import Spotlight
from mlstudio.ui.topbar import TopBar
from mlstudio.ui.widgets import column
from mlstudio.ui.workspace import Workspace

_SMALLEST = (920, 520)  # what the contents need at scale 1


class Window(QMainWindow):
    def __init__(self, scene: Scene, language: str | None = None) -> None:
        super().__init__()
        process.window_opened(self)
        self.preferences = preferences.Preferences.load()
        self.preferences = replace(self.preferences, language=language or self.preferences.language)
        self.presenting, self.folded = False, set[str]()
        self.session = Session(scene, self)
        self.typing = Typing(self)
        self.session.changed.connect(self._follow_table)
        self.session.said.connect(self.say)
        self.session.asked.connect(self.say)
        self.session.failed.connect(self.show_fault)
        self.documents, self.exports, self.course = Documents(self), Exports(self), Course(self)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
        self._follow_table()
        self._rebuild()
        room = self.screen().availableSize()
        self.resize(min(theme.px(1366), room.width()), min(theme.px(768), room.height() - 32))

    @property
    def page(self) -> str:
        return "lessons" if self.course.browsing else self.session.scene.view["page"]

    def show_page(self, name: str) -> None:
        self.course.browse(name == "lessons")
        if name != "lessons":
            self.session.change({"view.page": name})
        self.topbar.follow()

    def prefer(self, **choices: Any) -> None:
        self.preferences = replace(self.preferences, **choices)
        for key, value in choices.items():
            preferences.store().setValue(key, str(value))
        QTimer.singleShot(0, self, self._rebuild)  # not from inside a menu that is about to go

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self.folded = {"sidebar", "results"} if self.presenting else set()
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        QTimer.singleShot(0, self, self._rebuild)

    def toggle_panel(self, name: str) -> None:
        self.folded ^= {name}
        self.arrange_panels()

    def arrange_panels(self) -> None:
        """A lesson takes the sidebar's place, and folds or unfolds the results as a step needs."""
        self.workspace.sidebar.setVisible("sidebar" not in self.folded and not self.course.active)
        self.workspace.show_inspector("results" not in self.folded)
        self.topbar.follow()

    def say(self, text: str, choices: dict[str, Any] | None = None) -> None:
        self.banner.say(text, choices)

    def show_fault(self, details: str, text: str = "") -> None:
        """`text` says what the fault has cost the user, where that is known."""
        logging.getLogger("mlstudio").error("%s", details)
        copy = partial(QApplication.clipboard().setText, details)
        self.say(
            text or _("Something went wrong inside ML Studio. Save your work before you go on."),
            {_("Copy the details"): copy},
        )

    def stop(self) -> None:
        """End its jobs, and undo what it has changed in the process."""
        self.session.close()
        process.window_closed(self)

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self.typing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.presenting:
            self.toggle_presenting()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.banner.place()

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
        self._retire()
        look = theme.Theme(self.preferences.dark, self._scale(), self.presenting)
        application.dress(self.preferences.language, look)
        self.workspace, self.pages = Workspace(self.session), QStackedWidget()
        self.pages.addWidget(self.workspace)
        self.topbar, contents = TopBar(self), QWidget()
        contents.setLayout(column(self.topbar, self.pages, gap=0))
        self.banner = Banner(contents)
        if self.presenting:
            Spotlight(contents)
        self.setCentralWidget(contents)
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
        if contents := self.takeCentralWidget():
            contents.deleteLater()
            QApplication.sendPostedEvents(contents, QEvent.Type.DeferredDelete)
