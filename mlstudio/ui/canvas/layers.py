"""Keeps the slow layers up to date. The canvases of Compare share them."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.marks import Mark
from mlstudio.core.jobs.runner import JobRunner, Request
from mlstudio.core.scene import Scene
from mlstudio.core.views.canvas.layers import has_slow_layers, slow_layers
from mlstudio.ui.jobs import place_for
from mlstudio.ui.session import Session


class Layers(QObject):
    updated = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.marks = session, list[Mark]()
        self._wanted: object = False
        self._runner: JobRunner | None = None

    def want(self, scene: Scene, box: Box, shape: tuple[int, int]) -> None:
        wanted = has_slow_layers(scene) and (scene.with_view(tab="", step=-1), box)
        if wanted == self._wanted:
            return
        # Disagreement reuses the canvases' own fits; a cloud is many new ones.
        comparing = scene.view["page"] == "compare"
        runner = self.session.runner("live layers" if comparing else "cloud") if wanted else None
        if self._runner and runner is not self._runner:
            self._runner.cancel()
            self._receive([])
        self._wanted, self._runner = wanted, runner
        if runner:
            job = partial(slow_layers, scene, box, shape)
            where = place_for(scene, "thread" if comparing else "process")
            runner.submit(Request(job, self._receive, self.session.report, where, patience=0.3))

    def _receive(self, marks: list[Mark]) -> None:
        self.marks = marks
        self.updated.emit()
