"""What the window offers to its parts, such as the course and the documents."""

import logging
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.scene import Scene
from mlstudio.ui.banner import Banner, Choices
from mlstudio.ui.half_typed import Typing
from mlstudio.ui.preferences import Preferences, store
from mlstudio.ui.session import Session
from mlstudio.ui.workspace import Workspace


class Shell(QMainWindow):
    look_changed = Signal()  # the language, the theme or the size
    page_turned = Signal()
    panels_changed = Signal()
    # The contents, which `Window` builds anew for each look:
    workspace: Workspace
    pages: QStackedWidget
    banner: Banner

    def __init__(self, scene: Scene, language: str | None) -> None:
        super().__init__()
        self.preferences = Preferences.load()
        self.preferences.language = language or self.preferences.language
        self.presenting = self.browsing_lessons = self.in_lesson = False
        self.folded: set[str] = set()  # of "sidebar" and "results"
        self.session, self.typing = Session(scene, self), Typing(self)
        self.session.said.connect(self.say)
        self.session.confirmed.connect(self.confirm)
        self.session.asked.connect(self.say)
        self.session.failed.connect(self.show_fault)

    @property
    def page(self) -> str:
        return "lessons" if self.browsing_lessons else self.session.scene.view["page"]

    def show_page(self, name: str) -> None:
        self.browsing_lessons = name == "lessons"
        self.page_turned.emit()
        if not self.browsing_lessons:
            self.session.change({"view.page": name})

    def prefer(self, **choices: str | bool | float) -> None:
        for key, value in choices.items():
            setattr(self.preferences, key, value)
            store().setValue(key, str(value))
        self.look_changed.emit()

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self.folded = {"sidebar", "results"} if self.presenting else set()
        # Qt leaves the full screen if the contents ask for more, as on an 800×600 projector.
        self.setMinimumSize(*(1, 1) if self.presenting else (0, 0))
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self.look_changed.emit()

    def fold(self, panel: str, folded: bool) -> None:
        self.folded = self.folded | {panel} if folded else self.folded - {panel}
        self.arrange_panels()

    def arrange_panels(self) -> None:
        """A lesson takes the sidebar's place, and folds or unfolds the results as a step needs."""
        self.workspace.sidebar.setVisible("sidebar" not in self.folded and not self.in_lesson)
        self.workspace.show_inspector("results" not in self.folded)
        self.panels_changed.emit()

    def say(self, text: str, choices: Choices | None = None) -> None:
        """Tell of trouble."""
        self.banner.say(text, choices, "warning", again=partial(self.say, text, choices))

    def confirm(self, text: str, choices: Choices | None = None) -> None:
        """Tell that something has worked."""
        self.banner.say(text, choices, "news", again=partial(self.confirm, text, choices))

    def show_fault(self, details: str, text: str = "") -> None:
        """`text` says what the fault has cost the user, where that is known."""
        logging.getLogger("mlstudio").error("%s", details)
        text = text or _("Something went wrong inside ML Studio. Save your work before you go on.")
        self.say(text, {_("Copy the details"): partial(QApplication.clipboard().setText, details)})
