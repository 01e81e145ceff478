"""What `mlstudio.show` returns: a handle by which a program can work the window."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.scene import Scene
from mlstudio.core.scene.changes import change
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.scene.snapping import moved
from mlstudio.ui.application import application
from mlstudio.ui.window import Window

if TYPE_CHECKING:
    from mlstudio.api.inputs import Given
    from mlstudio.api.results import FitResult

_FARTHEST = 1e100  # beyond it, a squared distance may overflow


class Studio:
    def __init__(
        self, scene: Scene, language: str | None = None, given: "Given | None" = None
    ) -> None:
        application()
        self._given = given  # how a program gave the data, if one did
        self.window = Window(scene, language)
        self.window.show()

    def __repr__(self) -> str:
        return f"<ML Studio: {self.scene.spec}>"

    @property
    def scene(self) -> Scene:
        return self.window.session.scene

    @property
    def result(self) -> "FitResult | None":
        """The present fit's result, as from `mlstudio.fit`; None where the data allow no fit."""
        from mlstudio.api.calls import result_of

        self.wait()
        canvases = self.window.workspace.stage.canvases
        report = canvases[min(self.scene.active, len(canvases) - 1)].loader.frame.result
        return None if report is None else result_of(report, self.scene, self._given)

    def move_point(self, row: int, place: Sequence[float]) -> None:
        """Drag the point in row number `row`, from 0, to `place` on the canvas."""
        scene, target = self.scene, np.asarray(place, dtype=float)
        if not -len(scene.data) <= row < len(scene.data):
            raise StudioError(_("There is no row {row}.", row=row))
        two_numbers = target.shape == (2,) and (np.abs(target) < _FARTHEST).all()
        if not two_numbers or not layout_of(scene).columns:
            raise StudioError(_("A point moves to a place given by two finite numbers."))
        self.window.session.go(moved(scene, scene.data.ids[[row]], target[None]))

    def set(self, model: str | None = None, **settings: object) -> None:
        """Choose a model, or move its sliders."""
        changes = {f"model.{key}": value for key, value in settings.items()}
        self.window.session.go(change(self.scene, changes | ({"model": model} if model else {})))

    def wait(self, everything: bool = False, timeout: float = 600) -> None:
        """Until the last edit's boundary and training numbers are painted, or `everything` is."""

        def done() -> bool:
            workspace = self.window.workspace
            return all(
                canvas.loader.fresh and (canvas.painted is canvas.loader.frame or not _seen(canvas))
                for canvas in workspace.stage.canvases
            ) and (not everything or workspace.settled)

        _spin(lambda: not self.window.isVisible() or done(), timeout)


def _seen(canvas: QWidget) -> bool:
    return canvas.isVisible() and not canvas.window().isMinimized()


def _spin(done: Callable[[], bool], timeout: float) -> None:
    deadline, tick = time.monotonic() + timeout, QTimer(interval=50)
    tick.start()  # so that waiting for an event always ends
    while not done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"The window was still busy after {timeout} s.")
        application().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        # Outside its own event loop, Qt would keep every discarded widget.
        application().sendPostedEvents(None, QEvent.Type.DeferredDelete)
