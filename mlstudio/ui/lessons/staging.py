"""What a step does to the studio beside it: its panes, its player and its tools."""

import numpy as np
from PySide6.QtCore import QObject, QTimer

from mlstudio.core.base.blocks import Chart, Grid, Heading, flattened
from mlstudio.core.lessons.run import Run
from mlstudio.core.lessons.scenes import words_of
from mlstudio.core.views.registry import in_sight
from mlstudio.ui.session import NO_ROWS
from mlstudio.ui.shell import Shell
from mlstudio.ui.workspace import Workspace

_LANDMARKS = {"heading": Heading, "chart": Chart, "grid": Grid}


class Staging(QObject):
    def __init__(self, window: Shell, run: Run, parent: QObject) -> None:
        super().__init__(parent)
        self.window, self.run, self.session = window, run, window.session
        self.scroller = Scroller(window.workspace, self)
        self.everything = False  # whether the student has asked for all the controls and results

    def arrange(self, tools: bool) -> None:
        """As the step asks, at its start or after its answer."""
        step, answered, session = self.run.step, self.run.visit.answered, self.session
        self.show_everything(self.everything)
        self.scroller.seek(step.shows("scroll", answered))
        if tools:
            self.window.workspace.player.pause()
            words, labels = words_of(self.run.lesson), session.scene.data.labels or ()
            name = step.shows("brush", answered)
            brush = words.get(name, name)
            session.point(
                tool=step.shows("tool", answered) or "place",
                brush=labels.index(brush) if brush in labels else 0,
            )
        session.point(lit=NO_ROWS)  # which lights the step's own rows

    def show_everything(self, everything: bool) -> None:
        """Or else only the results and the player that the step asks for."""
        self.everything = everything
        step, visit, workspace = self.run.step, self.run.visit, self.window.workspace
        self.window.fold("results", not (everything or step.shows("results", visit.answered)))
        player = step.shows("player", visit.answered)
        watched = max(visit.start.view["step"], visit.answer.view["step"]) >= 0
        workspace.player.allow(everything or (watched if player is None else player))
        names = None if everything else step.shows("show", visit.answered)
        pane = in_sight(visit.answer if visit.answered else visit.start)
        workspace.inspector.sift(pane, names or None)
        workspace.make_room(any(name.startswith("chart.") for name in names or ()))

    def light(self) -> None:
        """The step's rows are lit whenever the pointer is lighting nothing else."""
        visit, data = self.run.visit, self.session.scene.data
        rows = self.run.step.shows("light", visit.answered)
        sources = (visit.start.data.source, visit.answer.data.source)
        if rows and not len(self.session.lit) and data.source in sources:
            self.session.point(lit=np.array(rows) - 1)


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
