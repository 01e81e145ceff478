"""Keeps a step supplied with the facts that it names, for the scene as it now stands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from mlstudio.core.jobs.runner import Request
from mlstudio.core.lessons.facts import Facts, Found, block_facts, look_up, pane_of
from mlstudio.core.scene import Scene
from mlstudio.ui.jobs import place_for
from mlstudio.ui.panes import JobPane
from mlstudio.ui.widgets import countdown
from mlstudio.ui.workspace import Workspace

Wanted = tuple[Scene, set[str]]  # a scene, and the names of its facts


class Tracker(QObject):
    found = Signal(object, object)  # a scene, and its facts by name

    def __init__(
        self, workspace: Workspace, start: Scene, names: Callable[[], set[str]], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.workspace, self.session = workspace, workspace.session
        self._start, self._names = start, names
        self._constants: Found = {}  # facts about the step's start, which never change
        self._answered: Wanted | None = None
        self._asked: Wanted | None = None
        self._stopped: object = None  # what a pane showed when its job was cancelled
        self._pause = countdown(self, 15, self._submit)
        self.session.cancelled.connect(self._note_cancelling)

    @property
    def fresh(self) -> bool:
        return self._answered == self._wanted()

    def request(self) -> None:
        if self._asked != self._wanted() and not self._pause.isActive():
            self._pause.start()

    def stop(self) -> None:
        self._pause.stop()
        if "lesson" in self.session.runners:
            self.session.runner("lesson").cancel()

    def panes(self) -> dict[str, JobPane]:
        """Those in sight, by the name that their facts bear."""
        panes = {**self.workspace.inspector.panes, "experiment": self.workspace.experiment}
        return {k: p for k, p in panes.items() if isinstance(p, JobPane) and p.isVisible()}

    def _wanted(self) -> Wanted:
        return self.session.scene.with_view(box=()), self._names()

    def _submit(self) -> None:
        scene, wanted = self.session.scene, self._wanted()
        names = wanted[1] - self._constants.keys()
        slow = set(filter(None, map(pane_of, names)))
        # A pane in sight is doing this very work, so its result is awaited and not made twice.
        shown = {name: pane for name, pane in self.panes().items() if name in slow}
        if not all(pane.settled for pane in shown.values()):
            self._pause.start()
            return
        known = {
            name: {} if pane.result is self._stopped else block_facts(pane.result or (), name)
            for name, pane in shown.items()
        }
        at_start = wanted[0] == self._start.with_view(box=())
        facts = Facts(scene, None if at_start else Facts(self._start), known)
        self._asked = wanted

        def receive(values: Found) -> None:
            self._constants |= {k: v for k, v in values.items() if k.startswith("start.")}
            self._answered = wanted
            self.found.emit(scene, self._constants | values)

        def end(error: Exception | None) -> None:
            if error is not None:
                receive({})
                self.session.report(error)

        if not names:
            receive({})
            return
        where = place_for(scene, "process" if slow - shown.keys() else "thread")
        request = Request(partial(look_up, facts, names), receive, end, where, patience=0.3)
        self.session.runner("lesson").submit(request)

    def _note_cancelling(self, source: QWidget) -> None:
        def note(pane: JobPane) -> None:
            self._stopped = pane.result

        for pane in self.panes().values():
            if pane.isAncestorOf(source):
                QTimer.singleShot(0, self, partial(note, pane))
