"""Writes scenes and drafts, in order, on a thread of their own."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

from mlstudio.core.jobs.worker import failure_of
from mlstudio.core.scene import Scene
from mlstudio.ui.files.drafts import Draft
from mlstudio.ui.files.save_tracker import SaveTracker, Work
from mlstudio.ui.session import Session
from mlstudio.ui.widgets import countdown

AUTOSAVE_AFTER = 1000  # milliseconds from the first edit, so that a long drag is saved as it goes
RETRY_AFTER = 5.0  # seconds from an autosave that failed


class SceneWriter(QObject):
    """A `JobRunner` drops a request when a newer one comes, but no write may be lost."""

    autosave_changed = Signal(object)  # the error that stopped it, or None once it works again
    _ended = Signal(object, object)

    def __init__(self, session: Session, save_tracker: SaveTracker, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.save_tracker = session, save_tracker
        self._thread, self._pending = ThreadPoolExecutor(1, "scene_writer"), 0
        self._drafts: dict[Work, Draft] = {}
        self._drafted: dict[Work, Scene] = {}
        self._failed: set[Work] = set()
        self.half_typed: Scene | None = None
        self._rest_until = 0.0
        self._timer = countdown(self, AUTOSAVE_AFTER, self._autosave_when_free)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)

    def run(self, job: Callable[[], object], then: Callable[[Exception | None], None]) -> None:
        def attempt() -> None:
            try:
                job()
                self._ended.emit(then, None)
            except Exception as error:
                self._ended.emit(then, failure_of(error))

        self._pending += 1
        self._thread.submit(attempt)

    def flush(self) -> None:
        """Wait until every write has ended and been heard of."""
        if self._pending:
            self._thread.submit(lambda: None).result()
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def notice(self) -> None:
        """Something has changed, which may need saving."""
        if not self._timer.isActive() and (self._drafts or self._unsaved()):
            self._timer.start()

    def notice_typing(self, scene: Scene | None) -> None:
        """Autosave `scene` for the present work: it has a cell that is still being typed in."""
        self.half_typed = scene
        self.notice()

    def adopt(self, work: Work, draft: Draft) -> None:
        self._drafts[work], self._drafted[work] = draft, work.scene

    def autosave(self) -> None:
        """Bring the drafts into line: one for each piece of unsaved work, and no others."""
        self._timer.stop()
        unsaved = self._unsaved()
        for work in [work for work in self._drafts if work not in unsaved]:
            self._drafted.pop(work, None)
            self._set_failed(work, None)
            self.run(self._drafts.pop(work).discard, self.session.report)
        for work, scene in unsaved.items():
            if self._drafted.get(work) is not scene:
                self._drafts[work], self._drafted[work] = self._drafts.get(work) or Draft(), scene
                write = partial(self._drafts[work].write, replace(work, scene=scene))
                self.run(write, partial(self._autosaved, work, time.monotonic()))

    def _unsaved(self) -> dict[Work, Scene]:
        scenes = {work: work.scene for work in self.save_tracker.unsaved}
        if self.half_typed:
            scenes[self.save_tracker.current] = self.half_typed
        return scenes

    def _autosave_when_free(self) -> None:
        if self._pending or time.monotonic() < self._rest_until:
            self._timer.start()
        else:
            self.autosave()

    def _autosaved(self, work: Work, began: float, error: Exception | None) -> None:
        # A huge table takes a while, and must not keep the processor busy all the time.
        rest = RETRY_AFTER if error else min(time.monotonic() - began, 2)
        self._rest_until = time.monotonic() + rest
        if error:
            self._drafted.pop(work, None)
            self.notice()
        self._set_failed(work, error if work in self._drafts else None)

    def _set_failed(self, work: Work, error: Exception | None) -> None:
        failing = bool(self._failed)
        self._failed = self._failed | {work} if error else self._failed - {work}
        if bool(self._failed) != failing:
            self.autosave_changed.emit(error)

    def _end(self, then: Callable[[Exception | None], None], error: Exception | None) -> None:
        self._pending -= 1
        then(error)
