"""Keeps the slow layers up to date. The canvases of Compare share them."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from mlstudio.core.arrays import Box
from mlstudio.core.canvas.layers import has_slow_layers, slow_layers
from mlstudio.core.jobs.lane import Lane, Request
from mlstudio.core.marks import Mark
from mlstudio.core.scene import Scene
from mlstudio.ui.jobs import place_for
from mlstudio.ui.session import Session


class Layers(QObject):
    updated = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.marks = session, list[Mark]()
        self._wanted: object = False
        self._lane: Lane | None = None

    def want(self, scene: Scene, box: Box, shape: tuple[int, int]) -> None:
        wanted = has_slow_layers(scene) and (scene.with_view(tab="", step=-1), box)
        if wanted == self._wanted:
            return
        # Disagreement reuses the canvases' own fits; a cloud is many new ones.
        comparing = scene.view["page"] == "compare"
        lane = self.session.lane("live layers" if comparing else "cloud") if wanted else None
        if self._lane and lane is not self._lane:
            self._lane.cancel()
            self._receive([])
        self._wanted, self._lane = wanted, lane
        if lane:
            job = partial(slow_layers, scene, box, shape)
            where = place_for(scene, "thread" if comparing else "process")
            lane.submit(Request(job, self._receive, self.session.report, where, patience=0.3))

    def _receive(self, marks: list[Mark]) -> None:
        self.marks = marks
        self.updated.emit()
