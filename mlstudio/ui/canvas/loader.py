"""Keeps one canvas supplied with frames and readings."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias, TypeVar

from PySide6.QtCore import QObject, Signal

from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.jobs.runner import Request
from mlstudio.core.jobs.worker import Job
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.canvas import previews, probe
from mlstudio.core.views.canvas.frame import COARSE, Frame
from mlstudio.ui.jobs import place_for
from mlstudio.ui.session import Session
from mlstudio.ui.widgets import countdown

Result = TypeVar("Result")
FrameJob: TypeAlias = Callable[[int | None], Iterator[Frame | probe.Readout]]  # of the dragged row
PATIENCE = 0.7  # seconds that a fit may run on, so that a steady drag still shows results
SLOW = 0.25  # a frame that takes longer is marked as out of date
GHOST = 2.0  # and one that takes longer than this is not fitted again for a ghost


def _inputs(scene: Scene) -> tuple[object, ...]:
    """What a frame depends on."""
    view = scene.view.but(tab="", page="", figure="", box=(), active=0)
    return scene.data, scene.spec, scene.testing, scene.case, view, layout_of(scene).standardized


def _fitted(scene: Scene) -> tuple[object, ...]:
    """What the fit in a frame depends on."""
    return scene.data, scene.spec, scene.testing, scene.view["fold"]


class FrameLoader(QObject):
    framed = Signal()  # `frame` is new
    updated = Signal()  # so is `reading` or `overdue`

    def __init__(self, session: Session, index: int, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.frame, self._model = Frame(), session.scene.spec.model
        self.captions: list[str] = []
        self.reading: probe.Readout | None = None
        self.overdue = False
        self.dragged: int | None = None  # the row whose facts come with each frame
        self._scene, self._box, self._fine = session.scene, (0.0, 1.0, 0.0, 1.0), COARSE
        self._wanted = self._shown = object()
        self._whole: object = None  # what was last fitted in full, and so needs no preview
        self._refining = False  # a reading must not take the fine frame's place in the runner
        self._aim: int | Floats | None = None
        self.latency = 0.0  # seconds from asking to having, for the last new fit
        self._rest = countdown(self, 100, self._refine)
        self._late = countdown(self, int(1000 * SLOW), self._mark_overdue)
        self._runner = session.runner(f"live {index}")

    @property
    def fresh(self) -> bool:
        # Not ==: after a quick undo, the undone scene's frame may still be on its way.
        return self._shown is self._wanted and not self.frame.preview

    @property
    def busy(self) -> bool:
        return self._refining or not self.fresh

    @property
    def aimed_row(self) -> int | None:
        return self._aim if isinstance(self._aim, int) else None

    def want(self, scene: Scene, box: Box, fine: tuple[int, int]) -> bool:
        """Ask for a frame, unless it would be the last one again. Returns whether it did."""
        earlier, self._scene, self._box, self._fine = self._scene, scene, box, fine
        wanted = (_inputs(scene), box)
        if wanted == self._wanted:
            return False
        self._wanted = wanted
        if (
            scene.spec.id != earlier.spec.id
            or scene.data.columns[0].name != earlier.data.columns[0].name
        ):
            self._runner.cancel()  # that fit is of no interest, however nearly done
            self.reading = None
        refit = (scene.data, scene.spec) != (earlier.data, earlier.spec)
        self._rest.stop()
        self._refining = False
        asked = time.monotonic() if refit else None
        if _fitted(scene) != self._whole and previews.sizes(scene):
            self._request(partial(previews.first, scene, box), COARSE, PATIENCE, asked)
        else:
            self._request(partial(probe.frame_and_row, scene, box, COARSE), COARSE, PATIENCE, asked)
        if not self._late.isActive():
            self._late.start()
        return True

    def aim(self, target: int | Floats | None) -> None:
        """Ask what is at a row, by its id, or at a place. None asks for nothing."""
        if isinstance(target, int) and target == self.aimed_row:
            return
        if target is None or isinstance(target, int) or isinstance(self._aim, int):
            self.reading = None
        self._aim = target
        self.updated.emit()
        if not self.busy:
            self._request_reading()

    def stop(self) -> None:
        self._runner.cancel()
        self._wanted = self._shown = object()
        self.frame.preview, self._refining = 0, False
        self._rest.stop()
        self._late.stop()

    def _submit(self, job: Job, receive: Callable[[Result], None], patience: float) -> None:
        scene, wanted = self._scene, self._wanted
        where = place_for(scene.with_view(page="explore"), "thread")

        def end(error: Exception | None) -> None:
            if error is not None and not isinstance(error, StudioError):
                self.session.report(error)
            if error is not None and (self._shown is not wanted or self.busy):
                cause = str(error).splitlines()[-1]
                note = Note("failed", "This fit could not be finished. {cause}", cause=cause)
                self._receive(scene, wanted, COARSE, None, Frame(refusal=note))

        self._runner.submit(Request(job, receive, end, where, patience))

    def _refine(self) -> None:
        """The hand rests, so an ensemble can fill in, or else the grid can be finer."""
        scene, box, fine = self._scene, self._box, self._fine
        if self.frame.preview:
            self._request(partial(previews.filling_in, scene, box), COARSE, 0)
        else:
            self._request(partial(probe.frame_and_row, scene, box, fine), fine, 0)

    def _request(
        self, frames: FrameJob, shape: tuple[int, int], patience: float, asked: float | None = None
    ) -> None:
        receive = partial(self._receive, self._scene, self._wanted, shape, asked)
        self._submit(partial(frames, self.dragged), receive, patience)

    def _receive(
        self, scene: Scene, wanted: object, shape: tuple[int, int], asked: float | None,
        result: Frame | probe.Readout,
    ) -> None:  # fmt: skip
        if isinstance(result, probe.Readout):
            if self.dragged is not None:
                self.reading = result
                self.updated.emit()
            return
        filling_in = self._shown is wanted
        self._take(scene, result)
        self._shown, self.overdue = wanted, False
        self._late.stop()
        if result.refusal:
            self.reading = None
        could_be_finer = shape == COARSE and shape != self._fine and not result.exact
        self._refining = self.fresh and could_be_finer
        if wanted is not self._wanted:
            self._late.start()
        elif self._refining or (result.preview and not filling_in):
            self._rest.start()
        elif not result.preview:
            self._request_reading()
        if asked is not None:
            self.latency = time.monotonic() - asked
        self.framed.emit()

    def _take(self, scene: Scene, frame: Frame) -> None:
        if frame.result is not None:
            self._whole = _fitted(scene)
        elif frame.preview and self._model is scene.spec.model:
            frame = previews.with_old_numbers(frame, self.frame)
        self.frame, self._model = frame, scene.spec.model
        self.captions = [*previews.caption(scene, frame), *frame.captions]

    def _request_reading(self) -> None:
        aim = self._aim
        if aim is None or self.dragged is not None:
            return

        def receive(reading: probe.Readout) -> None:
            places = not isinstance(aim, int) and not isinstance(self._aim, int | None)
            if aim is self._aim or places:
                self.reading = reading
                self.updated.emit()

        if isinstance(aim, int):
            job = partial(probe.read_row, self._scene, self._box, aim, self.latency < GHOST)
        else:
            job = partial(probe.read_place, self._scene, self._box, aim)
        self._submit(job, receive, 0 if isinstance(aim, int) else 0.05)

    def _mark_overdue(self) -> None:
        self.overdue = True
        self.updated.emit()
