"""What the widgets share. They never talk to each other: they propose scenes here, and listen."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from mlstudio.core.base.arrays import Ints
from mlstudio.core.base.blocks import Changes
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Note, Refusal, StudioError
from mlstudio.core.base.parameters import Number
from mlstudio.core.base.typeset import typeset
from mlstudio.core.data.bundled_words import local_words
from mlstudio.core.jobs.runner import JobRunner, Request
from mlstudio.core.jobs.worker import Worker
from mlstudio.core.learning.case import CASE
from mlstudio.core.scene import Scene
from mlstudio.core.scene.changes import change, parameter_at
from mlstudio.core.scene.history import History
from mlstudio.core.views.table_edits import translated

NO_ROWS = np.zeros(0, dtype=int)


class Session(QObject):
    changed = Signal()  # the scene
    pointed = Signal()  # the tool, the brush, the selection, or what is lit
    said = Signal(str)  # a sentence for the user, such as why a change was refused
    confirmed = Signal(str)  # that something has worked
    asked = Signal(str, object)  # the same, and what each of its buttons does, by label
    reread = Signal(object)  # other `ReadOptions`, by name, for the table's file
    commanded = Signal(str)  # a button's {"do": NAME}, for whichever part of the window knows NAME
    typing = Signal(object)  # the scene that a half-typed cell would give, or None when it closes
    failed = Signal(str)  # the traceback of a fault of our own
    figure_menu = Signal(object, object)  # a Chart, or None for the canvas, and where on screen
    cancelled = Signal(object)  # the widget whose Cancel button was pressed
    typeset = Signal()  # formulas that were asked for are ready
    _posted = Signal(object)

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(scene)
        self.tool, self.brush = "place", 0  # the brush is the class that new points get
        self.selection: Ints = NO_ROWS  # ids
        self.lit: Ints = NO_ROWS  # ids of the rows that something is pointing at
        self.lit_marks: tuple[str, ...] = ()  # the names of the marks that a symbol stands for
        self.muted: tuple[str, ...] = ()  # the codes of notes that are not shown beside the canvas
        self.runners: dict[str, JobRunner] = {}
        self._live_worker = Worker(low_priority=False)
        self._unset: set[str] = set()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def scene(self) -> Scene:
        return self.history.scene

    def go(self, scene: Scene, gesture: object = None) -> None:
        """Show `scene`. Successive scenes with one `gesture` are undone in one step."""
        if scene != self.scene:
            self._travel(lambda: self.history.go(scene, gesture))

    def change(self, changes: Changes, gesture: object = None) -> bool:
        """Some paths change no scene: `do`, `copy`, and `read.KEY`, which reads the file again."""
        if "do" in changes:
            self.commanded.emit(changes["do"])
            return True
        if "copy" in changes:
            QGuiApplication.clipboard().setText(changes["copy"])
            self.confirmed.emit(_("Copied. Paste it into a spreadsheet or a document."))
            return True
        if any(path.startswith("read.") for path in changes):
            self.reread.emit({path.removeprefix("read."): value for path, value in changes.items()})
            return True
        try:
            scene = change(self.scene, changes)
            if "data" in changes:
                scene = translated(scene, local_words(scene.data))
            self.go(scene, gesture)
        except StudioError as error:
            if isinstance(error, Refusal):
                self.ask(error.note)
            else:
                self.said.emit(str(error))
            self.changed.emit()  # the control that asked goes back to the scene's value
            return False
        return True

    def ask(self, note: Note) -> None:
        """Say `note`, with a button for each of its remedies."""
        choices = {_(label): partial(self.change, changes) for label, changes in note.remedies}
        self.asked.emit(note.text, choices)

    def drag(self, changes: Changes, gesture: object) -> None:
        """Like `change`, for a hand that may stray past a parameter's range."""
        legal = dict(changes)
        for path, value in changes.items():
            try:
                parameter = parameter_at(self.scene, path)
            except StudioError:
                return  # the handle is on an earlier model's chart, which is about to go
            if isinstance(parameter, Number) and math.isfinite(parameter.high):
                legal[path] = parameter.nearest(value)
        self.change(legal, gesture)

    def choose_case(self, ids: Ints, gesture: object = None) -> None:
        """A single row becomes the case, for a model that explains one."""
        if len(ids) == 1 and CASE in self.scene.spec.model.view_parameters:
            self.change({"view.case": int(ids[0]) + 1}, gesture)

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def swap_history(self, history: History) -> History:
        """Work on another history, as a lesson does, and hand back the present one."""
        earlier = self.history
        self._travel(lambda: setattr(self, "history", history))
        return earlier

    def point(self, **state: object) -> None:
        """Set `tool`, `brush`, `selection`, `lit` or `lit_marks`."""
        for name, value in state.items():
            setattr(self, name, value)
        self.pointed.emit()

    def runner(self, name: str) -> JobRunner:
        """Runners whose name starts with "live" come first; the others give way to them.

        The live ones share a process, and so its fits and its copy of scikit-learn.
        """
        if name not in self.runners:
            worker = self._live_worker if name.startswith("live") else Worker(low_priority=True)
            self.runners[name] = JobRunner(self._posted.emit, worker)
        return self.runners[name]

    def ask_typesetting(self, formulas: Iterable[str]) -> None:
        """ziamath is slow to load and slow on a new formula, so it works in the background."""
        self._unset.update(formulas)
        batch = tuple(self._unset)

        def end(error: Exception | None) -> None:
            self._unset.difference_update(batch)
            self.report(error)
            if error is None:
                self.typeset.emit()

        job = partial(map, typeset, batch)
        self.runner("formulas").submit(Request(job, lambda drawing: None, end, patience=math.inf))

    @property
    def idle(self) -> bool:
        return all(runner.idle for runner in self.runners.values())

    def report(self, error: Exception | None) -> None:
        """Tell the user how a job ended, if it ended badly."""
        if isinstance(error, StudioError):
            self.said.emit(str(error))
        elif error is not None:
            self.failed.emit(str(error))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A `StudioError` ends the block, and the user is told why."""
        try:
            yield
        except StudioError as error:
            self.report(error)

    def close(self) -> None:
        while self.runners:
            self.runners.popitem()[1].close()

    def _travel(self, move: Callable[[], None]) -> None:
        before = self.scene.data
        move()
        data = self.scene.data
        if data.ids is not before.ids:
            same_name = (data.source, data.title) == (before.source, before.title)
            same = same_name and data.origin == before.origin
            self.selection = data.ids[data.rows(self.selection)] if same else NO_ROWS
            self.lit = NO_ROWS
        self.brush = max(0, min(self.brush, len(data.labels or ()) - 1))
        self.changed.emit()

    def _call(self, callback: Callable[[], None]) -> None:
        callback()
