"""Writes scenes and drafts, in order, on a thread of their own."""

import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

from mlstudio.core.i18n import _
from mlstudio.core.jobs.worker import JobFailed
from mlstudio.core.notes import StudioError
from mlstudio.core.scene import Scene
from mlstudio.ui.files.drafts import Draft
from mlstudio.ui.files.ledger import Ledger, Work
from mlstudio.ui.session import Session
from mlstudio.ui.widgets import countdown

AUTOSAVE_AFTER = 1000  # milliseconds from the first edit, so that a long drag is saved as it goes


class Keeper(QObject):
    """A lane would not do: it drops a request when a newer one comes, and no write may be lost."""

    _ended = Signal(object, object)

    def __init__(self, session: Session, ledger: Ledger, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.ledger = session, ledger
        self._thread, self._pending = ThreadPoolExecutor(1, "keeper"), 0
        self._drafts: dict[Work, Draft] = {}
        self._drafted: dict[Work, Scene] = {}
        self._warned, self._rest_until = False, 0.0
        self._timer = countdown(self, AUTOSAVE_AFTER, self._autosave_when_free)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)

    def run(self, job: Callable[[], object], then: Callable[[Exception | None], None]) -> None:
        def attempt() -> None:
            try:
                job()
                self._ended.emit(then, None)
            except StudioError as error:
                self._ended.emit(then, error)
            except Exception:
                self._ended.emit(then, JobFailed(traceback.format_exc()))

        self._pending += 1
        self._thread.submit(attempt)

    def flush(self) -> None:
        """Wait until every write has ended and been heard of."""
        if self._pending:
            self._thread.submit(int).result()
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def notice(self) -> None:
        """Something has changed, which may need saving."""
        if not self._timer.isActive() and (self._drafts or self.ledger.current.unsaved):
            self._timer.start()

    def adopt(self, work: Work, draft: Draft) -> None:
        self._drafts[work], self._drafted[work] = draft, work.scene

    def autosave(self) -> None:
        """Bring the drafts into line: one for each piece of unsaved work, and no others."""
        self._timer.stop()
        unsaved = self.ledger.unsaved
        for work in [work for work in self._drafts if work not in unsaved]:
            self._drafted.pop(work, None)
            self.run(self._drafts.pop(work).discard, self.session.report)
        for work in unsaved:
            if self._drafted.get(work) is not work.scene:
                self.adopt(work, self._drafts.get(work) or Draft())
                write = partial(self._drafts[work].write, replace(work))
                self.run(write, partial(self._autosaved, work, time.monotonic()))

    def _autosave_when_free(self) -> None:
        busy = self._pending or time.monotonic() < self._rest_until
        self._timer.start() if busy else self.autosave()

    def _autosaved(self, work: Work, began: float, error: Exception | None) -> None:
        # A huge table takes a while, and must not keep the processor busy all the time.
        self._rest_until = time.monotonic() + min(time.monotonic() - began, 2)
        if error is not None:
            self._drafted.pop(work, None)
            if not isinstance(error, StudioError):
                self.session.report(error)
            elif not self._warned:
                text = _("Autosave is not working, so save often. {reason}", reason=str(error))
                self.session.said.emit(text)
        self._warned = error is not None

    def _end(self, then: Callable[[Exception | None], None], error: Exception | None) -> None:
        self._pending -= 1
        then(error)
