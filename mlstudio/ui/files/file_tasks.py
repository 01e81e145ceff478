"""Slow openings and exports: one at a time, in turn, with a strip that shows progress."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from mlstudio.core.base.blocks import Progress
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import _
from mlstudio.core.jobs.runner import Request
from mlstudio.core.jobs.worker import Job, Where
from mlstudio.ui.shell import Shell
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import action, column, discard, label, push_button, row

T = TypeVar("T")


@dataclass(eq=False)
class FileTask:
    title: str
    job: Job  # it may yield `Progress`; the last other thing that it yields is its result
    on_result: Callable[[Any], object]
    where: Where = "thread"
    on_error: Callable[[Exception], None] | None = None
    progress: Progress | None = None
    result: Any = None

    def advance(self, done: int, total: int) -> None:
        """For a job that reports through a callback. Any thread may call it."""
        self.progress = Progress(done, total)


class FileTaskQueue(QObject):
    _asked = Signal(object, object)

    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self.window, self._queue = window, deque[FileTask]()
        self.strip: _Strip | None = None
        self._tick = QTimer(self, interval=150)  # so a quick task shows nothing at all
        self._tick.timeout.connect(self._show)
        self._asked.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._queue

    def run(self, task: FileTask) -> None:
        self._queue.append(task)
        if len(self._queue) == 1:
            self._start()

    def cancel(self, task: FileTask | None = None) -> None:
        """By default, the one that is running."""
        if self._queue and task in (None, self._queue[0]):
            self.window.session.runner("files").cancel()
            self._next()
        elif task and task in self._queue:
            self._queue.remove(task)

    def cancel_all(self) -> None:
        while self._queue:
            self.cancel(self._queue[-1])

    def ask(self, work: Callable[[], T]) -> T:
        """For a job that must paint: fonts and sheets of symbols belong to the window's thread."""
        answer = Future[T]()
        self._asked.emit(work, answer)
        while not wait([answer], 0.05).done:
            checkpoint()
        return answer.result()

    def _answer(self, work: Callable[[], T], answer: Future[T]) -> None:
        try:
            answer.set_result(work())
        except Exception as error:
            answer.set_exception(error)

    def _start(self) -> None:
        task = self._queue[0]

        def receive(value: object) -> None:
            if isinstance(value, Progress):
                task.progress = value
            else:
                task.result = value

        def end(error: Exception | None) -> None:
            self._next()
            if error is None:
                task.on_result(task.result)
            else:
                (task.on_error or self.window.session.report)(error)

        self.window.session.runner("files").submit(Request(task.job, receive, end, task.where))
        self._tick.start()

    def _next(self) -> None:
        self._queue.popleft()
        self._tick.stop()
        if self.strip:
            discard(self.strip)
            self.strip = None
        if self._queue:
            self._start()

    def _show(self) -> None:
        self.strip = self.strip or _Strip(self.window, self.cancel)
        self.strip.show_task(self._queue[0])


class _Strip(QFrame):
    """It floats over the window itself, and so outlasts a rebuilding of the contents."""

    def __init__(self, window: Shell, cancel: Callable[[], None]) -> None:
        super().__init__(window)
        self.setObjectName("card")
        self.title, self.bar = label(), QProgressBar(textVisible=False)
        self.bar.setAccessibleName(_("Progress"))
        self.cancel = push_button(_("Cancel"), cancel)
        action(self, _("Cancel"), cancel, "Esc")
        self.setLayout(row(column(self.title, self.bar), self.cancel, gap=14, pad=(14, 10)))

    def show_task(self, task: FileTask) -> None:
        window, progress = self.window(), task.progress
        title = self.fontMetrics().elidedText(task.title, Qt.TextElideMode.ElideMiddle, px(290))
        self.title.setText(title)
        self.bar.setMaximum(1000 if progress else 0)
        self.bar.setValue(1000 * progress.done // max(progress.total, 1) if progress else 0)
        self.resize(px(420), self.sizeHint().height())
        self.move((window.width() - self.width()) // 2, px(112))
        self.show()
        self.raise_()
