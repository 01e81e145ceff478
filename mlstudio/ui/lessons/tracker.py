"""Keeps a step supplied with the facts that it names, for the scene as it now stands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from mlstudio.core.jobs.runner import Request
from mlstudio.core.lessons.facts import Facts, Found, block_facts, look_up, pane_of
from mlstudio.core.scene import Scene
from mlstudio.ui.jobs import place_for
from mlstudio.ui.panes import PlainPane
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

    def pane(self) -> PlainPane | None:
        """The one in sight, if it is a pane whose blocks are facts."""
        pane = self.workspace.inspector.panes.in_sight()
        return pane if isinstance(pane, PlainPane) else None

    def _wanted(self) -> Wanted:
        return self.session.scene.with_view(box=()), self._names()

    def _submit(self) -> None:
        scene, wanted = self.session.scene, self._wanted()
        names = wanted[1] - self._constants.keys()
        slow = set(filter(None, map(pane_of, names)))
        # A pane in sight is doing this very work, so its result is awaited and not made twice.
        pane, known = self.pane(), {}
        if pane and pane.name in slow:
            if not pane.settled:
                self._pause.start()
                return
            stopped = pane.result is self._stopped
            known[pane.name] = {} if stopped else block_facts(pane.result or (), pane.name)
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
        where = place_for(scene, "process" if slow - known.keys() else "thread")
        request = Request(partial(look_up, facts, names), receive, end, where, patience=0.3)
        self.session.runner("lesson").submit(request)

    def _note_cancelling(self, source: QWidget) -> None:
        pane = self.pane()
        if pane and pane.isAncestorOf(source):  # which has yet to hear of it
            QTimer.singleShot(0, self, lambda: setattr(self, "_stopped", pane.result))
