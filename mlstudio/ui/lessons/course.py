"""The window's side of the course. It outlives the window's contents, so it holds all the state.

The rest of the course is imported when it is first used, which keeps the start quick.
"""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QBoxLayout, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.scene import Scene
from mlstudio.core.scene.history import History
from mlstudio.ui import application
from mlstudio.ui.files.file_tasks import FileTaskQueue
from mlstudio.ui.preferences import store
from mlstudio.ui.session import NO_ROWS
from mlstudio.ui.shell import Shell

if TYPE_CHECKING:
    from mlstudio.core.lessons.lesson import Lesson
    from mlstudio.core.lessons.progress import CourseProgress
    from mlstudio.core.lessons.run import Run
    from mlstudio.ui.lessons.page import LessonsPage
    from mlstudio.ui.lessons.panel import LessonPanel


class Course(QObject):
    def __init__(self, window: Shell, file_tasks: FileTaskQueue) -> None:
        super().__init__(window)
        self.window, self.session, self.file_tasks = window, window.session, file_tasks
        self.run: Run | None = None
        self.panel: LessonPanel | None = None
        self.page: LessonsPage | None = None
        self.runs: dict[Path, Run] = {}  # so that a lesson is found as it was left
        # The user's own history, tool, class and whether the results were folded away.
        self._parked: tuple[History, str, int, bool] | None = None
        self._warned = False
        window.page_turned.connect(self.follow_page)

    @property
    def active(self) -> bool:
        return self.run is not None

    @property
    def own_scene(self) -> Scene:
        """The user's own scene, whether or not a lesson has parked it."""
        return self._parked[0].scene if self._parked else self.session.scene

    @cached_property
    def progress(self) -> "CourseProgress":
        from mlstudio.core.lessons.progress import CourseProgress

        return CourseProgress(application.data_folder() / "lessons")

    @property
    def beginner(self) -> bool:
        """Whether the student follows the beginner's route."""
        return str(store().value("beginner")) == "True"

    @beginner.setter
    def beginner(self, chosen: bool) -> None:
        store().setValue("beginner", str(chosen))

    def follow_page(self) -> None:
        """Show the catalogue in `window.pages`, or go back to the workspace."""
        if not self.window.browsing_lessons:
            self.window.pages.setCurrentWidget(self.window.workspace)
            return
        from mlstudio.ui.lessons.page import LessonsPage

        for run in self.runs.values():
            self.progress.catch_up(run.lesson, run.record)
        if self.page is None:
            self.page = LessonsPage(self)
            self.window.pages.addWidget(self.page)
        self.window.pages.setCurrentWidget(self.page)
        self.page.refresh()

    def open(self, path: Path) -> None:
        """Start the lesson in a file, as it is now. Trouble is said in the banner."""
        from mlstudio.core.lessons.checking import check_form
        from mlstudio.core.lessons.reading import read_lesson

        try:
            check_form(lesson := read_lesson(Path(path).resolve()))
        except StudioError as error:
            self.window.say(str(error), {_("Try again"): lambda: self.open(path)})
            return
        self.runs.pop(lesson.path, None)
        self.start(lesson)

    def begin(self, lesson: "Lesson") -> None:
        """From its card. A teacher's file is checked first, unless it has been running."""
        from mlstudio.core.lessons.catalogue import is_bundled

        if is_bundled(lesson) or lesson.path in self.runs:
            self.start(lesson)
        else:
            self.open(lesson.path)

    def start(self, lesson: "Lesson") -> None:
        from mlstudio.core.lessons.run import Run

        self._drop_panel()
        session, folded = self.session, "results" in self.window.folded
        self._parked = self._parked or (session.history, session.tool, session.brush, folded)
        if lesson.path not in self.runs:
            self.runs[lesson.path] = Run(lesson, self.progress.record(lesson))
        self.run = run = self.runs[lesson.path]
        run.follow_language()
        self.window.in_lesson = True
        # In a lesson, a row with no label is a sample to predict, and not a fault.
        session.muted = ("no-label", *lesson.head.quiet)
        self.window.show_page(session.scene.view["page"])
        self.window.banner.dismiss()
        self.turn_to(run.index)

    def turn_to(self, index: int) -> None:
        assert self.run
        self._drop_panel()
        self.run.turn_to(index)
        self.session.swap_history(self.run.visit.history)
        self.session.point(selection=NO_ROWS, lit=NO_ROWS)
        self._add_panel().set_stage()
        self.keep()

    def leave(self) -> None:
        """End the running lesson, if any, and bring the user's own scene back."""
        if self._parked is None:
            return
        self._drop_panel()
        self.window.workspace.player.allow(True)
        self.window.workspace.inspector.sift("", None)
        history, tool, brush, folded = self._parked
        self.run, self.window.in_lesson, self.session.muted = None, False, ()
        self.session.swap_history(history)
        self._parked = None
        self.session.point(tool=tool, brush=brush, selection=NO_ROWS, lit=NO_ROWS)
        self.window.fold("results", folded)
        self.window.workspace.make_room(False)

    def finish(self, following: "Lesson | None" = None) -> None:
        """Go on to another lesson, or to the list. This one will open again at its first step."""
        assert self.run
        run = self.run
        self.leave()
        run.record.step = 0
        self.runs.pop(run.lesson.path, None)
        self.keep(run)
        if following:
            self.start(following)
        else:
            self.window.show_page("lessons")

    def keep(self, run: "Run | None" = None) -> None:
        """Save the progress. A folder that cannot be written is mentioned once."""
        run = run or self.run
        assert run
        try:
            self.progress.keep(run.lesson, run.record, run.unsaved)
            run.unsaved.clear()
        except StudioError as error:
            if not self._warned:
                self._warned = True
                self.window.say(_("Your progress cannot be kept. {reason}", reason=str(error)))

    def rebuild(self) -> None:
        """The window has new contents."""
        self.page = self.panel = None
        if self.run:
            self.run.follow_language()
            self.session.swap_history(self.run.visit.history)
            self._add_panel().set_stage(tools=False)
        self.follow_page()

    def show_glossary(self, key: str = "") -> QWidget:
        """With a `key`, that term comes first."""
        from mlstudio.ui.lessons.glossary import GlossaryDialog

        dialog = self.window.findChild(GlossaryDialog) or GlossaryDialog(self.window, self.start)
        dialog.look_up(key)
        dialog.show()
        dialog.activateWindow()
        return dialog

    def _add_panel(self) -> "LessonPanel":
        from mlstudio.ui.lessons.panel import LessonPanel

        layout = self.window.workspace.layout()
        assert isinstance(layout, QBoxLayout) and self.run
        self.window.arrange_panels()  # the sidebar goes first, or the window would grow
        self.panel = LessonPanel(self, self.run)
        layout.insertWidget(0, self.panel)
        self.panel.show()
        return self.panel

    def _drop_panel(self) -> None:
        self.window.typing.finish()  # it belongs to the history that is about to be put aside
        if self.panel is not None:
            self.keep()
            self.panel.retire()
            self.panel = None
