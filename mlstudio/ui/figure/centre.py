"""The card in the middle. It shows the page's own contents, or else a chart from any pane."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QToolButton, QWidget

from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.charts import name_of
from mlstudio.core.base.i18n import _
from mlstudio.ui.figure.chart import ChartFigure
from mlstudio.ui.panes import Panes
from mlstudio.ui.session import Session
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import action, column, discard, frame, label, literal, row, tool_button

_LONGEST_NAME = 200  # pixels


class Centre(QFrame):
    def __init__(self, session: Session, panes: Panes, tabs: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session, self.panes = session, panes
        self.chart: Chart | None = None  # that it shows
        self.buttons: dict[str, QToolButton] = {}  # of the switch, by key
        self._names: dict[str, str] = {}
        self._asked = session.scene.view["figure"]
        self.figure, self._holder = ChartFigure(session), QWidget()
        self._holder.setLayout(column(self.figure, pad=(12, 8)))
        self.hint, self._switch = label(name="muted", wrap=True), row(gap=0, pad=(2, 2))
        self.hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        show_all = partial(self.figure.look_at, None)
        self._fit = tool_button(action(self._holder, _("Fit to view"), show_all, "F", "frame"))
        self.bar, self._stack = QWidget(), QStackedWidget()
        switch = frame("switch", self._switch)
        self.bar.setLayout(row(switch, self.hint, self._fit, pad=(8, 6), grow=self.hint))
        action(self.bar, "", self._toggle, "C")
        self.figure.arranged.connect(self._write_hint)
        self._stack.addWidget(self._holder)
        self._stack.currentChanged.connect(self._mind_only_the_shown)
        self.setLayout(column(tabs, self.bar, self._stack, gap=0, grow=self._stack))

    def follow(self, home: QWidget, home_name: str) -> None:
        """`home` is what it shows when no chart is asked for, or there is none by that key."""
        key, main = self.session.scene.view["figure"], self.panes.main_charts()
        earlier, chart = self.chart, self.panes.chart(key)
        if chart is None and earlier and earlier.key == key:
            if self.panes.busy_with(key):
                chart = earlier
            else:  # it is gone, and must not come back unasked
                QTimer.singleShot(0, self, partial(self._choose, ""))
        self.chart = chart
        offered = [*main, chart] if chart else main
        self._offer({"": home_name, **{each.key: name_of(each) for each in offered}})
        self.buttons[key if chart else ""].setChecked(True)
        if chart and chart is not earlier:
            named = self.buttons[key].text() == chart.title
            self.figure.show_chart(replace(chart, title="") if named else chart)
        self._write_hint()
        self._fit.setVisible(chart is not None)
        if self._stack.indexOf(home) < 0:
            self._stack.addWidget(home)
        self._stack.setCurrentWidget(self._holder if chart else home)
        if key != self._asked:
            self._asked = key
            (self.figure if chart else home).setFocus()

    def _mind_only_the_shown(self) -> None:
        """A stack asks for the width of its widest page, even one that is out of sight."""
        for page in filter(None, map(self._stack.widget, range(self._stack.count()))):
            shown, policies = page is self._stack.currentWidget(), QSizePolicy.Policy
            page.setSizePolicy(
                policies.Preferred if shown else policies.Ignored, policies.Preferred
            )

    def _offer(self, names: dict[str, str]) -> None:
        if names == self._names:
            return
        self._names = names
        while self.buttons:
            discard(self.buttons.popitem()[1])
        for key, name in names.items():
            text = self.fontMetrics().elidedText(
                name, Qt.TextElideMode.ElideRight, px(_LONGEST_NAME)
            )
            button = self.buttons[key] = QToolButton()
            button.setCheckable(True)
            button.setAutoExclusive(True)
            button.setText(literal(text))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(partial(self._choose, key))
            self._switch.addWidget(button)
        self.bar.setVisible(len(names) > 1)

    def _choose(self, key: str) -> None:
        self.session.change({"view.figure": key})

    def _toggle(self) -> None:
        self._choose("" if self.chart else list(self.buttons)[1])

    def _write_hint(self) -> None:
        if self.chart is None:
            text = ""
        elif self.figure.illegible:
            text = _("Click any part to zoom in on it.")
        elif self.figure.handles():
            text = self.chart.hint or _("Scroll to zoom, and drag with the right button to pan.")
        else:
            text = self.chart.hint or _("Scroll to zoom, and drag to pan.")
        room = self.bar.width() - self._switch.sizeHint().width() - px(60)
        fits = self.fontMetrics().horizontalAdvance(text) <= 1.8 * room  # on two lines
        self.hint.setText(text if fits else "")
