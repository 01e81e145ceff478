"""What a step does to the studio beside it: it scrolls to a chart."""

from PySide6.QtCore import QObject, QTimer

from mlstudio.core.base.blocks import Chart, Grid, Heading, flattened
from mlstudio.ui.workspace import Workspace

_LANDMARKS = {"heading": Heading, "chart": Chart, "grid": Grid}


class Scroller(QObject):
    """Brings a block such as "chart 2" to the top of the results, once it has been worked out."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace, self._panes, self._target = workspace, workspace.inspector.panes, ""
        self.found, self._quiet = True, 0
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self._try)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def seek(self, target: str | None) -> None:
        self._target, self.found, self._quiet = target or "", not target, 0
        if target:
            self._timer.start()
            return
        self._timer.stop()
        if pane := self._panes.in_sight():
            pane.verticalScrollBar().setValue(0)

    def _try(self) -> None:
        pane, (kind, number) = self._panes.in_sight(), self._target.split()
        places = [
            widget.y()
            for widget in (pane.view.widgets if pane and pane.fresh else ())
            for block in flattened([widget.block])
            if isinstance(block, _LANDMARKS[kind])
        ]
        if pane and len(places) >= int(number):
            pane.verticalScrollBar().setValue(places[int(number) - 1])
            self.found = True
        # A pane that has just been unfolded looks settled for a moment, before it is laid out.
        still = self.workspace.settled and (pane is None or pane.settled)
        self._quiet = self._quiet + 1 if still else 0
        if self._quiet > (1 if self.found else 10):
            self._timer.stop()
