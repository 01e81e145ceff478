"""Everything under the top bar: the controls, and beside them the page that the scene is on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from mlstudio.core.base.i18n import _
from mlstudio.core.scene.view import PARTS
from mlstudio.core.views import registry
from mlstudio.ui.blocks.view import ControlPane
from mlstudio.ui.canvas.stage import Stage
from mlstudio.ui.figure.centre import Centre
from mlstudio.ui.inspector import Inspector
from mlstudio.ui.player import Player
from mlstudio.ui.project.tabs import PartTabs
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import column, row

_NARROWEST, _USUAL_WIDEST = 290, 420  # the results pane
_LEAST_CENTRE = 430  # that a widened pane leaves: enough for every tool
_USUAL_SHARE, _FIGURE_SHARE = 0.255, 0.41  # of the window, without a model's own figure and with


class Workspace(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session = session
        self.sidebar, self.stage = ControlPane(session), Stage(session)
        self.sidebar.setFixedWidth(px(250))
        self.canvas = self.stage.canvas
        self.player = Player(session, self.canvas.loader)
        self.inspector = Inspector(session, self.canvas.loader)
        self.inspector.setMinimumWidth(px(_NARROWEST))
        self.panes = self.inspector.panes
        self.parts = PartTabs(session)
        self.centre, middle = Centre(session, self.panes, self.parts), QWidget()
        middle.setLayout(column(self.centre, self.player, gap=9, grow=self.centre))
        self.splitter = QSplitter(handleWidth=px(9), childrenCollapsible=False)
        self.splitter.addWidget(middle)
        self.splitter.addWidget(self.inspector)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.setContentsMargins(px(4), px(9), px(9), px(9))
        self.splitter.splitterMoved.connect(self._keep_width)
        self.setLayout(row(self.sidebar, self.splitter, gap=0, grow=self.splitter))
        self._sidebar_shows = self._work = object()
        self._chosen_width, self._widened, self._inspector_wanted = 0, False, True
        self._room_asked = False
        session.changed.connect(self._follow)
        self.panes.charted.connect(self._fill_centre)
        self.stage.follow()
        self.centre.follow(self.stage, _("Canvas"))  # it joins the window even on another page
        self.parts.follow()
        self._follow()

    @property
    def settled(self) -> bool:
        """Whether everything in sight shows the present scene, with nothing more to come."""
        loading = any(canvas.loader.busy for canvas in self.stage.canvases)
        return self.session.idle and self.panes.settled and not loading

    def show_inspector(self, shown: bool) -> None:
        self._inspector_wanted = shown
        self.canvas.show_notes(not shown)
        self._fill_centre()

    def make_room(self, wanted: bool) -> None:
        """Widen the results for a chart that a lesson's step is about."""
        self._room_asked = wanted
        self._fill_centre()
        if layout := self.layout():
            layout.activate()  # the lesson's own width has changed too
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.centre.chart:
            self.session.change({"view.figure": ""})
        else:
            super().keyPressEvent(event)

    def _keep_width(self) -> None:
        self._chosen_width = self.inspector.width()

    def _share_width(self) -> None:
        usual = min(max(px(_NARROWEST), round(self.width() * _USUAL_SHARE)), px(_USUAL_WIDEST))
        room = self.splitter.contentsRect().width() - self.splitter.handleWidth()
        wide = min(round(self.width() * _FIGURE_SHARE), room - px(_LEAST_CENTRE))
        wide = min(wide, round(0.46 * room)) if self.sidebar.isHidden() else wide
        width = self._chosen_width or (max(usual, wide) if self._widened else usual)
        self.splitter.setSizes([room - width, width])

    def _follow(self) -> None:
        work = registry.all_but_the_framing(self.session.scene)
        if work != self._work:  # so that a pan stays cheap
            self._work, blocks = work, registry.side_controls(self.session.scene)
            if blocks != self._sidebar_shows:
                self._sidebar_shows = blocks
                self.sidebar.set_blocks(blocks)
        self._fill_centre()

    def _fill_centre(self) -> None:
        name = registry.in_sight(self.session.scene)
        fills_page = registry.pane_named(name).wide
        self.inspector.setVisible(self._inspector_wanted and not fills_page)
        if fills_page:
            self.centre.follow(
                self.panes.widget(name), _(PARTS[name]) if name in PARTS else _("Results")
            )
        else:
            self.centre.follow(self.stage, _("Canvas"))
        widened = any(chart is not self.centre.chart for chart in self.panes.main_charts())
        widened |= self._room_asked
        if widened != self._widened:
            self._widened = widened
            self._share_width()
