"""The panes' widgets, which jobs fill in the background.

A hidden pane computes nothing, unless a chart of its own is in the centre.
"""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from mlstudio.core.base.blocks import Block, Chart, Progress, Stale, Text, keyed
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.tasks import Task
from mlstudio.core.jobs.runner import Request
from mlstudio.core.scene import Scene
from mlstudio.core.views import registry
from mlstudio.core.views.panes import results
from mlstudio.core.views.panes.results import SlowResults
from mlstudio.ui.blocks.view import BlockPane
from mlstudio.ui.canvas.loader import FrameLoader
from mlstudio.ui.jobs import place_for
from mlstudio.ui.session import Session
from mlstudio.ui.widgets import countdown

Result = TypeVar("Result")
Sieve = Collection[str]  # the names of the blocks that a lesson's step shows
_LARGE = 1_000  # rows
# The runners: for the pane in sight, for a hidden one, for one that fills its page, and for a
# quick job that shares the canvas's fits.
_SIDE, _HIDDEN, _LONG, _QUICK = "side", "centre", "long", "live details"
_OWN_WIDGETS = {  # of the panes that are more than a column of blocks
    "table": "table.pane.TablePane",
    "report": "project.report.ReportPane",
}


class Job(Generic[Result]):
    """Holds what `run(scene)` last yielded, and knows whether the scene has moved on since."""

    def __init__(
        self,
        session: Session,
        run: Callable[[Scene], Iterator[Result]],
        reads: Callable[[Scene], object],
        on_news: Callable[[], None],
    ) -> None:
        self._session, self._run, self._reads, self._on_news = session, run, reads, on_news
        self.result: Result | None = None
        self.scene: Scene | None = None  # that the result is for
        self.failure = ""  # why there is no result
        self.runner = ""
        self._pending: Request | None = None
        self._asked: object = None  # what the latest request read

    @property
    def outdated(self) -> bool:
        return self._asked != self._reads(self._session.scene)

    @property
    def fresh(self) -> bool:
        if self.scene is None:
            return False
        return self._reads(self.scene) == self._reads(self._session.scene)

    @property
    def running(self) -> bool:
        return self._pending is not None

    def submit(self, runner: str) -> None:
        if runner != self.runner:
            self.stop()
        scene = self._session.scene
        self._asked = self._reads(scene)

        def receive(result: Result | None, failure: str = "") -> None:
            self.result, self.failure, self.scene = result, failure, scene
            self._on_news()

        def end(error: Exception | None) -> None:
            if self._pending is request:
                self._pending = None
            if error is None:
                self._on_news()
            elif isinstance(error, StudioError):
                receive(None, str(error))
            else:
                receive(None)
                self._session.report(error)

        where = place_for(scene, "thread" if runner.startswith("live") else "process")
        request = Request(partial(self._run, scene), receive, end, where, patience=0.04)
        if runner == _LONG:
            request = replace(request, where="process", patience=0.15)
        self.runner, self._pending = runner, request
        self._session.runner(runner).submit(request)

    def stop(self, for_good: bool = False) -> None:
        """It will be run again when it is next wanted, unless it is stopped `for_good`."""
        if self._pending and self.runner in self._session.runners:
            self._session.runner(self.runner).cancel()
            self._pending = None
            self._asked = self._asked if for_good else None


class JobPane(BlockPane):
    """Runs its `jobs` while they are wanted, and shows the `blocks` that come of them."""

    redrawn = Signal()
    jobs: tuple[Job, ...]

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self.session, self.name = session, name
        self.charts: dict[str, Chart] = {}
        self.sieve: Sieve | None = None  # a lesson's, which leaves out what it has not taught
        self._pause, self._submitted = countdown(self, 0, self._submit), 0.0
        session.changed.connect(self.follow)
        session.cancelled.connect(self._cancel)

    def blocks(self) -> list[Block]:
        raise NotImplementedError

    def submit(self) -> None:
        """Submit the jobs that are outdated."""
        raise NotImplementedError

    def drop_progress(self) -> None:
        """The user has cancelled, so the progress bar gives way to a remark."""
        raise NotImplementedError

    @property
    def watched(self) -> bool:
        """Whether it is in sight, or else a chart of its own is."""
        scene = self.session.scene
        central = registry.maker_of(scene, scene.view["figure"]) == self.name
        return self.isVisible() or (central and self.window().isVisible())

    @property
    def wanted(self) -> tuple[Job, ...]:
        return self.jobs if self.watched else ()

    @property
    def fresh(self) -> bool:
        return all(job.fresh for job in self.wanted or self.jobs)

    @property
    def settled(self) -> bool:
        return not any(job.outdated or job.running for job in self.wanted)

    def follow(self) -> None:
        wanted = self.wanted
        for job in self.jobs:
            if job not in wanted or (job.runner == _SIDE and not self.isVisible()):
                job.stop()
        # A drag asks only now and then, and on a large table not until it pauses.
        if any(job.outdated for job in wanted):
            if registry.pane_named(self.name).wide:  # it has no canvas to make way for
                self._pause.start(0)
            elif len(self.session.scene.data) > _LARGE:
                self._pause.start(90)
            elif not self._pause.isActive():
                wait = max(0.02, self._submitted + 0.15 - time.monotonic())
                self._pause.start(round(1000 * wait))
        self.redraw()

    def redraw(self) -> None:
        if self.wanted:
            blocks = keyed(self.blocks(), self.name)
            self.charts = registry.charts_in(blocks)
            if self.isVisible():
                self.set_blocks(self._sifted(blocks))
            self.redrawn.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def hideEvent(self, event: QHideEvent) -> None:
        JobPane.follow(self)

    def _sifted(self, blocks: list[Block]) -> list[Block]:
        if not self.sieve:
            return blocks
        from mlstudio.core.lessons.showing import only  # kept out of the start

        return only(blocks, self.sieve)

    def _submit(self) -> None:
        self._submitted = time.monotonic()
        if self.wanted:
            self.submit()

    def _cancel(self, source: QWidget) -> None:
        if self.isAncestorOf(source):
            for job in self.jobs:
                job.stop(for_good=True)
            self.drop_progress()
            self.redraw()


class PlainPane(JobPane):
    """Shows a pane's controls at once, and under them whatever its job last yielded."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self.declared = registry.pane_named(name)
        self.job = Job(session, partial(registry.run, name), self.declared.reads, self.redraw)
        self.jobs = (self.job,)

    @property
    def result(self) -> list[Block] | None:
        return self.job.result

    def blocks(self) -> list[Block]:
        job, scene = self.job, self.session.scene
        shown = [Text(job.failure, "note")] if job.failure else job.result or []
        controls = [] if self.declared.sidebar else self.declared.controls(scene)
        return [*controls, *(shown if job.fresh else map(Stale, shown))]

    def submit(self) -> None:
        if self.job.outdated:
            runner = _SIDE if self.isVisible() else _HIDDEN
            self.job.submit(_LONG if self.declared.wide else runner)

    def drop_progress(self) -> None:
        self.job.result = _stopped(self.job.result or ())


class ResultsPane(JobPane):
    """The frame's own blocks come with it, then the model's details, and last the estimates."""

    def __init__(self, session: Session, loader: FrameLoader) -> None:
        super().__init__(session, "results")
        self.loader = loader
        self.details = Job(session, results.details, registry.all_but_the_framing, self._go_on)
        self.estimates = Job(session, results.estimates, registry.what_is_tested, self._hear)
        self.jobs = (self.details, self.estimates)
        self._earlier = SlowResults()  # it holds the place of what is on its way
        self._subject = _subject(session.scene)
        loader.framed.connect(self.follow)
        loader.updated.connect(self._make_way)

    @property
    def result(self) -> SlowResults:
        """What is known of the present scene."""
        known = SlowResults()
        for job in (self.details, self.estimates):
            if job.fresh and job.failure:
                known = SlowResults.failed(job.failure).updated(known)
            elif job.fresh:
                known = known.updated(job.result)
        return known

    @property
    def wanted(self) -> tuple[Job, ...]:
        """Out of sight it still looks for the model's own figure, and keeps that up to date."""
        if self.watched:
            estimated = results.shows_estimates(self.session.scene, self.sieve)
            return self.jobs if estimated else (self.details,)
        details = self._earlier.details
        figure = details is None or results.holds_main_chart(details)
        on_page = self.name in registry.on_page(self.session.scene) and self.window().isVisible()
        return (self.details,) if figure and on_page else ()

    def follow(self) -> None:
        if (subject := _subject(self.session.scene)) != self._subject:
            # On other data, the model's figure stays until it has a successor.
            details = self._earlier.details if subject[0] == self._subject[0] else None
            self._subject, self._earlier = subject, SlowResults(details=details)
        # While a frame is on its way, it will call this again; the frame comes first.
        if self.sender() is self.loader and self.loader.frame.preview:
            self.redraw()  # and a whole ensemble's details would hold up the next preview
        elif self.loader.fresh or self.sender() is self.loader:
            super().follow()

    def blocks(self) -> list[Block]:
        scene = self.session.scene
        return results.results_blocks(scene, self.loader.frame, self.result, self._earlier)

    def submit(self) -> None:
        if not self.details.outdated:
            self._estimate()
        elif not self.isVisible() or (self.estimates.running and not self.estimates.outdated):
            self.details.submit(_QUICK)  # so that a click in a figure disturbs no long job
        else:
            self.estimates.stop()
            self.details.submit(_SIDE)

    def drop_progress(self) -> None:
        if (known := self.estimates.result) and known.testing:
            self.estimates.result = replace(known, testing=tuple(_stopped(known.testing)))

    def _make_way(self) -> None:
        """A late frame may be waiting for its process, which details that never end would keep."""
        if self.loader.overdue and self.details.runner == _QUICK and self.details.outdated:
            self.details.stop()

    def _estimate(self) -> None:
        if self.estimates in self.wanted and self.estimates.outdated and not self.details.running:
            self.estimates.submit(_SIDE if self.isVisible() else _HIDDEN)

    def _go_on(self) -> None:
        self._estimate()
        self._hear()

    def _hear(self) -> None:
        for job in (self.details, self.estimates):
            if job.scene and _subject(job.scene) == self._subject:
                self._earlier = self._earlier.updated(job.result)
        if self.loader.fresh:  # otherwise the next frame redraws it anyway
            self.redraw()


class Panes(QObject):
    """Every pane's widget, each made on first use, and the charts that they hold."""

    charted = Signal()  # a chart may have changed, come or gone

    def __init__(self, session: Session, loader: FrameLoader, stack: QStackedWidget) -> None:
        super().__init__(stack)
        self.session, self._stack = session, stack
        self._results = ResultsPane(session, loader)
        self._widgets: dict[str, QWidget] = {}
        self._add("results", self._results)
        session.changed.connect(self._wake_maker)
        loader.framed.connect(self._wake_maker)

    def widget(self, name: str) -> QWidget:
        if name in _OWN_WIDGETS and name not in self._widgets:
            module, _dot, widget = _OWN_WIDGETS[name].rpartition(".")  # kept out of the start
            self._add(name, getattr(import_module(f"mlstudio.ui.{module}"), widget)(self.session))
        elif name not in self._widgets:
            self._add(name, PlainPane(self.session, name))
        return self._widgets[name]

    def sift(self, name: str, sieve: Sieve | None) -> None:
        """Show only part of this pane, and all of every other."""
        chosen = self.widget(name) if sieve else None
        for pane in self._widgets.values():
            if isinstance(pane, JobPane) and (pane.sieve or pane is chosen):
                pane.sieve = sieve if pane is chosen else None
                pane.follow()  # it may now want a job that it could do without
                pane.redraw()

    def in_sight(self) -> JobPane | None:
        pane = self._widgets.get(registry.in_sight(self.session.scene))
        return pane if isinstance(pane, JobPane) and pane.isVisible() else None

    @property
    def settled(self) -> bool:
        return all(pane.settled for pane in self._widgets.values() if isinstance(pane, JobPane))

    def chart(self, key: str) -> Chart | None:
        pane = self._maker(key)
        return pane.charts.get(key) if pane else None

    def busy_with(self, key: str) -> bool:
        pane = self._maker(key)
        return pane is not None and not pane.settled

    def main_charts(self) -> list[Chart]:
        """The model's own figures."""
        charts = self._results.charts.values() if self._results.wanted else ()
        return [chart for chart in charts if chart.main]

    def _add(self, name: str, widget: QWidget) -> None:
        self._widgets[name] = widget
        if not registry.pane_named(name).wide:
            self._stack.addWidget(widget)
        if isinstance(widget, JobPane):
            widget.redrawn.connect(self.charted)

    def _maker(self, key: str) -> JobPane | None:
        name = registry.maker_of(self.session.scene, key)
        pane = self.widget(name) if name else None
        return pane if isinstance(pane, JobPane) else None

    def _wake_maker(self) -> None:
        """A scene may open with a chart in the centre whose pane has never been shown."""
        pane = self._maker(self.session.scene.view["figure"])
        if pane and not pane.charts and not pane.isVisible():
            pane.follow()


def _subject(scene: Scene) -> tuple[str, Task, str]:
    return scene.spec.id, scene.task, scene.data.source


def _stopped(blocks: Iterable[Block]) -> list[Block]:
    note = Text(_("Stopped. This shows only what was finished."), "note")
    return [note if isinstance(block, Progress) else block for block in blocks]
