"""Everything under the top bar: the controls, and beside them the page that the scene is on."""

from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from mlstudio.core.base.blocks import Block, Heading, Picker
from mlstudio.core.base.i18n import _
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes import sidebar
from mlstudio.ui.blocks.view import ControlPane
from mlstudio.ui.canvas.stage import Stage
from mlstudio.ui.inspector import Inspector
from mlstudio.ui.panes import JobPane
from mlstudio.ui.player import Player
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column, frame, row


def controls_of(scene: Scene) -> list[Block]:
    """The sidebar's blocks for the page that the scene is on."""
    if scene.view["page"] != "experiments":
        return sidebar.blocks(scene)
    from mlstudio.core import experiments

    options = tuple((e.id, _(e.title), _(e.question)) for e in experiments.EXPERIMENTS.values())
    picker = Picker("experiment.id", experiments.chosen(scene).id, options)
    return [Heading(_("Experiment")), picker, Heading(_("Settings")), *experiments.controls(scene)]


class Workspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.sidebar, self.stage = ControlPane(session), Stage(session)
        self.sidebar.setFixedWidth(px(250))
        self.canvas = self.stage.canvas
        self.player = Player(session, self.canvas.loader)
        self.inspector = Inspector(session, self.canvas.loader)
        self.inspector.setMinimumWidth(px(290))
        self.experiment: JobPane | None = None
        middle = QWidget()
        middle.setLayout(layout := column(self.stage, self.player, gap=9))
        layout.setStretch(0, 1)
        self.splitter = QSplitter(handleWidth=px(9), childrenCollapsible=False)
        self.splitter.addWidget(middle)
        self.splitter.addWidget(self.inspector)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.splitterMoved.connect(self._keep_width)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.splitter)
        self.pages.setContentsMargins(px(4), px(9), px(9), px(9))
        self.setLayout(layout := row(self.sidebar, self.pages, gap=0))
        layout.setStretch(1, 1)
        self._sidebar_shows: object = None
        self._chosen_width = 0
        session.changed.connect(self._follow)
        self.stage.follow()
        self._follow()

    @property
    def settled(self) -> bool:
        """Whether everything in sight shows the present scene, with nothing more to come."""
        panes = [
            pane for pane in (self.inspector.pane, self.experiment) if isinstance(pane, JobPane)
        ]
        loaders = [canvas.loader for canvas in self.stage.canvases]
        return (
            self.session.idle and all(p.settled for p in panes) and not any(f.busy for f in loaders)
        )

    def show_inspector(self, shown: bool) -> None:
        self.inspector.setVisible(shown)
        self.canvas.show_notes = not shown

    def resizeEvent(self, event: object) -> None:
        width = self._chosen_width or min(max(px(290), round(self.width() * 0.255)), px(420))
        self.splitter.setSizes([self.splitter.width() - width - px(9), width])

    def _keep_width(self) -> None:
        self._chosen_width = self.inspector.width()

    def _follow(self) -> None:
        scene = self.session.scene
        if (blocks := controls_of(scene)) != self._sidebar_shows:
            self._sidebar_shows = blocks
            self.sidebar.set_blocks(blocks)
        if scene.view["page"] == "experiments" and self.experiment is None:
            from mlstudio.core import experiments

            self.experiment = JobPane(
                self.session, experiments.blocks, reads=_experiment, runner="long"
            )
            self.pages.addWidget(frame("card", column(self.experiment, pad=(6, 4))))
        self.pages.setCurrentIndex(scene.view["page"] == "experiments")


def _experiment(scene: Scene) -> object:
    return scene.experiment
