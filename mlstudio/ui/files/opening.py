"""Bringing a table, a scene or a lesson into the window: by name, by drop or by paste."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.scene import Scene
from mlstudio.core.scene.changes import first_picture, read_again, scene_of
from mlstudio.core.views.panes.summary import short, target_menu
from mlstudio.ui.banner import Choices
from mlstudio.ui.blocks.summary import add_choices
from mlstudio.ui.files import pickers
from mlstudio.ui.files.file_tasks import FileTask, FileTaskQueue
from mlstudio.ui.files.save_tracker import SaveTracker, Work, stamp_of
from mlstudio.ui.lessons.course import Course
from mlstudio.ui.shell import Shell

if TYPE_CHECKING:
    from mlstudio.core.files.reading import ReadOptions

SMALL = 200_000  # bytes that are read in less time than it takes to say so
SCENE = ".mlstudio"


class Opener(QObject):
    opened_table = Signal(object, object)  # its source, and the scene of the table before it

    def __init__(
        self,
        window: Shell,
        course: Course,
        file_tasks: FileTaskQueue,
        save_tracker: SaveTracker,
        show: Callable[[Work], None],
    ) -> None:
        super().__init__(window)
        self.window, self._course, self._show = window, course, show
        self._file_tasks, self._save_tracker = file_tasks, save_tracker
        self._reading: FileTask | None = None
        window.session.reread.connect(self._reread)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def ask(self, with_options: bool = False) -> None:
        from mlstudio.core.files.tables import SUFFIXES

        tables = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        known = _("Tables, scenes and lessons") + f" ({tables} *{SCENE} *.md)"
        first = _("Table files") + f" ({tables})" if with_options else known
        path = pickers.ask_to_open(self.window, _("Open"), [first, _("All files") + " (*)"])
        if path and with_options and path.suffix != SCENE:
            self.offer_options(path)
        elif path:
            self.open(path)

    def open(self, path: Path) -> None:
        path, suffix = path.absolute(), path.suffix.lower()
        if suffix == ".py":
            self.window.say(_("Opening never runs code. Choose “Load your own model…” for that."))
        elif suffix == ".md":
            pickers.remember(path, path.exists())
            self._course.open(path)
        elif suffix == SCENE:
            stamp = stamp_of(path)
            self.read_scene(path, lambda scene: self._opened(Work(scene, scene, path, stamp)))
        else:
            self.read_table(path)

    def paste(self) -> None:
        contents = QApplication.clipboard().mimeData()
        if contents and (path := _file_in(contents)):
            self.open(path)
        elif contents and "\n" in contents.text().strip():
            self.read_table(contents.text())
        else:
            self.window.say(_("Copy some rows in a spreadsheet first, then paste them here."))

    def read_scene(self, path: Path, then: Callable[[Scene], None]) -> None:
        from mlstudio.core.files.scenes import open_scene

        self._read(path, lambda progress: open_scene(path), then)

    def read_table(
        self, source: Path | str, options: "ReadOptions | None" = None, before: Work | None = None
    ) -> None:
        """`before` is the same table as it was read earlier, whose settings are to be kept."""
        from mlstudio.core.files import tables

        chosen, title = options or tables.ReadOptions(), _("Pasted table")

        def read(progress: Callable[[int, int], None]) -> Scene:
            if isinstance(source, Path):
                return first_picture(scene_of(tables.read_table(source, chosen, progress)))
            return first_picture(scene_of(tables.read_text(source, title, chosen)))

        def then(scene: Scene) -> None:
            work = Work(scene, scene, source=source, options=chosen)
            if before:
                # Roles that were only guessed are guessed anew, since the names may now be legible.
                guessed = before.kept and before.kept.data is before.scene.data and not before.path
                work.scene = read_again(before.scene, scene, keep_roles=not guessed)
                work.kept = scene if before.unsaved else work.scene
                if not before.scene.data.edited:  # then all that was done to it lives on here
                    self._save_tracker.drop(before)
            earlier = self._course.own_scene
            self._opened(work)
            if not before:
                self._ask_about_target()
                if earlier.data.title:
                    self.opened_table.emit(source, earlier)

        there = isinstance(source, str) or (stamp_of(source) and source.is_file())
        offer_options = partial(self.offer_options, source, chosen) if there else None
        self._read(source, read, then, offer_options)

    def came_from(self, path: Path, options: "ReadOptions") -> None:
        """The table in the window was read from `path` before the window opened."""
        work = self._save_tracker.current
        work.source, work.options = path.absolute(), options
        self._ask_about_target()

    def offer_options(self, source: Path | str, options: "ReadOptions | None" = None) -> None:
        from mlstudio.ui.files.options import OptionsDialog

        OptionsDialog(self.window, source, options, partial(self.read_table, source)).show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and watched.isWidgetType():
            # Here a drop is seen before a text box under the pointer can take it for typing.
            self.window.windowHandle().installEventFilter(self)
        elif isinstance(event, QDropEvent) and (path := _file_in(event.mimeData())):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the original
            event.accept()
            if event.type() == QEvent.Type.Drop:  # the file manager waits for this to return
                QTimer.singleShot(0, self, partial(self.open, path))
            return True
        return False

    def _read(
        self,
        source: Path | str,
        read: Callable[[Callable[[int, int], None]], Scene],
        then: Callable[[Scene], None],
        offer_options: Callable[[], None] | None = None,
    ) -> None:
        def job() -> Iterator[Scene]:
            yield read(task.advance)

        def fail(error: Exception) -> None:
            from mlstudio.core.files.dates import DayOrMonth

            if isinstance(source, Path) and not stamp_of(source):
                pickers.remember(source, usable=False)
            if offer_options and isinstance(error, DayOrMonth):
                offer_options()  # the dialog asks which comes first
            elif isinstance(error, StudioError):
                choices = {_("Open with options…"): offer_options} if offer_options else {}
                self.window.say(str(error), choices)
            else:
                self.window.session.report(error)

        if self._reading:  # it would arrive later, and displace this one
            self._file_tasks.cancel(self._reading)
        name = source.name if isinstance(source, Path) else _("Pasted table")
        task = FileTask(_("Opening “{name}”…", name=name), job, then, on_error=fail)
        if _size(source) > SMALL:
            self._reading = task
            self._file_tasks.run(task)
            return
        try:
            scene = next(job())
        except StudioError as error:
            fail(error)
        else:
            then(scene)

    def _reread(self, choices: dict[str, Any]) -> None:
        work = self._save_tracker.current
        if not (work.source and work.options):
            self.window.say(_("A scene holds its table as it was read. Open the table’s own file."))
            return
        # The columns' names may be read differently now, so their choices go by number.
        numbers = {c.name: str(k) for k, c in enumerate(work.scene.data.columns, 1)}
        kinds, roles = (
            {numbers.get(name, name): value for name, value in given.items()}
            for given in (work.options.kinds, work.options.roles)
        )
        kinds |= {numbers.get(name, name): kind for name, kind in choices.get("kinds", {}).items()}
        options = replace(work.options, **{"roles": roles, **choices, "kinds": kinds})
        again = partial(self.read_table, work.source, options, work)
        if work.scene.data.edited:
            text = _("The file will be read again, without your edits. Undo brings them back.")
            self.window.say(text, {_("Read it again"): again})
        else:
            again()

    def _ask_about_target(self) -> None:
        session, banner = self.window.session, self.window.banner
        data = session.scene.data
        notes = {note.code: note for note in data.notes}
        if doubt := notes.get("target-in-doubt"):
            names = [str(doubt.values[key]) for key in ("name", "rival")]
            question = _("Which column do you want to predict?")
        elif doubt := notes.get("target-empty"):
            names, question = [], doubt.text
        else:
            return
        others = QMenu()
        add_choices(others, target_menu(data, [str(data.target), *names]), session)
        choices = {short(name): partial(session.change, {"data.target": name}) for name in names}
        answers: Choices = {**choices, _("Another column…"): others}
        banner.say(question, answers, "news", again=self._ask_about_target)
        banner.while_true(session.changed, lambda: session.scene.data.target == data.target)

    def _opened(self, work: Work) -> None:
        self._reading = None
        if isinstance(path := work.path or work.source, Path):
            pickers.remember(path)
        self._show(work)


def _size(source: Path | str) -> int:
    if isinstance(source, str):
        return len(source)
    packed = source.suffix.lower() in (".xlsx", ".xlsm", ".ods")
    return source.stat().st_size * (5 if packed else 1) if stamp_of(source) else 0


def _file_in(contents: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in contents.urls() if url.isLocalFile()), None)
