"""Panes that are filled by a job in the background. A hidden pane computes nothing."""

import time
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from mlstudio.core.base.blocks import Block, Progress, Stale, Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.jobs.runner import Request
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.slow_results import SlowResults, results_blocks, slow_results
from mlstudio.ui.blocks.view import BlockPane
from mlstudio.ui.canvas.loader import FrameLoader
from mlstudio.ui.jobs import place_for
from mlstudio.ui.session import Session
from mlstudio.ui.widgets import countdown

_LARGE = 1_000  # rows


def _work(scene: Scene) -> Any:
    return scene.with_view(box=(), tab="")


class JobPane(BlockPane):
    """Shows `controls(scene)` at once, and under them whatever `job(scene)` last yielded."""

    def __init__(
        self,
        session: Session,
        job: Callable[[Scene], Iterator[Any]],
        controls: Callable[[Scene], list[Block]] = lambda scene: [],
        reads: Callable[[Scene], Any] = _work,
        runner: str = "side",
    ) -> None:
        super().__init__(session)
        self.session, self._job, self._controls, self._reads = session, job, controls, reads
        self._runner = runner
        self.result: Any = None
        self._asked: Any = None  # what the job read, for the latest request,
        self._answered: Any = None  # for `result`,
        self._ended: Any = None  # and for the last job that ran to its end
        self._pause, self._submitted = countdown(self, 0, self._submit), 0.0
        session.changed.connect(self.slow_results)
        session.cancelled.connect(self._cancel)

    @property
    def fresh(self) -> bool:
        return self._answered == self._reads(self.session.scene)

    @property
    def settled(self) -> bool:
        return not self.isVisible() or self._ended == self._reads(self.session.scene)

    def slow_results(self) -> None:
        if self.isVisible():
            self.request()
            self.redraw()

    def request(self) -> None:
        """A drag asks only now and then, and on a large table not until it pauses."""
        scene = self.session.scene
        if self._asked == self._reads(scene):
            return
        if len(scene.data) > _LARGE and self._runner == "side":
            self._pause.start(90)
        elif not self._pause.isActive():
            self._pause.start(round(1000 * max(0.02, self._submitted + 0.15 - time.monotonic())))

    def redraw(self) -> None:
        blocks = self.result or []
        shown = blocks if self.fresh else [Stale(block) for block in blocks]
        self.set_blocks([*self._controls(self.session.scene), *shown])

    def redraw_if_useful(self) -> None:
        self.redraw()

    def receive(self, result: Any) -> None:
        self.result = result

    def fail(self, error: Exception) -> None:
        self.result = [Text(str(error), "note")] if isinstance(error, StudioError) else []

    def showEvent(self, event: QShowEvent) -> None:
        self.slow_results()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        if self._asked != self._ended and self._runner in self.session.runners:
            self.session.runner(self._runner).cancel()
            self._asked = None

    def _submit(self) -> None:
        scene = self.session.scene
        asked = self._asked = self._reads(scene)
        self._ended, self._submitted = None, time.monotonic()

        def receive(result: Any) -> None:
            self.receive(result)
            self._answered = asked
            self.redraw_if_useful()

        def end(error: Exception | None) -> None:
            self._ended = asked
            if error is not None:
                self.fail(error)
                self._answered = asked
                self.redraw()
                self.session.report(None if isinstance(error, StudioError) else error)

        where = place_for(scene, "process") if self._runner == "side" else "process"
        patience = 0.04 if self._runner == "side" else 0.15
        request = Request(partial(self._job, scene), receive, end, where, patience=patience)
        self.session.runner(self._runner).submit(request)

    def _cancel(self, source: QWidget) -> None:
        if self.isAncestorOf(source):
            self.session.runner(self._runner).cancel()
            self._ended = self._asked
            self.stop_showing_progress()
            self.redraw()

    def stop_showing_progress(self) -> None:
        self.result = _stopped(self.result)


class ResultsPane(JobPane):
    """The frame's own blocks come with it, and its followers a little later."""

    def __init__(self, session: Session, loader: FrameLoader) -> None:
        super().__init__(session, slow_results)
        self.loader, self.result, self._known = loader, SlowResults(), SlowResults()
        self._subject: Any = None
        loader.framed.connect(self.slow_results)

    def slow_results(self) -> None:
        # While a frame is on its way, it will call this again; the frame comes first.
        if self.loader.fresh or self.sender() is self.loader:
            super().slow_results()

    def redraw(self) -> None:
        scene = self.session.scene
        if (subject := (scene.spec.id, scene.task, scene.data.source)) != self._subject:
            self._subject, self._known = subject, SlowResults()
        fresh = self.result if self.fresh else SlowResults()
        self.set_blocks(results_blocks(scene, self.loader.frame, fresh, self._known))

    def redraw_if_useful(self) -> None:
        if self.loader.fresh:  # otherwise the next frame redraws it anyway
            self.redraw()

    def receive(self, result: SlowResults) -> None:
        self.result = result
        parts = {field.name: getattr(result, field.name) for field in fields(result)}
        self._known = replace(self._known, **{k: v for k, v in parts.items() if v is not None})

    def fail(self, error: Exception) -> None:
        remarks = (Text(str(error), "muted"),) if isinstance(error, StudioError) else ()
        self.result = self._known = SlowResults(remarks=remarks)

    def stop_showing_progress(self) -> None:
        self.result = replace(self.result, testing=tuple(_stopped(self.result.testing or ())))


def _stopped(blocks: Any) -> list[Block]:
    note = Text(_("Stopped. This shows only what was finished."), "note")
    return [note if isinstance(block, Progress) else block for block in blocks]
