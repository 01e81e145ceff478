"""Keeps the slow layers up to date. The canvases of Compare share them."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from mlstudio.core.arrays import Box
from mlstudio.core.canvas.layers import has_slow_layers, slow_layers
from mlstudio.core.jobs.lane import Request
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

    def want(self, scene: Scene, box: Box, shape: tuple[int, int]) -> None:
        wanted = has_slow_layers(scene) and (scene.with_view(tab="", step=-1), box)
        if wanted == self._wanted:
            return
        self._wanted, lane = wanted, self.session.lane("layers")
        if not wanted:
            lane.cancel()
            self._receive([])
            return
        # Disagreement reuses this process's fits; a cloud is many new ones.
        where = place_for(scene, "thread" if scene.view["page"] == "compare" else "process")
        job = partial(slow_layers, scene, box, shape)
        lane.submit(Request(job, self._receive, self.session.report, where, patience=0.3))

    def _receive(self, marks: list[Mark]) -> None:
        self.marks = marks
        self.updated.emit()
